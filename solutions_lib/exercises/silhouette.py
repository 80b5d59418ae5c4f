import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.silhouettes import same_scores
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.elbow_curve import GIVEN_IN_07
from solutions_lib.inputs import FAR, TINY, Array, labels_using_all, points, sample, whole_points
from solutions_lib.sentences import BIG_NUMBER, IN_FLOAT32, ZERO_AS_UNSET


def silhouette(X: Array, labels: Array) -> Array:
    X = np.asarray(X, float)
    own = np.asarray(labels)[:, None] == np.unique(labels)
    totals = np.linalg.norm(X[:, None] - X, axis=2) @ own
    sizes = own.sum(axis=0)
    companions = own @ sizes - 1
    a = totals[own] / companions.clip(min=1)
    b = np.where(own, np.inf, totals / sizes).min(axis=1)
    return np.where(companions > 0, (b - a) / np.maximum(a, b), 0)


def example(name: str, X: Array, labels: Array) -> Case:
    return Case(name, {"X": np.array(X), "labels": np.array(labels)})


def case(name: str, X: Array, k: int, alone: int = 0, gap: float = 0, secret: bool = True) -> Case:
    """The first `alone` of the k clusters have one point, and the others at least two.

    With no `gap` between them the clusters are mixed, and many scores are negative.
    """
    shared = np.arange(alone, k)
    rest = alone + labels_using_all(k, len(X) - k, k - alone)
    labels = np.concatenate([shared, rest[:2], np.arange(alone), rest[2:]])
    return Case(name, {"X": X + gap * labels[:, None], "labels": labels}, secret=secret)


# Above 2**24 float32 holds no odd number, while float64 squares whole numbers exactly.
FARTHER = 20 * FAR

exercise = Exercise(
    silhouette,
    hints=[
        "Take one point at a time, and begin with its distances to all n points. "
        "These are true distances: take the square root.",
        "`distances[labels == j]` picks out the distances to cluster j. In the point's own "
        "cluster, one of them is the 0 from the point to itself, which must not be counted.",
        "a is the sum over the point's own cluster divided by one less than its size. b is the "
        "least of the other clusters' means. Deal with a cluster of one before you divide.",
    ],
    examples=[
        example("two clusters on a line", [[0.0], [8], [2], [12], [4]], [0, 1, 0, 1, 0]),
        example(
            "three clusters of integers in the plane",
            [[0, 0], [9, 0], [3, 4], [0, 8], [12, 4], [0, 20], [6, 8]],
            [2, 0, 2, 1, 0, 1, 0],
        ),
        example("a point alone in its cluster", [[0.0], [2], [10]], [1, 1, 0]),
        example("two equal points", [[1.0], [1], [4], [9], [11], [3]], [0, 0, 0, 1, 1, 0]),
        example(
            "a wide cluster round a narrow one",
            [[0], [2], [5], [7], [-9], [12]],
            [0, 0, 1, 1, 2, 2],
        ),
        example("tiny values", [[0.0], [1e-24], [4e-24], [6e-24], [7e-24]], [0, 0, 1, 1, 0]),
        example("huge values", [[0.0], [1e12], [4e12], [6e12]], [0, 0, 1, 1]),
        example(
            "three features, far from the origin",
            10000 + np.array([[1, 7, 3], [4, 2, 9], [17, 6, 23], [29, 13, 1], [8, 11, 14]]) / 10,
            [0, 0, 1, 1, 1],
        ),
        example(
            "a million spreads from the origin",
            FARTHER + np.array([[1], [12], [35], [61]]),
            [0, 0, 1, 1],
        ),
        example("a or b is exactly 0", [[2], [2], [2], [7], [12], [15]], [0, 0, 1, 1, 2, 2]),
        example("two clusters at the same mean distance", [[0], [4], [2], [6]], [0, 0, 1, 1]),
        example("many points and clusters", sample(13, 14, 2), [*range(12), 11, 0]),
    ],
    cases=[
        case("six points in two clusters", points(1, 6, 2, scale=3).round(1), 2, secret=False),
        case("more clusters and more features", points(2, 14, 5), 6, gap=4),
        case("two separate clusters", points(12, 7, 2), 2, gap=6),
        case("three clusters that overlap", points(3, 10, 2), 3),
        case("one feature", points(4, 9, 1), 4, gap=7),
        case("one point alone in its cluster", points(5, 9, 3), 3, alone=1, gap=5),
        case("several points alone in their clusters", points(6, 10, 2), 5, alone=3),
        case("equal points", np.tile(points(7, 4, 2), (3, 1)), 2),
        case("integer data", whole_points(8, 8, 4) // 8, 3, gap=12),
        case("tiny values", points(9, 7, 2, scale=TINY), 3),
        case("huge values", points(10, 6, 3, scale=1e12), 2),
        case("far from the origin", points(11, 9, 3, offset=1e4), 4, gap=4),
        case("a million spreads from the origin", FARTHER + whole_points(14, 6, 2), 2),
        example("a or b is exactly 0", [[5], [-1], [5], [9], [5], [-4]], [0, 2, 1, 1, 0, 2]),
        example("equal mean distances", [[7], [-2], [1], [4]], [1, 0, 1, 0]),
    ],
    judge=same_scores,
    may_call=GIVEN_IN_07,
)


@exercise.right
def point_by_point(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, point in enumerate(X):
        distances = np.sqrt(((X - point) ** 2).sum(axis=1))
        own = labels == labels[i]
        if own.sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels) - {labels[i]})
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.right
def in_plain_python(X: Array, labels: Array) -> Array:
    import math

    scores = []
    for i, point in enumerate(X):
        by_cluster: dict[int, list[float]] = {}
        for other, label in enumerate(labels):
            if other != i:
                by_cluster.setdefault(label, []).append(math.dist(point, X[other]))
        means = {label: sum(found) / len(found) for label, found in by_cluster.items()}
        a, b = means.pop(labels[i], None), min(means.values())
        scores.append(0 if a is None else 1 - a / b if a < b else b / a - 1)
    return scores


@exercise.right
def with_groupby(X: Array, labels: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - X, axis=2)
    np.fill_diagonal(distances, np.nan)
    means = pd.DataFrame(distances).groupby(labels).mean()
    own = means.index.to_numpy()[:, None] == labels
    a, b = means.where(own).min(), means.mask(own).min()
    return ((b - a) / np.maximum(a, b)).fillna(0)


@exercise.right
def in_expanded_form(X: Array, labels: Array) -> Array:
    norms, sizes, rows = (X**2).sum(axis=1), np.bincount(labels), np.arange(len(X))
    distances = np.sqrt(np.maximum(norms[:, None] - 2 * X @ X.T + norms, 0))
    means = distances @ np.eye(len(sizes))[labels] / sizes
    a = means[rows, labels] * sizes[labels] / np.maximum(sizes[labels] - 1, 1)
    means[rows, labels] = np.inf
    b = means.min(axis=1)
    return (sizes[labels] > 1) * (b - a) / np.maximum(a, b)


@exercise.mistake(
    "Your a is too small, as if it counted the point itself, at distance 0. Divide by the number "
    "of other points in its cluster."
)
def counts_the_point_itself(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].mean()
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "You used squared distances. Unlike J, the silhouette uses the distances themselves."
)
def squares_the_distances(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(((X[:, None] - X) ** 2).sum(axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "You added up absolute differences. Use the Euclidean distance: square, add, then take "
    "the root."
)
def adds_absolute_differences(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.abs(X[:, None] - X).sum(axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your b averages over all the points of all the other clusters. Take one mean for each other "
    "cluster, and keep the least."
)
def pools_the_other_clusters(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = distances[~own].mean()
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your b is the distance to the nearest single point outside the cluster. It should be a mean "
    "over a whole cluster."
)
def takes_the_nearest_point(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = distances[~own].min()
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your b belongs to the farthest of the other clusters. It should belong to the nearest."
)
def takes_the_farthest_cluster(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = max(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your code fails only on huge values. If the least mean so far starts as a large number, some "
    "data will exceed it: start from `np.inf`.",
    code=BIG_NUMBER,
)
def starts_from_a_finite_minimum(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(1e9, *(distances[labels == j].mean() for j in set(labels[~own])))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your a leaves out every distance of 0. Leave out only the point itself: another point in the "
    "same place still counts."
)
def skips_equal_points(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own & (distances > 0)].mean()
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "A point alone in its cluster scored 1, as it does if a is taken to be 0. By convention it "
    "scores 0."
)
def scores_one_when_alone(X: Array, labels: Array) -> Array:
    scores = np.ones(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "A point alone in its cluster scored NaN, as it does if a is a mean over no points. Give that "
    "point the score 0."
)
def scores_nan_when_alone(X: Array, labels: Array) -> Array:
    scores = np.full(len(X), np.nan)
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Every score has the wrong sign. A well-placed point has b larger than a, and a positive score."
)
def swaps_a_and_b(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (a - b) / max(a, b)
    return scores


@exercise.mistake(
    "The negative scores are wrong. Divide by the larger of a and b, which is not always b."
)
def divides_by_b(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / b
    return scores


@exercise.mistake(
    "The scores lost their decimals, as they do in an array of integers, such as one made like "
    "`labels`. Keep them as floats."
)
def truncates(X: Array, labels: Array) -> Array:
    scores = np.zeros_like(labels)
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake("This is the mean silhouette. Return the n scores, one for each point.")
def returns_the_mean(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores.mean()


@exercise.mistake("The right scores are grouped by cluster. Score i should belong to row i of `X`.")
def cluster_by_cluster(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores[np.argsort(labels, kind="stable")]


@exercise.mistake(
    "You picked the cluster for b by its centre. The centres play no part: "
    "pick the cluster whose points are nearest on average."
)
def picks_the_neighbour_by_its_center(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    centers = pd.DataFrame(X).groupby(labels).mean()
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            neighbour = ((centers.drop(labels[i]) - X[i]) ** 2).sum(axis=1).idxmin()
            a, b = distances[own].sum() / (own.sum() - 1), distances[labels == neighbour].mean()
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "The point's own cluster is among the candidates for b. Compare the other clusters only."
)
def includes_its_own_cluster(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your b is the distance to another cluster's centre. It should be the mean of the distances "
    "to that cluster's points."
)
def measures_b_to_a_center(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(np.linalg.norm(X[i] - X[labels == j].mean(axis=0)) for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, labels: Array) -> Array:
    X, scores = X.astype(np.float32), np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b: Array = None
            for j in np.unique(labels[~own]):
                if not b or distances[labels == j].mean() < b:
                    b = distances[labels == j].mean()
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "On tiny values your scores shrink towards 0, as they do when a small number is added to the "
    "divisor. No fixed number is small for all data, and a and b are never both 0: divide by the "
    "larger as it is."
)
def pads_the_divisor(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            b = min(distances[labels == j].mean() for j in set(labels[~own]))
            scores[i] = (b - a) / (max(a, b) + 1e-12)
    return scores


@exercise.mistake(
    "Your b belongs to the cluster that holds the nearest outside point. One near point does not "
    "make a cluster near: compare the clusters by their mean distances."
)
def picks_the_neighbour_by_one_point(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            neighbour = labels[~own][distances[~own].argmin()]
            b = distances[labels == neighbour].mean()
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your b belongs to the cluster with the least sum of distances, which favours small clusters. "
    "Compare the clusters by their mean distances."
)
def picks_the_neighbour_by_its_sum(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            others = [distances[labels == j] for j in np.unique(labels[~own])]
            b = min(others, key=np.sum).mean()
            scores[i] = (b - a) / max(a, b)
    return scores


@exercise.mistake(
    "Your b is too large, as if each cluster's sum were divided by its size minus 1. Only a has a "
    "point to leave out: the point is in no other cluster."
)
def leaves_one_out_of_b(X: Array, labels: Array) -> Array:
    scores = np.zeros(len(X))
    for i, distances in enumerate(np.linalg.norm(X[:, None] - X, axis=2)):
        if (own := labels == labels[i]).sum() > 1:
            a = distances[own].sum() / (own.sum() - 1)
            others = [distances[labels == j] for j in np.unique(labels[~own])]
            b = min(one.sum() / max(len(one) - 1, 1) for one in others)
            scores[i] = (b - a) / max(a, b)
    return scores
