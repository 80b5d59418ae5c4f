import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.named_parts import same_online_state
from kmeans_course.given import assign_clusters
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.squared_distances import squared_distances
from solutions_lib.inputs import GIVEN_ASSIGN, TINY, Array, far, points, sample, whole_points
from solutions_lib.partial_credit import judged_on_part
from solutions_lib.sentences import ABSOLUTE, IN_FLOAT32, ZERO_AS_UNSET


def online_update(x: Array, centers: Array, counts: Array) -> tuple[Array, Array]:
    x, centers = np.asarray(x, float).reshape(1, -1), np.asarray(centers, float)
    wins = np.arange(len(centers)) == squared_distances(x, centers).argmin()
    # In grading this stands in for a helper, so it must not mend the caller's shape or type.
    counts = np.reshape(counts, wins.shape) + wins
    return centers + (wins / counts.clip(min=1))[:, None] * (x - centers), counts


def case(name: str, rows: Array, counts: list[int], **settings: Array) -> Case:
    """The first of `rows` is the observation, and the others are the centres."""
    rows = np.array(rows)
    return Case(name, {"x": rows[0], "centers": rows[1:], "counts": np.array(counts)}, **settings)


exercise = Exercise(
    online_update,
    hints=[
        "Begin with copies, so that the arguments stay as they are. `centers.astype(float)` is "
        "a copy that can hold decimals.",
        "`assign_clusters` wants a table of points, so `assign_clusters([x], centers)[0]` is the "
        "number j of the nearest centre. Only row j and count j change.",
        "Add 1 to count j first. Then add to centre j the gap `x - centers[j]`, divided by that "
        "new count.",
    ],
    examples=[
        case("a centre that has won three points", [[4.0, 5], [4, 0], [1, 2], [9, 9]], [5, 3, 2]),
        case("a centre's first point", [[7.5], [1], [6]], [4, 0]),
        case("whole numbers", [[2, 7, 4, 0], [2, 6, 4, 9], [1, 2, 4, 1]], [6, 1]),
        case("one centre, with a count above 255", [[2.0, 7], [1, 2]], [299]),
        case("tiny values", [[5e-24], [1e-24], [6e-24]], [2, 3]),
        case("huge values", [[5e12], [0], [7e12]], [0, 9]),
        case("far from the origin", far(0.53, 0.02, 1.02, -2), [2, 0, 1]),
        case("a point on a centre", [[-3.0, 1], [5, 2], [-3, 1], [0, 4]], [1, 2, 3]),
        case("many features", [[0] * 11, [-1] * 11, [0] * 10 + [4]], [2, 3]),
        case("many centres", np.vstack([[-9.5], sample(8, 10, 1), [-9]]), [1] * 11),
        case("a first point, far from its centre", [[3.0], [1e9]], [0]),
        case("every feature counts", [[0.0, 0], [3, 3], [4, 0]], [1, 1]),
        case(
            "a centre with no wins shares a coordinate with the winner",
            [[1.0, 5], [2, 3], [2, -9]],
            [1, 0],
        ),
    ],
    cases=[
        case("three centres in the plane", points(1, 4, 2).round(1), [2, 4, 3], secret=False),
        case(
            "more centres and more features",
            np.vstack([np.zeros(5), np.diag([3, 4, 5, 3.5, 2.8]), np.ones(5)]),
            [9, 3, 12, 7, 30, 5],
        ),
        judged_on_part(0, case("the centres alone", points(7, 5, 3), [4, 2, 6, 3]), weight=2),
        case("one feature", points(3, 5, 1), [3, 6, 2, 8]),
        case("one centre, with a count above 255", points(4, 2, 3), [400]),
        case("a centre's first point", points(5, 4, 2), [0, 0, 0]),
        case("integer data", whole_points(6, 4, 4), [6, 10, 12]),
        case("tiny values", points(2, 6, 2, scale=TINY), [2, 0, 7, 4, 3]),
        case("huge values", points(9, 5, 3, 1e12), [2, 3, 4, 2]),
        case("far from the origin", far(2.78, 3.27, -0.47, 2.27), [1, 3, 2]),
        case("a point on a centre", points(10, 3, 2)[[1, 0, 1, 2]], [3, 1, 4]),
        case("a first point, far from its centre", [[-5.0, 2], [4e9, -1e9]], [0], weight=0.25),
        case("many features", [[1] * 11, [1] * 10 + [9], [3] * 11], [4, 1], weight=0.25),
        case("every feature counts", [[1.0, 1], [1, -4], [5, 5]], [2, 1], weight=0.25),
        case(
            "another centre shares a coordinate", [[4.0, 1], [-8, 2], [5, 2]], [0, 2], weight=0.25
        ),
    ],
    judge=same_online_state,
    may_call=[GIVEN_ASSIGN],
)


@exercise.right
def with_the_given_function(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


@exercise.right
def as_a_weighted_mean(x: Array, centers: Array, counts: Array) -> Array:
    j = np.linalg.norm(centers - x, axis=1).argmin()
    moved = np.array(centers, dtype=float)
    moved[j] = (counts[j] * centers[j] + x) / (counts[j] + 1)
    return moved, counts + np.eye(len(centers))[j]


@exercise.right
def with_lists(x: Array, centers: Array, counts: Array) -> Array:
    import math

    rows, wins = centers.tolist(), list(counts)
    j = min(range(len(rows)), key=lambda j: math.dist(x, rows[j]))
    wins[j] += 1
    rows[j] = [old + (new - old) / wins[j] for old, new in zip(rows[j], x, strict=True)]
    return [rows, wins]


@exercise.right
def with_pandas(x: Array, centers: Array, counts: Array) -> Array:
    table, wins = pd.DataFrame(centers * 1.0), pd.Series(counts.copy())
    j = ((table - x) ** 2).sum(axis=1).idxmin()
    wins[j] += 1
    table.loc[j] = (1 - 1 / wins[j]) * table.loc[j] + x / wins[j]
    return table, wins


@exercise.mistake(
    "The step was divided by the old count. Count the new point first: "
    "a centre's fourth point moves it a quarter of the way."
)
def divides_by_the_old_count(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = assign_clusters([x], centers)[0]
    centers[j] += (x - centers[j]) / counts[j]
    counts[j] += 1
    return centers, counts


@exercise.mistake(
    "The centre moved correctly, but the counts came back as they were. "
    "The winner's count goes up by one."
)
def does_not_count(x: Array, centers: Array, counts: Array) -> Array:
    centers = centers.astype(float)
    j = assign_clusters([x], centers)[0]
    centers[j] += (x - centers[j]) / (counts[j] + 1)
    return centers, counts


@exercise.mistake("The centre moved away from the point. Which way round is the subtraction?")
def moves_away(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += (centers[j] - x) / counts[j]
    return centers, counts


@exercise.mistake(
    "The centre moved half-way, whatever its count. The more points a centre has won, "
    "the smaller its step."
)
def moves_half_way(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] = (centers[j] + x) / 2
    return centers, counts


@exercise.mistake(
    "The step was divided by the total of all the counts. Each centre is the mean of its own "
    "points, so use the winner's count."
)
def divides_by_the_total(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts.sum()
    return centers, counts


@exercise.mistake(
    "A share of `x` itself was added to the centre. The step is a share of the gap "
    "between the centre and `x`."
)
def adds_a_share_of_the_point(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += x / counts[j]
    return centers, counts


@exercise.mistake(
    "The moved centre lost its decimals. A copy of `centers` holds integers when `centers` "
    "does: make yours an array of floats."
)
def truncates(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.copy(), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] = centers[j] + (x - centers[j]) / counts[j]
    return centers, counts


@exercise.mistake(
    "A step with decimals cannot be added into an array of integers, and `centers` can be one. "
    "Make your copy an array of floats."
)
def adds_into_integers(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.copy(), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


@exercise.mistake(
    "The caller's own array was changed. Copy both `centers` and `counts`, and change the copies."
)
def counts_in_place(x: Array, centers: Array, counts: Array) -> Array:
    centers = centers.astype(float)
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


@exercise.mistake(
    "`assign_clusters` takes a table of points, and `x` is a single point. "
    "Hand it a table with one row.",
    code=r"assign_clusters\(",
)
def passes_a_single_point(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = assign_clusters(x, centers)
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


@exercise.mistake(
    "The caller's `centers` changed when they were floats. `np.asarray` makes no copy of an array "
    "that has the right type already; `.astype(float)` always does.",
    code=r"as(any)?array\(\s*centers",
)
def moves_in_place(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = np.asarray(centers, float), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


@exercise.mistake(
    "The centre that moved is nearest by the sum of absolute differences. k-means uses the sum of "
    "squared differences.",
    code=ABSOLUTE,
)
def adds_absolute_differences(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts = centers.astype(float), counts.copy()
    j = np.abs(centers - x).sum(axis=1).argmin()
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


@exercise.mistake("The centres are right. Return the counts with them, as `(centers, counts)`.")
def returns_the_centers_alone(x: Array, centers: Array, counts: Array) -> Array:
    centers, j = centers.astype(float), assign_clusters([x], centers)[0]
    centers[j] += (x - centers[j]) / (counts[j] + 1)
    return centers


@exercise.mistake(IN_FLOAT32)
def in_float32(x: Array, centers: Array, counts: Array) -> Array:
    x, centers, counts = x.astype(np.float32), centers.astype(np.float32), counts.copy()
    j = assign_clusters([x], centers)[0]
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts


@exercise.mistake(ZERO_AS_UNSET)
def takes_zero_for_unset(x: Array, centers: Array, counts: Array) -> Array:
    centers, counts, best = centers.astype(float), counts.copy(), None
    for number, distance in enumerate(((x - centers) ** 2).sum(axis=1)):
        if not best or distance < best:
            best, j = distance, number
    counts[j] += 1
    centers[j] += (x - centers[j]) / counts[j]
    return centers, counts
