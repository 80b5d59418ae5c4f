"""The text of a CSV or TSV file: its separator, its header, its rows and how it spells numbers."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice

from kmeans_course.errors import InputError

# The comma comes last and loses ties, because it may be the decimal mark.
SEPARATORS = "\t;|,"
SAMPLE_ROWS = 200
SPACERS = " '’\u00a0\u202f"
SUMMARY = re.compile(r"((grand |sub-?)?totals?|sum|somme|mean|average|moyenne) ?:?", re.IGNORECASE)


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"(?:\d+|[1-9]\d{{0,2}}(?:[{thousands}{SPACERS}]\d{{3}})+)"
    digits = rf"(?:{whole}(?:[{decimal}]\d*)?|[{decimal}]\d+)"
    return re.compile(rf"[-+−]?{digits}(?:[eE][-+]?\d+)?")


# Both are keyed by the decimal mark.
NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
AS_PYTHON = {
    ".": str.maketrans("−", "-", "," + SPACERS),
    ",": str.maketrans("−,", "-.", "." + SPACERS),
}


@dataclass
class Sheet:
    """The cells under the header, still as text."""

    separator: str
    names: list[str]
    columns: list[tuple[str, ...]]
    lines: list[int]  # where each row is in the file
    skipped_lines: list[int]  # titles, notes, totals and repeated headers


def is_number(cell: str) -> bool:
    return any(pattern.fullmatch(cell) for pattern in NUMBER.values())


def read_sheet(text: str, header_line: int | None) -> Sheet:
    """Split `text` into named columns. The header is looked for, unless `header_line` gives it."""
    separator = _find_separator(text)
    rows, widths = _filled_rows(text, separator)
    if len(rows) < 2:
        raise InputError("The file has no data: it needs a line of column names, then the rows.")
    if header_line is None:
        header_line = _find_header(rows)
    elif header_line not in rows:
        raise InputError(f"header_line is {header_line!r}, but no such line has anything on it.")
    names = rows[header_line]
    # Empty cells count here: in "1,5,2," a decimal comma has pushed the values to the right.
    widest = max(widths[header_line], _commonest(widths.values()))
    body, skipped = {}, []
    for line, row in rows.items():
        if line == header_line:
            continue
        if line < header_line or row == names or _is_remark(row, len(names)):
            skipped.append(line)
        elif len(row) > len(names) or widths[line] > widest:
            raise InputError(
                f"Line {line} has {widths[line]} cells, the last value being {row[-1][:40]!r}, but "
                f"line {header_line} names {len(names)} columns: name every column, and put quotes "
                f"round any value that holds {separator!r}."
            )
        else:
            body[line] = row + [""] * (len(names) - len(row))
    if not body:
        raise InputError(f"There are no rows under the column names on line {header_line}.")
    columns = list(zip(*body.values(), strict=True))
    return Sheet(separator, [" ".join(n.split()) for n in names], columns, list(body), skipped)


def _find_separator(text: str) -> str:
    """The separator that yields the most numbers from the start of the file."""
    lines = text[:100_000].split("\n")[:SAMPLE_ROWS]

    def count_numbers(separator: str) -> int:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        return sum(is_number(cell.strip()) for row in rows for cell in row)

    # A line such as "1,5" may be one number, so it does not show that commas separate values.
    evidence = "".join(line for line in lines if not is_number(line.strip()))
    return max((s for s in SEPARATORS if s in evidence), key=count_numbers, default=";")


def _filled_rows(text: str, separator: str) -> tuple[dict[int, list[str]], dict[int, int]]:
    """By line number: the rows that are not empty, less trailing blanks, and their full widths."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows, widths, line = {}, {}, 1
    try:
        for cells in reader:
            row = list(map(str.strip, cells))
            while row and not row[-1]:
                row.pop()
            if row:
                rows[line], widths[line] = row, len(cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"Line {line} cannot be split into values ({error}): look for a stray quotation mark."
        ) from None
    return rows, widths


def _commonest(widths: Iterable[int]) -> int:
    counts = Counter(islice(widths, SAMPLE_ROWS))
    return max(counts, key=lambda width: (counts[width], width))


def _find_header(rows: dict[int, list[str]]) -> int:
    """The first line as wide as the table, since a title is narrower."""
    width = _commonest(map(len, rows.values()))
    line = next(line for line, row in rows.items() if len(row) >= width)
    if number := next(filter(is_number, rows[line]), None):
        raise InputError(
            f"Line {line} should name every column but holds the number {number!r}: put a line "
            f"of names above the data or, if these are the names, pass header_line={line}."
        )
    return line


def _is_remark(row: list[str], width: int) -> bool:
    """Whether a row is a total, or a line of words on its own."""
    alone = len(row) == 1 < width and not is_number(row[0])
    return alone or SUMMARY.fullmatch(row[0]) is not None
