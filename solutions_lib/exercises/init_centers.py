import numpy as np
import pandas as pd

from kmeans_course.checking.cases import RNG, Case
from kmeans_course.checking.judges.starts import rows_from_both_halves, uniform_rows
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.inputs import GIVEN_ASSIGN, TINY, Array, points, whole_points


def init_centers(X: Array, k: int, rng: np.random.Generator) -> Array:
    if k > len(X):
        raise ValueError(f"k is {k}, but X has only {len(X)} rows")
    return np.asarray(X)[rng.random(len(X)).argsort()[:k]]


def case(name: str, X: Array, k: int, repeats: int, secret: bool = True) -> Case:
    return Case(name, {"X": np.array(X), "k": k, "rng": RNG}, repeats=repeats, secret=secret)


def large(name: str, X: Array, weight: float = 1) -> Case:
    args = {"X": X, "k": 101, "rng": RNG}
    return Case(name, args, weight, judge=rows_from_both_halves, repeats=1)


def too_many(name: str, X: Array) -> Case:
    return Case(name, {"X": X, "k": len(X) + 1, "rng": RNG}, raises="ValueError")


# k * k stays below 11 n, for answers that redraw all k rows until they differ.
exercise = Exercise(
    init_centers,
    hints=[
        "Draw row numbers, not values: k different numbers from 0 to n - 1. Then index `X` with "
        "them.",
        "Both `rng.choice` and `rng.permutation` can give different row numbers. Read what the "
        "`replace` argument of the first one does.",
        "Begin with `if k > len(X): raise ValueError(...)`. Then ask `rng.choice` for k numbers "
        "below `len(X)`, without replacement.",
    ],
    examples=[
        case("two rows out of four", [[0.5, 1, 2], [1, 0, 3], [2, 3, 1], [40, 70, 90]], 2, 120),
        *twinned(
            case(
                "as many centres as points",
                [[1e-24, 5e-24], [2e-24, 3e-24], [6e-24, 4e-24]],
                3,
                12,
            ),
            case("integers; three rows are equal", [[9001], [9001], [9001], [9004], [9009]], 2, 64),
            case("one centre", [[1.0, -2], [-3, 4], [5, 7]], 1, 54),
            case("nineteen rows out of sixty", np.arange(60.0)[:, None], 19, 80),
            case("one centre out of twenty rows", np.arange(20.0)[:, None], 1, 64),
            large("101 rows out of 1,000", np.c_[:1000]),
        ),
        too_many("more centres than points", np.array([[1.0], [2]])),
        too_many("more centres than points, but not than features", np.array([[1.0, 5, 2]])),
        case("as many centres as points, which are all equal", [[2.0, 1]] * 2, 2, 2),
    ],
    cases=[
        case("three rows out of seven", points(1, 7, 2).round(1), 3, 4, secret=False),
        case("every pair of rows is equally likely", points(2, 4, 3) ** 5, 2, 120),
        case("any of many rows can be drawn, independently", points(3, 60, 2, 50, 1e4), 19, 80),
        case("early rows are no likelier than late ones", points(7, 20, 2), 1, 64),
        case("as many centres as points, tiny values", points(4, 5, 2, TINY), 5, 4),
        case("one centre, one feature", whole_points(5, 3, 1), 1, 54),
        case("equal rows count separately", [[2, 7], [5, 1], [2, 7], [2, 7], [0, 3]], 2, 64),
        too_many("more centres than points raises ValueError", points(6, 3, 5)),
        large("many rows out of very many", 7 - 2 * np.c_[:1000], weight=0.25),
        case("as many centres as points, of which two are equal", [[3], [8], [3]], 3, 2),
    ],
    judge=uniform_rows,
    may_call=[GIVEN_ASSIGN],
)


@exercise.right
def with_choice(X: Array, k: int, rng: np.random.Generator) -> Array:
    return X[rng.choice(len(X), size=k, replace=False)]


@exercise.right
def with_a_shuffled_copy(X: Array, k: int, rng: np.random.Generator) -> Array:
    if k > len(X):
        raise ValueError("not enough points")
    return rng.permutation(X.astype(float))[:k]


@exercise.right
def drawing_until_there_are_enough(X: Array, k: int, rng: np.random.Generator) -> Array:
    if k > len(X):
        raise ValueError
    rows: set[int] = set()
    while len(rows) < k:
        rows.add(int(rng.integers(len(X))))
    return [list(X[row]) for row in sorted(rows)]


@exercise.right
def with_sample(X: Array, k: int, rng: np.random.Generator) -> Array:
    return pd.DataFrame(X).sample(k, random_state=rng)


@exercise.mistake(
    "The same row can be drawn twice, which puts two centres on one spot. Draw without replacement."
)
def with_replacement(X: Array, k: int, rng: np.random.Generator) -> Array:
    if k > len(X):
        raise ValueError
    return X[rng.integers(len(X), size=k)]


@exercise.mistake(
    "The same row can be drawn twice, and k above n raises no error. Draw without replacement."
)
def with_replacement_and_no_limit(X: Array, k: int, rng: np.random.Generator) -> Array:
    return X[rng.choice(len(X), k)]


@exercise.mistake(
    "When k > n your function returns, and should raise `ValueError`. Does that case reach a "
    "`raise`? A slice that is too long raises nothing by itself."
)
def no_error(X: Array, k: int, rng: np.random.Generator) -> Array:
    return X[rng.permutation(len(X))[:k]]


@exercise.mistake("Your function refuses k = n. That is allowed: every point becomes a centre.")
def refuses_all_the_rows(X: Array, k: int, rng: np.random.Generator) -> Array:
    if k >= len(X):
        raise ValueError
    return X[rng.permutation(len(X))[:k]]


@exercise.mistake(
    "You get the same rows whatever `rng` is. Draw from all n rows, with the generator that you "
    "are given and not one that you seed yourself.",
    code=r"default_rng|RandomState|seed",
)
def seeds_its_own(X: Array, k: int, rng: np.random.Generator) -> Array:
    return X[np.random.default_rng(0).choice(len(X), k, replace=False)]


@exercise.mistake(
    "The randomness does not come from `rng`, so a seed cannot repeat a run. Use the methods of "
    "`rng`, not the functions of `np.random` or `random`.",
    code=r"random\b|sample",
)
def ignores_rng(X: Array, k: int, rng: np.random.Generator) -> Array:
    return X[np.random.choice(len(X), k, replace=False)]


@exercise.mistake(
    "Your result has one number per centre. If those are row numbers, use them to take whole "
    "rows from `X`."
)
def returns_row_numbers(X: Array, k: int, rng: np.random.Generator) -> Array:
    return rng.choice(len(X), k, replace=False)


@exercise.mistake(
    "Your centres are new points, and should be rows of `X`. "
    "A centre placed where there are no data may never win a point."
)
def anywhere_in_the_box(X: Array, k: int, rng: np.random.Generator) -> Array:
    if k > len(X):
        raise ValueError
    return rng.uniform(X.min(axis=0), X.max(axis=0), size=(k, X.shape[1]))


@exercise.mistake(
    "Your function reorders the caller's `X`, as `rng.shuffle(X)` does. Shuffle row numbers, or a "
    "copy.",
    code=r"shuffle",
)
def shuffles_in_place(X: Array, k: int, rng: np.random.Generator) -> Array:
    if k > len(X):
        raise ValueError
    rng.shuffle(X)
    return X[:k]


@exercise.mistake(
    "Equal rows do not get their fair share. Draw from the n positions, without removing repeated "
    "rows first.",
    code=r"unique|duplicate|set|equal",
)
def removes_repeats(X: Array, k: int, rng: np.random.Generator) -> Array:
    return rng.choice(np.unique(X, axis=0), k, replace=False)


@exercise.mistake(
    "Some rows are drawn too seldom or never. Check the range that you draw from: "
    "it should hold every row number from 0 to n - 1."
)
def never_the_last_row(X: Array, k: int, rng: np.random.Generator) -> Array:
    return X[rng.choice(len(X) - 1, k, replace=False)]
