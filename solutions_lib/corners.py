"""Cases for any function of points and centres, in which sizes or values happen to be equal.

An answer that guesses an array's layout from its shape, or takes 0 for 'nothing', fails them.
"""

import inspect
from collections.abc import Iterator

import numpy as np

from kmeans_course.checking.cases import Case, Function
from solutions_lib.inputs import Array, sample
from solutions_lib.scenes import table


def corner_cases(reference: Function, seed: int, weight: float = 1) -> Iterator[Case]:
    """Yield cases whose arguments go by the names of the reference's parameters."""
    scale = 1 - 1.5 * seed
    # Row 0 is alone in cluster 0. Row 2 is centre 2, and shares a coordinate with centre 0.
    at_zero = (
        scale * np.array([[0, 0], [4, 1.5], [9, 4], [7, 2.5], [7, 2.5]]),
        scale * np.array([[-1, 4], [4, 2], [9, 4]]),
    )
    scenes = {
        "as many points as centres and features": (*_drawn(seed, 3, 3, 3), [1, 2, 0]),
        "three points with five features": (*_drawn(seed, 3, 2, 5), [1, 0, 1]),
        "a cluster at the origin, and a row that repeats": (*at_zero, [0, 1, 2, 2, 2]),
    }
    names = inspect.signature(reference).parameters
    for name, (X, centers, labels) in scenes.items():
        known = _arguments(X, centers, np.array(labels))
        yield Case(name, {one: known[one] for one in names if one in known}, weight)


def _drawn(seed: int, n: int, k: int, d: int) -> tuple[Array, Array]:
    return sample(40 + seed, n, d), sample(50 + seed, k, d)


def _arguments(X: Array, centers: Array, labels: Array) -> dict[str, Array]:
    k, d = centers.shape
    # From three features up, the entries off the diagonal add up to 0.
    tilt = np.outer(np.eye(d)[0], [0, 1, -1, 0, 0][:d])
    return {
        **dict.fromkeys(("data", "table"), table(X, index=[3] * len(X))),
        **dict.fromkeys(("centers", "centroids"), centers),
        **dict.fromkeys(("labels", "group_labels"), labels),
        "X": X,
        "k": k,
        "R": np.eye(k)[labels],
        "weights": np.array([0.2, 0.5, 0.3] if k == 3 else [0.3, 0.7]),
        "covariances": np.array([(20 + 9 * j) * np.eye(d) + tilt + tilt.T for j in range(k)]),
        "beta": 0.05,
        "block_size": 2,
        "n_passes": 2,
    }
