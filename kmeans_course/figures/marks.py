"""Marks that several lectures lay over their clusters."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from kmeans_course import plots


def draw_segments(ax: Axes, starts: np.ndarray, ends: np.ndarray) -> None:
    """Join each row of `starts` to the same row of `ends`."""
    segments = list(np.stack(np.broadcast_arrays(starts, ends), axis=1))
    ax.add_collection(LineCollection(segments, colors=plots.GREY, linewidths=0.9, zorder=1))


def draw_rings(ax: Axes, spots: np.ndarray, label: str | None = None) -> None:
    """Ring each row of `spots`."""
    ax.plot(*spots.T, "o", ms=11, mfc="none", mec="black", label=label)


def draw_squared_paper(ax: Axes, X: np.ndarray) -> None:
    """Rule a unit grid and name each point, so that coordinates can be read off."""
    ax.set(xticks=range(13), yticks=range(12), axisbelow=True)
    ax.grid(color="#e4e4e4")
    ax.update_datalim([(0.5, 0.5), (11.5, 10.5)])
    for row, point in enumerate(X):
        ax.annotate(f"X[{row}]", point, xytext=(5, 5), textcoords="offset points", size=9)


def draw_number_lines(
    ax: Axes, values: np.ndarray, frames: Sequence[tuple[str, np.ndarray, np.ndarray]], name: str
) -> None:
    """Draw one-feature `values` (n,) once per `(title, labels, centers)` frame, top to bottom."""
    for row, (title, labels, centers) in enumerate(frames):
        ax.axhline(-row, color="#dddddd", zorder=0)
        plots.draw_clusters(ax, np.column_stack([values, np.full(len(values), -row)]), labels)
        plots.draw_centers(ax, [(center, 0.36 - row) for center in centers.ravel()])
        ax.text(0, -row, f"{title}  ", ha="right", va="center", transform=ax.get_yaxis_transform())
    ax.set(aspect="auto", yticks=[], ylim=(0.45 - len(frames), 0.7), xlabel=name, ylabel="")
    ax.spines["left"].set_visible(False)
