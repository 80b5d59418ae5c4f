"""Noticing that an answer hands its work to scikit-learn, SciPy or the course's own code.

This enforces a course rule. It is not a security boundary.
"""

import inspect
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType, ModuleType
from typing import Any

import numpy as np

WATCHED = ("sklearn", "scipy", "kmeans_course")


def _is_watched(module: Any) -> bool:
    return isinstance(module, str) and module.partition(".")[0] in WATCHED


def _compiled_names(frame: FrameType) -> Iterator[str]:
    """Compiled classes and ufuncs that the code names; the profiler never sees them called."""
    names = frame.f_code.co_names
    pending: list[Any] = [frame.f_globals.get(name, sys.modules.get(name)) for name in names]
    seen = set()
    while pending:
        found = pending.pop()
        if id(found) in seen:
            continue
        seen.add(id(found))
        if isinstance(found, ModuleType) and _is_watched(found.__name__):
            pending += [vars(found).get(name) for name in names]
        elif isinstance(found, np.ufunc) and getattr(np, found.__name__, None) is not found:
            name = found.__name__
            if getattr(sys.modules.get("scipy.special"), name, None) is found:
                yield f"scipy.special.{name}"
        elif callable(found) and _is_watched(module := getattr(found, "__module__", None)):
            body = found.__init__ if isinstance(found, type) else found  # type: ignore[misc]
            if not inspect.isfunction(body):
                yield f"{module}.{getattr(found, '__name__', type(found).__name__)}"


def _dotted_name(frame: FrameType) -> str:
    # scikit-learn's public functions are entered through a decorator, which holds them as `func`.
    if "func" in frame.f_code.co_freevars and inspect.isfunction(func := frame.f_locals["func"]):
        return f"{func.__module__}.{func.__qualname__}"
    return f"{frame.f_globals['__name__']}.{frame.f_code.co_qualname}"


@contextmanager
def watching(namespace: dict[str, Any], entered: list[str]) -> Iterator[None]:
    """Add to `entered` each watched function that is called from outside the watched packages."""
    outermost: FrameType | None = None
    inspected = set()

    def on_event(frame: FrameType, event: str, callee: Any) -> None:
        nonlocal outermost
        if outermost is not None:
            if event == "return" and frame is outermost:
                outermost = None
        elif event == "c_call" and _is_watched(getattr(callee, "__module__", None)):
            entered.append(f"{callee.__module__}.{callee.__name__}")
        elif event == "call" and _is_watched(frame.f_globals.get("__name__")):
            outermost = frame
            # Importing is not calling.
            if frame.f_code.co_name not in ("<module>", "__getattr__"):
                entered.append(_dotted_name(frame))
        elif event == "return" and frame.f_globals is namespace and frame.f_code not in inspected:
            inspected.add(frame.f_code)
            entered.extend(_compiled_names(frame))

    previous = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        sys.setprofile(previous)
