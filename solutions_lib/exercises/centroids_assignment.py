import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.assigning import either_side_of_a_tie
from kmeans_course.checking.pictures import expected_beside_received
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.assign_clusters import assign_clusters
from solutions_lib.inputs import Array, points
from solutions_lib.scenes import (
    HIDDEN_FARTHER,
    HIDDEN_TABLES,
    VISIBLE_FARTHER,
    VISIBLE_TABLES,
    Scene,
    table,
)
from solutions_lib.sentences import ABSOLUTE, ADDED_COLUMN, BIG_NUMBER, IN_FLOAT32, ZERO_AS_UNSET


def centroids_assignment(data: Array, centroids: Array) -> Array:
    return assign_clusters(data, centroids)


def case(name: str, data: Array, centroids: Array, weight: float = 1, secret: bool = True) -> Case:
    return Case(name, {"data": data, "centroids": np.array(centroids)}, weight, secret)


def of_scene(scene: Scene) -> Case:
    # With one centroid, nearly any answer is right.
    weight = 1 if len(scene.centers) > 1 else 0.25
    return scene.case({"data": scene.data, "centroids": scene.centers}, weight)


exercise = Exercise(
    centroids_assignment,
    judge=either_side_of_a_tie,
    picture=expected_beside_received,
    hints=[
        "This is `assign_clusters` from assignment 02. Begin with `data.to_numpy()`, "
        "and the index can no longer get in your way.",
        "Build the table of squared distances, with a row per observation and a column per "
        "centroid.",
        "Column j is the sum, along `axis=1`, of the squared differences from `centroids[j]`. "
        "A label is the position of the smallest entry in a row.",
    ],
    examples=[
        case(
            "five observations and three centroids",
            table([[3.0, 3], [8, 6], [0, 6], [2, 1], [7, 1]]),
            [[7.0, 3], [0, 5], [5, 6]],
        ),
        case(
            "all four features count",
            table([[5, 3, 1, 1], [1, 1, 2, 6], [6, 4, 2, 3]]),
            [[1.0, 1, 1, 1], [5, 3, 3, 4]],
        ),
        case("fractions decide: integer data", table([[0], [1], [2]]), [[2.9], [-0.4], [1.8]]),
        case("fractions decide: integer centroids", table([[0.6], [0.4], [2.7]]), [[0], [1], [4]]),
        *map(of_scene, VISIBLE_TABLES[2:]),
        of_scene(VISIBLE_FARTHER),
        case("row 1 is halfway, so either label is right", table([[0], [3], [7]]), [[1], [5]]),
        case("more than 256 centroids", table([[256]]), np.arange(257)[:, None]),
    ],
    cases=[
        *map(of_scene, HIDDEN_TABLES),
        of_scene(HIDDEN_FARTHER),
        case(
            "integer data and close centroids", table([[4], [5], [7]]), [[4.9], [4.3], [6.2], [7.6]]
        ),
        case("many observations", table(points(1, 20, 4)), points(2, 5, 4), weight=2),
        case(
            "centroids that tie for nearest",
            table([[1, 1], [3, 0], [8, 8], [1, 4]]),
            [[0, 2], [2, 0], [7, 7], [2, 0]],
        ),
    ],
    has_corners=True,
)


@exercise.right
def with_broadcasting(data: Array, centroids: Array) -> Array:
    return np.linalg.norm(data.to_numpy()[:, None] - centroids, axis=2).argmin(axis=1)


@exercise.right
def centroid_by_centroid(data: Array, centroids: Array) -> Array:
    X = np.asarray(data)
    return np.argmin([((X - centroid) ** 2).sum(axis=1) for centroid in centroids], axis=0)


@exercise.right
def with_a_running_minimum(data: Array, centroids: Array) -> Array:
    import math

    labels = np.zeros(len(data), dtype=int)
    for i, row in enumerate(data.values.tolist()):
        smallest = math.inf
        for j, centroid in enumerate(centroids.tolist()):
            if (distance := math.dist(row, centroid)) <= smallest:
                smallest, labels[i] = distance, j
    return labels


@exercise.right
def in_expanded_form(data: Array, centroids: Array) -> Array:
    return ((centroids**2).sum(axis=1) - 2 * data.to_numpy() @ centroids.T).argmin(axis=1)


@exercise.mistake(
    "You measured with the Manhattan distance, the sum of the absolute differences. "
    "Square the differences instead.",
    code=ABSOLUTE,
)
def manhattan(data: Array, centroids: Array) -> Array:
    return np.abs(data.to_numpy()[:, None] - centroids).sum(axis=2).argmin(axis=1)


@exercise.mistake(
    "Your result has one entry per centroid: its nearest observation. "
    "You need each observation's nearest centroid. Which axis runs over the centroids?"
)
def along_the_wrong_axis(data: Array, centroids: Array) -> Array:
    return ((data.to_numpy()[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=0)


@exercise.mistake("Only the first two features count in your distances. Use every column.")
def uses_two_features(data: Array, centroids: Array) -> Array:
    return ((data.to_numpy()[:, None, :2] - centroids[:, :2]) ** 2).sum(axis=2).argmin(axis=1)


@exercise.mistake(
    "Only the last two features count in your distances. The plots show the petals, "
    "but the groups are formed with every column."
)
def uses_the_petals(data: Array, centroids: Array) -> Array:
    return ((data.to_numpy()[:, None, -2:] - centroids[:, -2:]) ** 2).sum(axis=2).argmin(axis=1)


@exercise.mistake("Your labels stand in a column, of shape (n, 1). They should be flat: (n,).")
def as_a_column(data: Array, centroids: Array) -> Array:
    squares = ((data.to_numpy()[:, None] - centroids) ** 2).sum(axis=2)
    return squares.argmin(axis=1).reshape(-1, 1)


@exercise.mistake(
    "You mixed up the table's index with the positions of its rows. The i-th label belongs to the "
    "i-th row, whatever its index says: `iterrows` and `.loc` go by the index."
)
def by_index_label(data: Array, centroids: Array) -> Array:
    labels = np.zeros(len(data), dtype=int)
    for i, row in data.iterrows():
        labels[i] = ((row.to_numpy() - centroids) ** 2).sum(axis=1).argmin()
    return labels


@exercise.mistake(
    "With huge distances every observation gets the label 0. If your running minimum starts at a "
    "big number, every real distance can be bigger still: start at infinity, `np.inf`.",
    code=BIG_NUMBER,
)
def starts_at_a_big_number(data: Array, centroids: Array) -> Array:
    labels, smallest = np.zeros(len(data), dtype=int), np.full(len(data), 1e9)
    for j, centroid in enumerate(centroids):
        squares = ((data.to_numpy() - centroid) ** 2).sum(axis=1)
        labels[squares < smallest] = j
        smallest = np.minimum(smallest, squares)
    return labels


@exercise.mistake(
    "The labels are right, but your function changed `data`. A column added to it would count as a "
    "feature from then on.",
    code=ADDED_COLUMN,
)
def adds_a_column(data: Array, centroids: Array) -> Array:
    squares = pd.DataFrame(((data.to_numpy()[:, None] - centroids) ** 2).sum(axis=2))
    data["group"] = squares.idxmin(axis=1).to_numpy()
    return data["group"].to_numpy()


@exercise.mistake(
    "A DataFrame cannot be indexed like an array. Begin with `data.to_numpy()`, and work on that.",
    code=r"\bdata\[",
)
def indexes_the_table(data: Array, centroids: Array) -> Array:
    return ((data[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)


@exercise.mistake("Only four features count in your distances. Other tables have more than iris.")
def uses_four_features(data: Array, centroids: Array) -> Array:
    return ((data.to_numpy()[:, None, :4] - centroids[:, :4]) ** 2).sum(axis=2).argmin(axis=1)


@exercise.mistake(IN_FLOAT32)
def in_float32(data: Array, centroids: Array) -> Array:
    X, centroids = data.to_numpy(np.float32), centroids.astype(np.float32)
    return ((X[:, None] - centroids) ** 2).sum(axis=2).argmin(axis=1)


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(data: Array, centroids: Array) -> Array:
    labels = np.zeros(len(data), dtype=int)
    for i, point in enumerate(data.to_numpy()):
        best = None
        for j, distance in enumerate(((point - centroids) ** 2).sum(axis=1)):
            if not best or distance < best:
                best, labels[i] = distance, j
    return labels
