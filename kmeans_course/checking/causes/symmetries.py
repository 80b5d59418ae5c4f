"""A result that does not follow when the input is moved, doubled or put in another order."""

from collections.abc import Callable

import numpy as np

from kmeans_course.checking.causes import variants
from kmeans_course.checking.causes.results import Pair, parts, wrong_parts
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.causes.variants import SHIFT, Change
from kmeans_course.checking.values import alike, as_array

SAME = "stays the same"
# What a change of the input can do to a result, and how to say so.
EFFECTS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    SAME: lambda result: result,
    "is only reversed": lambda result: result[::-1] if result.ndim else result,
    f"grows by {SHIFT}": lambda result: result + SHIFT,
    "is doubled": lambda result: 2 * result,
    "is multiplied by 4": lambda result: 4 * result,
    "is multiplied by 16": lambda result: 16 * result,
    "is halved": lambda result: result / 2,
}
# By name: the change, the cause, and how to say the change.
SYMMETRIES: dict[str, tuple[Change, str, str]] = {
    "old centres": (
        variants.moved_centers,
        sentence(
            "Your new centres depend on where the old ones were. A cluster's mean is made of its "
            "points alone."
        ),
        f"{SHIFT} is added to the old centres",
    ),
    "reversed": (
        variants.reversed_rows,
        sentence("Your result does not follow as it should when the points change their order."),
        "the points come in reverse order",
    ),
    "renumbered": (
        variants.swapped_numbers,
        sentence(
            "Your result depends on which number each cluster has, and should not. The numbers "
            "are only names: their order and their size mean nothing."
        ),
        "clusters 0 and 1 exchange their numbers",
    ),
    "columns": (
        variants.reversed_columns,
        sentence("Your function does not treat all the features alike, and should."),
        "the columns come in reverse order",
    ),
    "moved": (
        variants.moved,
        sentence("Your result does not follow as it should when all the data is moved."),
        f"{SHIFT} is added to every coordinate of the input",
    ),
    "doubled": (
        variants.doubled,
        sentence("Your result does not follow as it should when the unit of the data changes."),
        "every coordinate of the input is doubled",
    ),
    "twice": (
        variants.every_point_twice,
        sentence(
            "Your result does not follow the number of points as it should. Check what you add "
            "up, and what you divide by."
        ),
        "every point is given twice",
    ),
}


def broken_symmetry(trial: Trial) -> Cause | None:
    """Find a change that has a simple effect on the right result, and another on the answer's."""
    for pair in wrong_parts(trial):
        for name, (change, cause, words) in SYMMETRIES.items():
            effects = _effects(trial, pair, name, change)
            if effects and (name != "old centres" or (effects[0] == SAME and pair.right.ndim == 2)):
                right, own = effects
                found = f"Yours {own}." if own else "That is not true of yours."
                return Cause(
                    cause, f"When {words}, the right result {right}. {found}", pair.finding
                )
    return None


def _effects(trial: Trial, pair: Pair, name: str, change: Change) -> tuple[str, str] | None:
    """Return the effects on the right result and on the answer's, if they differ."""
    number = next(n for n in trial.failed if trial.finding(n) is pair.finding)
    example = (number, name) in trial.visible.variants and trial.variant(number, name, change)
    if not example or pair.right.shape != pair.found.shape:
        return None
    for part, right, found in parts(trial.run(example)):
        if part == pair.name and (wanted := _effects_between(pair.right, as_array(right))):
            own = _effects_between(pair.found, as_array(found))
            # The sign of an axis is free, and may flip.
            if alike(abs(EFFECTS[wanted[0]](pair.found)), abs(as_array(found))):
                return None
            return None if set(wanted) & set(own) else (wanted[0], own[0] if own else "")
    return None


def _effects_between(before: np.ndarray, after: np.ndarray) -> list[str]:
    return [words for words, effect in EFFECTS.items() if alike(effect(before), after)]
