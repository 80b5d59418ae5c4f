import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.given import assign_clusters, update_centers
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.cost import GIVEN, cost
from solutions_lib.exercises.squared_distances import squared_distances
from solutions_lib.inputs import Array
from solutions_lib.scenes import HIDDEN, VISIBLE, Scene
from solutions_lib.sentences import BIG_NUMBER, IN_FLOAT32, ZERO_AS_UNSET


def nearest_cost(X: Array, centers: Array) -> Array:
    return squared_distances(X, centers).min(axis=1).sum()


def case(scene: Scene) -> Case:
    return scene.case({"X": scene.X, "centers": scene.centers})


def tie(name: str, X: Array, centers: Array) -> Case:
    return Case(name, {"X": np.array(X, float), "centers": np.array(centers, float)})


exercise = Exercise(
    nearest_cost,
    hints=[
        "There are no labels this time. Which centre does each point pay for?",
        "One way: for each point, find its squared distance to every centre and keep the smallest.",
        "A shorter way: the given `assign_clusters` returns the labels of the nearest centres, "
        "and your `cost` already knows what to do with labels.",
    ],
    examples=[
        *map(case, VISIBLE),
        tie("a point midway between two centres", [[0], [3], [7]], [[1], [5]]),
    ],
    cases=[
        *map(case, HIDDEN),
        tie(
            "points that are equally near two centres",
            [[2, 0], [2, 5], [-1, 1], [6, 6], [2, -3]],
            [[0, 0], [4, 0], [7, 7]],
        ),
    ],
    may_call=GIVEN,
    has_corners=True,
)


@exercise.right
def with_cost(X: Array, centers: Array) -> Array:
    return cost(X, assign_clusters(X, centers), centers)


@exercise.right
def with_broadcasting(X: Array, centers: Array) -> Array:
    return (np.linalg.norm(X[:, None] - centers, axis=2).min(axis=1) ** 2).sum()


@exercise.right
def with_plain_python(X: Array, centers: Array) -> Array:
    import math

    return sum(min(math.dist(point, center) for center in centers) ** 2 for point in X)


@exercise.right
def in_expanded_form(X: Array, centers: Array) -> Array:
    squares = (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)
    return squares.min(axis=1).sum()


@exercise.mistake("This is the mean of the squared distances. The cost J is their sum.")
def takes_the_mean(X: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2).min(axis=1).mean()


@exercise.mistake("You added up plain distances. The cost adds up squared ones.")
def does_not_square(X: Array, centers: Array) -> Array:
    return np.linalg.norm(X[:, None] - centers, axis=2).min(axis=1).sum()


@exercise.mistake(
    "You took each centre's nearest point. The cost takes each point's nearest centre: "
    "which axis runs over the centres?"
)
def along_the_wrong_axis(X: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2).min(axis=0).sum()


@exercise.mistake(
    "You added up the numbers of the nearest centres. `argmin` says where the smallest value is; "
    "the cost needs the value itself."
)
def adds_up_labels(X: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2).argmin(axis=1).sum()


@exercise.mistake(
    "This is the smallest squared distance of all. Each point has a smallest one of its own, "
    "and the cost adds those up."
)
def takes_one_minimum(X: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2).min()


@exercise.mistake(
    "You sent all the points to the same centre. Take the minimum for each point first, and add "
    "up afterwards."
)
def sums_before_choosing(X: Array, centers: Array) -> Array:
    return min(((X - center) ** 2).sum() for center in centers)


@exercise.mistake(
    "This is the cost after an update. Measure to `centers` as they are given, without moving them."
)
def updates_first(X: Array, centers: Array) -> Array:
    labels = assign_clusters(X, centers)
    return cost(X, labels, update_centers(X, labels, centers))


@exercise.mistake(
    "With huge distances your result is too small. If your running minimum starts at a big number, "
    "a real distance can be bigger still: start at infinity, `np.inf`.",
    code=BIG_NUMBER,
)
def starts_at_a_big_number(X: Array, centers: Array) -> Array:
    total = 0.0
    for point in X:
        smallest = 1e9
        for center in centers:
            smallest = min(smallest, ((point - center) ** 2).sum())
        total += smallest
    return total


@exercise.mistake("A point that is equally near two centres was counted twice. It pays only once.")
def counts_ties_twice(X: Array, centers: Array) -> Array:
    squares = ((X[:, None] - centers) ** 2).sum(axis=2)
    return squares[squares == squares.min(axis=1, keepdims=True)].sum()


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, centers: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    return ((X[:, None] - centers) ** 2).sum(axis=2).min(axis=1).sum()


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(X: Array, centers: Array) -> Array:
    labels = np.zeros(len(X), dtype=int)
    for i, point in enumerate(X):
        best = None
        for j, distance in enumerate(((point - centers) ** 2).sum(axis=1)):
            if not best or distance < best:
                best, labels[i] = distance, j
    return cost(X, labels, centers)
