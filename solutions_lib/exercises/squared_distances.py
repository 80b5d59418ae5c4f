import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import TINY, Array, coincidences, points, sample, whole_points
from solutions_lib.sentences import IN_FLOAT32


def squared_distances(X: Array, centers: Array) -> Array:
    differences = np.asarray(X, float)[:, None] - np.asarray(centers, float)
    return np.einsum("ijf,ijf->ij", differences, differences)


def case(name: str, X: Array, centers: Array, secret: bool = True) -> Case:
    return Case(name, {"X": np.array(X), "centers": np.array(centers)}, secret=secret)


exercise = Exercise(
    squared_distances,
    hints=[
        "Start with one point and one centre: subtract them, square each difference, and add up.",
        "Make an array of floats of shape `(n, k)`, and fill entry `[i, j]` from `X[i]` and "
        "`centers[j]`. Two loops are a right answer.",
        "With one loop: `X - centers[j]` has shape `(n, d)`. Square it and sum along `axis=1`, "
        "and you have column j.",
    ],
    examples=[
        case(
            "four points and three centres",
            [[0.0, 0], [3, 4], [1, 5], [6, 2]],
            [[0.0, 0], [1, 2], [5, 7]],
        ),
        case("integer points, three features, one centre", [[1, 2, 3], [4, 0, 7]], [[0.5, 1, 2]]),
        case("integer centres, one feature", [[-0.5], [2.5], [7]], [[-1], [4]]),
        case("one point, tiny values", [[1e-24, 2e-24]], [[0, 0], [4e-24, 6e-24], [1e-24, 5e-24]]),
        case("far from the origin", [[9001.1], [9002.3], [9004.7]], [[9000.2], [9003.9]]),
        case("many points and centres", sample(23, 12, 2), sample(24, 11, 2)),
        case("many features", sample(25, 2, 11), sample(26, 3, 11)),
        case("repeated points and equal centres", *coincidences(1.0)[::2]),
        case("as many centres as points and features", [[1.0, 4], [7, 2]], [[0.0, 3], [5, 9]]),
    ],
    cases=[
        case("five points in the plane", points(1, 5, 2).round(1), [[0, 1], [2, 0.5]], False),
        case("more centres and more features", points(2, 9, 5), points(3, 7, 5)),
        case("as many centres as points and features", points(4, 3, 3), points(5, 3, 3)),
        case("more centres than points", points(6, 1, 3), points(7, 4, 3)),
        case("one feature", points(8, 9, 1), points(9, 3, 1)),
        case("one centre", points(10, 6, 4), points(11, 1, 4)),
        case(
            "points that sit on centres, with repeats",
            points(12, 4, 2)[[0, 1, 3, 1, 2]],
            points(12, 3, 2)[[2, 0, 2, 1]],
        ),
        case("integer points and centres", 100 * whole_points(13, 8, 3), whole_points(14, 2, 3)),
        case("integer points, fractional centres", whole_points(15, 8, 2) // 9, points(16, 3, 2)),
        case("fractional points, integer centres", points(17, 8, 2), whole_points(18, 3, 2) // 9),
        case("tiny values", points(19, 7, 2, TINY), points(20, 4, 2, TINY)),
        case("far from the origin", points(21, 9, 2, 50, 1e4), points(22, 4, 2, 50, 1e4)),
    ],
)


@exercise.right
def with_broadcasting(X: Array, centers: Array) -> Array:
    return ((X[:, None, :] - centers[None, :, :]) ** 2).sum(axis=2)


@exercise.right
def with_lists(X: Array, centers: Array) -> Array:
    return [[sum((x - c) ** 2) for c in centers] for x in X]


@exercise.right
def in_expanded_form(X: Array, centers: Array) -> Array:
    return (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)


@exercise.right
def with_a_table_of_norms(X: Array, centers: Array) -> Array:
    return pd.DataFrame({j: np.linalg.norm(X - c, axis=1) ** 2 for j, c in enumerate(centers)})


@exercise.mistake(
    "These are the distances, not their squares. Leave out the square root, "
    "and remember that `np.linalg.norm` takes one."
)
def not_squared(X: Array, centers: Array) -> Array:
    return np.linalg.norm(X[:, None] - centers, axis=2)


@exercise.mistake(
    "Rows and columns are swapped. The table needs one row per point and one column per centre."
)
def transposed(X: Array, centers: Array) -> Array:
    return np.array([((X - center) ** 2).sum(axis=1) for center in centers])


@exercise.mistake(
    "The differences were added up and then squared, so a positive one cancels a negative one. "
    "Square each first."
)
def squares_the_sum(X: Array, centers: Array) -> Array:
    return (X[:, None] - centers).sum(axis=2) ** 2


@exercise.mistake(
    "These are sums of absolute differences, which is another distance. Square each difference."
)
def manhattan(X: Array, centers: Array) -> Array:
    return np.abs(X[:, None] - centers).sum(axis=2)


@exercise.mistake("The squared differences were averaged over the features. Add them up instead.")
def averages(X: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).mean(axis=2)


@exercise.mistake(
    "There is still one number per feature. Add up the squared differences over the features."
)
def no_sum(X: Array, centers: Array) -> Array:
    return (X[:, None] - centers) ** 2


@exercise.mistake(
    "The sum ran over the centres. Look at the shape of your differences: which axis runs over "
    "the features?"
)
def sums_over_centers(X: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=1)


@exercise.mistake(
    "`X - centers` pairs row i with row i, so it needs as many centres as points. "
    "Every point has to meet every centre."
)
def subtracts_row_by_row(X: Array, centers: Array) -> Array:
    return ((X - centers) ** 2).sum(axis=1)


@exercise.mistake(
    "Your code assumes two features. It has to use all d columns, whether d is 1, 2 or 100."
)
def two_features(X: Array, centers: Array) -> Array:
    return np.array([[(x[0] - c[0]) ** 2 + (x[1] - c[1]) ** 2 for c in centers] for x in X])


@exercise.mistake(
    "With integer points the results lose their decimals. Keep them in an array of floats, "
    "whatever `X` holds."
)
def truncates(X: Array, centers: Array) -> Array:
    table = np.zeros((len(X), len(centers)), dtype=X.dtype)
    table[:] = ((X[:, None] - centers) ** 2).sum(axis=2)
    return table


@exercise.mistake(
    "Only the last feature counts in your result. Does the loop over the features add to the "
    "total, or overwrite it?"
)
def overwrites_the_total(X: Array, centers: Array) -> Array:
    for feature in range(X.shape[1]):
        table = (X[:, None, feature] - centers[:, feature]) ** 2
    return table


@exercise.mistake(
    "In Python `^` is not a power. A square is written `** 2`.",
    code=r"\^",
)
def squares_with_a_caret(X: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ^ 2).sum(axis=2)


@exercise.mistake(
    "Every row holds the last point's distances. Does each point write to a row of its own? "
    "`[row] * n`, for example, is one list n times; `np.zeros((n, k))` has n rows."
)
def repeats_one_list(X: Array, centers: Array) -> Array:
    table = [[0.0] * len(centers)] * len(X)
    for i, point in enumerate(X):
        table[i][:] = ((point - centers) ** 2).sum(axis=1)
    return table


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, centers: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    return ((X[:, None] - centers) ** 2).sum(axis=2)
