from dataclasses import replace

import numpy as np
import pandas as pd

from kmeans_course.checking.cases import RNG, Case
from kmeans_course.checking.judges.clouds import (
    exactly_centred,
    gaussian_clouds,
    new_clouds_each_time,
)
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import Array, points, sample, whole_points


def make_clouds(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return rng.normal(np.asarray(centers, float)[labels]), labels


def case(name: str, centers: Array, size: int, weight: float = 1, secret: bool = True) -> Case:
    args = {"centers": np.array(centers), "n_per_cluster": size, "rng": RNG}
    return Case(name, args, weight=weight, secret=secret)


def twice(name: str, centers: Array, size: int) -> Case:
    return Case(name, case(name, centers, size).args, 2, judge=new_clouds_each_time, repeats=2)


def unrounded(centers: Array) -> Case:
    return replace(case("centres with many decimals", centers, 3, 0.25), judge=exactly_centred)


exercise = Exercise(
    make_clouds,
    hints=[
        "Make one cloud first. It is its centre plus noise, and the noise has shape "
        "`(n_per_cluster, d)`.",
        "`rng.normal(size=shape)` gives noise with mean 0 and standard deviation 1. "
        "Draw it afresh for each centre.",
        "Collect the clouds in one list and their labels, `np.full(n_per_cluster, j)`, in "
        "another. `np.concatenate` joins each list into one array.",
    ],
    examples=[
        case("four points round each of three centres", [[0.0, 0], [5, 5], [0, 5]], 4),
        case("integer centres, two of them equal", [[0, 10, 20], [30, 0, 10], [0, 10, 20]], 5),
        case("large clouds", [[2.9, 1], [8, 5.5], [-1.75, 9]], 800),
        twice("one point, one feature, far from the origin", [[9000.5]], 1),
        case("many centres and features", sample(7, 11, 12), 1),
        # Without the small centre, right points would have so few decimals as to look rounded.
        case("a small centre and a huge one", [[0.5, -2], [1e8 + 4, 3]], 50),
        case("as many points as centres, and one feature", [[0.0], [40], [90]], 3),
        unrounded(points(8, 2, 2)),
    ],
    cases=[
        case("three points round each of two centres", [[1.0, 7], [6, 2]], 3, secret=False),
        case("large clouds are Gaussian, with standard deviation 1", 9 * points(1, 3, 2), 800, 3),
        case("more centres and more features", 9 * points(2, 4, 3), 50, 2),
        case("integer centres, two of them equal", whole_points(3, 2, 3)[[0, 1, 1]], 50, 2),
        case("one feature", 9 * points(4, 4, 1), 50, 2),
        case("one centre, far from the origin", points(5, 1, 3, offset=1e4), 50, 2),
        twice("one point each, and new points from a new generator", points(6, 4, 2), 1),
        case("a huge centre and a small one", [[1, -1e8 - 12], [-3, 2.5]], 50, 0.25),
        case("as many points as centres and features", 30 * points(7, 3, 3), 3, 0.25),
        unrounded(points(9, 2, 2)),
    ],
    judge=gaussian_clouds,
)


@exercise.right
def cloud_by_cloud(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    spread = np.eye(centers.shape[1])
    clouds = [rng.multivariate_normal(center, spread, n_per_cluster) for center in centers]
    return np.vstack(clouds), np.repeat(range(len(centers)), n_per_cluster)


@exercise.right
def point_by_point(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    X, labels = [], []
    for _ in range(n_per_cluster):
        for j, center in enumerate(centers):
            X.append([rng.normal(coordinate) for coordinate in center])
            labels.append(float(j))
    return [X, labels]


@exercise.right
def shuffled(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = rng.permutation(len(centers) * n_per_cluster) % len(centers)
    return centers[labels] + rng.standard_normal((len(labels), centers.shape[1])), labels


@exercise.right
def as_a_sorted_table(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    table = pd.concat([pd.DataFrame(centers)] * n_per_cluster)
    table = (table + rng.normal(size=table.shape)).sort_values(0)
    return table, pd.Series(table.index)


@exercise.mistake(
    "Your clouds lie on one side of their centres, as with `rng.random`, which draws between "
    "0 and 1. Gaussian noise is as often negative as positive."
)
def uniform_noise(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return centers[labels] + rng.random(centers[labels].shape), labels


@exercise.mistake(
    "The clouds are too tight. The noise must be Gaussian, with a standard deviation of 1."
)
def too_tight(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return rng.normal(centers[labels], 0.5), labels


@exercise.mistake("Every cloud sits at the origin. Move each one to its centre.")
def forgets_the_centers(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return rng.normal(size=centers[labels].shape), labels


@exercise.mistake(
    "The points do not lie round the centres that their labels name. Are the labels in the order "
    "of the rows? Compare `np.tile([0, 1, 2], 2)` with `np.repeat([0, 1, 2], 2)`.",
    code=r"(?s)\A(?!.*(shuffle|permut)).*(tile|%|\* *n_per)",
)
def labels_in_turn(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    X = rng.normal(np.repeat(centers, n_per_cluster, axis=0))
    return X, np.tile(np.arange(len(centers)), n_per_cluster)


@exercise.mistake(
    "The points do not match their labels, as when the two are not shuffled together. The rows "
    "need no shuffling at all.",
    code=r"shuffle|permut",
)
def shuffles_the_points(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(range(len(centers)), n_per_cluster)
    return rng.permutation(rng.normal(centers[labels])), labels


@exercise.mistake(
    "The same noise is used more than once. Each coordinate of each point needs a new draw, and "
    "each point needs a list or a row of its own."
)
def reuses_the_noise(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    noise = rng.normal(size=(n_per_cluster, centers.shape[1]))
    X = np.vstack([center + noise for center in centers])
    return X, np.repeat(np.arange(len(centers)), n_per_cluster)


@exercise.mistake(
    "With integer centres the points lose their decimals. An array made from `centers` holds "
    "integers when `centers` does: make `X` an array of floats."
)
def truncates(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    X = np.repeat(centers, n_per_cluster, axis=0)
    X[:] = X + rng.normal(size=X.shape)
    return X, np.repeat(np.arange(len(centers)), n_per_cluster)


@exercise.mistake(
    "`X` holds k separate clouds. Join them into one table with one row per point, "
    "as `np.concatenate` does."
)
def not_stacked(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    clouds = [center + rng.normal(size=(n_per_cluster, len(center))) for center in centers]
    return np.array(clouds), np.repeat(np.arange(len(centers)), n_per_cluster)


@exercise.mistake("Your labels count from 1. The cloud round `centers[0]` has the label 0.")
def counts_from_one(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return rng.normal(centers[labels]), labels + 1


@exercise.mistake(
    "The randomness does not all come from `rng`, so a seed cannot repeat your data. Use the "
    "methods of `rng`, not the functions of `np.random` or `random`.",
    code=r"random\b|sample",
)
def ignores_rng(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return np.random.normal(centers[labels]), labels


@exercise.mistake(
    "You get the same points whatever `rng` is. Draw from the generator that you are given, and do "
    "not seed one of your own.",
    code=r"default_rng|RandomState|seed",
)
def seeds_its_own(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return np.random.default_rng(0).normal(centers[labels]), labels


@exercise.mistake(
    "Your code assumes two features, whatever the centres have. Take d from the shape of `centers`."
)
def two_features(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    X = np.vstack([center + rng.normal(size=(n_per_cluster, 2)) for center in centers])
    return X, np.repeat(np.arange(len(centers)), n_per_cluster)


@exercise.mistake("The two parts of the result are in the wrong order. Return `X, labels`.")
def labels_first(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    labels = np.repeat(np.arange(len(centers)), n_per_cluster)
    return labels, rng.normal(centers[labels])


@exercise.mistake("Return two things, the points and their labels: `return X, labels`.")
def no_labels(centers: Array, n_per_cluster: int, rng: np.random.Generator) -> Array:
    return rng.normal(np.repeat(centers, n_per_cluster, axis=0))
