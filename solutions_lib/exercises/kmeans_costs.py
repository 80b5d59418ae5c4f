from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.values import alike, require_close
from kmeans_course.given import assign_clusters, update_centers
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.cost import GIVEN, cost
from solutions_lib.exercises.nearest_cost import nearest_cost
from solutions_lib.exercises.responsibilities import responsibilities
from solutions_lib.exercises.responsibility_cost import responsibility_cost
from solutions_lib.inputs import Array
from solutions_lib.starts import CRAWL, HIDDEN, VISIBLE, Start, on_a_line


def kmeans_costs(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs, previous = [], None
    for _ in range(max_iter):
        labels = assign_clusters(X, centers)
        costs.append(cost(X, labels, centers))
        if np.array_equal(labels, previous):  # type: ignore[arg-type]
            break
        centers, previous = update_centers(X, labels, centers), labels
    return np.array(costs)


def case(start: Start) -> Case:
    return Case(start.name, {"X": start.X, "centers": start.centers}, secret=start.secret)


def with_or_without_the_repeat(case: Case, expected: Any, received: Any) -> None:
    if not alike(expected[:-1], received):
        require_close(expected, received)


def capped(name: str, start: Start, max_iter: int) -> Case:
    return Case(name, {"X": start.X, "centers": start.centers, "max_iter": max_iter})


def shrunk(start: Start) -> Start:
    """Costs with many decimals, for an answer that rounds them only when `max_iter` ends it."""
    return replace(start, X=start.X / 64, centers=start.centers / 64)


_COUNT_ASIDE = (
    "four features, as the flowers have",
    "more clusters and more features",
    "integer data and centres",
    "a centre that gets no points",
    "repeated points",
    "huge values",
)

exercise = Exercise(
    kmeans_costs,
    hints=[
        "Write the loop of assignment 03 first, with the two given functions. "
        "Then decide where in it the cost is measured.",
        "In each iteration: assign, append the cost, compare the labels with the previous ones, "
        "update. The cost is appended before the comparison, so the last iteration has one too.",
        "Start with `previous = None`, so that the first iteration never stops. "
        "`np.array_equal(labels, previous)` compares two arrays of labels, and accepts None.",
    ],
    examples=[
        case(VISIBLE[0]),
        capped("stopped by max_iter", VISIBLE[0], 2),
        capped("a single iteration, on small values", shrunk(VISIBLE[0]), 1),
        *twinned(*map(case, VISIBLE[1:-1])),
        case(VISIBLE[-1]),
        case(on_a_line("every point starts on a centre", [1.0, 6, 6], [6.0, 1])),
        capped("a long run, with a max_iter above 100", CRAWL, 150),
        case(replace(CRAWL, name="a long run, ended by the default max_iter of 100")),
        *twinned(case(on_a_line("at first every point goes to centre 1", [0.0, 2], [9.0, 0]))),
    ],
    cases=[
        *(case(start) for start in HIDDEN if start.name not in _COUNT_ASIDE),
        # A right run that only leaves out the repeat's cost keeps about half its marks.
        *(
            replace(case(start), judge=with_or_without_the_repeat)
            for start in HIDDEN
            if start.name in _COUNT_ASIDE
        ),
        case(on_a_line("a cost of 0", [4.0, -2, 9], [9.0, 4, -2])),
        capped("max_iter is 1", shrunk(HIDDEN[0]), 1),
        capped("max_iter stops a run early", HIDDEN[1], 3),
        capped("max_iter stops a long run early", HIDDEN[-1], 12),
        replace(
            case(on_a_line("at first every point goes to centre 1", [5.0, -3], [-20.0, 4])),
            weight=0.25,
        ),
    ],
    may_call=GIVEN,
)


@exercise.right
def with_a_history(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs: list[float] = []
    history = []
    while len(costs) < max_iter:
        history.append(assign_clusters(X, centers))
        costs.append(cost(X, history[-1], centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and (history[-1] == history[-2]).all():
            break
    return costs


@exercise.right
def with_nearest_cost(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs = [nearest_cost(X, centers)]
    labels = assign_clusters(X, centers)
    for _ in range(max_iter - 1):
        centers = update_centers(X, labels, centers)
        costs.append(nearest_cost(X, centers))
        labels, old = assign_clusters(X, centers), labels
        if list(labels) == list(old):
            break
    return tuple(costs)


@exercise.right
def with_responsibilities(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs = np.zeros(max_iter)
    old = np.full(len(X), -1)
    for step in range(max_iter):
        labels = assign_clusters(X, centers)
        R = np.asarray(responsibilities(labels, len(centers)))
        costs[step] = responsibility_cost(X, R, centers)
        if not (labels != old).any():
            break
        old, centers = labels, update_centers(X, labels, centers)
    return costs[: step + 1]


@exercise.right
def from_scratch_in_expanded_form(X: Array, centers: Array, max_iter: int = 100) -> Array:
    centers, costs, old = centers.astype(float), [], None
    for _ in range(max_iter):
        squares = (X**2).sum(axis=1)[:, None] - 2 * X @ centers.T + (centers**2).sum(axis=1)
        labels = squares.argmin(axis=1)
        costs.append(squares.min(axis=1).sum())
        if old is not None and (old == labels).all():
            break
        for j in set(labels):
            centers[j] = X[labels == j].mean(axis=0)
        old = labels
    return costs


@exercise.mistake(
    "The last cost is missing. The iteration that repeats the labels counts too: "
    "append its cost before you test whether to stop."
)
def stops_before_appending(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs: Array = []
    previous: Array = None
    while len(costs) < max_iter:
        labels = assign_clusters(X, centers)
        if np.array_equal(labels, previous):
            break
        costs.append(cost(X, labels, centers))
        centers, previous = update_centers(X, labels, centers), labels
    return costs


@exercise.mistake(
    "Your costs are measured after the update. Measure each one after the assignment, "
    "while the centres are still those that the points were assigned to."
)
def measures_after_the_update(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs, history = [], [[-1]]
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers).tolist())
        centers = update_centers(X, history[-1], centers)
        costs.append(cost(X, np.array(history[-1]), centers))
        if history[-1] == history[-2]:
            break
    return costs


@exercise.mistake(
    "Your loop never stops early. It should end once an iteration's labels equal the previous "
    "ones: do you remember those for the next time round?"
)
def never_stops_early(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs = []
    for _ in range(max_iter):
        costs.append(nearest_cost(X, centers))
        centers = update_centers(X, assign_clusters(X, centers), centers)
    return costs


@exercise.mistake(
    "Your loop can end one iteration too late. Does it wait for the cost or the centres to "
    "repeat? The rule compares labels."
)
def stops_on_equal_costs(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs = [nearest_cost(X, centers)]
    while len(costs) < max_iter and (len(costs) < 2 or costs[-1] != costs[-2]):
        centers = update_centers(X, assign_clusters(X, centers), centers)
        costs.append(nearest_cost(X, centers))
    return costs


@exercise.mistake(
    "Your loop can end before the labels have repeated. Compare labels, which are exact: "
    "centres that are merely close depend on the data's scale."
)
def stops_on_close_centres(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs = []
    for _ in range(max_iter):
        costs.append(nearest_cost(X, centers))
        old, centers = centers, update_centers(X, assign_clusters(X, centers), centers)
        if np.allclose(old, centers):
            break
    return costs


@exercise.mistake(
    "When the starting centres are already the means, your result has one cost, and should have "
    "two equal ones. The first iteration has no labels to compare with, and the second counts too."
)
def stops_on_equal_centres(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs: Array = []
    old: Array = None
    while len(costs) < max_iter and not np.array_equal(old, centers):
        labels = assign_clusters(X, centers)
        costs.append(cost(X, labels, centers))
        old, centers = centers, update_centers(X, labels, centers)
    return costs


@exercise.mistake(
    "When every point gets the label 0, your loop ends after one iteration. If the previous "
    "labels start as zeros, they can be real labels: start with something that cannot."
)
def starts_from_zero_labels(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs, old = [], np.zeros(len(X))
    for _ in range(max_iter):
        new = assign_clusters(X, centers)
        costs.append(cost(X, new, centers))
        if (new == old).all():
            break
        old, centers = new, update_centers(X, new, centers)
    return costs


@exercise.mistake("Your loop runs past `max_iter`. There should be at most `max_iter` costs.")
def ignores_max_iter(X: Array, centers: Array, max_iter: int = 100) -> Array:
    runs = [assign_clusters(X, centers)]
    costs = [cost(X, runs[0], centers)]
    while len(runs) < 2 or (runs[-1] != runs[-2]).any():
        centers = update_centers(X, runs[-1], centers)
        runs.append(assign_clusters(X, centers))
        costs.append(cost(X, runs[-1], centers))
    return costs


@exercise.mistake(
    "The centres never move, so the second iteration repeats the first. "
    "`update_centers` returns new centres: use them in the next iteration."
)
def drops_the_update(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs, seen = [], []
    for _ in range(max_iter):
        labels = assign_clusters(X, centers)
        costs.append(cost(X, labels, centers))
        if labels.tolist() in seen:
            break
        seen.append(labels.tolist())
        update_centers(X, labels, centers)
    return costs


@exercise.mistake(
    "A centre with no points is dropped, so the others change their numbers, and the labels seem "
    "to have changed. An empty cluster keeps its centre.",
    code=r"groupby|unique|set\(",
)
def drops_empty_clusters(X: Array, centers: Array, max_iter: int = 100) -> Array:
    costs, previous = [], np.full(len(X), -1)
    for _ in range(max_iter):
        labels = assign_clusters(X, centers)
        costs.append(cost(X, labels, centers))
        if np.array_equal(labels, previous):
            break
        centers = np.array([X[labels == j].mean(axis=0) for j in np.unique(labels)])
        previous = labels
    return costs
