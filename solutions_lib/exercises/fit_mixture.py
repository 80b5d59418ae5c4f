import numpy as np

from kmeans_course.checking.cases import Case
from kmeans_course.checking.judges.mixtures import same_em_run
from solutions_lib.catalogue import Exercise, twinned
from solutions_lib.exercises.e_step import e_step
from solutions_lib.exercises.log_likelihood import log_likelihood
from solutions_lib.exercises.m_step import m_step
from solutions_lib.inputs import TINY, Array, leaving_out
from solutions_lib.mixtures import Problem, arguments, generated, on_a_line, whole
from solutions_lib.partial_credit import judged_on_part


def fit_mixture(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> tuple[Array, Array, Array, list[float]]:
    mixture = weights, centers, covariances
    history = [log_likelihood(X, *mixture)]
    rise = np.inf
    while len(history) <= max_iter and rise >= tol * len(X):
        mixture = m_step(X, e_step(X, *mixture), reg_covar)
        history.append(log_likelihood(X, *mixture))
        rise = history[-1] - history[-2]
    return *mixture, history


def case(
    name: str, start: Problem, reg_covar: float, tol: float, max_iter: int, **settings: Array
) -> Case:
    args = {**arguments(start), "reg_covar": reg_covar, "tol": tol, "max_iter": max_iter}
    return Case(name, args, **settings)


def slow(points: list[int]) -> Problem:
    """Return a start from which the likelihood still rises after a hundred iterations."""
    return on_a_line(points, [0.5, 0.5], [-0.3, 0.3], [4, 4])


def settling(scale: float) -> Problem:
    """Return a start whose fourth iteration raises L/n by 3e-6, and whose fifth by 4e-7."""
    X = scale * np.array([0, 4, 8, 10, 12])
    return on_a_line(X, [0.5, 0.5], X[[0, -1]], [4 * scale**2] * 2)


def one_component(points: list[float], center: float) -> Problem:
    """Return a start whose iterations all give one mixture, so later rises are exactly 0."""
    return on_a_line(points, [1.0], [center], [1.0])


TWO_GROUPS = on_a_line([0, 1, 3, 7, 8, 12], [0.5, 0.5], [2, 5], [4, 4])

exercise = Exercise(
    fit_mixture,
    hints=[
        "Your three functions do all the arithmetic. Before the loop, start `history` with the "
        "log-likelihood of the given mixture.",
        "Each iteration calls `e_step`, then `m_step`, then `log_likelihood`. Store what "
        "`m_step` returns under the names that you pass to the other two.",
        "After you append, the rise is `history[-1] - history[-2]`. Divide it by `len(X)`, and "
        "`break` if that is less than `tol`.",
    ],
    examples=[
        case("six whole numbers on a line", TWO_GROUPS, 0.0, 0.01, 50),
        case("max_iter comes first", TWO_GROUPS, 0.0, 0.001, 2),
        case("one iteration, with a reg_covar", generated(1, 6, 2, 2), 0.1, 0.001, 1),
        case("one component", on_a_line([1.0, 2, 6], [1.0], [0.0], [1.0]), 0.0, 0.001, 5),
        case(
            "a start that is nearly the best",
            on_a_line([1.0, 2, 6], [1.0], [3.1], [4.5]),
            0.0,
            0.01,
            5,
        ),
        case("two features, and a rise just above tol", generated(26, 6, 2, 2), 0.5, 0.015, 3),
        case(
            "a reg_covar that lowers L a little",
            on_a_line([1.0, 5], [1.0], [3.0], [4.0]),
            0.5,
            0.01,
            5,
        ),
        case(
            "tiny values",
            on_a_line([1e-24, 2e-24, 5e-24, 7e-24], [0.3, 0.7], [0, 6e-24], [4e-48, 9e-48]),
            0.0,
            0.05,
            2,
        ),
        case(
            "far from the origin",
            on_a_line(
                [10000.1, 10001.3, 10002.7, 10004.9], [0.6543, 0.3457], [10000.4, 10003.2], [2, 3]
            ),
            0.0,
            0.001,
            1,
        ),
        case(
            "a long run, with a max_iter above 100",
            slow([-3, -1, 0, 0, 1, 3]),
            0.0,
            0.0,
            102,
            has_twin=True,
        ),
        *twinned(
            case("tol is 0, and L stops rising", one_component([-1.0, 1], 3), 0.0, 0.0, 3),
            leaving_out(
                1,
                case(
                    "max_iter is left out, so it is 100", one_component([0.0, 4], 1), 0.0, 0.0, 100
                ),
            ),
            leaving_out(
                3,
                case(
                    "reg_covar and tol are left out, so they are 0 and 1e-6",
                    settling(0.01),
                    0.0,
                    1e-6,
                    100,
                ),
            ),
            case(
                "a point that is very far from the start",
                one_component([0.0, 2e5], 0),
                0.0,
                0.01,
                5,
            ),
        ),
    ],
    cases=[
        case("eight points in the plane", generated(2, 8, 2, 2), 0.1, 0.05, 20, secret=False),
        judged_on_part(1, case("the centres alone", generated(3, 20, 2, 3), 0.0, 0.0, 2), weight=7),
        case("tol comes first", generated(29, 20, 2, 2), 0.0, 0.01, 30, weight=2),
        case(
            "a reg_covar that lowers L a little", generated(27, 6, 2, 2), 0.5, 0.02, 9, weight=0.5
        ),
        case("max_iter comes first, with more features", generated(5, 40, 4, 3), 0.0, 0.0001, 2),
        case("a long run", slow([-5, -2, -1, 0, 1, 2, 5]), 0.0, 0.0, 105, weight=0.5),
        case("one iteration", generated(6, 12, 3, 2), 0.0, 0.001, 1),
        case("one component", generated(7, 6, 2, 1), 0.0, 0.001, 9),
        case("the first rise is below tol", generated(8, 15, 2, 2), 0.0, 5.0, 9),
        case("integer data, with a reg_covar", whole(9, 14, 2, 3), 3.0, 0.001, 2, weight=2),
        case("tiny values", generated(10, 15, 2, 2, TINY), 0.0, 0.02, 2),
        case("far from the origin", generated(11, 15, 2, 2, 7.3, 1e4), 0.0, 0.001, 1),
        leaving_out(
            1,
            case(
                "tol is 0, L stops rising, and max_iter is left out",
                one_component([3.0, 7], 0),
                0.0,
                0.0,
                100,
                weight=0.25,
            ),
        ),
        leaving_out(
            3, case("reg_covar and tol are left out", settling(-0.02), 0.0, 1e-6, 100, weight=0.25)
        ),
        case(
            "a point that is very far from the start",
            one_component([1.0, -6e5], 3),
            0.0,
            0.01,
            5,
            weight=0.25,
        ),
    ],
    judge=same_em_run,
)


@exercise.right
def with_a_break(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.right
def with_a_while_loop(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    history, iterations = [log_likelihood(X, weights, centers, covariances)], 0
    while True:
        R = np.array(e_step(X, weights, centers, covariances))
        weights, centers, covariances = map(np.array, m_step(X, R, reg_covar=reg_covar))
        history += [log_likelihood(X, weights, centers, covariances)]
        iterations += 1
        if iterations == max_iter or abs(history[-1] - history[-2]) < tol * len(X):
            return weights, centers, covariances, np.array(history)


@exercise.right
def measuring_first(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture, history = [weights, centers, covariances], []
    previous = -np.inf
    for iteration in range(max_iter + 1):
        history.append(log_likelihood(X, *mixture))
        mean = history[-1] / X.shape[0]
        if mean - previous < tol or iteration == max_iter:
            break
        previous = mean
        mixture = [np.array(part) for part in m_step(X, np.array(e_step(X, *mixture)), reg_covar)]
    return [*mixture, history]


@exercise.right
def by_recursion(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    def run(old: Array, before: float, left: int) -> Array:
        new = [np.array(part) for part in m_step(X, np.array(e_step(X, *old)), reg_covar)]
        after = log_likelihood(X, *new)
        if left == 1 or after < before + tol * len(X):
            return *new, [before, after]
        *last, later = run(new, after, left - 1)
        return *last, [before, *later]

    start = weights, centers, covariances
    return run(start, log_likelihood(X, *start), max_iter)


@exercise.mistake(
    "The mixture is right, but `history` lacks its first entry: the log-likelihood of the start."
)
def leaves_out_the_start(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history[1:]


@exercise.mistake(
    "`history` begins after the first iteration. Begin it with the log-likelihood of the start, "
    "so that the first iteration has a rise too."
)
def starts_the_history_empty(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = []
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if len(history) > 1 and (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "When `tol` stops the loop, `history` lacks the log-likelihood of the mixture that you "
    "return. Append it before you test the rise."
)
def leaves_out_the_last(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        latest = log_likelihood(X, *mixture)
        if (latest - history[-1]) / len(X) < tol:
            break
        history.append(latest)
    return *mixture, history


@exercise.mistake(
    "Your loop stops after one iteration, with the old mixture's log-likelihood in `history` "
    "twice. Measure it after the M step, with the new weights, centres and covariances."
)
def measures_before_the_m_step(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        history.append(log_likelihood(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "`history` holds the log-likelihood divided by n. Record the sum, and divide only to "
    "compare the rise with `tol`."
)
def records_means(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, np.array(history) / len(X)


@exercise.mistake(
    "Your loop runs too long, as if `tol` were for the whole rise. Compare `tol` with the rise "
    "divided by the number of points."
)
def compares_the_sum(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if history[-1] - history[-2] < tol:
            break
    return *mixture, history


@exercise.mistake(
    "You divide the rise by the log-likelihood, whose size depends on the units. Divide it by "
    "the number of points.",
    code=r"[/*] *(\w+\.)?f?abs\w*\(|/ *\(?-|abs\(\(.*\) */ *(?!len|n\b|X)\w",
)
def compares_a_relative_rise(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / abs(history[-2]) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "Your loop always makes `max_iter` iterations. Stop as soon as the rise per point is less "
    "than `tol`."
)
def never_stops_early(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
    return *mixture, history


@exercise.mistake(
    "Your loop goes on after an iteration that raises L / n by less than `tol`. Is the rise "
    "measured from the previous entry of `history`, or always from the first?"
)
def compares_with_the_start(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[0]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "`history` lacks the log-likelihood of the mixture that you return, and `tol` stops the "
    "loop one iteration late. Measure once before the loop, and then after each M step."
)
def measures_at_the_top(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = []
    for _ in range(max_iter):
        history.append(log_likelihood(X, *mixture))
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        if len(history) > 1 and (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "Your loop always stops after one iteration. Check the rise per point: it is the new "
    "log-likelihood minus the old, divided by n. Is the `return` outside the loop?"
)
def makes_one_iteration(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-2] - history[-1]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "When `max_iter` stops your loop, it has made one iteration too few. The start is an entry "
    "of `history`, but it is not an iteration."
)
def makes_one_too_few(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(1, max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake("When `max_iter` stops your loop, it has made one iteration too many.")
def makes_one_too_many(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter + 1):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake("`reg_covar` makes no difference to your result. Pass it on to `m_step`.")
def drops_reg_covar(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, 0.0)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "Every M step gets the responsibilities of the start. Do the E step again in each "
    "iteration, with the newest mixture."
)
def repeats_the_first_e_step(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    R = np.asarray(e_step(X, *mixture))
    for _ in range(max_iter):
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "The weights never change. `m_step` returns new weights too: keep all three of its results."
)
def keeps_the_weights(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = [weights, *map(np.asarray, m_step(X, R, reg_covar)[1:])]
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return *mixture, history


@exercise.mistake(
    "`history` is right, but you return the mixture that you were given. Return the result of "
    "the last M step."
)
def returns_the_start(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return weights, centers, covariances, history


@exercise.mistake(
    "The result has two parts, and should have four: `(weights, centers, covariances, history)`."
)
def nests_the_mixture(
    X: Array,
    weights: Array,
    centers: Array,
    covariances: Array,
    reg_covar: float = 0.0,
    tol: float = 1e-6,
    max_iter: int = 100,
) -> Array:
    mixture = [weights, centers, covariances]
    history = [log_likelihood(X, *mixture)]
    for _ in range(max_iter):
        R = np.asarray(e_step(X, *mixture))
        mixture = list(map(np.asarray, m_step(X, R, reg_covar)))
        history.append(log_likelihood(X, *mixture))
        if (history[-1] - history[-2]) / len(X) < tol:
            break
    return mixture, history
