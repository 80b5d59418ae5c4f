import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.inputs import TINY, Array, points, sample, whole_points, with_copies
from solutions_lib.sentences import IN_FLOAT32


def distance_ratios(X: Array) -> Array:
    X = np.asarray(X, float)
    distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)
    return distances[:, 1] / distances[:, -1]


def case(name: str, X: Array, secret: bool = True) -> Case:
    return Case(name, {"X": np.array(X)}, secret=secret)


exercise = Exercise(
    distance_ratios,
    hints=[
        "Take one point at a time. `X - X[i]` holds its differences from all the points.",
        "One of those distances is from the point to itself. Leave out that one by its position, "
        "not by its value: a copy of the point is also at distance 0, and it counts.",
        "Sort the distances from point i. The first is to itself, the second is to its nearest "
        "neighbour, and the last is to the farthest point.",
    ],
    examples=[
        case("four points in a plane", [[0.0, 0], [3, 4], [3, 0], [-5, 12]]),
        case("whole numbers, with a repeated point", [[1, 2], [4, 6], [1, 2], [9, 8]]),
        case("one feature", [[0.5], [-1.5], [8.5]]),
        case("two close pairs", [[0.0], [0.13], [9.7], [9.91]]),
        case("two points", [[1.0, 2, 3], [0, 5, 1]]),
        case("tiny values", TINY * np.array([[1.0], [2], [6]])),
        case("huge values", [[1e12], [2e12], [6e12]]),
        case("far from the origin", [[10000.1], [10000.9], [10002.3]]),
        case("many points and features", sample(1, 12, 14)),
        case("repeated points with decimals", with_copies(12, 26, 9)),
        # `np.partition` may sort a row of up to 256 values completely, which hides its misuse.
        *twinned(case("260 points", np.c_[1:261] ** 2 % 523)),
    ],
    cases=[
        case("five points", sample(2, 5, 2), secret=False),
        case("more features than points", points(3, 7, 40)),
        case("as many features as points", points(4, 5, 5)),
        case("260 points with one feature", points(5, 260, 1)),
        case("two points", points(6, 2, 4)),
        case("integer data", whole_points(7, 9, 3)),
        case("repeated points", whole_points(8, 5, 3)[[0, 1, 2, 1, 3, 4, 1]].astype(float)),
        case("tiny values", points(9, 6, 3, scale=TINY)),
        case("huge values", points(10, 6, 3, scale=1e12)),
        case("far from the origin", points(11, 6, 4, offset=1e4)),
        Case("repeated points with decimals", {"X": with_copies(13, 26, 9)}, weight=0.25),
    ],
    has_corners=True,
)


@exercise.right
def one_point_at_a_time(X: Array) -> Array:
    ratios = np.zeros(len(X))
    for i in range(len(X)):
        distances = np.sqrt(((np.delete(X, i, axis=0) - X[i]) ** 2).sum(axis=1))
        ratios[i] = distances.min() / distances.max()
    return ratios


@exercise.right
def with_plain_python(X: Array) -> Array:
    import math

    rows, ratios = X.tolist(), []
    for i, x in enumerate(rows):
        distances = [math.dist(x, y) for j, y in enumerate(rows) if j != i]
        ratios.append(min(distances) / max(distances))
    return ratios


@exercise.right
def with_the_expanded_square(X: Array) -> Array:
    lengths = (X**2.0).sum(axis=1)
    squared = np.maximum(lengths[:, None] - 2 * X @ X.T + lengths, 0)
    farthest = squared.max(axis=1)
    np.fill_diagonal(squared, np.inf)
    return np.sqrt(squared.min(axis=1) / farthest)


@exercise.right
def with_pandas(X: Array) -> Array:
    distances = pd.DataFrame(np.linalg.norm(X[:, None] - X, axis=2))
    others = distances.mask(np.eye(len(X), dtype=bool))
    return others.min() / others.max()


@exercise.mistake(
    "Every ratio is 0. Leave out the distance from a point to itself, or it is the smallest. If "
    "you hid it with `np.inf`, it became the largest: find the largest first.",
    code=r"/|divide",
)
def counts_the_point_itself(X: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    return distances.min(axis=1) / distances.max(axis=1)


@exercise.mistake("These are ratios of squared distances. Take the square root.")
def leaves_them_squared(X: Array) -> Array:
    squared = np.sort(((X[:, None] - X) ** 2).sum(axis=2), axis=1)
    return squared[:, 1] / squared[:, -1]


@exercise.mistake(
    "A repeated point has a neighbour at distance 0, and you left that neighbour out. "
    "Leave out only the point itself, by its position."
)
def drops_every_zero(X: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    return np.array([row[row > 0].min() / row.max() for row in distances])


@exercise.mistake("The fraction is upside down. Divide the nearest distance by the farthest.")
def is_upside_down(X: Array) -> Array:
    distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)
    return distances[:, -1] / distances[:, 1]


@exercise.mistake(
    "You divided by the largest distance in the whole table. Each point has its own farthest "
    "point: take the maximum of each row."
)
def divides_by_the_diameter(X: Array) -> Array:
    distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)
    return distances[:, 1] / distances.max()


@exercise.mistake("This is the mean of the ratios. Return one ratio for each point.")
def averages(X: Array) -> Array:
    distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)
    return np.mean(distances[:, 1] / distances[:, -1])


@exercise.mistake(
    "These are Manhattan distances. Square the differences, add them, and then take the root."
)
def adds_absolute_differences(X: Array) -> Array:
    distances = np.sort(np.abs(X[:, None] - X).sum(axis=2), axis=1)
    return distances[:, 1] / distances[:, -1]


@exercise.mistake(
    "Your ratios are too small on tiny values, as they are when a small number is added to the "
    "divisor. None is needed: the farthest point is never at distance 0."
)
def pads_the_divisor(X: Array) -> Array:
    distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)
    return distances[:, 1] / (distances[:, -1] + 1e-12)


@exercise.mistake(
    "Your code fails on whole numbers. An array of integers can hold neither `np.inf` nor a "
    "fraction: begin with `X = X.astype(float)`."
)
def stays_in_integers(X: Array) -> Array:
    squared = ((X[:, None] - X) ** 2).sum(axis=2)
    farthest = squared.max(axis=1)
    squared[range(len(X)), range(len(X))] = np.inf
    return np.sqrt(squared.min(axis=1) / farthest)


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array) -> Array:
    X = X.astype(np.float32)
    distances = np.sort(np.linalg.norm(X[:, None] - X, axis=2), axis=1)
    return distances[:, 1] / distances[:, -1]
