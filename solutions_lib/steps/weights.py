"""Steps of soft k-means and of Gaussian mixtures."""

import numpy as np

from kmeans_course.checking.causes.forms import FREE_SHIFT
from solutions_lib.exercises.log_densities import log_densities
from solutions_lib.exercises.m_step import m_step
from solutions_lib.inputs import Array
from solutions_lib.steps.geometry import distances, squared
from solutions_lib.steps.listing import Steps, steps_of


@steps_of("responsibility_cost")
def weighted_cost(X: Array, R: Array, centers: Array) -> Steps:
    terms = R * squared(X, centers)
    yield from distances(X, centers)
    yield "each squared distance times its responsibility", terms
    yield "each point's part of the cost", terms.sum(axis=1)
    yield "each cluster's part of the cost", terms.sum(axis=0)


def _normalising(exponents: Array, name: str) -> Steps:
    top = exponents.max(axis=1)
    shifted = exponents - top[:, None]
    yield name, exponents
    yield f"each point's largest exponent, {FREE_SHIFT}", top
    yield "the exponents, after each point's largest is subtracted", shifted
    # Where a whole row underflows, they are not right without the shift. NaN is not stored.
    unshifted = np.exp(np.where(top.min() > -700, exponents, np.nan))
    yield "the exponentials", np.exp(shifted), unshifted
    totals = np.exp(shifted).sum(axis=1), unshifted.sum(axis=1)
    yield "the sum of each point's exponentials", *totals
    yield "the logarithm of each point's sum, before the shift is added back", np.log(totals[0])
    yield "the logarithm of each point's sum", top + np.log(totals[0])


@steps_of("soft_responsibilities")
def softmax(X: Array, centers: Array, beta: float) -> Steps:
    table = squared(X, centers)
    yield from distances(X, centers)
    yield f"each point's smallest squared distance, {FREE_SHIFT}", table.min(axis=1)
    yield "the squared distances, minus each point's smallest", table - table.min(axis=1)[:, None]
    yield from _normalising(-beta * table, "the exponents: minus beta times the squared distances")


def _weighted_means(X: Array, R: Array) -> Steps:
    totals, sums = R.sum(axis=0), R.T @ np.asarray(X, float)
    used = totals > 0
    yield "each cluster's total responsibility", totals, totals[used]
    yield "whether a cluster has any responsibility", used
    yield "each cluster's weighted sum of the points", sums, sums[used]
    yield "each cluster's weighted mean", sums[used] / totals[used, None]


@steps_of("soft_update")
def soft_means(X: Array, R: Array, centers: Array) -> Steps:
    yield from _weighted_means(X, R)


@steps_of("m_step")
def parameters(X: Array, R: Array, reg_covar: float = 0) -> Steps:
    _, centers, covariances = m_step(X, R)
    sums = covariances * R.sum(axis=0)[:, None, None]
    yield from _weighted_means(X, R)
    yield "each point's offset from each new centre", X[:, None] - centers
    yield "each component's weighted sum of products of offsets", sums
    yield "the covariance matrices, before `reg_covar` is added", covariances
    yield "`reg_covar` on the diagonal", reg_covar * np.eye(X.shape[1])


@steps_of("log_densities")
def gaussians(X: Array, centers: Array, covariances: Array) -> Steps:
    offsets, inverses = np.asarray(X, float)[:, None] - centers, np.linalg.inv(covariances)
    forms = np.einsum("ija,jab,ijb->ij", offsets, inverses, offsets)
    logs, constant = np.linalg.slogdet(covariances)[1], X.shape[1] * np.log(2 * np.pi)
    yield "each point's offset from each centre", offsets, -offsets
    yield "the inverse of each covariance matrix", inverses
    yield "the product of offset, inverse covariance and offset", forms
    yield "the determinant of each covariance matrix", np.linalg.det(covariances)
    yield "the logarithm of each determinant", logs
    yield "the term d ln(2π)", constant
    yield "the terms that are the same for every point", logs + constant, -(logs + constant) / 2


@steps_of("e_step", "log_likelihood")
def scores(X: Array, weights: Array, centers: Array, covariances: Array) -> Steps:
    logs = log_densities(X, centers, covariances)
    yield "the log-densities", logs
    yield f"each point's largest log-density, {FREE_SHIFT}", logs.max(axis=1)
    yield "the logarithms of the weights", np.log(weights)
    yield from _normalising(np.log(weights) + logs, "the scores: log-weight plus log-density")
