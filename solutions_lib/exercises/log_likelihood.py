import numpy as np

from kmeans_course.checking.cases import Case
from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.e_step import NEAREST_IN_THE_MIDDLE
from solutions_lib.exercises.log_densities import log_densities
from solutions_lib.inputs import Array
from solutions_lib.mixtures import CASES, EXAMPLES, UNDERFLOWS, case, on_a_line
from solutions_lib.sentences import IN_FLOAT32, NO_SHIFT, SMALL_NUMBER


def log_likelihood(X: Array, weights: Array, centers: Array, covariances: Array) -> float:
    scores = np.log(np.asarray(weights, float)) + log_densities(X, centers, covariances)
    return float(np.logaddexp.reduce(scores, axis=1).sum())


def remote(position: float, weight: float = 1) -> Case:
    """The point's term is below any large number that might stand in for minus infinity."""
    problem = on_a_line([0.5, position], [0.7, 0.3], [0.0, 2], [1.0, 2])
    return case("a point that is extremely far from both components", problem, weight=weight)


exercise = Exercise(
    log_likelihood,
    hints=[
        "Start from the (n, k) table of scores: `np.log(weights)` plus your `log_densities`. "
        "Each row gives one number, and the result is the sum of those.",
        "A row's number is the logarithm of the sum of its exponentials. `np.exp(-800)` is "
        "exactly 0, so subtract the row's largest score before you take them.",
        "With `largest = scores.max(axis=1)`, take `np.exp(scores - largest[:, None])`, sum "
        "each row, and take `np.log`. Add `largest` back, and then add up the points.",
    ],
    examples=[*EXAMPLES, NEAREST_IN_THE_MIDDLE, remote(1e15)],
    cases=[*CASES, *UNDERFLOWS, remote(-3e15, 0.25)],
    has_corners=True,
)


@exercise.right
def with_the_row_maximum(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.sum(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.right
def with_loops(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    import math

    total = 0.0
    for row in np.asarray(log_densities(X, centers, covariances)):
        scores = [math.log(weight) + value for weight, value in zip(weights, row, strict=True)]
        top = max(scores)
        total += top + math.log(sum(math.exp(score - top) for score in scores))
    return total


@exercise.right
def with_the_weights_outside(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    table = np.asarray(log_densities(X, centers, covariances))
    largest = table.max(axis=1, keepdims=True)
    return np.log(np.exp(table - largest) @ weights).sum() + largest.sum()


@exercise.right
def one_component_at_a_time(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    table = np.asarray(log_densities(X, centers, covariances))
    totals = np.full(len(X), -np.inf)
    for j in range(len(weights)):
        totals = np.logaddexp(totals, table[:, j] + np.log(weights[j]))
    return totals.sum()


@exercise.mistake(
    "For a point far from every component, all the exponentials underflow to 0, and the "
    "logarithm of 0 is `-inf`. Subtract each row's largest score first, and add it back after "
    "the logarithm.",
    code=NO_SHIFT,
)
def underflows(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.log(np.exp(scores).sum(axis=1)).sum()


@exercise.mistake(
    "A far point counts for too much. Keeping its density above some small number only hides "
    "the underflow. Subtract each row's largest score, and add it back after the logarithm.",
    code=SMALL_NUMBER,
)
def guards_the_logarithm(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.log(np.exp(scores).sum(axis=1) + 1e-300).sum()


@exercise.mistake(
    "A small number in your code hides any density that is smaller. Leave it out, and avoid "
    "underflow by subtracting each row's largest score.",
    code=SMALL_NUMBER,
)
def guards_the_logarithm_coarsely(
    X: Array, weights: Array, centers: Array, covariances: Array
) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.log(np.exp(scores).sum(axis=1) + 1e-12).sum()


@exercise.mistake(
    "One shift for the whole table saves only the most likely point, and a far point's row "
    "still underflows. Each row needs its own largest score.",
    code=r"\.max\((?!row)\w*\)",
)
def shifts_the_whole_table(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    largest = np.full(len(X), scores.max())
    return np.sum(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake(
    "Some exponentials overflow to infinity. Subtract each row's largest score, not its "
    "smallest, so that no exponent is above 0.",
    code=r"min",
)
def shifts_by_the_smallest(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    smallest = scores.min(axis=1)
    return np.sum(smallest + np.log(np.exp(scores - smallest[:, None]).sum(axis=1)))


@exercise.mistake(
    "You subtracted each row's largest score, and did not add it back. It cancels in a softmax, "
    "but here it is most of the result."
)
def does_not_shift_back(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.sum(np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake(
    "You add each row's sum of exponentials to its largest score. Add the logarithm of that sum."
)
def leaves_out_the_logarithm(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.sum(largest + np.exp(scores - largest[:, None]).sum(axis=1))


@exercise.mistake(
    "This is the mean over the points, which scikit-learn calls `score`. The log-likelihood is "
    "the sum."
)
def takes_the_mean(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.mean(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake(
    "These are the right values for the single points. The log-likelihood is one number: their sum."
)
def returns_one_per_point(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.logaddexp.reduce(scores, axis=1)


@exercise.mistake(
    "The sign is wrong. The log-likelihood is not a loss: a better fit has a higher value."
)
def returns_a_loss(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return -np.sum(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake(
    "The weights are missing. Each density is multiplied by its weight, so add "
    "`np.log(weights)` to the log-densities."
)
def leaves_out_the_weights(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.sum(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake("You add the weights themselves to the log-densities. Add their logarithms.")
def adds_the_weights(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = weights + np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.sum(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake(
    "You multiply the log-densities by the weights. The weights multiply the densities, so "
    "their logarithms are added to the log-densities."
)
def multiplies_the_logarithms(
    X: Array, weights: Array, centers: Array, covariances: Array
) -> Array:
    scores = weights * np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.sum(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake(
    "This is the sum of all the scores. A point's density is a sum over the components, and the "
    "logarithm of a sum is not the sum of the logarithms."
)
def sums_the_logarithms(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return scores.sum()


@exercise.mistake(
    "This is a weighted sum of the log-densities. Take the weighted sum of the densities first, "
    "and its logarithm afterwards."
)
def averages_the_logarithms(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    return np.sum(np.asarray(log_densities(X, centers, covariances)) @ weights)


@exercise.mistake(
    "Each point counts only its best component. Its density is the sum over all the components."
)
def keeps_the_best_component(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return scores.max(axis=1).sum()


@exercise.mistake(
    "The sum inside the logarithm runs over the points. It should run over the components, "
    "along each row."
)
def sums_over_the_points_first(
    X: Array, weights: Array, centers: Array, covariances: Array
) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.logaddexp.reduce(scores, axis=0).sum()


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    largest = scores.max(axis=1)
    return np.sum(largest + np.log(np.exp(scores - largest[:, None]).sum(axis=1)))


@exercise.mistake(
    "This is the logarithm of the sum of all the points' densities. Each point needs its own "
    "logarithm, of a sum along its row. Add up over the points last."
)
def pools_the_points(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.logaddexp.reduce(scores.ravel())


@exercise.mistake(
    "This is the sum of the scores weighted by the responsibilities, which is only a lower bound "
    "on the log-likelihood. A point counts with the logarithm of its whole density."
)
def weighs_by_the_responsibilities(
    X: Array, weights: Array, centers: Array, covariances: Array
) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.sum(np.exp(scores - np.logaddexp.reduce(scores, axis=1)[:, None]) * scores)
