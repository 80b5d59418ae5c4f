import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import Array, points, sample, whole_points
from solutions_lib.sentences import IN_FLOAT32, SMALL_NUMBER


def standardize(X: Array) -> Array:
    # Measured from its first value, a constant column is exactly 0, with no rounding left over.
    shifted = np.asarray(X, float) - np.asarray(X, float)[0]
    spreads = shifted.std(axis=0)
    return (shifted - shifted.mean(axis=0)) / np.where(spreads > 0, spreads, 1)


def case(name: str, X: Array, secret: bool = True) -> Case:
    return Case(name, {"X": np.array(X)}, secret=secret)


exercise = Exercise(
    standardize,
    hints=[
        "`X.mean(axis=0)` and `X.std(axis=0)` give one number per column, and broadcasting "
        "applies them to every row.",
        "A column is constant when its smallest and largest values are equal. That test is "
        "exact, whereas its computed standard deviation may be 1e-17 and not 0.",
        "Start from `np.zeros(X.shape)`, and fill in only the columns that are not constant.",
    ],
    examples=[
        case("two columns in different units", [[1.0, 100], [2, 700], [3, 700], [10, 100]]),
        case("whole numbers, with a constant column", [[1, 5], [2, 5], [6, 5]]),
        case("a constant column whose mean is rounded", [[0.1, 4], [0.1, 0], [0.1, 5]]),
        case("one column of tiny values", [[1e-10], [2e-10], [6e-10]]),
        case("far tinier values", [[1e-30], [2e-30], [6e-30]]),
        case("far from the origin", [[10000.1], [10000.9], [10002.3]]),
        case(
            "many rows and columns, one of them all zeros",
            np.insert(sample(11, 12, 10), 3, 0, axis=1),
        ),
        case("a column that begins at its mean, which is 0", [[0.0], [-3], [1], [2]]),
        case("one row", [[3.0, -1]]),
        case("a negative constant, and a column of -2 and 2", [[-0.1, 2], [-0.1, -2], [-0.1, 2]]),
        case("a column whose standard deviation is 1", [[3.0, 8], [5, 0]]),
    ],
    cases=[
        case("five rows", points(1, 5, 2).round(1), secret=False),
        case("columns in very different units", points(2, 9, 4) * [0.01, 1, 50, 3000] + 7),
        case("as many rows as columns", points(3, 4, 4)),
        case("one column, whose mean is 0", [[0], [2.5], [-7], [4], [0.5]]),
        case("integer data", whole_points(5, 12, 3)),
        case("a constant column", np.insert(points(6, 8, 2), 1, 3.0, axis=1)),
        case("a constant column whose mean is rounded", np.insert(points(7, 7, 2), 2, 0.7, axis=1)),
        case("tiny values", points(8, 11, 2) * [4e-10, 3e-30]),
        case("columns that begin and end alike", points(10, 5, 2)[[0, 0, 1, 2, 3, 4, 0]]),
        case("far from the origin", points(9, 13, 3, scale=50, offset=1e4)),
        case(
            "a negative constant, and a column of signs", np.c_[[-0.7] * 7, [1, -1, 1, 1, -1, 1, 1]]
        ),
        case("a column whose standard deviation is 1", [[6, 9], [4, 3], [4, 2], [6, 1]]),
    ],
    has_corners=True,
)


@exercise.right
def with_a_mask(X: Array) -> Array:
    varies = X.min(axis=0) < X.max(axis=0)
    scaled = np.zeros(X.shape)
    scaled[:, varies] = (X - X.mean(axis=0))[:, varies] / X.std(axis=0)[varies]
    return scaled


@exercise.right
def with_loops(X: Array) -> Array:
    import statistics

    columns = []
    for column in X.T.tolist():
        mean, spread = statistics.mean(column), statistics.pstdev(column)
        columns.append([(value - mean) / spread if spread else 0 for value in column])
    return list(zip(*columns, strict=True))


@exercise.right
def with_pandas(X: Array) -> Array:
    table = pd.DataFrame(X)
    scaled = (table - table.mean()) / table.std(ddof=0)
    scaled.loc[:, table.nunique() == 1] = 0
    return scaled


@exercise.right
def with_a_relative_threshold(X: Array) -> Array:
    means, spreads = X.mean(axis=0), X.std(axis=0)
    spreads[spreads <= 1e-12 * np.abs(means)] = 1
    return (X - means) / spreads


@exercise.mistake(
    "A constant column became NaN, as it does when divided by its spread of 0. Such a column "
    "should become zeros."
)
def divides_by_zero(X: Array) -> Array:
    return (X - X.mean(axis=0)) / X.std(axis=0)


@exercise.mistake(
    "Rounding gave a constant column a standard deviation near 1e-17, not 0, so it did not become "
    "zeros. Ask whether the column's values are all equal."
)
def trusts_an_exact_zero(X: Array) -> Array:
    spreads = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spreads == 0, 1, spreads)


@exercise.mistake(
    "A column of tiny values was taken for a constant one. No fixed threshold suits every unit: "
    "ask whether the column's values are all equal.",
    code=SMALL_NUMBER,
)
def takes_tiny_for_constant(X: Array) -> Array:
    spreads = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(np.isclose(spreads, 0), np.inf, spreads)


@exercise.mistake(
    "A small number added to the divisor spoils columns whose own values are small. "
    "Divide by the true standard deviation, and treat constant columns separately."
)
def pads_the_divisor(X: Array) -> Array:
    return (X - X.mean(axis=0)) / (X.std(axis=0) + 1e-8)


@exercise.mistake(
    "This standard deviation divides by n - 1, as pandas does unless you pass `ddof=0`. "
    "Here it divides by n."
)
def divides_by_n_minus_one(X: Array) -> Array:
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), np.inf)


@exercise.mistake(
    "One mean and one standard deviation were used for the whole table. "
    "Each column needs its own: which axis runs over the rows?"
)
def treats_the_table_as_one(X: Array) -> Array:
    return (X - X.mean()) / X.std()


@exercise.mistake("The columns were divided by their variance. Divide by its square root.")
def divides_by_the_variance(X: Array) -> Array:
    return (X - X.mean(axis=0)) / np.where(np.ptp(X, axis=0) > 0, X.var(axis=0), np.inf)


@exercise.mistake("The spreads are right, but the means are not 0. Subtract each column's mean.")
def does_not_center(X: Array) -> Array:
    return X / np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)


@exercise.mistake(
    "The result lost its decimals. An array made like `X` holds integers when `X` does: "
    "make yours an array of floats."
)
def truncates(X: Array) -> Array:
    scaled = np.zeros_like(X)
    for j in np.flatnonzero(np.ptp(X, axis=0)):
        scaled[:, j] = (X[:, j] - X[:, j].mean()) / X[:, j].std()
    return scaled


@exercise.mistake(
    "Your code fails only on the tiniest values. However small a threshold is, some column varies "
    "by less: ask whether its values are all equal.",
    code=SMALL_NUMBER,
)
def has_a_small_threshold(X: Array) -> Array:
    spreads = X.std(axis=0)
    return (X - X.mean(axis=0)) / np.where(spreads < 1e-12, np.inf, spreads)


@exercise.mistake("A constant column kept its values. It should become zeros.")
def keeps_constant_columns(X: Array) -> Array:
    return np.where(np.ptp(X, axis=0) > 0, (X - X.mean(axis=0)) / X.std(axis=0), X)


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array) -> Array:
    X = X.astype(np.float32)
    return np.where(np.ptp(X, axis=0) > 0, (X - X.mean(axis=0)) / X.std(axis=0), 0)
