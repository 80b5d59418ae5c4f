"""Given functions under the names of the exercises that they equal.

In grading they take the place of a right helper inside a loop, where plain loops would be slow.
"""

from collections.abc import Callable
from typing import Any

from numpy.typing import ArrayLike

from kmeans_course.given import assign_clusters, update_centers
from kmeans_course.runs import measure_cost


def _centroids_update(data: ArrayLike, centroids: ArrayLike, labels: ArrayLike) -> ArrayLike:
    return update_centers(data, labels, centroids)


def _distortion(X: ArrayLike, labels: ArrayLike, centers: ArrayLike) -> float:
    return measure_cost(X, labels, centers) / len(labels)  # type: ignore[arg-type]


def _quantification_error(data: ArrayLike, centroids: ArrayLike, labels: ArrayLike) -> float:
    return _distortion(data, labels, centroids)


EQUIVALENTS: dict[str, Callable[..., Any]] = {
    "update_centers": update_centers,
    "centroids_assignment": assign_clusters,
    "centroids_update": _centroids_update,
    "quantification_error": _quantification_error,
    "distortion": _distortion,
}
