"""The two steps of k-means, for the notebooks that build on them.

SciPy does the work here, so these are not answers to the exercises of the same names.
"""

import numpy as np
from numpy.typing import ArrayLike

from kmeans_course._arrays import as_centers, as_labels, as_rows


def assign_clusters(X: ArrayLike, centers: ArrayLike) -> np.ndarray:
    """Return `labels` (n,): for each row of `X` (n, d), its nearest row of `centers` (k, d).

    Where centres tie, the one with the lowest number wins.
    """
    from scipy.spatial.distance import cdist

    return cdist(*_checked(X, centers), "sqeuclidean").argmin(axis=1)


def update_centers(X: ArrayLike, labels: ArrayLike, centers: ArrayLike) -> np.ndarray:
    """Return new centres (k, d): row j is the mean of the rows of `X` (n, d) labelled j.

    A cluster with no points keeps its row of `centers` (k, d).
    """
    from scipy.sparse import csc_array

    X, centers = _checked(X, centers)
    n, k = len(X), len(centers)
    labels = as_labels(labels, n)
    if labels.min() < 0 or labels.max() >= k:
        raise ValueError(
            f"labels must lie between 0 and {k - 1} for {k} centres, "
            f"got {labels.min()} to {labels.max()}"
        )
    members = csc_array((np.ones(n), labels, np.arange(n + 1)), shape=(k, n))
    sizes = members @ np.ones((n, 1))
    return np.divide(members @ X, sizes, out=centers.copy(), where=sizes > 0)


def _checked(X: ArrayLike, centers: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    X = as_rows(X, "X")
    centers = as_centers(centers, X)
    for name, rows in (("X", X), ("centers", centers)):
        if not np.isfinite(rows).all():
            raise ValueError(f"{name} must hold finite numbers, got NaN or infinity")
    return X, centers
