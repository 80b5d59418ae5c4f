"""Gaussian mixtures for examples and hidden cases."""

from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case
from solutions_lib.inputs import TINY, Array

# X (n, d), weights (k,), centers (k, d) and covariances (k, d, d).
Problem = tuple[Array, Array, Array, Array]


def generated(seed: int, n: int, d: int, k: int, scale: float = 1, offset: float = 0) -> Problem:
    """Return `n` points, and `k` tilted components of unequal weight that overlap on them.

    Their spread is `scale`, and they are about `offset` spreads from the origin.
    """
    rng = np.random.default_rng(seed)
    X, centers = (scale * (rng.normal(size=(rows, d)).round(2) + offset) for rows in (n, k))
    roots = rng.normal(size=(k, d, d)).round(1)
    covariances = (roots @ roots.transpose(0, 2, 1) + np.eye(d)) * scale**2
    parts = 1 + rng.multinomial(100 - k, rng.dirichlet(np.full(k, 3)))
    return X, parts / 100, centers, covariances


def whole(seed: int, n: int, d: int, k: int) -> Problem:
    """Return a generated problem in which all but the weights are integers."""
    X, weights, centers, covariances = generated(seed, n, d, k, scale=10)
    return X.astype(int), weights, centers.astype(int), covariances.round().astype(int)


def on_a_line(points: Array, weights: Array, centers: Array, variances: Array) -> Problem:
    """Return a problem with one feature, from flat lists."""
    return np.c_[points], np.array(weights), np.c_[centers], np.c_[variances][:, None]


def arguments(problem: Problem) -> dict[str, Array]:
    """Return a problem's parts as arrays, by the names that the exercises give them."""
    names = ("X", "weights", "centers", "covariances")
    return {name: np.array(part) for name, part in zip(names, problem, strict=True)}


def case(name: str, problem: Problem, **settings: Any) -> Case:
    """Return a case that passes the four parts of `problem`."""
    return Case(name, arguments(problem), **settings)


TILTED: Problem = (
    [[0.0, 0], [1, 2], [3, 1], [2, -1]],
    [0.5, 0.2, 0.3],
    [[0.0, 1], [2, 0], [3, 2]],
    [[[2.0, 1], [1, 3]], [[4, -1], [-1, 1]], [[1, 0], [0, 2]]],
)
_PARTLY_TILTED = np.array([[2.0, 0, -1], [0, 1, 0], [-1, 0, 3]])

# For the exercises that evaluate a mixture as it stands.
EXAMPLES = [
    case("four points and three components", TILTED),
    case("whole numbers, on a line", on_a_line([-1, 2, 6], [0.75, 0.25], [0, 3], [2, 9])),
    case("one component", ([[1.0, 2], [4, 0]], [1.0], [[1.0, 1]], [[[3.0, 1], [1, 2]]])),
    case(
        "a point that is far from both components",
        on_a_line([0.3, 50, 1], [0.4, 0.6], [0, 0.02], [1.0, 1]),
    ),
    case(
        "two components are far from the points",
        on_a_line([0.3, 1], [0.25, 0.4, 0.15, 0.2], [-80, 0.0, 2, 90], [1.0, 1, 2, 1]),
    ),
    case("tiny values", on_a_line([1e-24, 4e-24], [0.3, 0.7], [0, 3e-24], [2e-48, 5e-48])),
    case(
        "far from the origin",
        on_a_line([10000.1, 10001.3, 10002.7], [0.6, 0.4], [10000.4, 10002.2], [0.2, 0.3]),
    ),
    case("many points and components", generated(1, 11, 3, 11)),
    case("a tiny weight", on_a_line([0.5, 12], [1, 1e-30], [0.0, 11], [1.0, 2])),
    case("densities above 1", on_a_line([0.1, 0.53], [0.45, 0.55], [0, 0.7], [0.02, 0.03])),
    case(
        "repeated points, and components that are equal or share a centre",
        on_a_line([1.0, 4, 1], [0.25] * 4, [0.0, 0, 0, 5], [2.0, 9, 2, 1]),
    ),
    case(
        "a covariance matrix with some zeros",
        ([[1.0, 2, 0]], [1.0], [[0.0, 1, 2]], [[[3.0, 1, 0], [1, 2, 0], [0, 0, 1]]]),
    ),
    case("densities that all but underflow", on_a_line([38.5], [0.4, 0.6], [0, 0.03], [1.0, 1])),
]
CASES = [
    case("five points in the plane", generated(2, 5, 2, 3), secret=False),
    case("more components and more features", generated(3, 9, 4, 6)),
    case("as many points as components, one feature", generated(4, 3, 1, 3)),
    case("one component", generated(5, 6, 3, 1), weight=0.25),
    case("one point", generated(6, 1, 3, 2), weight=0.5),
    case("integer data", whole(7, 7, 3, 2)),
    case("tiny values", generated(8, 5, 2, 3, TINY)),
    case("huge values", generated(9, 5, 3, 2, 1e12), weight=0.5),
    case("far from the origin", generated(10, 6, 2, 3, 7.3, 1e4)),
    case(
        "repeated points, equal components, and zeros in a covariance matrix",
        (
            [[1.0, 0, 2], [-2, 1, 0], [1, 0, 2]],
            [0.25] * 4,
            [[1.0, 0, 1], [-1, 1, 0], [1, 0, 1], [1, 0, 1]],
            [_PARTLY_TILTED, np.eye(3), 4 * np.eye(3), _PARTLY_TILTED],
        ),
    ),
]
UNDERFLOWS = [
    case(
        "no underflow for a point that is far from every component",
        on_a_line([0.5, -70, 2, 45, 40.4], [0.2, 0.5, 0.3], [0, 0.01, 0.03], [1.1, 1.1, 1.1]),
        weight=2,
    ),
    case(
        "components that are far apart",
        on_a_line([-40.5, 1.2, 61, -0.4], [0.25, 0.4, 0.15, 0.2], [-41, 0, 1, 60], [0.5, 1, 2, 1]),
    ),
]
