import csv
import io
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_grader.errors import CourseError
from kmeans_grader.lms import sheet_files, times
from kmeans_grader.lms.table import Line, Table
from tests.lms.samples import ENGLISH, english, gradebook
from tests.support import small_cells

cells = st.text(st.sampled_from('ab1 ,;\t"\r\né\udce9='), max_size=6)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    rows=st.lists(st.lists(cells, min_size=2, max_size=4), min_size=1, max_size=4),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    opening=st.sampled_from(["", "\ufeff"]),
    new=cells,
    data=st.data(),
)
def test_only_the_written_cell_changes(rows, delimiter, quoting, opening, new, data):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter, quoting=quoting).writerows(rows)
    text = opening + written.getvalue()
    table = Table("t", text, delimiter)
    lines = list(table.read())
    assert [line.values() for line in lines] == [[cell.strip() for cell in row] for row in rows]
    assert bytes(table) == text.encode(errors="surrogateescape")

    place = data.draw(st.integers(0, len(rows) - 1))
    table.write(lines[place], 1, new)
    rows[place][1] = new
    result = bytes(table).decode("utf-8-sig", errors="surrogateescape")
    assert list(csv.reader(io.StringIO(result, newline=""), delimiter=delimiter)) == rows


def maximum(text, decimal_mark=""):
    return Table("t", "", ";").number(Line(3, [text], ""), 0, decimal_mark)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("100", "100"),
        ("100,00", "100"),
        ("12.5", "12.5"),
        ("0.125", "0.125"),
        ("1,000.00", "1000"),
        ("1.000,50", "1000.5"),
        ("1\u202f000,00", "1000"),
    ],
)
def test_maximums(text, value):
    assert maximum(text) == Decimal(value)


def test_three_decimals_need_the_language():
    assert maximum("100.000", ".") == 100
    with pytest.raises(CourseError, match=r"row 3.*two ways"):
        maximum("1,000", ".")


@pytest.mark.parametrize("text", ["", "0.00", "-5", "1.2.3", "ten", "1E+2", "10%"])
def test_unusable_maximums(text):
    with pytest.raises(CourseError, match="must be a number above 0"):
        maximum(text)


@pytest.mark.parametrize(
    ("text", "utc"),
    [
        ("Wednesday, 4 March 2026, 12:05 AM", "2026-03-03 23:05"),
        ("Wednesday, March 4, 2026, 5:05\u202fpm", "2026-03-04 16:05"),
        ("mardi 4 août 2026, 17:05", "2026-08-04 15:05"),
        ("mardi 1 d\udce9cembre 2026, 09:05", "2026-12-01 08:05"),
        ("mardi 3 fe\u0301vrier 2026, 00:30", "2026-02-02 23:30"),
        ("Sunday, 25 October 2026, 2:30 AM", "2026-10-25 00:30"),
        ("2026-03-04 17:05", "2026-03-04 16:05"),
        ("25/03/2026 17:05", "2026-03-25 16:05"),
    ],
)
def test_times_in_paris(text, utc):
    assert times.timestamp(text, times.zone("Europe/Paris")) == f"{utc}:00.000000 UTC"


@pytest.mark.parametrize(
    "text", ["04/03/2026 17:05", "4 March 2026", "4 March, 5:05 PM", "46085.7"]
)
def test_doubtful_times_are_refused(text):
    with pytest.raises(ValueError):
        times.timestamp(text, None)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "neither Canvas"),
        (b"name,mark\nann,1\n", "neither Canvas"),
        (ENGLISH.encode(), "lists no students"),
        (ENGLISH.encode("utf-16"), "CSV UTF-8"),
        ((ENGLISH + english(1, "A")[:-9]).encode(), "row 2: a quotation mark"),
        ((ENGLISH + english(1, "A") + english(1, "B")).encode(), "row 3.*row 2 too"),
        (
            (ENGLISH + english(1, "A") + english(2, "B", most="1,0")).encode(),
            "row 3: it has more cells",
        ),
        (gradebook([("A", "1.23E+16", "")]).encode(), "row 4.*not a student's id"),
    ],
)
def test_unusable_sheets(tmp_path, content, cause):
    (tmp_path / "s.csv").write_bytes(content)
    with pytest.raises(CourseError, match=cause):
        sheet_files.read(tmp_path / "s.csv")


def test_choosing_the_canvas_column(desk):
    for name in ("02_assignment", "05_iris"):
        desk.commands.write_master(name, small_cells())

    def chosen(name, titles, option=None, cell=""):
        headings = [f"{title} ({number})" for number, title in enumerate(titles, 70)]
        sheet = sheet_files.read(desk.sheet(gradebook([("A", 1, *[cell] * len(titles))], headings)))
        try:
            sheet.aim(desk.course.assignment(name), option)
        except CourseError as error:
            assert "--column" in str(error)
            return None
        return sheet.header[sheet.mark_column].rpartition(" (")[0]

    assert chosen("05", ["Iris quiz", "05_iris"], cell="3") == "05_iris"
    assert chosen("05", ["Iris quiz", "Iris"]) == "Iris"
    assert chosen("05", ["HW5: Iris", "HW15: Iris"], cell="3") == "HW5: Iris"
    assert chosen("05", ["Essay", "Lab on iris"]) == "Lab on iris"
    assert chosen("05", ["Homework 5"]) == "Homework 5"
    assert chosen("05", ["Iris", "Iris"], "71") == "Iris"
    assert chosen("05", ["Lab 1", "Lab 10"], "lab 1") == "Lab 1"
    assert chosen("05", ["Iris", "Iris"]) is None
    assert chosen("05", ["Iris quiz", "Iris lab"]) is None
    assert chosen("05", ["Essay"], cell="3") is None
    assert chosen("05", ["Sums"]) is None
    assert chosen("05", ["Iris"], "Essay") is None
    assert chosen("02", ["Assignment 1", "Essay"]) is None
