"""A CSV file in which a cell can be changed while every other byte stays as it was."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from kmeans_grader.errors import CourseError
from kmeans_grader.lms.names import ascii_only
from kmeans_grader.terminal import printable

DELIMITERS = {",": "comma", ";": "semicolon", "\t": "tab"}
_BYTE_ORDER_MARK = "\ufeff"
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:([., '])\d{3})(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?")
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")


@dataclass
class Line:
    number: int
    # As written, quotes included.
    cells: list[str]
    ending: str

    def __getitem__(self, column: int | None) -> str:
        cell = "" if column is None or column >= len(self.cells) else self.cells[column].strip()
        return cell[1:-1].replace('""', '"').strip() if cell.startswith('"') else cell

    def values(self) -> list[str]:
        return [self[column] for column in range(len(self.cells))]

    def column(self, *headings: str) -> int | None:
        """The place of the first cell that is one of these headings."""
        wanted = set(map(_heading, headings))
        return next((n for n, text in enumerate(self.values()) if _heading(text) in wanted), None)


@dataclass
class Table:
    name: str
    text: str
    delimiter: str
    lines: list[Line] = field(default_factory=list)

    def read(self) -> Iterator[Line]:
        """Parse the text line by line, so that a wrong delimiter can be given up early."""
        # The csv module cannot say how a cell was quoted, so it could not write one back as it was.
        mark = self.delimiter
        pattern = re.compile(rf'( *"(?:[^"]++|"")*+" *|(?! *")[^{mark}\r\n]*+)({mark}|\r*\n|\r|\Z)')
        place = int(self.text.startswith(_BYTE_ORDER_MARK))
        cells: list[str] = []
        while place < len(self.text) or cells:
            number = len(self.lines) + 1
            found = pattern.match(self.text, place)
            if not found:
                raise CourseError(
                    f"{self.name}, row {number}: a quotation mark is not closed, so the file is "
                    "truncated or damaged. Download it again."
                )
            place = found.end()
            cells.append(found[1])
            if found[2] != mark:
                self.lines.append(Line(number, cells, found[2]))
                cells = []
                yield self.lines[-1]

    def below(self, header: Line) -> list[Line]:
        """The lines that hold something. One that is too long has its cells in wrong columns."""
        lines = [line for line in self.lines[header.number :] if any(line.values())]
        width = len(header.cells)
        usual = max(width, min((len(line.cells) for line in lines), default=0))
        for line in lines:
            if len(line.cells) > usual or any(line.values()[width:]):
                raise self.fault(line, "it has more cells than there are headings")
        return lines

    def write(self, line: Line, column: int, value: str) -> None:
        line.cells += [""] * (column + 1 - len(line.cells))
        if line.cells[column].startswith('"') or set(value) & {self.delimiter, *'"\r\n'}:
            value = '"' + value.replace('"', '""') + '"'
        line.cells[column] = value

    def number(self, line: Line, column: int, decimal_mark: str = "") -> Decimal:
        """A maximum mark. `decimal_mark` is given where the sheet's language settles it."""
        text = " ".join(line[column].removeprefix("'").split())
        doubtful = _THOUSANDS_OR_DECIMALS.fullmatch(text)
        if doubtful and doubtful[1] != decimal_mark:
            raise self.fault(line, f"the maximum {text} can be read in two ways: write it plainly")
        found = _NUMBER.fullmatch(text)
        value = found and Decimal(re.sub(r"\D", "", found[1]) + "." + (found[3] or "0"))
        if not value:
            raise self.fault(line, f'the maximum is "{text}", and must be a number above 0')
        return value

    def fault(self, line: Line, cause: str) -> CourseError:
        return CourseError(printable(f"{self.name}, row {line.number}: {cause}."))

    def __bytes__(self) -> bytes:
        opening = _BYTE_ORDER_MARK * self.text.startswith(_BYTE_ORDER_MARK)
        rows = (self.delimiter.join(line.cells) + line.ending for line in self.lines)
        return (opening + "".join(rows)).encode(errors="surrogateescape")


def _heading(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", ascii_only(text))
