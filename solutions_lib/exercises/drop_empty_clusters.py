import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.named_parts import same_clustering
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import (
    FAR,
    TINY,
    Array,
    far,
    labels_using_all,
    points,
    sample,
    whole_points,
)
from solutions_lib.partial_credit import judged_on_part

GIVEN_IN_06 = [
    f"kmeans_course.given.{name}"
    for name in ("assign_clusters", "update_centers", "init_centers", "run_kmeans")
]


def drop_empty_clusters(centers: Array, labels: Array) -> tuple[Array, Array]:
    used, renumbered = np.unique(np.asarray(labels, int), return_inverse=True)
    return np.asarray(centers)[used], renumbered


def example(name: str, centers: Array, labels: Array) -> Case:
    return Case(name, {"centers": np.array(centers), "labels": np.array(labels)})


def case(name: str, centers: Array, used: list[int], n: int, secret: bool = True) -> Case:
    labels = np.array(used)[labels_using_all(n, n, len(used))]
    return Case(name, {"centers": centers, "labels": labels}, secret=secret)


exercise = Exercise(
    drop_empty_clusters,
    hints=[
        "Start with the cluster numbers that appear in `labels`, in increasing order.",
        "`np.unique(labels)` gives those numbers, and indexing `centers` with them keeps the rows "
        "that you want.",
        "A cluster's new number is its position among the numbers kept. `enumerate` pairs each "
        "position with an old number: fill a new array of labels from those pairs.",
    ],
    examples=[
        example("cluster 1 is empty", [[8.5, 1], [4, 9], [0, 2.5], [3, 3]], [2, 0, 3, 0, 2]),
        example(
            "three empty clusters, the first included",
            [[9.0, 1], [7, 2], [5, 3], [3, 4], [1, 5], [0, 6]],
            [5, 2, 4, 2],
        ),
        example("the last cluster is empty", [[1], [7], [4]], [0, 1, 1, 0]),
        example("no cluster is empty", [[0.0, 0, 0], [2, 5, 1]], [1, 0, 0, 1]),
        example("one cluster is left", [[3.0, 1], [6, 2], [5, 8]], [1, 1, 1, 1]),
        example("two clusters out of ten are used", np.arange(10)[:, None] * 10, [2, 9, 2]),
        example("two equal centres, with tiny values", [[2e-24], [5e-24], [2e-24]], [0, 2, 0, 2]),
        example("far from the origin", far(0.03, 1.5, 2.28), [2, 0, 2]),
        case("many clusters and points", sample(13, 40, 1), [*range(1, 11), 39], 20),
        example("only cluster 0 is empty", [[5.0], [1], [8]], [2, 1, 2]),
    ],
    cases=[
        case("one empty cluster in the middle", points(1, 4, 2).round(1), [0, 2, 3], 7, False),
        case("the first cluster is empty", points(2, 5, 3), [1, 2, 3, 4], 13),
        case("the last clusters are empty", points(3, 5, 2), [0, 1, 2], 11),
        case("empty clusters side by side", points(4, 7, 4), [0, 3, 4, 6], 17),
        case("many clusters, most of them empty", points(5, 40, 2), [3, 8, 17, 32, 39], 9),
        case("no cluster is empty", points(6, 3, 5) * [[1], [0], [1]], [0, 1, 2], 9),
        case("one cluster is left", points(7, 4, 3), [2], 6),
        case("one feature", points(8, 6, 1), [0, 2, 5], 10),
        case("integer centres", whole_points(9, 6, 3), [1, 2, 4, 5], 12),
        case("equal centres, with tiny values", np.tile(points(10, 2, 2, TINY), (2, 1)), [1, 3], 8),
        judged_on_part(0, case("the centres alone", points(11, 6, 2), [0, 1, 3, 5], 14), weight=2),
        judged_on_part(1, case("the labels alone", points(12, 5, 3), [0, 2, 4], 15), weight=2),
        case("far from the origin", points(14, 4, 2, offset=FAR), [0, 1, 3], 6),
    ],
    judge=same_clustering,
    may_call=GIVEN_IN_06,
    has_corners=True,
)


@exercise.right
def with_a_loop(centers: Array, labels: Array) -> Array:
    used = np.unique(labels)
    renumbered = np.zeros(len(labels))
    for new, old in enumerate(used):
        renumbered[labels == old] = new
    return centers[used], renumbered


@exercise.right
def with_lists(centers: Array, labels: Array) -> Array:
    used = [j for j in range(len(centers)) if j in labels]
    return [list(centers[j]) for j in used], [used.index(label) for label in labels]


@exercise.right
def with_a_running_count(centers: Array, labels: Array) -> Array:
    occupied = np.bincount(labels, minlength=len(centers)) > 0
    return centers[occupied], (occupied.cumsum() - 1)[labels]


@exercise.right
def with_pandas(centers: Array, labels: Array) -> Array:
    renumbered, used = pd.factorize(labels, sort=True)
    return pd.DataFrame(centers).loc[used], pd.Series(renumbered)


@exercise.mistake(
    "The right centres are left, but the labels still have their old numbers. "
    "After a row is removed, those numbers point at the wrong rows."
)
def keeps_old_numbers(centers: Array, labels: Array) -> Array:
    return centers[np.unique(labels)], labels


@exercise.mistake(
    "The labels are renumbered, but every centre is still there. "
    "Return only the rows of the clusters that have points."
)
def keeps_all_centers(centers: Array, labels: Array) -> Array:
    return centers, np.unique(labels, return_inverse=True)[1]


@exercise.mistake(
    "The clusters are numbered in the order in which they first appear in `labels`. "
    "They should keep the order that they have in `centers`."
)
def in_order_of_appearance(centers: Array, labels: Array) -> Array:
    renumbered, used = pd.factorize(labels)
    return centers[used], renumbered


@exercise.mistake(
    "The order of the clusters goes wrong once their numbers are large. "
    "A Python `set` does not keep its members in increasing order: sort them.",
    code=r"set\(|\{",
)
def in_the_order_of_a_set(centers: Array, labels: Array) -> Array:
    used = list(set(labels))
    return centers[used], [used.index(label) for label in labels]


@exercise.mistake(
    "Your code fails when the last cluster is empty. `labels` alone cannot tell you how many "
    "clusters there were: that is `len(centers)`."
)
def counts_up_to_the_largest_label(centers: Array, labels: Array) -> Array:
    occupied = np.bincount(labels) > 0
    return centers[occupied], (occupied.cumsum() - 1)[labels]


@exercise.mistake("The new labels start at 1. They are rows of the new centres, so start at 0.")
def numbers_from_one(centers: Array, labels: Array) -> Array:
    occupied = np.bincount(labels, minlength=len(centers)) > 0
    return centers[occupied], occupied.cumsum()[labels]


@exercise.mistake("Only the first empty cluster is removed. There may be several.")
def drops_only_one(centers: Array, labels: Array) -> Array:
    for j in range(len(centers)):
        if j not in labels:
            return np.delete(centers, j, axis=0), labels - (labels > j)
    return centers, labels


@exercise.mistake(
    "The labels go wrong when several clusters are empty. Once you have lowered some labels, "
    "they can no longer be compared with the old cluster numbers."
)
def mixes_old_and_new_numbers(centers: Array, labels: Array) -> Array:
    empty = [j for j in range(len(centers)) if j not in labels]
    for j in empty:
        labels = labels - (labels > j)
    return np.delete(centers, empty, axis=0), labels


@exercise.mistake(
    "You renumbered the caller's `labels` in place, so they no longer match the caller's "
    "`centers`. Write the new numbers into a new array.",
    code=r"\blabels(\[.*\] *-?| *-)=[^=]",
)
def renumbers_in_place(centers: Array, labels: Array) -> Array:
    used = np.unique(labels)
    for new, old in enumerate(used):
        labels[labels == old] = new
    return centers[used], labels


@exercise.mistake("The two results are swapped. Return the centres first, then the labels.")
def swaps_the_results(centers: Array, labels: Array) -> Array:
    used, renumbered = np.unique(labels, return_inverse=True)
    return renumbered, centers[used]


@exercise.mistake("The centres are right. Return the new labels with them, as `(centers, labels)`.")
def returns_the_centers_alone(centers: Array, labels: Array) -> Array:
    return centers[np.unique(labels)]


@exercise.mistake(
    "The right number of centres is left, but they are simply the first rows. Keep the rows of "
    "the clusters that have points."
)
def keeps_the_first_rows(centers: Array, labels: Array) -> Array:
    used, renumbered = np.unique(labels, return_inverse=True)
    return centers[: len(used)], renumbered
