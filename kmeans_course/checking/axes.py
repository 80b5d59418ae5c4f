"""Describing what is on a plot's axes, whichever matplotlib call drew it."""

import functools
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Any, NamedTuple

import numpy as np

# A colour that changes the background by less than this, on a scale of 0 to 1, is not seen.
FAINTEST = 0.02
NO_COLOR = (0.0, 0.0, 0.0, 0.0)
# Markers that are lines only, with nothing to fill.
STROKES = tuple("+x1234|_")
_ready: list[Any] = []


class _Marks(NamedTuple):
    """Marks of one shape. Sizes and RGBA colours are repeated to fit the positions."""

    positions: np.ndarray
    kind: str
    shape: str
    sizes: Any
    faces: Any
    edges: Any


def prepare_axes(count: int) -> None:
    """Make empty axes ahead of need. The grader does so once, and every submission gets a copy."""
    import matplotlib.pyplot as plt
    from matplotlib._pylab_helpers import Gcf

    for _ in range(count):
        _ready.append(plt.figure().add_subplot())
        # Out of pyplot's sight, but not closed.
        Gcf.figs.popitem()


@contextmanager
def spare_axes() -> Iterator[Any]:
    """Empty axes that pyplot knows of, but that are not its current ones."""
    import matplotlib.pyplot as plt
    from matplotlib._pylab_helpers import Gcf

    already_open, show = set(plt.get_fignums()), plt.show
    # In the usual style, whatever other cells have chosen.
    changed = _usual_settings()
    with plt.rc_context(changed) if changed else nullcontext():
        ax: Any = _ready.pop() if _ready else plt.figure().add_subplot()
        Gcf.set_active(ax.figure.canvas.manager)
        plt.figure()
        plt.show = lambda *args, **kwargs: None
        try:
            yield ax
        finally:
            plt.show = show
            for number in set(plt.get_fignums()) - already_open:
                plt.close(number)


def _usual_settings() -> dict[Any, Any]:
    """Return matplotlib's defaults for the style settings that have been changed."""
    from matplotlib import rcParams, rcParamsDefault

    return {
        key: usual
        for key, usual in dict.items(rcParamsDefault)
        if key not in ("backend", "interactive") and dict.get(rcParams, key) != usual
    }


def describe_axes(ax: Any) -> dict[str, Any]:
    """What a reader sees on `ax`. Its m visible marks are listed from the bottom to the top.

    positions   (m, 2) in data coordinates
    kinds       m strings: "marker", "patch" or "text"
    shapes      m strings, equal where the shapes are: "o", "*", "hollow o", "Circle", "text A"
    sizes       (m,) widths in points
    colors      (m, 3) RGB of the face, or of the edge where the face does not show
    outlines    (m, 3) RGB of the edge, or of the face where the edge does not show
    contrasts   (m,) how much the face or the edge changes the background, from 0 to 1
    opacities   (m,) of the face, from 0 to 1
    unseen      (u, 2) positions of marks that are transparent, sizeless or outside the limits
    segments    (s, 2, 2) the two ends of each visible piece of line
    xlabel, ylabel
    """
    # matplotlib settles the limits only when it draws or is asked for them.
    ax.get_xlim()
    ax.apply_aspect()
    artists = [*ax.collections, *ax.lines, *ax.patches, *ax.texts]
    order = {artist: place for place, artist in enumerate(ax.get_children())}
    artists.sort(key=lambda artist: (artist.get_zorder(), order[artist]))
    shown = {artist: artist.get_visible() and ax.get_visible() for artist in artists}

    empty = _Marks(np.empty((0, 2)), "", "", 0, NO_COLOR, NO_COLOR)
    groups = [_one_by_one(ax, empty, False)]
    groups += [_one_by_one(ax, marks, shown[a]) for a in artists for marks in _marks_of(ax, a)]
    marks = {key: np.concatenate([group[key] for group in groups]) for key in groups[0]}
    seen = marks.pop("seen")
    pieces = [piece for artist in artists if shown[artist] for piece in _segments_of(ax, artist)]
    return {
        **{key: values[seen] for key, values in marks.items()},
        **{key: marks[key][seen].tolist() for key in ("kinds", "shapes")},
        "unseen": marks["positions"][~seen],
        "segments": np.concatenate([np.empty((0, 2, 2)), *pieces]),
        "xlabel": _label(ax, ax.xaxis),
        "ylabel": _label(ax, ax.yaxis),
    }


def _label(ax: Any, axis: Any) -> str:
    shown = ax.axison and axis.get_visible() and axis.label.get_visible()
    return axis.label.get_text() if shown else ""


def _one_by_one(ax: Any, marks: _Marks, shown: bool) -> dict[str, np.ndarray]:
    count = len(marks.positions)
    sizes = np.resize(np.asarray(marks.sizes, float), count)
    faces, edges = (np.resize(colors, (count, 4)) for colors in (marks.faces, marks.edges))
    contrasts = np.array([_contrast(ax, faces), _contrast(ax, edges)])
    filled, edged = contrasts >= FAINTEST
    across = (ax.transScale + ax.transLimits).transform(marks.positions)
    inside = (np.abs(across - 0.5) <= 0.5 + 1e-6).all(axis=1)
    return {
        "positions": marks.positions,
        "kinds": np.full(count, marks.kind),
        "shapes": np.where(filled, marks.shape, f"hollow {marks.shape}"),
        "sizes": sizes,
        "colors": np.where(filled[:, None], faces, edges)[:, :3],
        "outlines": np.where(edged[:, None], edges, faces)[:, :3],
        "contrasts": contrasts.max(axis=0),
        "opacities": faces[:, 3],
        "seen": shown & inside & (sizes > 0) & (filled | edged),
    }


def _contrast(ax: Any, colors: Any) -> np.ndarray:
    colors = np.reshape(colors, (-1, 4))
    return np.abs(colors[:, :3] - ax.get_facecolor()[:3]).max(axis=1) * colors[:, 3]


def _in_data(ax: Any, transform: Any, positions: Any) -> np.ndarray:
    positions = np.ma.filled(np.ma.asarray(positions, float), np.nan).reshape(-1, 2)
    return (transform - ax.transData).transform(positions)


def _marks_of(ax: Any, artist: Any) -> Iterator[_Marks]:
    from matplotlib.collections import PatchCollection, PathCollection
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch
    from matplotlib.text import Text

    if isinstance(artist, PathCollection) and artist.get_paths():
        yield _scattered(ax, artist)
    elif isinstance(artist, PatchCollection):
        yield from _collected_patches(ax, artist)
    elif isinstance(artist, Line2D):
        yield from _plotted(ax, artist)
    elif isinstance(artist, Patch):
        yield _patch(ax, artist)
    elif isinstance(artist, Text) and artist.get_text().strip():
        yield _text(ax, artist)


def _scattered(ax: Any, collection: Any) -> _Marks:
    collection.update_scalarmappable()
    positions = _in_data(ax, collection.get_offset_transform(), collection.get_offsets())
    shape, width = _shape(collection.get_paths()[0].vertices)
    edges = collection.get_edgecolor() if np.any(collection.get_linewidth()) else NO_COLOR
    sizes = width * np.sqrt(collection.get_sizes())
    is_blank = shape in STROKES and not np.any(collection.get_linewidth())
    faces = NO_COLOR if is_blank else collection.get_facecolor()
    return _Marks(positions, "marker", shape, sizes, faces, edges)


def _collected_patches(ax: Any, collection: Any) -> Iterator[_Marks]:
    """A collection keeps its patches' outlines but not their classes, so shapes go by outline."""
    collection.update_scalarmappable()
    paths, transform = collection.get_paths(), collection.get_transform()
    edges = collection.get_edgecolor() if np.any(collection.get_linewidth()) else NO_COLOR
    faces, edges = (np.resize(c, (len(paths), 4)) for c in (collection.get_facecolor(), edges))
    for path, face, edge in zip(paths, faces, edges, strict=True):
        # An outline's last vertex only closes it, and a circle's repeats the first as well.
        corners = path.vertices[:-1]
        if np.abs(corners[0] - corners[-1]).max() <= 1e-6 * np.ptp(corners, axis=0).max():
            corners = corners[:-1]
        middle = corners.mean(axis=0)
        width = _width(ax, path.get_extents(transform))
        shape = f"outline of {len(corners)} points"
        yield _Marks(_in_data(ax, transform, middle), "patch", shape, width, face, edge)


def _plotted(ax: Any, line: Any) -> Iterator[_Marks]:
    from matplotlib.colors import to_rgba
    from matplotlib.markers import MarkerStyle

    style = MarkerStyle(line.get_marker())
    if not style:
        return
    shape, width = _shape(_vertices(style))
    face = to_rgba(line.get_markerfacecolor(), line.get_alpha())
    edge = to_rgba(line.get_markeredgecolor(), line.get_alpha())
    edge = edge if line.get_markeredgewidth() else NO_COLOR
    # A cross is all edge. `scatter` calls that colour its face, and so do we.
    face = face if style.is_filled() or line.get_marker() == "," else edge
    positions = _in_data(ax, line.get_transform(), _marked_places(ax, line))
    yield _Marks(positions, "marker", shape, width * line.get_markersize(), face, edge)


def _marked_places(ax: Any, line: Any) -> np.ndarray:
    from matplotlib import lines
    from matplotlib.path import Path

    if line.get_markevery() is None:
        return line.get_xydata()
    # `markevery` has many forms, and matplotlib's own reading of them has no public name.
    thin = vars(lines)["_mark_every_path"]
    return thin(line.get_markevery(), Path(line.get_xydata()), line.get_transform(), ax).vertices


def _patch(ax: Any, patch: Any) -> _Marks:
    from matplotlib.patches import RegularPolygon

    box = patch.get_path().get_extents(patch.get_patch_transform())
    middle = patch.xy if isinstance(patch, RegularPolygon) else box.get_points().mean(axis=0)
    position = _in_data(ax, patch.get_data_transform(), middle)
    width = _width(ax, box.transformed(patch.get_data_transform()))
    edge = patch.get_edgecolor() if patch.get_linewidth() else NO_COLOR
    return _Marks(position, "patch", type(patch).__name__, width, patch.get_facecolor(), edge)


def _width(ax: Any, box: Any) -> float:
    """The side, in points, of a square as large as a box. Unequal scales stretch a patch."""
    return float(np.sqrt(abs(box.width * box.height))) * 72 / ax.figure.dpi


def _text(ax: Any, text: Any) -> _Marks:
    from matplotlib.colors import to_rgba
    from matplotlib.text import Annotation

    if isinstance(text, Annotation):
        position = _in_data(ax, ax.transData if text.xycoords == "data" else ax.transAxes, text.xy)
    else:
        position = _in_data(ax, text.get_transform(), text.get_unitless_position())
    color = to_rgba(text.get_color(), text.get_alpha())
    return _Marks(position, "text", f"text {text.get_text()}", text.get_fontsize(), color, color)


def _vertices(style: Any) -> np.ndarray:
    return style.get_transform().transform(style.get_path().vertices)


def _fingerprint(vertices: np.ndarray) -> int:
    return zlib.crc32(np.rint(1000 * vertices / np.abs(vertices).max()).astype(int).tobytes())


def _shape(vertices: np.ndarray) -> tuple[str, float]:
    """A marker's name whatever its size, so that "." is a small "o", and its width at size 1."""
    fingerprint = _fingerprint(vertices)
    return _marker_names().get(fingerprint, f"shape {fingerprint}"), 2 * np.abs(vertices).max()


@functools.cache
def _marker_names() -> dict[int, str]:
    from matplotlib.markers import MarkerStyle

    names = *",ov^<>8sp*hHDdPX", *STROKES
    return {_fingerprint(_vertices(MarkerStyle(name))): name for name in names}


def _segments_of(ax: Any, artist: Any) -> Iterator[np.ndarray]:
    from matplotlib.collections import LineCollection
    from matplotlib.colors import to_rgba_array
    from matplotlib.lines import Line2D

    if isinstance(artist, Line2D) and artist.get_linestyle() != "None":
        runs: list[Any] = [artist.get_xydata()]
    elif isinstance(artist, LineCollection):
        runs = artist.get_segments()
    else:
        return
    colors = to_rgba_array(artist.get_color(), artist.get_alpha())
    if np.any(artist.get_linewidth()) and (_contrast(ax, colors) >= FAINTEST).any():
        for run in runs:
            ends = _in_data(ax, artist.get_transform(), run)
            pieces = np.stack([ends[:-1], ends[1:]], axis=1)
            yield pieces[np.isfinite(pieces).all(axis=(1, 2))]
