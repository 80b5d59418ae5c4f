"""The references of assignment 11, against SciPy and scikit-learn."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris
from sklearn.mixture import GaussianMixture

from solutions_lib.exercises.e_step import e_step
from solutions_lib.exercises.fit_mixture import exercise, fit_mixture
from solutions_lib.exercises.log_densities import log_densities
from solutions_lib.exercises.log_likelihood import log_likelihood
from solutions_lib.exercises.soft_responsibilities import soft_responsibilities
from solutions_lib.mixtures import generated

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

SEEDS, SIZES = st.integers(0, 2**32 - 1), st.integers(1, 4)
QUICKLY = settings(max_examples=20, deadline=None, derandomize=True, database=None)


def by_scikit_learn(X, weights, centers, covariances, **options):
    start = {"weights_init": weights, "means_init": centers}
    start["precisions_init"] = np.linalg.inv(covariances)
    return GaussianMixture(len(weights), init_params="random", **start, **options).fit(X)


@QUICKLY
@given(SEEDS, SIZES, SIZES, st.sampled_from([1e-30, 1, 1e12]))
def test_log_densities_are_those_of_scipy(seed, d, k, scale):
    X, _, centers, covariances = generated(seed, 7, d, k, scale)
    X[0] *= 1000
    pairs = zip(centers, covariances, strict=True)
    expected = np.column_stack([multivariate_normal(*pair).logpdf(X) for pair in pairs])
    np.testing.assert_allclose(log_densities(X, centers, covariances), expected, rtol=1e-9)


@QUICKLY
@given(SEEDS, SIZES, SIZES, st.sampled_from([1e-3, 0.5]))
def test_em_is_that_of_scikit_learn(seed, d, k, reg_covar):
    X, *start = generated(seed, 60, d, k)
    *mixture, history = fit_mixture(X, *start, reg_covar, -np.inf, 4)
    model = by_scikit_learn(X, *start, reg_covar=reg_covar, tol=0, max_iter=4)
    theirs = model.weights_, model.means_, model.covariances_
    for found, expected in zip(mixture, theirs, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-8)
    assert history[-2:] == pytest.approx([60 * model.lower_bound_, 60 * model.score(X)])
    X[0] *= 1000
    np.testing.assert_allclose(e_step(X, *mixture), model.predict_proba(X), atol=1e-6)
    assert log_likelihood(X, *mixture) == pytest.approx(60 * model.score(X))


@pytest.mark.parametrize("tol", [1e-2, 1e-3, 1e-6])
def test_the_loop_stops_one_iteration_before_scikit_learn(tol):
    X = load_iris().data
    start = np.full(3, 1 / 3), X[[0, 50, 100]], np.array([np.eye(4)] * 3)
    iterations = len(fit_mixture(X, *start, 0, tol, 100)[3]) - 1
    assert iterations == by_scikit_learn(X, *start, reg_covar=0, tol=tol).n_iter_ - 1


@QUICKLY
@given(SEEDS, SIZES, SIZES)
def test_the_log_likelihood_never_falls(seed, d, k):
    history = fit_mixture(*generated(seed, 300, d, k), 0, -np.inf, 6)[3]
    assert np.diff(history).min() > -1e-9


@QUICKLY
@given(SEEDS, st.floats(0.05, 5))
def test_equal_round_components_give_soft_k_means(seed, sigma):
    X, _, centers, _ = generated(seed, 9, 2, 3)
    R = e_step(X, np.full(3, 1 / 3), centers, [sigma**2 * np.eye(2)] * 3)
    np.testing.assert_allclose(R, soft_responsibilities(X, centers, 0.5 / sigma**2), atol=1e-9)


@pytest.mark.parametrize("case", exercise.examples + exercise.cases, ids=lambda case: case.name)
def test_neither_rounding_nor_an_absolute_value_decides_where_a_case_stops(case):
    rises = np.diff(fit_mixture(*case.args.values())[3]) / len(case.args["X"])
    tol = (case.args | case.defaults)["tol"]
    assert rises.min() > -tol / 2 - 1e-12
    if len(case.args["weights"]) == 1:
        # Every M step gives the same mixture, so any code finds later rises of exactly 0.
        assert not rises[1:].any()
        rises = rises[:1]
    assert np.abs(rises - tol).min() > 1e-7
