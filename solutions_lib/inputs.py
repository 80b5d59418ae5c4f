"""Seeded inputs for hidden cases."""

from typing import Any

import numpy as np

# Student-style answers take and return whatever holds the right values.
Array = Any

GIVEN_ASSIGN = "kmeans_course.given.assign_clusters"


def points(seed: int, n: int, d: int, scale: float = 1, offset: float = 0) -> Array:
    """`n` points with spread `scale`, about `offset` spreads from the origin."""
    return scale * (np.random.default_rng(seed).normal(size=(n, d)) + offset)


def whole_points(seed: int, n: int, d: int) -> Array:
    return np.random.default_rng(seed).integers(-40, 40, size=(n, d))


def labels_using_all(seed: int, n: int, k: int) -> Array:
    """Shuffled labels with no empty cluster, and clusters of unequal size."""
    rng = np.random.default_rng(seed)
    return rng.permutation(np.concatenate([np.arange(k), rng.integers(k, size=n - k)]))
