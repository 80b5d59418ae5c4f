"""The helpers of lectures 06 to 10, and what those lectures say about their sliders."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import scale

from kmeans_course import fitting, palettes, samples
from kmeans_course.given import assign_clusters
from kmeans_course.photos import sample_photo
from kmeans_course.runs import random_start


def test_each_streamed_centre_is_the_mean_of_the_points_that_it_won():
    points = np.array([[4.0], [20.0], [8.0], [3.0], [13.0]])
    codebooks = [c.ravel() for c in fitting.stream(points, np.array([[0.0], [30.0], [99.0]]))]
    expected = [[4, 30, 99], [4, 20, 99], [6, 20, 99], [5, 20, 99], [5, 16.5, 99]]
    np.testing.assert_allclose(codebooks, expected)


def test_a_finished_run_keeps_an_empty_cluster_as_the_course_does():
    run = fitting.run_from(np.array([[0.0], [2.0]]), np.array([[0.0], [50.0]]))
    assert (run.centers.tolist(), run.distortion) == ([[1], [50]], 1)


def test_a_soft_step_takes_weighted_means():
    points, start = np.array([[0.0], [1.0], [3.0]]), np.array([[0.0], [3.0]])
    first = 1 / (1 + np.exp(-0.5 * np.array([9, 3, -9])))
    centers, _ = fitting.soft_run(points, start, beta=0.5, iterations=1)
    expected = [np.average(points[:, 0], weights=share) for share in (first, 1 - first)]
    np.testing.assert_allclose(centers.ravel(), expected)


def test_the_farthest_start_measures_to_the_nearest_centre():
    points = np.array([[0.0], [1.0], [6.0], [15.0]])
    starts = {tuple(fitting.farthest_start(points, 3, seed).ravel()) for seed in range(30)}
    assert starts == {(0, 15, 6), (1, 15, 6), (6, 15, 0), (15, 0, 6)}


def test_repainting_does_not_overflow():
    photo = np.array([[[10] * 3, [240] * 3]], dtype=np.uint8)
    result = palettes.repaint(photo, np.array([[250] * 3, [30] * 3]))
    assert result.picture.tolist() == [[[30] * 3, [250] * 3]]
    assert result.decibels == pytest.approx(10 * np.log10(255**2 / 250))


@pytest.mark.parametrize(("seed", "blobs_at_start", "succeeds"), [(17, 7, False), (23, 4, True)])
def test_the_seeds_that_lecture_06_points_to(seed, blobs_at_start, succeeds):
    X, blobs = samples.many_blobs()
    start = random_start(X, 8, seed)
    assert len(set(blobs[assign_clusters(start, X)])) == blobs_at_start
    assert (adjusted_rand_score(blobs, fitting.run_from(X, start).labels) == 1) == succeeds


def test_k_means_plus_plus_misses_a_blob_with_seed_0():
    X, blobs = samples.many_blobs()
    assert len(set(blobs[assign_clusters(fitting.plus_plus_start(X, 8, 0)[:7], X)])) == 6


def test_the_number_of_sizes_at_each_price():
    ks = np.arange(1, 9)
    misfit = [fitting.best_clustering(samples.body_measurements(), k).distortion for k in ks]
    assert [ks[np.argmin(misfit + price * ks)] for price in (0, 5, 20, 27, 28)] == [8, 5, 3, 3, 2]


@pytest.mark.parametrize(("k", "has_orange"), [(8, False), (12, True)])
def test_orange_enters_the_palette_late(k, has_orange):
    red, _, blue = palettes.learn_palette(sample_photo("china"), k).astype(int).T
    assert (red - blue > 60).any() == has_orange


@pytest.mark.parametrize(("beta", "merged"), [(0.1, True), (0.15, False)])
def test_soft_centres_merge_below_a_threshold(beta, merged):
    X, _ = samples.overlapping()
    centers, _ = fitting.soft_run(X, np.array([[1.0, 1.0], [3.0, 1.0], [2.0, 2.0]]), beta)
    assert np.allclose(centers, X.mean(axis=0), atol=1e-3) == merged


@pytest.mark.parametrize(("weight", "index"), [(0, 0.8), (10, 0.37)])
def test_the_weight_of_proline(weight, index):
    wine, cultivars = samples.wine()
    weighted = scale(wine) * np.where(wine.columns == "proline", weight, 1)
    labels = KMeans(3, n_init=20, random_state=1).fit_predict(weighted)
    assert adjusted_rand_score(cultivars, labels) == pytest.approx(index, abs=0.02)
