"""Calling an answer in an experiment: stopping it in time, and watching it run."""

import functools
import signal
import sys
import threading
import time
import traceback
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import Any

from kmeans_course.checking.calling import namespace_of
from kmeans_course.checking.cases import Function

# Called as a trace function is, for the student's own frames only.
Observer = Callable[[FrameType, str, Any], None]

_DEEPEST = 8
_STOPPED = "it was still running"


class _OutOfTime(BaseException):
    """Not an `Exception`, which the student's code might catch."""


def limited(
    answer: Function, seconds: float, observer: Observer | None, is_endless: bool
) -> Function:
    """Return a caller of `answer` that raises TimeoutError after this much CPU time."""
    # Tracing makes a call two or three times as slow, but Windows has no timer.
    is_main = threading.current_thread() is threading.main_thread()
    if hasattr(signal, "setitimer") and is_main and not observer:
        return functools.wraps(answer)(_timed(answer, seconds))
    return functools.wraps(answer)(_traced(answer, seconds, observer, is_endless))


def _timed(answer: Function, seconds: float) -> Function:
    # An example may call the answer many times, and they share the limit.
    # While a timer runs, the process's own clock moves only in ticks of some milliseconds.
    deadline = time.thread_time() + seconds

    def stop(_: int, frame: FrameType | None) -> None:
        codes = [one.f_code for one, _ in traceback.walk_stack(frame)]
        # A library whose import is cut short may never load again.
        is_importing = any("importlib._bootstrap" in code.co_filename for code in codes)
        # The timer counts in coarse ticks, and can be early.
        if call.__code__ in codes[1:] and not is_importing and time.thread_time() > deadline:
            raise _OutOfTime

    def call(*args: Any) -> Any:
        if (left := deadline - time.thread_time()) <= 0:
            raise TimeoutError(_STOPPED)
        previous = signal.signal(signal.SIGVTALRM, stop)
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, left, seconds)
            return answer(*args)
        except _OutOfTime:
            raise TimeoutError(_STOPPED) from None
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            # By default, a signal that is still on its way would end the kernel.
            signal.signal(signal.SIGVTALRM, previous if callable(previous) else signal.SIG_IGN)

    return call


def _traced(
    answer: Function, seconds: float, observer: Observer | None, is_endless: bool
) -> Function:
    start, clock = time.thread_time(), time.perf_counter()
    namespace = namespace_of(answer)
    done: Counter[int] = Counter()
    line = 0

    def on_event(frame: FrameType, event: str, value: Any) -> Any:
        nonlocal line
        # The wall clock is the quicker one to read, and never runs behind.
        if time.perf_counter() - clock > seconds and time.thread_time() - start > seconds:
            raise _OutOfTime
        if event != "opcode":
            # A line that puts a list into itself does so in its first turns.
            if done[line] < 2 and any(map(_nests_endlessly, frame.f_locals.values())):
                raise _OutOfTime
            done[line] += 1
            line = frame.f_lineno
        if observer:
            observer(frame, event, value)
        return on_event

    def on_call(frame: FrameType, event: str, value: Any) -> Any:
        if frame.f_globals is not namespace:
            return None
        # `while True: pass` never comes to a new line.
        frame.f_trace_opcodes = is_endless
        return on_event(frame, event, value)

    def call(*args: Any) -> Any:
        previous = sys.gettrace()
        sys.settrace(on_call)
        try:
            return answer(*args)
        except _OutOfTime:
            raise TimeoutError(_STOPPED) from None
        finally:
            sys.settrace(previous)

    return call


def _nests_endlessly(value: Any) -> bool:
    """Whether a list holds itself. NumPy would explore it for ever, unseen by a trace.

    A line has just put it there, so it is among the last or the first few entries.
    """
    if type(value) is not list:
        return False
    level = [value]
    for _ in range(_DEEPEST):
        ends = (item for one in level for item in (*one[:3], *one[-1:]))
        level = list({id(item): item for item in ends if type(item) in (list, tuple)}.values())
        if not level:
            return False
    return True
