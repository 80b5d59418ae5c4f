import numpy as np
import pandas as pd

from kmeans_course.checking.cases import Case, Judge
from kmeans_course.checking.judges.loop import same_ending, same_run
from kmeans_course.checking.pictures import expected_beside_received
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.assign_clusters import assign_clusters
from solutions_lib.exercises.update_centers import update_centers
from solutions_lib.inputs import GIVEN_ASSIGN, TINY, Array, far, points, sample, whole_points
from solutions_lib.sentences import SMALL_NUMBER
from solutions_lib.starts import CRAWL, SLOW


def kmeans(X: Array, centers: Array, max_iter: int = 100) -> tuple[Array, Array, list[Array]]:
    history: list[Array] = []
    while len(history) < max_iter and not (len(history) > 1 and np.array_equal(*history[-2:])):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
    return centers, history[-1], history


def case(
    name: str,
    X: Array,
    centers: Array,
    judge: Judge | None = None,
    *,
    secret: bool = True,
    **cap: int,
) -> Case:
    args = {"X": np.array(X), "centers": np.array(centers), **cap}
    return Case(name, args, judge=judge, secret=secret)


def from_first_rows(name: str, X: Array, k: int, judge: Judge | None = None, **cap: int) -> Case:
    return case(name, X, X[:k], judge, secret=True, **cap)


FIVE = [[9.0, 7], [2, 2], [3, 1], [2, 7], [0, 2]], [[3.0, 9], [9, 4], [7, 9]]

exercise = Exercise(
    kmeans,
    hints=[
        "Loop at most `max_iter` times. Each time, call `assign_clusters` and then "
        "`update_centers`, and carry the new centres into the next turn.",
        "Append each iteration's labels to a list. The first iteration has nothing to be "
        "compared with, so it never stops the loop.",
        "After appending, `break` if the list has at least two entries and the last two are "
        "equal, which `np.array_equal` tells you. Assign nothing more after the loop.",
    ],
    examples=[
        case("five points, four iterations", *FIVE),
        case("the same run, cut short by max_iter", *FIVE, max_iter=2),
        case(
            "integers; two points swap clusters, so the sizes stay the same",
            [[2, 5, 5], [8, 9, 7], [6, 7, 4], [8, 8, 9], [0, 6, 8], [5, 1, 0]],
            [[1, 6, 4], [8, 1, 4]],
        ),
        case("every point starts in cluster 0", [[0.0], [1], [2], [9]], [[8.0], [12]]),
        case("cluster 1 loses its points", [[4.0], [6], [15], [17]], [[0.0], [11], [20]]),
        case("one cluster", [[1.0, -2], [-3, 8], [5, -9]], [[0.0, 0]]),
        case("tiny values", [[0], [3e-24], [5e-24], [7e-24], [17e-24]], [[0], [4e-24]]),
        case("far from the origin", far(0.03, 0.53, 1.28, 3.03), far(0.03, 0.9, 7.03)),
        case("a long run, ended by the default max_iter of 100", CRAWL.X, CRAWL.centers),
        case("a long run, with a max_iter above 100", CRAWL.X, CRAWL.centers, max_iter=150),
        case("many clusters", sample(11, 13, 1), sample(11, 11, 1) + 0.013),
        case("a repeated point", [[0.0], [4], [4], [9]], [[1.0], [12]]),
        case("one point", [[3.0, -1]], [[9.0, 9], [2, 0]]),
    ],
    # Half the cases leave the history aside, so that a fault there does not cost everything.
    cases=[
        case("eight points in the plane", points(2, 8, 2).round(1), [[2, 0], [0, 3]], secret=False),
        from_first_rows("sizes that stay the same while labels change", points(3, 30, 2), 3),
        from_first_rows("stopped by max_iter", points(3, 30, 2), 3, max_iter=3),
        from_first_rows("one cluster, with repeated points", points(4, 6, 3)[[*range(6), 2, 2]], 1),
        case("a long run", SLOW.X, SLOW.centers),
        case("a start that needs no change", [[0, 1], [2, 1], [7, 5]], [[1, 1], [7, 5]]),
        case("every point starts in cluster 0", points(5, 15, 2), [[1.2, 0], [1.4, 0]]),
        from_first_rows(
            "final result: more clusters and features", points(6, 16, 5), 6, same_ending
        ),
        from_first_rows("final result: integers", whole_points(7, 11, 3), 3, same_ending),
        from_first_rows("final result: max_iter=1", points(9, 10, 3), 4, same_ending, max_iter=1),
        case(
            "final result: a cluster loses its points",
            points(132, 10, 2),
            2 * points(133, 5, 2),
            same_ending,
        ),
        from_first_rows(
            "final result: tiny values", TINY * np.array([[1], [2], [4], [5], [13]]), 2, same_ending
        ),
        from_first_rows(
            "final result: far from the origin", far(0.03, 1.28, 2.28, 4.53, 5.78), 2, same_ending
        ),
    ],
    judge=same_run,
    may_call=[GIVEN_ASSIGN],
    picture=expected_beside_received,
)


@exercise.right
def with_the_repeat(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        labels = assign_clusters(X, centers)
        centers = update_centers(X, labels, centers)
        history.append(labels)
        if len(history) > 1 and (labels == history[-2]).all():
            break
    return centers, labels, history


@exercise.right
def without_the_repeat(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history, labels = [], np.full(len(X), -1)
    for _ in range(max_iter):
        latest = assign_clusters(X, centers)
        if np.array_equal(latest, labels):
            break
        labels = latest
        history.append(labels.astype(float))
        centers = update_centers(X, labels, centers)
    return centers, labels, np.array(history)


@exercise.right
def until_the_centers_stand_still(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    before: Array = None
    while len(history) < max_iter and not np.array_equal(before, centers):
        history.append(assign_clusters(X, centers).tolist())
        before, centers = centers, update_centers(X, np.array(history[-1]), centers)
    return [np.asarray(centers).tolist(), history[-1], history]


@exercise.right
def with_its_own_steps(X: Array, centers: Array, max_iter: int = 100) -> Array:
    centers, history = centers.astype(float), []
    for iteration in range(max_iter):
        labels = pd.Series(((centers**2).sum(axis=1) - 2 * X @ centers.T).argmin(axis=1))
        history.append(labels)
        for j in labels.unique():
            centers[j] = X[labels == j].mean(axis=0)
        if iteration and labels.equals(history[-2]):
            break
    return pd.DataFrame(centers), labels, history


@exercise.mistake(
    "`history` carries on after the labels have repeated. Does your loop stop as soon as an "
    "iteration's labels equal those of the one before, and return only the entries up to there?"
)
def never_stops_early(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
    return centers, history[-1], history


@exercise.mistake(
    "Your loop does not stop at `max_iter` iterations. Is `max_iter` its limit, or is that a "
    "fixed number such as 100?"
)
def ignores_the_cap(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(100):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return centers, history[-1], history


@exercise.mistake(
    "When `max_iter` ends the run, your loop does too few iterations. `max_iter=2` means assign, "
    "update, assign, update."
)
def one_iteration_short(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(1, max(max_iter, 2)):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return centers, history[-1], history


@exercise.mistake(
    "Your loop gives up before a long run has finished. Its only limit should be `max_iter`, "
    "whose default is 100.",
    code=r"(?<![\w.])(?!100\b)\d\d+\b|max_iter *//?|(range\(|[<>]=? *)[3-9]\b|min\(",
)
def ten_at_most(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(min(max_iter, 10)):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return centers, history[-1], history


@exercise.mistake(
    "When `max_iter` ends the run, your `labels` are not the last entry of `history`. Return the "
    "last labels of the loop. Do you assign again after it?"
)
def assigns_again(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return centers, assign_clusters(X, centers), history


@exercise.mistake(
    "When `max_iter` ends the run, your centres are not the means of your last labels. The last "
    "iteration has an update too."
)
def skips_the_last_update(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        before, centers = centers, update_centers(X, history[-1], centers)
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return before, history[-1], history


@exercise.mistake(
    "Your loop stops too soon on tiny values and far from the origin. `np.allclose` on the centres "
    "does that: small moves can still change labels. Compare the labels.",
    code=r"close\(",
)
def until_allclose(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        before, centers = centers, update_centers(X, history[-1], centers)
        if np.allclose(before, centers):
            break
    return centers, history[-1], history


@exercise.mistake(
    "Your loop stops too soon on tiny values, as it would with a fixed threshold on how far the "
    "centres move. Compare the labels, which have no units.",
    code=SMALL_NUMBER,
)
def until_a_small_move(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        before, centers = centers, update_centers(X, history[-1], centers)
        if np.linalg.norm(np.asarray(centers) - before) < 1e-6:
            break
    return centers, history[-1], history


@exercise.mistake(
    "Your loop stops when two points swap clusters. Equal sizes or equal sums do not make equal "
    "labels: compare them point by point.",
    code=r"sum|count|sort|unique|mean\(\)|set\(",
)
def compares_sizes(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and sorted(history[-1]) == sorted(history[-2]):
            break
    return centers, history[-1], history


@exercise.mistake(
    "Your loop stops while labels are still changing. Check the test: all the labels must equal "
    "the previous iteration's, not just some, and not the same iteration's."
)
def any_label_repeats(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and (history[-1] == history[-2]).any():
            break
    return centers, history[-1], history


@exercise.mistake(
    "Python cannot tell whether a whole array is true. Compare two arrays with `np.array_equal(a, "
    "b)`, not with `==` alone. Test for None with `is None`."
)
def compares_arrays_with_if(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and history[-1] == history[-2]:
            break
    return centers, history[-1], history


@exercise.mistake(
    "Your loop stops too soon when the first labels are all 0. Do the previous labels start as "
    "zeros? The first iteration has nothing to be compared with.",
    code=r"zeros|\[0\] *\*|= 0\b",
)
def starts_from_zeros(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history = [np.zeros(len(X))]
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if (history[-1] == history[-2]).all():
            break
    return centers, history[-1], history[1:]


@exercise.mistake(
    "When the first labels are all 0, your loop stops before it has moved a centre. Do the "
    "previous labels start as zeros? Start from something that no labels can equal.",
    code=r"zeros|\[0\] *\*|= 0\b",
)
def stops_at_zeros_before_updating(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history, previous = [], np.zeros(len(X))
    for _ in range(max_iter):
        labels = assign_clusters(X, centers)
        history.append(labels)
        if np.array_equal(labels, previous):
            break
        centers, previous = update_centers(X, labels, centers), labels
    return centers, labels, history


@exercise.mistake(
    "A cluster that loses its points during the run should stay where the last update left it. "
    "Does each update receive the current centres, or the starting ones?"
)
def updates_from_the_start(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    start = centers
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], start)
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return centers, history[-1], history


@exercise.mistake(
    "Every entry of `history` shows the last labels. That happens when one array is appended again "
    "and again, and overwritten in between. Append a new array each time.",
    code=r"\] *=[^=]|out *=|copyto",
)
def appends_one_array(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history, labels = [], np.full(len(X), -1)
    for _ in range(max_iter):
        previous = labels.copy()
        labels[:] = assign_clusters(X, centers)
        history.append(labels)
        centers = update_centers(X, labels, centers)
        if np.array_equal(labels, previous):
            break
    return centers, labels, history


@exercise.mistake(
    "`history` starts with an entry that no iteration assigned. Start it as an empty list."
)
def keeps_the_placeholder(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history = [np.full(len(X), -1)]
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if (history[-1] == history[-2]).all():
            break
    return centers, history[-1], history


@exercise.mistake(
    "The parts of the result are in the wrong order. Return `centers, labels, history`."
)
def labels_first(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return history[-1], centers, history


@exercise.mistake(
    "Your loop records only its first iteration. Are the labels being compared with themselves? "
    "Or does the next assignment get the starting centres again, and so repeat them?"
)
def compares_with_itself(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        previous = labels = assign_clusters(X, centers)
        history.append(labels)
        centers = update_centers(X, labels, centers)
        if np.array_equal(labels, previous):
            break
    return centers, labels, history


@exercise.mistake("`history` holds centres. It should hold each iteration's labels.")
def records_centers(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        labels = assign_clusters(X, centers)
        history.append(centers := update_centers(X, labels, centers))
        if len(history) > 1 and np.array_equal(*history[-2:]):
            break
    return centers, labels, history


@exercise.mistake(
    "When `max_iter` ends the run, your function returns nothing. It needs a `return` after the "
    "loop too."
)
def returns_only_on_a_repeat(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    for _ in range(max_iter):
        history += [assign_clusters(X, centers)]
        centers = update_centers(X, history[-1], centers)
        if len(history) > 1 and (history[-1] == history[-2]).all():
            return centers, history[-1], history


@exercise.mistake(
    "The first entry of `history` is right, but the second is not. `update_centers` returns new "
    "centres: are they what the next assignment receives?"
)
def assigns_to_the_start(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history = [assign_clusters(X, centers) for _ in range(min(max_iter, 2))]
    return update_centers(X, history[-1], centers), history[-1], history


@exercise.mistake(
    "Your loop runs more than `max_iter` iterations. Is `max_iter` its limit, and does the count "
    "start where you think?"
)
def has_no_limit(X: Array, centers: Array, max_iter: int = 100) -> Array:
    history: list[Array] = []
    while len(history) < 2 or not np.array_equal(*history[-2:]):
        history.append(assign_clusters(X, centers))
        centers = update_centers(X, history[-1], centers)
    return centers, history[-1], history
