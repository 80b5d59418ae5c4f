"""Judging starting centres that should be a k-means++ draw. Their order is not judged."""

from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case, Complaint, by_properties
from kmeans_course.checking.values import as_array

# The calls that draw a given row are a binomial count. It is refused when either exact tail is
# below this. A grading tests under 120 counts, so a right answer fails with chance below 4.8e-7.
TAIL_LIMIT = 2e-9
# Rows this close, as a share of the data's width, are one group. The cases keep their groups so
# tight that a right answer draws twice from one with chance below 1e-7 in a whole grading.
GROUP_WIDTH = 1e-3
# Other powers of the distance, by the fault that each stands for.
RIVAL_POWERS = {"uniform": 0, "unsquared": 1, "too far": 4, "farthest": 200}


@by_properties
def one_per_group(case: Case, expected: None, received: list[Any]) -> None:
    X, draws = _rows_drawn(case, received)
    gaps = _gaps(X)
    for call, draw in enumerate(draws, start=1):
        crowded = np.argwhere(np.triu(gaps[np.ix_(draw, draw)] < GROUP_WIDTH, 1))
        if len(crowded):
            first, second = X[draw[crowded[0]]].tolist()
            drawn = f"{first} twice" if first == second else f"both {first} and {second}"
            raise Complaint(
                "crowded",
                f"Call {call} drew {drawn}. Once one of them is a centre, "
                "the other's D is 0 or next to nothing, and so is its chance.",
            )


@by_properties
def right_chances(case: Case, expected: None, received: list[Any]) -> None:
    """Each row is a centre as often as it should be. Equal rows count as the first."""
    X, draws = _rows_drawn(case, received)
    calls, k = draws.shape
    counts = (draws[:, :, None] == np.arange(len(X))).any(axis=1).sum(axis=0)
    chances = np.bincount(_gaps(X).argmin(axis=1), chance_of_each_row(X, k), len(X)).clip(max=1)
    tails = _tails(counts, calls, chances)
    if tails.min() >= TAIL_LIMIT:
        return
    if (draws == draws[0]).all():
        raise Complaint("constant", f"{calls} calls all gave the same result.")
    row = tails.argmin()
    raise Complaint(
        _likeliest_rival(X, counts, calls) if k == 2 else "chances",
        f"In {calls} calls, the point {X[row].tolist()} was a centre {counts[row]} times. "
        f"k-means++ would make that about {calls * chances[row]:.0f}.",
    )


def chance_of_each_row(X: np.ndarray, k: int, power: float = 2) -> np.ndarray:
    """How likely each row is to be among the k, summed over every possible sequence of draws."""
    n, gaps = len(X), _gaps(X)
    sequences, reach = np.full(n, 1 / n), gaps[None]
    chances = sequences.copy()
    for step in range(1, k):
        reach = (reach if step == 1 else np.minimum(reach[:, None], gaps)).reshape(-1, n)
        weights = (reach > 0) * (reach / reach.max(axis=1, keepdims=True)) ** power
        sequences = sequences.reshape(-1, 1) * weights / weights.sum(axis=1, keepdims=True)
        chances += sequences.sum(axis=0)
    return chances.clip(max=1)


def _likeliest_rival(X: np.ndarray, counts: np.ndarray, calls: int) -> str:
    from scipy.special import xlogy

    likelihoods = {"chances": -np.inf}
    for kind, power in RIVAL_POWERS.items():
        chances = chance_of_each_row(X, 2, power)
        if _tails(counts, calls, chances).min() >= TAIL_LIMIT:
            likelihoods[kind] = (xlogy(counts, chances) + xlogy(calls - counts, 1 - chances)).sum()
    return max(likelihoods, key=likelihoods.__getitem__)


def _tails(counts: np.ndarray, calls: int, chances: np.ndarray) -> np.ndarray:
    from scipy.special import bdtr

    return np.minimum(bdtr(counts, calls, chances), bdtr(calls - counts, calls, 1 - chances))


def _gaps(X: np.ndarray) -> np.ndarray:
    """The (n, n) distances between rows, as shares of the largest."""
    from scipy.spatial.distance import cdist

    gaps = cdist(X, X)
    return gaps / (gaps.max() or 1)


def _rows_drawn(case: Case, received: list[Any]) -> tuple[np.ndarray, np.ndarray]:
    """`X`, and the row numbers (calls, k) of the centres."""
    X, k, _ = case.args.values()
    centers = np.array([_as_centers(draw, k, X.shape[1]) for draw in received])
    matches = (np.abs(centers[:, :, None] - X) <= 1e-12 * np.abs(X)).all(axis=3)
    if len(strays := centers[~matches.any(axis=2)]):
        raise Complaint("not a row", f"The centre {strays[0].tolist()} is not a row of `X`.")
    return X, matches.argmax(axis=2)


def _as_centers(draw: Any, k: int, d: int) -> np.ndarray:
    try:
        return as_array(draw, (k, d))
    except Complaint:
        # One centre too many has its own cause, which other wrong shapes do not share.
        if (shape := as_array(draw).shape) == (k + 1, d):
            text = f"The result has shape {shape}, and should have shape {(k, d)}."
            raise Complaint("extra", text) from None
        raise
