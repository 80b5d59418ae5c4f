"""Judges for a cleaned table, and for a table of features."""

from typing import Any

from kmeans_course.checking.cases import Case, Complaint
from kmeans_course.checking.judges.profiles import require_columns, require_same_table


def same_lines(case: Case, expected: Any, received: Any) -> None:
    """The same rows in the same order, under any index."""
    require_columns(expected, received, "The result")
    if len(received) != len(expected):
        raise Complaint(
            "rows", f"The number of rows should be {len(expected)}, not {len(received)}."
        )
    for name, column in expected.items():
        for wanted, found in zip(column.tolist(), received[name].tolist(), strict=True):
            if found != wanted:
                raise Complaint("values", f"The column {name!r} has {found!r}, not {wanted!r}.")


def same_features(case: Case, expected: Any, received: Any) -> None:
    require_same_table(expected, received, "The result")
