import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import GIVEN_ASSIGN, TINY, Array, far, points, sample, whole_points
from solutions_lib.sentences import IN_FLOAT32, ZERO_AS_UNSET


def representatives(X: Array, centers: Array) -> Array:
    squared = ((np.asarray(X, float)[:, None] - centers) ** 2).sum(axis=2)
    is_member = squared.argmin(axis=1)[:, None] == np.arange(len(centers))
    nearest = np.where(is_member, squared, np.inf).argmin(axis=0)
    return np.where(is_member.any(axis=0), nearest, -1)


def case(name: str, X: Array, centers: Array, secret: bool = True) -> Case:
    return Case(name, {"X": np.array(X), "centers": np.array(centers)}, secret=secret)


exercise = Exercise(
    representatives,
    hints=[
        "First give every point its label. Then take one cluster at a time.",
        "`np.flatnonzero(labels == j)` gives the row numbers of the points in cluster j. "
        "It is empty if the cluster is.",
        "`argmin` over a cluster's points gives a position inside that cluster. Use it to index "
        "the cluster's row numbers, and you have a row number of `X`.",
    ],
    examples=[
        case(
            "six points in two clusters",
            [[9.0, 9], [0, 3], [7, 8], [2, 2], [10, 5], [-4, 0]],
            [[0.0, 0], [7.5, 7]],
        ),
        case("the nearest point belongs to a later cluster", [[-5], [3], [4], [-7]], [[0], [5]]),
        case("the nearest point belongs to an earlier cluster", [[-5], [3], [4], [-7]], [[5], [0]]),
        case("every feature counts", [[3.0, 3], [0, 4]], [[0.0, 0]]),
        case("empty clusters", [[0.0], [1], [3]], [[-20.0], [60], [-50], [1.2], [40]]),
        case("a point on its centre, and a cluster of one", [[2.0], [3], [9]], [[8.0], [2]]),
        case("whole points, and centres that are not", [[1], [2], [7], [8]], [[1.6], [7.7]]),
        case("tiny values", TINY * np.array([[1.0], [2], [9], [7]]), TINY * np.array([[3.0], [6]])),
        case("huge values", [[1e12], [2e12], [9e12], [7e12]], [[3e12], [6e12]]),
        case(
            "far from the origin",
            far(-1.47, 1.53, 8.53, 11.53, 18.5, 21.53),
            far(0.04, 10.02, 20.025),
        ),
        case(
            "many points, features and centres",
            sample(2, 12, 10)[::-1] + points(1, 12, 10).round(2),
            sample(2, 12, 10),
        ),
        case("more than 256 points", np.c_[:260], [[257.2]]),
        case("the nearest centre is the second of three", [[4.0], [5.5]], [[-9.0], [5], [2]]),
        case("a cluster whose only point is the farthest of all", [[-1], [1], [9]], [[0.2], [3.5]]),
    ],
    cases=[
        case("eight points in three clusters", sample(3, 8, 2), sample(4, 3, 2), secret=False),
        case("many features", points(5, 40, 12), points(6, 4, 12, scale=0.5)),
        case("many centres", points(7, 60, 3), points(8, 13, 3, scale=0.8)),
        case(
            "one centre, and more than 256 points",
            points(9, 260, 4),
            points(9, 260, 4)[[258]] + 0.01,
        ),
        case(
            "more centres than points",
            points(11, 3, 2),
            np.vstack([points(10, 4, 2) + 9, points(12, 7, 2)]),
        ),
        case(
            "the nearest point belongs to another cluster",
            [[1.0, 9], [0, -2.5], [0, 2], [1, -3.2]],
            [[0.0, -3], [0, 3.1], [0, -0.3], [4, 4]],
        ),
        case(
            "a centre's own points are farther away than another's",
            [[9.0, 0], [2, 0.5], [-4, 1], [-6, 0], [3.5, 0]],
            [[3.0, 0], [0, 0]],
        ),
        case("points on their centres", points(13, 12, 3), points(13, 12, 3)[[4, 0, 2]]),
        case("integer data", whole_points(14, 15, 3), whole_points(15, 4, 3)),
        case("whole points, and centres that are not", [[4], [3], [0], [1]], [[0.8], [3.6]]),
        case("tiny values", points(16, 12, 2, scale=TINY), points(17, 3, 2, scale=TINY)),
        case("huge values", points(18, 12, 2, scale=1e12), points(19, 3, 2, scale=1e12)),
        case(
            "far from the origin",
            far(1.53, 4.53, 13.53, 16.53, 24.5, 27.53),
            far(3.04, 15.02, 26.025),
        ),
        case(
            "a lone point that is the farthest of all",
            [[2, 1], [3, 0], [-9, 0]],
            [[0, 0], [3, 0.1]],
        ),
    ],
    may_call=[GIVEN_ASSIGN],
    has_corners=True,
)


@exercise.right
def one_cluster_at_a_time(X: Array, centers: Array) -> Array:
    labels = np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)
    chosen = np.full(len(centers), -1)
    for j in np.unique(labels):
        members = np.flatnonzero(labels == j)
        chosen[j] = members[np.linalg.norm(X[members] - centers[j], axis=1).argmin()]
    return chosen


@exercise.right
def with_plain_python(X: Array, centers: Array) -> Array:
    import math

    chosen, best = [-1] * len(centers), [math.inf] * len(centers)
    for i, x in enumerate(X.tolist()):
        distance, j = min((math.dist(x, center), j) for j, center in enumerate(centers.tolist()))
        if distance < best[j]:
            chosen[j], best[j] = i, distance
    return chosen


@exercise.right
def with_pandas(X: Array, centers: Array) -> Array:
    squared = pd.DataFrame(((X[:, None] - centers) ** 2).sum(axis=2))
    nearest = squared.min(axis=1).groupby(squared.idxmin(axis=1)).idxmin()
    return nearest.reindex(range(len(centers))).fillna(-1)


@exercise.right
def with_the_expanded_square(X: Array, centers: Array) -> Array:
    squared = (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)
    chosen = -np.ones(len(centers))
    for i in np.argsort(-squared.min(axis=1)):
        chosen[squared[i].argmin()] = i
    return chosen


@exercise.mistake(
    "You took the nearest of all the points, which can belong to another cluster. Choose among "
    "the cluster's own points, and give -1 if it has none."
)
def searches_every_point(X: Array, centers: Array) -> Array:
    return np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=0)


@exercise.mistake(
    "These are positions inside each cluster, not row numbers of `X`. Keep the cluster's row "
    "numbers, from `np.flatnonzero`, and index them with the position."
)
def counts_inside_the_cluster(X: Array, centers: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - centers, axis=2)
    own = [distances[distances.argmin(axis=1) == j, j] for j in range(len(centers))]
    return [column.argmin() if len(column) else -1 for column in own]


@exercise.mistake(
    "This is the nearest centre of each point. The exercise asks the opposite: one point for "
    "each centre."
)
def returns_the_labels(X: Array, centers: Array) -> Array:
    return np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)


@exercise.mistake("Your code fails on an empty cluster, which has no nearest point. Give it -1.")
def fails_on_an_empty_cluster(X: Array, centers: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - centers, axis=2)
    clusters = [np.flatnonzero(distances.argmin(axis=1) == j) for j in range(len(centers))]
    return [members[distances[members, j].argmin()] for j, members in enumerate(clusters)]


@exercise.mistake("An empty cluster got 0, which is the number of a real row. Give it -1.")
def gives_empty_clusters_zero(X: Array, centers: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - centers, axis=2)
    is_member = distances.argmin(axis=1)[:, None] == np.arange(len(centers))
    return np.where(is_member, distances, np.inf).argmin(axis=0)


@exercise.mistake(
    "Empty clusters are missing from your result, so the later entries have moved. "
    "Give each of the k clusters an entry: -1 if it is empty."
)
def skips_empty_clusters(X: Array, centers: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - centers, axis=2)
    labels = distances.argmin(axis=1)
    return [np.where(labels == j, distances[:, j], np.inf).argmin() for j in np.unique(labels)]


@exercise.mistake("You chose each cluster's farthest point. The most typical one is the nearest.")
def takes_the_farthest(X: Array, centers: Array) -> Array:
    distances = np.linalg.norm(X[:, None] - centers, axis=2)
    is_member = distances.argmin(axis=1)[:, None] == np.arange(len(centers))
    return np.where(is_member.any(axis=0), np.where(is_member, distances, -1).argmax(axis=0), -1)


@exercise.mistake(
    "You measured from the mean of each cluster's points. Measure from the centre that is given, "
    "which need not be that mean.",
    code=r"mean\(|average\(",
)
def measures_from_the_mean(X: Array, centers: Array) -> Array:
    labels = np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1)
    chosen = np.full(len(centers), -1)
    for j in np.unique(labels):
        members = np.flatnonzero(labels == j)
        chosen[j] = members[np.linalg.norm(X[members] - X[members].mean(axis=0), axis=1).argmin()]
    return chosen


@exercise.mistake("You chose each cluster's first point. Choose the one nearest to its centre.")
def takes_the_first(X: Array, centers: Array) -> Array:
    labels = np.linalg.norm(X[:, None] - centers, axis=2).argmin(axis=1).tolist()
    return [labels.index(j) if j in labels else -1 for j in range(len(centers))]


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(X: Array, centers: Array) -> Array:
    chosen, best = [-1] * len(centers), [0] * len(centers)
    for i, row in enumerate(np.linalg.norm(X[:, None] - centers, axis=2)):
        j = row.argmin()
        if not best[j] or row[j] < best[j]:
            chosen[j], best[j] = i, row[j]
    return chosen


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, centers: Array) -> Array:
    squared = ((X.astype(np.float32)[:, None] - centers.astype(np.float32)) ** 2).sum(axis=2)
    is_member = squared.argmin(axis=1)[:, None] == np.arange(len(centers))
    return np.where(is_member.any(axis=0), np.where(is_member, squared, np.inf).argmin(axis=0), -1)


@exercise.mistake(
    "A cluster that has points got -1, when the point nearest to its centre belongs to another "
    "cluster. Search among the cluster's own points: -1 is only for a cluster with none."
)
def gives_up_on_a_stranger(X: Array, centers: Array) -> Array:
    squared = ((X[:, None] * 1.0 - centers) ** 2).sum(axis=2)
    nearest = squared.argmin(axis=0)
    return np.where(squared[nearest].argmin(axis=1) == np.arange(len(centers)), nearest, -1)


@exercise.mistake(
    "Each cluster ends up with its farthest point. If you go through the points from nearest to "
    "farthest, does a later one replace an earlier one?"
)
def lets_the_last_write_win(X: Array, centers: Array) -> Array:
    squared = ((X[:, None] * 1.0 - centers) ** 2).sum(axis=2)
    chosen = np.full(len(centers), -1)
    for i in squared.min(axis=1).argsort(kind="stable"):
        chosen[squared[i].argmin()] = i
    return chosen
