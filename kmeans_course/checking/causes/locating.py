"""Telling a student about the first wrong step: its lines, its values and what is right so far."""

import ast
import functools
import re
from dataclasses import replace

import numpy as np

from kmeans_course.checking.causes.forms import EACH_TURN
from kmeans_course.checking.causes.places import ending_lines, lines_behind
from kmeans_course.checking.causes.relations import relation_among
from kmeans_course.checking.causes.results import Pair, parts, wrong_parts
from kmeans_course.checking.causes.slicing import (
    MOST_LINES,
    NOTHING_KNOWN,
    Known,
    further,
    lines_into,
)
from kmeans_course.checking.causes.source import Source
from kmeans_course.checking.causes.steps import Fault, first_fault, is_result
from kmeans_course.checking.causes.taps import Tap
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.diagnosis import Step
from kmeans_course.checking.values import alike
from kmeans_course.checking.wording import side_by_side

LATER_STEP = sentence("A part of your work is right, which leaves a few lines for the mistake.")
SPOILED = sentence("Your code works out the right values, and a later step spoils them.")
OTHER_QUANTITY = sentence("Your function returns another quantity than the one that is asked for.")
SOME_LINES = sentence("A few lines of your code give a value with which the rest goes wrong.")
MOST_SHOWN = 24


def step_sentence(step: Step) -> str:
    return f"Your code goes wrong in working out {step.name}."


def wrong_step(trial: Trial) -> Cause | None:
    """Name the first step that is wrong."""
    if not ((fault := first_fault(trial)) and fault.step and _says_where(trial, fault)):
        return None
    if fault.is_stand_in:
        return _cause(trial, fault, SOME_LINES) if len(trial.failed) > 1 else None
    right = _right_before(trial, fault)
    used = (
        step
        for tap, step in right.items()
        if fault.tap.reads(tap.variable) or tap.node in ast.walk(fault.tap.node)
    )
    is_spoiled = any(step.name == fault.step.name for step in used)
    return _cause(trial, fault, SPOILED if is_spoiled else step_sentence(fault.step))


def wrong_test(trial: Trial) -> Cause | None:
    """Name the first step that is wrong, if that is a decision."""
    fault = first_fault(trial)
    return wrong_step(trial) if fault and fault.step and _is_a_test(fault.step) else None


def _is_a_test(step: Step) -> bool:
    return step.name.startswith("whether ")


def last_right_step(trial: Trial) -> Cause | None:
    """Name the last step that is right, where only the result after it is known to be wrong."""
    fault = first_fault(trial)
    return _cause(trial, fault, LATER_STEP) if fault and _right_before(trial, fault) else None


def other_quantity(trial: Trial) -> Cause | None:
    """Find a step that the answer returns in place of the result."""
    if not (pairs := wrong_parts(trial)):
        return None
    name, first = pairs[0].name, trial.failed[0]

    def returns(step: Step, number: int) -> bool:
        found = (own for part, _, own in parts(trial.finding(number)) if part == name)
        return any(alike(np.squeeze(step.values[number]), np.squeeze(own)) for own in found)

    for step in trial.visible.steps:
        if step.values[first] is not None and returns(step, first):
            known = [n for n, values in enumerate(step.values) if values is not None]
            # A second mistake may spoil one of them.
            if len(known) > 2 and sum(not returns(step, n) for n in known) <= len(known) // 6:
                words = f"In place of {name.replace('your', 'the')}, it returns {step.name}."
                return Cause(OTHER_QUANTITY, words)
    return None


def with_lines(trial: Trial, cause: Cause) -> Cause:
    """Add to a cause that was found from results alone where in the code it lies."""
    fault = first_fault(trial)
    is_same = fault and trial.finding(fault.number) is (cause.finding or trial.first)
    is_worse = fault and not fault.step and ending_lines(trial)
    if is_worse or not (fault and is_same and _says_where(trial, fault)):
        is_bare = "Look at" not in cause.evidence and cause.finding in (None, trial.first)
        return replace(cause, evidence=cause.evidence + lines_behind(trial)) if is_bare else cause
    located = _cause(trial, fault, cause.sentence)
    # An error's own line says more than these, but any other line says less.
    if "Look at line" in cause.evidence and trial.first.outcome.error:
        return cause
    said = cause.evidence.partition("Look at ")[0].rstrip()
    return replace(located, evidence=f"{said}\n{located.evidence}".strip())


@functools.lru_cache(maxsize=2)
def lines_at_fault(trial: Trial, depth: int) -> tuple[Source, set[int]] | None:
    """Return the lines behind the first wrong value, but for those behind what is right."""
    fault = first_fault(trial)
    if not fault:
        return None
    # Where only the result is known to be wrong, its last line is no likelier than another.
    lines = _at_fault(fault, depth if fault.step else 99) | _defaults(trial, fault)
    # Steps that are right in each turn say nothing of how many turns there are.
    lines |= ending_lines(trial) if fault.tap.source is trial.sources[0] else set()
    return fault.tap.source, fault.tap.source.whole(lines)


def _defaults(trial: Trial, fault: Fault) -> set[int]:
    """Return the `def` line, if the only failed example leaves an argument to its default."""
    source, given = fault.tap.source, trial.visible.examples[fault.number].case.args
    is_used = source is trial.sources[0] and len(given) < len(source.parameters)
    return {source.tree.lineno} if is_used and len(trial.failed) == 1 else set()


def _cause(trial: Trial, fault: Fault, kind: str) -> Cause:
    words = [_quote(trial, fault)]
    if right := _right_before(trial, fault):
        # The steps are listed in the order of the work, and the result comes after them.
        places = {step: place for place, step in enumerate(trial.visible.steps)}
        last = max(right, key=lambda one: (places.get(right[one], len(places)), bool(one.variable)))
        when = "After" if hasattr(last.node, "body") else "In"
        where = f"{when} line {last.node.end_lineno}, {last.words}"
        words.append(f"{where} has the right values for {right[last].name}.")
    more = f", and in {fault.second.words}" if fault.second else ""
    # Right values mend a stand-in only by overruling it, which says nothing of what it should be.
    if (step := fault.step) and not fault.is_stand_in:
        words += [_claim(trial, fault, step), *_values(fault, step)]
        words += [f"With the right values there{more}, the example passes."]
    return Cause(kind, "\n".join(words), trial.finding(fault.number))


def _claim(trial: Trial, fault: Fault, step: Step) -> str:
    """Say what the tap should hold; or only that it differs, if it may not be meant to."""
    words, relation = fault.tap.words, _relation(trial, fault, step)
    if _is_a_test(step):
        # It may be only a part of the test.
        sense = " There, False stands for yes." * fault.is_opposite
        return f"{words} gives a wrong answer in deciding {step.name}.{sense}"
    if fault.is_meant or relation:
        return f"{words} should hold {step.name}. {relation}".rstrip()
    return f"{words} differs from {step.name}. The cause is there, or in what leads to it."


def _says_where(trial: Trial, fault: Fault) -> bool:
    """Whether a replacement has shown more than that the result is wrong."""
    is_inner = fault.step and not (fault.tap.source is trial.sources[0] and is_result(fault.tap))
    return bool(is_inner or (fault.values and _right_before(trial, fault)))


def _lines(tap: Tap, depth: int = 99, known: Known = NOTHING_KNOWN) -> set[int]:
    return lines_into(tap.source, tap.node, tap.variable, depth, known)


def _at_fault(fault: Fault, depth: int = 99) -> set[int]:
    right = [
        tap
        for tap in fault.sure
        if tap.source is fault.tap.source and _comes_before(tap, fault.tap)
    ]
    until = {tap.variable: tap.node.end_lineno for tap in right if tap.variable}
    known = Known({tap.node for tap in right if not tap.variable}, until)
    if isinstance(fault.tap.node, ast.Name):
        # What it holds is wrong, whichever step that happens to equal.
        own = [tap.node.end_lineno for tap in right if tap.variable == fault.tap.node.id]
        last = max(lines_into(fault.tap.source, fault.tap.node, fault.tap.node.id, 1), default=0)
        until[fault.tap.node.id] = max((line for line in own if line < last), default=0)
    lines = _lines(fault.tap, depth, known) or _lines(fault.tap, 1)
    return lines if fault.step else lines | _still_to_come(fault.tap)


def _still_to_come(tap: Tap) -> set[int]:
    """Return the later lines that work on a variable. It need not be the result before them."""
    returns = (node.lineno for node in tap.source.nodes if isinstance(node, ast.Return))
    using = {*lines_into(tap.source, tap.source.tree.body[-1], tap.variable, 1), *returns}
    return {line for line in using if tap.variable and line > tap.node.end_lineno}


def _comes_before(right: Tap, wrong: Tap) -> bool:
    """Whether a right tap vouches for what the wrong one reads."""
    if right.variable:
        # A variable that is right after a loop may be unfinished inside it.
        return right.node.end_lineno < (
            wrong.node.end_lineno if wrong.variable else wrong.node.lineno
        )
    # Wrong values can have the right maximum, or the right length.
    return right is not wrong and not re.match(r"`(np\.)?(max|min|len)\w*\(", right.words)


def _right_before(trial: Trial, fault: Fault) -> dict[Tap, Step]:
    """Return the taps that are right, and that the wrong one is worked out from."""
    tap, lines = fault.tap, _lines(fault.tap)
    # That another part of the result is right says nothing of this one.
    apart = [name for name, *both in parts(trial.finding(fault.number)) if alike(*both)]
    return {
        other: step
        for other, step in fault.right.items()
        if other.source is tap.source
        and _comes_before(other, tap)
        and _is_telling(step, fault.number)
        if step.name not in apart and (other in fault.sure or step.values[fault.number].ndim)
        if (_lines(other, 1) <= lines if other.variable else other.node.lineno in lines)
    }


def _is_telling(step: Step, number: int) -> bool:
    """A small whole number or a condition says little of how far the work is right."""
    values = step.values[number]
    return bool(values.dtype.kind == "f" or (values.dtype != bool and (values.ndim or values > 3)))


def _quote(trial: Trial, fault: Fault) -> str:
    source = fault.tap.source
    choices = [_at_fault(fault, depth) for depth in (99, 3, 2)]
    choices.append({n for n in choices[-1] if not source.lines[n - 1].lstrip().startswith("for ")})
    lines = next((lines for lines in choices if len(lines) <= MOST_LINES), _lines(fault.tap, 1))
    quoted = source.quote_all(lines | _defaults(trial, fault))
    if source is not trial.sources[0]:
        quoted += f"\nThe mistake may also be in what `{source.function.__name__}` is given."
    return quoted + further(choices[0] - lines)


def _values(fault: Fault, step: Step) -> list[str]:
    """Return the right values beside the answer's: all of them, or the first part that differs."""
    right, own = fault.values[fault.number]
    where = "On the example below"
    is_by_turn = step.name.endswith(EACH_TURN)
    if right.ndim > 1 and (is_by_turn or (right.shape == own.shape and right.size > MOST_SHOWN)):
        place = next(n for n, pair in enumerate(zip(right, own, strict=False)) if not alike(*pair))
        where += f", in iteration {place + 1}" if is_by_turn else f", at position {place}"
        right, own = right[place], own[place]
    return (
        [f"{where}:", side_by_side(right, own)] if max(right.size, own.size) <= MOST_SHOWN else []
    )


def _relation(trial: Trial, fault: Fault, step: Step) -> str:
    """Say how the wrong values follow from the right ones, if a simple rule tells."""
    if (held := fault.right.get(fault.tap)) and held.name != step.name:
        return f"It holds {held.name}."
    pairs = [
        Pair(trial.finding(number), "it", right.astype(float), own.astype(float))
        for number, (right, own) in fault.values.items()
        if right.dtype != np.bool_ and not alike(right, own)
    ]
    relation = relation_among(pairs, share=1) if pairs else None
    return f"{relation[1][0].upper()}{relation[1][1:]}." if relation else ""
