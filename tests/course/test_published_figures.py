"""The course's data gives the figures that are well known for it, as scikit-learn computes them."""

import numpy as np
import pytest
from PIL import Image
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score, confusion_matrix, silhouette_score
from sklearn.preprocessing import scale

from kmeans_course import datasets, photos, samples

FLOWERS, SPECIES = datasets.iris()


def best(X, k=3):
    return KMeans(k, n_init=50, tol=0, random_state=0).fit(np.asarray(X))


def test_the_best_three_clusters_of_iris():
    model = best(FLOWERS)
    assert model.inertia_ == pytest.approx(78.851441, abs=1e-6)
    assert model.inertia_ / len(FLOWERS) == pytest.approx(0.525676, abs=1e-6)
    counts = confusion_matrix(SPECIES, model.labels_)
    species, clusters = linear_sum_assignment(counts, maximize=True)
    assert counts.sum(axis=0)[clusters].tolist() == [50, 62, 38]
    assert counts[species, clusters].sum() == 134
    assert adjusted_rand_score(SPECIES, model.labels_) == pytest.approx(0.730238, abs=1e-6)
    assert silhouette_score(FLOWERS, model.labels_) == pytest.approx(0.552819, abs=1e-6)


@pytest.mark.parametrize(("k", "cost"), [(2, 152.348), (4, 57.228), (5, 46.446)])
def test_the_cost_of_iris_for_other_k(k, cost):
    assert best(FLOWERS, k).inertia_ == pytest.approx(cost, abs=1e-3)


def test_single_random_starts_on_iris():
    X = FLOWERS.to_numpy()
    runs = (KMeans(3, init="random", n_init=1, tol=0, random_state=s) for s in range(400))
    costs = np.array([run.fit(X).inertia_ for run in runs])
    assert np.mean(costs > 142) == pytest.approx(0.2, abs=0.05)
    assert np.unique(costs.round(4))[:2].tolist() == [78.8514, 78.8557]


def test_iris_has_one_repeated_row():
    assert len(FLOWERS.drop_duplicates()) == 149


@pytest.mark.parametrize(
    ("load", "prepare", "index"),
    [
        (datasets.iris, scale, 0.620135),
        (samples.wine, np.asarray, 0.371114),
        (samples.wine, scale, 0.897495),
    ],
)
def test_scaling_helps_wine_and_hurts_iris(load, prepare, index):
    table, truth = load()
    labels = best(prepare(table)).labels_
    assert adjusted_rand_score(truth, labels) == pytest.approx(index, abs=1e-6)


def test_the_colours_of_the_china_photograph():
    assert len(Image.fromarray(photos.sample_photo("china")).getcolors(2**24)) == 96_615


def test_sixteen_colours_shrink_a_small_image_about_six_times():
    pixels = photos.sample_photo("china")[:128, :128].reshape(-1, 3)
    model = KMeans(16, random_state=0).fit(pixels)
    palette = model.cluster_centers_.round().astype(np.uint8)
    bits = model.labels_.size * int(model.labels_.max()).bit_length() + 8 * palette.nbytes
    assert (8 * pixels.nbytes, bits) == (393_216, 65_920)
