from dataclasses import replace

import numpy as np

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.cost import GIVEN, cost
from solutions_lib.exercises.responsibilities import responsibilities
from solutions_lib.exercises.squared_distances import squared_distances
from solutions_lib.inputs import TINY, Array, coincidences
from solutions_lib.scenes import HIDDEN, VISIBLE, Scene
from solutions_lib.sentences import IN_FLOAT32


def responsibility_cost(X: Array, R: Array, centers: Array) -> Array:
    return np.einsum("ij,ij->", np.asarray(R, float), squared_distances(X, centers))


def whole(scene: Scene) -> Case:
    R = responsibilities(scene.labels, len(scene.centers))
    return Case(scene.name, {"X": scene.X, "R": R, "centers": scene.centers}, secret=scene.secret)


def shared(scene: Scene) -> Case:
    n, k = len(scene.X), len(scene.centers)
    R = np.random.default_rng(n).dirichlet(np.ones(k), size=n)
    args = {"X": scene.X, "R": R, "centers": scene.centers}
    return Case(f"fractional responsibilities: {scene.name}", args, weight=1.5)


def slight(name: str, position: float, share: float, distant: float = 1e9) -> Case:
    """The share is small, but its term is about as large as the other."""
    X, centers = np.array([[position]]), np.array([[0], [distant]])
    return Case(name, {"X": X, "R": np.array([[1 - share, share]]), "centers": centers})


def equal_shares(scale: float) -> Case:
    X, _, centers = coincidences(scale)
    R = np.array([[5, 5, 0], [3, 0, 7], [2, 2, 6], [4, 4, 2], [0, 10, 0], [1, 8, 1]]) / 10
    return Case("equal shares, and equal distances", {"X": X, "R": R, "centers": centers})


exercise = Exercise(
    responsibility_cost,
    hints=[
        "The formula has one term for every pair of a point `i` and a cluster `j`. "
        "Two loops can follow it to the letter.",
        "The term is `R[i, j]` times the squared distance from `X[i]` to `centers[j]`. Multiply "
        "by the responsibility, rather than testing it: it may be 0.25.",
        "Without loops: build the (n, k) table of squared distances, as in assignment 02. "
        "It has the shape of `R`, so multiply the two entry by entry and sum everything.",
    ],
    examples=[
        whole(VISIBLE[0]),
        Case(
            "points shared between clusters",
            {
                "X": np.array([[0], [3], [5]]),
                "R": np.array([[1, 0], [0.25, 0.75], [0.0004, 0.9996]]),
                "centers": np.array([[1], [6]]),
            },
        ),
        *map(whole, VISIBLE[1:]),
        slight("a tiny share of a very distant centre", 1, 1.234567e-18),
        slight("a share that is too small for float32", TINY, 2e-48, 1.0),
        equal_shares(1.0),
    ],
    cases=[
        *map(whole, HIDDEN[:9]),
        *(shared(scene) for scene in HIDDEN[1:] if len(scene.centers) > 1),
        slight("a tiny share of a very distant centre", -2.5, 7.654321e-18),
        replace(slight("a far tinier share", -3 * TINY, 5e-48, 2.0), weight=0.25),
        equal_shares(-2.5),
    ],
    may_call=GIVEN,
    has_corners=True,
)


@exercise.right
def with_broadcasting(X: Array, R: Array, centers: Array) -> Array:
    return (R * ((X[:, None] - centers) ** 2).sum(axis=2)).sum()


@exercise.right
def with_two_loops(X: Array, R: Array, centers: Array) -> Array:
    total = 0
    for i in range(len(X)):
        for j in range(len(centers)):
            total += R[i][j] * np.linalg.norm(X[i] - centers[j]) ** 2
    return total


@exercise.right
def column_by_column(X: Array, R: Array, centers: Array) -> Array:
    return sum(R[:, j] @ ((X - center) ** 2).sum(axis=1) for j, center in enumerate(centers))


@exercise.right
def as_a_trace_in_expanded_form(X: Array, R: Array, centers: Array) -> Array:
    squares = (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)
    return np.trace(R.T @ squares)


@exercise.mistake(
    "You gave each point wholly to the cluster with its largest responsibility. "
    "A shared point pays a part of its squared distance to every centre."
)
def hardens(X: Array, R: Array, centers: Array) -> Array:
    return cost(X, R.argmax(axis=1), centers)


@exercise.mistake(
    "Only responsibilities equal to 1 count in your result. "
    "`R` may hold fractions: multiply by it, instead of testing it or making integers of it."
)
def skips_fractions(X: Array, R: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2)[R == 1].sum()


@exercise.mistake(
    "Every responsibility above 0 counts in full in your result. "
    "One of 0.25 should bring in a quarter of the squared distance."
)
def uses_r_as_a_mask(X: Array, R: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2)[R > 0].sum()


@exercise.mistake(
    "The responsibilities were squared along with the distances. "
    "Square the distance first, then multiply by `R`."
)
def squares_r(X: Array, R: Array, centers: Array) -> Array:
    return ((R * np.linalg.norm(X[:, None] - centers, axis=2)) ** 2).sum()


@exercise.mistake(
    "This measures each point to a blend of the centres, as `X - R @ centers` does. Measure it to "
    "each real centre, and blend the squared distances."
)
def blends_the_centres(X: Array, R: Array, centers: Array) -> Array:
    return ((X - R @ centers) ** 2).sum()


@exercise.mistake("You weighted plain distances. The cost weights squared ones.")
def does_not_square(X: Array, R: Array, centers: Array) -> Array:
    return (R * np.linalg.norm(X[:, None] - centers, axis=2)).sum()


@exercise.mistake("This is the cost per point. J is the sum: do not divide by n.")
def takes_the_mean(X: Array, R: Array, centers: Array) -> Array:
    return (R * ((X[:, None] - centers) ** 2).sum(axis=2)).sum() / len(X)


@exercise.mistake(
    "Every squared distance counts in full in your result, as if `R` were all ones. "
    "Multiply each by its own entry of `R`: that is `*`, and not the matrix product `@`."
)
def takes_a_matrix_product(X: Array, R: Array, centers: Array) -> Array:
    return (R.T @ ((X[:, None] - centers) ** 2).sum(axis=2)).sum()


@exercise.mistake(
    "You measured each point to its nearest centre. Here `R` decides what each point pays for."
)
def ignores_r(X: Array, R: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2).min(axis=1).sum()


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, R: Array, centers: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    return (R * ((X[:, None] - centers) ** 2).sum(axis=2)).sum()
