"""The course's figures.

Each `show_…` function makes and displays a whole figure. To compose another, take axes from
`panels`, fill them with the `draw_…` functions or with matplotlib, and finish with `show`.

These figures are drawn again for every submission that is graded, so they are built for speed:
margins, titles and axis names sit at fixed places, and matplotlib never has to measure a layout.
"""

import base64
import html
import io
import math
from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import offset_copy
from numpy.typing import ArrayLike
from PIL import Image

from kmeans_course._arrays import as_centers, as_labels, as_rows

# From Okabe and Ito's and Paul Tol's palettes for colour-blind readers.
COLORS = (
    *("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00"),
    *("#56B4E9", "#332288", "#999933", "#882255", "#44AA99"),
)
MARKERS = "os^DvPX<>"
GREY = "#777777"
FEATURES = ("feature 0", "feature 1")

# A frame is a title, labels (n,) or None, and centres (k, d) or None.
Frame = tuple[str, ArrayLike | None, ArrayLike | None]

_STAR = Path.unit_regular_star(5, innerCircle=0.5)
_LEFT, _RIGHT, _BOTTOM, _TOP = 0.68, 0.12, 0.5, 0.32  # inches round each panel's axes
_MAX_PANELS = 24


def panels(
    count: int = 1, *, columns: int = 3, size: tuple[float, float] | None = None
) -> tuple[Figure, list[Axes]]:
    """Return a figure and a list of `count` axes, in rows of `columns`.

    `size` is one panel's width and height in inches, margins included.
    """
    if not 1 <= count <= _MAX_PANELS:
        raise ValueError(f"a figure holds 1 to {_MAX_PANELS} panels, got {count}")
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    width, height = size or {1: (4.6, 3.6), 2: (3.9, 3.1)}.get(columns, (3.0, 2.7))
    figure = Figure((columns * width, rows * height), dpi=100, facecolor="white")
    inches = np.tile(figure.get_size_inches(), 2)
    for index in range(count):
        row, column = divmod(index, columns)
        corner = (column * width + _LEFT, (rows - 1 - row) * height + _BOTTOM)
        box = (*corner, width - _LEFT - _RIGHT, height - _BOTTOM - _TOP)
        _prepare(figure.add_axes(tuple(box / inches)), figure)
    return figure, figure.axes


def _prepare(ax: Axes, figure: Figure) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.tick_params(labelsize=9)
    for axis, x, y in ((ax.xaxis, 0, -0.29), (ax.yaxis, -0.48, 0)):
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        shifted = offset_copy(ax.transAxes, figure, x, y)
        axis.set_label_coords(0 if x else 0.5, 0 if y else 0.5, shifted)
    ax.set_title("", y=1)


def name_axes(ax: Axes, axis_names: Sequence[str], title: str = "") -> None:
    """Write the names of the x and y axes, and a title."""
    ax.set_xlabel(axis_names[0])
    ax.set_ylabel(axis_names[1])
    ax.set_title(title, y=1, fontsize=10.5)


def show(figure: Figure, alt: str, *, photo: bool = False) -> None:
    """Display a finished figure with its description, and close it.

    A `photo` is stored as a JPEG; anything else as a PNG of at most 256 colours.
    """
    from IPython.display import publish_display_data

    plt.close(figure)
    figure.set_facecolor("white")
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    picture = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    file = io.BytesIO()
    if photo:
        picture.save(file, "jpeg", quality=88, subsampling=0)
    else:
        picture.quantize(method=Image.Quantize.FASTOCTREE).save(file, "png", compress_level=2)
    kind = "image/jpeg" if photo else "image/png"
    encoded = base64.b64encode(file.getvalue()).decode()
    publish_display_data({kind: encoded, "text/plain": alt}, {kind: {"alt": alt}})
    # JupyterLab ignores an image's alt metadata, so the description also follows as text.
    summary = "<summary><small>Description of the figure</small></summary>"
    publish_display_data({"text/html": f"<details>{summary}{html.escape(alt)}</details>"})


def color_of(cluster: int) -> str:
    """Return a cluster's colour. A negative number stands for no cluster, and is grey."""
    return GREY if cluster < 0 else COLORS[cluster % len(COLORS)]


def draw_clusters(
    ax: Axes,
    X: ArrayLike,
    labels: ArrayLike | None = None,
    centers: ArrayLike | None = None,
    *,
    title: str = "",
    axis_names: Sequence[str] = FEATURES,
    regions: bool = False,
) -> None:
    """Draw the first two columns of `X` (n, d) at equal scales, grey if there are no `labels`.

    `centers` (k, d) are numbered stars. With `regions`, and d = 2, the part of the plane that is
    nearest to each centre is shaded. `ax.legend()` afterwards names the clusters.
    """
    X = as_rows(X, "X")
    groups = np.full(len(X), -1) if labels is None else as_labels(labels, len(X))
    numbers, sizes = np.unique(groups, return_counts=True)
    runs = np.split(_in_plane(X)[groups.argsort(kind="stable")], sizes.cumsum()[:-1])
    dot = float(np.interp(math.log10(len(X)), [1, 2.5, 4], [8, 4.5, 1.5]))
    for number, run in zip(numbers, runs, strict=True):
        marker = "o" if number < 0 else MARKERS[number % len(MARKERS)]
        name = "no cluster" if number < 0 else f"cluster {number}"
        _stamp(ax, run, marker=marker, ms=dot, mew=0, color=color_of(number), label=name)
    if centers is not None:
        centers = as_centers(centers, X)
        draw_centers(ax, centers)
        if regions:
            _shade_regions(ax, X, centers)
    ax.margins(0.08)
    ax.set_aspect("equal", adjustable="datalim")
    name_axes(ax, axis_names, title)


def draw_centers(ax: Axes, centers: ArrayLike) -> None:
    """Draw `centers` (k, d) as stars, numbered if there are at most ten."""
    spots = _in_plane(as_rows(centers, "centers"))
    numbered = len(spots) <= len(COLORS)
    star = {"marker": _STAR, "ms": 20 if numbered else 11, "mec": "black", "zorder": 3}
    for number, spot in enumerate(spots):
        if np.isfinite(spot).all():
            tint = 0.55 + 0.45 * np.array(to_rgb(color_of(number)))
            _stamp(ax, spot[None], color=tint, **star)
            if numbered:
                x, y = spot
                ax.text(x, y, str(number), size=8, ha="center", va="center_baseline", clip_on=True)


def _in_plane(rows: np.ndarray) -> np.ndarray:
    return rows[:, :2] if rows.shape[1] > 1 else np.column_stack([rows, np.zeros(len(rows))])


def _stamp(ax: Axes, spots: np.ndarray, **style: object) -> None:
    """Draw markers as a line with no stroke, which renders faster than a scatter plot."""
    ax.plot(*spots.T, linestyle="none", **style)  # type: ignore[arg-type]


def _shade_regions(ax: Axes, X: np.ndarray, centers: np.ndarray) -> None:
    from scipy.spatial import Voronoi

    if X.shape[1] != 2:
        raise ValueError(f"regions can be drawn for 2 features only, got {X.shape[1]}")
    # Of centres that coincide, the lowest number owns the region.
    sites, owners = np.unique(centers, axis=0, return_index=True)
    finite = np.isfinite(sites).all(axis=1)
    sites, owners = sites[finite], owners[finite]
    middle, reach = X.mean(axis=0), np.ptp(np.vstack([X, sites]), axis=0).max() or 1
    # Four distant sites close every real region, well outside the picture.
    distant = 100 * np.array([[-1, -1], [-1, 1], [1, -1], [1, 1]])
    diagram = Voronoi(np.vstack([(sites - middle) / reach, distant]))
    corners = diagram.vertices * reach + middle
    cells = [corners[diagram.regions[region]] for region in diagram.point_region[: len(sites)]]
    shades = [(color_of(owner), 0.14) for owner in owners.tolist()]
    shading = PolyCollection(cells, facecolors=shades, edgecolors=GREY, linewidths=0.8, zorder=0)
    ax.add_collection(shading, autolim=False)


def draw_curve(
    ax: Axes,
    values: ArrayLike,
    x: ArrayLike | None = None,
    *,
    title: str = "",
    axis_names: Sequence[str] = ("iteration", "cost J"),
    label: str | None = None,
) -> None:
    """Draw `values` against `x` (1, 2, 3, … by default). Each further curve has a new style."""
    heights = np.asarray(values, dtype=float)
    if heights.ndim != 1:
        received = "None" if values is None else f"shape {heights.shape}"
        raise ValueError(f"values must be a flat list of numbers, got {received}")
    places = np.arange(1, len(heights) + 1) if x is None else np.asarray(x)
    number = len(ax.lines)
    marker = MARKERS[number % len(MARKERS)] if len(heights) <= 40 else ""
    ax.plot(places, heights, marker=marker, ms=5, color=color_of(number), label=label)
    if places.dtype.kind in "iu":
        ax.xaxis.set_major_locator(MaxNLocator(8, steps=[1, 2, 5, 10], integer=True, min_n_ticks=1))
    name_axes(ax, axis_names, title)


def show_clusters(
    X: ArrayLike,
    labels: ArrayLike | None = None,
    centers: ArrayLike | None = None,
    *,
    alt: str,
    title: str = "",
    axis_names: Sequence[str] = FEATURES,
    regions: bool = False,
) -> None:
    """Show one panel of `draw_clusters`, described by `alt`."""
    show_frames(X, [(title, labels, centers)], alt=alt, axis_names=axis_names, regions=regions)


def show_frames(
    X: ArrayLike,
    frames: Sequence[Frame],
    *,
    alt: str,
    columns: int = 3,
    axis_names: Sequence[str] = FEATURES,
    regions: bool = False,
) -> None:
    """Show `X` once per `(title, labels, centers)` frame, all over the same range.

    A run can be of any length: past 12 frames, the first 11 and the last are shown.
    """
    if len(frames) > 12:
        alt += f" Of {len(frames)} frames, the first 11 and the last are shown."
        frames = [*frames[:11], frames[-1]]
    figure, axes = panels(len(frames), columns=columns)
    for ax, (title, labels, centers) in zip(axes, frames, strict=True):
        draw_clusters(ax, X, labels, centers, title=title, axis_names=axis_names, regions=regions)
    share_range(axes)
    show(figure, alt)


def share_range(axes: Sequence[Axes]) -> None:
    """Widen each panel's range to take in what the others show."""
    corners = np.vstack([ax.dataLim.get_points() for ax in axes])
    for ax in axes:
        ax.update_datalim(corners)


def show_curve(
    values: ArrayLike,
    x: ArrayLike | None = None,
    *,
    alt: str,
    title: str = "",
    axis_names: Sequence[str] = ("iteration", "cost J"),
) -> None:
    """Show one panel of `draw_curve`, described by `alt`."""
    figure, (ax,) = panels(size=(4.6, 2.9))
    draw_curve(ax, values, x, title=title, axis_names=axis_names)
    show(figure, alt)
