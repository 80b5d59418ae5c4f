from itertools import permutations

import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.inputs import Array

LABEL_COUNT = 6
# Code that lists the matchings, and then uses them wrongly, can score as if it had none.
NO_PERMUTATIONS = r"(?s)\A(?!.*permutations)"
_MATCHINGS = np.array(list(permutations(range(LABEL_COUNT))))


def cluster_accuracy(group_labels: Array, true_labels: Array) -> Array:
    renamed = _MATCHINGS[:, np.asarray(group_labels, int)]
    return (renamed == np.asarray(true_labels)).mean(axis=1).max()


def typed(name: str, group_labels: list[int], true_labels: list[int]) -> Case:
    args = {"group_labels": np.array(group_labels), "true_labels": np.array(true_labels)}
    return Case(name, args)


def counted(name: str, counts: Array, weight: float = 1, secret: bool = True) -> Case:
    """`counts[g][s]` observations are in group g and of species s."""
    cells = np.random.default_rng(0).permutation(
        np.repeat(range(np.size(counts)), np.ravel(counts))
    )
    groups, species = np.unravel_index(cells, np.shape(counts))
    return Case(name, {"group_labels": groups, "true_labels": species}, weight, secret)


exercise = Exercise(
    cluster_accuracy,
    hints=[
        "Start with the contingency table: entry `[g, s]` counts the observations of species s "
        "in group g. Make it square, with zeros for the labels that do not occur.",
        "A matching picks one entry in each row, no two in the same column. "
        "`itertools.permutations(range(size))` lists the columns of every such choice.",
        "For each permutation `p`, add up the entries `[g, p[g]]`. "
        "Divide the largest total by the number of observations.",
    ],
    examples=[
        typed("three groups under other numbers", [1, 1, 0, 0, 2, 2, 2], [0, 0, 1, 1, 1, 2, 2]),
        *twinned(
            typed(
                "the largest count is not in the best matching",
                [0, 0, 0, 0, 0, 1, 1],
                [0, 0, 0, 1, 1, 0, 0],
            ),
            typed("more groups than species", [0, 1, 1, 2, 2, 3, 3, 3], [0, 0, 0, 0, 1, 1, 1, 1]),
            typed("fewer groups than species", [1, 1, 1, 0, 0], [0, 2, 2, 1, 1]),
            typed("twelve observations", [0, 1] * 6, [0, 1, 1] * 3 + [1, 0, 1]),
            typed("labels that skip values", [4, 4, 2, 2, 2], [1, 1, 1, 3, 3]),
            typed("one group", [0, 0, 0, 0, 0, 0], [0, 1, 2, 3, 4, 5]),
        ),
        typed("six groups whose numbers match", [0, 5, 1, 2, 3, 4], [0, 5, 1, 2, 3, 4]),
        typed("six groups in reverse order", [0, 1, 2, 3, 4, 5], [5, 4, 3, 2, 1, 0]),
        typed("a small group matches best", [0, 0, 0, 1, 1, 1, 2], [0, 0, 0, 0, 0, 0, 1]),
        *twinned(
            counted("three groups must change places at once", [[2, 3, 0], [0, 2, 3], [3, 0, 2]])
        ),
    ],
    cases=[
        counted("three groups and three species", [[0, 1, 3], [0, 2, 0], [2, 0, 1]], secret=False),
        counted("the right groups under other numbers", [[0, 4, 0], [0, 0, 5], [3, 0, 0]]),
        counted("one species is split in two", [[7, 0, 0], [4, 1, 0], [0, 9, 10]], 2),
        counted(
            "the largest count is not in the best matching", [[1, 8, 7], [0, 6, 1], [3, 0, 2]], 2
        ),
        counted("more groups than species", [[2, 1], [1, 2], [0, 5], [6, 1]]),
        counted("fewer groups than species", [[3, 1, 0, 4], [2, 0, 3, 5]]),
        counted(
            "labels that skip values", [[0, 0, 0, 0], [0, 2, 0, 5], [0, 0, 0, 0], [0, 4, 0, 6]]
        ),
        counted("one group", [[2, 1, 4]], 0.5),
        counted("one species", [[1], [3], [2]], 0.5),
        counted("six groups and six species", np.random.default_rng(1).integers(4, size=(6, 6)), 2),
        counted("a small group matches best", [[0, 2], [5, 0], [4, 1]], 0.25),
        counted("three groups must change places at once", [[3, 0, 4], [4, 3, 0], [0, 4, 3]], 0.25),
    ],
)


@exercise.right
def renaming_the_groups(group_labels: Array, true_labels: Array) -> Array:
    from itertools import permutations

    size = int(max(max(group_labels), max(true_labels))) + 1
    return max(np.mean(np.array(p)[group_labels] == true_labels) for p in permutations(range(size)))


@exercise.right
def with_a_counter(group_labels: Array, true_labels: Array) -> Array:
    import itertools
    from collections import Counter

    pairs = Counter(zip(group_labels.tolist(), true_labels.tolist(), strict=True))
    totals = [sum(pairs[pair] for pair in enumerate(p)) for p in itertools.permutations(range(6))]
    return max(totals) / len(true_labels)


@exercise.right
def with_crosstab(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    counts = pd.crosstab(group_labels, true_labels).to_numpy()
    if len(counts) > len(counts.T):
        counts = counts.T
    choices = itertools.permutations(range(counts.shape[1]), len(counts))
    return max(counts[:, list(columns)].trace() for columns in choices) / counts.sum()


@exercise.right
def by_recursion(group_labels: Array, true_labels: Array) -> Array:
    counts = np.histogram2d(group_labels, true_labels, bins=np.arange(7))[0].tolist()

    def most_right(rows: Array, free: set[int]) -> Array:
        return max((rows[0][s] + most_right(rows[1:], free - {s}) for s in free), default=0)

    return most_right(counts, set(range(6))) / len(group_labels)


@exercise.mistake(
    "You compared group numbers with species numbers directly. "
    "The groups are numbered by chance: match them to the species first.",
    code=NO_PERMUTATIONS,
)
def compares_the_numbers(group_labels: Array, true_labels: Array) -> Array:
    return np.mean(group_labels == true_labels)


@exercise.mistake(
    "Each group ends up with its commonest species, so two groups can claim the same one. The "
    "matching is one to one."
)
def majority_vote(group_labels: Array, true_labels: Array) -> Array:
    votes = [np.bincount(true_labels[group_labels == g]).max() for g in set(group_labels)]
    return sum(votes) / len(true_labels)


@exercise.mistake(
    "Each species ends up with its commonest group, so one group can serve two species. The "
    "matching is one to one."
)
def majority_vote_by_species(group_labels: Array, true_labels: Array) -> Array:
    return pd.crosstab(group_labels, true_labels).max(axis=0).sum() / len(true_labels)


@exercise.mistake(
    "Taking the largest count first can block a better matching. There are few enough matchings "
    "to try them all.",
    code=NO_PERMUTATIONS,
)
def greedy(group_labels: Array, true_labels: Array) -> Array:
    counts, right = pd.crosstab(group_labels, true_labels).to_numpy(copy=True), 0
    while counts.any():
        group, species = np.unravel_index(counts.argmax(), counts.shape)
        right += counts[group, species]
        counts[group, :] = counts[:, species] = 0
    return right / len(true_labels)


@exercise.mistake("This is the number of observations that are right. Return their share.")
def returns_the_count(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    renamings = np.array(list(itertools.permutations(range(6))))
    return (renamings[:, group_labels] == true_labels).sum(axis=1).max()


@exercise.mistake("This is a percentage. Return a share, from 0 to 1.")
def returns_a_percentage(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    matchings = itertools.permutations(range(1 + max(*group_labels, *true_labels)))
    return 100 * max(np.mean(np.take(p, group_labels) == true_labels) for p in matchings)


@exercise.mistake(
    "Your matchings cover only the labels 0, 1 and 2. Labels go up to 5, and may skip values."
)
def knows_three_labels(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    return max(
        sum(np.sum((group_labels == g) & (true_labels == s)) for g, s in enumerate(p))
        for p in itertools.permutations(range(3))
    ) / len(true_labels)


@exercise.mistake(
    "With more groups than species, your last groups never get a partner. "
    "Any of the groups may be the ones that are left out."
)
def leaves_out_the_last_groups(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    shares = []
    for order in itertools.permutations(np.unique(true_labels)):
        partner = dict(zip(np.unique(group_labels), order, strict=False))
        shares.append(np.mean(np.array([partner.get(g, -1) for g in group_labels]) == true_labels))
    return max(shares)


@exercise.mistake(
    "With fewer groups than species, your groups are only ever matched to the first species. "
    "Any of the species may be the ones that are left out."
)
def leaves_out_the_last_species(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    orders = itertools.permutations(range(group_labels.max() + 1))
    return max(np.mean(np.take(order, group_labels) == true_labels) for order in orders)


@exercise.mistake(
    "Your matchings have room for three groups only. Labels go up to 5.",
    code=r"\b3\b|0, *1, *2",
)
def has_room_for_three(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    renamings = np.array(list(itertools.permutations(range(3))))
    return max(np.mean(new[group_labels] == true_labels) for new in renamings)


@exercise.mistake(
    "Your result is the best of the matchings that shift every group number by the same amount. "
    "Those are only a few of them: none swaps two groups and leaves a third alone."
)
def shifts_the_numbers(group_labels: Array, true_labels: Array) -> Array:
    return max(np.mean((group_labels + shift) % 6 == true_labels) for shift in range(6))


@exercise.mistake(
    "This is the mean of the species' own shares, so a rare species counts as much as a common "
    "one. Every observation should count equally."
)
def averages_the_species(group_labels: Array, true_labels: Array) -> Array:
    import itertools

    weights = 1 / np.bincount(true_labels)[true_labels] / len(set(true_labels))
    renamings = np.array(list(itertools.permutations(range(6))))
    return ((renamings[:, group_labels] == true_labels) @ weights).max()
