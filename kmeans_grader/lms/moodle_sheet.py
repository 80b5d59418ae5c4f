"""Moodle's grading worksheet, in English or French."""

import html
import re
from datetime import tzinfo

from kmeans_grader.course.folder import Assignment
from kmeans_grader.errors import CourseError
from kmeans_grader.lms import times
from kmeans_grader.lms.names import ascii_only
from kmeans_grader.lms.sheet import Row, Sheet
from kmeans_grader.lms.table import Line, Table
from kmeans_grader.pages.templating import number
from kmeans_grader.spreadsheets import as_text
from kmeans_grader.store.origins import MOODLE
from kmeans_grader.store.status import Status

_HEADINGS = {
    "id": ("Identifier", "Identifiant"),
    "name": ("Full name", "Nom complet"),
    "email": ("Email address", "Adresse de courriel", "Adresse e-mail", "Courriel"),
    "username": ("Username", "Nom d'utilisateur"),
    "number": ("ID number", "Numéro d'identification"),
    "status": ("Status", "Statut"),
    "mark": ("Grade", "Note"),
    "maximum": ("Maximum grade", "Note maximale"),
    "open": ("Grade can be changed", "La note peut être modifiée"),
    "time": ("Last modified (submission)", "Dernière modification (travail remis)"),
    "comment": ("Feedback comments", "Feedback par commentaires", "Commentaires de feedback"),
}
_LATE = re.compile(r"((?:\d+ [a-z]+ ){1,2})late\b|en retard de ((?:\d+ [a-z]+ ?){1,2})")


class MoodleSheet(Sheet):
    system = MOODLE

    def __init__(self, table: Table, header: Line) -> None:
        self._at = {key: header.column(*headings) for key, headings in _HEADINGS.items()}
        self._language_mark = "." if header.column("Identifiant") is None else ","
        super().__init__(table, header)

    @staticmethod
    def is_header(line: Line) -> bool:
        return None not in (line.column(*_HEADINGS["id"]), line.column(*_HEADINGS["mark"]))

    def student_on(self, line: Line) -> Row | None:
        found = re.fullmatch(r"participant\s*(.*)", line[self._at["id"]], re.IGNORECASE)
        if not found:
            return None
        name, email, *logins = (line[self._at[k]] for k in ("name", "email", "username", "number"))
        name = "" if re.fullmatch(r"Participant\s*\d+", name) else name
        return Row(line, self.whole_number(line, found[1]), name, email, logins)

    def aim(self, assignment: Assignment, column: str | None) -> None:
        if column:
            raise CourseError("A Moodle worksheet has one column of marks: leave out `--column`.")
        mark, maximum = self._at["mark"], self._at["maximum"]
        if mark is None or maximum is None:
            raise CourseError(
                f"{self.table.name} has no Maximum grade column. In the assignment's settings in "
                "Moodle, set the grade's type to Point, and download the worksheet again."
            )
        self.mark_column = mark
        first, *others = (row.line for row in self.rows.values())
        self.maximum = self.table.number(first, maximum, self._language_mark)
        for line in others:
            if self.table.number(line, maximum, self._language_mark) != self.maximum:
                raise self.table.fault(line, f"the maximum differs from that on row {first.number}")
        # Moodle reads marks in the worksheet's language, whatever program has saved it since.
        has_points = any("." in row.line[maximum] for row in self.rows.values())
        self.decimal_mark = "." if has_points else self._language_mark

    def closed(self, row: Row) -> str:
        return "locked in Moodle" if row.line[self._at["open"]].lower() in ("no", "non") else ""

    def time(self, row: Row, zone: tzinfo | None) -> str:
        text = row.line[self._at["time"]]
        try:
            return "" if text in ("", "-") else times.timestamp(text, zone)
        except (ValueError, OverflowError):
            raise self.table.fault(
                row.line,
                f'"{text}" is not a full date and time with only one reading. '
                "Use the worksheet as Moodle wrote it, or write it like 2026-03-04 17:00",
            ) from None

    def late(self, row: Row) -> str:
        found = _LATE.search(ascii_only(row.line[self._at["status"]]))
        return (found[1] or found[2]).strip() if found else ""

    def is_draft(self, row: Row) -> bool:
        return row.line[self._at["status"]].lower().startswith(("draft", "brouillon"))

    def comment(self, row: Row, assignment: Assignment, status: Status) -> None:
        """Give the marks by exercise, unless the cell holds a comment of the instructor's own."""
        column = self._at["comment"]
        if column is None:
            return
        # No student's text goes in: the cell is HTML, and a spreadsheet may open it.
        marks = [
            f"{mark.name} {number(mark.points)}/{number(mark.max_points)}"
            for mark in status.exercises
            if mark.max_points
        ]
        if status.penalty:
            marks.append(f"late penalty {number(status.penalty)}")
        total = f"{number(status.score)} of {number(assignment.max_score)} points"
        new = html.escape(f"Marks: {total} ({', '.join(marks)}).")
        new = new.encode("ascii", "xmlcharrefreplace").decode()
        before = row.line[column]
        own = re.search(r"Marks: [\d.]+ of [\d.]+ points \(.*?\)\.", before)
        if own or not before:
            self.table.write(row.line, column, as_text(before.replace(own[0], new) if own else new))
