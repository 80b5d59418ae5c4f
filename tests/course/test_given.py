import numpy as np
import pandas as pd
import pytest

from kmeans_course.given import assign_clusters, update_centers

POINTS = [[0, 0], [1, 3], [10, 10]]
CENTERS = [[0, 1], [50, 50], [9, 9]]


@pytest.mark.parametrize(("n", "d", "k"), [(1, 1, 1), (40, 1, 3), (25, 6, 4), (3, 2, 7)])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-8, 0), (1, 1e9)])
def test_steps_agree_with_plain_loops(n, d, k, scale, offset):
    rng = np.random.default_rng(0)
    X, centers = (rng.normal(offset, scale, (rows, d)) for rows in (n, k))
    nearest = np.array([np.argmin([sum((x - mu) ** 2) for mu in centers]) for x in X])
    means = [X[nearest == j].mean(axis=0) if j in nearest else centers[j] for j in range(k)]
    np.testing.assert_array_equal(assign_clusters(X, centers), nearest)
    np.testing.assert_allclose(update_centers(X, nearest, centers), means, rtol=1e-13)


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, np.uint8])
@pytest.mark.parametrize("labels", [[0, 0, 2], [0.0, 0.0, 2.0], pd.Series([0, 0, 2], [7, 7, 1])])
def test_any_container_gives_integer_labels_and_float_centres(form, labels):
    found = assign_clusters(form(POINTS), form(CENTERS))
    assert found.dtype.kind == "i"
    assert found.tolist() == [0, 0, 2]
    moved = update_centers(form(POINTS), labels, form(CENTERS))
    assert moved.tolist() == [[0.5, 1.5], [50, 50], [10, 10]]


def test_arguments_are_neither_changed_nor_returned():
    X, labels, centers = np.array(POINTS, float), np.array([2, 0, 0]), np.array(CENTERS, float)
    assign_clusters(X, centers)
    update_centers(X, labels, centers)[:] = -1
    assert (X.tolist(), labels.tolist(), centers.tolist()) == (POINTS, [2, 0, 0], CENTERS)


def test_lowest_number_wins_a_tie():
    assert assign_clusters([[0]], [[5], [1], [-1]]).tolist() == [1]


@pytest.mark.parametrize(
    ("X", "labels", "centers", "message"),
    [
        ([1, 2, 3], [0, 0, 0], CENTERS, r"X must be 2-D.*\(3,\)"),
        ([[1, 2], [3]], [0, 0], CENTERS, "X must hold numbers"),
        (POINTS, [0, 0, 0], None, "centers must be 2-D.*None"),
        (POINTS, [0, 0, 0], [[1, 2, 3]], r"shape \(k, 2\).*\(1, 3\)"),
        (POINTS, [0, 0, 0], [[1, np.nan]], "centers must hold finite"),
        (POINTS, [[0], [0], [0]], CENTERS, r"shape \(3,\).*\(3, 1\)"),
        (POINTS, [0, 0.5, 1], CENTERS, "whole numbers, got 0.5"),
        (POINTS, [0, 1, 3], CENTERS, "between 0 and 2"),
        (POINTS, [0, 1, -1], CENTERS, "between 0 and 2"),
    ],
)
def test_bad_input_is_named(X, labels, centers, message):
    with pytest.raises(ValueError, match=message):
        update_centers(X, labels, centers)
