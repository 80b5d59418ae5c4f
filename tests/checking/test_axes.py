"""The same picture gets the same description, whichever call drew it."""

import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PatchCollection
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Rectangle, RegularPolygon

from kmeans_course.checking.axes import describe_axes

SPOTS = np.array([[1.0, 2], [3, 5], [4, -1]])
X, Y = SPOTS.T
RED = [1, 0, 0]


def described(draw):
    ax = Figure().add_subplot()
    draw(ax)
    return describe_axes(ax)


RED_DISCS = {
    "scatter": lambda ax: ax.scatter(X, Y, c="red", s=36),
    "one scatter each": lambda ax: [ax.scatter(*spot, color="r", alpha=0.3) for spot in SPOTS],
    "colour map": lambda ax: ax.scatter(X, Y, c=[0, 0, 0], cmap="autumn", vmin=0, vmax=1),
    "plot": lambda ax: ax.plot(X, Y, "ro"),
    "large dots": lambda ax: ax.plot(X, Y, "r.", ms=12),
    "errorbar": lambda ax: ax.errorbar(X, Y, fmt="ro"),
    "pandas": lambda ax: pd.DataFrame(SPOTS).plot.scatter(0, 1, ax=ax, color="red", s=36),
    "tight limits": lambda ax: (ax.plot(X, Y, "ro"), ax.set(xlim=(4, 1), ylim=(-1, 5))),
    "legend": lambda ax: (ax.plot(X, Y, "ro", label="a"), ax.scatter([], []), ax.legend()),
}


@pytest.mark.parametrize("draw", RED_DISCS.values(), ids=RED_DISCS)
def test_red_discs(draw):
    seen = described(draw)
    np.testing.assert_allclose(seen["positions"], SPOTS)
    np.testing.assert_allclose(seen["colors"], [RED] * 3)
    np.testing.assert_allclose(seen["sizes"], 6)
    assert (seen["kinds"], seen["shapes"]) == (["marker"] * 3, ["o"] * 3)
    assert len(seen["segments"]) == len(seen["unseen"]) == 0


@pytest.mark.parametrize(
    ("draw", "shape"),
    [
        (lambda ax: ax.scatter(3, 5, facecolors="none", edgecolors="r"), "hollow o"),
        (lambda ax: ax.scatter(3, 5, c="white", edgecolors="r"), "hollow o"),
        (lambda ax: ax.plot(3, 5, "ro", mfc="none", alpha=0.5), "hollow o"),
        (lambda ax: ax.plot(3, 5, "ro", fillstyle="none"), "hollow o"),
        (lambda ax: ax.scatter(3, 5, c="r", marker="x"), "x"),
        (lambda ax: ax.plot(3, 5, "bx", mec="r"), "x"),
        (lambda ax: ax.add_patch(Circle((3, 5), 0.5, color="r")), "Circle"),
        (lambda ax: ax.add_patch(RegularPolygon((3, 5), 3, color="r")), "RegularPolygon"),
        (lambda ax: ax.text(3, 5, "A", color="r"), "text A"),
        (lambda ax: ax.annotate("A", (3, 5), (4, 4), textcoords="offset points", c="r"), "text A"),
    ],
)
def test_other_red_marks(draw, shape):
    seen = described(lambda ax: (ax.set(xlim=(0, 9), ylim=(0, 9)), draw(ax)))
    np.testing.assert_allclose(seen["positions"], [[3, 5]])
    np.testing.assert_allclose(seen["colors"], [RED])
    assert seen["shapes"] == [shape]


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax: ax.scatter(X, Y, alpha=0),
        lambda ax: ax.scatter(X, Y, s=0),
        lambda ax: ax.scatter(X, Y, c="white"),
        lambda ax: ax.scatter(X, Y, c="none"),
        lambda ax: ax.scatter(X, Y, visible=False),
        lambda ax: ax.plot(X, Y, "o", ms=0),
        lambda ax: ax.plot(X, Y, "x", mew=0),
        lambda ax: (ax.plot(X, Y, "o"), ax.set_xlim(10, 20)),
        lambda ax: (ax.plot(X, Y, "ko"), ax.set_facecolor("black")),
    ],
)
def test_marks_that_cannot_be_seen(draw):
    seen = described(draw)
    assert len(seen["positions"]) == 0
    np.testing.assert_allclose(seen["unseen"], SPOTS)


@pytest.mark.parametrize(
    "draw", [lambda ax: ax.plot(X, Y), lambda ax: ax.add_collection(LineCollection([SPOTS]))]
)
def test_lines_are_not_marks(draw):
    seen = described(draw)
    assert len(seen["positions"]) == 0
    np.testing.assert_allclose(seen["segments"], [SPOTS[:2], SPOTS[1:]])


def test_a_collection_of_patches_is_seen_patch_by_patch():
    patches = [
        Circle(SPOTS[0], 0.5),
        RegularPolygon(SPOTS[1], 3),
        Rectangle(SPOTS[2] - 0.5, 1, 1),
        Circle((2, 2), 0.5),
    ]
    collection = PatchCollection(patches, facecolors=["r", "b", "r", "none"], linewidths=0)
    seen = described(lambda ax: (ax.set(xlim=(-9, 9), ylim=(-9, 9)), ax.add_collection(collection)))
    np.testing.assert_allclose(seen["positions"], SPOTS)
    np.testing.assert_allclose(seen["colors"], [RED, [0, 0, 1], RED])
    np.testing.assert_allclose(seen["unseen"], [[2, 2]])
    assert len(set(seen["shapes"])) == 3


@pytest.mark.parametrize(
    ("markevery", "rows"),
    [(1, [0, 1, 2]), (2, [0, 2]), ((1, 2), [1]), ([2], [2]), (slice(2), [0, 1]), (1e-3, [0, 1, 2])],
)
def test_markevery_leaves_points_unmarked(markevery, rows):
    seen = described(lambda ax: ax.plot(X, Y, "o", markevery=markevery))
    np.testing.assert_allclose(seen["positions"], SPOTS[rows])


def test_marks_are_listed_from_the_bottom_up():
    seen = described(lambda ax: (ax.plot(0, 0, "s"), ax.scatter(0, 0), ax.plot(0, 0, "*")))
    assert seen["shapes"] == ["o", "s", "*"]


def test_labels_count_only_while_shown():
    seen = described(lambda ax: ax.set(xlabel="length", ylabel="width"))
    assert (seen["xlabel"], seen["ylabel"]) == ("length", "width")
    assert described(lambda ax: (ax.set_xlabel("length"), ax.axis("off")))["xlabel"] == ""
