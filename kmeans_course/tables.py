"""A student's own table, reduced to the numbers that k-means can use."""

from __future__ import annotations

import io
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from kmeans_course.errors import InputError
from kmeans_course.files import open_own_file
from kmeans_course.table_text import AS_PYTHON, NUMBER, Sheet, read_sheet

if TYPE_CHECKING:
    import pandas as pd

MAX_MEGABYTES = 50
MISSING = {"", "-", "–", "—", ".", "..", "?"} | {
    spelling
    for word in ("NA", "N/A", "#N/A", "<NA>", "NaN", "null", "none")
    for spelling in (word, word.lower(), word.upper(), word.title())
}
IDENTIFIER = re.compile(r"(?i:(.*[ _.-])?id)|.*[a-z]I[Dd]")


class _Column:
    """One column's cells, and which of them are numbers under each decimal mark."""

    def __init__(self, name: str, cells: tuple[str, ...], lines: list[int]) -> None:
        self.name, self.cells, self.lines = name, cells, lines
        self.filled = set(cells) - MISSING
        self.numbers = {mark: set(filter(NUMBER[mark].fullmatch, self.filled)) for mark in NUMBER}

    def first(self, values: set[str]) -> str:
        """Words that locate the first cell holding one of `values`."""
        row = next(row for row, cell in enumerate(self.cells) if cell in values)
        return f"{self.cells[row][:40]!r} on line {self.lines[row]} (column {self.name!r})"

    def count(self, values: set[str]) -> int:
        return sum(map(values.__contains__, self.cells))

    def reason_to_leave_out(self) -> str | None:
        filled = self.count(self.filled)
        if not self.name:
            return "it has no name"
        if 2 * filled < len(self.cells):
            return "it is mostly empty"
        if 2 * self.count(self.numbers["."] | self.numbers[","]) < filled:
            example = next(c for c in self.cells if c in self.filled and c not in self.numbers["."])
            return f"it holds text or dates, such as {example[:40]!r}, not plain numbers"
        if IDENTIFIER.fullmatch(self.name) or self._counts_rows():
            return "it looks like an identifier; name it in columns=[...] to keep it"
        return None

    def _counts_rows(self) -> bool:
        return len(self.cells) >= 10 and any(
            all(cell == str(row) for row, cell in enumerate(self.cells, start)) for start in (0, 1)
        )

    def as_floats(self, decimal: str) -> np.ndarray:
        """The column's values, with NaN where one is missing."""
        strays = self.filled - self.numbers[decimal]
        if not strays:
            spelling = AS_PYTHON[decimal]
            values = np.array(
                [np.nan if c in MISSING else float(c.translate(spelling)) for c in self.cells]
            )
            strays = {self.cells[row] for row in np.flatnonzero(np.isinf(values))}
        if strays:
            raise InputError(
                f"{self.first(strays)} is not a plain number with {decimal!r} as its decimal mark: "
                "correct it, empty the cell, or choose other columns with columns=[...]."
            )
        return values


def load_table(
    path: str | Path,
    columns: Sequence[str] | None = None,
    *,
    decimal: str | None = None,
    header_line: int | None = None,
    encoding: str = "utf-8-sig",
) -> pd.DataFrame:
    """Read a CSV or TSV file of up to 50 MB as a table of floats with no gaps.

    Text, dates, identifiers, constant or mostly empty columns, and rows with a missing value are
    left out, and a printed line says so. The index counts the file's data rows from 0, so it
    skips those that were left out.

    `columns` names the columns to use. An error message says when one of the others is needed:
    `decimal` is "." or ",", and `header_line` is the line with the column names, counted from 1.
    """
    import pandas as pd

    if decimal not in (None, *NUMBER):
        raise InputError(f"decimal must be '.' or ',', not {decimal!r}.")
    sheet = read_sheet(_read_text(path, encoding), header_line)
    chosen, left_out = _choose_columns(sheet, [columns] if isinstance(columns, str) else columns)
    decimal = decimal or _decimal_mark(chosen, sheet.separator)
    table = pd.DataFrame({column.name: column.as_floats(decimal) for column in chosen})

    gaps = np.array(sheet.lines)[table.isna().any(axis=1)] if chosen else []
    table = table.dropna()
    if chosen and len(table) < 2:
        raise InputError(
            "Fewer than two rows have a value in every column: fill the gaps, "
            "or choose fewer columns with columns=[...]."
        )
    constant = table.columns[table.min() == table.max()]
    left_out += [f"column {name!r}: it has the same value in every row" for name in constant]
    table = table.drop(columns=constant)
    if table.empty:
        raise InputError(
            "No column can be clustered, so check that commas, semicolons or tabs separate the "
            f"values ({'; '.join(left_out[:3])})."
        )

    if sheet.skipped_lines:
        left_out.append(f"{_lines(sheet.skipped_lines)}: a title, note, total or repeated header")
    if len(gaps):
        left_out.append(f"{_lines(list(gaps))}: a value is missing")
    print(f"Read {len(table):,} rows of {_listed(table.columns)}.")
    for what in left_out:
        print(f"Left out {what}.")
    return table


def _read_text(path: str | Path, encoding: str) -> str:
    advice = "in your spreadsheet program, save it as 'CSV UTF-8'"
    try:
        with open_own_file(path, MAX_MEGABYTES) as file:
            text = io.TextIOWrapper(file, encoding).read()
    except UnicodeError:
        raise InputError(
            f"{Path(path).name} is not text in the expected encoding: {advice}, "
            "or name its encoding, as in encoding='cp1252' or encoding='utf-16'."
        ) from None
    except LookupError:
        raise InputError(f"There is no text encoding called {encoding!r}.") from None
    if "\0" in text:
        raise InputError(f"{Path(path).name} is not a text file: {advice}.")
    return text


def _choose_columns(sheet: Sheet, wanted: Sequence[str] | None) -> tuple[list[_Column], list[str]]:
    """The columns to use, and a phrase for each one that was left out unasked."""
    for name in wanted or ():
        if name not in sheet.names:
            raise InputError(f"There is no column {name!r}: the file has {_listed(sheet.names)}.")
    if wanted:
        positions = [sheet.names.index(name) for name in wanted]
    else:
        positions = list(range(len(sheet.names)))
    chosen, left_out = [], []
    for position in positions:
        column = _Column(sheet.names[position], sheet.columns[position], sheet.lines)
        if not wanted and (reason := column.reason_to_leave_out()):
            left_out.append(f"column {column.name or position + 1!r}: {reason}")
        elif sheet.names.count(column.name) > 1:
            raise InputError(f"More than one column is called {column.name!r}: rename one.")
        else:
            chosen.append(column)
    return chosen, left_out


def _decimal_mark(columns: list[_Column], separator: str) -> str:
    """The mark that the numbers prove: 1,5 can be read in one way only, but 1,500 in two."""
    proof = {
        mark: column.first(only)
        for column in reversed(columns)
        for mark, other in (".,", ",.")
        if (only := column.numbers[mark] - column.numbers[other])
    }
    if len(proof) == 2:
        raise InputError(
            f"{proof['.']} has a decimal point, but {proof[',']} has a decimal comma: "
            "use one of them throughout."
        )
    if proof:
        return next(iter(proof))
    # Where commas separate the values, a point is taken to be a decimal point.
    doubtful = re.compile("," if separator == "," else "[.,]")
    for column in columns:
        if values := set(filter(doubtful.search, column.numbers["."])):
            raise InputError(
                f"{column.first(values)} could have decimals or thousands: "
                "say which mark is the decimal one, with decimal='.' or decimal=','."
            )
    return "."


def _listed(names: Iterable[object], most: int = 20) -> str:
    words = [repr(name) for name in names]
    rest = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + rest


def _lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {_listed(map(int, lines), most=5)}"
