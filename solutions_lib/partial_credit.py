"""Judges for hidden cases that give credit for one part of a result."""

from dataclasses import replace
from typing import Any

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import require_close


def parts_of(received: Any, count: int) -> Any:
    """A list of `count` things is taken for parts, so no case may have a first part that long."""
    in_parts = isinstance(received, tuple) or (
        isinstance(received, list) and len(received) == count
    )
    return received if in_parts else [received]


def judged_on_part(position: int, case: Case, weight: float) -> Case:
    """`case`, passed by any result whose part at `position` (from 0) is right.

    The other parts may be missing: a result that is not in parts counts as the first.
    """

    def judge(case: Case, expected: tuple[Any, ...], received: Any) -> None:
        require_close(expected[position], parts_of(received, len(expected))[position])

    return replace(case, judge=judge, weight=weight)
