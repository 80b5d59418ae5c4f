"""An instructor at Formgrader's buttons, and a student at JupyterLab's Validate button."""

import pytest
from nbformat.v4 import new_markdown_cell

from tests.support import SMALL, CourseFolder, small_cells, small_course

pytestmark = pytest.mark.slow

REAL = "01_centroid_means"
TAG = "<img src=x onerror=alert(1)>"
SCRIPT = f"<script>alert(1)</script>{TAG}"
OUTPUTS = f"""from IPython.display import HTML, SVG, Javascript, Markdown, display
text = {SCRIPT!r}
print(text)
display(HTML(text), Markdown(text), Javascript('alert(1)'))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"></svg>'))
raise ValueError(text)"""


class Formgrader:
    """A course with no gradebook yet, open in the browser."""

    def __init__(self, root, serve, page, settings=""):
        self.course, _, self.solved = small_course(root, settings)
        self.lab, self.page = serve(root), page

    def open(self, path):
        self.lab.visit(self.page, f"formgrader/{path}")
        self.wait_for_table()

    def wait_for_table(self):
        self.page.wait_for_function("window.models?.loaded")

    def row(self, name):
        cell = self.page.get_by_text(name, exact=True)
        return self.page.locator("#main-table tr", has=cell)

    def press(self, name, button):
        """Press a button in the row of that name, and return all that its dialog says."""
        self.row(name).locator(f".{button} a").click()
        dialog = self.page.locator(".modal.in")
        text = dialog.locator(".modal-content").inner_text()
        self.page.reload()
        self.wait_for_table()
        assert "Traceback" not in text
        return " ".join(text.split())


@pytest.fixture
def formgrader(tmp_path, serve, page):
    return Formgrader(tmp_path / "a course", serve, page)


def test_generate(formgrader):
    course = formgrader.course
    formgrader.open("manage_assignments")
    assert "Success" in formgrader.press(SMALL, "assign")
    released = bytes(course.notebook("release", SMALL))
    assert b"YOUR CODE HERE" in released
    assert not any(secret in released for secret in (b"2 * x", b"4321", b"Rubric"))

    cells = small_cells()
    cells[3].source = cells[3].source.replace("HIDDEN TESTS", "HIDDEN TEST")
    course.write_master(SMALL, cells)
    refusal = formgrader.press(SMALL, "assign")
    assert all(part in refusal for part in ("Error", "cell 4", "mistyped"))
    assert bytes(course.notebook("release", SMALL)) == released


def test_a_course_that_does_not_name_this_grader_keeps_the_stock_buttons(tmp_path, serve, page):
    stock = Formgrader(tmp_path, serve, page, "del c.GenerateAssignment['exporter_class']")
    stock.open("manage_assignments")
    assert "Converting notebook" in stock.press(SMALL, "assign")


def test_autograde_and_generate_feedback(formgrader):
    course, solved = formgrader.course, formgrader.solved
    files = {
        "kim[2]": None,
        "Zoë O'Brien": None,
        "renamed": f"Copy of {SMALL} (1).ipynb",
        "nested": f"homework/{SMALL}.ipynb",
    }
    for student, name in files.items():
        course.hand_in(student, SMALL, solved, name)
    # What `kim[2]` matches as a pattern.
    course.hand_in("kim2", SMALL, solved)
    course.hand_in("truncated", SMALL, bytes(solved)[:200])
    course.hand_in("printed", SMALL, b"%PDF-1.7", f"{SMALL}.pdf")
    formgrader.open(f"manage_submissions/{SMALL}")

    for student in files:
        assert "Success" in formgrader.press(student, "autograde")
        assert formgrader.row(student).locator(".score").inner_text() == "5 / 7"
    assert formgrader.row("kim2").locator(".status").inner_text() == "needs autograding"
    for student in ("truncated", "printed"):
        refusal = formgrader.press(student, "autograde")
        assert "Success" not in refusal
        assert course.report(SMALL)[student]["note"] in refusal
        assert formgrader.row(student).locator(".score").inner_text() == ""

    course.mark("kim[2]", SMALL, "q1", 1, "For one student.")
    assert "Success" in formgrader.press("kim[2]", "generate-feedback")
    assert "For one student." in course.feedback("kim[2]", SMALL)
    course.mark("renamed", SMALL, "q1", 1, "For the class.")
    formgrader.open("manage_assignments")
    assert "Success" in formgrader.press(SMALL, "generate-feedback")
    assert "For the class." in course.feedback("renamed", SMALL)


def test_marking_a_written_answer(tmp_path, serve, page):
    course = CourseFolder(tmp_path, REAL)
    solved = course.notebook("release", REAL).solved(course.notebook("source", REAL))
    course.hand_in("Zoë", REAL, solved.write("01-q1", "Ten points are *too few* to tell."))
    course.run("grade")
    assert course.report(REAL)["Zoë"]["status"] == "needs_marking"
    graded = tmp_path / "autograded" / "Zoë" / REAL / f"{REAL}.ipynb"
    written = graded.stat().st_mtime_ns

    serve(tmp_path).visit(page, f"formgrader/gradebook/{REAL}/{REAL}")
    page.get_by_text("Submission #1").click()
    page.wait_for_function("window.formgrader?.grades?.loaded && formgrader.comments?.loaded")
    rubric = "1 point for saying that the noise"
    assert page.get_by_text(rubric).is_visible()
    assert page.locator(".nbgrader_cell em", has_text="too few").is_visible()
    for field, value in (("01-q1", "1.5"), ("01-q1-comment", "Which test would settle it?")):
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator(f"[id='{field}']").fill(value)
            page.locator(f"[id='{field}']").blur()

    course.run("grade")
    row, feedback = course.report(REAL)["Zoë"], course.feedback("Zoë", REAL)
    assert (row["status"], row["score"]) == ("graded", "13.5")
    assert "Which test would settle it?" in feedback
    assert "13.5" in feedback
    assert rubric not in feedback
    assert graded.stat().st_mtime_ns == written, "nothing is run again"


def test_no_page_runs_a_students_script(formgrader):
    course, page = formgrader.course, formgrader.page
    hostile = formgrader.solved.write("q1", SCRIPT).append(OUTPUTS)
    hostile = hostile.append(new_markdown_cell(f"[link](javascript:alert(1))\n\n{SCRIPT}"))
    hostile = hostile.write("double", f"def double(x):\n    raise ValueError({SCRIPT!r})")
    for student in ("named", f'">{TAG}', '";alert(1);"'):
        course.hand_in(student, SMALL, hostile)
    course.run("grade")
    # In a link, a browser reads the backslash as a slash.
    for student in (f"ungraded {TAG}", f"named\\{TAG}"):
        course.hand_in(student, SMALL, hostile)
    with course.gradebook() as book:
        book.update_or_create_student("named", first_name=SCRIPT, last_name=f'">{TAG}', email=TAG)

    ran = []
    page.on("dialog", lambda dialog: (ran.append(page.url), dialog.dismiss()))
    formgrader.open("manage_assignments")
    waiting, marking_pages = [page.url.partition("?")[0]], set()
    seen = set(waiting)
    while waiting:
        url = waiting.pop()
        assert page.goto(url).ok, url
        if "/submissions/" in url:
            marking_pages.add(page.evaluate("submission_id"))
            assert SCRIPT in page.locator("body").inner_text()
        page.wait_for_load_state("networkidle")
        assert ran == []
        links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
        assert not any(link.startswith("javascript:") for link in links)
        for link in {link.partition("#")[0] for link in links} - seen:
            if "/formgrader/" in link and not link.endswith(("/prev", "/next")):
                seen.add(link)
                waiting.append(link)
    assert len(marking_pages) == 3
    assert any("manage_students/ungraded" in url for url in seen)


def test_validate(tmp_path, serve, page):
    course = CourseFolder(tmp_path, REAL)
    blank = course.notebook("release", REAL)
    solved = blank.solved(course.notebook("source", REAL))
    lab = serve(tmp_path / "release")

    def validate(notebook, name):
        (tmp_path / "release" / REAL / name).write_bytes(bytes(notebook))
        lab.open_notebook(page, f"{REAL}/{name}")
        page.get_by_role("button", name="Validate").click()
        return page.locator(".jp-Dialog-content").inner_text()

    verdict = validate(blank, "blank.ipynb")
    assert "Success" not in verdict
    assert "You did not provide a response." in verdict
    assert "cluster_means: not attempted" in verdict
    solved = solved.write("01-q1", "No.").write("01-q2", "In the middle.")
    assert "Success! Your notebook passes all the tests." in validate(solved, "solved.ipynb")
