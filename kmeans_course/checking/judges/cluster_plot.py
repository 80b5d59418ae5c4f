"""Judging a plot of clusters from the description of its axes."""

import itertools
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case, Complaint, by_properties

# Colours are compared by their largest difference in red, green or blue, each from 0 to 1.
SAME_COLOR = 0.005
NARROWEST_PALETTE = 0.1
# The boldest point needs this contrast. A usual colour has it down to an `alpha` of 0.1.
LEAST_CONTRAST = 0.06
# In points: over half the width of the axes.
WIDEST_MARK = 200
# On narrower data, a disc of a fixed and sensible radius can be that wide.
ORDINARY_SPAN = 8

Axes = dict[str, Any]


@by_properties
def points_in_place(case: Case, expected: None, axes: Axes) -> None:
    _require_legible(case, axes)
    X, _, centers, _ = case.args.values()
    if joins_points(case, axes):
        raise Complaint("joined", "Lines join the points to one another.")
    placed = _meets(case, axes["positions"], np.vstack([X, centers])).any(axis=1)
    for position, kind in zip(
        axes["positions"][~placed], np.array(axes["kinds"])[~placed], strict=True
    ):
        if kind == "marker":
            raise Complaint("stray", f"There is a marker at {_show(position)}, where none belongs.")


@by_properties
def one_color_each(case: Case, expected: None, axes: Axes) -> None:
    marks = _point_marks(case, axes)
    labels = case.args["labels"]
    complaint = _color_complaint(axes["colors"][marks], labels)
    # Outlines can tell the clusters apart, if the faces do not speak against them.
    is_plain = np.ptp(axes["colors"][marks], axis=0).max() <= SAME_COLOR
    if complaint and (not is_plain or _color_complaint(axes["outlines"][marks], labels)):
        raise complaint


@by_properties
def centers_stand_out(case: Case, expected: None, axes: Axes) -> None:
    looks = list(zip(axes["shapes"], axes["sizes"].round(2), strict=True))
    points_look = {looks[mark] for mark in _point_marks(case, axes)}
    on_centers = _meets(case, case.args["centers"], axes["positions"])
    for j, on_center in enumerate(on_centers):
        if not on_center.any():
            where = _show(case.args["centers"][j])
            kind = "one centre missing" if on_centers.any(axis=1).mean() >= 0.5 else "no centre"
            if _meets(case, case.args["centers"], axes["positions"][:, ::-1]).any(axis=1).all():
                kind = "centres swapped"
            raise Complaint(kind, f"Nothing can be seen at {where}, where centre {j} is.")
        if set(itertools.compress(looks, on_center)) <= points_look:
            raise Complaint("plain centre", f"Centre {j} has a point's marker and size.")


@by_properties
def clusters_drawn(case: Case, expected: None, axes: Axes) -> None:
    for judge in (one_color_each, centers_stand_out, points_in_place):
        judge(case, expected, axes)


def _require_legible(case: Case, axes: Axes) -> None:
    """Require that the points are neither all faint nor under a huge mark."""
    marks = _point_marks(case, axes)
    if axes["contrasts"][marks].max() < LEAST_CONTRAST:
        raise Complaint("faint", "The points are too faint to read. Raise `alpha`, or darken them.")
    is_lid = (axes["sizes"] > WIDEST_MARK) & (axes["opacities"] == 1)
    if is_lid[marks.max() :].any() and np.ptp(case.args["X"][:, :2], axis=0).max() >= ORDINARY_SPAN:
        raise Complaint("covered", "A solid mark is over half as wide as the plot, and hides it.")


def _meets(case: Case, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Which rows of `first` are drawn at the same place as which rows of `second`."""
    tolerance = 1e-4 * np.ptp(case.args["X"][:, :2])
    across, up = (np.abs(first[:, axis, None] - second[:, axis]) <= tolerance for axis in (0, 1))
    return across & up


def joins_points(case: Case, axes: Axes) -> bool:
    ends = [_meets(case, axes["segments"][:, end], case.args["X"]).any(axis=1) for end in (0, 1)]
    return bool((ends[0] & ends[1]).any())


def _point_marks(case: Case, axes: Axes) -> np.ndarray:
    """For each point, the topmost mark on it. Text counts only where there is nothing else."""
    X, positions = case.args["X"], axes["positions"]
    on_point = _meets(case, X, positions)
    rows = np.flatnonzero(~on_point.any(axis=1))
    missing = X[rows]
    if not len(missing):
        height = np.arange(1, len(positions) + 1)
        return (on_point * (height + len(height) * (np.array(axes["kinds"]) != "text"))).argmax(1)
    text = f"Nothing can be seen at {_show(missing[0])}, where the point in row {rows[0]} is."
    text += " Every other point is drawn." * (len(rows) == 1 < len(X))
    if _meets(case, missing, axes["unseen"]).any(axis=1).all():
        reasons = "Its marker is outside the axes' limits, or has no size or colour."
        raise Complaint("unseen", f"{text} {reasons}")
    if _meets(case, X, axes["segments"].reshape(-1, 2)).any():
        kind = "joined" if joins_points(case, axes) else "line alone"
        raise Complaint(kind, f"{text} A line alone does not mark a point.")
    if not len(positions):
        raise Complaint("empty", "Nothing can be seen on `ax`.")
    if _meets(case, X, positions[:, ::-1]).any(axis=1).all():
        raise Complaint("swapped", text)
    in_place = _meets(case, positions, np.vstack([X, case.args["centers"]])).any(axis=1).all()
    if in_place and len(missing) < len(X):
        raise Complaint("left out", f"{text} Points missing: {len(missing)} of {len(X)}.")
    if (labels := case.args["labels"]) is not None and len(missing) < len(X):
        lost = np.unique(labels[~on_point.any(axis=1)])
        if len(lost) == 1 and len(missing) == np.sum(labels == lost[0]):
            text += f" No point of cluster {lost[0]} is drawn, and all the others are."
    raise Complaint("no point", text)


def _color_complaint(colors: np.ndarray, labels: np.ndarray) -> Complaint | None:
    palette = {j: colors[labels == j] for j in np.unique(labels)}
    for j, own in palette.items():
        if np.ptp(own, axis=0).max() > SAME_COLOR:
            return Complaint("mixed", f"The points of cluster {j} differ in colour.")
    if len(palette) > 1 and np.ptp(colors, axis=0).max() < NARROWEST_PALETTE:
        return Complaint("one colour", "All the clusters look the same colour.")
    for first, second in itertools.combinations(palette, 2):
        if np.abs(palette[first][0] - palette[second][0]).max() <= SAME_COLOR:
            return Complaint("shared", f"Clusters {first} and {second} have the same colour.")
    return None


def _show(position: np.ndarray) -> str:
    return f"({position[0]:.8g}, {position[1]:.8g})"
