"""Judging the plot of petal length against petal width."""

import itertools
import re
from contextlib import suppress

import numpy as np

from kmeans_course.checking.cases import AX, Case, Complaint, by_properties
from kmeans_course.checking.judges.cluster_plot import Axes, joins_points, points_in_place

PETALS, SEPALS = ("Petal_Length", "Petal_Width"), ("Sepal_Length", "Sepal_Width")
# Loose enough for abbreviations, "lenght" and French.
LENGTH, WIDTH, SEPAL = "len|long", "wid|wit?d|larg|breadth", "s[eé]pal"


@by_properties
def petals_in_place(case: Case, expected: None, axes: Axes) -> None:
    try:
        points_in_place(_as_points(case, PETALS), None, axes)
    except Complaint as complaint:
        if complaint.kind != "no point" or not (columns := _columns_drawn(case, axes)):
            raise
        kind, (x, y) = "sepals" if columns == SEPALS else "other columns", columns
        raise Complaint(kind, f"Your markers are at `{x}` across and `{y}` upwards.") from None
    if joins_points(_as_points(case, SEPALS), axes):
        raise Complaint("sepal line", "A line joins the flowers' sepal measurements.")


@by_properties
def petal_axes_labelled(case: Case, expected: None, axes: Axes) -> None:
    x, y = axes["xlabel"], axes["ylabel"]
    if not (x and y):
        raise Complaint("unlabelled", f"The {'y' if x else 'x'} axis of `ax` has no label.")
    if not (_names(x, LENGTH, WIDTH) and _names(y, WIDTH, LENGTH)):
        swapped = _names(x, WIDTH, LENGTH) and _names(y, LENGTH, WIDTH)
        raise Complaint(
            "labels swapped" if swapped else "labels",
            f"The axes are labelled {x!r} and {y!r}. They should name petal length (x) and "
            "petal width (y).",
        )


@by_properties
def petals_drawn(case: Case, expected: None, axes: Axes) -> None:
    petals_in_place(case, expected, axes)
    petal_axes_labelled(case, expected, axes)


def _columns_drawn(case: Case, axes: Axes) -> tuple[str, str] | None:
    for x, y in itertools.product(case.args["data"], repeat=2):
        with suppress(Complaint):
            points_in_place(_as_points(case, (x, y)), None, axes)
            return x, y
    return None


def _as_points(case: Case, columns: tuple[str, str]) -> Case:
    X = np.column_stack([case.args["data"][name] for name in columns])
    return Case("", {"X": X, "labels": None, "centers": X[:0], "ax": AX})


def _names(label: str, measurement: str, other: str) -> bool:
    words = label.lower()
    return bool(re.search(measurement, words)) and not re.search(f"{other}|{SEPAL}", words)
