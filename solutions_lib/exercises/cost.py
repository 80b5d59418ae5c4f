import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import Array
from solutions_lib.scenes import HIDDEN, VISIBLE, Scene
from solutions_lib.sentences import IN_FLOAT32

GIVEN = ["kmeans_course.given.assign_clusters", "kmeans_course.given.update_centers"]


def cost(X: Array, labels: Array, centers: Array) -> Array:
    gaps = np.asarray(X, float) - np.asarray(centers, float)[np.asarray(labels, int)]
    return np.einsum("id,id->", gaps, gaps)


def case(scene: Scene) -> Case:
    args = {"X": scene.X, "labels": scene.labels, "centers": scene.centers}
    return scene.case(args)


exercise = Exercise(
    cost,
    hints=[
        "Start with one point. Point `i` is `X[i]`: which row of `centers` is its centre?",
        "Its share of the cost is the sum, over the features, of the squared differences between "
        "the point and `centers[labels[i]]`. No square root is taken.",
        "Add up the shares in a loop. Or notice that `centers[labels]` has the shape of `X`, with "
        "each point's centre in that point's row: subtract, square, and sum everything.",
    ],
    examples=[case(scene) for scene in VISIBLE],
    cases=[case(scene) for scene in HIDDEN],
    may_call=GIVEN,
    has_corners=True,
)


@exercise.right
def with_indexing(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).sum()


@exercise.right
def with_plain_loops(X: Array, labels: Array, centers: Array) -> Array:
    total = 0
    for i in range(len(X)):
        for feature in range(len(X[i])):
            total += (X[i][feature] - centers[labels[i]][feature]) ** 2
    return total


@exercise.right
def cluster_by_cluster(X: Array, labels: Array, centers: Array) -> Array:
    return sum(np.linalg.norm(X[labels == j] - center) ** 2 for j, center in enumerate(centers))


@exercise.right
def in_expanded_form(X: Array, labels: Array, centers: Array) -> Array:
    own = centers[labels]
    return float(((X * X).sum(axis=1) - 2 * (X * own).sum(axis=1) + (own * own).sum(axis=1)).sum())


@exercise.right
def with_pandas(X: Array, labels: Array, centers: Array) -> Array:
    own = pd.DataFrame(centers).iloc[labels].reset_index(drop=True)
    return (pd.DataFrame(X) - own).pow(2).sum().sum()


@exercise.mistake("This is the mean of the squared distances. The cost J is their sum.")
def takes_the_mean(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).sum(axis=1).mean()


@exercise.mistake(
    "You added up plain distances, and the cost adds up squared ones. "
    "Remember that `np.linalg.norm` takes a square root."
)
def does_not_square(X: Array, labels: Array, centers: Array) -> Array:
    return np.linalg.norm(X - centers[labels], axis=1).sum()


@exercise.mistake("This is the square root of the cost. No root is taken anywhere in J.")
def takes_the_root(X: Array, labels: Array, centers: Array) -> Array:
    return np.linalg.norm(X - centers[labels])


@exercise.mistake(
    "You measured each point to its nearest centre. Here `labels` says which centre to use, "
    "even where another one is nearer."
)
def ignores_labels(X: Array, labels: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum(axis=2).min(axis=1).sum()


@exercise.mistake(
    "You measured each point to its cluster's mean. Use the rows of `centers` as they are given: "
    "they need not be the means."
)
def ignores_centers(X: Array, labels: Array, centers: Array) -> Array:
    return sum(((X[labels == j] - X[labels == j].mean(axis=0)) ** 2).sum() for j in set(labels))


@exercise.mistake("Every point was measured to every centre. Each point pays for one: its own.")
def counts_every_centre(X: Array, labels: Array, centers: Array) -> Array:
    return ((X[:, None] - centers) ** 2).sum()


@exercise.mistake(
    "A point's differences were added up first and squared afterwards, so some of them cancel. "
    "Square each difference, then add."
)
def squares_too_late(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]).sum(axis=1) ** 2).sum()


@exercise.mistake("You have each point's squared distance. The cost is one number: add them up.")
def does_not_add_up(X: Array, labels: Array, centers: Array) -> Array:
    return ((X - centers[labels]) ** 2).sum(axis=1)


@exercise.mistake(
    "Only the last point counts in your result. Does the loop add to the total, or replace it?"
)
def keeps_the_last(X: Array, labels: Array, centers: Array) -> Array:
    for point, label in zip(X, labels, strict=True):
        total = ((point - centers[label]) ** 2).sum()
    return total


@exercise.mistake(
    "Some points are left out when a cluster is empty. There are `len(centers)` clusters, "
    "however many different labels are in use."
)
def counts_labels_in_use(X: Array, labels: Array, centers: Array) -> Array:
    return sum(((X[labels == j] - centers[j]) ** 2).sum() for j in range(len(set(labels))))


@exercise.mistake(
    "The cost is right, but your function changed `X`. An operator such as `-=` writes into the "
    "caller's array: put the differences in a new one.",
    code=r"[-*]=",
)
def subtracts_in_place(X: Array, labels: Array, centers: Array) -> Array:
    X = np.asarray(X, dtype=float)
    X -= centers[labels]
    return (X**2).sum()


@exercise.mistake(
    "You averaged the squared differences over the points and the features. "
    "The cost J adds them all up."
)
def averages_everything(X: Array, labels: Array, centers: Array) -> Array:
    return np.mean((X - centers[labels]) ** 2)


@exercise.mistake(
    "You have one total per feature, and the cost is one number. `np.sum` with no `axis` adds up "
    "all the entries of a table, unlike Python's own `sum`."
)
def adds_up_the_rows(X: Array, labels: Array, centers: Array) -> Array:
    return sum((X - centers[labels]) ** 2)


@exercise.mistake(
    "Only the last cluster counts in your result. Does the loop add to the total, or replace it?"
)
def keeps_the_last_cluster(X: Array, labels: Array, centers: Array) -> Array:
    for j, center in enumerate(centers):
        total = ((X[labels == j] - center) ** 2).sum()
    return total


@exercise.mistake(
    "All the differences were added up and the total was squared, so most of them cancel. "
    "Square each difference, then add."
)
def squares_the_total(X: Array, labels: Array, centers: Array) -> Array:
    return (X - centers[labels]).sum() ** 2


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, labels: Array, centers: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    return ((X - centers[labels]) ** 2).sum()
