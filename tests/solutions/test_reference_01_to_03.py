"""The references of the first three assignments, against scikit-learn and their own properties."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris, make_blobs
from sklearn.metrics import pairwise_distances_argmin
from sklearn.neighbors import NearestCentroid

from kmeans_course.checking.calling import observe
from kmeans_course.checking.diagnosis import assess
from solutions_lib import catalogue
from solutions_lib.exercises.assign_clusters import assign_clusters
from solutions_lib.exercises.cluster_means import cluster_means
from solutions_lib.exercises.init_centers import init_centers
from solutions_lib.exercises.kmeans import kmeans
from solutions_lib.exercises.make_clouds import make_clouds
from solutions_lib.exercises.squared_distances import squared_distances
from solutions_lib.exercises.update_centers import update_centers
from solutions_lib.grading import find_loss
from solutions_lib.inputs import labels_using_all, points

quick = settings(derandomize=True, max_examples=25, deadline=None, database=None)


@st.composite
def problems(draw):
    """Points, and centres that need not be near any of them."""
    seed, n, k, d = (draw(st.integers(1, most)) for most in (1000, 30, 6, 4))
    spread = draw(st.sampled_from([1e-9, 1, 1e6])), draw(st.sampled_from([0, 1e4]))
    return points(seed, n, d, *spread), points(seed + 1, k, d, *spread)


@quick
@given(problems())
def test_distances_match_scipy(problem):
    np.testing.assert_allclose(squared_distances(*problem), cdist(*problem, "sqeuclidean"))


def test_labels_match_scikit_learn():
    X, centers = points(1, 200, 4), points(2, 7, 4)
    assert (assign_clusters(X, centers) == pairwise_distances_argmin(X, centers)).all()


def test_means_match_scikit_learn():
    X, labels = points(1, 50, 3), labels_using_all(2, 50, 4)
    expected = NearestCentroid().fit(X, labels).centroids_
    np.testing.assert_allclose(cluster_means(X, labels, 4), expected)
    moved = update_centers(X.tolist(), labels.astype(float), np.full((5, 3), 7))
    np.testing.assert_allclose(moved, [*expected, [7, 7, 7]])


@pytest.mark.parametrize("seed", range(5))
def test_runs_match_scikit_learn_from_the_same_start(seed):
    X = points(seed, 120, 3)
    start = init_centers(X, 4, np.random.default_rng(seed))
    centers, labels, history = kmeans(X, start)
    model = KMeans(4, init=start, n_init=1, tol=0).fit(X)
    np.testing.assert_allclose(centers, model.cluster_centers_)
    assert (labels == model.labels_).all()
    assert len(history) == model.n_iter_


def test_best_run_on_iris_has_the_published_cost():
    X, rng = load_iris().data, np.random.default_rng(0)
    runs = [kmeans(X, init_centers(X, 3, rng)) for _ in range(20)]
    best = min(((X - centers[labels]) ** 2).sum() for centers, labels, _ in runs)
    assert best == pytest.approx(78.851441)


@quick
@given(problems(), st.integers(1, 4))
def test_a_cap_cuts_the_run_short_and_changes_nothing_else(problem, max_iter):
    centers, labels, history = kmeans(*problem)
    assert np.array_equal(labels, history[-2])
    assert np.array_equal(labels, assign_clusters(problem[0], centers))
    assert np.array_equal(kmeans(*problem, max_iter)[2], history[:max_iter])


def test_clouds_are_unit_gaussians():
    centers = np.array([[0, 9], [-4, 2]])
    X, labels = make_clouds(centers, 2000, np.random.default_rng(0))
    assert stats.kstest((X - centers[labels]).ravel(), "norm").pvalue > 0.01


def test_clouds_from_scikit_learn_earn_nothing():
    def answer(centers, size, rng):
        return make_blobs([size] * len(centers), centers=centers, random_state=rng.integers(2**31))

    loss = find_loss(catalogue.find("make_clouds"), answer, {})
    assert loss.credit == 0
    assert "`make_blobs` from sklearn" in loss.demonstrate({"make_clouds": answer})


def cases_of(name):
    exercise = catalogue.find(name)
    return [pytest.param(case, id=case.name) for case in exercise.examples + exercise.cases]


@pytest.mark.parametrize("case", cases_of("assign_clusters"))
def test_centres_tie_only_where_the_case_says_so(case):
    nearest_two = np.sort(squared_distances(**case.args), axis=1)[:, :2]
    ties = np.diff(nearest_two) <= 1e-4 * nearest_two[:, :1]
    assert ties.any() == ("tie" in case.name)


@pytest.mark.parametrize("case", cases_of("kmeans"))
def test_rounding_decides_no_label_of_a_run(case):
    X, centers = case.args["X"], case.args["centers"]
    # What the expanded form of a squared distance can lose, with room to spare.
    rounding = 100 * np.finfo(float).eps * (X**2).sum(axis=1).max()
    for labels in kmeans(**case.args)[2]:
        nearest_two = np.sort(squared_distances(X, centers), axis=1)[:, :2]
        assert (np.diff(nearest_two) > rounding).all()
        centers = update_centers(X, labels, centers)


@pytest.mark.parametrize("name", ["make_clouds", "init_centers"])
def test_right_draws_pass_under_other_seeds(name):
    exercise = catalogue.find(name)
    for example in exercise.visible + exercise.hidden:
        for seed in range(1000, 6000, 1000):
            case = replace(example.case, seed=seed)
            assert assess(example, observe(exercise.reference, case)).complaint is None


def clouds_with(noise):
    def answer(centers, size, rng):
        labels = np.repeat(np.arange(len(centers)), size)
        return centers[labels] + noise(rng, centers[labels].shape), labels

    return answer


def neighbouring_rows(X, k, rng):
    init_centers(X, k, rng)
    return np.roll(X, rng.integers(len(X)), axis=0)[:k]


def correlated(rng, shape):
    return 0.8 * rng.normal(size=shape) + 0.6 * rng.normal(size=(shape[0], 1))


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("make_clouds", clouds_with(lambda rng, shape: rng.uniform(-(3**0.5), 3**0.5, shape))),
        ("make_clouds", clouds_with(lambda rng, shape: rng.laplace(0, 0.5**0.5, shape))),
        ("make_clouds", clouds_with(lambda rng, shape: rng.normal(0, 1.15, shape))),
        ("make_clouds", clouds_with(lambda rng, shape: rng.normal(0.4, 1, shape))),
        ("make_clouds", clouds_with(correlated)),
        ("init_centers", neighbouring_rows),
    ],
)
def test_a_nearby_distribution_loses_marks(name, answer):
    assert find_loss(catalogue.find(name), answer, {}).credit < 0.9
