"""`check`, `hint`, `progress` and `watch_cells`, called from cells as a student calls them."""

import json
import os
import signal
import sys
import time
from collections import Counter

import matplotlib
import numpy as np
import pytest
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from kmeans_course.checking import storage, student
from kmeans_course.checking.timeout import time_limit
from tests.support import REPOSITORY, Notebook

DISTANCES = "def squared_distances(X, centers):\n    return ((X[:, None] - centers) ** 2).sum(2)"
WRONG_DISTANCES = DISTANCES.replace("** 2", "** 4")
ASSIGN = "def assign_clusters(X, centers):\n    return squared_distances(X, centers).argmin(1)"


def cells_of(step, assignment):
    notebook = Notebook(REPOSITORY / step / assignment / f"{assignment}.ipynb")
    return {cell["id"]: cell["source"] for cell in notebook.cells}


BLANK = cells_of("release", "02_assignment")


@pytest.fixture
def shell(monkeypatch):
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setattr(student, "_hints_shown", Counter())
    monkeypatch.setattr(student, "_watched", [])
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    matplotlib.use("agg")
    InteractiveShell.clear_instance()
    shell = InteractiveShell.instance(config=Config(HistoryManager={"enabled": False}))
    with matplotlib.rc_context(), np.errstate():
        shell.run_cell(BLANK["02-setup"])
        yield shell
    InteractiveShell.clear_instance()


@pytest.fixture
def run(shell, capsys):
    """Runs cells in a new notebook, and returns what they print with its lines joined.

    `request` is what the editor tells the kernel about the cells.
    """

    def run(*cells, fails=False, **request):
        shell.parent_header = {"metadata": request}
        for cell in cells:
            assert shell.run_cell(cell, store_history=True).success, "Run All would stop here"
        printed = capsys.readouterr()
        assert bool(printed.err) == fails, printed.err
        return " ".join((printed.out + printed.err).split())

    return run


# Each: the cell, and what `check(squared_distances)` must say.
CHECKED = {
    "blank": (BLANK["squared_distances"], "squared_distances: not attempted."),
    "right": (DISTANCES, "squared_distances: right."),
    "right and noisy": (
        "import sys, warnings\n"
        + DISTANCES.replace("return", "warnings.warn('w'); print(1, file=sys.stderr); return"),
        "squared_distances: right.",
    ),
    "wrong": (WRONG_DISTANCES, "expected received"),
    "error": (
        "def squared_distances(X, centers):\n    n = len(X)\n    return np.zeros(n)[n]",
        "line 3 of your cell, in squared_distances: return np.zeros(n)[n]",
    ),
    "exits": ("def squared_distances(X, centers):\n    raise SystemExit", "raised SystemExit"),
    "calls exit": ("def squared_distances(X, centers):\n    exit()", "raised SystemExit"),
    "prints": (DISTANCES.replace("return ", "print(") + ")", "`return`"),
    "stub left in": (
        DISTANCES.replace("return", "table =") + "\n    raise NotImplementedError()",
        "is still there",
    ),
    "borrowed": (
        "from scipy.spatial.distance import cdist\n"
        "def squared_distances(X, centers):\n    return cdist(X, centers) ** 2",
        "`cdist` from scipy",
    ),
    "rebound": (f"{DISTANCES}\nsquared_distances = 3.5", "is no longer your function"),
}


@pytest.mark.parametrize("case", CHECKED)
def test_check_says_how_an_answer_stands(run, case):
    cell, words = CHECKED[case]
    assert words in run(cell, "check(squared_distances)")


def test_an_endless_loop_is_stopped(run, monkeypatch):
    monkeypatch.setattr(student, "time_limit", lambda seconds: time_limit(seconds / 25))
    said = run(
        "def squared_distances(X, centers):\n    while True: pass", "check(squared_distances)"
    )
    assert "a loop that never ends" in said
    assert sys.getprofile() is None


def test_the_time_limit_holds_where_ctrl_c_is_ignored_and_leaves_it_ignored():
    usual = signal.signal(signal.SIGINT, signal.SIG_IGN)
    try:
        with pytest.raises(TimeoutError), time_limit(0.05):
            signal.raise_signal(signal.SIGINT)
            until = time.monotonic() + 10
            while time.monotonic() < until:
                pass
        assert signal.getsignal(signal.SIGINT) is signal.SIG_IGN
    finally:
        signal.signal(signal.SIGINT, usual)


def test_check_waits_for_an_earlier_answer_only_if_it_is_called(run):
    said = run(BLANK["squared_distances"], ASSIGN, "check(assign_clusters)")
    assert "waiting for `squared_distances`" in said
    assert "not right yet." in run("def assign_clusters(X, c): return 0", "check(assign_clusters)")
    assert run(DISTANCES, ASSIGN, "check(assign_clusters)") == "assign_clusters: right."


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("check(3.5)", "no brackets"),
        ("check(len)", "They are: squared_distances, assign_clusters."),
        ("check('squared_distances')", "squared_distances: right."),
        ("check('assign_clusters')", "Run the cell that holds `def assign_clusters`."),
        ("check(assign_clusters)", "Run the cell that holds `def assign_clusters`."),
        ("hint('assign_cluster')", "Did you mean `assign_clusters`?"),
        ("def assign_cluster(): pass\ncheck(assign_cluster)", "give it that name in its `def`"),
    ],
)
def test_check_explains_its_own_misuse(run, call, words):
    assert words in run(DISTANCES, call)


@pytest.mark.parametrize(
    ("assignment", "name", "setting"),
    [
        ("01_centroid_means", "plot_clusters", "import matplotlib.style as s; s.use('ggplot')"),
        ("09_online_and_soft", "soft_responsibilities", "np.seterr(all='raise');"),
    ],
)
def test_settings_from_other_cells_do_not_count(run, assignment, name, setting):
    solution = cells_of("source", assignment)[name]
    assert run(setting, solution, f"check({name})") == f"{name}: right."


def test_calls_through_a_default_argument_are_counted(run):
    solved = cells_of("source", "05_iris")
    earlier = ["codebook_initialization", "centroids_assignment", "centroids_update"]
    run(*map(solved.get, [*earlier, "quantification_error", "kmeans_algorithm"]))
    answer = (
        "def best_of_runs(data, Q, n_runs=10, start=codebook_initialization):\n"
        "    runs = [kmeans_algorithm(data, start(data, Q)) for _ in range(n_runs)]\n"
        "    return min(runs, key=lambda run: run[2][-1])"
    )
    assert run(answer, "check(best_of_runs)") == "best_of_runs: right."
    assert run("check(codebook_initialization)") == "codebook_initialization: right."


def test_hints_come_one_more_at_a_time(run):
    count = len(storage.load("squared_distances").hints)
    run(BLANK["squared_distances"])
    for shown in [*range(1, count + 1), count]:
        said = run("hint(squared_distances)")
        assert said.count(f" of {count}:") == shown
        assert ("Run this cell again" in said) == (shown < count)


def test_progress(run):
    assert "No exercise has been run yet" in run("progress()")
    said = run(WRONG_DISTANCES, "progress()")
    assert "squared_distances not right yet assign_clusters not checked" in said
    said = run(DISTANCES, BLANK["assign_clusters"], "progress()")
    assert "1 of 2 functions right squared_distances right assign_clusters not attempted" in said
    said = run(ASSIGN, "check(assign_clusters)", "assign_clusters = [0, 1]", "progress()")
    assert "2 of 2 functions right" in said


def test_notebooks_of_the_first_release_can_ask_what_is_attempted(run):
    run("from kmeans_course import attempted")
    asking = "print(attempted(squared_distances, assign_clusters))"
    said = run(WRONG_DISTANCES, BLANK["assign_clusters"], asking)
    assert said == "This cell waits for your `assign_clusters`. False"
    assert run(ASSIGN, asking) == "True"


EDITORS = {"JupyterLab": {"cellId": "a"}, "Colab": {"colab": {"cell_id": "a"}}, "no ids": {}}
BROKEN = {
    "bracket": DISTANCES[:-1],
    "indent": DISTANCES.replace("return", "    n = 1\n    return"),
    "def": DISTANCES.replace("def", "df"),
    "import": f"import nunpy\n{DISTANCES}",
    "exit": f"raise SystemExit\n{DISTANCES}",
}


@pytest.mark.filterwarnings("ignore:To exit")
@pytest.mark.parametrize("was_right", [True, False])
@pytest.mark.parametrize(
    ("slip", "editor"),
    [*((slip, "no ids") for slip in BROKEN), ("bracket", "Colab"), ("import", "JupyterLab")],
)
def test_an_answer_whose_cell_did_not_run_is_not_judged(run, slip, editor, was_right):
    run(DISTANCES if was_right else "", **EDITORS[editor])
    assert "Traceback" not in run(BROKEN[slip], fails=True, **EDITORS[editor])
    run(ASSIGN)
    for cell in ("check(squared_distances)", "progress()"):
        assert "The cell of `squared_distances` did not run" in run(cell)
    assert "`squared_distances`" in run("check(assign_clusters)")
    assert "0 of 2 functions right" in run("progress()")
    run(DISTANCES, **EDITORS[editor])
    assert "2 of 2 functions right" in run("progress()")


@pytest.mark.parametrize("editor", ["JupyterLab", "Colab"])
@pytest.mark.parametrize(
    ("cell", "words"),
    [
        (DISTANCES.replace("distances", "distance"), "Change that to `squared_distances`"),
        ("# " + DISTANCES.replace("\n", "\n# "), "no longer does"),
    ],
)
def test_an_answer_that_has_left_its_cell_is_not_judged(run, editor, cell, words):
    run(DISTANCES, cell, **EDITORS[editor])
    assert words in run("check(squared_distances)")


@pytest.mark.parametrize("before", ["", BLANK["squared_distances"]])
def test_a_misspelt_def_is_found_without_cell_ids(run, before):
    run(before, DISTANCES.replace("distances", "distance"))
    assert "Change that to `squared_distances`" in run("check(squared_distances)")


def test_a_deleted_helper_is_missed_and_a_moved_one_is_not(run):
    helper = "def square(x):\n    return x * x"
    run(helper, cellId="a")
    run(DISTANCES.replace("((X[:, None] - centers) ** 2)", "square(X[:, None] - centers)"))
    assert "It calls `square`" in run("check(squared_distances)", deletedCells=["a"])
    run(helper, cellId="b")
    run("", cellId="a")
    assert run("check(squared_distances)") == "squared_distances: right."


def test_an_error_elsewhere_leaves_an_answer_as_it_is(run):
    run(f"{DISTANCES}\nsquared_distances(1)", fails=True, cellId="a")
    run(BROKEN["bracket"], fails=True, cellId="b")
    run("if squared_distances(X, (:\n    pass", fails=True)
    assert run("check(squared_distances)") == "squared_distances: right."


def test_an_edit_that_was_saved_but_not_run_is_noticed(run, tmp_path, monkeypatch):
    def save(source, when):
        path.write_text(json.dumps({"cells": [{"id": "a", "source": [source]}]}))
        os.utime(path, (when, when))

    monkeypatch.setenv("JPY_SESSION_NAME", str(path := tmp_path / "a.ipynb"))
    save(BLANK["squared_distances"], 1)
    run(DISTANCES, cellId="a")
    assert run("check(squared_distances)") == "squared_distances: right."
    save(DISTANCES, 2)
    assert run("check(squared_distances)") == "squared_distances: right."
    save(WRONG_DISTANCES, 3)
    assert "has changed since it last ran" in run("check(squared_distances)")


def test_an_error_is_shown_by_the_students_own_lines(run):
    run(CHECKED["error"][0])
    said = run("\nsquared_distances([1], 2)", fails=True)
    assert "line 3 of the cell of `squared_distances`: return np.zeros(n)[n] IndexError" in said
    assert "see check(squared_distances)." in said
    assert "Traceback" in run("%tb")


def test_an_endless_answer_is_waited_for_once(run, monkeypatch):
    limits = []
    monkeypatch.setattr(student, "time_limit", lambda s: limits.append(s) or time_limit(0.1))
    monkeypatch.setattr(student, "ENDLESS_CELL_SECONDS", 0.05)
    run("def squared_distances(X, c):\n    while True: pass", ASSIGN, "check(squared_distances)")
    assert "waiting for `squared_distances`" in run("check(assign_clusters)")
    assert "which `check` had to stop" in run("labels = assign_clusters(1, 2)")
    assert "waits for `labels`" in run("print(labels)")
    assert "0 of 2 functions right" in run("progress()")
    assert len(limits) == 1
    monkeypatch.setattr(student, "cause_in_time", lambda trial: time.sleep(0.2))
    assert "never ends" in run("check(squared_distances)")
    assert "2 of 2 functions right" in run(DISTANCES, "progress()")


def test_only_a_cell_with_the_students_loops_or_functions_has_a_time_limit(run, monkeypatch):
    slow = "import time\nfor _ in range(20): time.sleep(0.01)"
    run(DISTANCES, "def helper(): squared_distances")
    monkeypatch.setattr(student, "CELL_SECONDS", 0.05)
    assert "stopped after 0.05 seconds" in run(f"helper()\n{slow}", fails=True)
    assert "done" in run(f"%%time\nhelper()\n{slow}\nprint('done')")
    assert run(f"{slow}\nprint('done')") == "done"
    assert "stopped after 0.05 seconds" in run("while True:\n    pass", fails=True)


def test_a_blank_cell_for_the_students_own_analysis_waits(run):
    assert "waits for your code" in run("# YOUR CODE HERE\nraise NotImplementedError()")


def test_the_stop_button_and_a_masters_tests_still_stop_run_all(shell):
    assert not shell.run_cell("raise KeyboardInterrupt").success
    assert not shell.run_cell("### BEGIN HIDDEN TESTS\nassert False").success


def test_an_answer_from_another_file_can_be_checked(run, tmp_path, monkeypatch):
    (tmp_path / "my_answers.py").write_text(f"{DISTANCES}\n{ASSIGN}")
    monkeypatch.syspath_prepend(tmp_path)
    said = run("from my_answers import assign_clusters", "check(assign_clusters)")
    assert said.startswith("assign_clusters: ")
