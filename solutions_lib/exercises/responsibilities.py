import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.cost import GIVEN
from solutions_lib.inputs import Array, labels_using_all


def responsibilities(labels: Array, k: int) -> Array:
    return np.equal.outer(np.asarray(labels), np.arange(k)).astype(int)


def case(name: str, labels: Array, k: int, secret: bool = True) -> Case:
    return Case(name, {"labels": np.array(labels), "k": k}, secret=secret)


exercise = Exercise(
    responsibilities,
    hints=[
        "Write `R` on paper for `labels = [2, 0, 1, 0]` and `k = 3`. "
        "How many rows has it, and how many ones are in each row?",
        "Start from an array of zeros with one row per point and `k` columns.",
        "Row `i` needs a single 1, in the column whose number is `labels[i]`.",
    ],
    examples=[
        case("four points in three clusters", [2, 0, 1, 0], 3),
        case("a cluster in the middle has no points", [2, 0], 3),
        case("the last cluster has no points", [1, 0, 0, 1], 3),
        case("one cluster", [0, 0, 0], 1),
        case("one point and more than 256 clusters", [257], 259),
        case("many points", labels_using_all(6, 16, 2), 2),
    ],
    cases=[
        case("six points in four clusters", [1, 3, 0, 2, 3, 1], 4, secret=False),
        case("two clusters", labels_using_all(1, 9, 2), 2),
        case("three clusters", labels_using_all(2, 8, 3), 3),
        case("many clusters", labels_using_all(3, 15, 13), 13),
        case("one point per cluster", [3, 0, 4, 2, 1], 5),
        case("one cluster", [0] * 7, 1),
        case("one point and more than 256 clusters", [280], 300),
        case("the first cluster has no points", 1 + labels_using_all(4, 11, 4), 5),
        case("the last clusters have no points", labels_using_all(5, 10, 4), 6),
        case("more clusters than points", [5, 1, 5], 8),
    ],
    may_call=GIVEN,
    has_corners=True,
)


@exercise.right
def with_indexing(labels: Array, k: int) -> Array:
    R = np.zeros((len(labels), k))
    R[np.arange(len(labels)), labels] = 1
    return R


@exercise.right
def with_rows_of_the_identity(labels: Array, k: int) -> Array:
    return np.eye(k)[labels]


@exercise.right
def with_booleans(labels: Array, k: int) -> Array:
    return labels[:, None] == np.arange(k)


@exercise.right
def with_lists(labels: Array, k: int) -> Array:
    return [[1 if label == j else 0 for j in range(k)] for label in labels]


@exercise.right
def with_dummies(labels: Array, k: int) -> Array:
    return pd.get_dummies(pd.Categorical(labels, categories=range(k)))


@exercise.mistake("Your matrix is on its side. `R` has a row per point and a column per cluster.")
def transposed(labels: Array, k: int) -> Array:
    return np.array([labels == j for j in range(k)], dtype=int)


@exercise.mistake(
    "Columns are missing when the last cluster has no points. Their number is `k`, "
    "which the largest label cannot tell you."
)
def counts_up_to_the_largest_label(labels: Array, k: int) -> Array:
    return np.eye(labels.max() + 1)[labels]


@exercise.mistake(
    "You made a column for each label that is in use. A cluster with no points has a column too, "
    "full of zeros."
)
def drops_empty_clusters(labels: Array, k: int) -> Array:
    return pd.get_dummies(labels).to_numpy()


@exercise.mistake(
    "Whole columns are filled with ones. Each row needs its own single 1: `R[:, labels]` sets "
    "those columns in every row, and a list `[row] * n` holds the same row n times."
)
def fills_columns(labels: Array, k: int) -> Array:
    R = np.zeros((len(labels), k))
    R[:, labels] = 1
    return R


@exercise.mistake("Each 1 is one column too far left. Labels count from 0, as columns do.")
def counts_from_one(labels: Array, k: int) -> Array:
    return np.eye(k)[labels - 1]


@exercise.mistake("You stored the label itself. The column says which cluster; the entry is 1.")
def stores_the_label(labels: Array, k: int) -> Array:
    return np.eye(k)[labels] * labels[:, None]


@exercise.mistake(
    "Only row 0 has its 1. Does your code reach every point, and write point i's 1 into row i?"
)
def fills_the_first_row(labels: Array, k: int) -> Array:
    R = np.zeros((len(labels), k))
    R[0, labels[0]] = 1
    return R


@exercise.mistake(
    "The columns are in the wrong order. Column j belongs to label j, "
    "whichever labels occur and whichever comes first."
)
def in_order_of_appearance(labels: Array, k: int) -> Array:
    return np.eye(k)[pd.factorize(labels)[0]]


@exercise.mistake(
    "The columns of empty clusters are all at the right, so later clusters have moved left. Column "
    "j belongs to label j, even when a smaller label is not in use."
)
def pads_on_the_right(labels: Array, k: int) -> Array:
    in_use = pd.get_dummies(labels).to_numpy(int)
    return np.pad(in_use, [(0, 0), (0, k - in_use.shape[1])])


@exercise.mistake(
    "All your ones are in row 0, as with `np.put`, which counts through the flattened matrix. Each "
    "1 needs a row number as well as a column number."
)
def indexes_the_flat_matrix(labels: Array, k: int) -> Array:
    R = np.zeros((len(labels), k))
    np.put(R, labels, 1)
    return R


@exercise.mistake(
    "A cluster's column adds up to 1 in your result. It is each point's row that should: a point "
    "belongs wholly to its cluster, however large that is."
)
def shares_out_each_cluster(labels: Array, k: int) -> Array:
    R = np.eye(k)[labels]
    return R / R.sum(axis=0).clip(min=1)
