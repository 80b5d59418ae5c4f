"""Judges for hidden cases that give credit for one part of a result."""

from typing import Any

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import as_parts, require_close


def first_part_alone(case: Case, expected: tuple[Any, ...], received: Any) -> None:
    require_close(expected[0], as_parts(received, len(expected))[0], "Part 1 of the result")
