"""An argument that is changed or ignored, and state that is kept from one call to the next."""

import ast
import copy
import functools
import itertools
import pickle
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Function
from kmeans_course.checking.causes.branches import idle_loop
from kmeans_course.checking.causes.entries import wrong_entries
from kmeans_course.checking.causes.slicing import renamed
from kmeans_course.checking.causes.source import Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.diagnosis import Finding
from kmeans_course.checking.values import alike, identical, is_pandas, numbers_in

CHANGED = sentence(
    "Your function writes into one of its arguments, so the caller's data is changed. Work on a "
    "copy: `a = b`, `a = b[j]` and `a = np.asarray(b)` do not make one, but `a = b.copy()` does."
)
IGNORED = sentence("Your function never uses one of its arguments, but the result depends on it.")
STATE = sentence(
    "Your function keeps a value from one call to the next, so a result depends on the "
    "calls before it. Create that value inside the function."
)
UNSTEADY = sentence(
    "Your function gives different results for the same input. Either it draws random numbers "
    "with no seed, or it reads entries that were never set, such as those of `np.empty`."
)
_CHANCY = r"KMeans\(|random|\.sample\(|\.empty|\bwhere="
# These run a whole k-means, and the experiments ask for the same few runs again and again.
_SLOW_HELPERS = {"run_kmeans", "kmeans_algorithm"}


def changed_argument(trial: Trial) -> Cause | None:
    """Find the line after which an argument no longer holds what it was given."""
    finding = next((one for one in trial.failures if one.outcome.changed), None)
    if finding is None:
        return None
    name = finding.outcome.changed[0]
    evidence = _changing_line(trial, finding, name) or f"It changes `{name}`."
    wrong = [one for one in trial.failures if one.complaint and one.complaint.kind != "changed"]
    if both := next((one for one in wrong if name in one.outcome.changed), None):
        return Cause(CHANGED, f"{evidence}\nThe result is wrong too.", both)
    return Cause(CHANGED, evidence + "\nOther examples fail in other ways." * bool(wrong), finding)


def _changing_line(trial: Trial, finding: Finding, name: str) -> str:
    args = finding.example.case.args
    passed: list[Any] = []
    places: list[tuple[Source, int]] = []
    is_found = False

    def compare(frame: FrameType, event: str, value: Any) -> None:
        nonlocal is_found
        if not passed:
            passed.append(frame.f_locals.get(frame.f_code.co_varnames[list(args).index(name)]))
        is_found = is_found or not identical(args[name], passed[0])
        if event == "line" and not is_found:
            line = frame.f_lineno
            places.extend((one, line) for one in trial.sources if one.holds(frame, line))

    trial.run(finding.example, compare)
    if not (is_found and places):
        return ""
    source, line = places[-1]
    own = dict(zip(args, trial.sources[0].parameters, strict=False)).get(name, name)
    # The copy belongs where the argument gets another name.
    renamings = (
        f"\nAfter line {other.lineno}, `{other.id}` is not a copy of it."
        for other in renamed(source, own)
        if other.lineno < line and re.search(rf"\b{other.id}\b", source.lines[line - 1])
    )
    return f"{source.quote(line)}\nThis changes `{name}`.{next(renamings, '')}"


def ignored_argument(trial: Trial) -> Cause | None:
    """Find a parameter that is never read, though the right result changes with it."""
    for source in trial.sources[:1]:
        widest = max((one.case.args for one in trial.visible.examples), key=len)
        for name, own in zip(widest, source.parameters, strict=False):
            if name in trial.visible.needed and (words := _unused(source, own)):
                return Cause(IGNORED, words)
    return None


def _unused(source: Source, name: str) -> str | None:
    for statement in source.tree.body:
        uses = [n for n in ast.walk(statement) if isinstance(n, ast.Name) and n.id == name]
        only_sets = all(isinstance(use.ctx, ast.Store) for use in uses)
        if uses and only_sets and isinstance(statement, ast.Assign):
            return f"{source.quote(statement.lineno)}\nThis replaces `{name}` before any use."
        if uses:
            return None
    return f"No line of `{source.function.__name__}` reads `{name}`."


def kept_state(trial: Trial) -> Cause | None:
    """Call twice, and see whether the results differ and something outside has changed."""
    if not (kept := _outside_values(trial)):
        return None
    example = trial.first.example
    for name, value in kept.items():
        # What it holds was put there by the calls before, as in a cache.
        if isinstance(value, dict | list | set) and value and _passes_if_empty(trial, value):
            return Cause(STATE, f"The example below passes when {name} starts empty.")
    before = copy.deepcopy(kept)
    first, second = trial.run(example).outcome, trial.run(example).outcome
    if identical([first.value, first.message], [second.value, second.message]):
        return None
    for name, value in _outside_values(trial).items():
        if not identical(before.get(name), value):
            return Cause(STATE, f"Each call changes {name}, and the next call starts from that.")
    return None


def unsteady(trial: Trial) -> Cause | None:
    """Call again. If the result changes, an example that passes later proves nothing."""
    first = trial.first
    if trial.is_slow or not first.example.has_expected_value or first.outcome.error:
        return None
    again = (trial.run(first.example).outcome for _ in range(2))
    results = (numbers_in(one.value) for one in again if not one.error)
    if any(not alike(numbers_in(first.outcome.value), one) for one in results):
        source = trial.sources[0]
        lines = {source.line_at(one.start()) for one in re.finditer(_CHANCY, source.code_only)}
        quoted = Cause(UNSTEADY, source.quote_all(lines) if lines else "")
        # These say why entries were never set.
        return idle_loop(trial) or wrong_entries(trial) or quoted
    return None


def kept_global(trial: Trial) -> Cause | None:
    """Find a `global` with which the failed examples pass if each call starts it afresh."""
    source = trial.sources[0]
    for node in (node for node in source.nodes if isinstance(node, ast.Global)):
        for name, start in itertools.product(node.names, ("None", "np.inf", "0")):
            with source.running(source.replacing((node, f"{source.of(node)}; {name} = {start}"))):
                if all(trial.passes(one.example) for one in trial.failures):
                    words = f"The examples pass when each call starts with `{name} = {start}`."
                    return Cause(STATE, f"{source.quote(node.lineno)}\n{words}")
    return None


def _passes_if_empty(trial: Trial, kept: Any) -> bool:
    before = copy.copy(kept)
    kept.clear()
    passes = trial.passes(trial.first.example) and len(kept) > 0
    kept.clear()
    (kept.extend if isinstance(kept, list) else kept.update)(before)
    return passes


def _is_data(value: Any) -> bool:
    return isinstance(value, list | dict | set | np.ndarray | int | float) or is_pandas(value)


def _notebook_names(trial: Trial) -> list[str]:
    """Return the names of the notebook's data that the answer mentions."""
    names = (name for source in trial.sources for name in source.function.__code__.co_names)
    return [name for name in names if _is_data(trial.namespace.get(name))]


def _outside_values(trial: Trial) -> dict[str, Any]:
    values = {f"the notebook's `{name}`": trial.namespace[name] for name in _notebook_names(trial)}
    for source in trial.sources:
        defaults = zip(
            source.parameters[::-1], (source.function.__defaults__ or ())[::-1], strict=False
        )
        for name, value in defaults:
            if _is_data(value) and not np.isscalar(value):
                values[f"the default value of `{name}`"] = value
    return values


@contextmanager
def on_copies(trial: Trial) -> Iterator[None]:
    """Give the answer copies of the notebook's data, which no experiment may change."""
    originals = {name: trial.namespace[name] for name in _notebook_names(trial)}
    with suppress(Exception):
        trial.namespace.update(copy.deepcopy(originals))
    for name in _SLOW_HELPERS & trial.namespace.keys():
        if callable(helper := trial.namespace[name]) and helper is not trial.answer:
            originals[name], trial.namespace[name] = helper, _remembering(helper)
    try:
        yield
    finally:
        trial.namespace.update(originals)


def _remembering(function: Function) -> Function:
    """Return a function that works out each result once."""
    results: dict[bytes, Any] = {}

    @functools.wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if (key := pickle.dumps((args, kwargs))) not in results:
            results[key] = function(*args, **kwargs)
        return copy.deepcopy(results[key])

    return call
