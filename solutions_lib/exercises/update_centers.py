import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.pictures import expected_beside_received
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import (
    FAR,
    GIVEN_ASSIGN,
    TINY,
    Array,
    coincidences,
    far,
    labels_using_all,
    points,
    sample,
    whole_points,
)
from solutions_lib.sentences import IN_FLOAT32


def update_centers(X: Array, labels: Array, centers: Array) -> Array:
    moved = np.array(centers, float)
    members = np.asarray(labels) == np.arange(len(moved))[:, None]
    sizes = members.sum(axis=1, keepdims=True)
    return np.divide(members @ np.asarray(X, float), sizes, out=moved, where=sizes > 0)


def case(name: str, X: Array, labels: Array, centers: Array, secret: bool = True) -> Case:
    args = {"X": np.array(X), "labels": np.array(labels), "centers": np.array(centers)}
    return Case(name, args, secret=secret)


def with_empty(name: str, X: Array, centers: Array, empty: list[int]) -> Case:
    used = np.delete(np.arange(len(centers)), empty)
    return case(name, X, used[labels_using_all(len(X), len(X), len(used))], centers)


exercise = Exercise(
    update_centers,
    hints=[
        "This is `cluster_means` from assignment 01, with one more question for each cluster: "
        "has it any points?",
        "Start from a copy of `centers` that holds floats. Then an empty cluster needs no work.",
        "For each j in `range(len(centers))`, take `X[labels == j]`. If that has at least one "
        "row, write its mean along `axis=0` into row j of the copy.",
    ],
    examples=[
        case(
            "five points in three clusters",
            [[0.0, 1], [8, 0], [2, 6], [6, 2], [7, 8]],
            [1, 0, 1, 0, 2],
            [[5.0, 4], [3, 2], [9, 6]],
        ),
        case(
            "cluster 1 is empty",
            [[1.0, 1], [7, 2], [3, 3], [9, 4], [2, 8]],
            [0, 2, 0, 2, 0],
            [[1.0, 6], [6, 8], [6, 1]],
        ),
        case(
            "integers, one feature, the first and last clusters empty",
            [[-1], [-2], [7], [10], [6]],
            [1, 1, 2, 2, 2],
            [[-5], [3], [8], [20]],
        ),
        case(
            "tiny values, an empty cluster, and one whose only point is at the origin",
            [[0, 0, 0], [1e-24, 2e-24, 4e-24], [2e-24, 2e-24, 0], [3e-24, 5e-24, 2e-24]],
            [1, 0, 0, 0],
            [[1e-24, 1e-24, 1e-24], [2e-24, 0, 3e-24], [-4e-24, 1e-24, 0]],
        ),
        case("one cluster, with an integer centre", [[1.5], [2.5], [6.5]], [0, 0, 0], [[0]]),
        case("far from the origin", far(1.03, 2.53, 0.28), [0, 0, 2], far(0, 3.03, 1)),
        with_empty("many points and clusters", sample(22, 13, 2), sample(23, 11, 2), []),
        case(
            "one point, in the last of four clusters",
            [[3.0, -1]],
            [3],
            [[0.0, 2], [9, 1], [-4, 7], [5, 5]],
        ),
        case("repeated points, equal centres, and a mean at the origin", *coincidences(1.0)),
    ],
    cases=[
        case(
            "seven points in the plane",
            points(1, 7, 2).round(1),
            labels_using_all(1, 7, 3),
            points(2, 3, 2).round(1),
            secret=False,
        ),
        with_empty("more clusters and more features", points(3, 14, 5), points(4, 7, 5), []),
        with_empty("one feature", points(5, 11, 1), points(6, 4, 1), []),
        with_empty("one cluster", points(7, 9, 3), points(8, 1, 3), []),
        with_empty("integer points and centres", whole_points(9, 11, 4), whole_points(1, 3, 4), []),
        with_empty("integer centres only", points(10, 13, 2), whole_points(11, 3, 2), []),
        case(
            "clusters of one point, and a cluster whose mean is the origin",
            [[0.0, 0], [2, -1], [5, 3], [-2, 1]],
            [2, 0, 1, 0],
            [[1.0, 1], [4, 4], [-1, 2]],
        ),
        with_empty("tiny values", points(12, 9, 2, TINY), points(13, 4, 2, TINY), []),
        with_empty("the first cluster is empty", points(14, 10, 2), points(15, 3, 2), [0]),
        with_empty("the last cluster is empty", points(16, 12, 3), points(17, 4, 3), [3]),
        with_empty(
            "more clusters than points", whole_points(18, 3, 2), points(19, 5, 2), [1, 2, 4]
        ),
        with_empty(
            "an empty cluster far from the origin",
            points(20, 7, 3, 50, FAR),
            points(21, 4, 3, 50, FAR),
            [2],
        ),
        case("repeated points and equal centres", *coincidences(-2.5)),
    ],
    may_call=[GIVEN_ASSIGN],
    picture=expected_beside_received,
    has_corners=True,
)


@exercise.right
def with_masks(X: Array, labels: Array, centers: Array) -> Array:
    moved = centers.astype(float)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.right
def with_lists(X: Array, labels: Array, centers: Array) -> Array:
    moved = []
    for j, center in enumerate(centers):
        members = [x for x, label in zip(X, labels, strict=True) if label == j]
        moved.append(list(np.mean(members, axis=0) if members else center))
    return moved


@exercise.right
def with_groupby(X: Array, labels: Array, centers: Array) -> Array:
    means = pd.DataFrame(X).groupby(labels).mean()
    return means.reindex(range(len(centers))).fillna(pd.DataFrame(centers))


@exercise.right
def with_nan_replaced(X: Array, labels: Array, centers: Array) -> Array:
    means = np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])
    return np.where(np.isnan(means), centers, means)


@exercise.mistake(
    "An empty cluster's centre became NaN, as the mean of no points does. A cluster with no "
    "points keeps the centre that it had."
)
def empty_becomes_nan(X: Array, labels: Array, centers: Array) -> Array:
    return np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])


@exercise.mistake(
    "An empty cluster's centre jumped to the origin. It should stay where it was: give it its row "
    "of `centers`, not zeros."
)
def empty_becomes_zero(X: Array, labels: Array, centers: Array) -> Array:
    moved = np.zeros(centers.shape)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "Empty clusters were left out, so the later rows moved up. "
    "Return one row for every row of `centers`."
)
def empty_is_dropped(X: Array, labels: Array, centers: Array) -> Array:
    return np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])


@exercise.mistake(
    "An empty last cluster is missing. `labels` cannot tell you how many clusters there are; "
    "`centers` can."
)
def counts_clusters_from_labels(X: Array, labels: Array, centers: Array) -> Array:
    k = labels.max() + 1
    return np.array([X[labels == j].mean(axis=0) if j in labels else centers[j] for j in range(k)])


@exercise.mistake(
    "The means lost their decimals. A copy of `centers` holds integers when `centers` does: "
    "make yours an array of floats."
)
def truncates(X: Array, labels: Array, centers: Array) -> Array:
    moved = centers.copy()
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "You wrote into `centers`, so the caller's old centres are lost. Work on a copy that holds "
    "floats. A second name or a slice is not a copy."
)
def writes_into_centers(X: Array, labels: Array, centers: Array) -> Array:
    for j in np.unique(labels):
        centers[j] = X[labels == j].mean(axis=0)
    return centers


@exercise.mistake(
    "You wrote into `centers` whenever it held floats. `np.asarray` makes no copy unless it has "
    "to; `np.array` always makes one.",
    code=r"asarray\(\s*centers",
)
def converts_without_copying(X: Array, labels: Array, centers: Array) -> Array:
    moved = np.asarray(centers, dtype=float)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "All the coordinates of a new centre are equal, as when `mean()` averages everything. Which "
    "axis runs over the points?"
)
def averages_everything(X: Array, labels: Array, centers: Array) -> Array:
    moved = centers.astype(float)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean()
    return moved


@exercise.mistake(
    "A cluster with one point, at the origin, was taken for empty. Test whether the number of "
    "points is above 0. A test of their values, such as `any` or a sum, cannot tell you that."
)
def takes_zero_for_empty(X: Array, labels: Array, centers: Array) -> Array:
    moved = centers.astype(float)
    for j in range(len(centers)):
        if X[labels == j].any():
            moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "Two things went wrong, as with `np.zeros_like`: an empty cluster jumped to the origin, and "
    "with integers the means lost their decimals. Start from a copy of `centers` that holds "
    "floats."
)
def starts_from_zeros_like(X: Array, labels: Array, centers: Array) -> Array:
    moved = np.zeros_like(centers)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "A cluster with exactly one point kept its old centre. One point has a mean: only a cluster "
    "with none keeps its centre."
)
def needs_two_points(X: Array, labels: Array, centers: Array) -> Array:
    groups = [X[labels == j] for j in range(len(centers))]
    return [rows.mean(axis=0) if len(rows) > 1 else centers[j] for j, rows in enumerate(groups)]


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, labels: Array, centers: Array) -> Array:
    moved = centers.astype(np.float32)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "Each old centre is averaged in, as if it were one more point of its cluster. The new centre "
    "is the mean of the cluster's points alone."
)
def averages_in_the_old_center(X: Array, labels: Array, centers: Array) -> Array:
    return np.array(
        [np.vstack([old, X[labels == j]]).mean(axis=0) for j, old in enumerate(centers)]
    )


@exercise.mistake(
    "Each cluster's sum has its old centre added in. What do your sums start from? The old centre "
    "matters only when the cluster is empty."
)
def sums_onto_the_old_center(X: Array, labels: Array, centers: Array) -> Array:
    sums = centers.astype(float)
    np.add.at(sums, labels, X)
    return sums / np.bincount(labels, minlength=len(centers)).clip(min=1)[:, None]


@exercise.mistake(
    "Later points weigh more than earlier ones in your means, as with `(mean + x) / 2` for each "
    "new one. Every point of a cluster should count equally."
)
def halves_the_way(X: Array, labels: Array, centers: Array) -> Array:
    moved = centers.astype(float)
    for i, (x, j) in enumerate(zip(X, labels, strict=True)):
        moved[j] = (moved[j] + x) / 2 if j in labels[:i] else x
    return moved


@exercise.mistake(
    "An empty cluster's centre jumped to the mean of all the points. It should stay where it was."
)
def empty_becomes_the_overall_mean(X: Array, labels: Array, centers: Array) -> Array:
    moved = np.tile(X.mean(axis=0), (len(centers), 1))
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "When one cluster is empty, none of your centres moves. Only the empty cluster keeps its "
    "centre: the others still move to their means."
)
def empty_stops_them_all(X: Array, labels: Array, centers: Array) -> Array:
    if len(set(labels)) < len(centers):
        return centers.astype(float)
    return np.array([X[labels == j].mean(axis=0) for j in range(len(centers))])
