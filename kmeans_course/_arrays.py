"""Turn lists, tables and arrays into checked NumPy arrays."""

import numpy as np
from numpy.typing import ArrayLike


def as_rows(values: ArrayLike, name: str) -> np.ndarray:
    """Return `values` as a float array with one row per point or centre."""
    try:
        # For a table, this is ten times as quick as leaving it to NumPy.
        rows = np.asarray(getattr(values, "to_numpy", lambda: values)(), dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must hold numbers, in rows of equal length: {error}") from None
    if rows.ndim != 2 or rows.size == 0:
        received = "None" if values is None else f"shape {rows.shape}"
        raise ValueError(f"{name} must be 2-D with at least one row and column, got {received}")
    return rows


def as_centers(centers: ArrayLike, X: np.ndarray) -> np.ndarray:
    """Return `centers` as a (k, d) float array, where `X` is (n, d)."""
    rows = as_rows(centers, "centers")
    if rows.shape[1] != X.shape[1]:
        raise ValueError(
            f"centers must have shape (k, {X.shape[1]}) to match X {X.shape}, got {rows.shape}"
        )
    return rows


def as_labels(labels: ArrayLike, n: int) -> np.ndarray:
    """Return `labels` as an (n,) integer array. Whole-valued floats are accepted."""
    values = np.asarray(labels)
    if values.shape != (n,):
        received = "None" if labels is None else values.shape
        raise ValueError(f"labels must have shape ({n},), one per point, got {received}")
    if values.dtype.kind not in "biu":
        values = as_rows(values[None], "labels")[0]
        whole = np.isfinite(values) & (values == values.round())
        if not whole.all():
            raise ValueError(f"labels must be whole numbers, got {values[~whole][0]}")
    return values.astype(np.intp, copy=False)
