import numpy as np
import pandas as pd

from solutions_lib.catalogue import Exercise
from solutions_lib.exercises.log_densities import log_densities
from solutions_lib.inputs import Array
from solutions_lib.mixtures import CASES, EXAMPLES, UNDERFLOWS, case, on_a_line
from solutions_lib.sentences import IN_FLOAT32, NO_SHIFT, SMALL_NUMBER


def e_step(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(np.asarray(weights, float)) + log_densities(X, centers, covariances)
    return np.exp(scores - np.logaddexp.reduce(scores, axis=1, keepdims=True))


# A shift by any score but the largest overflows.
NEAREST_IN_THE_MIDDLE = case(
    "the likeliest of three components is the second, by far",
    on_a_line([0.3], [0.2, 0.5, 0.3], [-90, 0.0, 60], [1.0, 1, 1]),
)

exercise = Exercise(
    e_step,
    hints=[
        "Start from the same (n, k) table of scores as in `log_likelihood`. Each row of the "
        "result must add up to 1.",
        "The responsibilities are the softmax of each row. Subtracting one number from a whole "
        "row does not change them. Which number leaves one exponential equal to 1?",
        "Subtract from each row its own largest score, using `axis=1, keepdims=True`. Take "
        "`np.exp`, and divide each row by its sum.",
    ],
    examples=[*EXAMPLES, NEAREST_IN_THE_MIDDLE],
    cases=[*CASES, *UNDERFLOWS],
    has_corners=True,
)


@exercise.right
def with_the_row_maximum(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


@exercise.right
def with_loops(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    import math

    rows = []
    for row in np.asarray(log_densities(X, centers, covariances)):
        products = [w * math.exp(value - max(row)) for w, value in zip(weights, row, strict=True)]
        rows.append([product / sum(products) for product in products])
    return rows


@exercise.right
def with_the_log_sum_exp(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.asarray(log_densities(X, centers, covariances)).T + np.log(weights)[:, None]
    return pd.DataFrame(np.exp(scores - np.logaddexp.reduce(scores)).T)


@exercise.right
def with_pairs_of_components(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    with np.errstate(over="ignore"):
        return 1 / np.exp(scores[:, None, :] - scores[:, :, None]).sum(axis=2)


@exercise.mistake(
    "One shift for the whole table saves only the most likely point, and a far point's row "
    "still underflows to 0 / 0. Each row needs its own largest score.",
    code=r"\.max\((?!row)\w*\)",
)
def shifts_the_whole_table(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max())
    return shares / shares.sum(axis=1, keepdims=True)


@exercise.mistake(
    "For a point far from every component, all the exponentials underflow to 0, and 0 / 0 is "
    "NaN. Subtract each row's largest score first.",
    code=NO_SHIFT,
)
def underflows(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores)
    return shares / shares.sum(axis=1, keepdims=True)


@exercise.mistake(
    "A far point's row is all zeros, and should add up to 1. Guarding the division only hides "
    "the underflow: subtract each row's largest score first.",
    code=SMALL_NUMBER,
)
def guards_the_division(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores)
    return shares / (shares.sum(axis=1, keepdims=True) + 1e-300)


@exercise.mistake(
    "Some exponentials overflow to infinity, and infinity / infinity is NaN. Subtract each "
    "row's largest score, not its smallest, so that no exponent is above 0.",
    code=r"min",
)
def shifts_by_the_smallest(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.min(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


@exercise.mistake(
    "The weights make no difference to your result. By Bayes' rule, a component's "
    "responsibility is in proportion to its weight times its density."
)
def leaves_out_the_weights(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


@exercise.mistake("You add the weights themselves to the log-densities. Add their logarithms.")
def adds_the_weights(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = weights + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


@exercise.mistake(
    "You multiply the log-densities by the weights. The weights multiply the densities, so "
    "their logarithms are added to the log-densities."
)
def multiplies_the_logarithms(
    X: Array, weights: Array, centers: Array, covariances: Array
) -> Array:
    scores = weights * np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)


@exercise.mistake(
    "The weights are in the top of your fraction, and not in the bottom, so the rows do not add "
    "up to 1. Divide by the sum of the weighted densities."
)
def weighs_after_dividing(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return weights * shares / shares.sum(axis=1, keepdims=True)


@exercise.mistake(
    "You divide the scores by their sum, but they are logarithms. Take their exponentials first."
)
def does_not_exponentiate(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return scores / scores.sum(axis=1, keepdims=True)


@exercise.mistake("These are the logarithms of the responsibilities. Take `np.exp` of them.")
def returns_logarithms(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)


@exercise.mistake("Your rows do not add up to 1. Divide each row by its sum.")
def does_not_normalize(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares


@exercise.mistake(
    "Your columns add up to 1. It is each point that is shared out, so each row should."
)
def normalizes_the_columns(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=0)


@exercise.mistake(
    "Each point goes wholly to its best component, as in k-means. The E step shares it, in "
    "proportion to weight times density."
)
def assigns_hard(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    return np.eye(len(weights))[scores.argmax(axis=1)]


@exercise.mistake(
    "One number per row has the shape (n,), which NumPy lines up with the columns of an (n, k) "
    "table. `keepdims=True` gives it the shape (n, 1)."
)
def loses_an_axis(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1)


@exercise.mistake("The right responsibilities are in a (k, n) table. `R` has one row per point.")
def transposes(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares.T / shares.sum(axis=1)


@exercise.mistake(IN_FLOAT32)
def in_float32(X: Array, weights: Array, centers: Array, covariances: Array) -> Array:
    X, centers = X.astype(np.float32), centers.astype(np.float32)
    scores = np.log(weights) + np.asarray(log_densities(X, centers, covariances))
    shares = np.exp(scores - scores.max(axis=1, keepdims=True))
    return shares / shares.sum(axis=1, keepdims=True)
