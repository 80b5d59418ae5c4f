import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.many_dimensions import same_projection
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import TINY, Array, points
from solutions_lib.sentences import IN_FLOAT32


def pca(X: Array, m: int) -> tuple[Array, Array]:
    centered = X - np.mean(X, axis=0)
    axes = np.linalg.svd(centered, full_matrices=False)[2][:m]
    # The stored examples must not depend on the signs that one machine's library chooses.
    axes *= np.sign(axes[range(m), np.abs(axes).argmax(axis=1)])[:, None]
    return axes, centered @ axes.T


def cloud(seed: int, n: int, d: int) -> Array:
    """Points with mean 0 and tilted axes. Each axis has 0.6 times the spread of the one before."""
    X = points(seed, n, d)
    left, _, right = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    rank = min(n - 1, d)
    return np.sqrt(n) * left[:, :rank] * 0.6 ** np.arange(rank) @ right[:rank]


def case(name: str, X: Array, m: int, secret: bool = True) -> Case:
    return Case(name, {"X": np.array(X), "m": m}, secret=secret)


exercise = Exercise(
    pca,
    hints=[
        "There are three steps: subtract the mean of each column, find the axes, and take the dot "
        "product of each centred point with each axis.",
        "`values, vectors = np.linalg.eigh(cov)` lists the eigenvalues from the smallest to the "
        "largest. The eigenvector for `values[j]` is the column `vectors[:, j]`.",
        "With `cov = centered.T @ centered / n`, the axes are the last m columns of `vectors`. "
        "Transpose them to make them rows. Then `Z` is one matrix product.",
    ],
    examples=[
        case("four points in a plane, and one axis", [[4.0, 0], [16, 16], [6, 11], [14, 5]], 1),
        case("whole numbers, and two axes", [[1, 0, 2], [9, 4, 1], [4, 7, 3], [0, 2, 1]], 2),
        case("all the axes", (5 * cloud(1, 5, 3) + 2).round(1), 3),
        case("more features than points", (5 * cloud(2, 4, 7) - 1).round(1), 2),
        case("a constant column", [[5.0, 1, 0], [5, 2, 1], [5, 4, 9], [5, 0, 3]], 2),
        case("a repeated point", [[0.0, 1], [6, 3], [2, 5], [6, 3]], 1),
        case("tiny values", TINY * np.array([[1.0, 2], [2, 5], [6, 6]]), 1),
        case("far from the origin", 1e4 + np.array([[0.1, 0.2], [0.9, 1.6], [2.3, 1.9]]), 1),
        case("many points, features and axes", (9 * cloud(3, 14, 12) + 1).round(2), 11),
        case("as many points as features", [[1.0, 0, 2], [7, 3, 1], [2, 1, 6]], 1),
        case("all the axes, and a constant column", [[1.0, 4], [6, 4], [2, 4]], 2),
    ],
    cases=[
        case("six points, and two axes", (4 * cloud(4, 6, 3) + 3).round(1), 2, secret=False),
        case("one axis, and repeated points", cloud(5, 13, 4)[[*range(13), 2, 2]] - 2, 1),
        case("all the axes, of data whose mean is 0", cloud(6, 9, 4), 4),
        case("more features than points", cloud(7, 12, 13) + 1, 11),
        case("as many features as points", cloud(8, 5, 5) + 2, 3),
        case("integer data", (20 * cloud(9, 11, 3) + 7).astype(int), 2),
        case("a constant column", np.insert(cloud(10, 8, 3) + 1, 0, 4, axis=1), 2),
        case("columns that grow in spread", cloud(11, 12, 3) * [1, 6, 40] + 5, 2),
        case("tiny values", TINY * (cloud(12, 7, 3) + 1), 2),
        case("far from the origin", cloud(13, 10, 2) + 1e4, 1),
        case("all the axes, and a constant column", np.insert(cloud(11, 6, 2), 1, 3, axis=1), 3),
    ],
    judge=same_projection,
)


@exercise.right
def in_rising_order(X: Array, m: int) -> Array:
    centered = X - X.mean(axis=0)
    _, vectors = np.linalg.eigh(centered.T @ centered / len(X))
    return vectors[:, -m:].T, centered @ vectors[:, -m:]


@exercise.right
def with_eig(X: Array, m: int) -> Array:
    values, vectors = np.linalg.eig(np.cov(X, rowvar=False))
    axes = vectors.T[np.argsort(-values.real)[:m]]
    return axes, (X - X.mean(axis=0)) @ axes.T


@exercise.right
def with_the_svd(X: Array, m: int) -> Array:
    left, sizes, right = np.linalg.svd(X - X.mean(axis=0))
    return [(-right[:m]).tolist(), -left[:, :m] * sizes[:m]]


@exercise.right
def with_pandas(X: Array, m: int) -> Array:
    table = pd.DataFrame(X)
    values, vectors = np.linalg.eigh(table.cov())
    axes = pd.DataFrame(vectors.T).loc[pd.Series(values).nlargest(m).index]
    return axes, (table - table.mean()) @ axes.T


@exercise.mistake(
    "The axes were found without subtracting the mean, so the first one points roughly from the "
    "origin to the data. Centre each column first."
)
def does_not_center(X: Array, m: int) -> Array:
    axes = np.linalg.svd(X)[2][:m]
    return axes, X @ axes.T


@exercise.mistake(
    "The axes are right, but `Z` is measured from the origin. Multiply the centred points by the "
    "axes, not `X` itself."
)
def projects_the_raw_points(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X.T))[1].T[-m:]
    return axes, X @ axes.T


@exercise.mistake(
    "These are the directions with the least variance. Take them from the other end: "
    "`np.linalg.eigh` lists the smallest first, and `np.linalg.svd` the largest."
)
def takes_the_smallest(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X.T))[1].T[:m]
    return axes, (X - X.mean(axis=0)) @ axes.T


@exercise.mistake(
    "You took rows of the table of eigenvectors. Each eigenvector is a column of it: choose "
    "columns, and then transpose."
)
def takes_rows(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X.T))[1][-m:]
    return axes, (X - X.mean(axis=0)) @ axes.T


@exercise.mistake(
    "Your `axes` has the shape (d, m), as when the axes are columns. It needs one row for each "
    "axis."
)
def returns_columns(X: Array, m: int) -> Array:
    columns = np.linalg.eigh(np.cov(X.T))[1][:, -m:]
    return columns, (X - X.mean(axis=0)) @ columns


@exercise.mistake("`Z` is transposed. It has one row for each point, and one column for each axis.")
def transposes_the_coordinates(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X.T))[1].T[-m:]
    return axes, axes @ (X - X.mean(axis=0)).T


@exercise.mistake(
    "The columns were standardised, which gives other axes. Scaling is a separate choice: "
    "here, only subtract the mean."
)
def standardizes(X: Array, m: int) -> Array:
    scaled = (X - X.mean(axis=0)) / np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    axes = np.linalg.svd(scaled)[2][:m]
    return axes, scaled @ axes.T


@exercise.mistake(
    "One mean was subtracted from the whole table. Each column needs its own: `X.mean(axis=0)`."
)
def subtracts_one_mean(X: Array, m: int) -> Array:
    axes = np.linalg.svd(X - X.mean())[2][:m]
    return axes, (X - X.mean()) @ axes.T


@exercise.mistake(
    "Your axes have one number for each point, not for each feature. The covariance must be (d, "
    "d), so `np.cov` needs `rowvar=False`. In an SVD, the axes are in the third result."
)
def covaries_the_points(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X))[1].T[-m:]
    return axes, (X - X.mean(axis=0)).T @ axes.T


@exercise.mistake(
    "The axes are right, but the columns of `Z` all have length 1, so the spread along each axis "
    "is lost. Take the dot product of each centred point with each axis."
)
def loses_the_spread(X: Array, m: int) -> Array:
    left, _, right = np.linalg.svd(X - X.mean(axis=0))
    return right[:m], left[:, :m]


@exercise.mistake(
    "`Z` holds the right numbers, but its columns do not match your rows of `axes`. If you "
    "reorder the axes or change a sign, compute `Z` after that."
)
def reorders_only_the_axes(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X.T))[1].T[-m:]
    return axes[::-1], (X - X.mean(axis=0)) @ axes.T


@exercise.mistake("You returned every axis. Keep only the m with the most variance.")
def keeps_every_axis(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X.T))[1].T[::-1]
    return axes, (X - X.mean(axis=0)) @ axes.T


@exercise.mistake(
    "The first part has the shape of `Z`. Return `(axes, Z)` in that order, with `axes` of shape "
    "(m, d)."
)
def swaps_the_parts(X: Array, m: int) -> Array:
    axes = np.linalg.eigh(np.cov(X.T))[1].T[-m:]
    return (X - X.mean(axis=0)) @ axes.T, axes


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, m: int) -> Array:
    X = X.astype(np.float32)
    axes = np.linalg.svd(X - X.mean(axis=0))[2][:m]
    return axes, (X - X.mean(axis=0)) @ axes.T


@exercise.mistake(
    "Your axes are the original features with the most variance. A principal axis can point in any "
    "direction, and usually mixes several features. How do they vary together?"
)
def picks_features(X: Array, m: int) -> Array:
    axes = np.eye(X.shape[1])[np.argsort(-X.var(axis=0))[:m]]
    return axes, (X - X.mean(axis=0)) @ axes.T
