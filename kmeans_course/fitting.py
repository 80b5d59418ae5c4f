"""For lectures 06 to 09: other starts, finished runs with their distortion, online and soft runs.

scikit-learn and SciPy do the work here, so nothing in this file is an answer to an exercise.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from kmeans_course.given import fit_kmeans, run_kmeans
from kmeans_course.runs import distance_table, measure_cost


class Clustering(NamedTuple):
    centers: np.ndarray  # (k, d)
    labels: np.ndarray  # (n,)
    distortion: float  # the mean squared distance from a point to its centre


def plus_plus_start(X: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Return k rows of `X` (n, d), in the order in which plain k-means++ draws them."""
    from sklearn.cluster import kmeans_plusplus

    return kmeans_plusplus(X, k, n_local_trials=1, random_state=seed)[0]


def farthest_start(X: np.ndarray, k: int, seed: int) -> np.ndarray:
    """Return a random row of `X` (n, d), then k - 1 times the row farthest from those before."""
    from scipy.spatial.distance import directed_hausdorff

    start = plus_plus_start(X, 1, seed)
    while len(start) < k:
        _, farthest, _ = directed_hausdorff(X, start)
        start = np.vstack([start, X[farthest]])
    return start


def run_from(X: np.ndarray, start: np.ndarray) -> Clustering:
    """Run k-means on `X` (n, d) from the centres `start` (k, d), until no label changes."""
    return _measured(X, *run_kmeans(X, start))


def best_clustering(X: np.ndarray, k: int, runs: int = 10) -> Clustering:
    """Return the best of `runs` well-spaced runs, with clusters numbered from left to right."""
    return _measured(X, *fit_kmeans(X, k, runs))


def _measured(X: np.ndarray, centers: np.ndarray, labels: np.ndarray) -> Clustering:
    return Clustering(centers, labels, measure_cost(X, labels, centers) / len(X))


def stream(X: np.ndarray, start: np.ndarray, batch_size: int = 1) -> Iterator[np.ndarray]:
    """Read `X` (n, d) once, in order, and yield the centres (k, d) after each batch of rows."""
    from sklearn.cluster import MiniBatchKMeans

    k = len(start)
    model = MiniBatchKMeans(k, init=start, n_init=1, reassignment_ratio=0, compute_labels=False)
    # The first batch must have k rows: these weigh next to nothing, so every count starts at 0.
    model.partial_fit(start, sample_weight=np.full(k, 1e-12))
    for batch in np.split(X, range(batch_size, len(X), batch_size)):
        yield model.partial_fit(batch).cluster_centers_.copy()


def soft_run(
    X: np.ndarray, start: np.ndarray, beta: float, iterations: int = 200
) -> tuple[np.ndarray, np.ndarray]:
    """Return the centres (k, d) that soft k-means reaches, and the responsibilities (n, k)."""
    from scipy.special import log_softmax, softmax

    def log_shares(centers: np.ndarray) -> np.ndarray:
        return log_softmax(-beta * distance_table(X, centers), axis=1)

    centers = start
    for _ in range(iterations):
        centers = softmax(log_shares(centers), axis=0).T @ X
    return centers, np.exp(log_shares(centers))
