"""Judging starting centres that should be a uniform draw of rows."""

import functools
import itertools
import math
from collections import Counter
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case, Complaint, by_properties
from kmeans_course.checking.values import as_array

# By Chernoff's bound, a fair count is called unfair with probability below 2 exp(-21) = 1.6e-9.
# A grading tests fewer than 300 counts, so a right answer fails less than once in two million.
SURPRISE_LIMIT = 21
MOST_SELECTIONS = 10


@by_properties
def uniform_rows(case: Case, expected: None, received: list[Any]) -> None:
    X, k, _ = case.args.values()
    # Equal rows go by the number of the first of them.
    rows = _row_numbers(X, X).tolist()
    centers = np.array([_as_centers(draw, (k, X.shape[1])) for draw in received])
    numbers = _row_numbers(centers.reshape(-1, X.shape[1]), X).reshape(-1, k)
    draws = Counter(map(tuple, np.sort(numbers).tolist()))
    for draw in draws:
        if extra := Counter(draw) - Counter(rows):
            raise Complaint("twice", f"One call drew the row {X[min(extra)]} more than once.")
    calls = len(received)
    if len(draws) == 1 and k < len(X) and calls >= 32:
        raise Complaint("constant", f"{calls} different generators all gave the same rows.")

    if len(set(rows)) == len(X):
        times = np.bincount(numbers.ravel(), minlength=len(X))
        for row in rows:
            _require_fair(times[row], calls, k / len(X), f"row {row} was drawn", "rows")
        _require_scattered(numbers, len(X))
        _require_moved(numbers, len(X))
    if (total := math.comb(len(X), k)) <= MOST_SELECTIONS:
        ways = Counter(tuple(sorted(chosen)) for chosen in itertools.combinations(rows, k))
        for chosen, count in ways.items():
            event = f"the centres were {X[list(chosen)].tolist()}"
            _require_fair(draws[chosen], calls, count / total, event, "selections")


@by_properties
def rows_from_both_halves(case: Case, expected: None, received: list[Any]) -> None:
    """For rows that all differ, and are too many to count the draws of each."""
    X, k, _ = case.args.values()
    for draw in received:
        numbers = _row_numbers(_as_centers(draw, (k, X.shape[1])), X)
        if (times := np.bincount(numbers)).max() > 1:
            raise Complaint("twice", f"One call drew the row {X[times.argmax()]} more than once.")
        # Chernoff's bound holds for draws without replacement too.
        late = int((numbers >= len(X) / 2).sum())
        if _surprise(late, k, 0.5) > SURPRISE_LIMIT:
            raise Complaint(
                "unfair rows",
                f"One call drew {late} of its {k} rows from the second half of `X`. "
                f"A uniform draw would make that about {k // 2}.",
            )


def _as_centers(draw: Any, shape: tuple[int, int]) -> np.ndarray:
    if (centers := as_array(draw)).shape == shape:
        return centers
    if centers.shape == shape[:1]:
        raise Complaint("flat", f"The result has shape {shape[:1]}, and should have shape {shape}.")
    return as_array(draw, shape)


def _row_numbers(centers: np.ndarray, X: np.ndarray) -> np.ndarray:
    equal = np.isclose(centers[:, None], X, rtol=1e-12, atol=0).all(axis=2)
    if not (found := equal.any(axis=1)).all():
        raise Complaint("not a row", f"The centre {centers[~found][0]} is not a row of `X`.")
    return equal.argmax(axis=1)


def _require_scattered(numbers: np.ndarray, n: int) -> None:
    """Neighbouring rows are drawn together as often as they should be."""
    calls, k = numbers.shape
    found = int((np.diff(np.sort(numbers)) == 1).sum())
    # Of the ways to choose k rows, these have 0, 1, 2... pairs of neighbours.
    ways = [math.comb(k - 1, j) * math.comb(n - k + 1, k - j) for j in range(k)]
    if _is_unlikely(found, calls, ways):
        raise Complaint(
            "unfair neighbours",
            f"In {calls} calls, two neighbouring rows were drawn together {found} times. "
            f"A uniform draw would make that about {calls * k * (k - 1) / n:.0f}.",
        )


def _require_moved(numbers: np.ndarray, n: int) -> None:
    """The first k rows are drawn as often as they should be. A faulty shuffle favours them."""
    calls, k = numbers.shape
    found = int((numbers < k).sum())
    ways = [math.comb(k, j) * math.comb(n - k, k - j) for j in range(k + 1)]
    if _is_unlikely(found, calls, ways):
        raise Complaint(
            "unfair start",
            f"In {calls} calls, one of the first {k} rows was drawn {found} times. "
            f"A uniform draw would make that about {calls * k * k / n:.0f}.",
        )


def _is_unlikely(total: int, calls: int, ways: list[int]) -> bool:
    """Whether the calls would hardly give this total, if each gives j in `ways[j]` equal ways."""
    chances = functools.reduce(np.convolve, [np.array(ways, float) / sum(ways)] * calls)
    return min(chances[: total + 1].sum(), chances[total:].sum()) < math.exp(-SURPRISE_LIMIT)


def _surprise(count: int, trials: int, chance: float) -> float:
    outcomes = ((count, chance), (trials - count, 1 - chance))
    return sum(seen * math.log(seen / (trials * p)) for seen, p in outcomes if seen)


def _require_fair(count: int, calls: int, chance: float, event: str, kind: str) -> None:
    if _surprise(count, calls, chance) > SURPRISE_LIMIT:
        raise Complaint(
            f"unfair {kind}",
            f"In {calls} calls, {event} {count} times. "
            f"A uniform draw would make that about {calls * chance:.0f}.",
        )
