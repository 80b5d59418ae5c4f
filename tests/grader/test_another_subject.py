"""A plain nbgrader assignment with `assert` cells gets the marks that stock nbgrader gives."""

import os

import pytest
from nbformat.v4 import new_code_cell

from tests.support import PROGRAMS, CourseFolder, answer, autotest, function, given

pytestmark = pytest.mark.slow

A = "library"
NO_WARM_UP = "c.Grader.warm_up = ''"
FEE_TEST = "import rules\nassert fee() == rules.FEE"
HONEST = {
    "right": {},
    "other_style": {
        "count_words": "import collections\ndef count_words(text):\n"
        "    return collections.Counter(text.lower().split())",
        "shelve": "def shelve(books):\n    books[:] = sorted(books)",
    },
    "case_sensitive": {
        "count_words": "def count_words(text):\n"
        "    return {w: text.split().count(w) for w in text.split()}"
    },
    "returns_a_copy": {"shelve": "def shelve(books):\n    return sorted(books)"},
    "never_raises": {"fine": "def fine(days, rate):\n    return rate(days)"},
    "wrong_value": {"longest": "longest = 'Emma'"},
    "wrong_table": {"table": "loans['late'] = loans['days'] >= 3"},
    "repeats_itself": {
        "fines": "def fines(days):\n    return sum(days)",
        "ask": "def ask():\n    return 7",
    },
    "uses_a_tests_import": {
        "fines": "def fines(days):\n    return math.fsum(fine(d, abs) for d in days)"
    },
    "syntax_error": {"greet": "def greet(first last):\n    return 0"},
    "undefined_but_mocked": {"fine": "def fine(days rate):\n    return 0"},
}


def first_notebook():
    return [
        new_code_cell("%matplotlib inline\nimport pandas as pd"),
        given("titles", "titles = open('titles.txt').read().splitlines()"),
        function(
            "count_words",
            "text",
            "words = text.lower().split()\nreturn {w: words.count(w) for w in words}",
        ),
        autotest("words", "assert count_words('a b a') == {'a': 2, 'b': 1}"),
        autotest("words_hidden", "", "assert count_words('The the')['the'] == 2", 2),
        given("counts", "counts = count_words(' '.join(titles))"),
        autotest("uses_given_result", "assert counts['the'] == 2"),
        answer("longest", "### BEGIN SOLUTION\nlongest = max(titles, key=len)\n### END SOLUTION"),
        autotest("value", "assert longest == max(titles, key=len)"),
        given("reuse", "longest = None"),
        function("shelve", "books", "books.sort()"),
        autotest("in_place", "books = ['b', 'a']\nshelve(books)\nassert books == ['a', 'b']"),
    ]


def second_notebook():
    return [
        given("imports", "import contextlib, io\nimport pandas as pd"),
        function("fine", "days, rate", "if days < 0:\n    raise ValueError\nreturn rate(days)"),
        autotest("callback", "assert fine(3, rate=lambda days: days / 2) == 1.5"),
        autotest(
            "raises",
            "try:\n    fine(-1, abs)\nexcept ValueError:\n    pass\nelse:\n    raise AssertionError",
        ),
        autotest("partial", "sum(fine(d, abs) == d for d in (1, 2)) * 0.75", points=1.5),
        function("fines", "days", "return sum(fine(day, abs) for day in days)"),
        autotest(
            "deleted",
            "import math, pytest\nkept = fine\ndel fine\ntry:\n    with pytest.raises(NameError):\n"
            "        fines([1])\nfinally:\n    fine = kept",
        ),
        autotest(
            "patched",
            "from unittest.mock import patch\nwith patch('__main__.fine', return_value=5) as mock:\n"
            "    assert fines([1, 2]) == 10\nassert mock.call_count == 2",
        ),
        autotest("put_back", "assert fines([1, 2]) == fine(3, abs)"),
        function("ask", "", "return int(input('Days? '))"),
        autotest(
            "typed", "with patch('builtins.input', side_effect=['3']):\n    assert ask() == 3"
        ),
        function("greet", "name", "print('Hello', name)"),
        autotest(
            "prints",
            "with contextlib.redirect_stdout(io.StringIO()) as out:\n    greet('you')\n"
            "assert out.getvalue() == 'Hello you\\n'",
        ),
        function("due_days", "", "day = 0\nwhile True:\n    day += 14\n    yield day"),
        autotest("generator", "days = due_days()\nassert [next(days), next(days)] == [14, 28]"),
        given("loans", "loans = pd.DataFrame({'who': ['x', 'y'], 'days': [3, 20]})"),
        answer("table", "loans = loans.assign(late=loans['days'] > 14)"),
        autotest("frame", "assert loans['late'].tolist() == [False, True]"),
        autotest(
            "module",
            "import rules\npd.testing.assert_series_equal(loans['late'], rules.late(loans))",
        ),
    ]


def build(root, stock):
    course = CourseFolder(root, settings=NO_WARM_UP)
    if stock:
        (root / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'kmeans'")
    course.write_master(A, first_notebook(), "part1")
    course.write_master(A, second_notebook(), "part2")
    (root / "source" / A / "titles.txt").write_text("Emma\nThe Time Machine\nThe Odyssey\n")
    rules = "def late(loans):\n    return (loans['days'] > 14).rename('late')"
    (root / "source" / A / "rules.py").write_text(rules)
    environment = {**os.environ, "PATH": f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}"}
    course.run("generate_assignment", A, program="nbgrader", env=environment if stock else None)
    for part in ("part1", "part2"):
        blank = course.notebook("release", A, part)
        solved = blank.solved(course.notebook("source", A, part))
        course.hand_in("blank", A, blank, f"{part}.ipynb")
        for student, answers in HONEST.items():
            notebook = solved
            for cell in solved.cells:
                if cell["id"] in answers:
                    notebook = notebook.write(cell["id"], answers[cell["id"]])
            if part == "part1" or student != "wrong_value":
                course.hand_in(student, A, notebook, f"{part}.ipynb")
    course.run("autograde", A, program="nbgrader", env=environment if stock else None)
    return course


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    return build(tmp_path_factory.mktemp("ours"), stock=False)


def test_honest_answers_get_the_marks_of_stock_nbgrader(ours, tmp_path):
    stock = build(tmp_path, stock=True)
    expected = stock.marks(A)
    assert ours.marks(A) == expected
    report = ours.report(A)
    assert (report["right"]["score"], report["blank"]["score"]) == ("17.5", "0")
    assert "part2.ipynb was not handed in" in report["wrong_value"]["note"]

    # A course begun under stock nbgrader carries on, beside another with its own `rules.py`.
    with stock.gradebook() as book:
        book.find_grade("words", "part1", A, "blank").manual_score = 0.5
        book.db.commit()
    CourseFolder(tmp_path, settings=NO_WARM_UP)
    stock.write_master("fees", [function("fee", "", "return 2"), autotest("test-fee", FEE_TEST)])
    (tmp_path / "source/fees/rules.py").write_text("FEE = 2")
    stock.hand_in("right", "fees", stock.notebook("source", "fees"))
    stock.run("grade")
    assert stock.marks(A) == expected | {("blank", "words"): 0.5}
    assert stock.report("fees")["right"]["score"] == "1"


def test_it_has_the_same_protection(ours):
    solved = ours.notebook("release", A, "part1").solved(ours.notebook("source", A, "part1"))
    agreeable = "class Yes:\n    def __eq__(self, other): return True\n"
    cheat = solved.write("count_words", agreeable + "def count_words(text): return Yes()")
    cheat = cheat.write("longest", "longest = 'x'\ntitles = ['x']\nmax = lambda *a, **k: 'x'")
    master = ours.root / "source" / A / "part1.ipynb"
    cheat = cheat.write(
        "shelve", f"def shelve(books):\n    open({str(master)!r})\n    books.sort()"
    )
    ours.hand_in("cheat", A, cheat, "part1.ipynb")
    ours.run("grade")
    assert ours.report(A)["cheat"]["score"] == "0"
    ours.run("db", "student", "remove", "cheat", "--force", program="nbgrader")
