"""The references of assignments 08 to 10 against independent code, and their cases' margins."""

import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.metrics import adjusted_rand_score, mean_squared_error, pairwise_distances_argmin
from sklearn.mixture import GaussianMixture
from sklearn.preprocessing import StandardScaler

from kmeans_course import samples
from kmeans_course.checking.calling import observe
from kmeans_course.checking.judges.assigning import either_side_of_a_tie
from kmeans_course.checking.student import try_examples
from kmeans_course.given import assign_clusters, update_centers
from solutions_lib import catalogue
from solutions_lib.exercises.adjusted_rand_index import adjusted_rand_index
from solutions_lib.exercises.assign_in_blocks import assign_in_blocks, colors
from solutions_lib.exercises.cluster_table import cluster_table
from solutions_lib.exercises.compress_image import compress_image, fractional
from solutions_lib.exercises.compressed_bits import compressed_bits
from solutions_lib.exercises.decompress_image import decompress_image
from solutions_lib.exercises.online_kmeans import online_kmeans
from solutions_lib.exercises.online_update import online_update
from solutions_lib.exercises.profile_clusters import as_table, profile_clusters
from solutions_lib.exercises.psnr import psnr
from solutions_lib.exercises.soft_responsibilities import soft_responsibilities
from solutions_lib.exercises.soft_update import soft_update
from solutions_lib.exercises.standardize import standardize
from solutions_lib.grading import find_loss
from solutions_lib.inputs import labels_using_all, points

quick = settings(derandomize=True, max_examples=20, deadline=None, database=None)
seeds, sizes = st.integers(0, 10_000), st.integers(1, 6)


def every_case(name):
    exercise = catalogue.find(name)
    cases = [*exercise.examples, *exercise.cases]
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.name)


def assert_no_ties(X, centers, margin=1e-3):
    distances = np.sort(cdist(X, centers, "sqeuclidean"))
    assert (distances[:, 1:2] > (1 + margin) * distances[:, :1]).all()


@quick
@given(seeds, st.integers(1, 30), sizes, sizes, st.integers(1, 40))
def test_blocks_give_scikit_learns_labels(seed, n, d, k, block_size):
    X, centers = points(seed, n, d), points(seed + 1, k, d)
    assert assign_in_blocks(X, centers, block_size).tolist() == list(
        pairwise_distances_argmin(X, centers)
    )


@every_case("assign_in_blocks")
def test_block_cases_hold_no_ties_unless_either_side_is_accepted(case):
    if case.judge is not either_side_of_a_tie:
        assert_no_ties(case.args["X"], case.args["centers"])


def test_right_answers_stay_well_under_the_memory_limit():
    exercise = catalogue.find("assign_in_blocks")
    limited = [case for case in exercise.examples + exercise.cases if case.memory_limit]
    assert len(limited) == 8
    for case in limited:
        (n, d), k = case.args["X"].shape, len(case.args["centers"])
        # With many features it is the differences that must not fit, and otherwise the table.
        assert n * k * (d if d > 2 else 1) * np.dtype(float).itemsize > case.memory_limit
        for answer in exercise.right_answers:
            outcome = observe(answer, case)
            assert outcome.peak_memory > 0
            baseline = replace(case, args=case.args | case.memory_baseline)
            allowed = observe(answer, baseline).peak_memory if case.memory_baseline else 0
            assert outcome.peak_memory < allowed + 0.75 * case.memory_limit


@every_case("compress_image")
def test_picture_cases_hold_no_ties_and_no_halves(case):
    image, centers = case.args.values()
    # Several times what float32 would move a colour by.
    assert (np.abs(centers % 1 - 0.5) > 1e-4).all()
    assert_no_ties(image.reshape(-1, 3), centers.round(), margin=0)


@quick
@given(seeds, sizes, sizes, sizes)
def test_pillow_draws_the_same_picture_from_the_palette(seed, height, width, k):
    image = colors(seed, height, width)
    palette, indices = compress_image(image, fractional(seed + 1, k))
    drawn = Image.fromarray(indices.astype(np.uint8))
    drawn.putpalette(palette.tobytes())
    restored = decompress_image(palette, indices)
    np.testing.assert_array_equal(restored, drawn.convert("RGB"))
    least_errors = cdist(image.reshape(-1, 3), palette, "sqeuclidean").min(axis=1)
    assert ((restored - image.astype(int)) ** 2).sum() == least_errors.sum()


def test_bits_of_the_published_example():
    assert compressed_bits(128 * 128, 16) == 65_920


@pytest.mark.parametrize("k", [2, 4, 16, 256])
def test_bits_are_those_of_an_uncompressed_png(k):
    """A PNG's pixel rows and palette, where the PNG's index width is the least possible."""
    picture = Image.new("P", (64, 10))
    picture.putpalette(colors(k, k).tobytes())
    file = io.BytesIO()
    picture.save(file, "png")
    png = file.getvalue()
    index_bits = png[png.index(b"IHDR") + 12]
    palette_bytes = int.from_bytes(png[png.index(b"PLTE") - 4 :][:4])
    assert compressed_bits(640, k) == 640 * index_bits + 8 * palette_bytes


@quick
@given(seeds, sizes, sizes)
def test_psnr_follows_from_scikit_learns_error(seed, height, width):
    first, second = colors(seed, 2, height, width)
    error = mean_squared_error(first.ravel() / 255, second.ravel() / 255)
    assert psnr(first, second) == pytest.approx(-10 * np.log10(error))
    assert psnr(first, first) == np.inf


@pytest.mark.parametrize("seed", range(3))
def test_online_kmeans_is_mini_batch_kmeans_with_batches_of_one(seed):
    X, start = points(seed, 15, 2), points(seed + 10, 3, 2)
    model = MiniBatchKMeans(3, init=start, n_init=1, reassignment_ratio=0)
    # The first batch must hold k points: the starting centres, with next to no weight.
    model.partial_fit(start, sample_weight=np.full(3, 1e-12))
    for x in [*X, *X]:
        model.partial_fit(x[None])
    centers, counts = online_kmeans(X, start, 2)
    np.testing.assert_allclose(centers, model.cluster_centers_, atol=1e-9)
    assert counts.sum() == 30


@pytest.mark.parametrize("form", [np.array, np.ndarray.tolist])
@pytest.mark.parametrize(
    "name", ["drop_empty_clusters", "compress_image", "online_update", "online_kmeans"]
)
def test_first_part_returned_alone_earns_partial_credit(name, form):
    exercise = catalogue.find(name)
    loss = find_loss(exercise, lambda *args: form(exercise.reference(*args)[0]), {})
    assert 0.1 < loss.credit < 0.5


@every_case("online_update")
def test_update_cases_hold_no_ties(case):
    assert_no_ties([case.args["x"]], case.args["centers"])


@every_case("online_kmeans")
def test_online_runs_meet_no_ties(case):
    X, centers, n_passes = (case.args | case.defaults).values()
    counts = np.zeros(len(centers))
    for x in [*X] * n_passes:
        assert_no_ties([x], centers)
        centers, counts = online_update(x, centers, counts)


@quick
@given(seeds, sizes, st.integers(2, 6), st.floats(0.05, 2))
def test_soft_steps_are_those_of_a_spherical_gaussian_mixture(seed, d, k, beta):
    X, centers = points(seed, 25, d), points(seed + 1, k, d) / 2
    equal, precisions = np.full(k, 1 / k), np.full(k, 2 * beta)
    mixture = GaussianMixture(
        k,
        covariance_type="spherical",
        weights_init=equal,
        means_init=centers,
        precisions_init=precisions,
        max_iter=1,
    )
    with pytest.warns(UserWarning, match="did not converge"):
        mixture.fit(X)
    R = soft_responsibilities(X, centers, beta)
    np.testing.assert_allclose(soft_update(X, R, centers), mixture.means_, atol=1e-6)
    mixture.weights_, mixture.means_ = equal, centers
    mixture.precisions_cholesky_ = np.sqrt(precisions)
    np.testing.assert_allclose(R, mixture.predict_proba(X), atol=1e-9)


@quick
@given(seeds, sizes, sizes)
def test_hard_limit_is_one_iteration_of_kmeans(seed, d, k):
    X, centers = points(seed, 9, d), points(seed + 1, k, d)
    R, labels = soft_responsibilities(X, centers, 1e12), assign_clusters(X, centers)
    np.testing.assert_array_equal(R, np.eye(k)[labels])
    np.testing.assert_allclose(soft_update(X, R, centers), update_centers(X, labels, centers))


@every_case("standardize")
def test_standardize_is_scikit_learns_scaler(case):
    X = case.args["X"]
    np.testing.assert_allclose(standardize(X), StandardScaler().fit_transform(X), atol=1e-9)


@quick
@given(seeds, st.integers(1, 5), sizes)
def test_profile_is_what_pandas_gives(seed, d, k):
    table, labels = as_table(points(seed, 12, d), [7] * 12), 2 * labels_using_all(seed, 12, k)
    groups = table.groupby(labels)
    expected = groups.mean().assign(n_rows=groups.size())
    pd.testing.assert_frame_equal(profile_clusters(table, labels), expected, check_index_type=False)


@settings(quick, max_examples=60)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3)), min_size=2, max_size=12))
def test_adjusted_rand_index_is_scikit_learns(rows):
    first, second = np.transpose(rows)
    assert adjusted_rand_index(first, second) == pytest.approx(adjusted_rand_score(first, second))


def test_cluster_table_finds_the_wine_cultivars():
    table, cultivars = samples.wine()
    labels, profile = cluster_table(table, 3)
    assert adjusted_rand_index(labels, cultivars) == pytest.approx(0.897495, abs=1e-6)
    assert sorted(profile["n_rows"]) == [51, 62, 65]


@every_case("cluster_table")
def test_rounding_decides_no_cluster_of_a_table(case):
    table, k = case.args.values()
    expected, scaled = cluster_table(table, k)[0], standardize(table)
    for seed in range(5):
        blurred = scaled + points(seed, *scaled.shape, scale=1e-6)
        labels = KMeans(k, n_init=10, random_state=0).fit_predict(blurred)
        assert adjusted_rand_index(labels, expected) == 1


def test_borrowed_index_is_named():
    def answer(labels_a, labels_b):
        return adjusted_rand_score(labels_a, labels_b)

    assert "`adjusted_rand_score`" in try_examples("adjusted_rand_index", answer).sentence
