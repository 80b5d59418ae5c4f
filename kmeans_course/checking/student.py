"""What a student calls in an assignment: `check`, `hint`, `progress` and `attempted`."""

import dis
import inspect
import os
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from kmeans_course.checking import storage
from kmeans_course.checking.calling import names_used, observe
from kmeans_course.checking.cases import Function
from kmeans_course.checking.diagnosis import Finding, assess, diagnose, forbidden_call_sentence
from kmeans_course.checking.timeout import time_limit
from kmeans_course.checking.wording import explain, wrap

RIGHT, WRONG, BLANK = "right", "not right yet", "not attempted"

_hints_shown: Counter[str] = Counter()
_last_checked: dict[str, Function] = {}


@dataclass(frozen=True)
class Verdict:
    state: str
    sentence: str | None = None
    finding: Finding | None = None


def check(answer: Function) -> None:
    """Try your function on small examples, and say what is wrong if anything is."""
    if _being_graded():
        return
    namespace = sys._getframe(1).f_globals
    if (name := _exercise_name(answer, namespace)) is None:
        return
    _last_checked[name] = answer
    verdict = try_examples(name, answer)
    if verdict.state != RIGHT and os.environ.get("NBGRADER_EXECUTION") == "validate":
        # nbgrader's Validate passes any cell that neither raises nor writes to stderr.
        print(wrap(f"{name}: {verdict.state}. {verdict.sentence or ''}"), file=sys.stderr)
    if verdict.state == WRONG and (culprit := _faulty_helper(name, answer, namespace)):
        print(wrap(f"{name}: waiting for `{culprit}`, which it calls and which is not right yet."))
        print(f"Get check({culprit}) to pass, then run this cell again.")
        return
    print(f"{name}: {verdict.state}.")
    if verdict.state == BLANK:
        print("Replace `raise NotImplementedError()` with your code, run that cell, then this one.")
    if verdict.state != WRONG:
        return
    if verdict.sentence:
        print(f"\n{wrap(verdict.sentence)}")
    if verdict.finding:
        print(f"\n{explain(verdict.finding)}")
    print(f"\nFor a hint, run hint({name}) in a new cell.")
    picture = storage.load(name).picture
    if picture and verdict.finding and not verdict.finding.outcome.error:
        picture(verdict.finding, answer)


def hint(answer: Function | str) -> None:
    """Show one more hint for an exercise each time it is called."""
    if (name := _exercise_name(answer, sys._getframe(1).f_globals)) is None:
        return
    hints = storage.load(name).hints
    _hints_shown[name] += 1
    for number, text in enumerate(hints[: _hints_shown[name]], start=1):
        print(wrap(f"Hint {number} of {len(hints)}: {text}"))
    if _hints_shown[name] < len(hints):
        print("Run this cell again for the next one.")


def progress() -> None:
    """List this notebook's exercises and how each one stands."""
    if _being_graded():
        return
    namespace = sys._getframe(1).f_globals
    assignment, names = _assignment(namespace)
    if not any(name in namespace for name in names):
        print("No exercise has been run yet. Run the notebook from the top, then this cell.")
        return
    states = {}
    for name in names:
        # `cost = cost(...)` loses the function's name, not its marks.
        answer = namespace[name] if callable(namespace.get(name)) else _last_checked.get(name)
        states[name] = try_examples(name, answer).state if answer else "not run yet"
    print(f"{assignment}: {list(states.values()).count(RIGHT)} of {len(names)} functions right")
    for name, state in states.items():
        print(f"  {name:<{max(map(len, names))}}  {state}")
    print("Written answers are marked by a person. Save the notebook before you hand it in.")


def attempted(*answers: Function) -> bool:
    """Whether all these functions have been written. If not, say which one is awaited."""
    for answer in answers:
        if _is_stub(answer):
            print(f"This cell waits for your `{answer.__name__}`.")
            return False
    return True


def try_examples(name: str, answer: Function) -> Verdict:
    visible = storage.load(name)
    if _is_stub(answer):
        return Verdict(BLANK)
    findings: list[Finding] = []
    for example in visible.examples:
        try:
            with time_limit(example.case.seconds):
                outcome = observe(answer, example.case, watch=not findings)
        except TimeoutError:
            return Verdict(
                WRONG,
                f"Your function was still running after {example.case.seconds:g} seconds on a tiny "
                f"example ({example.case.name}). Look for a loop that never ends.",
            )
        findings.append(assess(example, outcome))
        if sentence := forbidden_call_sentence(findings[-1], visible.may_call):
            return Verdict(WRONG, sentence)
    if not any(finding.complaint for finding in findings):
        return Verdict(RIGHT)
    return Verdict(WRONG, *diagnose(findings, visible.mistakes))


def _assignment(namespace: dict[str, Any], having: str | None = None) -> tuple[str, list[str]]:
    """Return the assignment that best fits the notebook's functions, with its exercises."""

    def fit(item: tuple[str, list[str]]) -> tuple[bool, int, bool, int]:
        assignment, names = item
        written = sum(_is_own(namespace.get(name), namespace) for name in names)
        return having in names, written, assignment == Path.cwd().name, -len(names)

    return max(storage.exercise_names().items(), key=fit)


def _being_graded() -> bool:
    # The hidden tests try the same examples, and their verdict is the one shown in feedback.
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _is_own(value: Any, namespace: dict[str, Any]) -> bool:
    return getattr(value, "__globals__", None) is namespace


def _is_stub(answer: Function) -> bool:
    if not inspect.isfunction(answer) or answer.__code__.co_names != ("NotImplementedError",):
        return False
    operations = {instruction.opname for instruction in dis.get_instructions(answer)}
    return not any(name.startswith(("RETURN", "STORE")) for name in operations)


def _exercise_name(answer: Any, namespace: dict[str, Any]) -> str | None:
    names = [name for names in storage.exercise_names().values() for name in names]
    if isinstance(answer, str) and answer in names:
        return answer
    bound = [name for name in names if name in namespace and namespace[name] is answer]
    if not callable(answer):
        if bound:
            print(wrap(
                f"`{bound[0]}` is no longer your function: a line such as `{bound[0]} = ...` "
                "replaced it. Give that variable another name and run the function's cell again."
            ))  # fmt: skip
        else:
            print("Pass the function itself, with no brackets after its name: check(cost).")
        return None
    own_name = getattr(answer, "__name__", "this")
    if own_name in names or bound:
        return own_name if own_name in bound or not bound else bound[0]
    print(f"`{own_name}` is not one of the exercises. Keep the name that the notebook gives.")
    return None


def _faulty_helper(name: str, answer: Function, namespace: dict[str, Any]) -> str | None:
    """The first earlier exercise that `answer` calls and that is not right."""
    _, names = _assignment(namespace, having=name)
    reached = names_used(answer)
    for earlier in names[: names.index(name)]:
        if earlier in reached and try_examples(earlier, namespace[earlier]).state != RIGHT:
            return earlier
    return None
