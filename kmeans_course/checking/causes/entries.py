"""The history of the wrong entries of a result: which line set them, or spoiled them."""

import functools
import itertools
import operator
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from kmeans_course.checking.causes.forms import as_numbers
from kmeans_course.checking.causes.results import wrong_parts
from kmeans_course.checking.causes.slicing import further, lines_behind_line, written_by
from kmeans_course.checking.causes.source import Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.values import is_pandas, tolerance_for

UNSET = sentence("Some entries of your result keep the value that they start with, and should not.")
SPOILED = sentence("One line of your code changes entries that were right.")
ROWS = sentence("Your code does not keep the right rows of the table.")
MOST_EVENTS = 2000
# The name under which the returned value is watched.
_RETURNED = "return"
# It fits any type of array but bool.
_MARK = 77


class State(NamedTuple):
    """What a variable holds after a line."""

    line: int
    name: str
    value: Any


def wrong_entries(trial: Trial) -> Cause | None:
    """Follow the entries that end up wrong, from the line that makes their array or table."""
    right, found = trial.first.example.expected.value, trial.first.outcome.value
    if is_pandas(right) and is_pandas(found) and right.ndim == found.ndim == 2:
        if len(right) != len(found):
            return _wrong_rows(trial, right, found)
        tables = [one for one in _states(trial) if _is_like(one.value, right)]
        cells = [one._replace(value=one.value[right.columns].to_numpy()) for one in tables]
        return _history(trial, cells, right.to_numpy(), list(right.columns))
    for pair in wrong_parts(trial)[:1]:
        arrays = [one._replace(value=as_numbers(one.value)) for one in _states(trial)]
        arrays = [one for one in arrays if np.shape(one.value) == pair.right.shape != ()]
        for name in sorted({one.name for one in arrays} - {_RETURNED}):
            own = [one for one in arrays if one.name == name]
            if _same(own[-1].value, pair.found).all():
                return _history(trial, own, pair.right, [])
    return None


def _history(
    trial: Trial, states: list[State], right: np.ndarray, columns: list[Any]
) -> Cause | None:
    if len(states) < 2 or not (wrong := ~_same(states[-1].value, right)).any():
        return None
    source, place = trial.sources[0], tuple(np.argwhere(wrong)[0].tolist())
    name = f"`{states[0].name}{list(place)}`"
    name = f"{columns[place[1]]!r} in row {place[0]}" if columns else name
    first, last, wanted = (_show(one[place]) for one in (states[0].value, states[-1].value, right))
    changes = [
        (before, after)
        for before, after in itertools.pairwise(states)
        if not _same(before.value, after.value)[wrong].all()
    ]
    is_filled = not _same(states[0].value, states[-1].value).all()
    if is_filled and not (changes or columns) and _is_never_set(trial, states[0], place):
        words = (
            f"On the example below, {name} is {first} after line {states[0].line}, and no later "
            f"line sets it. It should end as {wanted}."
        )
        lines = {one.line for one in states}
        return Cause(UNSET, f"{words}\n{_quote(source, lines)}{_behind(source, lines)}")
    was_right = [n for n, (one, _) in enumerate(changes) if _same(one.value, right)[wrong].all()]
    spoiling = {after.line for _, after in changes[was_right[-1] :]} if was_right else set()
    # What `np.empty` holds is right only by chance.
    if len(spoiling) == 1 and "empty" not in source.lines[states[0].line - 1]:
        quoted, (line,) = _quote(source, spoiling), spoiling
        words = f"line {line} changes {name} from {wanted}, which is right, to {last}"
        return Cause(
            SPOILED, f"{quoted}\nOn the example below, {words}.{_behind(source, spoiling)}"
        )
    return None


def _quote(source: Source, lines: set[int]) -> str:
    return source.quote_all(_with_heads(source, lines))


def _behind(source: Source, lines: set[int]) -> str:
    quoted = _with_heads(source, lines)
    return further({one for line in quoted for one in lines_behind_line(source, line)} - quoted)


def _with_heads(source: Source, lines: set[int]) -> set[int]:
    """Add to some lines the loops and the tests around them, which decide what they set."""
    heads = {
        holder.lineno
        for holder, block in source.blocks()
        if any(block[0].lineno <= line <= block[-1].end_lineno for line in lines)
    }
    return (lines | heads) - {source.tree.lineno}


def _is_never_set(trial: Trial, start: State, place: tuple[int, ...]) -> bool:
    """Whether a mark that is put into the new array is still there when the answer returns."""
    marked: list[Any] = []

    def mark(frame: FrameType, event: str, value: Any) -> None:
        is_own = frame.f_code is trial.sources[0].function.__code__
        if is_own and not marked and frame.f_lineno > start.line and start.name in frame.f_locals:
            marked.append(
                functools.reduce(operator.getitem, place[:-1], frame.f_locals[start.name])
            )
            marked[0][place[-1]] = _MARK

    trial.run(trial.first.example, mark)
    return bool(marked) and marked[0][place[-1]] == _MARK


def _wrong_rows(trial: Trial, right: Any, found: Any) -> Cause | None:
    """Find the line from which on a table has as many rows as the result."""
    tables = [one for one in _states(trial) if _is_like(one.value, right, any_length=True)]
    final = list(itertools.takewhile(lambda one: len(one.value) == len(found), tables[::-1]))
    given = [one for one in trial.first.example.case.args.values() if is_pandas(one)]
    if not (final and given and _is_like(given[0], right, any_length=True)):
        return None
    earlier = [given[0], *(one.value for one in tables[: -len(final)])][-1]
    quoted = trial.sources[0].quote_all([final[-1].line])
    words = f"On the example below, that leaves {len(found)} of {len(earlier)} rows."
    return Cause(ROWS, f"{quoted}\n{words} There should be {len(right)}.")


@functools.lru_cache(maxsize=1)
def _states(trial: Trial) -> list[State]:
    """Return a copy of each variable after each line of the answer that may have changed it."""
    source, states, line = trial.sources[0], list[State](), 0
    simple = (node for _, block in source.blocks() for node in block if hasattr(node, "value"))
    starts = {n: node for node in simple for n in range(node.lineno, node.end_lineno + 1)}

    def note(frame: FrameType, event: str, value: Any) -> None:
        nonlocal line
        if frame.f_code is not source.function.__code__ or len(states) > MOST_EVENTS:
            return
        if statement := starts.get(line):
            values = {n: frame.f_locals[n] for n in written_by(statement) & frame.f_locals.keys()}
            for name, one in ({_RETURNED: value} if event == "return" else values).items():
                with suppress(TypeError, ValueError):
                    copy = one.copy() if is_pandas(one) else np.array(one)
                    states.append(State(statement.lineno, name, copy))
        line = frame.f_lineno

    trial.run(trial.first.example, note)
    return states


def _is_like(value: Any, table: Any, any_length: bool = False) -> bool:
    has_columns = is_pandas(value) and value.ndim == 2 and set(value) >= set(table)
    return has_columns and (any_length or len(value) == len(table))


def _same(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    if object in (first.dtype, second.dtype):
        return (first == second) | ((first != first) & (second != second))
    return np.isclose(first, second, rtol=0, atol=tolerance_for(second), equal_nan=True)


def _show(value: Any) -> str:
    return repr(value) if isinstance(value, str) else f"{value:.6g}"
