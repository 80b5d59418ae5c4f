"""Running the test cells on the trusted side, with stand-ins for the student's names."""

import builtins
import io
import math
import numbers
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

from kmeans_grader.course.master import Master, Slot
from kmeans_grader.course.settings import Limits
from kmeans_grader.course.testplan import TEST_FILE, Test, plan
from kmeans_grader.errors import Held
from kmeans_grader.grading.execution import Execution
from kmeans_grader.rpc import wire
from kmeans_grader.rpc.process_state import seed_global_generators
from kmeans_grader.rpc.proxy import Peer, Proxy, Stopped
from kmeans_grader.sandbox.meter import Overloaded

NOT_ATTEMPTED = "Not attempted."
_OFTEN_MOCKED = {"input": input, "print": print}


@dataclass(frozen=True)
class Score:
    points: float
    # The same words for everyone who made the same mistake, so that they can be counted.
    diagnosis: str = ""
    detail: str = ""
    # May show a hidden test, so it is for the instructor only and never stored.
    error: str = ""
    # Given the student's names, shows a failing example. See `_Scorer.demonstrate`.
    demonstrate: Callable[[dict[str, Any]], str] | None = None


class NotDefined(NameError):
    credit = 0

    def __init__(self, name: str) -> None:
        self.diagnosis = f"`{name}` is not defined: its cell fails, or it has another name."


class Missing:
    """Stands for a function that the student's notebook does not define."""

    def __init__(self, name: str) -> None:
        self.__name__, self.was_called = name, False

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        self.was_called = True
        raise NotDefined(self.__name__)

    apply_remotely = __call__


class _Unreachable(Exception):
    """The notebook's process died before this test could begin."""


def score_tests(master: Master, execution: Execution, limits: Limits) -> dict[Slot, Score]:
    tests = plan(master).tests
    seed_global_generators()
    # What a test prints may give a hidden case away.
    with (
        _new_main_module() as namespace,
        redirect_stdout(io.StringIO()),
        redirect_stderr(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        scorer = _Scorer(master, execution, limits, namespace)
        scores = {test: scorer.score(test) for test in tests}
        if failed := [test for test in tests if scores[test].demonstrate]:
            execution.start_afresh()
        for test in failed:
            scores[test] = scorer.demonstrate(test, scores[test])
    return {test.slot: score for test, score in scores.items()}


@contextmanager
def _new_main_module() -> Iterator[dict[str, Any]]:
    """The tests' namespace, where `mock.patch("__main__.f")` looks for it."""
    real, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
    try:
        yield vars(sys.modules["__main__"])
    finally:
        sys.modules["__main__"] = real


@dataclass
class _Scorer:
    master: Master
    execution: Execution
    limits: Limits
    namespace: dict[str, Any]
    # Functions that are taken as they stood at the named test, and not in their last version.
    reverted: dict[str, str | None] = field(default_factory=dict)
    # The functions in the current test that are written again below it.
    rewritten: set[str] = field(default_factory=set)

    def score(self, test: Test) -> Score:
        """A version below the test may be a correction, or an experiment on a right answer."""
        last, before = self._try(test), self.reverted
        if last.points < test.slot.points and self.rewritten:
            self.reverted = before | dict.fromkeys(self.rewritten, test.slot.grade_id)
            if (earlier := self._try(test)).points > last.points:
                return earlier
            self.reverted = before
        return last

    def demonstrate(self, test: Test, score: Score) -> Score:
        """Add what the student's code does on a showable example.

        This uses a process that was never sent a secret case, so nothing it says can repeat one.
        """
        assert score.demonstrate
        try:
            session = self.execution.session()
            with session.meter.allowing(self.limits.test_seconds):
                example = score.demonstrate(self._fetch(session.peer, test))
        except (Exception, Stopped):
            # The mark stands without it.
            self.execution.discard_session()
            return score
        return replace(score, detail=f"{example[:10_000]}\n\n{score.detail}".strip())

    def _try(self, test: Test) -> Score:
        namespace, given, lost_sessions = self.namespace, list(test.given), 0
        while True:
            session, in_test = self.execution.session(), False
            session.end_children()
            try:
                with session.meter.allowing(self.limits.test_seconds):
                    theirs = self._fetch(session.peer, test)
                    _bind(namespace, theirs, test.fetched)
                    while given:
                        with suppress(Exception):
                            exec(given.pop(0), namespace)
                    _bind(namespace, theirs, test.still_theirs)
                    in_test = True
                    session.peer.mocked = partial(_mocked, namespace, theirs, self.master)
                    score = _run(test, namespace)
                if session.is_short_of_memory():
                    self.execution.discard_session()
                # In a kernel, merely naming an undefined function fails the test.
                for name in test.tested if score.points else []:
                    if isinstance(theirs.get(name), Missing) and not theirs[name].was_called:
                        return _failure(test, NotDefined(name))
                return score
            except (_Unreachable, Stopped) as stop:
                self.execution.discard_session()
                if in_test:
                    return Score(0, f"Your code {stop}.", error=f"the code {stop}")
                # The test itself has not begun, so it gets a new start.
                if (lost_sessions := lost_sessions + 1) > len(test.given) + 2:
                    raise Held("Its process keeps dying before it can be tested.") from None

    def _fetch(self, peer: Peer, test: Test) -> dict[str, Any]:
        peer.mocked = dict
        try:
            versions = test.final, test.tested, self.reverted
            peer.send("open", test.slot.grade_id, test.fetched, *versions)
            _, sent, rewritten = peer.receive("names")
            theirs = {name: sent[name] for name in test.fetched if name in dict(sent)}
            self.rewritten = set(test.tested).intersection(rewritten).difference(self.reverted)
        except (Stopped, TypeError, ValueError):
            raise _Unreachable from None
        for name in set(test.fetched).intersection(self.master.functions):
            if isinstance(theirs.get(name), Proxy):
                theirs[name].__name__ = name
            elif name in test.tested:
                theirs[name] = Missing(name)
            else:
                theirs.pop(name, None)
        return theirs


def _bind(namespace: dict[str, Any], theirs: dict[str, Any], names: list[str]) -> None:
    for name in names:
        if name in theirs:
            namespace[name] = theirs[name]
        else:
            namespace.pop(name, None)


def _mocked(namespace: dict[str, Any], theirs: dict[str, Any], master: Master) -> dict[str, Any]:
    """The functions that tests have replaced or deleted, as the student's code should find them."""
    now = {name: namespace.get(name) for name in master.functions}
    now |= {name: getattr(builtins, name) for name in _OFTEN_MOCKED}
    usual = _OFTEN_MOCKED | theirs
    return {
        name: value if callable(value) else None
        for name, value in now.items()
        if value is not usual.get(name)
    }


def _run(test: Test, namespace: dict[str, Any]) -> Score:
    points = test.slot.points
    try:
        exec(test.body, namespace)
        value = eval(test.last_expression, namespace) if test.last_expression else None
    except (Stopped, Overloaded, KeyboardInterrupt):
        raise
    except BaseException as error:
        return _failure(test, error)
    if value is None:
        return Score(points)
    if _is_between(value, 0, points):
        return Score(float(value), "" if value == points else "The test gave part of the marks.")
    return Score(
        0,
        "The test did not give a mark.",
        error=f"its last line has the value {value!r:.60}, not a number from 0 to {points:g}",
    )


def _is_between(value: Any, low: float, high: float) -> bool:
    is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
    return is_number and bool(low <= value <= high)


def _failure(test: Test, error: BaseException) -> Score:
    summary = f"{type(error).__name__}: {error}"[:2000]
    # The student's exceptions arrive as built-in types, so these attributes are the test's own.
    if _is_between(credit := getattr(error, "credit", math.nan), 0, 1):
        # Rounded down, so that a failure never shows as full marks.
        points = math.floor(round(credit * test.slot.points * 100, 6)) / 100
        diagnosis, detail = getattr(error, "diagnosis", ""), getattr(error, "detail", "")
        demonstrate = getattr(error, "demonstrate", None)
        return Score(points, str(diagnosis)[:2000], str(detail)[:10_000], summary, demonstrate)
    if isinstance(error, NotImplementedError):
        return Score(0, NOT_ATTEMPTED, error=summary)
    if isinstance(error, wire.CannotCross):
        return Score(0, "The result is not plain data, so it cannot be judged.", error=summary)
    lines = [
        number
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == TEST_FILE
    ]
    if not lines or lines[0] >= test.first_hidden_line:
        return Score(0, "A hidden test failed.", error=summary)
    line = test.slot.master_source.split("\n")[lines[0] - 1].strip()
    # Not the message: the student's code may have put an earlier hidden input into it.
    return Score(0, "A visible test failed.", f"{line}\n{type(error).__name__}", summary)
