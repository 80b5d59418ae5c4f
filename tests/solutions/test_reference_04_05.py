"""The references of 04 and 05 against scikit-learn, SciPy and the published iris figures."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.vq import vq
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.metrics.cluster import contingency_matrix

from kmeans_course import datasets
from solutions_lib import catalogue
from solutions_lib.exercises.best_of_runs import best_of_runs
from solutions_lib.exercises.centroids_assignment import centroids_assignment
from solutions_lib.exercises.centroids_update import centroids_update
from solutions_lib.exercises.cluster_accuracy import cluster_accuracy
from solutions_lib.exercises.codebook_initialization import codebook_initialization
from solutions_lib.exercises.cost import cost
from solutions_lib.exercises.kmeans_algorithm import kmeans_algorithm
from solutions_lib.exercises.kmeans_costs import kmeans_costs
from solutions_lib.exercises.nearest_cost import nearest_cost
from solutions_lib.exercises.quantification_error import quantification_error
from solutions_lib.exercises.responsibilities import responsibilities
from solutions_lib.exercises.responsibility_cost import responsibility_cost
from solutions_lib.grading import find_loss

quick = settings(derandomize=True, max_examples=25, deadline=None, database=None)
IRIS, SPECIES = datasets.iris()


@st.composite
def clusterings(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    n, d, k = draw(st.integers(1, 30)), draw(st.integers(1, 5)), draw(st.integers(1, 6))
    scale = draw(st.sampled_from([1e-7, 1, 1e7]))
    return scale * rng.normal(size=(n, d)), rng.integers(k, size=n), scale * rng.normal(size=(k, d))


def close(value):
    return pytest.approx(value, rel=1e-9, abs=0)


@pytest.fixture
def seeded(monkeypatch):
    """The reference draws its codebooks from an unseeded generator."""
    rng = np.random.default_rng(0)
    monkeypatch.setattr(np.random, "default_rng", lambda: rng)


@quick
@given(clusterings())
def test_costs_agree_with_scipy_and_each_other(clustering):
    X, labels, centers = clustering
    J = cdist(X, centers, "sqeuclidean")[np.arange(len(X)), labels].sum()
    nearest, distances = vq(X, centers)
    assert cost(X, labels, centers) == close(J)
    assert responsibility_cost(X, responsibilities(labels, len(centers)), centers) == close(J)
    assert quantification_error(pd.DataFrame(X), centers, labels) == close(J / len(X))
    assert nearest_cost(X, centers) == close(distances @ distances)
    assert centroids_assignment(pd.DataFrame(X), centers).tolist() == nearest.tolist()


@quick
@given(clusterings())
def test_shared_points_pay_a_blend_of_the_costs(clustering):
    X, labels, centers = clustering
    k = len(centers)
    others = (labels + 1) % k
    R = 0.3 * responsibilities(labels, k) + 0.7 * responsibilities(others, k)
    blend = 0.3 * cost(X, labels, centers) + 0.7 * cost(X, others, centers)
    assert responsibility_cost(X, R, centers) == close(blend)


@quick
@given(clusterings())
def test_update_agrees_with_groupby_and_keeps_empty_groups(clustering):
    X, labels, centers = clustering
    data = pd.DataFrame(X, index=np.zeros(len(X)))
    means = data.groupby(labels).mean().combine_first(pd.DataFrame(centers))
    np.testing.assert_allclose(centroids_update(data, centers, labels), means)


@quick
@given(clusterings())
def test_run_never_rises_and_stops_at_the_first_small_gain(clustering):
    X, _, centers = clustering
    centroids, labels, errors, iteration = kmeans_algorithm(pd.DataFrame(X), centers)
    costs = kmeans_costs(X, centers)
    assert (np.diff(costs) <= 0).all()
    assert errors[: len(costs)] * len(X) == close(costs[:iteration])
    stops = [E == 0 or (i > 0 and errors[i - 1] <= 1.001 * E) for i, E in enumerate(errors)]
    assert stops.index(True) == iteration - 1 == len(errors) - 1
    assert quantification_error(X, centroids, labels) == errors[-1]


@pytest.mark.parametrize("rows", [[44, 57, 135], [8, 33, 100], [24, 93, 60]])
def test_runs_follow_scikit_learn_from_the_same_start(rows):
    X = IRIS.to_numpy()

    def fitted(updates):
        return KMeans(3, init=X[rows], n_init=1, max_iter=updates, tol=0).fit(X)

    costs = kmeans_costs(X, X[rows])
    assert len(costs) == fitted(100).n_iter_
    assert costs[1:] == close([fitted(updates).inertia_ for updates in range(1, len(costs))])
    centroids, labels, _, iteration = kmeans_algorithm(IRIS, X[rows])
    np.testing.assert_allclose(centroids, fitted(iteration - 1).cluster_centers_)
    np.testing.assert_array_equal(labels, fitted(iteration - 1).labels_)


@quick
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=40))
def test_accuracy_agrees_with_the_hungarian_method(pairs):
    groups, species = np.transpose(pairs)
    counts = contingency_matrix(groups, species)
    most_right = counts[linear_sum_assignment(counts, maximize=True)].sum()
    assert cluster_accuracy(groups, species) == close(most_right / len(pairs))


def test_best_run_on_iris_gives_the_published_figures(seeded):
    centroids, labels, errors, _ = best_of_runs(IRIS, 3, 50)
    assert cost(IRIS, labels, centroids) == pytest.approx(78.851441, abs=1e-6)
    assert errors[-1] == pytest.approx(0.525676, abs=1e-6)
    assert sorted(np.bincount(labels)) == [38, 50, 62]
    assert cluster_accuracy(labels, SPECIES) == close(134 / 150)
    assert adjusted_rand_score(SPECIES, labels) == pytest.approx(0.730238, abs=1e-6)
    assert silhouette_score(IRIS, labels) == pytest.approx(0.552819, abs=1e-6)


@pytest.mark.parametrize(("Q", "J"), [(2, 152.348), (4, 57.228), (5, 46.446)])
def test_lowest_cost_on_iris_at_other_sizes(seeded, Q, J):
    assert best_of_runs(IRIS, Q, 100)[2][-1] * 150 == pytest.approx(J, abs=1e-3)


def test_one_start_in_five_ends_badly_on_iris(seeded):
    ends = np.array([best_of_runs(IRIS, 3, 1)[2][-1] * 150 for _ in range(300)])
    assert 0.15 < np.mean(ends > 142) < 0.25
    assert 78.8557 in ends.round(4)


def test_codebook_can_hold_all_149_distinct_flowers():
    codebook = codebook_initialization(IRIS, 149)
    assert sorted(map(tuple, codebook)) == sorted(set(map(tuple, IRIS.to_numpy())))


def test_species_have_the_error_that_the_model_answer_quotes():
    means = centroids_update(IRIS, np.zeros((3, 4)), SPECIES)
    assert quantification_error(IRIS, means, SPECIES) == pytest.approx(0.595, abs=5e-4)


def every_start():
    for name in ("kmeans_costs", "kmeans_algorithm", "best_of_runs"):
        exercise = catalogue.find(name)
        for case in exercise.examples + exercise.cases:
            X, second, *_ = case.args.values()
            scripted = case.script.get("codebook_initialization", [])
            for centers in scripted if name == "best_of_runs" else [second]:
                yield pytest.param(np.asarray(X, float), centers, name, id=f"{name}-{case.name}")


@pytest.mark.parametrize(("X", "centers", "name"), list(every_start()))
def test_rounding_decides_no_label_and_no_stop(X, centers, name):
    errors = kmeans_algorithm(X, centers)[2]
    iterations = len(kmeans_costs(X, centers) if name == "kmeans_costs" else errors)
    # Far more than the expanded form of a squared distance loses.
    noise = 1e-13 * np.abs(X).max() ** 2
    for _ in range(iterations):
        squares = cdist(X, centers, "sqeuclidean")
        assert (np.diff(np.sort(squares)[:, :2]) > noise).all()
        centers = centroids_update(X, centers, squares.argmin(axis=1))
    if name != "kmeans_costs":
        assert (np.abs(errors[:-1] - 1.001 * errors[1:]) > noise).all()
        assert errors[-1] > noise or (errors[-1] == 0 and np.array_equal(X, X.round()))


def test_best_of_runs_may_count_on_its_own_codebook_being_a_table():
    notebook = {"kmeans_algorithm": kmeans_algorithm}
    exec(
        "def codebook_initialization(data, Q):\n"
        "    return data.drop_duplicates().sample(Q)\n"
        "def best_of_runs(data, Q, n_runs=10):\n"
        "    starts = [codebook_initialization(data, Q).to_numpy() for _ in range(n_runs)]\n"
        "    return min((kmeans_algorithm(data, s) for s in starts), key=lambda run: run[2][-1])",
        notebook,
    )
    assert find_loss(catalogue.find("best_of_runs"), notebook["best_of_runs"], {}) is None
