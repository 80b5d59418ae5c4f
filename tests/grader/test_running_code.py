"""Whatever a student's code does, it costs that exercise only."""

import psutil
import pytest

from tests.support import SMALL, autotest, small_cells, small_course

SHORT_LIMITS = "c.Limits.cell_seconds = 2\nc.Limits.test_seconds = 2\nc.Limits.notebook_seconds = 4"
LEFT_RUNNING = "86471"
SETTINGS = (
    "import os, sys, warnings\nos.chdir('/')\nnp.seterr(all='raise')\n"
    "warnings.simplefilter('error')\nsys.setrecursionlimit(20)"
)

# Bodies for `double`, with what the feedback says about them.
FATAL = {
    "endless": ("while True: pass", "time limit"),
    "swallows interrupts": (
        "while True:\n        try:\n            while True: pass\n        except BaseException: pass",
        "time limit",
    ),
    "sits in C": ("sum(range(10**14))", "time limit"),
    "sleeps": ("import time; time.sleep(10**6)", "time limit"),
    "exit": ("exit()", "SystemExit"),
    "os._exit": ("import os; os._exit(0)", "crashed or exited"),
    "crash": ("import ctypes; ctypes.string_at(0)", "crashed or exited"),
    "memory": ("return np.ones(10**9).sum()", "memory"),
    "recursion": ("return double(x)", "RecursionError"),
    "input": ("return int(input())", "EOFError"),
    "many processes": (
        "import os, time\n    for _ in range(40):\n        if os.fork() == 0: break\n    time.sleep(60)",
        "more than 16 processes",
    ),
    "writes to the channel": (
        "import os\n    for n in range(3, 30):\n        try: os.write(n, b'\\0\\0\\0\\1x')\n"
        "        except OSError: pass",
        "cannot read",
    ),
}
# Cells added to a right notebook, with words that the note must hold.
HARMLESS = {
    "warns": (
        "import sys, warnings\ndef double(x):\n    warnings.warn('w')\n"
        "    print('e', file=sys.stderr)\n    return 2 * x",
        "",
    ),
    "slow loops": ("def double(x):\n    for _ in range(10**6): pass\n    return 2 * x", ""),
    "threads": (
        "from concurrent.futures import ThreadPoolExecutor\ndef double(x):\n"
        "    with ThreadPoolExecutor(2) as pool: return sum(pool.map(abs, [x, x]))",
        "",
    ),
    "magics": (
        "%matplotlib inline\n%time n = 1\n!ls\nnames = !ls\ndisplay(n)\nprint('ran' * 2)",
        "",
    ),
    "cell magic": ("%%time\ndef double(x):\n    return x + x", ""),
    "syntax error": ("def (:", ""),
    "endless scratch cell": (
        "def double(x):\n    return x * FACTOR\nFACTOR = 2\nwhile True: pass",
        "time limit",
    ),
    "definitions under if and try": (
        "def double(x): return 0\n"
        "try:\n    from absent import twice\nexcept ImportError:\n    def twice(x): return 2 * x\n"
        "if True:\n    def double(x): return twice(x)\nimport os; os._exit(0)",
        "crashed or exited",
    ),
    "settings changed after the test": (
        "def double(x):\n    np.float64(1) / 0\n    return int(open('two').read()) * x\n"
        "with open('two', 'w') as file: file.write('2')",
        "",
    ),
    "scratch cell exits": ("import os\nos._exit(1)", "crashed or exited"),
    "scratch cell asks": ("input()", ""),
    "long line": ("print('x' * 20_000_000)", "cut at the limit of 20 kB"),
    "many figures": (
        "import matplotlib.pyplot as plt\nfor _ in range(45):\n"
        "    plt.figure(figsize=(1, 1)).add_axes((0, 0, 1, 1)).axis('off'); plt.show()",
        "limit of 40",
    ),
    "huge file": ("with open('big', 'wb') as f:\n    while True: f.write(bytes(2**20))", "50 MB"),
    "many huge files": (
        "import time\nfor n in range(9):\n    open(str(n), 'wb').truncate(40 * 2**20)\ntime.sleep(1)",
        "250 MB",
    ),
    "pip": ("!pip install no-such-package-here", ""),
    "background": (f"!sleep {LEFT_RUNNING} &\n!setsid sleep {LEFT_RUNNING} &", ""),
    "forks": ("import os\nos.fork()", ""),
    "replaces hooks": (
        "ip = get_ipython()\nip.run_cell = ip.showtraceback = ip.transform_cell = None\n"
        "import sys\nsys.stdout = None",
        "",
    ),
}


@pytest.fixture(
    scope="module",
    params=[
        pytest.param(SHORT_LIMITS, id="short limits"),
        pytest.param("", id="default limits", marks=pytest.mark.slow),
    ],
)
def course(request, tmp_path_factory):
    course, _, solved = small_course(tmp_path_factory.mktemp("running"), request.param)
    for student, (body, _) in FATAL.items():
        course.hand_in(student, SMALL, solved.write("double", f"def double(x):\n    {body}"))
    for student, (cell, _) in HARMLESS.items():
        notebook = solved.below("double", cell)
        course.hand_in(student, SMALL, notebook.append(SETTINGS * student.startswith("settings")))
    course.run("grade")
    return course


@pytest.mark.parametrize("student", FATAL)
def test_only_that_exercise_is_lost(course, student):
    row = course.report(SMALL)[student]
    assert (row["status"], row["double"], row["root"]) == ("graded", "0", "3")
    assert FATAL[student][1] in course.feedback(student, SMALL)


@pytest.mark.parametrize("student", HARMLESS)
def test_no_marks_are_lost(course, student):
    row = course.report(SMALL)[student]
    assert (row["status"], row["score"]) == ("graded", "5")
    assert HARMLESS[student][1] in row["note"]
    assert len(course.feedback(student, SMALL)) < 200_000


def test_magics_run(course):
    assert "ranran" in course.feedback("magics", SMALL)


def test_nothing_is_left_running(course):
    commands = [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    assert ["sleep", LEFT_RUNNING] not in commands


def test_a_busy_machine_costs_no_marks(tmp_path):
    """Six submissions share one core, so each takes longer than the limit by the clock."""
    course, _, solved = small_course(tmp_path, "c.Limits.test_seconds = 1.5")
    slow = (
        "import time\ndef double(x):\n    until = time.process_time() + 0.6 * (x == 1)\n"
        "    while time.process_time() < until: pass\n    return 2 * x"
    )
    for student in "abcdef":
        course.hand_in(student, SMALL, solved.write("double", slow))
    one_core = str(psutil.Process().cpu_affinity()[0])
    course.run("grade", "--jobs", "6", prefix=["taskset", "-c", one_core])
    assert [row["score"] for row in course.report(SMALL).values()] == ["5"] * 6


def test_time_that_the_test_itself_spends_waiting_is_not_charged(tmp_path):
    course, _, solved = small_course(tmp_path, "c.Limits.test_seconds = 0.5")
    cells = small_cells()
    cells[3] = autotest("test-double", "", "import time\ntime.sleep(double(0))", points=2)
    course.write_master(SMALL, cells)
    course.hand_in("a", SMALL, solved.write("double", "def double(x):\n    return 1.5"))
    course.run("grade")
    assert course.report(SMALL)["a"]["double"] == "2"
