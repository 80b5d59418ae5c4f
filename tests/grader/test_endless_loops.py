"""An endless answer is waited for once, and costs no other mark."""

import pytest

from tests.support import REPOSITORY, CourseFolder, Notebook

A = "03_full_loop"
SOLVED = Notebook(REPOSITORY / "release" / A / f"{A}.ipynb").solved(
    Notebook(REPOSITORY / "source" / A / f"{A}.ipynb")
)
UNCAPPED = SOLVED.write(
    "kmeans",
    """def kmeans(X, centers, max_iter=100):
    history = []
    while True:
        history.append(assign_clusters(X, centers))
        before, centers = centers, update_centers(X, history[-1], centers)
        if np.array_equal(before, centers):
            return centers, history[-1], history""",
)
STUCK_COUNTER = """def update_centers(X, labels, centers):
    moved, j = centers.astype(float), 0
    while j < len(centers):
        if (labels == j).any():
            moved[j] = X[labels == j].mean(axis=0)
            j += 1
    return moved"""
ASLEEP = "def update_centers(X, labels, centers):\n    import time\n    time.sleep(10**6)"
NEVER_SETTLES = "def update_centers(X, labels, centers):\n    return centers + X.sum(axis=0) + 1"
# It calls a function, seemingly SciPy's, whose name tells whether an earlier test has run.
SECRET_NAME = """def update_centers(X, labels, centers):
    space, name = {"__name__": "scipy.x"}, f"saw_{24 in seen}_sizes"
    exec(f"def {name}(): pass", space)
    return space[name]()"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = CourseFolder(tmp_path_factory.mktemp("endless"), A)
    endless = SOLVED.write("kmeans", "def kmeans(X, centers, max_iter=100):\n    while True: pass")
    counting = SOLVED.cell("init_centers")["source"].replace(
        "    n = len(X)", "    n = len(X)\n    seen.add(n)"
    )
    everyone = {
        "endless": endless.append("kmeans(X, X[:3])"),
        "uncapped": UNCAPPED,
        "stuck": SOLVED.write("update_centers", STUCK_COUNTER),
        "asleep": SOLVED.write("update_centers", ASLEEP),
        "uncapped, wrong helper": UNCAPPED.write("update_centers", NEVER_SETTLES),
        "names a secret": SOLVED.write("init_centers", f"seen = set()\n{counting}").write(
            "update_centers", SECRET_NAME
        ),
    }
    for student, notebook in everyone.items():
        course.hand_in(student, A, notebook)
    course.run("grade")
    return course


def test_cells_that_call_an_endless_function_are_not_run(course):
    row, page = course.report(A)["endless"], course.feedback("endless", A)
    assert (row["status"], row["score"], row["note"]) == ("graded", "8", "")
    assert "time limit of 5 s" in page
    assert page.count("Not run, because `kmeans` had to be stopped") == 3


def test_feedback_names_the_cause_of_an_endless_loop_as_check_does(course):
    row, page = course.report(A)["stuck"], course.feedback("stuck", A)
    assert (row["update_centers"], row["kmeans"]) == ("0", "8")
    assert "A line is indented wrongly" in page
    assert "never finishes" in page and "time limit of 5 s" in page
    assert "it has a loop that never ends" in course.feedback("endless", A)


def test_an_answer_that_hangs_in_the_experiments_too_keeps_its_marks(course):
    row, page = course.report(A)["asleep"], course.feedback("asleep", A)
    assert (row["status"], row["update_centers"], row["kmeans"]) == ("graded", "0", "8")
    assert "takes far too long" in page and "time limit of 5 s" in page


def test_a_second_try_that_never_ends_leaves_the_first_mark(course):
    marks = [course.report(A)[s]["kmeans"] for s in ("uncapped", "uncapped, wrong helper")]
    assert 0 < float(marks[0]) == float(marks[1]) < 8


def test_a_forbidden_call_is_named_by_a_process_that_has_seen_no_test(course):
    summary = course.feedback("names a secret", A).partition("Your notebook, as it ran")[0]
    assert "saw_False_sizes" in summary
    assert "saw_True_sizes" not in summary
