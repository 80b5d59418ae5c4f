"""A branch of the code that failed examples take, and no example that passes."""

import ast
from types import FrameType
from typing import Any

from kmeans_course.checking.causes.edits import RAISING
from kmeans_course.checking.causes.slicing import further, lines_behind_line, lines_into, origin
from kmeans_course.checking.causes.source import LOOPS
from kmeans_course.checking.causes.trial import Cause, Trial, sentence

BRANCH = sentence("Your function goes wrong only when it takes one particular branch.")
IDLE = sentence("One of your loops makes no turn at all.")
HIDDEN = sentence("Your `except` hides an error, and the result then goes wrong.")
MOST_FAILED = 3


def failing_branch(trial: Trial) -> Cause | None:
    """Find an `if` that takes the first few failed examples another way than all that pass."""
    source, examples = trial.sources[0], trial.visible.examples
    branches = [
        (holder, block)
        for holder, block in source.blocks()
        if isinstance(holder, ast.If) and not isinstance(block[0], ast.If)
    ]
    if len(trial.passed) < len(examples) / 2:
        return None
    for number in (*trial.failed[:MOST_FAILED], *trial.passed):
        if not branches:
            break
        lines = _lines_run(trial, number)
        is_failed = number in trial.failed
        branches = [one for one in branches if (one[1][0].lineno in lines) == is_failed]
    for holder, block in branches[:1]:
        # The fault may be what the branch skips.
        skipped = holder.orelse[:1] if block is holder.body else []
        # Any branch that these examples alone take may be the one.
        parts = (node for head, body in branches for node in (head, *body))
        inside = (node for _, body in branches for line in body for node in ast.walk(line))
        lines = {n.lineno for n in (*parts, *inside, *skipped) if isinstance(n, ast.stmt)}
        shown = source.quote_all(lines)
        words = f"The example below runs line {block[0].lineno}. No example that passes does."
        words += "".join(f" That skips line {node.lineno}." for node in skipped)
        behind = further(lines_into(source, holder.test) - lines)
        return Cause(BRANCH, f"{shown}\n{words}{behind}")
    return _failing_side(trial)


def _failing_side(trial: Trial) -> Cause | None:
    """Do the same for the sides of `a if test else b`, by making each raise an error in turn."""
    source, examples = trial.sources[0], trial.visible.examples
    for node in (node for node in source.nodes if isinstance(node, ast.IfExp)):
        for side in (node.orelse, node.body):
            with source.running(source.replacing((side, RAISING))):
                if all(
                    ("EOFError" in trial.run(examples[n]).outcome.error) == (n in trial.failed)
                    for n in (*trial.failed[:MOST_FAILED], *trial.passed)
                ):
                    words = f"The example below uses `{source.of(side)}`."
                    quoted = source.quote(side.lineno)
                    return Cause(BRANCH, f"{quoted}\n{words} No example that passes does.")
    return None


def hidden_error(trial: Trial) -> Cause | None:
    """Find an error that is caught on the first failed example, and on none that passes."""
    if "except" not in trial.sources[0].code_only or trial.first.outcome.error:
        return None
    caught = _errors(trial, trial.failed[0])
    if not caught or any(_errors(trial, number) for number in trial.passed):
        return None
    line, error = caught[0]
    words = f"On the example below, this raises {type(error).__name__}: {str(error)[:200]}"
    source = trial.sources[0]
    handlers = (one for node in source.nodes for one in getattr(node, "handlers", []))
    taken = {node.lineno for handler in handlers for node in handler.body}
    words += f"\nAfter an error, your code goes on with:\n{source.numbered(taken)}" if taken else ""
    behind = further(lines_behind_line(source, line) - taken - {line})
    return Cause(HIDDEN, f"{source.quote(line)}\n{words}{behind}")


def _errors(trial: Trial, number: int) -> list[tuple[int, BaseException]]:
    errors = []

    def note(frame: FrameType, event: str, value: Any) -> None:
        is_error = event == "exception" and not issubclass(value[0], StopIteration | GeneratorExit)
        if is_error and trial.sources[0].holds(frame, frame.f_lineno):
            errors.append((frame.f_lineno, value[1]))

    trial.run(trial.visible.examples[number], note)
    return errors


def idle_loop(trial: Trial) -> Cause | None:
    """Find a loop that makes no turn, even on the first and most ordinary example."""
    source = trial.sources[0]
    loops: list[Any] = [node for node in source.tree.body if isinstance(node, LOOPS)]
    lines = _lines_run(trial, 0) if loops and 0 in trial.failed else set()
    for loop in loops:
        first = loop.body[0]
        if loop.lineno in lines and lines.isdisjoint(range(first.lineno, first.end_lineno + 1)):
            head = getattr(loop, "iter", None) or loop.test
            state = "empty" if isinstance(loop, ast.For) else "false from the start"
            words = f"On the example below, `{source.of(head)}` is {state}."
            return Cause(IDLE, f"{source.quote(loop.lineno)}\n{words}{origin(source, head)}")
    return None


def _lines_run(trial: Trial, number: int) -> set[int]:
    lines = set()

    def note(frame: FrameType, event: str, value: Any) -> None:
        if frame.f_code is trial.sources[0].function.__code__:
            lines.add(frame.f_lineno)

    trial.run(trial.visible.examples[number], note)
    return lines
