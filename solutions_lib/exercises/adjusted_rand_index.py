import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.inputs import Array, labels_using_all


def adjusted_rand_index(labels_a: Array, labels_b: Array) -> float:
    a, b, both = (
        _pairs_together(np.column_stack(labellings))
        for labellings in ([labels_a], [labels_b], [labels_a, labels_b])
    )
    pairs = len(labels_a) * (len(labels_a) - 1) // 2
    # Whole numbers until the last step, so that an index of 0 comes out as exactly 0.
    room = (a + b) * pairs - 2 * a * b
    return 2 * (both * pairs - a * b) / room if room else 1.0


def _pairs_together(rows: Array) -> int:
    sizes = np.unique(rows, axis=0, return_counts=True)[1]
    return int(sizes @ (sizes - 1)) // 2


def case(
    name: str, labels_a: Array, labels_b: Array, weight: float = 1, secret: bool = True
) -> Case:
    args = {"labels_a": np.array(labels_a), "labels_b": np.array(labels_b)}
    return Case(name, args, weight, secret)


groups = labels_using_all(1, 20, 4)
noisy_groups = np.where(np.arange(20) % 5, (groups + 1) % 4, labels_using_all(2, 20, 4))

exercise = Exercise(
    adjusted_rand_index,
    hints=[
        "A group of m points holds m * (m - 1) / 2 pairs. Write a small helper that adds this "
        "up over an array of group sizes.",
        "`pd.crosstab(labels_a, labels_b).to_numpy()` counts the points that have each "
        "combination of labels. Its row sums and column sums are the sizes of the clusters.",
        "Your helper gives T from the table's cells, A from its row sums and B from its column "
        "sums. Work out the denominator, and return 1 if it is 0.",
    ],
    examples=[
        case("two clusters against three", [0, 0, 0, 0, 1, 1, 1], [0, 0, 0, 1, 1, 2, 2]),
        case("the same groups under other numbers", [0, 0, 1, 1, 1], [1, 1, 0, 0, 0]),
        case("labels that skip values", [0, 0, 0, 12, 12, 5], [3, 3, 7, 7, 7, 7]),
        case("labels with two digits", [0, 0, 0, 1, 1, 1, 11, 11], [10, 5, 5, 0, 0, 11, 1, 1]),
        case("worse than chance", [0, 0, 1, 1], [0, 1, 0, 1]),
        case("one cluster against two", [0, 0, 0, 0], [0, 0, 1, 1]),
        case("the second labelling merges two clusters", [0, 0, 1, 2, 2], [0, 0, 0, 1, 1]),
        case("both put everything in one cluster", [0, 0, 0], [1, 1, 1]),
        case("both put every point on its own", [1, 3, 0, 2], [0, 3, 2, 1]),
        case("many points and clusters", np.arange(24) % 12, labels_using_all(5, 24, 3)),
        *twinned(case("a cluster of 256 points", [0] * 256 + [1, 1, 2], [0] * 256 + [0, 1, 1])),
        case("one cluster against every point on its own", [0, 0, 0], [1, 0, 2]),
        case("every point on its own against one cluster", [1, 0, 2], [0, 0, 0]),
    ],
    cases=[
        case("eight points", [0, 1, 1, 0, 2, 2, 1, 0], [1, 0, 0, 1, 1, 2, 0, 2], 2, secret=False),
        case("close agreement", groups, noisy_groups, 2),
        case("few clusters against many", groups // 2, labels_using_all(3, 20, 13), 2),
        case("many clusters against few", noisy_groups, groups // 2, 2),
        case(
            "labels that skip values",
            [1, 11, 0, 1, 0, 11, 1, 0, 23, 23],
            [11, 1, 5, 0, 10, 1, 0, 5, 5, 5],
            2,
        ),
        case("worse than chance", np.arange(12) % 3, np.arange(12) // 3, 2),
        case("the same groups under other numbers", groups, 3 - groups),
        case("one cluster against several", [0] * 20, groups, 0.5),
        case("both put everything in one cluster", [2] * 6, [0] * 6, 0.75),
        case("both put every point on its own", np.arange(5), np.arange(5)[::-1], 0.75),
        case(
            "the second labelling merges clusters, one of 256 points",
            [2] * 256 + [0, 1, 1],
            [1] * 257 + [0, 0],
            0.25,
        ),
        case("every point on its own against one cluster", [3, 1, 0, 2], [1] * 4, 0.25),
    ],
)


@exercise.right
def with_a_crosstab(labels_a: Array, labels_b: Array) -> Array:
    table = pd.crosstab(labels_a, labels_b).to_numpy()
    sizes = table, table.sum(axis=1), table.sum(axis=0), table.sum()
    both, a, b, pairs = (np.sum(m * (m - 1) / 2) for m in sizes)
    chance, best = a * b / pairs, (a + b) / 2
    return 1.0 if best == chance else (both - chance) / (best - chance)


@exercise.right
def pair_by_pair(labels_a: Array, labels_b: Array) -> Array:
    both = a = b = pairs = 0
    for i in range(len(labels_a)):
        for j in range(i):
            pairs += 1
            a += labels_a[i] == labels_a[j]
            b += labels_b[i] == labels_b[j]
            both += labels_a[i] == labels_a[j] and labels_b[i] == labels_b[j]
    if a == b == both:
        return 1
    return (both - a * b / pairs) / ((a + b) / 2 - a * b / pairs)


@exercise.right
def with_counters(labels_a: Array, labels_b: Array) -> Array:
    from collections import Counter
    from fractions import Fraction
    from math import comb

    a, b, both = (
        sum(comb(size, 2) for size in Counter(labels).values())
        for labels in (labels_a, labels_b, zip(labels_a, labels_b, strict=True))
    )
    chance = Fraction(a * b, comb(len(labels_a), 2))
    room = Fraction(a + b, 2) - chance
    return (both - chance) / room if room else 1


@exercise.right
def with_shares_of_pairs(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    by_chance = a.mean() * (1 - b.mean()) + b.mean() * (1 - a.mean())
    return 1 - (a != b).mean() / by_chance if by_chance else 1.0


@exercise.mistake(
    "This is the plain Rand index, the share of pairs on which the two agree. "
    "The adjusted one takes away what chance alone would score."
)
def does_not_adjust(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    return np.mean((labels_a[i] == labels_a[j]) == (labels_b[i] == labels_b[j]))


@exercise.mistake(
    "This is the share of points whose two labels are equal, but cluster numbers are arbitrary. "
    "Count the pairs of points that are together."
)
def compares_the_numbers(labels_a: Array, labels_b: Array) -> Array:
    return np.mean(labels_a == labels_b)


@exercise.mistake(
    "When both labellings are one cluster, or both put every point on its own, the formula is "
    "0 / 0. The two agree fully, so return 1."
)
def divides_by_zero(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(i)
    return ((a & b).sum() - chance) / ((a.sum() + b.sum()) / 2 - chance)


@exercise.mistake(
    "The denominator is 0 only when the two labellings agree fully. Return 1 there, not 0."
)
def scores_zero_for_no_room(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(i)
    room = (a.sum() + b.sum()) / 2 - chance
    return ((a & b).sum() - chance) / room if room else 0.0


@exercise.mistake(
    "Each point was counted as a pair with itself. A group of m points holds m * (m - 1) / 2 pairs."
)
def pairs_a_point_with_itself(labels_a: Array, labels_b: Array) -> Array:
    a, b = labels_a[:, None] == labels_a, labels_b[:, None] == labels_b
    chance = a.sum() * b.sum() / a.size
    room = (a.sum() + b.sum()) / 2 - chance
    return ((a & b).sum() - chance) / room if room else 1.0


@exercise.mistake(
    "The chance term A * B was divided by the number of points. Divide it by the number of pairs."
)
def divides_by_n(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(labels_a)
    room = (a.sum() + b.sum()) / 2 - chance
    return ((a & b).sum() - chance) / room if room else 1.0


@exercise.mistake(
    "The chance term lost its decimals. It is an average, and need not be a whole number: compute "
    "it without `//` or `int`."
)
def rounds_the_chance_term(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() // len(i)
    room = (a.sum() + b.sum()) / 2 - chance
    return ((a & b).sum() - chance) / room if room else 1.0


@exercise.mistake("The index is negative when agreement is worse than chance. Keep its sign.")
def stops_at_zero(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(i)
    room = (a.sum() + b.sum()) / 2 - chance
    return max(0, ((a & b).sum() - chance) / room) if room else 1.0


@exercise.mistake(
    "The denominator is 0 when both labellings are one cluster, or both put every point on its "
    "own. Test for that before you divide, and return 1."
)
def raises_on_zero(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(i)
    room = (a.sum() + b.sum()) / 2 - chance
    return float((a & b).sum() - chance) / float(room)


@exercise.mistake(
    "Your T includes the pairs that are apart in both labellings. It counts only those that are "
    "together in both."
)
def counts_pairs_that_are_apart(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(i)
    room = (a.sum() + b.sum()) / 2 - chance
    return ((a == b).sum() - chance) / room if room else 1.0


@exercise.mistake(
    "Your T comes from the table's diagonal alone, but cluster numbers are arbitrary. Count the "
    "pairs in every cell."
)
def uses_the_diagonal(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(i)
    room = (a.sum() + b.sum()) / 2 - chance
    sizes = np.diag(pd.crosstab(labels_a, labels_b))
    return (sizes @ (sizes - 1) / 2 - chance) / room if room else 1.0


@exercise.mistake(
    "Your A, B and T are each too large by n, as when every point is paired with itself. A pair is "
    "two different points."
)
def pairs_with_itself_in_the_counts(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a))
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / (len(i) - len(labels_a))
    room = (a.sum() + b.sum()) / 2 - chance
    return ((a & b).sum() - chance) / room if room else 1.0


@exercise.mistake(
    "Where the index should be 0, you return 1. Agreement that is no better than chance scores 0. "
    "Which part of the fraction does your special case test?"
)
def guards_the_numerator(labels_a: Array, labels_b: Array) -> Array:
    i, j = np.triu_indices(len(labels_a), 1)
    a, b = labels_a[i] == labels_a[j], labels_b[i] == labels_b[j]
    chance = a.sum() * b.sum() / len(i)
    gain = (a & b).sum() - chance
    return gain / ((a.sum() + b.sum()) / 2 - chance) if gain else 1.0
