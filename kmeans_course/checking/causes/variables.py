"""Changes that put one variable in the place of another."""

import ast
import itertools
import re
from collections.abc import Iterator
from types import FrameType
from typing import Any

import numpy as np

from kmeans_course.checking.causes.edits import Edit
from kmeans_course.checking.causes.slips import guess
from kmeans_course.checking.causes.source import Source
from kmeans_course.checking.causes.trial import Trial
from kmeans_course.checking.values import is_pandas

WRONG_VARIABLE = guess("Your code uses one variable where it needs another.")
_LIST = "several", list


def other_variables(trial: Trial, sources: list[Source]) -> tuple[Iterator[Edit], Iterator[Edit]]:
    """Put each variable in the place of each other that holds the same sort of thing.

    The likely changes bring in a variable that is never read, or change what is returned. After
    an error, the line that raised it may hold a variable of any sort.
    """
    sorts: dict[str, Any] = {}
    raising: set[int] = set()
    # An endless answer has no finding, and asking for one would wait for its loop again.
    error = [] if trial.is_endless else trial.first.outcome.error

    def note(frame: FrameType, event: str, value: Any) -> None:
        if event != "line" and any(s.holds(frame, frame.f_lineno) for s in trial.sources):
            sorts.update({name: _sort(value) for name, value in frame.f_locals.items()})
            if event == "exception" and value[0].__name__ in error:
                raising.add(frame.f_lineno)

    trial.run(trial.visible.examples[trial.failed[0]], note, 0.02)
    ranked: list[list[tuple[Source, list[ast.Name], str]]] = [[], [], [], []]
    for source in sources:
        read = {node.id for node in source.names()}
        for nodes, name in itertools.product(_uses(source), source.variables):
            old, new = sorts.get(nodes[0].id), sorts.get(name)
            is_returned = source.lines[nodes[0].lineno - 1].lstrip().startswith("return")
            # Storing into another variable can mend an answer, and explain nothing.
            if name == "_" or re.search(
                rf"\b{nodes[0].id}\.(append|extend)\(", source.lines[nodes[0].lineno - 1]
            ):
                continue
            if isinstance(nodes[0].ctx, ast.Store):
                # A new name for a value is seldom the mend where a wrong use of the name is one.
                ranked[3] += [(source, nodes, name)] * (old == new or not old or not new)
            elif nodes[0].lineno in raising and (name not in read or new != _LIST):
                ranked[name in read].append((source, nodes, name))
            elif old == new:
                ranked[not (is_returned or name not in read)].append((source, nodes, name))
            elif not old or not new or old[0] == new[0] or is_returned:
                ranked[2].append((source, nodes, name))
            elif new == _LIST:
                ranked[2 if name in read else 0].append((source, nodes, f"{name}[-1]"))
            else:
                ranked[2 + (name in read)].append((source, nodes, name))

    def edits(changes: list[tuple[Source, list[ast.Name], str]]) -> Iterator[Edit]:
        for source, nodes, words in changes:
            yield Edit(WRONG_VARIABLE, source, source.replacing(*((n, words) for n in nodes)))

    return edits(ranked[0]), edits(ranked[1] + ranked[2] + ranked[3])


def _uses(source: Source) -> Iterator[list[ast.Name]]:
    """Yield each use of a variable, each two reads close together, and all after its loop."""
    for loop in (node for node in source.nodes if isinstance(node, ast.For)):
        after = (node for node in source.names() if node.lineno > (loop.end_lineno or 0))
        if len(stale := [node for node in after if node.id == source.of(loop.target)]) > 2:
            yield stale
    yield from ([node] for node in source.names(ast.expr_context) if node.id in source.variables)
    for name in source.variables:
        reads = [node for node in source.names() if node.id == name]
        yield from ([a, b] for a, b in itertools.pairwise(reads) if b.lineno - a.lineno <= 1)


def _sort(value: Any) -> tuple[Any, Any]:
    """Return the kind of thing that a value is, and what tells it from others of that kind."""
    if isinstance(value, np.ndarray) or is_pandas(value):
        return "several", value.shape
    if np.isscalar(value):
        return "one", isinstance(value, int | np.integer)
    return _LIST if isinstance(value, list) else (type(value), None)
