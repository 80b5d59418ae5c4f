from dataclasses import replace

import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.named_parts import same_best_run
from kmeans_course.given import assign_clusters, run_kmeans, update_centers
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.distortion import distortion
from solutions_lib.exercises.drop_empty_clusters import GIVEN_IN_06, drop_empty_clusters
from solutions_lib.inputs import TINY, Array, points, whole_points
from solutions_lib.partial_credit import judged_on_part
from solutions_lib.sentences import BIG_NUMBER, ZERO_AS_UNSET
from solutions_lib.starts import CRAWL, SLOW


def best_of_restarts(X: Array, starts: Array) -> tuple[Array, Array, Array]:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = np.array([distortion(X, labels, centers) for centers, labels in runs])
    return *drop_empty_clusters(*runs[distortions.argmin()]), distortions


def example(name: str, X: Array, *starts: Array, scale: float = 1) -> Case:
    return Case(name, {"X": scale * np.array(X), "starts": [scale * np.array(s) for s in starts]})


def case(name: str, X: Array, k: int, runs: int, secret: bool = True) -> Case:
    """Each start is k further rows of `X`."""
    starts = [X[run * k : (run + 1) * k].copy() for run in range(runs)]
    return Case(name, {"X": X, "starts": starts}, secret=secret)


# With three centres, any two neighbours can end up sharing one: three local minima.
LINE = [[0], [8], [14], [24]]
POOR, BEST, WORST = [[3], [15], [25]], [[1], [9], [21]], [[0], [9], [16]]
# The data, then three starts. The second ends lower than the others by one part in 10,000.
NARROW = [[0], [10], [20.0005]], [[1], [14]], [[6], [19]], [[1], [14]]

exercise = Exercise(
    best_of_restarts,
    hints=[
        "For each start, `run_kmeans(X, start)` gives that run's `(centers, labels)`. "
        "Measure them with your `distortion`.",
        "Keep two lists as you go, one of runs and one of distortions, in the same order.",
        "`np.argmin` of the distortions is the position of the best run. Pass that run through "
        "`drop_empty_clusters`, and return its two results with the list of distortions.",
    ],
    examples=[
        example(
            "two starts in the plane",
            [[0.0, 0], [0, 2], [6, 0], [6, 2], [9, 4]],
            [[5.0, 0], [9, 4]],
            [[6.0, -1], [6, 4]],
        ),
        example("four starts, on integer data", LINE, WORST, BEST, WORST, POOR),
        example("one start, with a cluster that stays empty", LINE, [[30.0], [99], [1]]),
        example(
            "the best run has an empty cluster, and a worse one has none",
            [[0.0, 0], [0, 1], [0, 2], [8, 0], [8, 1], [8, 2]],
            [[4.0, 0], [4, 1], [4, 2]],
            [[1.0, 1], [40, 1], [7, 1]],
        ),
        example("one cluster", [[1.0, -4], [-3, 0]], [[0, 1]], [[5, 1]]),
        example(
            "the last of 101 starts is the best", [[0], [2], [10]], *[[[4], [30]]] * 100, [[1], [7]]
        ),
        example("a perfect run comes first", [[0], [8], [8]], [[1], [7]], [[5], [30]]),
        example("a run of several iterations", [[0], [7], [9], [12], [14], [31]], [[4], [8]]),
        example("tiny values", LINE, POOR, BEST, WORST, scale=TINY),
        example("huge values", LINE, WORST, BEST, scale=1e12),
        example("far from the origin", 1e4 + np.array([[0.1], [0.8], [2.3]]), [[1e4], [10003]]),
        example("a long run", CRAWL.X, run_kmeans(CRAWL.X, CRAWL.centers, 10)[0]),
        example("at first every point goes to centre 1", [[0], [2], [9]], [[30.0], [1]]),
        example("the best run wins narrowly", *NARROW),
        example("the last cluster stays empty", [[0.0, 1], [4, 3]], [[1.0, 0], [5, 2], [90, 9]]),
        example("the best start comes twice", LINE, [[4], [12.5], [14.5]], BEST, BEST),
    ],
    cases=[
        case("three starts on nine points", points(20, 9, 2, scale=3).round(1), 2, 3, secret=False),
        case("the best run is the first", points(22, 22, 2), 4, 3),
        case("the best run is the last", points(26, 21, 3), 3, 4),
        case("more clusters and more features", points(35, 15, 5), 5, 3),
        example(
            "the best run has empty clusters",
            [[x, y] for x in (-9.5, 11) for y in (0, 1, 3, 6)],
            [[0.0, 0], [0, 7], [90, 0], [0, 90]],
            [[90.0, 0], [0, 90], [9, 2], [-9, 2]],
            [[0.0, 0], [0, 1], [0, 3], [0, 6]],
        ),
        case("one start and one cluster", points(6, 7, 3), 1, 1),
        example("a run with no distortion", [[3, 1], [9, 5]], [[2, 2], [8, 4]], [[4, 4], [40, 0]]),
        case("one feature", points(42, 25, 1), 5, 4),
        case("integer data", whole_points(50, 20, 3), 3, 5),
        case("tiny values", points(57, 19, 2, scale=TINY), 4, 4),
        case("huge values, far from the origin", points(59, 23, 3, scale=1e12, offset=1e4), 4, 5),
        judged_on_part(0, case("the best centres alone", points(26, 21, 3), 3, 4), weight=3),
        judged_on_part(2, case("the distortions alone", points(22, 22, 2), 4, 5), weight=3),
        example("a long run", SLOW.X, SLOW.centers),
        example("many starts", [[1], [4], [12]], *[[[5], [40]]] * 11, [[2], [11]]),
        replace(
            example("at first every point goes to centre 1", [[5], [-3]], [[-20.0], [4]]),
            weight=0.25,
        ),
        replace(example("the best run wins narrowly", *NARROW, scale=-3), weight=0.25),
        replace(
            example("the last cluster stays empty", [[7], [2], [3]], [[6.0], [1], [-50]]),
            weight=0.25,
        ),
        replace(
            example(
                "the best start comes twice", LINE, [[4], [12.5], [14.5]], BEST, BEST, scale=-2
            ),
            weight=0.25,
        ),
    ],
    judge=same_best_run,
    may_call=GIVEN_IN_06,
)


@exercise.right
def with_a_running_best(X: Array, starts: Array) -> Array:
    lowest, distortions = np.inf, []
    for start in starts:
        centers, labels = run_kmeans(X, start)
        distortions.append(distortion(X, labels, centers))
        if distortions[-1] <= lowest:
            lowest, best = distortions[-1], drop_empty_clusters(centers, labels)
    return best[0], best[1], distortions


@exercise.right
def by_running_the_winner_again(X: Array, starts: Array) -> Array:
    distortions = np.zeros(len(starts))
    for number, start in enumerate(starts):
        centers, labels = run_kmeans(X, start)
        distortions[number] = np.mean(np.linalg.norm(X - centers[labels], axis=1) ** 2)
    centers, labels = drop_empty_clusters(*run_kmeans(X, starts[distortions.argmin()]))
    return [centers, labels, distortions]


@exercise.right
def with_a_table(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    scores = pd.Series([distortion(X, labels=run[1], centers=run[0]) for run in runs])
    return (*drop_empty_clusters(*runs[scores.idxmin()]), scores)


@exercise.right
def with_its_own_loop(X: Array, starts: Array) -> Array:
    runs = []
    for centers in starts:
        labels = np.full(len(X), -1)
        while ((nearest := assign_clusters(X, centers)) != labels).any():
            labels, centers = nearest, update_centers(X, nearest, centers)
        runs.append((distortion(X, labels, centers), centers, labels))
    _, centers, labels = min(runs, key=lambda run: run[0])
    return (*drop_empty_clusters(centers, labels), tuple(run[0] for run in runs))


@exercise.mistake(
    "The distortions are right, but the centres and labels are those of the last run. "
    "Keep the best run's, and replace them only when a run does better."
)
def returns_the_last_run(X: Array, starts: Array) -> Array:
    distortions = []
    for start in starts:
        centers, labels = run_kmeans(X, start)
        distortions.append(distortion(X, labels, centers))
    return (*drop_empty_clusters(centers, labels), distortions)


@exercise.mistake("You kept the run with the highest distortion. The best run has the lowest.")
def returns_the_worst_run(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = [distortion(X, labels, centers) for centers, labels in runs]
    return (*drop_empty_clusters(*runs[np.argmax(distortions)]), distortions)


@exercise.mistake(
    "You kept a run although an earlier one was better. Compare each run with the best so far, not "
    "with the first or the one just before it."
)
def compares_with_the_previous_run(X: Array, starts: Array) -> Array:
    distortions = [np.inf]
    for start in starts:
        centers, labels = run_kmeans(X, start)
        distortions.append(distortion(X, labels, centers))
        if distortions[-1] < distortions[-2]:
            best = centers, labels
    return (*drop_empty_clusters(*best), distortions[1:])


@exercise.mistake(
    "Your code fails only on huge values. If the lowest distortion so far starts as a large "
    "number, some data will exceed it: start from `np.inf`.",
    code=BIG_NUMBER,
)
def starts_from_a_finite_minimum(X: Array, starts: Array) -> Array:
    lowest, distortions = 1e9, []
    for start in starts:
        centers, labels = run_kmeans(X, start)
        distortions.append(distortion(X, labels, centers))
        if distortions[-1] < lowest:
            lowest, best = distortions[-1], (centers, labels)
    return (*drop_empty_clusters(*best), distortions)


@exercise.mistake("The best run still has its empty clusters. Drop them before you return it.")
def keeps_empty_clusters(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = [distortion(X, labels, centers) for centers, labels in runs]
    return (*runs[np.argmin(distortions)], distortions)


@exercise.mistake(
    "Your third result is the lowest distortion alone. Return every run's, one for each start."
)
def returns_one_distortion(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = [distortion(X, labels, centers) for centers, labels in runs]
    return (*drop_empty_clusters(*runs[np.argmin(distortions)]), min(distortions))


@exercise.mistake(
    "Your list holds the lowest distortion so far. It should hold each run's own, good or bad."
)
def records_the_best_so_far(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = np.minimum.accumulate([distortion(X, run[1], run[0]) for run in runs])
    return (*drop_empty_clusters(*runs[distortions.argmin()]), distortions)


@exercise.mistake("The distortions are sorted. Leave them in the order of `starts`.")
def sorts_the_distortions(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = [distortion(X, labels, centers) for centers, labels in runs]
    return (*drop_empty_clusters(*runs[np.argmin(distortions)]), sorted(distortions))


@exercise.mistake(
    "You measured each run against its starting centres. Use the centres at which it ended."
)
def measures_against_the_start(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = [distortion(X, run[1], start) for run, start in zip(runs, starts, strict=True)]
    return (*drop_empty_clusters(*runs[np.argmin(distortions)]), distortions)


@exercise.mistake("Your distortions are sums of squared distances. A distortion is a mean, J/n.")
def records_sums(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    costs = [((X - centers[labels]) ** 2).sum() for centers, labels in runs]
    return (*drop_empty_clusters(*runs[np.argmin(costs)]), costs)


@exercise.mistake(
    "Your result covers only the first start. Go through all of `starts` before you return."
)
def stops_after_one_start(X: Array, starts: Array) -> Array:
    centers, labels = run_kmeans(X, starts[0])
    return (*drop_empty_clusters(centers, labels), [distortion(X, labels, centers)])


@exercise.mistake(
    "Some starts were never tried. `starts` can be of any length: run from every one."
)
def tries_ten_starts(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts[:10]]
    distortions = [distortion(X, labels, centers) for centers, labels in runs]
    return (*drop_empty_clusters(*runs[np.argmin(distortions)]), distortions)


@exercise.mistake(
    "You stopped once a run had no distortion. It cannot be beaten, but `distortions` still needs "
    "one value for every start."
)
def stops_at_zero(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = [distortion(X, labels, centers) for centers, labels in runs]
    best = int(np.argmin(distortions))
    tried = distortions if distortions[best] else distortions[: best + 1]
    return (*drop_empty_clusters(*runs[best]), tried)


@exercise.mistake(
    "The centres are the best run's, but the labels are the last run's. Keep both from the same "
    "run."
)
def mixes_two_runs(X: Array, starts: Array) -> Array:
    runs = [run_kmeans(X, start) for start in starts]
    distortions = [distortion(X, labels, centers) for centers, labels in runs]
    return (*drop_empty_clusters(runs[np.argmin(distortions)][0], runs[-1][1]), distortions)


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(X: Array, starts: Array) -> Array:
    lowest, distortions = None, []
    for start in starts:
        centers, labels = run_kmeans(X, start)
        distortions.append(distortion(X, labels, centers))
        if not lowest or distortions[-1] < lowest:
            lowest, best = distortions[-1], (centers, labels)
    return (*drop_empty_clusters(*best), distortions)
