"""Lecture 10: wine, digits and the data on which k-means fails."""

from collections.abc import Mapping, Sequence

import numpy as np

from kmeans_course import plots


def show_labelings(
    cases: Mapping[str, tuple[np.ndarray, np.ndarray]], *, alt: str, columns: int = 2
) -> None:
    """Show one panel for each titled `(X, labels)`."""
    figure, axes = plots.panels(len(cases), columns=columns)
    for ax, (title, (X, labels)) in zip(axes, cases.items(), strict=True):
        plots.draw_clusters(ax, X, labels, title=title)
    plots.show(figure, alt)


def show_two_columns(
    X: np.ndarray, labelings: Mapping[str, np.ndarray], axis_names: Sequence[str], *, alt: str
) -> None:
    """Show titled labellings of two columns whose units differ, so each axis has its own scale."""
    figure, axes = plots.panels(len(labelings))
    for ax, (title, labels) in zip(axes, labelings.items(), strict=True):
        plots.draw_clusters(ax, X, labels, title=title, axis_names=axis_names)
        ax.set_aspect("auto")
    plots.show(figure, alt)


def show_profiles(centers: np.ndarray, features: Sequence[str], *, alt: str) -> None:
    """Show standardised `centers` (k, d) as a table shaded by value."""
    k, d = centers.shape
    figure, (ax,) = plots.panels(size=(5.8, 4.2))
    ax.set_position((0.44, 0.12, 0.53, 0.8))
    ax.imshow(centers.T, cmap="RdBu_r", vmin=-2.5, vmax=2.5, aspect="auto")
    for (cluster, feature), value in np.ndenumerate(centers):
        ax.text(cluster, feature, f"{value:+z.1f}", ha="center", va="center", size=9)
    ax.set_xticks(range(k))
    ax.set_yticks(range(d), features)
    plots.name_axes(ax, ("cluster", ""), "standard deviations from the mean")
    plots.show(figure, alt)


def show_digits(rows: np.ndarray, titles: Sequence[str], *, alt: str) -> None:
    """Show rows of 64 ink levels as 8 × 8 pictures."""
    figure, axes = plots.panels(len(rows), columns=len(rows), size=(0.9, 1.2))
    for place, (ax, row, title) in enumerate(zip(axes, rows, titles, strict=True)):
        ax.set_position(((place + 0.05) / len(rows), 0.03, 0.9 / len(rows), 0.72))
        ax.imshow(row.reshape(8, 8), cmap="gray_r", vmin=0, vmax=16, interpolation="nearest")
        ax.set_axis_off()
        plots.name_axes(ax, ("", ""), title)
    plots.show(figure, alt)
