"""Judges for hidden cases that give credit for one part of a result."""

from dataclasses import replace
from typing import Any

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import as_parts, require_close


def judged_on_part(position: int, case: Case, weight: float) -> Case:
    """`case`, passed by any result whose part at `position` (from 0) is right."""

    def judge(case: Case, expected: tuple[Any, ...], received: Any) -> None:
        require_close(expected[position], as_parts(received, len(expected))[position])

    return replace(case, judge=judge, weight=weight)
