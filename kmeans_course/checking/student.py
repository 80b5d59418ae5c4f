"""What a student calls in an assignment: `check`, `hint`, `progress` and `watch_cells`."""

import difflib
import dis
import inspect
import os
import re
import sys
import time
import traceback
from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from kmeans_course.checking import storage
from kmeans_course.checking.calling import names_used, namespace_of, observe
from kmeans_course.checking.cases import Function
from kmeans_course.checking.causes.search import cause_in_time
from kmeans_course.checking.causes.trial import Trial
from kmeans_course.checking.definitions import Definitions, is_own
from kmeans_course.checking.diagnosis import Finding, assess, forbidden_call_sentence, matching
from kmeans_course.checking.timeout import time_limit
from kmeans_course.checking.watcher import Watcher
from kmeans_course.checking.wording import explain, wrap

RIGHT, WRONG, BLANK, UNCHECKED = "right", "not right yet", "not attempted", "not checked"
# How long a cell that uses an answer may run; and one whose answer `check` has had to stop.
CELL_SECONDS, ENDLESS_CELL_SECONDS = 30.0, 0.5

_hints_shown: Counter[str] = Counter()


@dataclass(frozen=True)
class Verdict:
    state: str
    sentence: str | None = None
    finding: Finding | None = None
    is_endless: bool = False
    # What the experiments start from.
    trial: Trial | None = None
    evidence: str = ""

    def explained(self) -> "Verdict":
        """Return the verdict with its cause, which takes some experiments to find."""
        if not (cause := self.trial and cause_in_time(self.trial)):
            return self
        finding = cause.finding or self.finding
        return replace(self, sentence=cause.sentence, evidence=cause.evidence, finding=finding)


def watch_cells() -> None:
    """From here on, explain a cell's error, stop an endless answer, and let Run All go on."""
    if not _being_graded():
        _notebook(sys._getframe(1).f_globals)


def check(answer: Function | str) -> None:
    """Try your function on small examples, and say what is wrong if anything is."""
    if _being_graded():
        return
    notebook = _notebook(sys._getframe(1).f_globals)
    if (name := notebook.exercise_name(answer)) is None:
        return
    function = notebook.definitions.latest(name) if isinstance(answer, str) else answer
    with notebook.clock_stopped():
        verdict = notebook.verdict(name, function, retry=True)
        culprit = function and verdict.state == WRONG and notebook.faulty_helper(name, function)
        verdict = verdict if culprit else verdict.explained()
    if verdict.state != RIGHT:
        _fail_validation(f"{name}: {verdict.state}. {verdict.sentence or ''}")
    if culprit:
        print(wrap(f"{name}: waiting for `{culprit}`, which it calls and which is not right yet."))
        print(f"Get check({culprit}) to pass, then run this cell again.")
        return
    print(f"{name}: {verdict.state}.")
    if verdict.state == BLANK:
        print("Replace `raise NotImplementedError()` with your code, run that cell, then this one.")
    if verdict.state == UNCHECKED:
        print(wrap(str(verdict.sentence)))
    if verdict.state != WRONG:
        return
    if verdict.sentence:
        print(f"\n{wrap(verdict.sentence)}\n{wrap(verdict.evidence)}".rstrip())
    if verdict.finding:
        print(f"\n{explain(verdict.finding)}")
    print(f"\nFor a hint, run hint({name}) in a new cell.")
    picture = storage.load(name).picture
    if picture and verdict.finding and not verdict.finding.outcome.error:
        picture(verdict.finding, function)


def hint(answer: Function | str) -> None:
    """Show one more hint for an exercise each time it is called."""
    if (name := _notebook(sys._getframe(1).f_globals).exercise_name(answer)) is None:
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
    notebook = _notebook(sys._getframe(1).f_globals)
    assignment, names = notebook.assignment()
    with notebook.clock_stopped():
        verdicts = {one: notebook.verdict(one, notebook.definitions.latest(one)) for one in names}
    if all(verdict.sentence == _not_run(name) for name, verdict in verdicts.items()):
        print("No exercise has been run yet. Run the notebook from the top, then this cell.")
        return
    right = sum(verdict.state == RIGHT for verdict in verdicts.values())
    print(f"{assignment}: {right} of {len(names)} functions right")
    for name, verdict in verdicts.items():
        print(f"  {name:<{max(map(len, names))}}  {verdict.state}")
    for verdict in verdicts.values():
        if verdict.state == UNCHECKED:
            print(wrap(str(verdict.sentence)))
    print("Written answers are marked by a person. Save the notebook before you hand it in.")


def attempted(*answers: Function) -> bool:
    """Whether all these functions have been written. Assignments of release 1.0.0 call this."""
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
    started = time.process_time()
    for example in visible.examples:
        try:
            with time_limit(example.case.seconds):
                outcome = observe(answer, example.case, watch=not findings)
        except TimeoutError:
            return Verdict(
                WRONG,
                f"Your function was still running after {example.case.seconds:g} seconds on a tiny "
                f"example ({example.case.name}). Look for a loop that never ends.",
                is_endless=True,
                trial=Trial(answer, visible, [len(findings)], stopped_after=example.case.seconds),
            )
        findings.append(assess(example, outcome))
        if sentence := forbidden_call_sentence(findings[-1], visible.may_call):
            return Verdict(WRONG, sentence)
    if not (failed := [number for number, one in enumerate(findings) if one.complaint]):
        return Verdict(RIGHT)
    matches = matching(findings, visible.mistakes)
    trial = Trial(answer, visible, failed, matches, dict(enumerate(findings)), started=started)
    return Verdict(WRONG, finding=trial.first, trial=trial)


class _Notebook:
    """The exercises as they stand in one namespace."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self.namespace, self.definitions = namespace, Definitions(namespace)
        self.watcher: Watcher | None = None
        self._exercises = [name for names in storage.exercise_names().values() for name in names]
        # For each answer that had to be stopped, the functions that it is made of.
        self._endless: list[list[Function]] = []

    def clock_stopped(self) -> AbstractContextManager[None]:
        return self.watcher.paused() if self.watcher else nullcontext()

    def assignment(self, having: str | None = None) -> tuple[str, list[str]]:
        """Return the assignment that best fits the notebook's functions, with its exercises."""

        def fit(item: tuple[str, list[str]]) -> tuple[bool, int, bool, int]:
            assignment, names = item
            written = sum(map(self.definitions.is_written, names))
            return having in names, written, assignment == Path.cwd().name, -len(names)

        return max(storage.exercise_names().items(), key=fit)

    def verdict(self, name: str, answer: Function | None, *, retry: bool = False) -> Verdict:
        """Judge an answer. One that had to be stopped is run again only with `retry`."""
        if obstacle := self._obstacle(name, answer):
            return Verdict(UNCHECKED, obstacle)
        assert answer is not None
        parts = self._parts(answer)
        if retry:
            self._endless = [known for known in self._endless if known[0] is not answer]
        if self._is_endless(answer):
            return Verdict(WRONG, "It calls a function that had to be stopped.", is_endless=True)
        verdict = try_examples(name, answer)
        if verdict.is_endless:
            self._endless.append(parts)
        return verdict

    def faulty_helper(self, name: str, answer: Function) -> str | None:
        """Return the first earlier exercise that `answer` calls and that is not right."""
        _, names = self.assignment(having=name)
        own = (inspect.unwrap(part) for part in self._parts(answer) if is_own(part, self.namespace))
        called = {word for part in own for word in part.__code__.co_names}
        reached = called.difference(self.namespace).union(names_used(answer))
        for earlier in filter(reached.__contains__, names[: names.index(name)]):
            if self.verdict(earlier, self.namespace.get(earlier)).state != RIGHT:
                return earlier
        return None

    def exercise_name(self, answer: Any) -> str | None:
        """Return the exercise that was passed to `check` or `hint`, or say what to pass."""
        names, namespace = self._exercises, self.namespace
        own_name = answer if isinstance(answer, str) else getattr(answer, "__name__", None)
        bound = [name for name in names if name in namespace and namespace[name] is answer]
        if bound and not callable(answer):
            advice = (
                f"`{bound[0]}` is no longer your function: a line such as `{bound[0]} = ...` "
                "replaced it. Give that variable another name and run the function's cell again."
            )
        elif own_name in names or bound:
            return own_name if own_name in bound or not bound else bound[0]
        elif not (isinstance(answer, str) or callable(answer)):
            advice = "Pass the function itself, with no brackets after its name: check(cost)."
        else:
            advice = f"`{own_name or 'This'}` is not one of the exercises. "
            here = self.assignment()[1]
            if not (close := difflib.get_close_matches(str(own_name), here, n=1)):
                advice += f"They are: {', '.join(here)}."
            elif callable(answer):
                advice += f"If it is your `{close[0]}`, give it that name in its `def` line."
            else:
                advice += f"Did you mean `{close[0]}`?"
        print(wrap(advice))
        return None

    def used_by(self, source: str) -> list[str]:
        """Return the exercises that a cell uses, through helpers too, and does not define."""
        reached = {name for part in self._named_in(source) for name in names_used(part)}
        reached -= set(re.findall(r"\bdef +(\w+)", source))
        return [name for name in self.assignment()[1] if name in reached]

    def seconds_for(self, source: str) -> float | None:
        """Return how long a cell may run. Without the student's loops or functions: for ever."""
        defined = set(re.findall(r"\bdef +(\w+)", source)).intersection(self._exercises)
        if not defined and any(map(self._is_endless, self._named_in(source))):
            return ENDLESS_CELL_SECONDS
        is_timed = source.lstrip().startswith("%%time")
        may_loop = defined or self._named_in(source) or re.search(r"(?m)^\s*while\b", source)
        return CELL_SECONDS if may_loop and not is_timed else None

    def awaited(self, error: BaseException) -> str | None:
        """Say which answer a cell lacks, if that is the cause of its error."""
        if isinstance(error, NameError) and error.name in self.assignment()[1]:
            sentence = f"This cell waits for your `{error.name}`. {self._obstacle(error.name)}"
            _fail_validation(sentence)
            return sentence
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        if isinstance(error, NotImplementedError) and frames[-1].f_code.co_name == "<module>":
            return "This cell waits for your code, in place of `raise NotImplementedError()`."
        for name in (frame.f_code.co_name for frame in frames[::-1]):
            answer = self.namespace.get(name)
            if name not in self._exercises or answer is None:
                continue
            if isinstance(error, NotImplementedError) and _is_stub(answer):
                return f"This cell waits for your `{name}`."
            if isinstance(error, KeyboardInterrupt) and self._is_endless(answer):
                return f"This cell waits for your `{name}`, which `check` had to stop."
        return None

    def _obstacle(self, name: str, answer: Function | None = None) -> str | None:
        if obstacle := self.definitions.obstacle(name, answer):
            return obstacle
        if answer is None or _is_stub(answer):
            obstacle = self.definitions.misspelling(name, self._exercises)
        return obstacle or (None if answer else _not_run(name))

    def _named_in(self, source: str) -> list[Function]:
        values: Any = map(self.namespace.get, set(re.findall(r"\w+", source)))
        return [value for value in values if is_own(value, self.namespace)]

    def _parts(self, answer: Function) -> list[Function]:
        return [answer, *(namespace_of(answer)[name] for name in names_used(answer))]

    def _is_endless(self, answer: Function) -> bool:
        parts = set(map(id, self._parts(answer))) if self._endless else set()
        return any(parts.issuperset(map(id, known)) for known in self._endless)


_watched: list[_Notebook] = []


def _notebook(namespace: dict[str, Any]) -> _Notebook:
    """Return the notebook that a call came from, and watch its cells if it runs in IPython."""
    for notebook in _watched:
        if notebook.namespace is namespace:
            return notebook
    notebook = _Notebook(namespace)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell and shell.user_ns is namespace and not _being_graded():
        notebook.watcher = Watcher(shell, notebook)
        _watched.append(notebook)
    return notebook


def _not_run(name: str) -> str:
    return f"No cell has defined `{name}` yet. Run the cell that holds `def {name}`."


def _fail_validation(text: str) -> None:
    if os.environ.get("NBGRADER_EXECUTION") == "validate":
        # nbgrader's Validate passes any cell that neither raises nor writes to stderr.
        print(wrap(text), file=sys.stderr)


def _being_graded() -> bool:
    # The hidden tests try the same examples, and their verdict is the one shown in feedback.
    return os.environ.get("NBGRADER_EXECUTION") == "autograde"


def _is_stub(answer: Function) -> bool:
    if not inspect.isfunction(answer) or answer.__code__.co_names != ("NotImplementedError",):
        return False
    operations = {instruction.opname for instruction in dis.get_instructions(answer)}
    return not any(name.startswith(("RETURN", "STORE")) for name in operations)
