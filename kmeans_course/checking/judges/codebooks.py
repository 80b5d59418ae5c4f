"""Judging random codebooks, and the runs that start from them."""

from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case, Complaint, by_properties
from kmeans_course.checking.values import (
    alike,
    as_array,
    as_parts,
    require_close,
    tolerance_for,
)
from kmeans_course.checking.wording import naming_parts

RUN_NAMES = ("new_centroids", "group_labels", "E_iter", "iteration")
RUN_PARTS = tuple(f"`{name}`" for name in RUN_NAMES)
LONG_RUN = 10


@by_properties
def different_observations(case: Case, expected: None, codebooks: list[Any]) -> None:
    _rows_drawn(case, codebooks)


@by_properties
def not_all_equal(case: Case, expected: None, codebooks: list[Any]) -> None:
    _require_variety(_rows_drawn(case, codebooks))


@by_properties
def every_observation_drawn(case: Case, expected: None, codebooks: list[Any]) -> None:
    """For a case with so many calls that a right answer misses no row."""
    draws = _rows_drawn(case, codebooks)
    _require_variety(draws)
    rows = case.args["data"].to_numpy(float)
    if missed := sorted(set(_positions(rows, rows)).difference(*draws)):
        raise Complaint(
            f"missed {missed}",
            f"In {len(draws)} calls, the observation {rows[missed[0]].tolist()} was never drawn.",
        )


def _require_variety(draws: list[list[int]]) -> None:
    if all(draw == draws[0] for draw in draws):
        raise Complaint("same", f"{len(draws)} calls all returned the same codebook.")


def _rows_drawn(case: Case, codebooks: list[Any]) -> list[list[int]]:
    rows = case.args["data"].to_numpy(float)
    draws = [_positions(_shaped(codebook, case, "The result"), rows) for codebook in codebooks]
    for draw in draws:
        if len(set(draw)) < len(draw):
            raise Complaint("equal", f"One call returned equal centroids: {rows[draw].tolist()}.")
    return draws


def _shaped(codebook: Any, case: Case, what: str) -> np.ndarray:
    try:
        return as_array(codebook, (case.args["Q"], case.args["data"].shape[1]), what)
    except Complaint as complaint:
        if complaint.kind != "shape":
            raise
        # Each wrong shape points to a different mistake.
        raise Complaint(f"shape {np.shape(codebook)}", complaint.text) from None


def _positions(wanted: np.ndarray, rows: np.ndarray) -> list[int]:
    """Where each wanted row first stands in `rows`."""
    equal = (np.abs(wanted[:, None] - rows) <= tolerance_for(rows)).all(axis=2)
    if not (found := equal.any(axis=1)).all():
        raise Complaint("stranger", f"{wanted[~found][0].tolist()} is not a row of `data`.")
    return equal.argmax(axis=1).tolist()


@naming_parts(*RUN_NAMES)
def same_run(case: Case, expected: Any, received: Any) -> None:
    parts = as_parts(received, len(RUN_PARTS))
    errors, wanted = as_array(parts[2], what=RUN_PARTS[2]), len(expected[2])
    if errors.ndim == 1 and len(errors) != wanted:
        text = f"`E_iter` has length {len(errors)}, and should have {wanted}."
        if LONG_RUN <= len(errors) < wanted and alike(expected[2][: len(errors)], errors):
            # Wherever a cap cuts a run, the mistake is the same.
            raise Complaint("cut short", text, conclusive=True)
        raise Complaint("values", text)
    for what, right, found in zip(RUN_PARTS, expected, parts, strict=True):
        require_close(right, found, what)


@by_properties
@naming_parts(*RUN_NAMES)
def run_fits_the_call(case: Case, expected: None, received: Any) -> None:
    """Whatever its start, a run has Q centroids, a label per observation and an E per iteration."""
    centroids, labels, errors, iteration = as_parts(received, len(RUN_PARTS))
    _shaped(centroids, case, RUN_PARTS[0])
    as_array(labels, (len(case.args["data"]),), RUN_PARTS[1])
    as_array(errors, (int(as_array(iteration, (), RUN_PARTS[3])),), RUN_PARTS[2])
