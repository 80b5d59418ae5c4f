from dataclasses import replace

import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.named_parts import same_online_state
from kmeans_course.given import assign_clusters
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.online_update import online_update
from solutions_lib.inputs import (
    GIVEN_ASSIGN,
    TINY,
    Array,
    far,
    leaving_out,
    points,
    sample,
    whole_points,
)
from solutions_lib.partial_credit import judged_on_part


def online_kmeans(X: Array, centers: Array, n_passes: int = 1) -> tuple[Array, Array]:
    state = centers, np.zeros(len(centers), int)
    for x in np.tile(X, (n_passes, 1)):
        state = online_update(x, *state)
    return state


def case(name: str, X: Array, centers: Array, n_passes: int, secret: bool = True) -> Case:
    args = {"X": np.array(X), "centers": np.array(centers), "n_passes": n_passes}
    return Case(name, args, secret=secret)


exercise = Exercise(
    online_kmeans,
    hints=[
        "`online_update` does the work for one row. You need the counts to start with, "
        "and two loops.",
        "Make k zeros once, before both loops. The outer loop counts the passes, and the inner "
        "one goes through the rows of `X`.",
        "`online_update` changes nothing in place. Store both of its results under the names "
        "that you pass to the next call.",
    ],
    examples=[
        case(
            "one pass over five points",
            [[1.0, 1], [9, 2], [3, 2], [7, 5], [2, 6]],
            [[0.0, 0], [10, 0], [30, 30]],
            1,
        ),
        case("three passes over whole numbers", [[7], [6], [3], [4], [8]], [[9], [10]], 3),
        case("one centre", [[1.0, 2, 0], [4, 4, 5]], [[9.0, 9, 9]], 2),
        case(
            "a repeated point, and a second pass that depends on the order",
            [[6.0], [3], [6], [4], [0]],
            [[1.3], [8.9]],
            2,
        ),
        case("tiny values", [[4e-24], [1e-24], [9e-24], [1e-23]], [[0.0], [5e-24]], 2),
        case("huge values", [[5e12], [1e12], [8e12]], [[0], [7e12]], 1),
        case("far from the origin", far(0.53, -1.72, 2.28), far(0.02, 1.02, 5.03), 1),
        case(
            "points on centres, and passes that change only the counts", [[-3], [8]], [[-3], [8]], 4
        ),
        case("more than 256 passes", [[2.0]], [[5.0]], 260),
        case("many points and centres", sample(22, 12, 2), sample(23, 11, 2), 1),
        leaving_out(
            1, case("n_passes is left out, so it is 1", [[1.0], [8], [3]], [[0.0], [9]], 1)
        ),
    ],
    cases=[
        case("one pass", points(1, 7, 2).round(1), points(2, 3, 2).round(1), 1, secret=False),
        case("two passes", points(3, 7, 2), points(4, 3, 2), 2),
        judged_on_part(
            0, case("the centres alone", points(21, 7, 2), points(20, 3, 2), 2), weight=6
        ),
        case("three passes, more centres and more features", points(18, 7, 5), points(6, 6, 5), 3),
        case("one feature", points(7, 6, 1), points(8, 4, 1), 2),
        case("one centre, and a repeated point", points(9, 2, 3)[[0, 1, 0]], points(10, 1, 3), 1),
        leaving_out(
            1,
            case(
                "a centre that never wins, and n_passes is left out",
                points(11, 8, 2),
                [[0.0, 1], [50, 60], [0, -1]],
                1,
            ),
        ),
        case("integer data", whole_points(12, 7, 4), whole_points(13, 3, 4), 1),
        case("tiny values", points(14, 4, 2, TINY), points(15, 3, 2, TINY), 2),
        case("huge values", points(16, 4, 3, 1e12), points(17, 2, 3, 1e12), 1),
        case("far from the origin", far(2.78, -0.97, 0.28), far(3.27, -0.47, 2.27), 1),
        case("passes that change only the counts", points(24, 2, 2), points(24, 2, 2), 12),
        replace(case("a count above 255", [[-3.0]], [[1.0]], 257), weight=0.25),
        replace(
            case(
                "tiny values, and a second pass that differs",
                -TINY * np.c_[[8, 2, 19, 21]],
                -TINY * np.c_[[1, 10]],
                2,
            ),
            weight=0.25,
        ),
    ],
    judge=same_online_state,
    may_call=[GIVEN_ASSIGN],
    has_corners=True,
)


@exercise.right
def with_two_loops(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for _ in range(n_passes):
        for x in X:
            centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers, counts


@exercise.right
def with_one_loop(X: Array, centers: Array, n_passes: int = 1) -> Array:
    state = [centers, np.zeros(len(centers))]
    for step in range(n_passes * len(X)):
        state = [np.array(part) for part in online_update(X[step % len(X)], *state)]
    return state


@exercise.right
def with_running_sums(X: Array, centers: Array, n_passes: int = 1) -> Array:
    centers, sums, counts = centers * 1.0, np.zeros(centers.shape), [0] * len(centers)
    for x in list(X) * n_passes:
        j = np.argmin((centers**2).sum(axis=1) - 2 * centers @ x)
        sums[j] += x
        counts[j] += 1
        centers[j] = sums[j] / counts[j]
    return centers, counts


@exercise.right
def by_remembering_the_points(X: Array, centers: Array, n_passes: int = 1) -> Array:
    rows = centers.tolist()
    won: list[list[Array]] = [[] for _ in rows]
    for x in np.vstack([X] * n_passes):
        (j,) = assign_clusters([x], rows)
        won[j].append(x)
        rows[j] = np.mean(won[j], axis=0)
    return rows, [len(members) for members in won]


@exercise.mistake(
    "The counts started at 1, so each starting centre weighs as much as a point. "
    "No centre has won anything yet: start them at 0."
)
def starts_counting_at_one(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.ones(len(centers), dtype=int)
    for x in list(X) * n_passes:
        centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers, counts


@exercise.mistake(
    "Your counts add up to one pass only, and should grow through all the passes. Are they set to "
    "0 at each pass, or changed at the end?"
)
def resets_the_counts(X: Array, centers: Array, n_passes: int = 1) -> Array:
    for _ in range(n_passes):
        counts = np.zeros(len(centers), dtype=int)
        for x in X:
            centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers, counts


@exercise.mistake(
    "This is the result of one pass. Is there a loop over `n_passes`, with the `return` outside "
    "it? Does each pass go on from the one before?"
)
def makes_one_pass(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for x in X:
        centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers, counts


@exercise.mistake(
    "Nothing moved. `online_update` leaves its arguments alone and returns new arrays: do you call "
    "it, and keep what it returns?"
)
def discards_the_updates(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for x in list(X) * n_passes:
        online_update(x, centers, counts)
    return centers, counts


@exercise.mistake(
    "Every update started again from the first centres. "
    "Pass the centres that one call returns to the next call."
)
def restarts_from_the_first_centers(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for x in list(X) * n_passes:
        moved, counts = map(np.asarray, online_update(x, centers, counts))
    return moved, counts


@exercise.mistake(
    "Each row was used `n_passes` times before the next row. "
    "A pass goes through all the rows, and then the next pass begins."
)
def swaps_the_loops(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for x in X:
        for _ in range(n_passes):
            centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers, counts


@exercise.mistake("The centres are right. Return the counts with them, as `(centers, counts)`.")
def returns_the_centers_alone(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for x in list(X) * n_passes:
        centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers


@exercise.mistake(
    "The centres are right, but the second part is a label for each point. Return the k counts."
)
def returns_labels(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for x in list(X) * n_passes:
        centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers, assign_clusters(X, centers)


@exercise.mistake(
    "The centres lost their decimals. A copy of `centers` holds integers when `centers` does: "
    "make yours an array of floats."
)
def truncates(X: Array, centers: Array, n_passes: int = 1) -> Array:
    centers = centers.copy()
    counts = np.zeros(len(centers), dtype=int)
    for x in list(X) * n_passes:
        centers[:], counts = map(np.asarray, online_update(x, centers, counts))
    return centers, counts


@exercise.mistake(
    "Your function stops once a pass has moved no centre. Make all `n_passes` passes: each one "
    "still adds to the counts."
)
def stops_when_settled(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    for _ in range(n_passes):
        before = centers
        for x in X:
            centers, counts = map(np.asarray, online_update(x, centers, counts))
        if np.array_equal(before, centers):
            break
    return centers, counts


@exercise.mistake(
    "Your function stops once a pass assigns the rows as the one before did. Make all `n_passes` "
    "passes: each one still adds to the counts."
)
def stops_when_the_labels_repeat(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.zeros(len(centers), dtype=int)
    history: list[Array] = []
    for _ in range(n_passes):
        for x in X:
            centers, counts = map(np.asarray, online_update(x, centers, counts))
        if (labels := assign_clusters(X, centers).tolist()) in history[-1:]:
            break
        history.append(labels)
    return centers, counts


@exercise.mistake(
    "Your counts add up as they should, but each starting centre weighs as much as a point. Do the "
    "counts start at 1? A centre's first point should replace it."
)
def hides_the_first_count(X: Array, centers: Array, n_passes: int = 1) -> Array:
    counts = np.ones(len(centers), dtype=int)
    for x in np.tile(X, (n_passes, 1)):
        centers, counts = map(np.asarray, online_update(x, centers, counts))
    return centers, counts - 1
