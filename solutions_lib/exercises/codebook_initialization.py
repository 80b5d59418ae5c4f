import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.codebooks import (
    different_observations,
    every_observation_drawn,
    not_all_equal,
)
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.inputs import FAR, TINY, Array, far, points
from solutions_lib.scenes import table


def codebook_initialization(data: Array, Q: int) -> Array:
    distinct = np.unique(np.asarray(data, float), axis=0)
    return np.random.default_rng().permutation(distinct)[:Q]


def valid(name: str, data: Array, Q: int, repeats: int = 2, weight: float = 1) -> Case:
    return Case(name, {"data": data, "Q": Q}, weight, repeats=repeats)


def varied(name: str, data: Array, Q: int, repeats: int, secret: bool = True) -> Case:
    args = {"data": data, "Q": Q}
    return Case(name, args, 5, secret, judge=every_observation_drawn, repeats=repeats)


def rare_row(usual: list[float], odd: list[float], weight: float = 1) -> Case:
    """An answer that gives up after 100 draws passes once in 3,000; after 1,000, nearly always."""
    data = table([usual] * 50 + [odd] + [usual] * 29)
    return valid("80 rows, all equal but one", data, 2, 24, weight)


# A `varied` case fails a right answer that misses a row in every call. Whether an answer
# draws evenly from the distinct rows or favours the repeated ones, one call misses a given row
#   with probability 1/5 when it takes 4 of 5:            5 * (1/5)**12 < 3e-8,
#   with probability at most 1/3 when it takes 3 of 4:    4 * (1/3)**17 < 4e-8.
# A grading holds two of each kind, and "calls differ" adds (1/160)**4: under 2e-7 in all.
FOUR_OF_FIVE, THREE_OF_FOUR = 12, 17

exercise = Exercise(
    codebook_initialization,
    judge=different_observations,
    hints=[
        "There are two ways to end with equal centroids: drawing the same row twice, and drawing "
        "two rows that hold the same numbers. Deal with each.",
        "Remove the repeated rows first. pandas has `drop_duplicates`, and NumPy has `np.unique` "
        "with `axis=0`.",
        "Then draw `Q` of the remaining rows without replacement, with the DataFrame's `sample` or "
        "a generator's `choice`. Give no seed inside the function, or every call will be the same.",
    ],
    examples=[
        varied(
            "four of five observations",
            table([[1.5, 2], [0, 0], [7, 3], [1.5, 8], [9, 3]]),
            4,
            FOUR_OF_FIVE,
        ),
        *twinned(
            varied(
                "integers: one row is repeated, and others have the same sum or length",
                table([[5, 1, 1]] * 6 + [[1, 5, 1], [1, 1, 5], [3, 2, 2]], [*range(8), 1]),
                3,
                THREE_OF_FOUR,
            ),
        ),
        valid("one centroid, and an index that repeats", table([[-4.0], [-6], [-9]], [7, 7, 7]), 1),
        valid("tiny values, each one twice", table([[j * TINY] for j in range(1, 7)] * 2), 6, 6),
        valid("far from the origin", table(far(0.03, 1.28, 2.53)), 1),
        *twinned(valid("one row", table([[2.0, -7]]), 1), rare_row([3.0], [8.0])),
    ],
    # Each case is one that a wrong draw nearly always passes or nearly always fails, so that its
    # mark hardly depends on luck. Q stays small for answers that redraw until all rows differ.
    cases=[
        Case(
            "calls differ",
            {"data": table(points(4, 160, 4)), "Q": 1},
            10,
            judge=not_all_equal,
            repeats=5,
        ),
        varied(
            "every row can be drawn",
            table(np.insert(points(1, 4, 4, scale=3).round(1), 2, 0, axis=0)),
            4,
            FOUR_OF_FIVE,
            secret=False,
        ),
        varied(
            "every row can be drawn when some are repeated",
            table(points(2, 4, 4)[[1, 0, 0, 2, 0, 0, 0, 0, 3]], [*range(8), 2]),
            3,
            THREE_OF_FOUR,
        ),
        # The first and last rows recur, so an answer that cannot reach them still finishes.
        valid("Q is the number of distinct rows", table(np.tile(points(3, 7, 2), (2, 1))), 7, 3, 3),
        valid("integer rows that share values", table(np.argwhere(np.ones((2, 2, 2)))), 5, 3),
        valid("one feature", table(points(5, 12, 1)), 1),
        valid("an index with gaps and repeats", table(points(7, 12, 4), [40, 30, 17] * 4), 1),
        valid("tiny values", table(points(8, 9, 4, scale=TINY)), 1),
        valid("far from the origin", table(points(9, 9, 4, offset=FAR)), 1),
        valid("one row", table(points(10, 1, 4)), 1, weight=0.25),
        rare_row([-1.5], [2.0], weight=0.25),
    ],
)


@exercise.right
def with_sample(data: Array, Q: int) -> Array:
    return data.drop_duplicates().sample(Q).to_numpy()


@exercise.right
def with_the_global_generator(data: Array, Q: int) -> Array:
    rows = np.unique(data.values, axis=0)
    return rows[np.random.choice(len(rows), Q, replace=False)]


@exercise.right
def with_a_set(data: Array, Q: int) -> Array:
    import random

    return np.array(random.sample(list(set(map(tuple, data.to_numpy()))), Q))


@exercise.right
def drawing_until_there_are_enough(data: Array, Q: int) -> Array:
    rows = data.to_numpy().tolist()
    chosen: list[Array] = []
    while len(chosen) < Q:
        row = rows[np.random.randint(len(rows))]
        if row not in chosen:
            chosen.append(row)
    return np.array(chosen)


@exercise.mistake(
    "You draw different rows, but two rows of `data` can hold the same observation. Make sure that "
    "the centroids themselves differ.",
    code=r"(?s)\A(?!.*(unique|duplicate|set\(| not in ))",
)
def keeps_repeated_rows(data: Array, Q: int) -> Array:
    return data.sample(Q).to_numpy()


@exercise.mistake(
    "The same row can come up twice in your codebook. Draw without replacement. If you use "
    "Python's `random.shuffle`, give it row numbers: on a 2-D array it copies rows over each "
    "other."
)
def with_replacement(data: Array, Q: int) -> Array:
    return data.to_numpy()[np.random.randint(len(data), size=Q)]


@exercise.mistake(
    "Every call returns the same codebook, so restarting would be pointless. Draw the rows at "
    "random, and do not set a seed inside the function.",
    code=r"seed|random_state|(rng|State)\(\d",
)
def with_a_fixed_seed(data: Array, Q: int) -> Array:
    return data.drop_duplicates().sample(Q, random_state=0).to_numpy()


@exercise.mistake(
    "Your centroids are not observations. Each one must be a whole row of `data`, as it stands."
)
def anywhere_in_the_box(data: Array, Q: int) -> Array:
    return np.random.uniform(data.min(), data.max(), size=(Q, data.shape[1]))


@exercise.mistake(
    "Your result has one number per centroid. Return whole rows of `data`: not their positions, "
    "and not single values, which is what `np.unique` gives without `axis=0`."
)
def returns_positions(data: Array, Q: int) -> Array:
    return np.random.choice(len(data.drop_duplicates()), Q, replace=False)


@exercise.mistake(
    "The last row is never drawn. NumPy's `randint` and `integers`, like `range`, already stop "
    "short of their upper limit. And a shuffle has to take in all the rows.",
    code=r"- *1\b",
)
def never_the_last_row(data: Array, Q: int) -> Array:
    rows = pd.DataFrame(data.to_numpy()[:-1]).drop_duplicates()
    return rows.sample(Q).to_numpy()


@exercise.mistake("You always return three centroids. Their number is `Q`.")
def always_three(data: Array, Q: int) -> Array:
    return data.drop_duplicates().sample(3).to_numpy()


@exercise.mistake(
    "The codebook is right, but your function changed `data`. Leave out `inplace=True`, and keep "
    "the table that the method returns.",
    code=r"inplace",
)
def drops_in_place(data: Array, Q: int) -> Array:
    data.drop_duplicates(inplace=True)
    return data.sample(Q).to_numpy()


@exercise.mistake(
    "You look rows up by their index labels, and several rows can share one. Use positions: "
    "`.iloc`, or the array from `data.to_numpy()`.",
    code=r"\.loc\b",
)
def by_index_label(data: Array, Q: int) -> Array:
    names = np.random.choice(data.drop_duplicates().index, Q, replace=False)
    return data.loc[names].to_numpy()


@exercise.mistake(
    "With repeated rows, your centroids can be equal. If you draw positions among the distinct "
    "rows, look them up in that same table, and not in `data`.",
    code=r"unique|duplicate|set",
)
def looks_up_in_the_full_table(data: Array, Q: int) -> Array:
    return data.to_numpy()[np.random.permutation(len(data.drop_duplicates()))[:Q]]


@exercise.mistake(
    "An observation that is repeated is never drawn. Keep one copy of it: `keep=False` removes "
    "them all.",
    code=r"keep *= *False",
)
def drops_every_copy(data: Array, Q: int) -> Array:
    return data.drop_duplicates(keep=False).sample(Q).to_numpy()
