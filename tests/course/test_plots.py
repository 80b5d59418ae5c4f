import base64
import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from PIL import Image

from kmeans_course import datasets, plots
from kmeans_course.given import assign_clusters

X, LABELS = datasets.nine_points()
CENTERS = [[3, 2], [9, 6], [2, 8]]


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(
        "IPython.display.publish_display_data",
        lambda data, metadata=None: outputs.append((data, metadata)),
    )
    return outputs


def picture(output, kind="image/png"):
    return Image.open(io.BytesIO(base64.b64decode(output[0][kind])))


@pytest.mark.parametrize(("photo", "kind"), [(False, "image/png"), (True, "image/jpeg")])
def test_show_publishes_one_opaque_picture_and_its_description_then_closes(shown, photo, kind):
    figure = plt.figure(facecolor="none")
    plots.show(figure, "a <b> & c", photo=photo)
    image, description = shown
    assert image[1] == {kind: {"alt": "a <b> & c"}}
    assert min(picture(image, kind).convert("RGBA").getpixel((0, 0))) > 250
    assert description[0]["text/html"].endswith("a &lt;b&gt; &amp; c</details>")
    assert not plt.fignum_exists(figure.number)


def test_each_cluster_has_its_own_points_colour_and_marker():
    _, (ax,) = plots.panels()
    plots.draw_clusters(ax, X, LABELS, CENTERS)
    clusters, stars = ax.lines[:3], ax.lines[3:]
    for j in range(3):
        np.testing.assert_array_equal(clusters[j].get_xydata(), X[j == LABELS])
        assert stars[j].get_xydata().tolist() == [CENTERS[j]]
    assert len({line.get_color() for line in clusters}) == 3
    assert len({line.get_marker() for line in clusters}) == 3
    assert ax.get_aspect() == 1


def test_lists_tables_and_float_labels_draw_the_same_picture(shown):
    plots.show_clusters(X, LABELS, np.array(CENTERS), alt="")
    plots.show_clusters(X.tolist(), [float(label) for label in LABELS], CENTERS, alt="")
    index = [5] * 9
    plots.show_clusters(
        pd.DataFrame(X, index), pd.Series(LABELS, index), pd.DataFrame(CENTERS), alt=""
    )
    assert shown[0] == shown[2] == shown[4]


@pytest.mark.parametrize(
    "centers",
    [CENTERS, [[4, 4]], [[0, 0], [3, 3], [7, 7]], [[2, 2], [2, 2], [9, 5]]],
    ids=["general", "one", "in a line", "coinciding"],
)
@pytest.mark.parametrize("offset", [0, 1e5])
def test_regions_have_the_colour_of_the_nearest_centre(centers, offset):
    centers = np.add(centers, offset)
    _, (ax,) = plots.panels()
    plots.draw_clusters(ax, X + offset, None, centers, regions=True)
    (shading,) = ax.collections
    places = np.random.default_rng(0).uniform(-5, 15, (200, 2)) + offset
    inside = np.array([cell.contains_points(places) for cell in shading.get_paths()])
    assert (inside.sum(axis=0) == 1).all()
    expected = [plots.to_rgb(plots.color_of(j)) for j in assign_clusters(places, centers)]
    np.testing.assert_allclose(shading.get_facecolor()[inside.argmax(axis=0), :3], expected)


def test_a_nan_centre_is_left_out(shown):
    plots.show_clusters(X, LABELS, [*CENTERS, [np.nan, np.nan]], alt="", regions=True)
    plots.show_clusters(X, LABELS, CENTERS, alt="", regions=True)
    assert shown[0] == shown[2]


def test_a_long_run_is_shortened_and_says_so(shown):
    plots.show_frames(X, [("", LABELS, None)] * 100, alt="A run.")
    assert picture(shown[0]).size == (900, 4 * 270)
    assert "Of 100 frames" in shown[0][0]["text/plain"]


def test_a_curve_counts_from_one_whatever_its_index():
    _, (ax,) = plots.panels()
    plots.draw_curve(ax, pd.Series([9, 4, 3], index=[7, 7, 0]))
    assert ax.lines[0].get_xydata().tolist() == [[1, 9], [2, 4], [3, 3]]
    assert all(tick == round(tick) for tick in ax.get_xticks())


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: plots.show_clusters(None, alt=""), "X must be 2-D.*None"),
        (lambda: plots.show_clusters(X, [0, 1], alt=""), r"labels must have shape \(9,\)"),
        (lambda: plots.show_clusters(X.T, None, X.T, alt="", regions=True), "2 features only"),
        (lambda: plots.show_curve(None, alt=""), "flat list of numbers, got None"),
        (lambda: plots.show_frames(X, [], alt=""), "1 to 24 panels, got 0"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
