import functools
import itertools
from dataclasses import replace

import numpy as np
import pandas as pd

from kmeans_course.checking.cases import RNG, Case, Function
from kmeans_course.checking.judges.spaced_starts import one_per_group, right_chances
from kmeans_course.checking.judges.starts import uniform_rows
from kmeans_course.given import assign_clusters, init_centers
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.drop_empty_clusters import GIVEN_IN_06
from solutions_lib.inputs import TINY, Array, points, sample, whole_points
from solutions_lib.sentences import BIG_NUMBER, SMALL_NUMBER


def kmeans_plus_plus(X: Array, k: int, rng: np.random.Generator) -> Array:
    X = np.asarray(X, float)
    chosen = [rng.choice(len(X))]
    while len(chosen) < k:
        ceilings = np.square(X[:, None] - X[chosen]).sum(axis=2).min(axis=1).cumsum()
        chosen.append(int(ceilings.searchsorted(rng.uniform(0, ceilings[-1]), side="right")))
    return X[chosen]


def spaced(name: str, X: Array, k: int, repeats: int = 6, secret: bool = True) -> Case:
    args = {"X": np.array(X), "k": k, "rng": RNG}
    return Case(name, args, secret=secret, judge=one_per_group, repeats=repeats)


def counted(name: str, X: Array, k: int, repeats: int, weight: float = 1) -> Case:
    args = {"X": np.array(X), "k": k, "rng": RNG}
    return Case(name, args, weight, judge=right_chances, repeats=repeats, seed=len(X) * 1000)


def evenly(name: str, X: Array) -> Case:
    """Among points that are all equally far apart, k-means++ is a uniform draw."""
    return Case(name, {"X": X, "k": 5, "rng": RNG}, judge=uniform_rows, repeats=32)


def loner(name: str, usual: int, odd: int) -> Case:
    """The last row must be drawn. With this seed, a first draw lands beyond row 255 too."""
    X = np.pad([[odd]], [(299, 0), (10, 0)], constant_values=usual)
    return replace(spaced(name, X, 2, 2), weight=0.25, seed=2)


def groups(seed: int, k: int, size: int, d: int, scale: float = 1) -> Array:
    """k groups of `size` points each, a million times as far apart as they are wide."""
    return np.tile(points(seed, k, d, scale), (size, 1)) + points(seed, k * size, d, scale * 1e-6)


def on_a_line(*positions: float) -> Array:
    return np.array(positions)[:, None]


def crowd_and_stray(crowd: int, height: float) -> Array:
    """One point far from a crowd parts the powers of D most.

    It lies off the crowd's line in nine features, which also parts the ways to measure D.
    It is the first row, where a draw that favours early rows shows most.
    """
    line = np.pad(on_a_line(*range(crowd)), [(0, 0), (0, 9)])
    return np.vstack([[crowd // 2, *[height] * 9], line])


def seeding_the_global_generator(answer: Function) -> Function:
    """Each call draws other numbers, but every release stores the same symptoms."""
    seeds = itertools.count()

    @functools.wraps(answer)
    def seeded(*args: Array) -> Array:
        state = np.random.get_state()
        np.random.seed(next(seeds))
        try:
            return answer(*args)
        finally:
            np.random.set_state(state)

    return seeded


CROWD = crowd_and_stray(20, 15)
# Without their copies, the first two rows would lose nearly every second draw to the last.
COPIES = np.array([[0, 0], [2, 0]] * 12 + [[1, 4]])
PAIRS = np.array([[0, 0], [0, 1], [2e5, 0], [2e5, 1], [0, 3e5], [1, 3e5]])

exercise = Exercise(
    kmeans_plus_plus,
    hints=[
        "Draw row numbers, and keep an array of n values: each point's squared distance to the "
        "nearest centre chosen so far.",
        "`rng.choice(len(X), p=chances)` draws one row number. `chances` must add up to 1.",
        "Divide the squared distances by their sum to get the chances. After "
        "each draw, `np.minimum` of the old values and the squared distances to the new centre "
        "brings the array up to date.",
    ],
    examples=[
        spaced("three pairs of points, far apart", PAIRS, 3, 14),
        *twinned(
            counted("one centre", [[1, 2], [3, 4], [9, 7]], 1, 52),
            counted("one centre, where a row repeats", on_a_line(2, *[7] * 11), 1, 96),
            counted("the chances for the second centre, in ten features", CROWD, 2, 320),
            counted("the chances for the third centre", on_a_line(-150, *range(12), 36), 3, 220),
            evenly("independent draws from points that are all equally far apart", np.eye(12)),
            counted("a second centre, where rows repeat", COPIES, 2, 64),
            spaced("tiny values", PAIRS * 1e-29, 3, 8),
            spaced("huge values", PAIRS * 1e12, 3, 8),
            spaced(
                "repeated rows, far from the origin",
                1000 + np.array([[1, 72, 33], [64, 9, 21], [64, 9, 96], [83, 87, 4]] * 2) / 10,
                4,
                14,
            ),
            loner("300 rows, of which only the last differs, in its last feature", 0, 1),
        ),
        spaced("as many centres as points", sample(7, 12, 5), 12, 2),
        counted("one point", [[3, -1]], 1, 1),
    ],
    cases=[
        spaced("three groups, far apart", PAIRS[::-1] * [2, 3], 3, 12, secret=False),
        counted("the first centre is any row, all equally likely", points(1, 4, 3) ** 3, 1, 72, 2),
        # With the example's shape and seed, luck cannot part the check from the marks.
        counted("the second centre is drawn in proportion to D squared", 1.5 * CROWD, 2, 320, 5),
        counted(
            "the third centre is drawn in proportion to D squared",
            on_a_line(85, *range(24), -250),
            3,
            170,
            3,
        ),
        counted("a row that repeats is that much likelier", [[5, 1]] + [[0, 3]] * 11, 1, 80),
        counted("repeats count in the second draw too", 3 - 2 * COPIES, 2, 64, 0.25),
        evenly("independent draws from equally far points", 2 - 3 * np.eye(12)),
        spaced("more centres and more features", groups(2, 7, 3, 5), 7),
        spaced("tiny values", groups(3, 4, 4, 2, scale=TINY), 4),
        spaced("huge values", groups(4, 4, 3, 3, scale=1e12), 4),
        spaced(
            "repeated rows, far from the origin", np.tile(whole_points(5, 5, 2) + 2e5, (3, 1)), 5
        ),
        spaced("integer data, as many centres as points", whole_points(6, 4, 3), 4),
        loner("many rows and features", 5, -2),
    ],
    may_call=GIVEN_IN_06,
)


@exercise.right
def with_a_running_minimum(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen, squared = [rng.choice(len(X))], np.full(len(X), np.inf)
    for _ in range(k - 1):
        squared = np.minimum(squared, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append(rng.choice(len(X), p=squared / squared.sum()))
    return X[chosen]


@exercise.right
def in_plain_python(X: Array, k: int, rng: np.random.Generator) -> Array:
    import math

    rows = X.tolist()
    centers = [rows[int(rng.random() * len(rows))]]
    while len(centers) < k:
        weights = [min(math.dist(row, center) for center in centers) ** 2 for row in rows]
        ticket = rng.random() * sum(weights)
        for row, weight in zip(rows, weights, strict=True):
            if (ticket := ticket - weight) < 0:
                centers.append(row)
                break
    return sorted(centers)


@exercise.right
def with_the_given_functions(X: Array, k: int, rng: np.random.Generator) -> Array:
    centers = init_centers(X, 1, rng)
    for _ in range(k - 1):
        squared = np.linalg.norm(X - centers[assign_clusters(X, centers)], axis=1) ** 2
        centers = np.vstack([centers, rng.choice(X, p=squared / squared.sum())])
    return centers


@exercise.right
def in_expanded_form(X: Array, k: int, rng: np.random.Generator) -> Array:
    norms = (X**2).sum(axis=1)
    table = np.maximum(norms[:, None] - 2 * X @ X.T + norms, 0)
    chosen = [rng.permutation(len(X))[0]]
    for _ in range(k - 1):
        squared = table[chosen].min(axis=0)
        chosen.append(rng.multinomial(1, squared / squared.sum()).argmax())
    return pd.DataFrame(X[chosen])


@exercise.mistake(
    "Far points are no likelier than near ones to be your later centres. A point's chance should "
    "be in proportion to its D squared."
)
def draws_uniformly(X: Array, k: int, rng: np.random.Generator) -> Array:
    return X[rng.choice(len(X), k, replace=False)]


@exercise.mistake(
    "Your later centres are always the farthest point. "
    "k-means++ draws at random: the farthest point is only the likeliest."
)
def takes_the_farthest(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        chosen.append(((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1).argmax())
    return X[chosen]


@exercise.mistake(
    "Your code fails only on huge values. If the least distance so far starts as a large number, "
    "some data will exceed it: start from `np.inf`.",
    code=BIG_NUMBER,
)
def starts_from_a_finite_minimum(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen, weights = [rng.choice(len(X))], np.full(len(X), 1e12)
    for _ in range(k - 1):
        weights = np.minimum(weights, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Far points are drawn too seldom: the counts fit chances in proportion to D. Use D squared."
)
def forgets_the_square(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = np.linalg.norm(X[:, None] - X[chosen], axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Far points are drawn too often. Did you square distances that were already squared, or keep "
    "the best of several random values? One draw with the chances as `p` is enough."
)
def squares_twice(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1) ** 2
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Your code divides the squared distances by their sum and keeps only the result. The next "
    "minimum then compares old chances with new distances. Keep the chances in another variable.",
    # The sum may have a name of its own, and the division may go entry by entry.
    code=r"\b(\w+)(\[\w+\])? (/=|= \1(\[\w+\])? /) (\1\.sum\(\)|(np\.)?sum\(\1\))"
    r"|\b(?P<total>\w+) = (?=(np\.)?sum\(|\w+\.sum\(\))(np\.)?(sum\()?(?P<D>\w+)[\s\S]*"
    r"\b(?P=D)(\[\w+\])? (/=|= (?P=D)(\[\w+\])? /|= \[\w+ /) (?P=total)\b",
)
def keeps_the_chances(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen, nearest = [rng.choice(len(X))], np.full(len(X), np.inf)
    for _ in range(k - 1):
        nearest = np.minimum(nearest, ((X - X[chosen[-1]]) ** 2).sum(axis=1))
        nearest /= nearest.sum()
        chosen.append(rng.choice(len(X), p=nearest))
    return X[chosen]


@exercise.mistake(
    "Your second centre is drawn properly, but later ones land beside earlier ones. D is the "
    "distance to the nearest of all the centres so far: not to the newest, the first, or their "
    "average."
)
def measures_to_the_last_center(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X - X[chosen[-1]]) ** 2).sum(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Your first centre is always the same point. Draw it with `rng`, from all n rows."
)
def starts_from_the_first_row(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [0]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "The rows are not all equally likely to be the first centre. Does your range leave one out? "
    "`rng.integers(n)` draws from 0 to n - 1."
)
def never_starts_from_the_last_row(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [int(rng.integers(len(X) - 1))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Every call gives the same centres. Use the `rng` that you are given, and do not make or seed "
    "a generator of your own.",
    code=r"default_rng|RandomState|seed",
)
def makes_its_own_generator(X: Array, k: int, rng: np.random.Generator) -> Array:
    rng = np.random.default_rng(0)
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Some of your draws do not come from `rng`, so a seed cannot repeat them. Use `rng` wherever "
    "you have `np.random` or `random`.",
    code=r"random\b|sample",
)
@seeding_the_global_generator
def uses_the_global_generator(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(np.random.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Your code fails on tiny values. A fixed small number, added to the distances or used as a "
    "threshold, is not small for all data.",
    code=SMALL_NUMBER,
)
def adds_a_small_number(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1) + 1e-12
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake("You return k + 1 centres. The first one, drawn before the loop, counts too.")
def draws_one_too_many(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "Your result is a flat list of k numbers. If they are row numbers, return those rows of `X`."
)
def returns_row_numbers(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return chosen


@exercise.mistake(
    "Your chances are right on a line, but not with several features. D squared is the sum of the "
    "squared differences: square first, then add.",
    code=r"abs",
)
def squares_the_manhattan_distance(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = np.abs(X[:, None] - X[chosen]).sum(axis=2).min(axis=1) ** 2
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "A row that repeats is drawn too seldom. Do not remove the repeats: each has its own chance, "
    "and once one is a centre the others have D = 0.",
    code=r"unique|duplicate|\bset\(",
)
def drops_repeated_rows(X: Array, k: int, rng: np.random.Generator) -> Array:
    X = np.unique(X, axis=0)
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]


@exercise.mistake(
    "`p` takes chances, which add up to 1. Divide the squared distances by their sum."
)
def does_not_normalize(X: Array, k: int, rng: np.random.Generator) -> Array:
    chosen = [rng.choice(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights))
    return X[chosen]


@exercise.mistake(
    "A generator has no `randint`. `rng.integers(n)` draws a whole number from 0 to n - 1."
)
def calls_randint(X: Array, k: int, rng: Array) -> Array:
    chosen = [rng.randint(len(X))]
    for _ in range(k - 1):
        weights = ((X[:, None] - X[chosen]) ** 2).sum(axis=2).min(axis=1)
        chosen.append(rng.choice(len(X), p=weights / weights.sum()))
    return X[chosen]
