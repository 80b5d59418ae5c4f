import numpy as np
import pandas as pd

from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.cost import cost
from solutions_lib.inputs import Array
from solutions_lib.scenes import HIDDEN_TABLES, VISIBLE_TABLES
from solutions_lib.sentences import IN_FLOAT32


def quantification_error(data: Array, centroids: Array, group_labels: Array) -> Array:
    return cost(data, group_labels, centroids) / len(data)


exercise = Exercise(
    quantification_error,
    hints=[
        "E is the cost J of assignment 04, shared out among the observations.",
        "`centroids[group_labels]` holds each observation's centroid, in that observation's row.",
        "Subtract it from `data.to_numpy()` and square. Sum over the features to get one squared "
        "distance per observation, and only then take the mean.",
    ],
    examples=[scene.case(scene.as_quantisation) for scene in VISIBLE_TABLES],
    cases=[scene.case(scene.as_quantisation) for scene in HIDDEN_TABLES],
    has_corners=True,
)


@exercise.right
def with_a_norm(data: Array, centroids: Array, group_labels: Array) -> Array:
    return np.mean(np.linalg.norm(data.values - centroids[group_labels], axis=1) ** 2)


@exercise.right
def with_pandas(data: Array, centroids: Array, group_labels: Array) -> Array:
    return ((data - centroids[group_labels]) ** 2).sum(axis=1).mean()


@exercise.right
def with_a_loop(data: Array, centroids: Array, group_labels: Array) -> Array:
    total = 0
    for row, label in zip(data.to_numpy().tolist(), group_labels, strict=True):
        total += sum((a - b) ** 2 for a, b in zip(row, centroids[label], strict=True))
    return total / len(data)


@exercise.right
def in_expanded_form(data: Array, centroids: Array, group_labels: Array) -> Array:
    X, own = data.to_numpy(), centroids[group_labels]
    return float(((X * X).sum(axis=1) - 2 * (X * own).sum(axis=1) + (own**2).sum(axis=1)).mean())


@exercise.mistake("This is the sum of the squared distances, the cost J. The error E is a mean.")
def takes_the_sum(data: Array, centroids: Array, group_labels: Array) -> Array:
    return ((data.to_numpy() - centroids[group_labels]) ** 2).sum()


@exercise.mistake(
    "You averaged over the features as well, so your result is d times too small. "
    "Sum over the features, and average over the observations."
)
def averages_the_features(data: Array, centroids: Array, group_labels: Array) -> Array:
    return ((data.to_numpy() - centroids[group_labels]) ** 2).mean()


@exercise.mistake(
    "This is the mean distance, and E is the mean squared distance. "
    "Remember that `np.linalg.norm` takes a square root."
)
def does_not_square(data: Array, centroids: Array, group_labels: Array) -> Array:
    return np.linalg.norm(data.to_numpy() - centroids[group_labels], axis=1).mean()


@exercise.mistake("This is the square of the mean distance. Square first, then take the mean.")
def squares_the_mean(data: Array, centroids: Array, group_labels: Array) -> Array:
    return np.linalg.norm(data.to_numpy() - centroids[group_labels], axis=1).mean() ** 2


@exercise.mistake(
    "You divided the total by the number of centroids. E is a mean over the observations."
)
def divides_by_q(data: Array, centroids: Array, group_labels: Array) -> Array:
    return ((data.to_numpy() - centroids[group_labels]) ** 2).sum() / len(centroids)


@exercise.mistake(
    "You averaged the groups' own means, which gives a small group as much weight as a large one. "
    "Every observation counts the same."
)
def averages_the_groups(data: Array, centroids: Array, group_labels: Array) -> Array:
    squares = ((data.to_numpy() - centroids[group_labels]) ** 2).sum(axis=1)
    return pd.Series(squares).groupby(group_labels).mean().mean()


@exercise.mistake(
    "You measured each observation to its nearest centroid. Here `group_labels` says which "
    "centroid to use, even where another one is nearer."
)
def ignores_labels(data: Array, centroids: Array, group_labels: Array) -> Array:
    return ((data.to_numpy()[:, None] - centroids) ** 2).sum(axis=2).min(axis=1).mean()


@exercise.mistake(
    "You mixed up the table's index with the positions of its rows. `group_labels[i]` belongs to "
    "the i-th row, whatever its index says: `iterrows` and `.loc` go by the index."
)
def by_index_label(data: Array, centroids: Array, group_labels: Array) -> Array:
    return np.mean([((row - centroids[group_labels[i]]) ** 2).sum() for i, row in data.iterrows()])


@exercise.mistake(
    "Your result is a mean for each feature. E is one number: a squared distance adds up the "
    "features."
)
def one_per_feature(data: Array, centroids: Array, group_labels: Array) -> Array:
    return ((data - centroids[group_labels]) ** 2).mean()


@exercise.mistake(
    "This is the total divided by the number of features. Sum over the features first, with "
    "`axis=1`, and then average over the observations."
)
def sums_down_the_columns(data: Array, centroids: Array, group_labels: Array) -> Array:
    return ((data - centroids[group_labels]) ** 2).sum().mean()


@exercise.mistake(IN_FLOAT32)
def in_float32(data: Array, centroids: Array, group_labels: Array) -> Array:
    X, centroids = data.to_numpy(np.float32), centroids.astype(np.float32)
    return ((X - centroids[group_labels]) ** 2).sum(axis=1).mean()
