"""Students' text stays text: in feedback, in reports, and in the notebook that Formgrader shows."""

import base64

import pytest
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell, new_raw_cell

from tests.support import SMALL, small_course

SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)>"
NAME = "<img src=x onerror=alert(1)>"
MARKDOWN = [
    SCRIPT,
    "[x](javascript:alert(1))",
    "![x](https://example.org/x.png)",
    f"```\n\n{SCRIPT}\n\n[x](javascript:alert(1))\n```",
    "$\\href{javascript:alert(1)}{x}$ $\\text{" + SCRIPT + "}$",
    "```mermaid\n" + SCRIPT + "\n```",
]
OUTPUTS = f"""from IPython.display import HTML, SVG, Javascript, Markdown, display
text = {SCRIPT!r}
print(text)
display(HTML(text), Markdown(text), Javascript('alert(1)'), HTML('<a href="jav&#x61;script:1">a</a>'))
display(SVG('<svg xmlns="http://www.w3.org/2000/svg"><script>alert(1)</script></svg>'))
display({{'image/png': 'iVBORw0KGgo='}}, metadata={{'image/png': {{'alt': '">' + text}}}}, raw=True)
raise type('<script>', (Exception,), {{}})(text)"""
PICTURE = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course, _, solved = small_course(tmp_path_factory.mktemp("pages"))
    hostile = solved.write("q1", SCRIPT).append(OUTPUTS).append(new_raw_cell(SCRIPT))
    hostile = hostile.write("double", f"def double(x):\n    raise ValueError({SCRIPT!r})")
    for text in MARKDOWN:
        hostile = hostile.append(new_markdown_cell(text))
    course.hand_in(NAME, SMALL, hostile, "<b onclick=1>.ipynb")
    for name in ("=1+1", "+1", "-1", "@a"):
        course.hand_in(name, SMALL, b"", "=A1.ipynb")
    rich = new_markdown_cell("**So** $x^2 < 1$ ![proof](attachment:p.png)")
    rich["attachments"] = {"p.png": {"image/png": PICTURE}}
    table = "import pandas as pd\npd.DataFrame({'width': [1.5]})"
    figure = "import matplotlib.pyplot as plt\nplt.plot([1, 2]);"
    course.hand_in("rich", SMALL, solved.below("q1", rich).append(table).append(figure))
    course.run("grade")
    return course


def assert_inert(html):
    page = BeautifulSoup(html, "html.parser")
    assert not page.find_all(["script", "iframe", "svg", "link", "object"])
    for tag in page.find_all():
        assert not any(name.startswith("on") for name in tag.attrs)
        assert "script:" not in tag.get("href", "")
        assert tag.get("src", "data:image/png").startswith("data:image/png")
    return page


def test_feedback(course):
    text = assert_inert(course.feedback(NAME, SMALL)).get_text()
    assert f"feedback for {NAME}" in text
    assert text.count(SCRIPT) >= 6


def test_report(course):
    assert NAME in assert_inert((course.root / "reports" / f"{SMALL}.html").read_text()).get_text()


def test_graded_notebook_under_the_template_that_formgrader_extends(course):
    with course.gradebook() as book:
        (student,) = (student.id for student in book.students if "alert" in student.id)
    assert not set(student) & set('<>"')
    html, _ = HTMLExporter(template_name="classic").from_notebook_node(
        course.graded(student, SMALL)
    )
    assert SCRIPT in assert_inert(html.partition("<body>")[2]).get_text()


def test_names_and_notes_stay_text_in_a_spreadsheet(course):
    for name in ("=1+1", "+1", "-1", "@a"):
        assert course.report(SMALL)[f"'{name}"]["note"].startswith("'=A1.ipynb")


def test_feedback_is_complete_offline(course):
    page = assert_inert(course.feedback("rich", SMALL))
    assert len(page.find_all("math")) == 2
    assert len(page.find_all("img")) == 2
    assert page.find("th", string="width")
    assert page.find("strong", string="So")
