"""docs/adding-an-exercise.md, followed to the letter."""

import re
import subprocess
import sys

import nbformat

from tests.support import REPOSITORY, CourseFolder, answer, autotest

A = "02_assignment"
MISTAKE = "def cluster_sizes(labels, k):\n    return np.bincount(labels)[np.unique(labels)]"
SENTENCE = "Empty clusters are missing from your result."


def test_the_new_exercise_is_released_checked_and_graded(tmp_path):
    page = (REPOSITORY / "docs/adding-an-exercise.md").read_text()
    file, solution, tests = re.findall(r"```python\n(.*?)\n```", page, re.DOTALL)
    course = CourseFolder(tmp_path, A)
    course.copy_packages()
    (tmp_path / "solutions_lib/exercises/cluster_sizes.py").write_text(file)
    cells = nbformat.read(tmp_path / "source" / A / f"{A}.ipynb", 4).cells
    cells[-1:-1] = [
        answer("cluster_sizes", solution),
        autotest("test-cluster_sizes", tests, points=2),
    ]
    course.write_master(A, cells)
    course.run("release")

    session = (
        f"import numpy as np\nfrom kmeans_course import check\n{MISTAKE}\ncheck(cluster_sizes)"
    )
    assert SENTENCE in subprocess.check_output(
        [sys.executable, "-c", session], cwd=tmp_path, text=True
    )

    blank = course.notebook("release", A)
    course.hand_in("right", A, blank.write("cluster_sizes", solution))
    course.hand_in("wrong", A, blank.write("cluster_sizes", MISTAKE))
    course.run("grade")
    assert [row["cluster_sizes"] for row in course.report(A).values()] == ["2", "0.95"]
    assert SENTENCE in course.feedback("wrong", A)
