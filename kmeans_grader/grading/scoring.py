"""From the way in which a test cell ended to its mark."""

import math
import numbers
import re
from typing import Any

from kmeans_grader.contract import Loss, Stopped
from kmeans_grader.course.testplan import Plan, Test
from kmeans_grader.errors import Undecided
from kmeans_grader.store.records import NOT_ATTEMPTED, Mark

# What a test raised; or else the value of its last line as Jupyter shows it, if it has one.
Ending = BaseException | str | None
FAILED = "A test failed."
_NUMPY_SCALAR = re.compile(r"np\.\w+\((.*)\)")


class NotDefined(NameError):
    """A test needs something that the student's notebook does not define."""


def score(test: Test, ending: Ending, plan: Plan) -> Mark:
    """Return the mark, in words that quote nothing from a process that has seen a hidden test."""
    most = test.slot.points
    if isinstance(ending, str):
        points = _points_for_value(ending, plan.model_values.get(test), most)
        words = "The test gave part of the marks." if points else "The test did not give a mark."
        return Mark(points, diagnosis="" if points == most else words)
    # The student's exceptions arrive as built-in types, so a `Loss` is the test's own.
    if isinstance(ending, Loss) and (ending.credit is None or _is_share(ending.credit)):
        # Rounded down, so that a failure never shows as full marks.
        share = ending.credit
        earned = None if share is None else math.floor(round(share * most * 100, 6)) / 100
        words, detail = str(ending.diagnosis)[:2000], str(ending.detail)[:10_000]
        return Mark(earned, diagnosis=words, detail=detail)
    match ending:
        case None:
            return Mark(most)
        case Undecided():
            return Mark(None, diagnosis=str(ending))
        case Stopped():
            return Mark(0, diagnosis=f"Your code {ending}.")
        case NotDefined():
            words = f"`{ending}` is not defined: its cell fails, or it has another name."
            return Mark(0, diagnosis=words)
    return Mark(0, diagnosis=NOT_ATTEMPTED if isinstance(ending, NotImplementedError) else FAILED)


def only_shows_value(model: str, most: float) -> bool:
    """Whether the worked solution ends a test in a number that stock nbgrader takes for no mark."""
    number = _number(model)
    if number is None or number == most:
        return False
    return bool(_NUMPY_SCALAR.fullmatch(model)) or not 0 <= number <= most


def _points_for_value(text: str, model: str | None, most: float) -> float:
    if model is not None and only_shows_value(model, most):
        return most
    if (number := _number(text)) is not None:
        return number if 0 <= number <= most else 0
    # Where the test computes the mark, anything but a number is no mark.
    return most if model is None or _number(model) is None else 0


def _number(text: str) -> float | None:
    if text in ("False", "np.False_"):
        return math.nan
    try:
        return float(_NUMPY_SCALAR.sub(r"\1", text))
    except ValueError:
        return None


def _is_share(value: Any) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and bool(0 <= value <= 1)
