"""Recorded runs, and what lectures 02 to 05 say about them without printing it."""

import numpy as np
import pytest
from sklearn.cluster import KMeans

from kmeans_course import datasets, runs
from kmeans_course.figures.objective import update_to_medians

IRIS = datasets.iris()[0].to_numpy()


def final_cost(X, k, seed):
    end = runs.ending(X, k, seed)
    return runs.measure_cost(X, end.labels, end.centers)


@pytest.mark.parametrize("seed", range(4))
def test_a_run_matches_scikit_learn_from_the_same_start(seed):
    X = datasets.four_clouds()
    model = KMeans(4, init=runs.random_start(X, 4, seed), n_init=1, tol=0).fit(X)
    end = runs.ending(X, 4, seed)
    np.testing.assert_array_equal(end.labels, model.labels_)
    assert end.iteration == model.n_iter_
    assert final_cost(X, 4, seed) == pytest.approx(model.inertia_)


def test_rounding_error_does_not_steer_a_run_on_iris():
    jitter = 1 + np.random.default_rng(0).normal(0, 1e-15, IRIS.shape)
    for seed in range(100):
        start = runs.random_start(IRIS, 3, seed)
        plain, nudged = (runs.record_run(X, start)[1].labels for X in (IRIS, IRIS * jitter))
        np.testing.assert_array_equal(plain, nudged)


def test_a_random_start_never_repeats_a_row():
    assert sorted(runs.random_start([[1]] * 50 + [[2], [3]], 3, 0).ravel()) == [1, 2, 3]


def test_medians_are_taken_per_cluster_and_feature():
    X = np.array([[1.0, 9], [2, 0], [30, 4], [5, 5], [6, 8]])
    medians = update_to_medians(X, np.array([0, 0, 0, 2, 2]), np.full((3, 2), 7))
    assert medians.tolist() == [[2, 4], [7, 7], [5.5, 6.5]]


@pytest.mark.parametrize("place", [(12, 12), (2, 3)])
def test_lecture_02_empties_centre_2(place):
    assert 2 not in runs.assign_by(datasets.nine_points()[0], [(2, 3), (7, 2), place])


def test_lecture_03_names_the_seeds_that_find_the_four_clouds():
    for seed in range(8):
        end = runs.ending(datasets.four_clouds(), 4, seed)
        assert 2 * end.iteration <= 20
        if seed in (0, 3, 4):
            assert np.bincount(end.labels).tolist() == [50] * 4
        else:
            assert np.sum(end.centers[:, 0] < 6) in (1, 3)


def test_lecture_05_describes_the_local_minima_of_iris():
    errors = {
        Q: [round(final_cost(IRIS, Q, seed) / 150, 6) for seed in range(20)] for Q in (2, 3, 6)
    }
    assert len(set(errors[2])) == 1
    assert len(set(errors[6])) > 10
    assert max(errors[6]) < min(errors[3])
    assert min(errors[3][2:4]) > 0.9
    good = [runs.ending(IRIS, 3, seed) for seed in range(20) if errors[3][seed] < 0.9]
    sizes = {tuple(sorted(np.bincount(end.labels))) for end in good}
    assert sizes == {(38, 50, 62), (39, 50, 61)}
