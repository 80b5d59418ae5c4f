"""Points with centres and labels, shared by the exercises that measure or take one step."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from kmeans_course.datasets import IRIS_COLUMNS
from solutions_lib.inputs import Array, labels_using_all, points, whole_points


def table(X: Array, index: Array = None) -> pd.DataFrame:
    """`X` as a DataFrame. Four columns are named like the flowers', others a, b, c..."""
    d = len(X[0])
    return pd.DataFrame(X, index, list(IRIS_COLUMNS if d == 4 else "abcdefgh"[:d]))


@dataclass(frozen=True, eq=False)
class Scene:
    name: str
    X: Array
    centers: Array
    labels: Array
    secret: bool = True
    index: Array = None

    @property
    def data(self) -> pd.DataFrame:
        return table(self.X, self.index)

    @property
    def as_quantisation(self) -> dict[str, Array]:
        return {"data": self.data, "centroids": self.centers, "group_labels": self.labels}

    @property
    def has_empty_cluster(self) -> bool:
        return len(set(self.labels)) < len(self.centers)


def _typed(name: str, X: Array, centers: Array, labels: Array, index: Array = None) -> Scene:
    return Scene(name, np.array(X), np.array(centers), np.array(labels), index=index)


def _drawn(
    name: str, seed: int, n: int, d: int, k: int, scale: float = 1, offset: float = 0
) -> Scene:
    rows = points(seed, n + k, d, scale, offset)
    return Scene(name, rows[:n], rows[n:], labels_using_all(seed, n, k))


VISIBLE = [
    _typed(
        "four points and two centres",
        [[5.0, 0, 0], [4, 5, 3], [0, 2, 0], [3, 3, 1]],
        [[4.0, 4, 1], [0, 0, 0]],
        [1, 0, 1, 1],
    ),
    _typed("integer data with one feature", [[1], [9], [4], [2]], [[1.5], [7.5]], [0, 1, 1, 0]),
    _typed(
        "integer centres, one of them on a point",
        [[0.5, 1], [6, 2], [1, 2.5], [2, 7], [5, 0]],
        [[0, 1], [6, 2], [3, 7]],
        [0, 1, 0, 2, 1],
    ),
    _typed(
        "clusters with no points",
        [[1.0, 2], [3, 2], [9, 6]],
        [[5.0, 9], [2, 1], [-4, 3], [8, 8], [20, 1]],
        [1, 1, 3],
    ),
    _typed("one cluster, negative values", [[1.0, -4], [-3, 0], [-8, 2]], [[-2.0, 1]], [0, 0, 0]),
    _typed(
        "one point with five features",
        [[1.0, 4, 2, 0, 3]],
        [[1.0, 4, 2, 0, 6], [2, 3, 3, 1, 4]],
        [1],
    ),
    _typed(
        "a repeated point, and a point at the origin",
        [[6.0], [0], [9], [6]],
        [[8.0], [1]],
        [0, 1, 0, 0],
    ),
    _typed("tiny values", [[1e-14], [8e-14], [3e-14]], [[9e-14], [1e-14]], [1, 0, 1]),
    _typed("huge values", [[1e14], [8e14], [3e14]], [[9e14], [2e14]], [1, 0, 1]),
    _typed(
        "far from the origin", [[10000.1], [10001.3], [10000.8]], [[10001.5], [10000.3]], [1, 0, 1]
    ),
]

HIDDEN = [
    Scene(
        "six points in the plane",
        points(1, 6, 2, scale=3).round(1),
        points(2, 3, 2, scale=3).round(1),
        labels_using_all(1, 6, 3),
        secret=False,
    ),
    _drawn("four features, as the flowers have", 3, 20, 4, 3),
    _drawn("more clusters and more features", 4, 25, 6, 11),
    _drawn("one feature", 5, 11, 1, 4),
    _drawn("one cluster", 6, 9, 3, 1),
    _drawn("as many points as clusters and features", 7, 4, 4, 4),
    Scene("one point", points(8, 1, 4), points(9, 1, 4), np.array([0])),
    Scene(
        "the first and the last cluster have no points",
        points(10, 12, 4),
        points(11, 5, 4),
        1 + labels_using_all(10, 12, 3),
    ),
    Scene("more centres than points", points(12, 3, 2), points(13, 7, 2), np.array([6, 0, 3])),
    replace(_drawn("integer data", 14, 17, 4, 3, scale=3), X=whole_points(14, 17, 4) // 8),
    replace(_drawn("integer centres", 15, 14, 2, 4, scale=3), centers=whole_points(15, 4, 2) // 8),
    replace(_drawn("centres that lie on points", 16, 13, 4, 3), centers=points(16, 3, 4)),
    Scene(
        "repeated points, some at the origin",
        np.array([[2.5, 1], [0, 0], [2.5, 1], [-3, 4], [4, 2], [0, 0], [2.5, 1]]),
        np.array([[3.0, 3], [-2, 2], [1, -1]]),
        np.array([0, 2, 0, 1, 0, 2, 0]),
    ),
    _drawn("tiny values", 17, 15, 2, 3, scale=1e-7),
    _drawn("huge values", 18, 15, 4, 2, scale=1e12),
    _drawn("far from the origin", 19, 21, 3, 4, offset=1e4),
]

_ROWS, _CENTROIDS = [[1.0, 2], [9, 7], [2, 4], [8, 9], [-9, 6]], [[8.0, 7], [1, 1], [0, 7]]

VISIBLE_TABLES = [
    *VISIBLE,
    _typed("a shuffled index", _ROWS, _CENTROIDS, [1, 0, 1, 0, 2], index=[3, 4, 1, 2, 0]),
    _typed("an index with repeats", _ROWS, _CENTROIDS, [1, 0, 1, 0, 2], index=[7, 7, 5, 9, 5]),
]

HIDDEN_TABLES = [
    *HIDDEN,
    replace(_drawn("a shuffled index", 20, 14, 4, 3), index=labels_using_all(0, 14, 14)),
    replace(_drawn("an index with gaps and repeats", 21, 12, 2, 4), index=[40, 3, 17] * 4),
    replace(_drawn("an index of names", 22, 8, 4, 2), index=list("hgfedcba")),
]
