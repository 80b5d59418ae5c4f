"""The sheet that Canvas's gradebook exports."""

import re

from kmeans_grader.course.folder import Assignment
from kmeans_grader.errors import CourseError
from kmeans_grader.lms.sheet import Row, Sheet
from kmeans_grader.lms.table import Line, Table
from kmeans_grader.store.origins import CANVAS
from kmeans_grader.terminal import printable

_ASSIGNMENT = re.compile(r"(?P<title>.*?)\s*\((?P<id>[0-9]+)\)", re.DOTALL)
_CLOSED = {"EX": "excused", "N/A": "not assigned to them, or still anonymous"}


class CanvasSheet(Sheet):
    system = CANVAS

    def __init__(self, table: Table, header: Line) -> None:
        self._id = header.column("ID")
        self._names = [header.column(name) for name in ("Student", "LastName", "FirstName")]
        self._logins = [header.column(name) for name in ("SIS User ID", "SIS Login ID")]
        super().__init__(table, header)

    @staticmethod
    def is_header(line: Line) -> bool:
        return None not in (line.column("Student", "LastName"), line.column("ID"))

    def student_on(self, line: Line) -> Row | None:
        if not line[self._id]:
            return None
        name = ", ".join(filter(None, (line[column] for column in self._names)))
        key = self.whole_number(line, line[self._id])
        logins = [line[column] for column in self._logins]
        return Row(line, key, name, logins[1] if "@" in logins[1] else "", [key, *logins])

    def aim(self, assignment: Assignment, column: str | None) -> None:
        above = (line for line in self.table.below(self.header) if not line[self._id])
        points = next((line for line in above if line.column("Points Possible") is not None), None)
        if points is None:
            raise CourseError(
                f"{self.table.name} has no Points Possible row, so marks cannot be scaled. "
                "Export the gradebook again."
            )
        # A total for a grading period can end in brackets too, and has no points.
        columns = {
            place: found
            for place, heading in enumerate(self.header.values())
            if (found := _ASSIGNMENT.fullmatch(heading)) and not points[place].startswith("(")
        }
        fitting = _named(columns, column) if column else self._likely(columns, assignment)
        if len(fitting) != 1:
            choice = "; ".join(columns[place][0] for place in fitting or columns) or "none"
            raise CourseError(
                printable(
                    f"{'Several columns' if fitting else 'No column'} of {self.table.name} can be "
                    f"taken for {column or assignment.name}. Choose with `--column` and a title or "
                    f"the number in brackets. There are: {choice}."
                )
            )
        self.mark_column = fitting[0]
        self.maximum = self.table.number(points, self.mark_column)
        marks = re.search(r"([.,])\d\d?$", points[self.mark_column])
        self.decimal_mark = marks[1] if marks else "," if self.table.delimiter == ";" else "."

    def closed(self, row: Row) -> str:
        return _CLOSED.get(row.line[self.mark_column].upper().removesuffix("CUSED"), "")

    def _likely(self, columns: dict[int, re.Match[str]], assignment: Assignment) -> list[int]:
        titles = {place: _terms(found["title"]) for place, found in columns.items()}
        name = _terms(assignment.name)
        if same := [p for p, title in titles.items() if title in (name, _unnumbered(name))]:
            return same
        if containing := [place for place, title in titles.items() if name in title]:
            return containing
        # A looser likeness is trusted only where nothing speaks against it and no mark is at risk.
        others = set(map(_terms, assignment.course.assignment_names())) - {name}
        alike = [place for place, title in titles.items() if _unnumbered(name) in title]
        alike = alike or (list(titles) if len(titles) == 1 else [])
        if len(alike) != 1:
            return alike
        title, numbers = titles[alike[0]], _numbers(name)
        is_another = any(other in title or _unnumbered(other) == title for other in others)
        is_misnumbered = numbers and _numbers(title) - numbers
        has_marks = any(re.search("[1-9]", row.line[alike[0]]) for row in self.rows.values())
        return [] if is_another or is_misnumbered or has_marks else alike


def _named(columns: dict[int, re.Match[str]], wanted: str) -> list[int]:
    exact = [
        place
        for place, found in columns.items()
        if wanted.strip() == found["id"]
        or _terms(wanted) in map(_terms, (found[0], found["title"]))
    ]
    return exact or [p for p, found in columns.items() if _terms(wanted) in _terms(found["title"])]


def _terms(title: str) -> str:
    """Words and numbers, spaced so that `in` finds whole ones: `HW01_Iris` is ` hw 1 iris `."""
    terms = re.findall(r"[^\W\d_]+|\d+", title.casefold())
    return f" {' '.join(term.lstrip('0') or term for term in terms)} "


def _unnumbered(terms: str) -> str:
    return re.sub(r"^ \d+(?= \S)", "", terms)


def _numbers(terms: str) -> set[str]:
    return set(re.findall(r"\d+", terms))
