"""Slips that the hidden cases notice are noticed by `check` first."""

import numpy as np
import pytest

from kmeans_course.checking.student import WRONG, try_examples
from solutions_lib import catalogue
from solutions_lib.exercises.centroids_assignment import centroids_assignment
from solutions_lib.exercises.kmeans_algorithm import kmeans_algorithm
from solutions_lib.grading import find_loss

MEASURES = [
    "cluster_means",
    "squared_distances",
    "init_centers",
    "update_centers",
    "cost",
    "nearest_cost",
    "responsibility_cost",
    "kmeans_costs",
    "codebook_initialization",
    "centroids_update",
    "quantification_error",
]


@pytest.mark.parametrize("name", MEASURES)
@pytest.mark.parametrize("decimals", [2, 8, 12])
def test_rounding_fails_the_check(name, decimals):
    reference = catalogue.find(name).reference
    assert try_examples(name, lambda *args: np.round(reference(*args), decimals)).state == WRONG


@pytest.mark.parametrize("name", [*MEASURES, "assign_clusters", "kmeans", "centroids_assignment"])
def test_losing_the_sign_fails_the_check(name):
    reference = catalogue.find(name).reference
    assert try_examples(name, lambda X, *args: reference(abs(X), *args)).state == WRONG


@pytest.mark.parametrize("cap", [10, 25, 55, 100])
def test_a_cap_on_the_iris_loop_is_named(cap):
    def capped(data, centroids):
        centroids, _, errors, _ = kmeans_algorithm(data, centroids)
        return centroids, centroids_assignment(data, centroids), errors[:cap], len(errors[:cap])

    assert "no cap" in try_examples("kmeans_algorithm", capped).explained().sentence
    assert find_loss(catalogue.find("kmeans_algorithm"), capped, {}) is not None


@pytest.mark.parametrize(
    ("name", "slip"),
    [("kmeans_algorithm", "counts_from_zero"), ("kmeans_costs", "stops_before_appending")],
)
def test_a_right_run_that_is_miscounted_keeps_a_fair_share(name, slip):
    exercise = catalogue.find(name)
    (answer,) = (answer for answer in exercise.mistakes.values() if answer.__name__ == slip)
    assert 0.4 < find_loss(exercise, answer, {}).credit < 0.7
