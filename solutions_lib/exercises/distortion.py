import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.given import assign_clusters
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.drop_empty_clusters import GIVEN_IN_06
from solutions_lib.inputs import Array
from solutions_lib.scenes import HIDDEN, VISIBLE, Scene
from solutions_lib.sentences import IN_FLOAT32


def distortion(X: Array, labels: Array, centers: Array) -> float:
    gaps = np.asarray(X, float) - np.asarray(centers, float)[np.asarray(labels, int)]
    return float(np.vdot(gaps, gaps) / len(gaps))


def case(scene: Scene) -> Case:
    args = {"X": scene.X, "labels": scene.labels, "centers": scene.centers}
    return scene.case(args)


exercise = Exercise(
    distortion,
    hints=[
        "Find each point's squared distance to the centre that its label names. There are n.",
        "`centers[labels]` has the same shape as `X`: row i is the centre of point i.",
        "Subtract, square, and add up along `axis=1` to get one number per point. "
        "Only then take the mean.",
    ],
    examples=[case(scene) for scene in VISIBLE],
    cases=[case(scene) for scene in HIDDEN],
    may_call=GIVEN_IN_06,
    has_corners=True,
)


@exercise.right
def point_by_point(X: Array, labels: Array, centers: Array) -> Array:
    total = 0
    for point, label in zip(X, labels, strict=True):
        total += sum((a - b) ** 2 for a, b in zip(point, centers[label], strict=True))
    return total / len(X)


@exercise.right
def with_norms(X: Array, labels: Array, centers: Array) -> Array:
    return np.mean(np.linalg.norm(X - centers[labels], axis=1) ** 2)


@exercise.right
def cluster_by_cluster(X: Array, labels: Array, centers: Array) -> Array:
    return sum(((X[labels == j] - center) ** 2).sum() for j, center in enumerate(centers)) / len(X)


@exercise.right
def in_expanded_form(X: Array, labels: Array, centers: Array) -> Array:
    table = (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)
    return pd.Series(table[np.arange(len(X)), labels]).mean()


@exercise.mistake("This is the sum of the squared distances. The distortion is their mean.")
def sums(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).sum()


@exercise.mistake(
    "You divided by n × d, as `mean()` does on an (n, d) array. "
    "A squared distance adds up the features; only the points are averaged."
)
def averages_the_features(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).mean()


@exercise.mistake("This is the mean distance. Square each distance before you average.")
def forgets_the_square(X: Array, labels: Array, centers: Array) -> Array:
    return np.linalg.norm(X - centers[labels], axis=1).mean()


@exercise.mistake("You squared the mean distance. Square each distance first, then average.")
def squares_the_mean(X: Array, labels: Array, centers: Array) -> Array:
    return np.linalg.norm(X - centers[labels], axis=1).mean() ** 2


@exercise.mistake("This is the square root of the distortion. Leave the distances squared.")
def takes_the_root(X: Array, labels: Array, centers: Array) -> Array:
    return np.sqrt(((X - centers[labels]) ** 2).sum(axis=1).mean())


@exercise.mistake("You divided by the number of clusters. Divide by the number of points.")
def divides_by_k(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).sum() / len(centers)


@exercise.mistake(
    "You averaged within each cluster and then over the clusters, so a small cluster counts as "
    "much as a large one. Every point should count the same."
)
def averages_the_clusters(X: Array, labels: Array, centers: Array) -> Array:
    squared = ((X - centers[labels]) ** 2).sum(axis=1)
    return np.mean([squared[labels == j].mean() for j in np.unique(labels)])


@exercise.mistake(
    "You measured each point to its nearest centre. Measure it to the centre that `labels` "
    "gives it, nearest or not."
)
def ignores_the_labels(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[assign_clusters(X, centers)]) ** 2).sum(axis=1).mean()


@exercise.mistake(
    "You added up over the points and averaged over the features. "
    "It is the other way round: which axis runs over the features?"
)
def sums_the_wrong_axis(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).sum(axis=0).mean()


@exercise.mistake("These are the n squared distances. The distortion is one number: their mean.")
def one_number_per_point(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).sum(axis=1)


@exercise.mistake("Only the first two features are counted. `X` can have any number of columns.")
def uses_two_features(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels])[:, [0, 1]] ** 2).sum(axis=1).mean()


@exercise.mistake(
    "You measured each point to its cluster's mean. Use `centers` as given: they need not be the "
    "means."
)
def measures_to_the_means(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - pd.DataFrame(X).groupby(labels).transform("mean")) ** 2).sum(axis=1).mean()


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, labels: Array, centers: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    return ((X - centers[labels]) ** 2).sum(axis=1).mean()
