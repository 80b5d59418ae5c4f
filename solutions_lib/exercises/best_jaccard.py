import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import Array, labels_using_all


def best_jaccard(labels: Array, other: Array) -> Array:
    ours, theirs = (np.equal.outer(np.unique(one), one).astype(float) for one in (labels, other))
    return (ours @ theirs.T / (len(labels) - (1 - ours) @ (1 - theirs).T)).max(axis=1)


def case(name: str, labels: Array, other: Array, weight: float = 1, secret: bool = True) -> Case:
    return Case(name, {"labels": np.array(labels), "other": np.array(other)}, weight, secret)


exercise = Exercise(
    best_jaccard,
    hints=[
        "`labels == j` is a mask for one cluster. With two masks, `&` marks the points in both and "
        "`|` the points in either.",
        "The Jaccard index of two masks is the count of `a & b` divided by the count of `a | b`.",
        "Loop over `np.unique(labels)`. For each cluster, compute its index with every cluster in "
        "`np.unique(other)`, and keep the largest.",
    ],
    examples=[
        case("one point changes cluster", [0, 0, 0, 1, 1, 1, 1], [1, 1, 0, 0, 0, 0, 0]),
        case("two clusters merge, and labels skip values", [8, 8, 1, 2, 2, 2], [0, 0, 2, 0, 0, 0]),
        case(
            "the largest overlap is not the best match",
            [0, 0, 0, 1, 1, 1, 1, 1, 1],
            [0, 0, 2, 0, 0, 0, 0, 0, 1],
        ),
        case("many clusters", [*range(12), 11], [*range(12), 0]),
        case("a cluster is split in three", [0, 2, 2, 2, 2, 2, 2, 1], [0, 0, 1, 1, 1, 2, 2, 3]),
    ],
    cases=[
        case("eight points", [0, 1, 1, 0, 2, 2, 1, 0], [2, 0, 0, 2, 1, 0, 0, 1], secret=False),
        case("the same clusters", [0, 1, 2, 1, 0, 2], [0, 1, 2, 1, 0, 2], 0.5),
        case("the same clusters under other numbers", [0, 1, 2, 1, 1], [2, 0, 1, 0, 0]),
        case("the same number of clusters", labels_using_all(1, 30, 4), labels_using_all(2, 30, 4)),
        case("more clusters in `other`", labels_using_all(3, 40, 3), labels_using_all(4, 40, 12)),
        case("many clusters", labels_using_all(6, 20, 13), labels_using_all(7, 20, 14), 0.5),
        case("one cluster in `other`", labels_using_all(5, 17, 5), [0] * 17),
        case("labels that skip values", [9, 1, 9, 5, 1, 9, 5], [14, 14, 2, 2, 14, 2, 8]),
        case("a small cluster beside a large one", [1] * 5 + [0] * 12, [1] * 2 + [0] * 15),
    ],
)


@exercise.right
def with_masks(labels: Array, other: Array) -> Array:
    def jaccard(a: Array, b: Array) -> float:
        return (a & b).sum() / (a | b).sum()

    return [max(jaccard(labels == j, other == m) for m in set(other)) for j in np.unique(labels)]


@exercise.right
def with_sets(labels: Array, other: Array) -> Array:
    ours = [set(np.flatnonzero(labels == j)) for j in sorted(set(labels))]
    theirs = [set(np.flatnonzero(other == m)) for m in range(other.max() + 1)]
    return np.array([max(len(a & b) / len(a | b) for b in theirs) for a in ours])


@exercise.right
def with_a_table_of_counts(labels: Array, other: Array) -> Array:
    both = np.zeros((labels.max() + 1, other.max() + 1))
    np.add.at(both, (labels, other), 1)
    both = both[both.any(axis=1)]
    return (both / (both.sum(axis=1, keepdims=True) + both.sum(axis=0) - both)).max(axis=1)


@exercise.right
def as_a_series(labels: Array, other: Array) -> Array:
    sizes, best = np.bincount(other), {}
    for j in np.unique(labels):
        both = np.bincount(other[labels == j], minlength=len(sizes))
        best[j] = np.max(both / (both.sum() + sizes - both))
    return pd.Series(best)


@exercise.mistake(
    "Each cluster was compared with the one that has the same number. Cluster numbers are "
    "arbitrary: try every cluster of `other`, and keep the best."
)
def trusts_the_numbers(labels: Array, other: Array) -> Array:
    pairs = [(labels == j, other == j) for j in np.unique(labels)]
    return [(a & b).sum() / (a | b).sum() for a, b in pairs]


@exercise.mistake(
    "The overlap was divided by the cluster's own size, so a cluster that is swallowed by a larger "
    "one still scores 1. Divide by the number of points in either cluster."
)
def divides_by_the_own_size(labels: Array, other: Array) -> Array:
    return [np.bincount(other[labels == j]).max() / (labels == j).sum() for j in np.unique(labels)]


@exercise.mistake(
    "The overlap was divided by the sum of the two sizes, which counts the shared points twice. "
    "Subtract the overlap from that sum."
)
def counts_the_overlap_twice(labels: Array, other: Array) -> Array:
    ours, theirs = [labels == j for j in np.unique(labels)], [other == m for m in set(other)]
    return [max((a & b).sum() / (a.sum() + b.sum()) for b in theirs) for a in ours]


@exercise.mistake(
    "The overlap was divided by the number of all the points. Count only those that are in at "
    "least one of the two clusters."
)
def divides_by_all_points(labels: Array, other: Array) -> Array:
    return [np.bincount(other[labels == j]).max() / len(labels) for j in np.unique(labels)]


@exercise.mistake(
    "The result has a value for each cluster of `other`. It should have one for each cluster of "
    "`labels`."
)
def scores_the_other_clusters(labels: Array, other: Array) -> Array:
    ours, theirs = [labels == j for j in set(labels)], [other == m for m in np.unique(other)]
    return [max((a & b).sum() / (a | b).sum() for a in ours) for b in theirs]


@exercise.mistake(
    "The match is the cluster that shares the most points. A smaller one can have a higher "
    "Jaccard index: compute them all, and then take the largest."
)
def matches_by_overlap(labels: Array, other: Array) -> Array:
    ours = [labels == j for j in np.unique(labels)]
    pairs = [(a, other == np.bincount(other[a]).argmax()) for a in ours]
    return [(a & b).sum() / (a | b).sum() for a, b in pairs]


@exercise.mistake(
    "The result is the mean over the clusters, which would hide an unstable one. Return one value "
    "for each cluster."
)
def averages_the_clusters(labels: Array, other: Array) -> Array:
    ours, theirs = [labels == j for j in np.unique(labels)], [other == m for m in set(other)]
    return np.mean([max((a & b).sum() / (a | b).sum() for b in theirs) for a in ours])


@exercise.mistake("A label that no point has got a value too. Go through the labels that occur.")
def scores_unused_labels(labels: Array, other: Array) -> Array:
    ours, theirs = [labels == j for j in range(labels.max() + 1)], [other == m for m in set(other)]
    return [max((a & b).sum() / (a | b).sum() for b in theirs) for a in ours]


@exercise.mistake(
    "The values are right, but in another order. List them by increasing label, as `np.unique` "
    "does."
)
def keeps_the_order_of_appearance(labels: Array, other: Array) -> Array:
    ours, theirs = [labels == j for j in pd.unique(labels)], [other == m for m in set(other)]
    return [max((a & b).sum() / (a | b).sum() for b in theirs) for a in ours]


@exercise.mistake(
    "Some clusters of `other` were never tried. It can have other labels than `labels`, and more "
    "of them: go through `np.unique(other)`."
)
def tries_the_same_labels_only(labels: Array, other: Array) -> Array:
    ours, theirs = ([one == j for j in np.unique(labels)] for one in (labels, other))
    return [max((a & b).sum() / (a | b).sum() for b in theirs) for a in ours]


@exercise.mistake(
    "Your scores do not show which points two clusters share. A set function that is given masks "
    "sees only the values True and False. What should your sets hold?",
    code=r"intersect|union|\bset\(\w+ *==|\bset\(\w+\) *[&|]",
)
def compares_sets_of_booleans(labels: Array, other: Array) -> Array:
    ours, theirs = ([set(one == j) for j in np.unique(one)] for one in (labels, other))
    return [max(len(a & b) / len(a | b) for b in theirs) for a in ours]


@exercise.mistake(
    "Your values never fall: a cluster gets an earlier cluster's score when that is higher than "
    "its own. Does the search for the best start afresh for each cluster?"
)
def never_resets_the_best(labels: Array, other: Array) -> Array:
    ours, theirs = ([one == j for j in np.unique(one)] for one in (labels, other))
    return np.maximum.accumulate([max((a & b).sum() / (a | b).sum() for b in theirs) for a in ours])


@exercise.mistake(
    "A cluster scores too little when an earlier one has the same best match. The matching is not "
    "one to one: several clusters may choose the same cluster of `other`."
)
def matches_one_to_one(labels: Array, other: Array) -> Array:
    free, best = [other == j for j in np.unique(other)], []
    for j in np.unique(labels):
        scores = [((labels == j) & b).sum() / ((labels == j) | b).sum() for b in free]
        best.append(max(scores, default=0.0))
        if free:
            del free[np.argmax(scores)]
    return best
