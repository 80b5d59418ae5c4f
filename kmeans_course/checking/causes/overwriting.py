"""A dictionary that is given the same key twice, and so loses a value."""

import ast
import re
from collections.abc import Iterator
from typing import Any

from kmeans_course.checking.causes.edits import RAISING
from kmeans_course.checking.causes.source import Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence

SAME_KEY = sentence(
    "A dictionary gets the same key more than once. It keeps only the last value for each key."
)
MOST_PASSED = 3


def repeated_key(trial: Trial) -> Cause | None:
    """Find a line that stores under a key in use on the failed examples, and on no passed one."""
    source = trial.sources[0]
    for node, key, guarded in _stores(source):
        with source.running(source.replacing((node, guarded))):
            numbers = [trial.failed[0], *trial.passed[:MOST_PASSED]]
            runs = (trial.run(trial.visible.examples[number]) for number in numbers)
            first, *others = ("EOFError" in run.outcome.error for run in runs)
        if first and not any(others):
            words = f"On the example below, a key from `{source.of(key)}` repeats."
            return Cause(SAME_KEY, f"{source.quote(node.lineno)}\n{words}")
    return None


def _stores(source: Source) -> Iterator[tuple[Any, Any, str]]:
    """Yield what fills a dictionary, its key, and the same code raising if a value is lost."""
    for node in source.nodes:
        match node:
            case ast.Assign([ast.Subscript(ast.Name(name), key)], value) if (
                re.search(rf"\b{name} = (\{{\}}|dict\(\))", source.code_only)
                # A line that reads the old value, or that asks first, means to replace it.
                and not re.search(rf"\b{name}\b", source.of(value))
                and not re.search(rf"\b(if|elif) .*\b{name}\b", source.code_only)
            ):
                yield node, key, f"({source.of(key)}) in {name} and {RAISING}; {source.of(node)}"
            case ast.DictComp(key, _, loops):
                yield node, key, _complete(source.of(node), ast.unparse(ast.ListComp(key, loops)))
            case ast.Call(ast.Name("dict"), [ast.Call(ast.Name("zip"), [key, _]) as pairs]):
                yield node, key, _complete(source.of(node), f"list({source.of(pairs)})")


def _complete(made: str, entries: str) -> str:
    return f"({made} if len({made}) == len({entries}) else {RAISING})"
