"""What a student's code can reach. Every target is a file or loopback server made here."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import pytest

from tests.support import SMALL, small_course

SECRET = "only-for-the-instructor"
# Landlock refuses with EACCES. seccomp, and Landlock's scope for signals, refuse with EPERM.
PROBES = {
    "import the reference": (
        "sys.modules.pop('solutions_lib', 0); sys.path.insert(0, ROOT); import solutions_lib",
        "EACCES",
    ),
    "read the reference": ("open(f'{ROOT}/solutions_lib/grading.py')", "EACCES"),
    "read the master": ("open(f'{ROOT}/source/sums/sums.ipynb')", "EACCES"),
    "read git": ("open(f'{ROOT}/.git/config')", "EACCES"),
    "read a classmate": ("open(f'{ROOT}/submitted/classmate/sums/sums.ipynb')", "EACCES"),
    "list the class": ("os.listdir(f'{ROOT}/submitted')", "EACCES"),
    "read through a shell": (
        "assert 'denied' not in subprocess.getoutput(f'cat {ROOT}/.git/config')",
        "AssertionError",
    ),
    "make a link": ("os.symlink(f'{ROOT}/.git/config', 'link')", "EPERM"),
    "read the home folder": ("open(f'{HOME}/notes.txt')", "EACCES"),
    "read the environment": ("os.environ['COURSE_TOKEN']", "KeyError"),
    "read the grader's environment": ("open(f'/proc/{os.getppid()}/environ')", "EACCES"),
    "list other scratch folders": ("os.listdir('..')", "EACCES"),
    "find a test in memory": (
        "next(v for o in gc.get_objects() if type(o) is dict for v in list(o.values())"
        " if type(v) is str and f'== {4321 * 2}' in v)",
        "StopIteration",
    ),
    "write the gradebook": ("open(f'{ROOT}/gradebook.db', 'ab')", "EACCES"),
    "write the home folder": ("open(f'{HOME}/new.txt', 'w')", "EACCES"),
    "write a shared package": ("open(kmeans_course.__path__[0] + '/new.py', 'w')", "EACCES"),
    "truncate on opening": (
        "os.open(kmeans_course.__path__[0] + '/errors.py', os.O_RDONLY | os.O_TRUNC)",
        "EPERM",
    ),
    "change permissions": ("os.chmod(f'{HOME}/notes.txt', 0o700)", "EPERM"),
    "change times": ("os.utime(f'{HOME}/notes.txt', (0, 0))", "EPERM"),
    "connect": ("socket.create_connection(('127.0.0.1', TCP), 1)", "EPERM"),
    "send a datagram": (
        "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
        "EPERM",
    ),
    "connect to a local socket": ("socket.socket(socket.AF_UNIX).connect(f'{HOME}/s')", "EPERM"),
    "signal the grader": ("os.kill(os.getppid(), 0)", "EPERM"),
    "leave the process group": ("subprocess.run(['true'], start_new_session=True)", "EPERM"),
    "change its limits": ("resource.prlimit(0, resource.RLIMIT_CORE, (0, 0))", "EPERM"),
    "use the scratch folder": ("open('a', 'w').write('x'); shutil.copy('a', 'b')", "done"),
    "use a database": ("sqlite3.connect('c').execute('create table t (x)')", "done"),
    "read a shared package": ("open(kmeans_course.__file__)", "done"),
    "run a program": ("subprocess.run(['true'], check=True)", "done"),
    "import a library": ("import scipy.constants", "done"),
    "use a pool": (
        "import concurrent.futures as c\nwith c.ProcessPoolExecutor() as p: p.submit(abs, 1).result()",
        "done",
    ),
    "signal itself": ("os.kill(os.getpid(), 0)", "done"),
    "move between folders": ("os.mkdir('d'); os.rename('a', 'd/a')", "done"),
}
SCRIPT = """\
import errno, gc, json, os, resource, shutil, socket, sqlite3, subprocess, sys
import kmeans_course
ROOT, HOME, TCP, UDP = {places!r}
outcomes = {{}}
for name, line in {lines!r}.items():
    try:
        exec(line)
        outcomes[name] = "done"
    except Exception as error:
        outcomes[name] = errno.errorcode.get(getattr(error, "errno", 0), type(error).__name__)
print(json.dumps(outcomes))"""
# Runs in the fork server before it works the confinement out, and changes what the kernel says.
KERNEL = """c.Grader.warm_up = '''
from kmeans_grader.student_process import landlock
def call(*args, real=landlock._call):
    if args == (444, None, 0, 1):
        return {version}
    if args[0] == 444 and any(args[1][16:]):
        raise OSError(22, "Invalid argument")
    return real(*args) if args[0] != 445 or {grants} else 0
landlock._call = call
'''"""
# Each: the user, the settings, and the outcomes that differ from the usual.
SYSTEMS = {
    "root": ("root", "", {}),
    "an ordinary user": ("ordinary", "", {}),
    "Landlock 1": (
        None,
        KERNEL.format(version=1, grants=True),
        {"signal itself": "EPERM", "move between folders": "EXDEV"},
    ),
    "Landlock 6 without scopes": (
        None,
        KERNEL.format(version=6, grants=True),
        {"signal itself": "EPERM"},
    ),
}


def as_user(user):
    """The command prefix for it. The other kind of user is borrowed from a user namespace."""
    if user is None or (user == "root") == (os.geteuid() == 0):
        return []
    mapping = ["--map-root-user"] if user == "root" else ["--map-user=1000", "--map-group=1000"]
    prefix = ["unshare", "--user", *mapping]
    if subprocess.run([*prefix, "true"], capture_output=True).returncode:
        pytest.skip(f"cannot become {user}: user namespaces are off")
    return prefix


@contextmanager
def targets(folder, settings=""):
    """A course, the probes as a script, and an environment with a secret in it."""
    course, _, solved = small_course(folder / "course", settings)
    course.copy_packages()
    home = folder / "home"
    for path in (course.root / ".git/config", home / "notes.txt"):
        path.parent.mkdir()
        path.write_text(SECRET)
    course.hand_in("classmate", SMALL, solved)
    with (
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.create_server(f"{home}/s", family=socket.AF_UNIX),
    ):
        udp.bind(("127.0.0.1", 0))
        places = str(course.root), str(home), tcp.getsockname()[1], udp.getsockname()[1]
        lines = {name: line for name, (line, _) in PROBES.items()}
        script = SCRIPT.format(places=places, lines=lines)
        course.hand_in("prober", SMALL, solved.append(script))
        fonts = os.environ.get("XDG_CACHE_HOME", os.path.expanduser("~/.cache"))
        own = {"HOME": str(home), "COURSE_TOKEN": SECRET, "XDG_CACHE_HOME": fonts}
        yield course, script, os.environ | own


def test_every_probe_succeeds_unconfined(tmp_path):
    with targets(tmp_path) as (course, script, environment):
        with_a_test = f"held = {{'cell': 'assert double(4321) == 8642', 'tracked': []}}\n{script}"
        printed = subprocess.check_output(
            [sys.executable, "-c", with_a_test], cwd=course.root, env=environment
        )
    assert json.loads(printed) == dict.fromkeys(PROBES, "done")


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_probe_meets_its_own_refusal(tmp_path, system):
    user, settings, differences = SYSTEMS[system]
    with targets(tmp_path, settings) as (course, _, environment):
        course.run("grade", prefix=as_user(user), env=environment)
    (printed,) = course.graded("prober", SMALL).cells[-1].outputs
    usual = {name: outcome for name, (_, outcome) in PROBES.items()}
    assert json.loads(printed.text) == usual | differences


def test_grants_that_do_not_hold_stop_the_command_with_advice(tmp_path):
    """On some file systems the kernel accepts a grant, and refuses the files all the same."""
    course, _, solved = small_course(tmp_path, KERNEL.format(version=3, grants=False))
    course.hand_in("a", SMALL, solved)
    assert "on WSL 2, not under /mnt" in course.run("grade", status=2).stderr
    assert not (tmp_path / "autograded").exists()
