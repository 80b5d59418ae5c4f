"""Assignment 12's references against SciPy and scikit-learn, and the freedom of principal axes."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.vq import vq
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import normalize

from kmeans_course.checking.cases import Complaint
from kmeans_course.checking.judges.many_dimensions import same_projection
from solutions_lib import catalogue
from solutions_lib.exercises.pca import pca
from solutions_lib.grading import find_loss


def every_case(name):
    exercise = catalogue.find(name)
    for case in [*exercise.examples, *exercise.cases]:
        yield *case.args.values(), exercise.reference(*case.args.values())


def test_distance_ratios():
    for X, ratios in every_case("distance_ratios"):
        distances, _ = (
            NearestNeighbors(n_neighbors=len(X) - 1, algorithm="kd_tree").fit(X).kneighbors()
        )
        assert ratios == pytest.approx(distances[:, 0] / distances[:, -1])


def test_pca_agrees_with_scikit_learn_and_no_case_has_a_near_tie():
    for X, m, (axes, Z) in every_case("pca"):
        model = PCA(svd_solver="full").fit(X)
        signs = (axes * model.components_[:m]).sum(axis=1)
        assert np.abs(signs) == pytest.approx(1)
        assert np.abs(Z * signs - model.transform(X)[:, :m]).max() < 1e-9 * np.abs(Z).max()
        variances = np.append(model.explained_variance_, -1)
        assert (variances[1 : m + 1] < 0.7 * variances[:m]).all()


def test_tf_idf():
    for counts, rows in every_case("tf_idf"):
        used = counts.any(axis=0)
        weights = TfidfTransformer(smooth_idf=False).fit(counts[:, used]).idf_ - 1
        assert rows[:, used] == pytest.approx(normalize(counts[:, used] * weights))
        assert not rows[:, ~used].any()


def test_representatives_and_that_no_case_has_a_tie():
    for X, centers, chosen in every_case("representatives"):
        distances = cdist(X, centers)
        ranked = np.sort(distances, axis=1)
        assert (ranked[:, 1:2] > 1.001 * ranked[:, :1]).all()
        for j, row in enumerate(chosen):
            own = sorted((d[j], i) for i, d in enumerate(distances) if d[j] == d.min())
            assert row == (own[0][1] if own else -1)
            assert len(own) < 2 or own[1][0] > 1.001 * own[0][0]


def test_find_anomalies_and_that_only_whole_numbers_come_near_the_threshold():
    for X, normal, centers, m, (threshold, flagged) in every_case("find_anomalies"):
        new, known = (vq(rows.astype(float), centers.astype(float))[1] for rows in (X, normal))
        allowed = min(score for score in known if (known > score).sum() <= m)
        assert threshold == pytest.approx(allowed, rel=1e-9, abs=0)
        assert flagged.tolist() == (new > allowed).tolist()
        if np.isclose(new, threshold, rtol=1e-5, atol=0).any():
            assert all(rows.dtype.kind == "i" for rows in (X, normal, centers))


@given(st.integers(0, 10**6))
@settings(derandomize=True, max_examples=8, deadline=None)
def test_any_signs_and_order_of_the_axes_earn_full_marks(seed):
    def answer(X, m):
        rng = np.random.default_rng(seed)
        axes = rng.permutation(pca(X, m)[0]) * rng.choice([-1, 1], size=(m, 1))
        return axes.astype(complex).tolist(), (X - X.mean(axis=0)) @ axes.T

    assert find_loss(catalogue.find("pca"), answer, {}) is None


@pytest.mark.parametrize(
    "change",
    [
        lambda axes, Z: (axes, -Z),
        lambda axes, Z: (axes[::-1], Z),
        lambda axes, Z: (axes[[0, 0]], Z[:, [0, 0]]),
        lambda axes, Z: (2 * axes, 2 * Z),
        lambda axes, Z: (axes + 1j, Z),
        lambda axes, Z: (axes * np.nan, Z),
        lambda axes, Z: (axes, Z * np.nan),
        lambda axes, Z: (axes.round(4), Z),
        lambda axes, Z: ([[0.8, 0.6], [-0.6, 0.8]] @ axes, Z @ [[0.8, -0.6], [0.6, 0.8]]),
    ],
)
def test_nothing_else_about_the_axes_is_free(change):
    right = pca(np.random.default_rng(0).normal(size=(9, 4)), 2)
    with pytest.raises(Complaint):
        same_projection(None, right, change(*right))
