"""What Canvas's gradebook and Moodle's grading worksheet have in common."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

from kmeans_grader.course.folder import Assignment
from kmeans_grader.lms.table import Line, Table


@dataclass(frozen=True, eq=False)
class Row:
    line: Line
    # Canvas's user id or Moodle's participant id.
    key: str
    name: str
    email: str
    # What else the institution knows the student by.
    logins: list[str]

    def __str__(self) -> str:
        return f"{self.name or 'Participant'} ({self.key})"


class Sheet(ABC):
    system: ClassVar[str]
    # Known once `aim` has been called.
    mark_column: int
    maximum: Decimal
    decimal_mark: str

    def __init__(self, table: Table, header: Line) -> None:
        self.table, self.header = table, header
        self.rows: dict[str, Row] = {}
        for line in table.below(header):
            if row := self.student_on(line):
                if first := self.rows.get(row.key):
                    raise table.fault(line, f"{row} is on row {first.line.number} too")
                self.rows[row.key] = row

    @staticmethod
    @abstractmethod
    def is_header(line: Line) -> bool: ...

    @abstractmethod
    def student_on(self, line: Line) -> Row | None: ...

    @abstractmethod
    def aim(self, assignment: Assignment, column: str | None) -> None:
        """Find where this assignment's marks go."""

    @abstractmethod
    def closed(self, row: Row) -> str:
        """Why this student's mark must not be written, if there is a reason."""

    def whole_number(self, line: Line, text: str) -> str:
        """An id, without what a spreadsheet program may have added to it."""
        found = re.fullmatch(r"'?0*([0-9]+|[0-9]{1,3}(?:[,. ][0-9]{3})+)(?:[.,]00?)?", text)
        if not found:
            raise self.table.fault(line, f'"{text}" is not a student\'s id. Download it again')
        return re.sub(r"\D", "", found[1])
