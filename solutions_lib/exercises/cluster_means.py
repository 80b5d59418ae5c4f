import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.pictures import expected_beside_received
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import (
    FAR,
    TINY,
    Array,
    coincidences,
    labels_using_all,
    points,
    sample,
    whole_points,
)
from solutions_lib.sentences import IN_FLOAT32


def cluster_means(X: Array, labels: Array, k: int) -> Array:
    members = np.asarray(labels) == np.arange(k)[:, None]
    return members @ np.asarray(X, float) / members.sum(axis=1, keepdims=True)


def example(name: str, X: Array, labels: list[int]) -> Case:
    return Case(name, {"X": np.array(X), "labels": np.array(labels), "k": max(labels) + 1})


def case(name: str, X: Array, k: int, secret: bool = True) -> Case:
    return Case(name, {"X": X, "labels": labels_using_all(k, len(X), k), "k": k}, secret=secret)


exercise = Exercise(
    cluster_means,
    hints=[
        "Work on one cluster at a time. Which rows of `X` have the label `j`?",
        "`labels == j` is a boolean mask, and `X[mask]` keeps the rows where it is True.",
        "The mean of those rows is one point with d coordinates: average along `axis=0`.",
    ],
    examples=[
        example(
            "seven points in three clusters",
            [[0.0, 1], [8, 0], [2, 6], [6, 2], [7, 9], [1, 2], [4, 6]],
            [1, 0, 1, 0, 2, 1, 1],
        ),
        example(
            "integers whose means are not whole", [[-1], [-2], [7], [10], [4]], [0, 0, 2, 2, 1]
        ),
        example("one cluster, tiny values", [[1e-24, 2e-24, 0], [2e-24, 6e-24, 4e-24]], [0, 0]),
        example(
            "four clusters far from the origin",
            FAR + np.array([[1.03, 2], [3.28, 0], [4, 3.53], [2.03, 2], [0.78, 1]]),
            [3, 1, 0, 2, 1],
        ),
        example("many points, clusters and features", sample(9, 13, 12), [10, *range(11), 4]),
        example("one point", [[3.0, -1]], [0]),
        example("repeated points, and a point at the origin", *coincidences(1.0)[:2]),
    ],
    cases=[
        case("seven points in the plane", points(1, 7, 2).round(1), 3, secret=False),
        case("more clusters and more features", points(2, 30, 5), 11),
        case("one feature", points(3, 11, 1), 4),
        case("one cluster", points(4, 9, 3), 1),
        case("one point per cluster", points(5, 5, 2), 5),
        case("integer data", whole_points(6, 11, 4), 3),
        case("tiny values", points(7, 9, 2, scale=TINY), 4),
        case("far from the origin", points(8, 7, 3, scale=50, offset=FAR), 2),
        example("repeated points, and a point at the origin", *coincidences(-2.5)[:2]),
    ],
    picture=expected_beside_received,
    has_corners=True,
)


@exercise.right
def with_masks(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].mean(axis=0) for j in range(k)])


@exercise.right
def with_running_sums(X: Array, labels: Array, k: int) -> Array:
    sums = [[0.0] * len(X[0]) for _ in range(k)]
    counts = [0] * k
    for point, label in zip(X, labels, strict=True):
        counts[label] += 1
        for feature, value in enumerate(point):
            sums[label][feature] += value
    return [[total / counts[j] for total in sums[j]] for j in range(k)]


@exercise.right
def with_groupby(X: Array, labels: Array, k: int) -> Array:
    return pd.DataFrame(X).groupby(labels).mean()


@exercise.right
def with_add_at(X: Array, labels: Array, k: int) -> Array:
    sums = np.zeros((k, X.shape[1]))
    np.add.at(sums, labels, X)
    return sums / np.bincount(labels)[:, None]


@exercise.mistake(
    "Your result has one number per cluster, as when `mean()` averages everything: "
    "which axis runs over the points?"
)
def averages_everything(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].mean() for j in range(k)])


@exercise.mistake("These are the clusters' sums. Divide each by the number of points in it.")
def sums_only(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].sum(axis=0) for j in range(k)])


@exercise.mistake(
    "Each sum was divided by the number of points in all of `X`. "
    "A cluster's mean divides by the number of points in that cluster."
)
def divides_by_n(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].sum(axis=0) / len(X) for j in range(k)])


@exercise.mistake(
    "The means lost their decimals. An array made like `X` holds integers when `X` does: "
    "make yours an array of floats."
)
def truncates(X: Array, labels: Array, k: int) -> Array:
    means = np.zeros_like(X[:k])
    for j in range(k):
        means[j] = X[labels == j].mean(axis=0)
    return means


@exercise.mistake(
    "The right means are in the wrong rows. Row j belongs to label j, "
    "whichever label comes first in `labels`."
)
def in_order_of_appearance(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].mean(axis=0) for j in pd.unique(labels)])


@exercise.mistake(
    "All the coordinates of each mean are equal, as when `mean()` averages everything into one "
    "number: which axis runs over the points?"
)
def fills_rows_with_one_number(X: Array, labels: Array, k: int) -> Array:
    means = np.zeros((k, X.shape[1]))
    for j in range(k):
        means[j] = X[labels == j].mean()
    return means


@exercise.mistake(
    "You averaged each point's coordinates, which gives one number per point. "
    "Average over the points instead: that is the other axis."
)
def along_the_features(X: Array, labels: Array, k: int) -> Array:
    return [X[labels == j].mean(axis=1) for j in range(k)]


@exercise.mistake("Your result has two columns, whatever `X` has. Take d from the shape of `X`.")
def two_features(X: Array, labels: Array, k: int) -> Array:
    means = np.zeros((k, 2))
    for j in range(k):
        means[j] = X[labels == j].mean(axis=0)
    return means


@exercise.mistake("Your result has three rows, whatever `k` is. Loop over all k clusters.")
def three_clusters(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].mean(axis=0) for j in range(3)])


@exercise.mistake(
    "Only row 0 holds its mean, and the other rows are zeros. Does your code reach every cluster, "
    "and write cluster j's mean into row j?"
)
def fills_the_first_row(X: Array, labels: Array, k: int) -> Array:
    means = np.zeros((k, X.shape[1]))
    means[0] = X[labels == 0].mean(axis=0)
    return means


@exercise.mistake("Rows and columns are swapped. The result needs one row per cluster.")
def transposed(X: Array, labels: Array, k: int) -> Array:
    return [np.bincount(labels, column) / np.bincount(labels) for column in X.T]


@exercise.mistake(
    "Each sum was divided by n / k, as if the clusters were of equal size. "
    "Count each cluster's own points."
)
def assumes_equal_sizes(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].sum(axis=0) * k / len(X) for j in range(k)])


@exercise.mistake(
    "Each mean takes in the points of the clusters before it. Does each cluster start with a new "
    "sum and count, or a new list?"
)
def never_resets(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels <= j].mean(axis=0) for j in range(k)])


@exercise.mistake("Your code assumes two features. It has to use all d columns, whatever d is.")
def names_two_columns(X: Array, labels: Array, k: int) -> Array:
    return [[X[labels == j, 0].mean(), X[labels == j, 1].mean()] for j in range(k)]


@exercise.mistake(
    "Tiny means come out as 0. Do not round: how small is small depends on the unit.",
    code=r"round",
)
def rounds(X: Array, labels: Array, k: int) -> Array:
    return np.round([X[labels == j].mean(axis=0) for j in range(k)], 8)


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, labels: Array, k: int) -> Array:
    return np.array([X[labels == j].mean(axis=0) for j in range(k)], np.float32)


@exercise.mistake(
    "Later points weigh more than earlier ones in your means, as with `(mean + x) / 2` for each "
    "new one. Every point of a cluster should count equally."
)
def halves_the_way(X: Array, labels: Array, k: int) -> Array:
    means = np.zeros((k, X.shape[1]))
    for i, (x, j) in enumerate(zip(X, labels, strict=True)):
        means[j] = (means[j] + x) / 2 if j in labels[:i] else x
    return means
