from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.codebooks import same_run
from kmeans_course.checking.values import as_parts
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.centroids_assignment import centroids_assignment
from solutions_lib.exercises.centroids_update import centroids_update
from solutions_lib.exercises.quantification_error import quantification_error
from solutions_lib.inputs import Array, points, whole_points
from solutions_lib.scenes import table
from solutions_lib.sentences import SMALL_NUMBER
from solutions_lib.starts import CRAWL, HIDDEN, VISIBLE, Start, from_first_rows, on_a_line

SMALLEST_GAIN = 1e-3


def kmeans_algorithm(data: Array, centroids: Array) -> Array:
    X, centroids = np.asarray(data, float), np.array(centroids, float)
    errors = [np.inf]
    while True:
        labels = centroids_assignment(X, centroids)
        errors.append(quantification_error(X, centroids, labels))
        # Written with `not`, so that a NaN in a student's centroids ends the run too.
        if errors[-1] == 0 or not (errors[-2] - errors[-1]) / errors[-1] > SMALLEST_GAIN:
            return centroids, labels, np.array(errors[1:]), len(errors) - 1
        centroids = centroids_update(X, centroids, labels)


def case(start: Start, weight: float = 1, index: Array = None) -> Case:
    args = {"data": table(start.X, index), "centroids": start.centers}
    return Case(start.name, args, weight, start.secret)


def whatever_the_count(case: Case, expected: Any, received: Any) -> None:
    same_run(case, expected, (*as_parts(received, 4)[:3], expected[3]))


_CORNERS = whole_points(1, 3, 4)

exercise = Exercise(
    kmeans_algorithm,
    judge=same_run,
    hints=[
        "You have a function for each step. This one only calls them in order, in a "
        "`while True:` loop, and decides when to stop.",
        "The order in the loop is: assign, measure E, append it, test, and update last. "
        "Leaving at the test returns the very centroids that E was measured on.",
        "Test `E == 0` first, since the other test divides by E. The other test needs "
        "`len(E_iter) >= 2`, and the previous error is then `E_iter[-2]`.",
    ],
    examples=[
        *twinned(*map(case, VISIBLE[:-1])),
        case(VISIBLE[-1]),
        case(on_a_line("E falls by 0.26%, then by 0.08%", [0, 3, 4, 7, 12, 400, 600], [0, 3, 500])),
        case(on_a_line("E falls by just over 0.1% of its new value", [-100, 100], [3.163])),
        case(on_a_line("E falls by just under 0.1%", [-100, 100], [3.16])),
        case(on_a_line("E is 0 at once", [2.0, 7, 2], [7.0, 2])),
        case(on_a_line("E reaches 0", [2.0, 7, 2], [9.0, 1])),
        case(on_a_line("an odd index", [1.0, 8, 2, 11], [3.0, 7]), index=[7, 7, 0, 3]),
        # Loops over `iloc` need 2.4 s for this.
        replace(case(CRAWL), seconds=15),
    ],
    cases=[
        *map(case, HIDDEN[:2]),
        # A right run that is miscounted keeps most of its marks.
        *(replace(case(start), judge=whatever_the_count) for start in HIDDEN[2:]),
        case(
            on_a_line("stops while E is still falling", [0, 3, 5, 8, 15, 400, 600], [0, 3, 500]), 3
        ),
        case(on_a_line("the fall is divided by the new E", [-150, 250], [56.326])),
        case(Start("E is 0 at once", _CORNERS[[2, 0, 1, 0]], _CORNERS)),
        case(Start("E reaches 0", _CORNERS[[1, 1, 0, 2, 2]], _CORNERS + 1.5)),
        case(from_first_rows("an index with repeats", points(10, 9, 4), 2), index=[40, 3, 17] * 3),
    ],
)


@exercise.right
def with_while_true(data: Array, centroids: Array) -> Array:
    E_iter = []
    while True:
        group_labels = centroids_assignment(data, centroids)
        E = quantification_error(data, centroids, group_labels)
        E_iter.append(E)
        if E == 0 or (len(E_iter) > 1 and (E_iter[-2] - E) / E <= 1e-3):
            return centroids, group_labels, E_iter, len(E_iter)
        centroids = centroids_update(data, centroids, group_labels)


@exercise.right
def with_a_first_pass(data: Array, centroids: Array) -> Array:
    labels = centroids_assignment(data, centroids)
    errors, gain = [quantification_error(data, centroids, labels)], 1.0
    while errors[-1] > 0 and gain > 1e-3:
        centroids = centroids_update(data, centroids, labels)
        labels = centroids_assignment(data, centroids)
        errors.append(quantification_error(data, centroids, labels))
        gain = abs(errors[-2] / errors[-1] - 1) if errors[-1] else 0
    return [centroids, labels, np.array(errors), len(errors)]


@exercise.right
def with_a_generous_cap(data: Array, centroids: Array) -> Array:
    current, before, errors = np.array(centroids, dtype=float), float("inf"), []
    for _ in range(1000):
        labels = centroids_assignment(data, current)
        errors.append(quantification_error(data, current, labels))
        if errors[-1] == 0 or before <= 1.001 * errors[-1]:
            break
        before, current = errors[-1], centroids_update(data, current, labels)
    return current, labels, errors, len(errors)


@exercise.right
def by_recursion_from_scratch(data: Array, centroids: Array) -> Array:
    X = data.to_numpy()

    def iterate(book: Array, errors: Array) -> Array:
        squares = (X**2).sum(axis=1)[:, None] - 2 * X @ book.T + (book**2).sum(axis=1)
        labels, E = squares.argmin(axis=1), squares.min(axis=1).mean()
        if E == 0 or (errors and (errors[-1] - E) / E <= 1e-3):
            return book, labels.astype(float), (*errors, E), len(errors) + 1
        means = [X[labels == j].mean(axis=0) if j in labels else c for j, c in enumerate(book)]
        return iterate(np.array(means), (*errors, E))

    return iterate(centroids, ())


@exercise.mistake(
    "The centroids that you return have been updated once more since the last E was measured. "
    "Test whether to stop before you update."
)
def updates_before_testing(data: Array, centroids: Array) -> Array:
    errors = [np.inf]
    while len(errors) < 2 or (errors[-1] and errors[-2] / errors[-1] > 1.001):
        labels = centroids_assignment(data, centroids)
        errors.append(quantification_error(data, centroids, labels))
        centroids = centroids_update(data, centroids, labels)
    return centroids, labels, errors[1:], len(errors) - 1


@exercise.mistake(
    "Your errors are measured after the update. Measure E right after the assignment, "
    "on the centroids that the observations were assigned to."
)
def measures_after_the_update(data: Array, centroids: Array) -> Array:
    E_iter: list[float] = []
    while True:
        labels = centroids_assignment(data, centroids)
        centroids = centroids_update(data, centroids, labels)
        E_iter += [E := quantification_error(data, centroids, labels)]
        if E == 0 or (len(E_iter) > 1 and (E_iter[-2] - E) / E <= 1e-3):
            return centroids, labels, E_iter, len(E_iter)


@exercise.mistake(
    "You compare the fall in E with 0.001 directly, so the units of the data decide when you "
    "stop. The rule is relative: divide the fall by E.",
    code=r"(?s)\A(?!.*/)(?=.*(1e-0?3|0\.001\b))",
)
def absolute_rule(data: Array, centroids: Array) -> Array:
    E_iter, previous = [], np.inf
    while True:
        groups = centroids_assignment(data, centroids)
        E_iter.append(E := quantification_error(data, centroids, groups))
        if E == 0 or previous - E <= 1e-3:
            return centroids, groups, E_iter, len(E_iter)
        previous, centroids = E, centroids_update(data, centroids, groups)


@exercise.mistake(
    "Your loop stops when E falls by just over 0.1%. Do you divide the fall by the previous error? "
    "The rule divides it by the new one."
)
def divides_by_the_previous(data: Array, centroids: Array) -> Array:
    history: list[float] = []
    while True:
        nearest = centroids_assignment(data, centroids)
        error = quantification_error(data, centroids, nearest)
        if error == 0 or (history and (history[-1] - error) / history[-1] <= 1e-3):
            return centroids, nearest, [*history, error], len(history) + 1
        history.append(error)
        centroids = centroids_update(data, centroids, nearest)


@exercise.mistake(
    "Your loop ends when the labels or centroids stop changing, as in assignment 03. This one has "
    "another rule: it looks at how much E has fallen."
)
def stops_on_equal_labels(data: Array, centroids: Array) -> Array:
    E_iter, old = [], None
    while True:
        new = centroids_assignment(data, centroids)
        E_iter.append(quantification_error(data, centroids, new))
        if E_iter[-1] == 0 or list(new) == old:
            return centroids, new, E_iter, len(E_iter)
        old, centroids = list(new), centroids_update(data, centroids, new)


@exercise.mistake(
    "Your loop goes on after E has reached 0, or divides by it. "
    "Nothing can improve on 0: test for it first, from the first iteration on."
)
def forgets_zero(data: Array, centroids: Array) -> Array:
    values = []
    while True:
        found = centroids_assignment(data, centroids)
        values.append(float(quantification_error(data, centroids, found)))
        if len(values) >= 2 and (values[-2] - values[-1]) / values[-1] <= 0.001:
            return centroids, found, values, len(values)
        centroids = centroids_update(data, centroids, found)


@exercise.mistake(
    "The run is right, but `iteration` is one too small. It counts the errors in `E_iter`, "
    "the last one included."
)
def counts_from_zero(data: Array, centroids: Array) -> Array:
    trace = []
    for iteration in range(1000):
        codes = centroids_assignment(data, centroids)
        trace.append(quantification_error(data, centroids, codes))
        if not trace[-1] or (iteration and trace[-2] - trace[-1] <= 1e-3 * trace[-1]):
            break
        centroids = centroids_update(data, centroids, codes)
    return centroids, codes, trace, iteration


@exercise.mistake(
    "Your run ends after one iteration. Does the previous error start at 0? Then the first fall "
    "is negative, and a negative fall is below 0.001.",
    code=r"(?<![=<>!])= *(.*, *)?[\[(]?0",
)
def previous_starts_at_zero(data: Array, centroids: Array) -> Array:
    E_previous, E_iter = 0, []
    while True:
        group_labels = centroids_assignment(data, centroids)
        E_iter += [quantification_error(data, centroids, group_labels)]
        if E_iter[-1] == 0 or (E_previous - E_iter[-1]) / E_iter[-1] <= 1e-3:
            return centroids, group_labels, E_iter, len(E_iter)
        E_previous, centroids = E_iter[-1], centroids_update(data, centroids, group_labels)


@exercise.mistake(
    "Your loop can end after two iterations while E is falling fast. Check which two errors "
    "you compare, and their order: the fall is the previous error minus the new one."
)
def subtracts_backwards(data: Array, centroids: Array) -> Array:
    labels = centroids_assignment(data, centroids)
    Es = [quantification_error(data, centroids, labels)]
    while Es[-1] != 0 and (len(Es) == 1 or (Es[-1] - Es[-2]) / Es[-1] > 1e-3):
        centroids = centroids_update(data, centroids, labels)
        labels = centroids_assignment(data, centroids)
        Es.append(quantification_error(data, centroids, labels))
    return centroids, labels, Es, len(Es)


@exercise.mistake(
    "With tiny values your loop ends at once, as it does if a small E is taken for 0. Small "
    "depends on the unit: test `E == 0` exactly.",
    code=SMALL_NUMBER,
)
def takes_small_for_zero(data: Array, centroids: Array) -> Array:
    book, log = centroids, []
    while True:
        members = centroids_assignment(data, book)
        log.append(quantification_error(data, book, members))
        if np.isclose(log[-1], 0) or (log[:-1] and log[-2] / log[-1] - 1 <= 1e-3):
            return book, members, log, len(log)
        book = centroids_update(data, book, members)


@exercise.mistake(
    "Your loop gives up while E is still falling. Put no cap on its iterations: only the two "
    "tests on E may end it."
)
def with_a_cap(data: Array, centroids: Array) -> Array:
    falls = [np.inf]
    for _ in range(15):
        groups = centroids_assignment(data, centroids)
        falls.append(quantification_error(data, centroids, groups))
        if not falls[-1] or falls[-2] <= 1.001 * falls[-1]:
            break
        centroids = centroids_update(data, centroids, groups)
    return centroids, groups, falls[1:], len(falls) - 1


@exercise.mistake(
    "Your loop stops when E falls by 1%, and the rule says 0.1%. That is `1e-3` or `0.001`; "
    "`10e-3` is ten times as much.",
    code=r"10e-0?3|1e-0?2|\.01\b|10 *\*\* *\(?-2|/ *100\b",
)
def stops_at_one_percent(data: Array, centroids: Array) -> Array:
    seen = [np.inf]
    while True:
        cells = centroids_assignment(data, centroids)
        seen += [quantification_error(data, centroids, cells)]
        if seen[-1] == 0 or seen[-2] / seen[-1] - 1 <= 10e-3:
            return centroids, cells, seen[1:], len(seen) - 1
        centroids = centroids_update(data, centroids, cells)


@exercise.mistake(
    "With tiny values your loop ends too soon, as it does when a small number is added to the "
    "divisor. Test `E == 0` first, and then divide by E as it is.",
    code=r"\+ *(\d\S*e-|0\.00|eps)",
)
def pads_the_divisor(data: Array, centroids: Array) -> Array:
    errors = [np.inf]
    while True:
        labels = centroids_assignment(data, centroids)
        errors.append(quantification_error(data, centroids, labels))
        if errors[-1] == 0 or (errors[-2] - errors[-1]) / (errors[-1] + 1e-12) <= 1e-3:
            return centroids, labels, errors[1:], len(errors) - 1
        centroids = centroids_update(data, centroids, labels)
