"""`check`, `hint`, `progress` and `attempted`, called from cells as a student calls them."""

import linecache
import sys
from collections import Counter

import matplotlib
import numpy as np
import pytest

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
def run(capsys, monkeypatch):
    """Runs cells in a new notebook, and returns what they print with its lines joined."""
    monkeypatch.delenv("NBGRADER_EXECUTION", raising=False)
    monkeypatch.setattr(student, "_hints_shown", Counter())
    monkeypatch.setattr(student, "_last_checked", {})
    namespace = {"__name__": "__main__"}

    def run(*cells):
        for cell in cells:
            name = f"<cell {hash(cell)}>"
            linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
            exec(compile(cell, name, "exec"), namespace)
        printed = capsys.readouterr()
        assert printed.err == "", "Validate fails a cell that writes to stderr"
        return " ".join(printed.out.split())

    matplotlib.use("agg")
    run("import numpy as np\nfrom kmeans_course import attempted, check, hint, progress")
    with matplotlib.rc_context(), np.errstate():
        yield run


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


def test_check_waits_for_an_earlier_answer_only_if_it_is_called(run):
    said = run(BLANK["squared_distances"], ASSIGN, "check(assign_clusters)")
    assert "waiting for `squared_distances`" in said
    assert "not right yet." in run("def assign_clusters(X, c): return 0", "check(assign_clusters)")
    assert run(DISTANCES, ASSIGN, "check(assign_clusters)") == "assign_clusters: right."


@pytest.mark.parametrize(
    ("call", "words"), [("check(3.5)", "no brackets"), ("check(len)", "not one of the exercises")]
)
def test_check_explains_its_own_misuse(run, call, words):
    assert words in run(call)


@pytest.mark.parametrize(
    ("assignment", "name", "setting"),
    [
        ("01_centroid_means", "plot_clusters", "import matplotlib.style as s; s.use('ggplot')"),
        ("09_online_and_soft", "soft_responsibilities", "np.seterr(all='raise')"),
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
    assert "squared_distances not right yet assign_clusters not run yet" in said
    said = run(DISTANCES, BLANK["assign_clusters"], "progress()")
    assert "1 of 2 functions right squared_distances right assign_clusters not attempted" in said
    said = run(ASSIGN, "check(assign_clusters)", "assign_clusters = [0, 1]", "progress()")
    assert "2 of 2 functions right" in said


def test_attempted(run):
    asking = "print(attempted(squared_distances, assign_clusters))"
    said = run(WRONG_DISTANCES, BLANK["assign_clusters"], asking)
    assert said == "This cell waits for your `assign_clusters`. False"
    assert run(ASSIGN, asking) == "True"
