import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.many_dimensions import same_alarms
from solutions_lib.catalogue import Exercise
from solutions_lib.inputs import GIVEN_ASSIGN, TINY, Array, points, sample, whole_points
from solutions_lib.sentences import IN_FLOAT32


def find_anomalies(X: Array, normal: Array, centers: Array, m: int) -> tuple[float, Array]:
    both = np.vstack([X, normal]).astype(float)
    scores = np.linalg.norm(both[:, None] - centers, axis=2).min(axis=1)
    threshold = float(np.sort(scores[len(X) :])[-1 - m])
    return threshold, scores[: len(X)] > threshold


def case(name: str, X: Array, normal: Array, centers: Array, m: int, secret: bool = True) -> Case:
    arrays = {"X": np.array(X), "normal": np.array(normal), "centers": np.array(centers)}
    return Case(name, {**arrays, "m": m}, secret=secret)


def drawn(name: str, seed: int, n: int, d: int, k: int, m: int, **placing: float) -> Case:
    """`n` normal points, and 11 new ones of which about half lie further out."""
    X = points(seed, 11, d, **placing)
    X[::2] += 2 * points(seed + 1, 6, d, placing.get("scale", 1))
    return case(name, X, points(seed + 2, n, d, **placing), points(seed + 3, k, d, **placing), m)


exercise = Exercise(
    find_anomalies,
    hints=[
        "You need the same scores twice, for `normal` and for `X`. Write a small function that "
        "gives each row's distance to its nearest centre.",
        "Sort the scores of `normal`. With m = 0 the threshold is the last of them, and with "
        "m = 1 it is the one before the last.",
        "The threshold is `np.sort(scores)[-1 - m]`. Comparing the scores of `X` with it, by `>`, "
        "gives the array of True and False.",
    ],
    examples=[
        case(
            "two centres in a plane",
            [[1.0, 1], [10, 7], [-6, 8], [20, 4.5]],
            [[0.0, 2], [23, 4], [-1, 0], [20, 8], [0, -3]],
            [[0.0, 0], [20, 0]],
            1,
        ),
        case("a score equal to the threshold", [[-3], [4], [2]], [[1], [3], [-2]], [[0]], 0),
        case(
            "equal normal scores, and a repeated point",
            [[3.0], [5]],
            [[4.0], [-4], [2], [4], [1], [9]],
            [[0.0]],
            3,
        ),
        case("whole points, and one new point", [[4]], [[1], [3], [7]], [[0.5], [7.25]], 2),
        case("no anomaly", [[0.5], [-1]], [[2.0], [-3]], [[0.0]], 0),
        case("tiny values", [[TINY], [5 * TINY]], [[2 * TINY], [3 * TINY]], [[TINY / 2]], 1),
        case("huge values", [[1e12], [5e12]], [[2e12], [3e12]], [[0.0]], 1),
        case(
            "far from the origin", [[10003.2], [10002.3002]], [[10000.9], [10002.3]], [[10000.1]], 0
        ),
        case(
            "many of everything",
            sample(3, 12, 10) + points(1, 12, 10).round(2),
            sample(3, 14, 10)[::-1] + points(2, 14, 10).round(2),
            sample(3, 14, 10),
            5,
        ),
        # `np.partition` may sort a short array completely, which hides its misuse.
        case("300 normal points", [[150], [250]], np.c_[1:301] * 37 % 301, [[0]], 100),
    ],
    cases=[
        case("six normal points", sample(4, 5, 2), sample(5, 6, 2), sample(6, 2, 2), 2, False),
        drawn("many features and centres", 10, 30, 12, 13, 6),
        drawn("many normal points, one centre and one feature", 20, 600, 1, 1, 350),
        drawn("m is 0", 30, 8, 3, 2, 0),
        drawn("m is as large as it can be", 40, 5, 2, 3, 4),
        case(
            "scores equal to the threshold",
            # The threshold is exactly 5, however it is computed.
            [[20, -4, 3], [1, 2, 0], [0, 0, -5], [5, 1, 0]],
            [[3, 4, 0], [1, 1, 1], [22, 3, 6], [0, 8, 1], [20, 1, 0]],
            [[0, 0, 0], [20, 0, 0]],
            2,
        ),
        case(
            "equal normal scores",
            [[2], [14], [6]],
            [[5], [15], [-5], [3], [5], [1]],
            [[0], [20]],
            3,
        ),
        case(
            "whole points, and one new point", [[9, 1]], whole_points(1, 6, 2), sample(7, 3, 2), 1
        ),
        case("no anomaly", points(2, 4, 2, scale=0.1), points(3, 9, 2), [[0.1, 0], [-1, 1]], 1),
        drawn("tiny values", 50, 9, 2, 3, 2, scale=TINY),
        drawn("huge values", 60, 9, 2, 3, 2, scale=1e12),
        drawn("far from the origin", 70, 9, 3, 2, 1, offset=1e4),
        case("far away, and just above the threshold", [[10004.3002]], [[10004.3]], [[10001.0]], 0),
    ],
    judge=same_alarms,
    may_call=[GIVEN_ASSIGN],
)


@exercise.right
def with_a_helper(X: Array, normal: Array, centers: Array, m: int) -> Array:
    def scores(rows: Array) -> Array:
        return np.linalg.norm(rows[:, None] - centers, axis=2).min(axis=1)

    threshold = np.sort(scores(normal))[len(normal) - 1 - m]
    return threshold, scores(X) > threshold


@exercise.right
def with_plain_python(X: Array, normal: Array, centers: Array, m: int) -> Array:
    import math

    def score(x: Array) -> float:
        return min(math.dist(x, center) for center in centers.tolist())

    threshold = sorted(map(score, normal.tolist()), reverse=True)[m]
    return [threshold, [int(score(x) > threshold) for x in X.tolist()]]


@exercise.right
def with_the_expanded_square(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (
        ((centers**2).sum(axis=1) - 2 * rows @ centers.T).min(axis=1) + (rows**2).sum(axis=1)
        for rows in (X, normal)
    )
    limit = -np.partition(-known, m)[m]
    return np.sqrt(limit), new > limit


@exercise.right
def with_pandas(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (
        pd.DataFrame([np.linalg.norm(rows - center, axis=1) for center in centers]).min()
        for rows in (X, normal)
    )
    threshold = known.nlargest(m + 1).min()
    return threshold, new.gt(threshold)


@exercise.mistake("Your threshold is a squared distance. A score is a distance: take the root.")
def leaves_it_squared(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (((A[:, None] - centers) ** 2).sum(axis=2).min(axis=1) for A in (X, normal))
    return np.sort(known)[-1 - m], new > np.sort(known)[-1 - m]


@exercise.mistake(
    "A score that equals the threshold is not an anomaly. Compare with `>`, not `>=`."
)
def flags_the_threshold(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    return np.sort(known)[-1 - m], new >= np.sort(known)[-1 - m]


@exercise.mistake(
    "Your threshold is one place off. With m = 0 it should be the largest score, and with m = 1 "
    "the second largest. Which index does your code use for m = 0?"
)
def is_one_place_off(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    return np.sort(known)[-m], new > np.sort(known)[-m]


@exercise.mistake(
    "You counted from the smallest score. Count from the largest, at the other end of the sorted "
    "scores."
)
def counts_from_the_smallest(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    return np.sort(known)[m], new > np.sort(known)[m]


@exercise.mistake(
    "The threshold came from the new points, so some are flagged however normal they are. "
    "Take it from the scores of `normal`."
)
def trusts_the_new_points(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new = np.linalg.norm(X[:, None] - centers, axis=2).min(axis=1)
    return np.sort(new)[-1 - m], new > np.sort(new)[-1 - m]


@exercise.mistake("You measured to the farthest centre. A score is the distance to the nearest.")
def takes_the_farthest_center(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).max(axis=1) for A in (X, normal))
    return np.sort(known)[-1 - m], new > np.sort(known)[-1 - m]


@exercise.mistake(
    "The threshold is right, but you returned the row numbers of the anomalies. "
    "Return one True or False for each row of `X`."
)
def returns_row_numbers(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    return np.sort(known)[-1 - m], np.flatnonzero(new > np.sort(known)[-1 - m])


@exercise.mistake("You flagged the normal points. An anomaly has a score above the threshold.")
def flags_the_near_points(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    return np.sort(known)[-1 - m], new <= np.sort(known)[-1 - m]


@exercise.mistake(
    "Your threshold lies between two scores, as a quantile can. It should be one of the scores: "
    "sort them, and count from the largest."
)
def interpolates(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    threshold = np.quantile(known, 1 - m / len(known))
    return threshold, new > threshold


@exercise.mistake("Equal scores were counted once. Each normal point counts: use `np.sort`.")
def merges_equal_scores(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    return np.unique(known)[-1 - m], new > np.unique(known)[-1 - m]


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, normal: Array, centers: Array, m: int) -> Array:
    X, normal, centers = (A.astype(np.float32) for A in (X, normal, centers))
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2).min(axis=1) for A in (X, normal))
    return np.sort(known)[-1 - m], new > np.sort(known)[-1 - m]


@exercise.mistake(
    "The threshold is right, but a point is flagged as soon as any centre is farther away than "
    "that. Only its nearest centre counts."
)
def flags_by_any_center(X: Array, normal: Array, centers: Array, m: int) -> Array:
    new, known = (np.linalg.norm(A[:, None] - centers, axis=2) for A in (X, normal))
    threshold = np.sort(known.min(axis=1))[-1 - m]
    return threshold, (new > threshold).any(axis=1)
