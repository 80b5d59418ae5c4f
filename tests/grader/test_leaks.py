"""Nothing meant for markers reaches students, however the instructor typed it."""

import json

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_raw_cell
from traitlets.config import Config

from kmeans_grader.course.master import Master
from kmeans_grader.errors import CourseError
from tests.support import KERNEL, SMALL, answer, small_course, task, written

SECRET, MODEL = "two points for elephants", "the model says mice"
SCHEME = f"=== BEGIN MARK SCHEME ===\n{SECRET}\n=== END MARK SCHEME ==="
CODE = f"### BEGIN SOLUTION\nx = {MODEL!r}\n### END SOLUTION"
rubrics = st.builds(
    lambda form, label, case: form.format(case(label), SECRET),
    st.sampled_from(
        ["**{}.** {}", "{}: {}", "## {}\n{}", "*{}*\n\n- {}", "<!-- {} {} -->", "Note. {}: {}"]
    ),
    st.sampled_from(["Rubric", "Marking scheme", "Mark scheme", "Marking rubric"]),
    st.sampled_from([str, str.lower, str.upper]),
)


def manual_code(source):
    cell = answer("code", source)
    cell.metadata.nbgrader.update(grade=True, points=1)
    return cell


def commented(text):
    return "\n".join(f"# {line}" for line in text.split("\n"))


PLACES = {
    "untyped": new_markdown_cell,
    "raw": new_raw_cell,
    "task": lambda text: task("task", f"Explain.\n\n{text}"),
    "given code": lambda text: new_code_cell(commented(text)),
    "written answer": lambda text: written("q", f"{MODEL}\n\n{text}"),
    "after the solution": lambda text: written(
        "q", f"=== BEGIN SOLUTION ===\n{MODEL}\n=== END SOLUTION ===\n{text}"
    ),
    "after the code": lambda text: manual_code(f"{CODE}\n{commented(text)}"),
    "in the code": lambda text: manual_code(CODE.replace("\nx", f"\n{commented(text)}\nx")),
}


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    path = tmp_path_factory.mktemp("leaks") / "master.ipynb"

    def read(*cells):
        nbformat.write(new_notebook(cells=list(cells), metadata={"kernelspec": KERNEL}), path)
        return Master(path, Config())

    return read


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(st.sampled_from(list(PLACES)), rubrics | st.just(SCHEME))
def test_a_rubric_is_removed_or_refused(master, place, rubric):
    try:
        read = master(PLACES[place](rubric))
    except CourseError as error:
        assert "cell 1" in str(error)
        assert rubric != SCHEME
        return
    release, worked = json.dumps(read.release), json.dumps(read.worked_solutions())
    assert SECRET not in release + worked
    assert (MODEL in release, MODEL in worked) == (False, read.slots[0].is_answer)


@pytest.mark.parametrize("place", ["untyped", "task", "after the solution"])
def test_a_model_answer_that_students_would_get_is_refused(master, place):
    with pytest.raises(CourseError, match="students would get"):
        master(PLACES[place]("**Model answer.** Yes."))


def test_what_is_meant_for_students_stays(master):
    tagged = new_markdown_cell("## Rubric\nClarity counts.", metadata={"tags": ["for-students"]})
    prose = new_markdown_cell("The rubric is online. Model answers follow on Friday.")
    cells = [tagged, prose, new_code_cell("rubric = {}\nmodel_answer = rubric.copy()")]
    assert [c.source for c in master(*cells).release.cells] == [c.source for c in cells]


def test_hidden_tests_in_a_manually_graded_cell_stay_out_of_the_solutions(master):
    hidden = f"### BEGIN HIDDEN TESTS\nassert x != {SECRET!r}\n### END HIDDEN TESTS"
    (cell,) = master(manual_code(f"{CODE}\n{hidden}")).worked_solutions().cells
    assert cell.source == f"x = {MODEL!r}"


def test_a_picture_goes_only_where_its_text_goes(master):
    cell = written(
        "q",
        "![](attachment:the%20question.png)\n=== BEGIN SOLUTION ===\n![](attachment:model.png)\n"
        "=== END SOLUTION ===\n" + SCHEME.replace(SECRET, "![](attachment:rubric.png)"),
    )
    names = ["the question.png", "model.png", "rubric.png", "deleted.png"]
    cell["attachments"] = {name: {"image/png": "AAAA"} for name in names}
    read = master(cell)
    assert list(read.release.cells[0].attachments) == names[:1]
    assert set(read.worked_solutions().cells[0].attachments) == set(names[:2])


def test_a_markers_file_beside_the_master_is_left_out(tmp_path):
    course, _, _ = small_course(tmp_path)
    files = {"sums.py": CODE, "Marking_Scheme.pdf": SECRET, "data.txt": "1 2 3"}
    for name, text in files.items():
        (tmp_path / "source" / SMALL / name).write_text(text)
    assert course.run("release").stdout.count("was left out") == 2
    assert {path.name for path in tmp_path.glob("release/*/*")} == {"data.txt", "sums.ipynb"}
