"""Lecture 08: photographs, their colours and their size."""

from collections.abc import Mapping, Sequence

import numpy as np

from kmeans_course import plots


def show_photos(photos: Mapping[str, np.ndarray], *, alt: str, columns: int = 2) -> None:
    """Show titled pictures side by side."""
    width = {1: 5.0, 2: 4.4}.get(min(columns, len(photos)), 3.0)
    size = (width, width * 2 / 3 + 0.3)
    figure, axes = plots.panels(len(photos), columns=columns, size=size)
    rows = -(-len(photos) // columns)
    grid = figure.add_gridspec(
        rows,
        min(columns, len(photos)),
        left=0.01,
        right=0.99,
        bottom=0.01,
        top=1 - 0.32 / (rows * size[1]),
        wspace=0.03,
        hspace=0.17,
    )
    for place, (ax, (title, photo)) in enumerate(zip(axes, photos.items(), strict=True)):
        ax.set_position(grid[place].get_position(figure))
        ax.imshow(photo)
        ax.set_axis_off()
        plots.name_axes(ax, ("", ""), title)
    plots.show(figure, alt, photo=True)


def show_colors(photo: np.ndarray, palette: np.ndarray | None = None, *, alt: str) -> None:
    """Show some pixels as points, each in its own colour, and a palette as stars."""
    pixels = np.random.default_rng(0).choice(photo.reshape(-1, 3), 2500)
    figure, axes = plots.panels(2, size=(3.4, 3.4))
    for ax, channel, name in zip(axes, (1, 2), ("green", "blue"), strict=True):
        ax.scatter(pixels[:, 0], pixels[:, channel], c=pixels / 255, s=6, linewidths=0)
        if palette is not None:
            spots = palette[:, 0], palette[:, channel]
            ax.scatter(*spots, c=palette / 255, s=260, marker="*", edgecolors="white", lw=3)
            ax.scatter(*spots, c=palette / 255, s=260, marker="*", edgecolors="black", lw=0.8)
        ax.set(xlim=(-10, 265), ylim=(-10, 265), aspect="equal", facecolor="#b8b8b8")
        plots.name_axes(ax, ("red", name))
    plots.show(figure, alt, photo=True)


def show_quality(curves: Mapping[str, Sequence[tuple[float, float]]], *, alt: str) -> None:
    """Show named curves of (bits per pixel, PSNR) pairs."""
    figure, (ax,) = plots.panels()
    for name, pairs in curves.items():
        bits, decibels = zip(*pairs, strict=True)
        plots.draw_curve(ax, decibels, bits, label=name, axis_names=("bits per pixel", "PSNR (dB)"))
    ax.set_ylim(bottom=ax.get_ylim()[0] - 6)  # room for the legend
    ax.legend(frameon=False, loc="lower right")
    plots.show(figure, alt)
