import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import (
    FAR,
    GIVEN_ASSIGN,
    TINY,
    Array,
    coincidences,
    far,
    points,
    sample,
    whole_points,
)
from solutions_lib.sentences import IN_FLOAT32, SMALL_NUMBER


def soft_update(X: Array, R: Array, centers: Array) -> Array:
    shares = np.asarray(R, float).T
    totals = shares.sum(axis=1, keepdims=True)
    sums = shares @ np.asarray(X, float)
    return np.divide(sums, totals, out=np.array(centers, float), where=totals > 0)


def case(name: str, X: Array, R: Array, centers: Array, secret: bool = True) -> Case:
    args = {"X": np.array(X), "R": np.array(R, float), "centers": np.array(centers)}
    return Case(name, args, secret=secret)


def shares(n: int, *sizes: float) -> Array:
    """Rows that add up to 1, with columns roughly in the proportions of `sizes`."""
    weights = np.random.default_rng(n).uniform(size=(n, len(sizes))) ** 2 * sizes
    return weights / weights.sum(axis=1, keepdims=True)


def coinciding(scale: float) -> Case:
    X, labels, centers = coincidences(scale)
    name = "repeated points with different shares, and a mean at the origin"
    return case(name, X, np.eye(3)[labels], centers)


exercise = Exercise(
    soft_update,
    hints=[
        "Work on one centre at a time. Column j of `R` says how much each point counts for it.",
        "A weighted mean multiplies each row of `X` by its weight, adds the rows up, and divides "
        "by the sum of the weights. `R[:, j] @ X` does the first two steps.",
        "Start from `centers.astype(float)`, and replace row j only if `R[:, j].sum() > 0`.",
    ],
    examples=[
        case(
            "four points shared between two centres",
            [[0.0, 1, 2], [4, 0, 2], [8, 6, 0], [2, 2, 6]],
            [[1, 0], [0.75, 0.25], [0.25, 0.75], [0.4, 0.6]],
            [[1.0, 1, 1], [5, 5, 5]],
        ),
        case(
            "whole numbers, and a centre with no share of any point",
            [[1], [2], [7], [10]],
            [[1, 0, 0], [1, 0, 0], [0, 0, 1], [0, 0, 1]],
            [[0], [50], [9]],
        ),
        case(
            "a centre whose shares are tiny, 1e-200 and 3e-200, but not 0",
            [[2.0], [6], [1]],
            [[1, 1e-200], [1, 3e-200], [1, 0]],
            [[3.0], [40]],
        ),
        case("one centre", [[1.0, 2], [4, 0], [1, 7]], [[1], [1], [1]], [[0.0, 0]]),
        case("tiny values", [[1e-24], [-4e-24]], [[1, 0], [1, 0]], [[0], [-5e-24]]),
        case(
            "far from the origin", far(0.03, 2.28), [[0.2, 0, 0.8], [0.9, 0, 0.1]], far(0, 1.53, 2)
        ),
        case(
            "many points and centres", sample(21, 12, 2), shares(12, *[1] * 11), sample(22, 11, 2)
        ),
        case("many features", sample(23, 2, 11), [[1], [1]], sample(24, 1, 11)),
        coinciding(1.0),
    ],
    cases=[
        case(
            "five points in the plane",
            points(1, 5, 2).round(1),
            [[0.1, 0.9], [0.7, 0.3], [0.8, 0.2], [0.4, 0.6], [1, 0]],
            points(2, 2, 2).round(1),
            secret=False,
        ),
        case("more centres and features", points(3, 9, 4), shares(9, *[1] * 7), points(4, 7, 4)),
        case("n, k and d all equal", points(5, 3, 3), shares(3, 1, 2, 3), points(6, 3, 3)),
        case("one feature", points(7, 9, 1), shares(9, 1, 1, 1), points(8, 3, 1)),
        case("one centre", points(9, 6, 3), shares(6, 1), points(10, 1, 3)),
        case("integer data", whole_points(11, 12, 4), shares(12, 1, 2), whole_points(12, 2, 4)),
        case("a centre with no share", points(13, 8, 2), shares(8, 1, 0, 1, 0), points(14, 4, 2)),
        case(
            "a centre with tiny shares", points(15, 7, 2), shares(7, 1e-90, 1, 1), points(16, 3, 2)
        ),
        case("tiny values", points(17, 10, 3, TINY), shares(10, 1, 1), points(18, 2, 3, TINY)),
        case(
            "far from the origin",
            points(19, 4, 2, 50, FAR),
            shares(4, 1, 0, 4),
            points(20, 3, 2, 50, FAR),
        ),
        coinciding(-2.5),
    ],
    may_call=[GIVEN_ASSIGN],
    has_corners=True,
)


@exercise.right
def with_average(X: Array, R: Array, centers: Array) -> Array:
    return [
        np.average(X, axis=0, weights=column) if column.any() else center
        for column, center in zip(R.T, centers, strict=True)
    ]


@exercise.right
def with_a_product(X: Array, R: Array, centers: Array) -> Array:
    totals = R.sum(axis=0)[:, None]
    with np.errstate(invalid="ignore"):
        return np.where(totals == 0, centers, R.T @ X / totals)


@exercise.right
def with_loops(X: Array, R: Array, centers: Array) -> Array:
    moved = centers.tolist()
    for j in range(len(centers)):
        total = sum(row[j] for row in R)
        if total > 0:
            for feature in range(X.shape[1]):
                moved[j][feature] = sum(R[i, j] * X[i, feature] for i in range(len(X))) / total
    return moved


@exercise.right
def with_pandas(X: Array, R: Array, centers: Array) -> Array:
    table = pd.DataFrame(R)
    return ((table / table.sum()).T @ pd.DataFrame(X)).fillna(pd.DataFrame(centers))


@exercise.mistake(
    "A centre with no share of any point became NaN, as 0 / 0 does. It should stay where it was."
)
def divides_by_zero(X: Array, R: Array, centers: Array) -> Array:
    return R.T @ X / R.sum(axis=0)[:, None]


@exercise.mistake(
    "A centre with no share of any point jumped to the origin. It should stay where it was."
)
def sends_it_to_the_origin(X: Array, R: Array, centers: Array) -> Array:
    totals = R.sum(axis=0)[:, None]
    return R.T @ X / np.where(totals > 0, totals, 1)


@exercise.mistake(
    "Centres with little or no share were dragged to the origin, as happens when the divisor is "
    "padded with a small number. Divide by the true total, and treat a total of 0 separately.",
    code=SMALL_NUMBER,
)
def pads_the_divisor(X: Array, R: Array, centers: Array) -> Array:
    return R.T @ X / (R.sum(axis=0)[:, None] + 1e-12)


@exercise.mistake(
    "A centre with tiny shares did not move. Their weighted mean is as good as any other: "
    "only a total of exactly 0 keeps the old centre.",
    code=SMALL_NUMBER + r"|round\(",
)
def takes_tiny_for_zero(X: Array, R: Array, centers: Array) -> Array:
    totals = R.sum(axis=0)[:, None]
    return np.where(np.isclose(totals, 0), centers, R.T @ X / totals)


@exercise.mistake(
    "The weighted sums were divided by the number of points. "
    "A weighted mean divides by the sum of its weights."
)
def divides_by_n(X: Array, R: Array, centers: Array) -> Array:
    return np.where(R.any(axis=0)[:, None], R.T @ X / len(X), centers)


@exercise.mistake("These are the weighted sums. Divide each by the sum of its weights.")
def sums_only(X: Array, R: Array, centers: Array) -> Array:
    return np.where(R.any(axis=0)[:, None], R.T @ X, centers)


@exercise.mistake(
    "Each point went wholly to its likeliest centre, which is the hard update. "
    "Here every point pulls on every centre, in proportion to its share."
)
def hardens(X: Array, R: Array, centers: Array) -> Array:
    labels, moved = R.argmax(axis=1), centers.astype(float)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


@exercise.mistake(
    "The new centres lost their decimals. A copy of `centers` holds integers when `centers` "
    "does: make yours an array of floats."
)
def truncates(X: Array, R: Array, centers: Array) -> Array:
    moved = centers.copy()
    for j in np.flatnonzero(R.any(axis=0)):
        moved[j] = R[:, j] @ X / R[:, j].sum()
    return moved


@exercise.mistake(
    "You wrote the means into the caller's `centers`, which also cuts off their decimals if it "
    "holds integers. Fill a new array of floats."
)
def writes_into_the_centers(X: Array, R: Array, centers: Array) -> Array:
    for j in np.flatnonzero(R.any(axis=0)):
        centers[j] = R[:, j] @ X / R[:, j].sum()
    return centers


@exercise.mistake(
    "The k totals have the shape (k,), which NumPy lines up with the features of a (k, d) table. "
    "Give them the shape (k, 1)."
)
def loses_an_axis(X: Array, R: Array, centers: Array) -> Array:
    moved, shared = centers.astype(float), R.any(axis=0)
    moved[shared] = (R.T @ X)[shared] / R.sum(axis=0)[shared]
    return moved


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, R: Array, centers: Array) -> Array:
    moved = centers.astype(np.float32)
    for j in np.flatnonzero(R.any(axis=0)):
        moved[j] = R[:, j] @ X / R[:, j].sum()
    return moved


@exercise.mistake(
    "Each centre is the weighted mean of only those points whose largest share it has. Every point "
    "pulls on every centre, however small its share."
)
def counts_only_its_own_points(X: Array, R: Array, centers: Array) -> Array:
    shares = R * np.eye(len(centers))[R.argmax(axis=1)]
    moved = centers.astype(float)
    for j in np.flatnonzero(shares.any(axis=0)):
        moved[j] = shares[:, j] @ X / shares[:, j].sum()
    return moved
