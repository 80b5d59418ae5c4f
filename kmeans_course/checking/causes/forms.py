"""Matching a step's values with those that pass a tap.

A loop may work a step out piece by piece, along its axes in any order, so both sides are compared
as one row of numbers.
"""

import functools
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np

from kmeans_course.checking.diagnosis import Step
from kmeans_course.checking.values import is_pandas, tolerance_for

# A step whose name ends like this has one entry for each turn, however many an answer makes.
EACH_TURN = "in each iteration"
# One whose name ends like this could have other values too, so that it is never to blame.
FREE_SHIFT = "to shift by"
MOST_VALUES = 400
_NUMERIC = (np.ndarray, list, tuple, int, float, np.number, np.bool_)


class Fit(IntEnum):
    NONE, EXACT, BY_TURN, REPEATED, OTHER_LENGTH = range(5)


class Row:
    """Numbers that are compared with many others."""

    def __init__(self, values: np.ndarray) -> None:
        self.values, self.nonzero = values.astype(float), int(np.count_nonzero(values))

    def agrees(self, other: "Row") -> np.ndarray:
        return abs(other.values - self.values) <= self._tolerance

    def correlation(self, other: "Row") -> float:
        """Return 0 for a few values, which soon rise together by chance."""
        return float(self.direction @ other.direction) if len(other.values) > 3 else 0

    @functools.cached_property
    def direction(self) -> np.ndarray:
        """The product of two of these is their correlation."""
        centered = self.values - self.values.sum() / len(self.values)
        return centered / np.sqrt(centered @ centered)

    @functools.cached_property
    def _tolerance(self) -> float:
        return tolerance_for(self.values)


class Stream:
    """All that passed one tap in one call."""

    def __init__(self, pieces: list[np.ndarray]) -> None:
        self.pieces, self.first = pieces, pieces[0]
        self.size = sum(piece.size for piece in pieces)

    @functools.cached_property
    def values(self) -> np.ndarray:
        return np.concatenate([piece.ravel() for piece in self.pieces])

    @functools.cached_property
    def row(self) -> Row:
        return Row(self.values)


@dataclass(frozen=True, eq=False)
class Form:
    """One way in which a step's values can pass a tap."""

    step: Step
    axes: tuple[int, ...]
    is_opposite: bool
    # `np.repeat` or `np.tile`, for a tap that has each value several times.
    spread: Any = None
    _known: dict[tuple[int, int], Row] = field(default_factory=dict)

    @functools.cached_property
    def is_by_turn(self) -> bool:
        return self.step.name.endswith(EACH_TURN)

    @property
    def is_transposed(self) -> bool:
        return list(self.axes) != sorted(self.axes)

    def has(self, number: int) -> bool:
        values = self.step.values[number]
        return values is not None and values.ndim == len(self.axes) and values.size > 0

    def fit(self, number: int, stream: Stream | None) -> Fit:
        if not (stream and stream.size and self.has(number)):
            return Fit.NONE
        values, first = self.step.values[number], stream.first
        # True and False in place of counts is a mistake; any other mix is a coincidence.
        if (values.dtype == bool) != (first.dtype == bool) and (
            first.ndim < 2 or values.dtype.kind != "i"
        ):
            return Fit.NONE
        if self.is_by_turn:
            return Fit.BY_TURN if first.shape == values.shape[1:] else Fit.NONE
        if self.spread:
            is_many = len(stream.pieces) > 1 or first.ndim > 1
            return Fit.REPEATED if is_many and stream.size % values.size == 0 else Fit.NONE
        if stream.size == values.size:
            return Fit.EXACT
        return (
            Fit.OTHER_LENGTH if len(stream.pieces) == first.ndim == values.ndim == 1 else Fit.NONE
        )

    def values(self, number: int, stream: Stream) -> np.ndarray:
        values = self.step.values[number].transpose(self.axes)
        values = ~values if self.is_opposite else values
        return self.spread(values, stream.size // values.size) if self.spread else values

    def beside(self, number: int, stream: Stream | None) -> tuple[np.ndarray, np.ndarray] | None:
        """Return the right values and the stream's, in one shape where that can be."""
        if not (stream and self.fit(number, stream)):
            return None
        right = self.values(number, stream)
        if self.is_by_turn:
            pieces = itertools.takewhile(lambda one: one.shape == stream.first.shape, stream.pieces)
            return right, np.array(list(pieces))
        if len(stream.pieces) > 1:
            return right, stream.values.reshape(right.shape)
        return right.reshape(
            stream.first.shape
        ) if right.size == stream.size else right, stream.first

    def is_in(self, number: int, stream: Stream | None) -> bool:
        """Whether the stream holds just these values, in as many turns as both have."""
        if not stream or self.fit(number, stream) in (Fit.NONE, Fit.OTHER_LENGTH):
            return False
        if self.is_by_turn and len(stream.pieces) < min(2, len(self.step.values[number])):
            return False
        right, own = self._rows(number, stream)
        return bool(right.agrees(own).all())

    def is_misshapen(self, number: int, stream: Stream) -> bool:
        """Whether the stream is one array with as many axes as the step, but other lengths."""
        right, own = self.values(number, stream).squeeze(), stream.first.squeeze()
        is_whole = len(stream.pieces) == 1 and not self.is_by_turn
        return is_whole and right.ndim == own.ndim and right.shape != own.shape

    def resembles(self, number: int, stream: Stream) -> bool:
        """Whether the stream looks meant for these values: many agree, or they rise together."""
        if not self.fit(number, stream):
            return False
        right, own = self._rows(number, stream)
        if right.correlation(own) ** 2 > 0.8:
            return True
        return 2 * int(np.count_nonzero(right.values[right.agrees(own)])) >= max(right.nonzero, 1)

    def correlation(self, number: int, stream: Stream) -> float:
        """How closely the stream rises and falls with these values; 0 if it does not fit them."""
        return Row.correlation(*self._rows(number, stream)) if self.fit(number, stream) else 0

    def first_wrong_turn(self, number: int, stream: Stream) -> int:
        """Return the number of turns that are right. What is not by turn counts as the first."""
        if not self.is_by_turn:
            return 0
        right, own = self._rows(number, stream)
        return int(np.append(right.agrees(own), False).argmin()) // stream.first.size

    def _rows(self, number: int, stream: Stream) -> tuple[Row, Row]:
        """Return the right values and the stream's, cut to the same length."""
        if (key := (number, stream.size)) not in self._known:
            self._known[key] = Row(self.values(number, stream).ravel()[: stream.size])
        right = self._known[key]
        is_whole = len(right.values) == stream.size
        return right, stream.row if is_whole else Row(stream.values[: len(right.values)])

    def feed(self, number: int, stream: Stream) -> Callable[[Any], Any]:
        """Return a function that replaces each piece by the next right values, while any last."""
        values, used = self.values(number, stream).ravel(), 0
        is_whole = self.fit(number, stream) == Fit.OTHER_LENGTH

        def replace(piece: Any) -> Any:
            nonlocal used
            if (own := as_numbers(piece)) is None:
                return piece
            if is_whole:
                return _like(piece, values.copy())
            part, used = values[used : used + own.size], used + own.size
            return _like(piece, part.reshape(own.shape).copy()) if part.size == own.size else piece

        return replace


def forms_of(step: Step, number: int) -> Iterator[Form]:
    """Yield the forms of a step that has values on that example."""
    if (values := step.values[number]) is None:
        return
    for is_opposite in (False, True)[: 1 + (values.dtype == bool)]:
        for axes in itertools.permutations(range(values.ndim)):
            yield (form := Form(step, axes, is_opposite))
            if form.is_by_turn:
                break
            if values.ndim == 1:
                yield from (Form(step, axes, is_opposite, how) for how in (np.repeat, np.tile))


def as_numbers(value: Any) -> np.ndarray | None:
    """Return a copy of a value as an array, if it is a few numbers."""
    if is_pandas(value):
        value = value.to_numpy()
    elif not isinstance(value, _NUMERIC):
        return None
    try:
        array = np.array(value)
    except (ValueError, TypeError):
        return None
    return array if array.dtype.kind in "biuf" and array.size <= MOST_VALUES else None


def _like(value: Any, new: np.ndarray) -> Any:
    """Return `new` in the container that `value` has."""
    if is_pandas(value):
        return type(value)(new, *value.axes) if value.shape == new.shape else type(value)(new)
    if isinstance(value, list | tuple):
        return type(value)(new if value and isinstance(value[0], np.ndarray) else new.tolist())
    if isinstance(value, np.ndarray):
        return new
    return new[()] if isinstance(value, np.generic) else new.item()
