"""The first wrong value in an answer: with the right value in its place, the answer passes."""

import ast
import functools
import re
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from kmeans_course.checking.causes.forms import FREE_SHIFT, Fit, Form
from kmeans_course.checking.causes.recording import MOST_EXAMPLES, Recording
from kmeans_course.checking.causes.results import parts
from kmeans_course.checking.causes.slicing import is_starting_value
from kmeans_course.checking.causes.taps import Tap, tapped
from kmeans_course.checking.causes.trial import Trial
from kmeans_course.checking.diagnosis import Step
from kmeans_course.checking.values import alike

Replacement = tuple[Tap, Form]


@dataclass(frozen=True, eq=False)
class Fault:
    tap: Tap
    # None if nothing before the result, or a part of it, is known to be wrong.
    step: Step | None
    # The example that shows it.
    number: int
    # The taps that hold a step or a part of the result rightly, in the order of their first use.
    right: dict[Tap, Step]
    # Those of them that leave no doubt.
    sure: list[Tap]
    # By the example's number: the step's right values, and the answer's.
    values: dict[int, tuple[np.ndarray, np.ndarray]]
    # A later tap that has to be put right too.
    second: Tap | None = None
    # Whether the tap holds True where the step is False, and the reverse.
    is_opposite: bool = False
    # Whether its own values show that it was meant for the step.
    is_meant: bool = True
    # Whether it differs from the step even where the answer passes, so that it need not equal it.
    is_stand_in: bool = False


@functools.lru_cache(maxsize=1)
def first_fault(trial: Trial) -> Fault | None:
    if trial.is_endless or not (trial.sources and trial.visible.steps):
        return None
    start = time.process_time()
    with tapped(trial) as answer:
        recording = Recording(answer, start + trial.seconds / 15)
        if recording.first not in trial.failed:
            return None
        # Each search has a little more time than the one before it.
        for suspects, share in ((_steps, 1 / 3), (_pairs, 2 / 5), (_results, 1 / 2)):
            for replacements in suspects(recording):
                if time.process_time() > start + share * trial.seconds:
                    break
                if _mends(recording, *replacements):
                    return _fault(recording, *replacements)
    return Fault(_returned(trial), None, recording.first, recording.right, recording.sure, {})


def _returned(trial: Trial) -> Tap:
    """Return what the last `return` gives: of several parts, the first that is wrong."""
    source = trial.sources[0]
    value = [node.value for node in source.nodes if isinstance(node, ast.Return) and node.value][-1]
    items = zip(getattr(value, "elts", []), parts(trial.first), strict=False)
    return Tap(source, next((item for item, (_, *both) in items if not alike(*both)), value))


def _fault(recording: Recording, first: Replacement, second: Replacement | None = None) -> Fault:
    tap, form = first
    if not second:
        # A distance may do as well as its square: name the step that the values are nearest to.
        same = (
            one
            for one in recording.fitting[tap]
            if (one.step in recording.results) == (form.step in recording.results)
            and not one.spread
        )
        nearer = [
            one for one in same if _distance(recording, tap, one) < _distance(recording, tap, form)
        ]
        form = next((one for one in nearer[:3] if _mends(recording, (tap, one))), form)
        # Of two signs, the one that it has on another example is the one that is meant.
        twins = [one for one in recording.fitting[tap] if one.step.name == form.step.name]
        held = [one for one in twins if any(one.is_in(*seen) for seen in recording.streams(tap))]
        if form.correlation(*(shown := recording.streams(tap)[0])) < 0:
            held += [one for one in twins if one.correlation(*shown) > 0]
        form = next((one for one in held if one is form or _mends(recording, (tap, one))), form)
        tap = _finishing(recording, tap, form)
    pairs = {number: form.beside(number, stream) for number, stream in recording.streams(tap)}
    values = {number: pair for number, pair in pairs.items() if pair}
    step = None if form.step in recording.results else form.step
    is_meant = any(form.resembles(*one) for one in recording.streams(tap))
    found = tap, step, recording.first, recording.right, recording.sure, values
    passed = [one for one in recording.streams(tap) if one[0] not in recording.answer.trial.failed]
    if not passed and (form.is_by_turn or form.spread or not is_meant):
        # Such forms fit many a tap, so a passed example has to bear them out.
        passed = recording.control(tap, form)
    is_stand_in = bool(passed and not second) and not any(form.is_in(*one) for one in passed)
    return Fault(*found, second and second[0], form.is_opposite, is_meant, is_stand_in)


def is_result(tap: Tap) -> bool:
    return any(isinstance(node, ast.Return) and node.value is tap.node for node in tap.source.nodes)


def _steps(recording: Recording) -> Iterator[list[Replacement]]:
    return ([one] for one in _in_order(recording, of_results=False))


def _results(recording: Recording) -> Iterator[list[Replacement]]:
    return ([one] for one in _in_order(recording, of_results=True))


def _pairs(recording: Recording) -> Iterator[list[Replacement]]:
    """Yield two single numbers at a time, for a formula with two mistakes."""
    single = [
        (tap, form)
        for tap, form in _replacements(recording, of_results=False)
        if recording.values(tap).size == 1
        and tap not in recording.right
        and not form.step.values[recording.first].ndim
        and recording.values(tap).dtype != bool
        and _is_tried_twice(recording, tap, form)
    ]
    # The terms of a sum pass in each other's places too, so the nearest values come first.
    single.sort(key=lambda one: _distance(recording, *one))
    for place, second in enumerate(single):
        for first in single[:place]:
            is_new = first[0] is not second[0] and first[1].step is not second[1].step
            # The right value in the last place would hide any mistake before it.
            if is_new and not is_result(first[0]) and not is_result(second[0]):
                yield sorted([first, second], key=lambda one: recording.order[one[0]])


def _distance(recording: Recording, tap: Tap, form: Form) -> float:
    pair = form.beside(*recording.streams(tap)[0])
    if not pair or pair[0].shape != pair[1].shape:
        return 1
    if pair[0].dtype == bool:
        return float((pair[0] != pair[1]).mean())
    # The right values in another order are still nearest to their own step.
    right, own = (np.sort(side.astype(float), axis=None) for side in pair)
    return float(np.nan_to_num(abs(own - right) / (abs(own) + abs(right))).mean())


def _in_order(recording: Recording, of_results: bool) -> Iterator[Replacement]:
    """Yield what to try, so that the first that mends the answer is the one to blame.

    A replacement can mend an answer at a tap that was never meant for that step. A later tap has
    the earlier ones behind it, so where the values give no sign, it is the safer choice.
    """
    like, unlike, taken = [], [], []
    for tap, form in _replacements(recording, of_results):
        is_like = any(form.resembles(*one) for one in recording.streams(tap))
        if tap in recording.right or recording.is_argument(tap):
            # It may well be meant to hold what it does.
            may_be_wrong = (
                _is_swapped(recording, tap, form) if tap in recording.right else tap.is_given
            )
            if may_be_wrong and not form.spread and _is_tried_twice(recording, tap, form):
                taken.append((tap, form))
        elif is_like or (form.is_by_turn and form.step.values[recording.first].ndim > 1):
            like.append((tap, form))
        elif _is_plausible(recording, tap, form):
            unlike.append((tap, form))
    yield from sorted(like, key=lambda one: one[1].first_wrong_turn(*recording.streams(one[0])[0]))
    yield from sorted(unlike, key=lambda one: -recording.order[one[0]])
    yield from reversed(taken)


def _is_swapped(recording: Recording, tap: Tap, form: Form) -> bool:
    """Whether a tap that holds one step may stand where another is needed."""
    is_like = any(form.resembles(*one) for one in recording.streams(tap))
    return is_like and not recording.right[tap].name.endswith(FREE_SHIFT)


def _is_plausible(recording: Recording, tap: Tap, form: Form) -> bool:
    """Labels are not meant as distances, and a first value or a bound is not meant as a step."""
    kinds = recording.values(tap).dtype.kind + form.step.values[recording.first].dtype.kind
    later = (one for one in recording.order if one.node.lineno > tap.node.end_lineno)
    is_start = tap.variable and any(one.variable == tap.variable for one in later)
    is_labels = kinds == "if" and recording.values(tap).size > 1
    is_bound = tap.variable and f"range({tap.variable})" in tap.source.code_only
    is_index = tap.variable and kinds[1] == "f" and f"[{tap.variable}]" in tap.source.code_only
    is_other = form.spread or is_labels or is_start or is_bound or is_index
    return not is_other and _is_tried_twice(recording, tap, form)


def _is_tried_twice(recording: Recording, tap: Tap, form: Form) -> bool:
    """Where the values give no sign of a mistake, one example can be mended by chance."""
    failed = (one for one in recording.streams(tap) if one[0] in recording.answer.trial.failed)
    return sum(form.fit(*one) != Fit.NONE for one in failed) > 1


def _replacements(recording: Recording, of_results: bool) -> Iterator[Replacement]:
    # Where each variable has become right. What it held before was only unfinished.
    done = {(tap.variable, step): tap for tap, step in recording.right.items() if tap.variable}
    for tap, forms in recording.fitting.items():
        for form in forms:
            is_new = (
                recording.order[tap] >= recording.order[done.get((tap.variable, form.step), tap)]
            )
            # A tap that holds one form of a step is not wrong for lacking another.
            is_new &= not (tap in recording.right and recording.right[tap].name == form.step.name)
            # A table is not meant to repeat one value for each row, though that may mend it.
            is_new &= not form.spread or len(recording.streams(tap)[0][1].pieces) > 1
            # What a loop fills in, or adds to, is not meant to be finished in each turn.
            is_new &= not (form.spread and tap.is_growing)
            is_new &= not (_is_blank(tap) or _is_half_a_test(tap) or _is_counting(tap))
            is_wanted = is_new and (form.step in recording.results) == of_results
            if is_wanted and recording.can_hold(tap, form.step):
                yield tap, form


def _is_blank(tap: Tap) -> bool:
    """Whether a tap holds what is there only to be filled in."""
    made = tap.node.value if isinstance(tap.node, ast.Assign) else tap.node
    is_new_array = re.fullmatch(r"np\.(zeros|empty|full)([^.]|np\.|\.shape)*", tap.source.of(made))
    return bool(is_new_array) or is_starting_value(tap.source, tap.node)


@functools.lru_cache(maxsize=512)
def _is_half_a_test(tap: Tap) -> bool:
    """Whether a tap is one side of `and` or `or`, where it can hide a mistake in the other."""
    joints = ast.boolop, ast.BitAnd, ast.BitOr
    joined = (n for n in tap.source.nodes if isinstance(getattr(n, "op", None), joints))
    return any(tap.node in ast.iter_child_nodes(node) for node in joined)


@functools.lru_cache(maxsize=512)
def _is_counting(tap: Tap) -> bool:
    """Whether a tap is the counter of a loop such as `while i < n`, or that loop's test."""
    for loop in tap.source.nodes:
        match loop:
            case ast.While(ast.Compare(ast.Name(name), _, [_]) as test, body):
                is_counted = any(tap.source.of(line) == f"{name} += 1" for line in body)
                if is_counted and (tap.node is test or tap.variable == name):
                    return True
    return False


def _finishing(recording: Recording, tap: Tap, form: Form) -> Tap:
    """Return the tap at which a step first has the value that the answer goes on with."""
    if recording.is_argument(tap):
        # The argument is as it should be, and it is this use of it that is wrong.
        return tap
    fitting = (one for one, forms in recording.fitting.items() if form in forms)
    taps = [one for one in fitting if not _is_half_a_test(one)]
    for later in taps[taps.index(tap) + 1 :]:
        is_new = not (later in recording.right or alike(*map(recording.values, (tap, later))))
        if is_new and _mends(recording, (later, form)):
            tap = later
    same = [one for one in taps if alike(*map(recording.values, (tap, one)))]
    same = [one for one in same if not _is_blank(one)]
    # Values that are right in one order may be put into another by a later `reshape`.
    same.sort(key=recording.right.__contains__)
    return next((one for one in same if one is tap or _mends(recording, (one, form))), tap)


def _mends(recording: Recording, *replacements: Replacement) -> bool:
    """Whether the examples pass. Of many, a later one may still fail, by a second mistake."""
    trial, may_fail = recording.answer.trial, len(recording.seen) == MOST_EXAMPLES
    tap, form = replacements[0]
    if form.is_in(*recording.streams(tap)[0]):
        return False
    for number, seen in recording.seen.items():
        if not all(form.fit(number, seen.get(tap)) for tap, form in replacements):
            continue
        feeds = {tap: form.feed(number, seen[tap]) for tap, form in replacements}
        if recording.answer.run(recording.examples[number], feeds).complaint:
            if number == recording.first or number not in trial.failed or not may_fail:
                return False
            may_fail = False
    return True
