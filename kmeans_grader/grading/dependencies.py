"""Which cells of a submission rely on which, judged by the names that they set and read."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from kmeans_grader import syntax
from kmeans_grader.submission.repair import Cell


class Usage(NamedTuple):
    sets: set[str]
    reads: set[str]
    # What it reads as it runs, and not only inside the functions that it defines.
    runs: set[str]


@functools.lru_cache(maxsize=1024)
def usage(source: str) -> Usage:
    nodes = syntax.statements(source) or []
    in_magics = syntax.words_in_magics(source)
    at_once = [node for node in nodes if not isinstance(node, syntax.DEFINITIONS)]
    sets = syntax.bound(nodes) | syntax.changed(at_once)
    return Usage(sets, syntax.reads(nodes) | in_magics, syntax.reads(at_once) | in_magics)


def with_dependencies(wanted: Iterable[Cell], cells: list[Cell]) -> list[Cell]:
    """Return the `wanted` among `cells` and all that they rely on, in order."""
    found = set(wanted)
    pending = list(found)
    while pending:
        cell = pending.pop()
        reads, is_above = usage(cell.source).reads, True
        for other in cells:
            is_above &= other is not cell
            # Students run their own cells in any order.
            may_come_first = is_above or cell.is_own or other.is_own
            if may_come_first and other not in found and reads & usage(other.source).sets:
                found.add(other)
                pending.append(other)
    return [cell for cell in cells if cell in found]


def only_shows_results(cell: Cell, answers: set[str]) -> bool:
    """Whether it puts an answer to work, and is no part of one."""
    used = usage(cell.source)
    is_answer = cell.slot is not None and cell.slot.is_answer
    return bool(used.runs & answers) and not is_answer and not used.sets & {*answers, "*"}
