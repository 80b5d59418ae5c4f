import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.squared_distances import squared_distances
from solutions_lib.inputs import GIVEN_ASSIGN, TINY, Array, points, sample, whole_points
from solutions_lib.sentences import IN_FLOAT32, NO_SHIFT


def soft_responsibilities(X: Array, centers: Array, beta: float) -> Array:
    scores = -float(beta) * squared_distances(X, centers)
    scores -= scores.max(axis=1, keepdims=True)
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


def case(name: str, X: Array, centers: Array, beta: float, **settings: Array) -> Case:
    return Case(name, {"X": np.array(X), "centers": np.array(centers), "beta": beta}, **settings)


exercise = Exercise(
    soft_responsibilities,
    hints=[
        "Start from the (n, k) table of squared distances. Each row of the result must add up "
        "to 1.",
        "`np.exp(-800)` is exactly 0. Taking the same number away from a whole row of distances "
        "does not change that row's shares. Which number leaves one weight equal to 1?",
        "Subtract from each row its own smallest distance, using `axis=1, keepdims=True`. "
        "Multiply by `-beta`, take `np.exp`, and divide each row by its sum.",
    ],
    examples=[
        case(
            "four points and three centres",
            [[0.0, 0], [1, 0.5], [2, 2], [3, 0]],
            [[0.0, 1], [2, 0], [3, 2]],
            0.4,
        ),
        case(
            "whole numbers, and a point that is far from both centres",
            [[0, 1], [1, 400], [3, 0]],
            [[0, 0], [1, 0]],
            2,
        ),
        case("a very large beta", [[0.0], [4], [9]], [[1.0], [6], [3.5]], 1e6),
        case(
            "a tie for the nearest centre, and a very large beta", [[3.0]], [[2.0], [9], [4]], 1e6
        ),
        case("beta is 0", [[1.0], [5]], [[0.0], [2], [9]], 0.0),
        case("one centre", [[1.0, 2], [4, 0], [0, 0]], [[1.0, 1]], 0.5),
        case("tiny values", [[1e-24], [2e-24], [4e-24]], [[0.0], [3e-24]], 1e47),
        case("far from the origin", [[10000.1], [10001.3], [10002.7]], [[10000.4], [10002.2]], 0.3),
        case("many points and centres", sample(19, 12, 2), sample(20, 11, 2), 0.01),
        case("a point on a centre, and a very large beta", [[1.0]], [[1.0], [6], [3]], 1e6),
        case("exponentials that all but underflow", [[0.0]], [[27.24], [-27.26]], 1.0),
    ],
    cases=[
        case(
            "five points in the plane",
            points(1, 5, 2).round(1),
            points(2, 3, 2).round(1),
            0.7,
            secret=False,
        ),
        case("more centres and more features", points(3, 9, 5), points(4, 7, 5), 0.25),
        case("as many points as centres, one feature", points(5, 4, 1), points(6, 4, 1), 3.0),
        case("one centre", points(7, 6, 3), points(8, 1, 3), 0.6, weight=0.25),
        case("integer data", whole_points(9, 12, 4), whole_points(10, 3, 4), 0.001),
        case("beta is 0", points(11, 5, 2), points(12, 4, 2), 0.0, weight=0.25),
        case("tiny values", points(13, 9, 2, TINY), points(14, 3, 2, TINY), 8e47),
        case("far from the origin", points(15, 9, 2, 50, 1e4), points(16, 3, 2, 50, 1e4), 8e-5),
        case(
            "no underflow at a very large beta", points(17, 11, 3), points(18, 4, 3), 1e6, weight=2
        ),
        case(
            "no underflow for a point that is far from every centre",
            [[0.5, 0.5], [0.75, -300], [2, 1], [1.5, 250]],
            [[0.0, 0], [1, 0], [2, 0]],
            1.5,
            weight=3,
        ),
        case("points on centres", points(21, 2, 2), points(21, 3, 2), 1e5, weight=0.5),
        case(
            "ties for the nearest centre",
            [[0.0, 0], [1, 0]],
            [[1.0, 0], [0, -1], [1, 0], [2, 2]],
            1e6,
            weight=0.5,
        ),
        case("exponentials that all but underflow", [[1.0]], [[-18.27], [20.26]], 2.0, weight=0.25),
    ],
    may_call=[GIVEN_ASSIGN],
    has_corners=True,
)


@exercise.right
def with_the_row_minimum(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta * (distances - distances.min(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.right
def with_the_expanded_form(X: Array, centers: Array, beta: float) -> Array:
    scores = -beta * ((X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1))
    weights = pd.DataFrame(np.exp(scores - scores.max(axis=1)[:, None]))
    return weights.div(weights.sum(axis=1), axis=0)


@exercise.right
def with_loops(X: Array, centers: Array, beta: float) -> Array:
    import math

    rows = []
    for point in X:
        distances = [math.dist(point, center) ** 2 for center in centers]
        weights = [math.exp(-beta * (distance - min(distances))) for distance in distances]
        rows.append([weight / sum(weights) for weight in weights])
    return rows


@exercise.right
def with_pairs_of_centers(X: Array, centers: Array, beta: float) -> Array:
    distances = np.linalg.norm(X[:, None] - centers, axis=2) ** 2
    with np.errstate(over="ignore"):
        return 1 / np.exp(beta * (distances[:, :, None] - distances[:, None, :])).sum(axis=2)


@exercise.mistake(
    "For a point far from every centre, all the exponentials underflow to 0, leaving 0 / 0. "
    "Shift each row of distances so that its smallest is 0.",
    code=NO_SHIFT,
)
def underflows(X: Array, centers: Array, beta: float) -> Array:
    weights = np.exp(-beta * ((X[:, None] - centers) ** 2).sum(axis=2))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake(
    "A far point's row is all zeros, and should add up to 1. Guarding the division only hides "
    "the underflow: shift each row of distances so that its smallest is 0."
)
def guards_the_division(X: Array, centers: Array, beta: float) -> Array:
    weights = np.exp(-beta * ((X[:, None] - centers) ** 2).sum(axis=2))
    return weights / (weights.sum(axis=1, keepdims=True) + 1e-12)


@exercise.mistake(
    "A far point is shared equally, although one centre is nearer. Giving its weights another "
    "value only hides the underflow: shift each row of distances so that its smallest is 0."
)
def puts_a_floor_under_the_weights(X: Array, centers: Array, beta: float) -> Array:
    weights = np.exp(-beta * ((X[:, None] - centers) ** 2).sum(axis=2)) + 1e-300
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake(
    "One shift for the whole table saves only the point that is nearest to a centre, and other "
    "rows still underflow. Each row needs its own smallest distance taken away."
)
def shifts_the_whole_table(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta * (distances - distances.min()))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake(
    "Some exponentials overflow to infinity, and infinity / infinity is NaN. Shift each row by "
    "its smallest distance, so that no exponent is above 0."
)
def shifts_by_the_farthest(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta * (distances - distances.max(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake(
    "Your columns add up to 1. It is each point that is shared out, so each row should."
)
def normalizes_the_columns(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta * (distances - distances.min(axis=1, keepdims=True)))
    return weights / weights.sum(axis=0)


@exercise.mistake("These are the weights. Divide each row by its sum to turn them into shares.")
def does_not_normalize(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    return np.exp(-beta * (distances - distances.min(axis=1, keepdims=True)))


@exercise.mistake("The exponent holds the distance. It should hold the squared distance.")
def does_not_square(X: Array, centers: Array, beta: float) -> Array:
    distances = np.linalg.norm(X[:, None] - centers, axis=2)
    weights = np.exp(-beta * (distances - distances.min(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake("The farthest centre gets the largest share. Check the sign of the exponent.")
def loses_the_minus_sign(X: Array, centers: Array, beta: float) -> Array:
    scores = beta * ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake("The right shares are in a (k, n) table. `R` has one row per point.")
def transposes(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta * (distances - distances.min(axis=1, keepdims=True)))
    return weights.T / weights.sum(axis=1)


@exercise.mistake(
    "One number per row has the shape (n,), which NumPy lines up with the columns of an (n, k) "
    "table. `keepdims=True` gives it the shape (n, 1)."
)
def loses_an_axis(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta * (distances - distances.min(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1)


@exercise.mistake(
    "The exponent is half what it should be. The 2 of the Gaussian density is already inside "
    "`beta`."
)
def halves_beta(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta / 2 * (distances - distances.min(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake(
    "Farther centres get larger weights, until they overflow. The exponent has the wrong sign."
)
def overflows_without_the_minus_sign(X: Array, centers: Array, beta: float) -> Array:
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(beta * (distances - distances.min(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, centers: Array, beta: float) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    distances = ((X[:, None] - centers) ** 2).sum(axis=2)
    weights = np.exp(-beta * (distances - distances.min(axis=1, keepdims=True)))
    return weights / weights.sum(axis=1, keepdims=True)
