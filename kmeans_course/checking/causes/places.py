"""Where a result is wrong: which part, rows or step, and what the wrong places have in common."""

import ast
import functools
import itertools
import re
from collections.abc import Callable, Iterator, Sized
from types import FrameType
from typing import Any

import numpy as np

from kmeans_course.checking.causes.results import SIZES, Pair, parts, wrong_parts
from kmeans_course.checking.causes.slicing import (
    MOST_LINES,
    further,
    lines_ending,
    lines_into,
    lines_of_result,
    origin,
)
from kmeans_course.checking.causes.source import LOOPS, Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.values import alike, is_pandas, tolerance_for

NOT_A_NUMBER = sentence(
    "Your code makes NaN, which stands for 'not a number'. It can come from 0 / 0, from 0 times "
    "infinity, from the mean of no values, from the root or the logarithm of a negative number, or "
    "from combining two pandas objects of which one lacks a label of the other."
)
SHAPE = sentence("Your result has the wrong shape.")
SOME_ROWS = sentence("Only some of your result is wrong.")
LATER_STEP = sentence("Your results are right at first, and go wrong in a later iteration.")
FIRST_STEP = sentence(
    "Your loop goes wrong in its very first iteration. Check its steps one by one."
)
ONE_PART = sentence("One part of your result is wrong.")
PARTS = sentence("Your function does not return the right number of things.")
TYPE = sentence("Your function returns the wrong type of thing.")
RULE = sentence("Your result breaks one of the exercise's rules.")
SPECIAL_CASE = sentence("Your function is right on most inputs, but not in a special case.")

# Lists with one entry for each iteration, by the name of the part.
_STEPS = ("`history`", "`E_iter`")


def _members(pair: Pair) -> np.ndarray:
    """Return, for each row of the result, the number of points in the cluster that it is about."""
    counts = np.bincount(pair.labels, minlength=pair.sizes.get("k", 0))
    return counts if len(pair.right) == len(counts) else counts[pair.labels]


def _unmoved(pair: Pair) -> np.ndarray:
    """Return which rows of the right result equal those of the argument that it is named after."""
    given = pair.args[pair.name.strip("`")].reshape(pair.right.shape)
    return (given == pair.right).reshape(len(given), -1).all(axis=1)


# Which rows or columns are wrong: along which axis, as a mask of the positions, and in words.
TRAITS: list[tuple[int, Callable[[Pair, np.ndarray], Any], str]] = [
    (0, lambda pair, at: _members(pair) == 0, "only for the clusters that have no points"),
    (0, lambda pair, at: _members(pair) == 1, "only where a cluster has exactly one point"),
    (0, lambda pair, at: at == at[-1], "only in its last row"),
    (0, lambda pair, at: at == 0, "only in its first row"),
    (1, lambda pair, at: at == at[-1], "only in its last column"),
    (1, lambda pair, at: at == 0, "only in its first column"),
    (0, lambda pair, at: _unmoved(pair), "only in the rows that should stay as they were given"),
    (0, lambda pair, at: _members(pair) > 2, "only where a cluster has more than two points"),
    (0, lambda pair, at: at > 0, "in every row but the first"),
    (0, lambda pair, at: at < at[-1], "in every row but the last"),
    (1, lambda pair, at: at > 0, "in every column but the first"),
    (1, lambda pair, at: at < at[-1], "in every column but the last"),
]


def first_nan(trial: Trial) -> Cause | None:
    """Find the line after which a variable first holds NaN."""
    if not any(_has_nan(found) for *_, found in parts(trial.first)):
        return None
    places: list[tuple[Source, int]] = []
    found = ""

    def look(frame: FrameType, event: str, value: Any) -> None:
        nonlocal found
        for source in () if found else trial.sources:
            if source.holds(frame, frame.f_lineno):
                values = [*frame.f_locals.values(), value if event == "return" else None]
                if places and any(map(_has_nan, values)):
                    found = _nan_at(*places[-1])
                places.append((source, frame.f_lineno))

    trial.run(trial.first.example, look)
    return Cause(NOT_A_NUMBER, found)


def _nan_at(source: Source, line: int) -> str:
    values = (
        node.value
        for node in source.nodes
        if node.lineno == line
        and isinstance(node, ast.Assign | ast.AugAssign | ast.Return | ast.Expr)
    )
    earlier = "".join(origin(source, value) for value in itertools.islice(filter(None, values), 1))
    return f"{source.quote(line)}\nThe first NaN appears there.{earlier}"


def _has_nan(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return any(map(_has_nan, value))
    array = np.asarray(value if isinstance(value, np.ndarray | float) or is_pandas(value) else 0)
    return array.dtype.kind == "f" and bool(np.isnan(array).any())


def wrong_shape(trial: Trial) -> Cause | None:
    """Say both shapes in terms of n, k and d, where every example agrees on those."""
    pairs = wrong_parts(trial)
    if not pairs or pairs[0].right.shape == pairs[0].found.shape or _has_steps(trial, pairs[0]):
        return None
    pairs = [pair for pair in pairs if pair.found.ndim == pairs[0].found.ndim]
    found, right = (_in_letters(pairs, side) for side in ("found", "right"))
    used = [f"{letter} {SIZES[letter]}" for letter in SIZES if letter in found + right]

    def words(axes: list[str]) -> str:
        return (
            f"an array of shape ({', '.join(axes)}{',' * (len(axes) == 1)})"
            if axes
            else "one number"
        )

    given = f"With {' and '.join(used)}" if used else "On the example below"
    return Cause(SHAPE, f"{given}, {pairs[0].name} is {words(found)}. It should be {words(right)}.")


def _in_letters(pairs: list[Pair], side: str) -> list[str]:
    shapes = [getattr(pair, side).shape for pair in pairs]
    axes = []
    for lengths in zip(*shapes, strict=False):
        fitting = [k for k in SIZES if lengths == tuple(pair.sizes.get(k) for pair in pairs)]
        axes.append(
            fitting[0]
            if len(fitting) == 1 and len(pairs) > 2 and (side == "right" or len(set(lengths)) > 2)
            else str(lengths[0])
        )
    return axes


def _has_steps(trial: Trial, pair: Pair) -> bool:
    is_list = pair.name == "your result" and "max_iter" in trial.visible.needed
    is_record = pair.name in _STEPS or is_list
    return _has_a_start(pair) and is_record and pair.found.ndim == pair.right.ndim


def _has_a_start(pair: Pair) -> bool:
    """With no start among the arguments, a list of iterations is that of another function."""
    return "centers" in pair.args or "centroids" in pair.args


def wrong_iteration(trial: Trial) -> Cause | None:
    """Find the first iteration that differs, in a list with one entry for each."""
    pairs = wrong_parts(trial)
    if not pairs or not _has_steps(trial, first := pairs[0]) or not len(first.found):
        return None
    agreed = [alike(*entries) for entries in zip(first.right, first.found, strict=False)]
    if all(agreed):
        words = f"{first.name} has length {len(first.found)}, not {len(first.right)}"
        return Cause(LATER_STEP, f"On the example below, {words}.")
    step = agreed.index(False)
    every = (part for finding in trial.failures for part in parts(finding)[:1])
    if first.name in _STEPS and all(alike(right, found) for _, right, found in every):
        # The loop reaches the right end, so it is only the record of it that is wrong.
        return wrong_part(trial)
    if step:
        words = f"{first.name} is right for {step} iteration{'s' * (step > 1)}, and then differs"
        return Cause(LATER_STEP, f"On the example below, {words}.")
    return Cause(FIRST_STEP, f"On the example below, the first entry of {first.name} differs.")


@functools.lru_cache(maxsize=1)
def ending_lines(trial: Trial) -> set[int]:
    """Return the lines that end the loop, if its list of turns is right as far as both lists go."""
    source, pairs = trial.sources[0], wrong_parts(trial)
    loops: list[Any] = [node for node in source.tree.body if isinstance(node, LOOPS)]
    if not (loops and pairs and _has_a_start(pairs[0])):
        return set()
    names = (*_STEPS, pairs[0].name) if _has_steps(trial, pairs[0]) else _STEPS
    if not any(_ends_apart(*both) for name, *both in parts(trial.first) if name in names):
        return set()
    # A list can also be too long or too short after the right number of turns.
    numbers = (*trial.passed[:1], trial.failed[0])
    spare = {one for number in numbers for one in _spare_entries(trial, number, names, loops[0])}
    if len(spare) > 1 or max(map(abs, spare), default=0) > 2:
        return set()
    by_default = {source.tree.lineno} if len(pairs[0].args) < len(source.parameters) else set()
    # A slice after the loop can cut the list too.
    cuts = (n for n in source.nodes if isinstance(n, ast.Slice) and n.lineno > loops[0].end_lineno)
    return lines_ending(source, loops[0], depth=2) | by_default | {node.lineno for node in cuts}


def _spare_entries(trial: Trial, number: int, names: tuple[str, ...], loop: Any) -> list[int]:
    """Return by how much the list of turns outnumbers the turns; nothing, for a very long run."""
    turns = 0

    def count(frame: FrameType, event: str, value: Any) -> None:
        nonlocal turns
        is_own = frame.f_code is trial.sources[0].function.__code__
        turns += event == "line" and is_own and frame.f_lineno == loop.body[0].lineno

    finding = trial.run(trial.visible.examples[number], count, trial.seconds / 5)
    return [len(found) - turns for name, _, found in parts(finding) if name in names]


def _ends_apart(right: Any, found: Any) -> bool:
    is_other_length = isinstance(found, Sized) and 0 < len(found) != len(right)
    return is_other_length and all(map(alike, right, found))


def lines_behind(trial: Trial) -> str:
    """Quote the lines that end a loop too soon or too late, or those of a wrong part."""
    if not (trial.sources and (pairs := wrong_parts(trial))):
        return ""
    if lines := ending_lines(trial):
        source = trial.sources[0]
        loop = next(node for node in source.tree.body if isinstance(node, LOOPS))
        # The list is as short or long as the loop only if each turn adds one entry to it.
        behind = lines_ending(source, loop, depth=99, most=999) | lines_of_result(source)
        quoted = source.quote_all(lines)
        return f"\n{quoted}\nThat decides when the loop ends.{further(behind - lines)}"
    names, name = [name for name, *_ in parts(trial.first)], pairs[0].name
    is_record = _has_steps(trial, pairs[0])
    is_misshapen = pairs[0].right.shape != pairs[0].found.shape
    if len(names) > 1 or is_record or is_misshapen:
        return _lines_of_part(trial, name, names.index(name))
    return ""


def wrong_rows(trial: Trial) -> Cause | None:
    """Find what the wrong rows or columns have in common, on every failed example."""
    pairs = wrong_parts(trial)
    if not pairs or any(p.right.shape != p.found.shape or not p.right.ndim for p in pairs):
        return None
    for axis, trait, words in TRAITS:
        try:
            masks = [
                (_wrong_along(p, axis), trait(p, np.arange(p.right.shape[axis]))) for p in pairs
            ]
            # Two examples must bear the words out exactly, and none may speak against them.
            exact = sum(np.array_equal(*both) and not both[0].all() for both in masks)
            if exact >= min(2, len(pairs) + (axis or "cluster" not in words)) and not any(
                (wrong & ~marked).any() for wrong, marked in masks
            ):
                return Cause(
                    SOME_ROWS, f"On every failed example, {pairs[0].name} is wrong {words}."
                )
        except (LookupError, ValueError):
            continue
    return None


def _wrong_along(pair: Pair, axis: int) -> np.ndarray:
    wrong = ~np.isclose(pair.found, pair.right, rtol=0, atol=tolerance_for(pair.right))
    return np.moveaxis(wrong, axis, 0).reshape(wrong.shape[axis], -1).any(axis=1)


def wrong_part(trial: Trial) -> Cause | None:
    """Say which parts of a result are right, and where the first wrong one is worked out."""
    every = [parts(finding) for finding in trial.failures]
    names = [name for name, *_ in every[0]]
    # A second mistake may spoil the other parts on later examples.
    for where, shown in (("every example", every), ("the example below", every[:1])):
        wrong = {name for one in shown for name, right, found in one if not alike(right, found)}
        if all(shown) and 0 < len(wrong) < len(names):
            others = [name for name in names if name not in wrong]
            right = _listing(others) if len(others) <= 3 else "the other columns"
            mistaken = [name for name in names if name in wrong]
            words = f"On {where} you get {right} right. The mistake is in {_listing(mistaken)}."
            line = _lines_of_part(trial, mistaken[0], names.index(mistaken[0]))
            return Cause(ONE_PART, words + line)
    return None


def _listing(names: list[str]) -> str:
    *first, last = names
    return f"{', '.join(first)} and {last}" if first else last


def _lines_of_part(trial: Trial, name: str, place: int) -> str:
    """Quote the lines that go into a part of the result, if they are few."""
    for source in trial.sources[:1]:
        last: Any = source.tree.body[-1]
        values = getattr(getattr(last, "value", None), "elts", [])[place : place + 1]
        values = [last.value] if name == "your result" and isinstance(last, ast.Return) else values
        # A column of the input can be changed by any line that handles the whole table.
        if name.startswith("the column ") and not _is_given(trial, name):
            values = list(_columns_named(source.nodes, name.removeprefix("the column ")))
        # What is stored more than once also depends on the tests around it.
        lines = lines_into(source, *values) if len(values) == 1 else set()
        if 0 < len(lines) <= MOST_LINES:
            # Every part passes through the last line.
            return f"\n{source.quote_all(lines | {last.lineno})}"
    return ""


def _is_given(trial: Trial, name: str) -> bool:
    tables = filter(is_pandas, trial.first.example.case.args.values())
    return any(name == f"the column {column!r}" for table in tables for column in table)


def _columns_named(nodes: list[Any], quoted: str) -> Iterator[Any]:
    """Yield each value that is stored under a name, in a table, a dictionary or a call."""
    for node in nodes:
        match node:
            case ast.Assign([ast.Subscript(_, index)], value) | ast.AugAssign(
                ast.Subscript(_, index), _, value
            ):
                index = index.elts[-1] if isinstance(index, ast.Tuple) else index
                yield from [value] * (quoted in re.split(r"[][, ]", ast.unparse(index)))
            case ast.Dict(keys, values):
                pairs = zip(keys, values, strict=True)
                yield from (value for key, value in pairs if key and ast.unparse(key) == quoted)
            case ast.Call(_, _, keywords):
                yield from (keyword.value for keyword in keywords if repr(keyword.arg) == quoted)


def wrong_form(trial: Trial) -> Cause | None:
    """Say what came back in place of a tuple."""
    complaint, found = trial.first.complaint, trial.first.outcome.value
    names = getattr(trial.first.example.judge, "part_names", ())
    if not (names and complaint and complaint.kind in ("parts", "two parts")):
        return None
    count = f"{len(found)} things" if isinstance(found, tuple) else "one thing"
    return Cause(PARTS, f"It returns {count}, and should `return {', '.join(names)}`.")


def broken_rule(trial: Trial) -> Cause | None:
    """Repeat the judge's complaint, where that says more than that two values differ."""
    complaint, found = trial.first.complaint, trial.first.outcome.value
    if (
        complaint is None
        or complaint.kind in ("values", "form")
        or "differs from" in complaint.text
    ):
        return None
    if complaint.kind == "type" and isinstance(found, str | dict):
        words = "a dictionary" if isinstance(found, dict) else f"`{found[:60]}`"
        return Cause(TYPE, f"It returns {words}. {complaint.text}")
    return Cause(RULE, complaint.text)


def special_case(trial: Trial) -> Cause | None:
    """Name the examples that fail, if they are few. Each is named for what is special in it."""
    examples = trial.visible.examples
    if 3 * len(trial.failed) > len(examples) or 0 in trial.failed:
        return None
    names = "".join(f"\n  - {examples[number].case.name}" for number in trial.failed)
    return Cause(SPECIAL_CASE, f"Of the {len(examples)} examples, it fails only these:{names}")
