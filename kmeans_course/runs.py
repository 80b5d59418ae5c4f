"""Recorded runs of k-means, for the lectures to replay and measure.

scikit-learn and SciPy do the work here, so nothing in this file is an answer to an exercise.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from kmeans_course._arrays import as_centers, as_labels, as_rows
from kmeans_course.given import update_centers


@dataclass(frozen=True)
class HalfStep:
    """The state of a run after one action: "start", "assign" or "update"."""

    iteration: int
    action: str
    labels: np.ndarray  # -1 before the first assignment
    centers: np.ndarray
    switched: np.ndarray  # the points whose label this iteration changed

    @property
    def title(self) -> str:
        return f"iteration {self.iteration}: {self.action}" if self.iteration else "start"


def distance_table(X: ArrayLike, centers: ArrayLike, metric: str = "sqeuclidean") -> np.ndarray:
    """Return the (n, k) distances from points to centres, under one of SciPy's metrics."""
    from scipy.spatial.distance import cdist

    X = as_rows(X, "X")
    return cdist(X, as_centers(centers, X), metric)


def assign_by(X: ArrayLike, centers: ArrayLike, metric: str = "sqeuclidean") -> np.ndarray:
    """Return each point's nearest centre under `metric`, the same on every processor.

    Measurements with one decimal often tie. Rounding error must not pick the winner, so distances
    that agree to nine digits count as equal, and the lowest number wins.
    """
    table = distance_table(X, centers, metric)
    return (table <= table.min(axis=1, keepdims=True) * (1 + 1e-9)).argmax(axis=1)


def record_run(
    X: ArrayLike,
    start: ArrayLike,
    max_iter: int = 100,
    *,
    assign: Callable[..., np.ndarray] = assign_by,
    update: Callable[..., np.ndarray] = update_centers,
) -> list[HalfStep]:
    """Return every half-step from the centres `start` (k, d). Either step can be swapped."""
    X = as_rows(X, "X")
    steps = [HalfStep(0, "start", np.full(len(X), -1), as_centers(start, X), np.ones(len(X), bool))]
    while (last := steps[-1]).iteration < max_iter and last.switched.any():
        labels = assign(X, last.centers)
        half = HalfStep(last.iteration + 1, "assign", labels, last.centers, labels != last.labels)
        steps += [half, replace(half, action="update", centers=update(X, labels, half.centers))]
    return steps


def random_start(X: ArrayLike, k: int, seed: int) -> np.ndarray:
    """Return `k` rows of `X` (n, d), drawn at random, no two of them equal."""
    from sklearn.utils import resample

    distinct = np.unique(as_rows(X, "X"), axis=0)
    return resample(distinct, replace=False, n_samples=k, random_state=seed)


def ending(X: ArrayLike, k: int, seed: int) -> HalfStep:
    """Return the last half-step of the run from `random_start(X, k, seed)`."""
    return record_run(X, random_start(X, k, seed))[-1]


def measure_cost(X: ArrayLike, labels: ArrayLike, centers: ArrayLike) -> float:
    """Return J for `X` (n, d), `labels` (n,) and `centers` (k, d)."""
    from scipy.spatial.distance import sqeuclidean

    X = as_rows(X, "X")
    return float(sqeuclidean(X.ravel(), as_centers(centers, X)[as_labels(labels, len(X))].ravel()))
