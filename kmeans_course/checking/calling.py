"""Calling an answer on one case. In grading, this runs inside the student's confined process."""

import copy
import functools
import gc
import inspect
import io
import itertools
import pickle
import sys
import traceback
import tracemalloc
import warnings
from collections.abc import Iterator, Sequence
from contextlib import (
    ExitStack,
    contextmanager,
    nullcontext,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from typing import Any

import numpy as np

from kmeans_course.checking.axes import describe_axes, spare_axes
from kmeans_course.checking.cases import AX, RNG, Case, Function, Outcome
from kmeans_course.checking.forbidden_calls import is_plainly_allowed, watching
from kmeans_course.checking.substitution import Replacements, relay, substituting
from kmeans_course.checking.values import identical, is_pandas, plain

TEXT_LIMIT = 600
# One replay of a small draw can match by luck, wherever its randomness came from.
MOST_REPLAYS = 8
# Any large odd number would do. Draws a large power of two apart are not independent.
_STRIDE = 3**40
_NEEDED_TO_CALL = (
    "args", "defaults", "repeats", "seed", "script", "memory_limit", "memory_baseline"
)  # fmt: skip


def observe(answer: Function, case: Case, *, watch: bool = False) -> Outcome:
    """Call `answer` on `case`. With `watch`, note the library code that it calls."""
    return Outcome(**run_case(answer, call_settings(case), watch))


@functools.lru_cache(maxsize=1024)
def call_settings(case: Case) -> bytes:
    """Return the part of a case that is needed to make its call.

    A pickle is quick, and safe in this direction: from the grader to the student's process.
    """
    pickler = _Pickler(data := io.BytesIO())
    pickler.dump({key: getattr(case, key) for key in _NEEDED_TO_CALL})
    return data.getvalue()


class _Pickler(pickle.Pickler):
    """Writes a table of numbers in a form that loads several times as fast as pandas' own."""

    def reducer_override(self, value: Any) -> Any:
        if is_pandas(value) and value.ndim == 2 and set(value.dtypes) == {np.dtype(float)}:
            rows = None if list(value.index) == list(range(len(value))) else value.index
            return _table, (value.to_numpy(), rows, tuple(value.columns))
        return NotImplemented


def _table(values: np.ndarray, rows: Any, columns: tuple[Any, ...]) -> Any:
    import pandas as pd

    return pd.DataFrame(values, rows, _index(columns).copy(deep=True))


@functools.cache
def _index(names: tuple[Any, ...]) -> Any:
    import pandas as pd

    return pd.Index(names)


def namespace_of(answer: Function) -> dict[str, Any]:
    return getattr(inspect.unwrap(answer), "__globals__", vars(sys.modules["__main__"]))


def names_used(answer: Function) -> list[str]:
    """Return the notebook's names that `answer` may reach, through its helpers too."""
    namespace = namespace_of(answer)
    seen: dict[int, Any] = {}
    pending: list[Any] = [inspect.unwrap(answer)]
    while pending:
        if id(found := pending.pop()) in seen:
            continue
        seen[id(found)] = found
        if inspect.iscode(found):
            pending += [*found.co_consts, *map(namespace.get, found.co_names)]
        elif inspect.isfunction(found) and found.__globals__ is namespace:
            defaults = [*(found.__defaults__ or ()), *(found.__kwdefaults__ or {}).values()]
            pending += [found.__code__, *defaults, *gc.get_referents(*(found.__closure__ or ()))]
    return [name for name, value in namespace.items() if callable(value) and id(value) in seen]


def run_case(
    answer: Function,
    settings: bytes,
    watch: bool = False,
    replace: Replacements | None = None,
    quick: Sequence[str] = (),
) -> dict[str, Any]:
    """Return the fields of the call's `Outcome`. `substituting` explains the last two arguments."""
    case = Case("", **pickle.loads(settings))
    namespace = namespace_of(answer)
    seen: dict[str, Any] = {"library_calls": [], "calls": dict.fromkeys(case.script, 0)}
    printed = io.StringIO()
    further = _lacking_defaults(answer, case)
    watch = watch and not is_plainly_allowed(answer, namespace)
    with ExitStack() as stack:
        stack.enter_context(redirect_stdout(printed))
        stack.enter_context(redirect_stderr(io.StringIO()))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        # An answer is judged under the usual settings, whatever other cells have chosen.
        stack.enter_context(np.errstate(all="ignore"))
        swaps = replace or {}, quick, case.script, seen["calls"]
        stack.enter_context(substituting(answer, namespace, *swaps))
        ax = stack.enter_context(spare_axes()) if case.takes(AX) else None

        def call(rng: np.random.Generator | None, watch: bool = False) -> Any:
            args = {name: _fresh(value, rng, ax) for name, value in case.args.items()}
            with (
                nullcontext() if case.memory_limit is None else _measuring(seen, "peak_memory"),
                watching(namespace, seen["library_calls"]) if watch else nullcontext(),
            ):
                result = answer(*args.values(), *further)
            if changed := [name for name in args if _differs(case.args[name], args[name])]:
                seen["changed"] = changed
            if case.repeats and is_pandas(result):
                # Hundreds of tables would be slow to copy and to send.
                result = result.to_numpy()
            return plain(result) if ax is None else describe_axes(ax)

        try:
            generators = _generators(case)
            values = [call(next(generators), watch)]
            values += [call(next(generators)) for _ in range(1, case.repeats or 1)]
            seen["value"] = values if case.repeats else values[0]
            if case.takes(RNG) and not case.script:
                replays = map(call, _generators(case))
                seen["repeatable"] = all(map(identical, values[:MOST_REPLAYS], replays))
            if case.memory_baseline and seen["peak_memory"] > (case.memory_limit or 0):
                args = copy.deepcopy(case.args | case.memory_baseline)
                with _measuring(seen, "baseline_memory"):
                    answer(*args.values(), *further)
        except (Exception, SystemExit) as error:
            seen["error"] = [base.__name__ for base in type(error).__mro__]
            seen["message"] = str(error)[:TEXT_LIMIT]
            seen["line"] = _own_line(error, namespace)
    seen["printed"] = printed.getvalue()[:TEXT_LIMIT]
    return {key: part for key, part in seen.items() if key in ("value", "repeatable") or part}


def _lacking_defaults(answer: Function, case: Case) -> list[Any]:
    """Return those of the case's defaults that `answer` has none of its own for."""
    values = list(case.defaults.values())
    if values:
        with suppress(TypeError, ValueError):
            own = list(inspect.signature(answer).parameters.values())[len(case.args) :]
            return values[: [one.default is not one.empty for one in own].index(True)]
    return values


def _generators(case: Case) -> Iterator[np.random.Generator | None]:
    """Yield the generator for each call. Moving one on is ten times as quick as making one."""
    if not case.takes(RNG):
        yield from itertools.repeat(None)
    bits = np.random.PCG64(case.seed)
    rng = np.random.Generator(bits)
    while True:
        yield rng
        # Far on, since the answer may have drawn from a copy.
        bits.advance(_STRIDE)


def _fresh(value: Any, rng: np.random.Generator | None, ax: Any) -> Any:
    if isinstance(value, str) and value in (RNG, AX):
        return rng if value == RNG else ax
    is_numbers = type(value) is np.ndarray and value.dtype != object
    return value.copy("K") if is_numbers else copy.deepcopy(value)


def _differs(original: Any, passed: Any) -> bool:
    return not isinstance(original, str) and not identical(original, passed)


@contextmanager
def _measuring(seen: dict[str, Any], key: str) -> Iterator[None]:
    """Note the most bytes that were allocated at once."""
    tracemalloc.start()
    try:
        yield
        seen[key] = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _own_line(error: BaseException, namespace: dict[str, Any]) -> str:
    """The innermost line of the traceback that is in the answer's own cell."""
    frames = traceback.walk_tb(error.__traceback__)
    own = [
        (frame, number)
        for frame, number in frames
        if frame.f_globals is namespace and frame.f_code is not relay.__code__
    ]
    if not own:
        return ""
    # An earlier answer that crashes is seldom at fault: it has been called wrongly.
    own = [one for one in own if one[0].f_code.co_filename == own[0][0].f_code.co_filename]
    place = traceback.StackSummary.extract(iter(own[-1:]))[0]
    return f"line {place.lineno} of your cell, in {place.name}: {place.line}"[:TEXT_LIMIT]
