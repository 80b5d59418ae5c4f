from dataclasses import replace

import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.assigning import either_side_of_a_tie
from kmeans_course.checking.pictures import expected_beside_received
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.squared_distances import case, squared_distances
from solutions_lib.inputs import TINY, Array, far, points, sample, whole_points
from solutions_lib.sentences import ABSOLUTE, BIG_NUMBER, IN_FLOAT32, ZERO_AS_UNSET


def assign_clusters(X: Array, centers: Array) -> Array:
    return squared_distances(X, centers).argmin(axis=1)


def scattered(name: str, seed: int, n: int, k: int, d: int, *spread: float) -> Case:
    return case(name, points(seed, n, d, *spread), points(seed + 1, k, d, *spread))


exercise = Exercise(
    assign_clusters,
    hints=[
        "`squared_distances(X, centers)` holds all that you need. Which of its entries concern "
        "point i?",
        "The label is not the smallest entry of row i, but the position of that entry.",
        "`argmin` gives the position of the smallest entry. Choose the `axis` that leaves one "
        "result per point.",
    ],
    examples=[
        case(
            "five points and three centres",
            [[3.0, 3], [8, 8], [0, 6], [2, 1], [7, 2]],
            [[7.0, 3], [0, 5], [5, 7]],
        ),
        case(
            "integer points, three features",
            [[0, 0, 0], [3, 1, 6], [4, 3, 0], [2, 1, 0], [3, 2, 0]],
            [[3.9, 0, 0], [1.5, 2, 1.5]],
        ),
        case(
            "integer centres, one feature, a point on a centre",
            [[0.6], [0.4], [2.7], [4], [7]],
            [[0], [1], [4], [9]],
        ),
        case("one centre", [[1.0, 2], [3, 4], [5, 0]], [[2.0, 2]]),
        case("one point, tiny values", [[-4e-24]], [[3e-24], [-5e-24], [-2e-24]]),
        case("huge values", [[1e12], [9e12], [4e12]], [[8e12], [2e12]]),
        case("far from the origin", far(0.51, 0.53, 3), far(0.02, 1.02)),
        case(
            "a tie: label 1 or 2 is right for point 1",
            [[0, 6], [3, 3], [6, 0]],
            [[9, 9], [1, 5], [5, 1]],
        ),
        case("many points and centres", sample(26, 12, 2), sample(26, 11, 2) + 0.25),
        case("more than 256 centres", [[256]], np.arange(257)[:, None]),
        case("distances too small for float32", [[1e-50], [8e-50]], [[9e-50], [3e-50]]),
    ],
    cases=[
        case(
            "six points in the plane",
            points(1, 6, 2).round(1),
            [[1.0, 0], [-1, 0.5], [0, -1]],
            secret=False,
        ),
        scattered("many points", 2, 24, 4, 2),
        scattered("more centres and more features", 4, 9, 11, 5),
        scattered("as many centres as points and features", 6, 4, 4, 4),
        scattered("more centres than points", 8, 1, 5, 3),
        scattered("one feature", 10, 8, 4, 1),
        case("points that sit on centres", points(12, 6, 3), points(12, 4, 3)[::-1]),
        case("integer points and centres", whole_points(13, 9, 3), whole_points(14, 4, 3)),
        case("integer points, fractional centres", whole_points(15, 14, 2) // 20, points(16, 5, 2)),
        case("fractional points, integer centres", points(17, 14, 2), [[0, 1], [1, 0], [-1, 0]]),
        scattered("tiny values", 18, 8, 4, 2, TINY),
        scattered("huge values", 20, 8, 3, 2, 1e12),
        case("far from the origin", far(2.78, -1, 2.76, 0.9), far(3.27, -0.5, 2.27)),
        case(
            "centres that tie for nearest",
            [[0, 0], [2, 1], [2, 2], [9, 9], [4, 0], [0, 3]],
            [[0, 4], [4, 0], [0, 0], [4, 0]],
        ),
        Case("one centre", {"X": points(24, 5, 3), "centers": points(25, 1, 3)}, weight=0.5),
        replace(scattered("far tinier values", 27, 6, 3, 2, TINY**2), weight=0.25),
    ],
    judge=either_side_of_a_tie,
    picture=expected_beside_received,
    has_corners=True,
)


@exercise.right
def with_the_table(X: Array, centers: Array) -> Array:
    return np.argmin(squared_distances(X, centers), axis=1)


@exercise.right
def with_the_last_of_a_tie(X: Array, centers: Array) -> Array:
    labels = np.zeros(len(X))
    for i, point in enumerate(X):
        smallest = np.inf
        for j, center in enumerate(centers):
            if (distance := float(np.linalg.norm(point - center))) <= smallest:
                smallest, labels[i] = distance, j
    return labels


@exercise.right
def with_min_and_a_key(X: Array, centers: Array) -> Array:
    import math

    return [min(range(len(centers)), key=lambda j: math.dist(x, centers[j])) for x in X]


@exercise.right
def in_expanded_form(X: Array, centers: Array) -> Array:
    return pd.DataFrame((centers**2).sum(axis=1) - 2 * X @ centers.T).idxmin(axis=1)


@exercise.mistake("Each point was given its farthest centre. Look for the smallest distance.")
def farthest(X: Array, centers: Array) -> Array:
    return np.argmax(squared_distances(X, centers), axis=1)


@exercise.mistake(
    "You found the nearest point to each centre. We want the nearest centre to each point: "
    "search along the other axis."
)
def along_the_points(X: Array, centers: Array) -> Array:
    return np.argmin(squared_distances(X, centers), axis=0)


@exercise.mistake(
    "This is the position of the smallest entry in the whole table. "
    "Search each row by itself, with `axis=`."
)
def without_an_axis(X: Array, centers: Array) -> Array:
    return np.argmin(squared_distances(X, centers))


@exercise.mistake(
    "These values are not labels. Are they the smallest distances themselves? A label says which "
    "centre is that near."
)
def returns_distances(X: Array, centers: Array) -> Array:
    return np.min(squared_distances(X, centers), axis=1)


@exercise.mistake("These are the nearest centres' coordinates. Return their row numbers.")
def returns_centers(X: Array, centers: Array) -> Array:
    return centers[np.argmin(squared_distances(X, centers), axis=1)]


@exercise.mistake(
    "The labels are right, but they stand in a column of shape (n, 1). `X[labels == j]` needs "
    "them flat, with shape (n,)."
)
def as_a_column(X: Array, centers: Array) -> Array:
    return np.argmin(squared_distances(X, centers), axis=1).reshape(-1, 1)


@exercise.mistake("Your labels count from 1. The first centre, `centers[0]`, has the label 0.")
def counts_from_one(X: Array, centers: Array) -> Array:
    return np.argmin(squared_distances(X, centers), axis=1) + 1


@exercise.mistake(
    "When every centre is very far away, your label stays at 0. A running minimum has to start "
    "above any possible distance: use `np.inf`.",
    code=BIG_NUMBER,
)
def starts_from_a_large_number(X: Array, centers: Array) -> Array:
    labels = np.zeros(len(X), dtype=int)
    for i, row in enumerate(np.asarray(squared_distances(X, centers))):
        smallest = 1e9
        for j, distance in enumerate(row):
            if distance < smallest:
                smallest, labels[i] = distance, j
    return labels


@exercise.mistake(
    "When every centre is very far away, no centre is chosen. A running minimum has to start above "
    "any possible distance: use `np.inf`.",
    code=BIG_NUMBER,
)
def chooses_nothing_when_far(X: Array, centers: Array) -> Array:
    table = np.asarray(squared_distances(X, centers))
    return np.where(table.min(axis=1) < 1e9, table.argmin(axis=1), -1)


@exercise.mistake(
    "Every point gets the last centre. When you find a nearer centre, do you record its distance "
    "as the smallest so far? Is its number the label that you keep?"
)
def never_lowers_the_minimum(X: Array, centers: Array) -> Array:
    labels = np.zeros(len(X), dtype=int)
    for i, row in enumerate(np.asarray(squared_distances(X, centers))):
        for j, distance in enumerate(row):
            if distance < np.inf:
                labels[i] = j
    return labels


@exercise.mistake(
    "The smallest distance so far is carried over from one point to the next. "
    "Start it afresh for each point."
)
def never_resets_the_minimum(X: Array, centers: Array) -> Array:
    labels, smallest = np.zeros(len(X), dtype=int), np.inf
    for i, row in enumerate(np.asarray(squared_distances(X, centers))):
        for j, distance in enumerate(row):
            if distance < smallest:
                smallest, labels[i] = distance, j
    return labels


@exercise.mistake(
    "These centres are nearest by the sum of absolute differences, which is another distance. "
    "Square the differences before you add them.",
    code=ABSOLUTE,
)
def manhattan(X: Array, centers: Array) -> Array:
    return np.abs(X[:, None] - centers).sum(axis=2).argmin(axis=1)


@exercise.mistake(
    "A point that is equally near two centres gets two labels. Give each point exactly one."
)
def keeps_both_sides_of_a_tie(X: Array, centers: Array) -> Array:
    table = np.asarray(squared_distances(X, centers))
    return np.where(table == table.min(axis=1, keepdims=True))[1]


@exercise.mistake(
    "Each point gets the last centre that beats centre 0, which need not be the nearest. "
    "When you find a nearer centre, record its distance as the smallest so far."
)
def compares_with_the_first(X: Array, centers: Array) -> Array:
    table = np.asarray(squared_distances(X, centers))
    return [max(np.flatnonzero(row < row[0]), default=0) for row in table]


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, centers: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    return ((X[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1)


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(X: Array, centers: Array) -> Array:
    labels = np.zeros(len(X), dtype=int)
    for i, point in enumerate(X):
        best = None
        for j, distance in enumerate(((point - centers) ** 2).sum(axis=1)):
            if not best or distance < best:
                best, labels[i] = distance, j
    return labels
