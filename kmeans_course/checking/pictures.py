"""Drawings that `check` shows under a failed example."""

import io
import warnings
from contextlib import redirect_stdout
from copy import deepcopy
from typing import Any

import numpy as np

from kmeans_course.checking.axes import spare_axes
from kmeans_course.checking.cases import AX, Complaint, Function
from kmeans_course.checking.diagnosis import Finding
from kmeans_course.checking.values import alike, as_array


def expected_beside_received(finding: Finding, answer: Function) -> None:
    """Draw the labels or centres of a two-dimensional example, if those are what is wrong.

    The first argument holds the points. Labels and centres are known by their shapes, so n, k and
    2 must differ. Whichever the result lacks is taken from the other arguments.
    """
    from kmeans_course import plots

    X, *others = finding.example.case.args.values()
    X = as_array(X)
    if X.ndim != 2 or X.shape[1] != 2:
        return
    given = _labels_and_centers(tuple(others), len(X))
    expected = _labels_and_centers(finding.example.expected.value, len(X))
    received = _labels_and_centers(finding.outcome.value, len(X))
    if expected.keys() != received.keys() or all(alike(expected[k], received[k]) for k in expected):
        return
    frames = [
        (title, (given | parts).get("labels"), (given | parts).get("centers"))
        for title, parts in (("expected", expected), ("received", received))
    ]
    alt = "The example's points and centres: as expected on the left, as received on the right."
    plots.show_frames(X, frames, alt=alt)


def _labels_and_centers(value: Any, n: int) -> dict[str, Any]:
    """The first part of `value` that can be drawn as labels, and the first as centres."""
    found: dict[str, Any] = {}
    for part in value if isinstance(value, tuple) else [value]:
        try:
            array = as_array(part)
        except Complaint:
            continue
        if array.shape == (n,) and np.isin(array, np.arange(-1, n + 1)).all():
            found.setdefault("labels", array)
        elif array.ndim == 2 and array.shape[1] == 2 and array.size:
            found.setdefault("centers", array)
    return found


def own_plot(finding: Finding, answer: Function) -> None:
    """Show what a plotting answer draws on the failed example."""
    from kmeans_course import plots

    args = finding.example.case.args.values()
    with spare_axes() as ax:
        ax.figure.set_size_inches(4.6, 3.4)
        ax.figure.subplots_adjust(left=0.16, bottom=0.16)
        # `check` has shown what the answer prints already.
        with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            answer(*(ax if isinstance(arg, str) and arg == AX else deepcopy(arg) for arg in args))
        ax.set_title("what your function drew on ax")
        plots.show(ax.figure, "The axes as your function left them, on the example above.")
