import numpy as np
import pytest

from kmeans_course import datasets


def means(X, labels):
    return np.array([X[labels == j].mean(axis=0) for j in range(3)])


def test_nine_points_have_whole_means():
    X, labels = datasets.nine_points()
    assert labels.tolist() == [0, 1, 2, 1, 2, 0, 0, 1, 2]
    assert means(X, labels).tolist() == [[3, 2], [9, 6], [2, 8]]


@pytest.mark.parametrize("spread", [1.0, 2.5])
def test_three_clouds_are_gaussians_round_the_stated_centres(spread):
    X, labels = datasets.three_clouds(spread=spread)
    noise = (X - np.array([[0, 0], [5, 5], [0, 5]])[labels]) / spread
    assert np.bincount(labels).tolist() == [100, 100, 100]
    np.testing.assert_allclose(means(noise, labels), 0, atol=0.2)
    np.testing.assert_allclose(np.cov(noise.T), np.eye(2), atol=0.15)


def test_iris_has_its_columns_species_and_one_repeated_row():
    data, species = datasets.iris()
    assert list(data) == ["Sepal_Length", "Sepal_Width", "Petal_Length", "Petal_Width"]
    assert data.iloc[0].tolist() == [5.1, 3.5, 1.4, 0.2]
    assert np.bincount(species).tolist() == [50, 50, 50]
    assert len(data.drop_duplicates()) == 149


@pytest.mark.parametrize(
    ("load", "n"),
    [
        (lambda: datasets.nine_points()[0], 9),
        (lambda: datasets.three_clouds()[0], 300),
        (datasets.four_clouds, 200),
        (datasets.thirty_points, 30),
    ],
)
def test_every_call_returns_a_fresh_copy_of_the_same_points(load, n):
    first = load()
    before = first.copy()
    first += 1
    assert first.shape == (n, 2)
    np.testing.assert_array_equal(load(), before)
