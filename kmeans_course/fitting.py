"""Whole runs of k-means for lectures 06 to 10.

scikit-learn and SciPy do the work here, so nothing in this file is an answer to an exercise.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np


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
    """Run k-means on `X` (n, d) from the centres `start` (k, d), until no label changes.

    It keeps no record of the steps, which makes it quick enough to repeat a thousand times.
    """
    from sklearn.cluster import k_means

    centers, labels, inertia = k_means(X, len(start), init=start, n_init=1, tol=0)
    return Clustering(centers, labels, inertia / len(X))


def best_clustering(X: np.ndarray, k: int, runs: int = 10) -> Clustering:
    """Return the best of `runs` well-spaced runs, with clusters numbered from left to right."""
    from sklearn.cluster import k_means

    centers, labels, inertia = k_means(X, k, n_init=runs, tol=0, random_state=0)
    order = centers[:, 0].argsort()
    return Clustering(centers[order], order.argsort()[labels], inertia / len(X))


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
    from scipy.spatial.distance import cdist
    from scipy.special import log_softmax, softmax

    def log_shares(centers: np.ndarray) -> np.ndarray:
        return log_softmax(-beta * cdist(X, centers, "sqeuclidean"), axis=1)

    centers = start
    for _ in range(iterations):
        centers = softmax(log_shares(centers), axis=0).T @ X
    return centers, np.exp(log_shares(centers))
