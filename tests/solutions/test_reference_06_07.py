"""The references of assignments 06 and 07 against independent figures, and their cases' margins."""

import itertools
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist, pdist
from scipy.stats import binom, chisquare
from sklearn.cluster import KMeans, kmeans_plusplus
from sklearn.metrics import silhouette_samples

from kmeans_course import datasets, samples
from kmeans_course.checking.judges import spaced_starts
from kmeans_course.given import (
    assign_clusters,
    fit_kmeans,
    init_centers,
    run_kmeans,
    update_centers,
)
from solutions_lib import catalogue
from solutions_lib.exercises.best_of_restarts import best_of_restarts
from solutions_lib.exercises.best_size_count import best_size_count
from solutions_lib.exercises.distortion import distortion
from solutions_lib.exercises.drop_empty_clusters import drop_empty_clusters
from solutions_lib.exercises.elbow_curve import elbow_curve
from solutions_lib.exercises.kmeans_plus_plus import kmeans_plus_plus
from solutions_lib.exercises.silhouette import silhouette
from solutions_lib.exercises.size_chart import size_chart
from solutions_lib.inputs import labels_using_all, points

quick = settings(derandomize=True, deadline=None, max_examples=20, database=None)
seeds = st.integers(0, 10_000)
IRIS = datasets.iris()[0].to_numpy()
TINY = np.array([[0], [1], [3], [7]])


def all_cases(name, judge=None):
    exercise = catalogue.find(name)
    return [case for case in exercise.examples + exercise.cases if judge in (None, case.judge)]


def exact_chance(order):
    """The chance that k-means++ draws these rows of TINY in this order."""
    line, chance = TINY.ravel().tolist(), Fraction(1, len(TINY))
    for step in range(1, len(order)):
        weights = [min((x - line[row]) ** 2 for row in order[:step]) for x in line]
        chance *= Fraction(weights[order[step]], sum(weights))
    return chance


@quick
@given(seeds, st.integers(1, 6), st.integers(1, 5))
def test_given_run_ends_where_neither_step_changes_anything(seed, d, k):
    X = points(seed, 30, d, offset=1e4)
    centers, labels = run_kmeans(X, init_centers(X, k, np.random.default_rng(seed)))
    assert (labels == assign_clusters(X, centers)).all()
    np.testing.assert_allclose(centers, update_centers(X, labels, centers), rtol=1e-12)


def test_given_run_keeps_an_empty_cluster_without_a_warning(recwarn):
    centers, labels = run_kmeans(TINY, [[1], [99], [6]])
    assert centers.ravel() == pytest.approx([4 / 3, 99, 7])
    assert labels.tolist() == [0, 0, 0, 2]
    assert not recwarn


def test_given_start_is_uniform_and_follows_its_generator():
    starts = [init_centers(TINY, 2, np.random.default_rng(seed)) for seed in range(600)]
    pairs = Counter(frozenset(start.ravel()) for start in starts)
    assert set(pairs) == set(map(frozenset, itertools.combinations(TINY.ravel(), 2)))
    assert chisquare(list(pairs.values())).pvalue > 1e-3
    assert (init_centers(TINY, 2, np.random.default_rng(0)) == starts[0]).all()


@pytest.mark.parametrize("k", [0, 5, 2.5, [2]])
def test_given_functions_refuse_an_impossible_k(k):
    with pytest.raises(ValueError, match="k must be an integer from 1 to n = 4"):
        init_centers(TINY, k, np.random.default_rng(0))
    with pytest.raises(ValueError, match="k must be an integer from 1 to n = 4"):
        fit_kmeans(TINY, k)


def test_given_fit_takes_fewer_different_rows_than_clusters(recwarn):
    centers, labels = fit_kmeans([[5], [1], [5], [1]], 3)
    assert centers[labels].ravel().tolist() == [5, 1, 5, 1]
    assert not recwarn


@quick
@given(st.lists(st.integers(0, 8), min_size=1))
def test_dropping_leaves_each_point_its_centre_and_no_cluster_empty(labels):
    centers = np.arange(18).reshape(9, 2)
    kept, renumbered = drop_empty_clusters(centers, labels)
    assert (kept[renumbered] == centers[labels]).all()
    assert set(renumbered) == set(range(len(kept)))
    assert (np.diff(kept[:, 0]) > 0).all()


def test_restarts_match_scikit_learn_from_the_same_starts():
    X = samples.overlapping()[0]
    starts = [X[first::75] for first in range(6)]
    models = [KMeans(4, init=start, n_init=1, tol=0).fit(X) for start in starts]
    centers, labels, distortions = best_of_restarts(X, starts)
    np.testing.assert_allclose(distortions, [model.inertia_ / len(X) for model in models])
    best = min(models, key=lambda model: model.inertia_)
    np.testing.assert_allclose(centers[labels], best.cluster_centers_[best.labels_])


def test_iris_figures():
    rng = np.random.default_rng(0)
    centers, labels, _ = best_of_restarts(IRIS, [kmeans_plus_plus(IRIS, 3, rng) for _ in range(30)])
    assert distortion(IRIS, labels, centers) == pytest.approx(0.525676, abs=1e-6)
    assert silhouette(IRIS, labels).mean() == pytest.approx(0.552819, abs=1e-6)
    assert 150 * size_chart(IRIS, labels, centers)[1] == pytest.approx([50, 62, 38])
    assert 150 * elbow_curve(IRIS, [2, 4, 5]) == pytest.approx([152.348, 57.228, 46.446], abs=1e-3)


@pytest.mark.parametrize("case", all_cases("best_of_restarts"), ids=lambda case: case.name)
def test_rounding_decides_no_restart_case(case):
    X, starts = case.args.values()
    centers, _, distortions = best_of_restarts(X, starts)
    for start, found in zip(starts, distortions, strict=True):
        if found <= 1.00005 * distortions.min():
            np.testing.assert_array_equal(best_of_restarts(X, [start])[0], centers)
    for start, steps in itertools.product(starts, range(12)):
        nearest = np.sort(cdist(X, run_kmeans(X, start, steps)[0] if steps else start))
        assert (nearest[:, 1:2] > 1.000001 * nearest[:, :1]).all()


def test_plus_plus_draws_with_the_exact_probabilities():
    rng, calls = np.random.default_rng(0), 4000
    orders = list(itertools.permutations(range(4), 3))
    drawn = Counter(tuple(kmeans_plus_plus(TINY, 3, rng).ravel()) for _ in range(calls))
    counts = [drawn[tuple(TINY[list(order), 0])] for order in orders]
    assert exact_chance((0, 3, 2)) == Fraction(1, 4) * Fraction(49, 59) * Fraction(9, 10)
    assert chisquare(counts, [float(calls * exact_chance(order)) for order in orders]).pvalue > 1e-3


@pytest.mark.parametrize("k", [1, 2, 3, 4])
def test_judge_knows_the_exact_probabilities(k):
    orders = list(itertools.permutations(range(4), k))
    exact = [float(sum(exact_chance(o) for o in orders if row in o)) for row in range(4)]
    assert spaced_starts.chance_of_each_row(TINY, k) == pytest.approx(exact)


def test_judge_accepts_scikit_learns_plain_plus_plus():
    state = np.random.RandomState(0)
    for case in all_cases("kmeans_plus_plus"):
        X, k = case.args["X"].astype(float), case.args["k"]
        draws = [
            kmeans_plusplus(X, k, n_local_trials=1, random_state=state)[0]
            for _ in range(case.repeats)
        ]
        case.judge(case, None, draws)


def test_right_plus_plus_fails_less_than_once_in_a_million():
    counted = all_cases("kmeans_plus_plus", spaced_starts.right_chances)
    risk = sum(2 * spaced_starts.TAIL_LIMIT * len(case.args["X"]) for case in counted)
    for case in all_cases("kmeans_plus_plus", spaced_starts.one_per_group):
        X, k, _ = case.args.values()
        gaps = pdist(X)
        near = gaps < spaced_starts.GROUP_WIDTH * gaps.max()
        assert len(np.unique(cdist(X, X) < spaced_starts.GROUP_WIDTH * gaps.max(), axis=0)) >= k
        # The expanded form of a squared distance adds rounding error, except on small integers.
        exact = (X % 1 == 0).all() and np.abs(X).max() < 1e7
        rounding = 0 if exact else 1e-15 * np.square(X).sum(axis=1).max()
        served = gaps[near].max(initial=0) ** 2 + rounding
        risk += case.repeats * (k - 1) * len(X) * served / gaps[~near].min() ** 2
    assert risk < 1e-6


@pytest.mark.parametrize("power", [0, 1, 4, 200])
def test_other_powers_of_the_distance_are_all_but_sure_to_fail(power):
    for case in all_cases("kmeans_plus_plus", spaced_starts.right_chances):
        X, k, _ = case.args.values()
        # The cases with repeated rows are there for another mistake.
        if k > 1 and len(np.unique(X, axis=0)) == len(X):
            right = binom(case.repeats, spaced_starts.chance_of_each_row(X, k))
            wrong = binom(case.repeats, spaced_starts.chance_of_each_row(X, k, power))
            low, high = right.ppf(spaced_starts.TAIL_LIMIT), right.isf(spaced_starts.TAIL_LIMIT)
            assert (wrong.cdf(high) - wrong.cdf(low - 1)).min() < 1e-4, case.name


@quick
@given(seeds, st.integers(1, 4), st.integers(2, 9))
def test_silhouette_matches_scikit_learn(seed, d, k):
    X, labels = points(seed, 12, d), labels_using_all(seed, 12, k)
    np.testing.assert_allclose(silhouette(X, labels), silhouette_samples(X, labels), atol=1e-6)


def test_point_alone_in_its_cluster_scores_zero():
    assert silhouette([[0], [2], [10]], [1, 1, 0]) == pytest.approx([0.8, 0.75, 0])


@pytest.mark.parametrize("case", all_cases("silhouette"), ids=lambda case: case.name)
def test_silhouette_cases_match_scikit_learn(case):
    X, labels = case.args.values()
    expected = silhouette_samples(cdist(X, X), labels, metric="precomputed")
    np.testing.assert_allclose(silhouette(X, labels), expected, atol=1e-9)


@quick
@given(seeds, st.integers(1, 3), st.integers(1, 6))
def test_size_chart_adds_up_to_the_distortion(seed, d, k):
    X, labels, centers = points(seed, 15, d), labels_using_all(seed, 15, k), points(seed + 1, k, d)
    chart, shares, misfits = size_chart(X, labels, centers)
    assert chart.tolist() == sorted(centers.tolist())
    assert shares.sum() == pytest.approx(1)
    assert shares @ misfits == pytest.approx(distortion(X, labels, centers))


def test_no_two_sizes_of_a_case_have_the_same_height():
    for case in all_cases("size_chart"):
        assert np.diff(np.sort(case.args["centers"][:, 0])).all(), case.name


def test_totals_tie_exactly_or_not_nearly():
    for case in all_cases("best_size_count"):
        ks, distortions, price = case.args.values()
        totals = distortions + price * np.array(ks)
        close = totals[totals < 1.00005 * totals.min()]
        assert len(close) == 1 or (close == round(totals.min())).all(), case.name


def test_two_sizes_and_six_break_even_at_the_price_in_the_rubric():
    curve = elbow_curve(samples.body_measurements(), [2, 6]).round()
    assert curve.tolist() == [76, 25]
    assert [best_size_count([2, 6], curve, price) for price in (12.7, 12.8)] == [6, 2]
