"""Seeded inputs for examples and hidden cases."""

from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case

# Student-style answers take and return whatever holds the right values.
Array = Any

GIVEN_ASSIGN = "kmeans_course.given.assign_clusters"

# Below any rounding or guard that an answer is likely to hold, and its square is 0 in float32.
TINY = 1e-24
# This many spreads from the origin, float32 is off by up to 0.03 spreads, and float64's expanded
# square |x|² - 2x·c + |c|² by 0.001. That suits labels and means. Where the distances themselves
# are the result they are judged more finely, so those cases stop at 10,000 spreads.
FAR = 1e6


def leaving_out(count: int, case: Case) -> Case:
    """`case`, with its last `count` arguments left to their defaults, which they must equal."""
    items = list(case.args.items())
    return replace(case, args=dict(items[:-count]), defaults=dict(items[-count:]))


def points(seed: int, n: int, d: int, scale: float = 1, offset: float = 0) -> Array:
    """`n` points with spread `scale`, about `offset` spreads from the origin."""
    return scale * (np.random.default_rng(seed).normal(size=(n, d)) + offset)


def sample(seed: int, n: int, d: int) -> Array:
    """`n` points of both signs, with few enough digits to read."""
    return points(seed, n, d, scale=3).round(2)


def far(*positions: float) -> Array:
    """Points on a line, at FAR plus each position. float32 takes .03, .28, .53 and .78 down."""
    return FAR + np.array(positions)[:, None]


def whole_points(seed: int, n: int, d: int) -> Array:
    return np.random.default_rng(seed).integers(-40, 40, size=(n, d))


def with_copies(seed: int, n: int, d: int) -> Array:
    """`n` fractional points, all but two of them twice.

    The expanded square of a distance of 0 is then rounded below 0 for some pair, on any processor.
    """
    return sample(seed, n, d)[[*range(n), *range(2, n)]]


def labels_using_all(seed: int, n: int, k: int) -> Array:
    """Shuffled labels with no empty cluster, and clusters of unequal size."""
    rng = np.random.default_rng(seed)
    return rng.permutation(np.concatenate([np.arange(k), rng.integers(k, size=n - k)]))


def coincidences(scale: float = 1) -> tuple[Array, Array, Array]:
    """Return X, labels and centers with what real data often has, and random data never.

    One point comes three times, under two labels. Another has the same sum and length, and lies on
    two equal centres. The origin is a point, equally near all centres, and the mean of cluster 1.
    """
    X = np.array([[4, 1], [0, 0], [4, 1], [1, 4], [4, 1], [-4, -1]])
    return scale * X, np.array([0, 0, 0, 2, 1, 1]), scale * np.array([[4, -1], [1, 4], [1, 4]])
