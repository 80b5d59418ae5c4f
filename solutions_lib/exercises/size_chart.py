import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.named_parts import same_sizes
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.elbow_curve import GIVEN_IN_07
from solutions_lib.inputs import TINY, Array, labels_using_all, points, sample, whole_points
from solutions_lib.partial_credit import judged_on_part
from solutions_lib.sentences import IN_FLOAT32


def size_chart(X: Array, labels: Array, centers: Array) -> tuple[Array, Array, Array]:
    X, labels, centers = np.asarray(X, float), np.asarray(labels, int), np.asarray(centers, float)
    order = centers[:, 0].argsort()
    members = labels == order[:, None]
    squared = np.square(X - centers[labels]).sum(axis=1)
    return centers[order], members.mean(axis=1), members @ squared / members.sum(axis=1)


def example(name: str, X: Array, labels: Array, centers: Array) -> Case:
    return Case(name, {"X": np.array(X), "labels": np.array(labels), "centers": np.array(centers)})


def case(name: str, rows: Array, k: int, secret: bool = True) -> Case:
    labels = labels_using_all(k, len(rows) - k, k)
    return Case(name, {"X": rows[k:], "labels": labels, "centers": rows[:k]}, secret=secret)


exercise = Exercise(
    size_chart,
    hints=[
        "Which cluster is the smallest size, which the next, and so on? Find that order first.",
        "`np.argsort(centers[:, 0])` lists the cluster numbers from shortest to tallest.",
        "Loop over the cluster numbers in that order. For cluster j, `X[labels == j]` holds its "
        "customers: count them for the share, and measure them to `centers[j]` for the misfit.",
    ],
    examples=[
        example(
            "five customers in three sizes",
            [[168.0, 80], [160, 53], [172, 84], [179, 66], [170, 78]],
            [0, 2, 0, 1, 0],
            [[170.0, 80], [180, 65], [160, 55]],
        ),
        example(
            "integer data with one feature, and labels that are not the nearest",
            [[9], [1], [6], [4], [2]],
            [1, 0, 1, 1, 0],
            [[8], [3]],
        ),
        example(
            "one size, three features, and two equal customers",
            [[1.0, 4, 0], [3, 0, 2], [3, 0, 2]],
            [0, 0, 0],
            [[2.0, 1, 0]],
        ),
        example("tiny values", [[1e-24], [8e-24], [3e-24]], [1, 0, 1], [[6e-24], [2e-24]]),
        example(
            "far from the origin",
            [[10000.1], [10001.3], [10002.8]],
            [1, 0, 0],
            [[10001.9], [10000.3]],
        ),
        example(
            "many customers and sizes",
            sample(13, 21, 2),
            [*range(11), *[3] * 10],
            sample(14, 11, 2),
        ),
    ],
    cases=[
        case("seven customers in three sizes", (points(2, 10, 2, 8) + 100).round(), 3, False),
        case("five sizes", points(2, 35, 2, scale=9, offset=15), 5),
        case("more sizes and more features", points(3, 22, 5), 9),
        case("one feature", points(4, 15, 1), 4),
        case("one size", points(5, 9, 3), 1),
        case("one customer per size", points(6, 8, 2), 4),
        case("integer data, with repeats", whole_points(7, 13, 3)[[*range(13), *[5] * 7]], 3),
        case("tiny values", points(8, 19, 2, scale=TINY), 4),
        case("far from the origin", points(9, 27, 2, offset=1e4), 6),
        judged_on_part(0, case("the chart alone", points(10, 20, 2), 4), weight=3),
        judged_on_part(1, case("the shares alone", points(11, 30, 2), 5), weight=3),
        judged_on_part(2, case("the misfits alone", points(12, 24, 3), 4), weight=3),
    ],
    judge=same_sizes,
    may_call=GIVEN_IN_07,
    has_corners=True,
)


@exercise.right
def size_by_size(X: Array, labels: Array, centers: Array) -> Array:
    chart, shares, misfits = [], [], []
    for j in sorted(range(len(centers)), key=lambda j: centers[j][0]):
        chart.append(list(centers[j]))
        shares.append(sum(labels == j) / len(X))
        misfits.append(np.mean([np.linalg.norm(x - centers[j]) ** 2 for x in X[labels == j]]))
    return chart, shares, misfits


@exercise.right
def with_bincount(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.right
def with_groupby(X: Array, labels: Array, centers: Array) -> Array:
    chart = pd.DataFrame(centers).sort_values(0)
    squared = pd.Series(((X - centers[labels]) ** 2).sum(axis=1)).groupby(labels)
    return chart, squared.size()[chart.index] / len(X), squared.mean()[chart.index]


@exercise.right
def by_renumbering_first(X: Array, labels: Array, centers: Array) -> Array:
    order = np.argsort(centers[:, 0])
    chart, R = centers[order], np.eye(len(centers))[np.argsort(order)[labels]]
    table = (X**2).sum(axis=1)[:, None] - 2 * X @ chart.T + (chart**2).sum(axis=1)
    return [chart, R.mean(axis=0), (R * table).sum(axis=0) / R.sum(axis=0)]


@exercise.mistake(
    "The sizes are still in the order of their cluster numbers, which means nothing. Order them "
    "by the first column of `centers`."
)
def does_not_sort(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = np.arange(len(centers)), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.mistake("The sizes run from the tallest down. Start with the shortest.")
def tallest_first(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort()[::-1], np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.mistake("The sizes are ordered by the last column. Order them by the first, the height.")
def sorts_by_weight(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, -1].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.mistake(
    "The sizes are in the wrong order, as when ranks are taken for row numbers. `argsort`, applied "
    "once, lists the rows to fetch: `centers[order]`."
)
def uses_ranks(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort().argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.mistake(
    "Each column was sorted on its own, which pairs one size's height with another's weight. Move "
    "whole rows."
)
def sorts_each_column(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return np.sort(centers, axis=0), counts[order] / len(X), (totals / counts)[order]


@exercise.mistake(
    "The chart is in order, but the shares and misfits still follow the old cluster numbers. All "
    "three need the same order."
)
def sorts_only_the_chart(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts / len(X), totals / counts


@exercise.mistake("Your shares are numbers of customers. Divide by n, so that they add up to 1.")
def returns_counts(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order], (totals / counts)[order]


@exercise.mistake("Your shares are percentages. They should add up to 1.")
def returns_percentages(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], 100 * counts[order] / len(X), (totals / counts)[order]


@exercise.mistake("Each misfit is a sum over the size's customers. It should be their mean.")
def sums_the_misfits(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), totals[order]


@exercise.mistake(
    "Each misfit was divided by the number of all customers. Divide by the number in that size."
)
def divides_by_n(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), totals[order] / len(X)


@exercise.mistake("Your misfits are mean distances. Square each distance before you average.")
def forgets_the_square(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, np.linalg.norm(X - centers[labels], axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.mistake(
    "Your misfits average over the features as well as the customers. A squared distance adds the "
    "features up."
)
def averages_the_features(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).mean(axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.mistake("Your misfits are square roots of the right values. Leave the distances squared.")
def takes_the_root(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), np.sqrt(totals / counts)[order]


@exercise.mistake(
    "You measured each size's customers to their own mean. Measure them to the size's row of "
    "`centers`."
)
def measures_to_the_means(X: Array, labels: Array, centers: Array) -> Array:
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    misfits = [X[labels == j].var(axis=0).sum() for j in order]
    return centers[order], counts[order] / len(X), misfits


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, labels: Array, centers: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    order, counts = centers[:, 0].argsort(), np.bincount(labels)
    totals = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1))
    return centers[order], counts[order] / len(X), (totals / counts)[order]


@exercise.mistake(
    "The sizes are ordered by their shares, as when tuples that begin with the share are sorted. "
    "Order them by the height in `centers`."
)
def sorts_by_share(X: Array, labels: Array, centers: Array) -> Array:
    counts = np.bincount(labels)
    misfits = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1)) / counts
    order = np.lexsort([misfits, counts])
    return centers[order], counts[order] / len(X), misfits[order]


@exercise.mistake(
    "The sizes are ordered by their customers' mean height. Order them by the height in `centers`, "
    "which need not be that mean."
)
def sorts_by_the_customers(X: Array, labels: Array, centers: Array) -> Array:
    counts = np.bincount(labels)
    misfits = np.bincount(labels, ((X - centers[labels]) ** 2).sum(axis=1)) / counts
    order = np.argsort(np.bincount(labels, X[:, 0]) / counts)
    return centers[order], counts[order] / len(X), misfits[order]
