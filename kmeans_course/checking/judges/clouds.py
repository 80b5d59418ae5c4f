"""Judging generated clouds by their layout and their distribution."""

import math
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case, Complaint, by_properties
from kmeans_course.checking.values import as_array, as_parts
from kmeans_course.checking.wording import naming_parts

# Right noise goes beyond this once in 1e15 draws.
FARTHEST = 8
# Each test below fails a right answer with probability under 2 exp(-22) = 5.6e-10: by the Gaussian
# tail bound (means, correlations), Laurent and Massart's (variances) and Hoeffding's (shares).
# A grading makes fewer than 500 tests, so a right answer fails less than once in three million.
RARITY = 22
MOST_DEVIATIONS = math.sqrt(2 * RARITY)
# Smaller clouds are judged by their layout alone.
FEWEST_POINTS = 50
# Adjusted noise is a small fault, so it costs only the case with clouds this large.
MANY_POINTS = 800
# By chance, a mean or a variance of 4,800 values is this near its ideal under once in 10 billion.
EXACT = 1e-12


@by_properties
@naming_parts("X", "labels")
def gaussian_clouds(case: Case, expected: None, received: Any) -> None:
    centers, size, _ = case.args.values()
    clouds = _clouds(received, len(centers), size, centers.shape[1])
    noise = clouds - centers[:, None]
    if (noise == 0).all():
        raise Complaint("no noise", "Every point sits exactly on its centre.")
    if (clouds == clouds.round()).all():
        raise Complaint("whole", "Every coordinate is a whole number.")
    if size >= FEWEST_POINTS:
        _require_unrounded(clouds)
        _require_fresh(noise)
        _require_centred(clouds, centers)
        _require_unit_spread(noise)
        _require_independent(noise)
        _require_bell_shaped(noise)
    elif abs(noise).max() > FARTHEST:
        raise Complaint("astray", "A point lies very far from the centre that its label names.")
    if size >= MANY_POINTS:
        _require_unadjusted(noise)


@by_properties
@naming_parts("X", "labels")
def new_clouds_each_time(case: Case, expected: None, received: list[Any]) -> None:
    for result in received:
        gaussian_clouds(case, expected, result)
    if np.array_equal(received[0][0], received[1][0]):
        raise Complaint("constant", "Generators with different seeds gave the same points.")


@by_properties
@naming_parts("X", "labels")
def exactly_centred(case: Case, expected: None, received: Any) -> None:
    """Where the noise is the generator's first Gaussian draws, it hides no shift of a centre."""
    gaussian_clouds(case, expected, received)
    centers, size, _ = case.args.values()
    noise = _clouds(received, len(centers), size, centers.shape[1]) - centers[:, None]
    # A shuffle may have used up the first few draws.
    draws = np.random.default_rng(case.seed).standard_normal(2 * noise.size)
    runs = np.sort(np.lib.stride_tricks.sliding_window_view(draws, noise.size))
    # Other noise is this near to a run of twelve draws less than once in 10**14.
    if 1e-9 < (shift := np.abs(np.sort(noise, axis=None) - runs).max(axis=1).min()) < 0.01:
        raise Complaint(
            "shifted",
            f"The points are up to {shift:.1g} away from their centres plus the noise that `rng` "
            "drew. Round neither the centres nor the points.",
        )


def _clouds(received: Any, k: int, size: int, d: int) -> np.ndarray:
    """The points as a (k, size, d) array, grouped by label."""
    X, labels = as_parts(received, 2)
    X = as_array(X, what="`X`")
    if X.ndim == 1 and as_array(labels, what="`labels`").ndim == 2:
        raise Complaint("order", "The first part of the result should be the points.")
    if X.shape == (k, size, d):
        raise Complaint("unstacked", f"`X` has shape {X.shape}, and should have {(k * size, d)}.")
    X = as_array(X, (k * size, d), "`X`")
    if (labels := as_array(labels, what="`labels`")).shape == (len(X), 1):
        raise Complaint("column", f"`labels` has shape {labels.shape}, not {(len(X),)}.")
    labels = as_array(labels, (len(X),), "`labels`")
    if not np.isfinite(X).all():
        raise Complaint("nan", "`X` holds NaN or infinity.")
    numbers = np.arange(k * size) // size
    if not np.array_equal(np.sort(labels), numbers):
        kind = "from one" if np.array_equal(np.sort(labels), numbers + 1) else "labels"
        raise Complaint(
            kind, f"Each label from 0 to {k - 1} should be given to {size} of the rows."
        )
    return X[labels.argsort(kind="stable")].reshape(k, size, d)


def _require_unrounded(clouds: np.ndarray) -> None:
    # Gaussian values look like this by chance less than once in 2**50, even at 10,000.
    if (clouds == clouds.round(10)).all() or (clouds == clouds.astype(np.float32)).all():
        raise Complaint("rounded", "Every coordinate has been rounded, or stored as float32.")


def _require_fresh(noise: np.ndarray) -> None:
    # Two Gaussian values agree to eight decimals about three times in a billion.
    if len(np.unique(noise.round(8))) < 0.75 * noise.size:
        raise Complaint("reused", "The same offset from the centre turns up again and again.")


def _require_centred(clouds: np.ndarray, centers: np.ndarray) -> None:
    # The margin widens with the clouds, so that too wide a cloud is not called misplaced.
    margin = MOST_DEVIATIONS * max(1, clouds.std(axis=1).min()) / math.sqrt(clouds.shape[1])
    means = clouds.mean(axis=1)
    misses = np.abs(means - centers).max(axis=1)
    if misses.max() <= margin:
        return
    if (clouds >= centers[:, None]).all():
        raise Complaint("one-sided", "No coordinate of any point is below its centre's.")
    kind = "misplaced"
    if np.abs(means).max() <= margin:
        kind = "at the origin"
    elif np.abs(means.mean(axis=0) - centers.mean(axis=0)).max() <= margin:
        kind = "mislabelled"
    j = misses.argmax()
    raise Complaint(kind, f"The points labelled {j} average {means[j].round(2)}, not {centers[j]}.")


def _require_unit_spread(noise: np.ndarray) -> None:
    """Over all the values, which is the sharper test, then in each cloud along each feature."""
    size = noise.shape[1]
    for variances, count in ((noise.var(), noise.size), (noise.var(axis=1), size)):
        excess = np.ravel(variances) * count / (count - 1) - 1
        worst = excess[np.abs(excess).argmax()]
        if abs(worst) > 2 * math.sqrt(RARITY / (count - 1)) + 2 * RARITY / (count - 1):
            raise Complaint(
                "too wide" if worst > 0 else "too narrow",
                f"A standard deviation that should be 1 is {math.sqrt(1 + worst):.2f}.",
            )


def _require_independent(noise: np.ndarray) -> None:
    for cloud in noise:
        # Given one feature, its scaled product with an independent one is a standard Gaussian.
        products = cloud.T @ cloud / np.linalg.norm(cloud, axis=0)
        if np.abs(np.triu(products, 1)).max() > MOST_DEVIATIONS:
            raise Complaint("tilted", "A cloud is tilted: its features rise and fall together.")


def _require_bell_shaped(noise: np.ndarray) -> None:
    for reach in (0.25, 0.5, 1, 1.5, 1.75, 2):
        found, wanted = np.mean(np.abs(noise) < reach), math.erf(reach / math.sqrt(2))
        if abs(found - wanted) > math.sqrt(RARITY / (2 * noise.size)):
            raise Complaint(
                "not Gaussian",
                f"{found:.0%} of the coordinates lie within {reach} of their centre's. "
                f"For a Gaussian that is {wanted:.0%}.",
            )


def _require_unadjusted(noise: np.ndarray) -> None:
    """The noise was not shifted or scaled, by cloud, by feature or as a whole, to look ideal."""
    variances = (noise.var(axis, ddof=n) for axis in (1, (1, 2), (0, 1), None) for n in (0, 1))
    if abs(noise.mean()) < EXACT or any(np.abs(each - 1).max() < EXACT for each in variances):
        raise Complaint(
            "adjusted",
            "The noise has a mean of exactly 0 or a standard deviation of exactly 1. Independent "
            "draws only come close to those: use them as they are drawn.",
        )
