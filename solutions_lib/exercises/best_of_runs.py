from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case, Judge, by_properties
from kmeans_course.checking.judges.codebooks import run_fits_the_call, same_run
from kmeans_course.checking.values import as_array, require_close
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.codebook_initialization import codebook_initialization
from solutions_lib.exercises.kmeans_algorithm import kmeans_algorithm
from solutions_lib.exercises.quantification_error import quantification_error
from solutions_lib.inputs import TINY, Array, points
from solutions_lib.scenes import table
from solutions_lib.sentences import BIG_NUMBER, ZERO_AS_UNSET


def best_of_runs(data: Array, Q: int, n_runs: int = 10) -> Array:
    runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(n_runs)]
    return runs[np.argmin([errors[-1] for _, _, errors, _ in runs])]


@by_properties
def run_on_this_data(case: Case, expected: None, received: Any) -> None:
    run_fits_the_call(case, expected, received)
    centroids, labels, errors, _ = received
    error = quantification_error(case.args["data"], centroids, labels)
    require_close(error, as_array(errors)[-1], "The last error")


def scripted(name: str, X: Array, *starts: list[int], secret: bool = True) -> Case:
    """`codebook_initialization` returns, in turn, the rows of `X` that each start lists."""
    args = {"data": table(X), "Q": len(starts[0]), "n_runs": len(starts)}
    script = {"codebook_initialization": [X[rows] for rows in starts]}
    return Case(name, args, secret=secret, script=script)


def ten_by_default(X: Array, start: float) -> Case:
    script = {"codebook_initialization": [np.array([[start]])]}
    return Case("ten runs when n_runs is left out", {"data": table(X), "Q": 1}, script=script)


def perfect_first(name: str, X: Array) -> Case:
    """The first start is `X` itself. In the second, only one centroid is near enough to be used."""
    X = np.array(X, float)
    script = {"codebook_initialization": [X, X + 100 * np.arange(len(X))[:, None]]}
    return Case(name, {"data": table(X), "Q": len(X), "n_runs": 2}, script=script)


def perfect_last(name: str, X: Array, weight: float = 1) -> Case:
    """101 runs that stop as early as an imperfect run can, then one that starts from `X` itself."""
    X = np.array(X, float)
    poor = X.mean(axis=0) + 100 * np.arange(len(X))[:, None]
    script = {"codebook_initialization": [*[poor] * 101, X]}
    return Case(name, {"data": table(X), "Q": len(X), "n_runs": 102}, weight, script=script)


def unscripted(name: str, data: Array, Q: int, n_runs: int, judge: Judge) -> Case:
    return Case(name, {"data": data, "Q": Q, "n_runs": n_runs}, judge=judge)


# In each trio, the start that ends with the lowest error begins with the highest.
LINE = np.array([[0.0], [2], [9], [14], [23], [26], [37], [43]])
GOOD, FAIR, POOR = [2, 3, 6], [2, 4, 6], [0, 3, 6]
NEARLY_EVEN = np.array([[0.0], [10], [20.0005]])
TRIO = np.array([[0.0], [4], [10]])
CLOUD = points(3, 9, 4, scale=3).round(1)
BEST, SECOND, WORST = [1, 3, 8], [0, 1, 5], [1, 2, 4]

exercise = Exercise(
    best_of_runs,
    judge=same_run,
    hints=[
        "One run is two calls: `codebook_initialization`, then `kmeans_algorithm`. "
        "Both belong inside the loop.",
        "A run is a tuple of four things. Its final error is the last entry of the third.",
        "Remember the lowest final error so far, starting from `np.inf`, and the whole tuple that "
        "went with it. Replace both whenever a run ends lower.",
    ],
    examples=[
        scripted("the first of three runs is the best", LINE, GOOD, POOR, FAIR),
        *twinned(
            scripted("the second of two runs is the best", LINE, FAIR, GOOD),
            scripted("the best run is in the middle, and the worst first", LINE, POOR, GOOD, FAIR),
            scripted("tiny values, and the best run in the middle", LINE * TINY, POOR, FAIR, POOR),
            scripted("huge values, and a single run", LINE * 1e12, FAIR),
            ten_by_default([[4], [4]], 4.0),
            perfect_first("the first run has an error of 0", [[-3], [8]]),
            scripted("far from the origin", 1e4 + LINE / 10, FAIR, GOOD),
            scripted("the best run wins narrowly", NEARLY_EVEN, [0, 1], [0, 2], [0, 1]),
        ),
        scripted("the last of twelve runs is the best", TRIO, *[[0, 1]] * 11, [0, 2]),
        *twinned(
            perfect_last("the last of 102 runs is the best", [[0], [4]]),
            unscripted(
                "two centroids, drawn by your codebook_initialization",
                table([[0, 1, 2], [0, 1, 2], [8, 9, 5], [9, 7, 5]], index=[7, 7, 0, 3]),
                Q=2,
                n_runs=3,
                judge=run_fits_the_call,
            ),
        ),
    ],
    cases=[
        scripted("the best run comes first", CLOUD, BEST, WORST, SECOND, secret=False),
        scripted("the best run comes in the middle", CLOUD, WORST, BEST, SECOND),
        scripted("the best run comes last", CLOUD, SECOND, WORST, BEST),
        scripted("a single run", CLOUD, WORST),
        ten_by_default([[6], [6]], 6.0),
        scripted("tiny values", CLOUD * TINY, WORST, SECOND),
        scripted("huge values", CLOUD * 1e12, SECOND, WORST),
        unscripted(
            "another Q, and repeated rows",
            table(points(1, 6, 2).repeat(2, 0)),
            4,
            2,
            run_on_this_data,
        ),
        unscripted("one centroid", table(points(2, 4, 4), [9, 2, 9, 4]), 1, 2, run_on_this_data),
        perfect_first("a run with an error of 0", [[2, 7], [9, 1]]),
        scripted("far from the origin", 3e4 + CLOUD, SECOND),
        perfect_last("more than a hundred runs", [[7], [1]], weight=0.25),
        replace(
            scripted("the best run wins narrowly", 3 - NEARLY_EVEN, [0, 1], [0, 2], [0, 1]),
            weight=0.25,
        ),
    ],
)


@exercise.right
def with_min(data: Array, Q: int, n_runs: int = 10) -> Array:
    starts = (np.asarray(codebook_initialization(data, Q)) for _ in range(n_runs))
    return min((kmeans_algorithm(data, start) for start in starts), key=lambda run: run[2][-1])


@exercise.right
def with_a_running_best(data: Array, Q: int, n_runs: int = 10) -> Array:
    lowest = float("inf")
    for _ in range(n_runs):
        start = codebook_initialization(data=data, Q=Q)
        centroids, labels, E_iter, iteration = kmeans_algorithm(data=data, centroids=start)
        if E_iter[-1] < lowest:
            lowest, best = E_iter[-1], (centroids, labels, E_iter, iteration)
    return best


@exercise.right
def drawing_the_starts_first(data: Array, Q: int, n_runs: int = 10) -> Array:
    starts = [codebook_initialization(data, Q) for _ in range(n_runs)]
    runs = [kmeans_algorithm(data, start) for start in starts]
    errors = [quantification_error(data, np.array(run[0]), np.array(run[1], int)) for run in runs]
    return runs[errors.index(min(errors))]


@exercise.right
def challenging_the_first_run(data: Array, Q: int, n_runs: int = 10) -> Array:
    champion = kmeans_algorithm(data, codebook_initialization(data, Q))
    for _ in range(n_runs - 1):
        challenger = kmeans_algorithm(data, codebook_initialization(data, Q))
        if min(challenger[2]) <= min(champion[2]):
            champion = challenger
    return list(champion)


@exercise.mistake(
    "The run that you kept began with the lowest error, but did not end with it. Compare the last "
    "entry of each `E_iter`, and nothing else: not the first entry, nor the whole list."
)
def compares_whole_lists(data: Array, Q: int, n_runs: int = 10) -> Array:
    runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(n_runs)]
    return min(runs, key=lambda run: list(run[2]))


@exercise.mistake(
    "You kept the run with the fewest iterations. The best run is the one whose final error, the "
    "last entry of `E_iter`, is the lowest.",
    code=r"\[3\]|\b(n_)?it(s|er\w*)? *<|\blen\(.*\) *<|lambda \w+: *(\w+\[-1\]|len\b)",
)
def keeps_the_shortest(data: Array, Q: int, n_runs: int = 10) -> Array:
    runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(n_runs)]
    return min(runs, key=lambda run: run[3])


@exercise.mistake("You kept the run with the highest final error. The best has the lowest.")
def keeps_the_worst(data: Array, Q: int, n_runs: int = 10) -> Array:
    runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(n_runs)]
    return max(runs, key=lambda run: run[2][-1])


@exercise.mistake(
    "You return the last run, whatever its error. When a run is the best so far, remember both "
    "its error and its result, and return the remembered one."
)
def keeps_the_last(data: Array, Q: int, n_runs: int = 10) -> Array:
    lowest = np.inf
    for _ in range(n_runs):
        run = kmeans_algorithm(data, codebook_initialization(data, Q))
        if run[2][-1] < lowest:
            best = run
    return best


@exercise.mistake(
    "`codebook_initialization` is called only once. Each run needs a new codebook: is the call "
    "outside your loop, or the `return` inside it?"
)
def draws_one_codebook(data: Array, Q: int, n_runs: int = 10) -> Array:
    start = codebook_initialization(data, Q)
    return min((kmeans_algorithm(data, start) for _ in range(n_runs)), key=lambda run: run[2][-1])


@exercise.mistake(
    "`codebook_initialization` is never called. Each run starts from a new call of it, "
    "so that the rules for a first codebook are written in one place."
)
def draws_for_itself(data: Array, Q: int, n_runs: int = 10) -> Array:
    starts = [data.drop_duplicates().sample(Q).to_numpy() for _ in range(n_runs)]
    return min((kmeans_algorithm(data, start) for start in starts), key=lambda run: run[2][-1])


@exercise.mistake(
    "You draw one codebook too many. A run before or after the loop counts as one of the `n_runs`."
)
def one_run_too_many(data: Array, Q: int, n_runs: int = 10) -> Array:
    runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(n_runs + 1)]
    return min(runs, key=lambda run: run[2][-1])


@exercise.mistake("You always make ten runs. Their number is `n_runs`.")
def always_ten(data: Array, Q: int, n_runs: int = 10) -> Array:
    runs = [kmeans_algorithm(data, codebook_initialization(data, Q)) for _ in range(10)]
    return min(runs, key=lambda run: run[2][-1])


@exercise.mistake(
    "You always ask for three centroids. Pass `Q` on to `codebook_initialization`.",
    code=r"(,|\bQ *=) *3\b",
)
def always_three(data: Array, Q: int, n_runs: int = 10) -> Array:
    runs = [kmeans_algorithm(data, codebook_initialization(data, 3)) for _ in range(n_runs)]
    return min(runs, key=lambda run: run[2][-1])


@exercise.mistake(
    "With huge errors no run is kept. If your lowest error so far starts at a big number, every "
    "real one can be bigger still: start at infinity, `np.inf`.",
    code=BIG_NUMBER,
)
def starts_at_a_big_number(data: Array, Q: int, n_runs: int = 10) -> Array:
    lowest, best = 1e9, None
    for _ in range(n_runs):
        run = kmeans_algorithm(data, codebook_initialization(data, Q))
        if run[2][-1] < lowest:
            lowest, best = run[2][-1], run
    return best


@exercise.mistake(
    "You kept a run although an earlier one was better. Compare each run with the best so far: the "
    "lowest error changes when a run beats it, and only then."
)
def compares_with_the_previous(data: Array, Q: int, n_runs: int = 10) -> Array:
    to_beat = np.inf
    for _ in range(n_runs):
        result = kmeans_algorithm(data, codebook_initialization(data, Q))
        if result[2][-1] < to_beat:
            best = result
        to_beat = result[2][-1]
    return best


@exercise.mistake(
    "When `n_runs` is left out, make ten runs. Keep `n_runs=10` in the `def` line.",
    code=r"n_runs[^=)]*= *(?!10\b)\d",
)
def five_by_default(data: Array, Q: int, n_runs: int = 5) -> Array:
    starts = [codebook_initialization(data, Q) for _ in range(n_runs)]
    return min((kmeans_algorithm(data, start) for start in starts), key=lambda run: run[2][-1])


@exercise.mistake(
    "With huge errors no run is ever the best so far, so there is none to return. Does your lowest "
    "error start at a big number? Start at infinity, `np.inf`.",
    code=BIG_NUMBER,
)
def never_names_a_best(data: Array, Q: int, n_runs: int = 10) -> Array:
    record = 1e10
    for _ in range(n_runs):
        if (run := kmeans_algorithm(data, codebook_initialization(data, Q)))[2][-1] < record:
            record, best = run[2][-1], run
    return best


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(data: Array, Q: int, n_runs: int = 10) -> Array:
    lowest = None
    for _ in range(n_runs):
        run = kmeans_algorithm(data, codebook_initialization(data, Q))
        if not lowest or run[2][-1] < lowest:
            lowest, best = run[2][-1], run
    return best
