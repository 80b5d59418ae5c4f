"""Changes that part two things which share a name, or two names which share a thing."""

import ast
import difflib
import itertools
from collections.abc import Iterator

from kmeans_course.checking.causes.slicing import assigned, assignments, written_by
from kmeans_course.checking.causes.source import Source

# More uses than this would make too many changes.
MOST_USES = 7


def second_name(source: Source) -> Iterator[str]:
    """Yield the text with a new name for a variable that is set afresh, in some of its uses."""
    every = source.names(ast.expr_context)
    for name, value in assignments(source):
        uses = [one for one in every if one.id == name.id]
        earlier, later = uses[: uses.index(name)], uses[uses.index(name) + 1 :]
        is_afresh = not any(one in later for one in ast.walk(value))
        if not (is_afresh and (earlier or name.id in source.parameters)) or len(later) > MOST_USES:
            continue
        # The old value is still wanted from some point on, or at one place in between.
        for end in range(len(later), 0, -1):
            for kept in (None, *later[: end - 1]):
                group = [one for one in later[:end] if one is not kept]
                if len(group) < len(later) and isinstance(group[-1].ctx, ast.Load):
                    yield source.replacing(*((one, f"{name.id}2") for one in (name, *group)))


def respelt(source: Source) -> Iterator[str]:
    """Yield the text with a variable that is never read spelt like another."""
    read = sorted({name.id for name in source.names()}.intersection(source.variables))
    for name in (one for one in source.names(ast.Store) if one.id not in read):
        for other in difflib.get_close_matches(name.id, read, n=1, cutoff=0.8):
            yield source.replacing((name, other))


def unshared(source: Source) -> Iterator[str]:
    """Yield the text with a value of its own for each name in `a = b = value` and in `a = b`."""
    for node in (node for node in source.nodes if isinstance(node, ast.Assign)):
        value = source.of(node.value)
        if len(node.targets) > 1:
            lines = (f"{source.of(target)} = {value}" for target in node.targets)
            yield source.replacing((node, f"\n{' ' * node.col_offset}".join(lines)))
        elif value in source.variables and value not in source.parameters:
            later = (one for one in source.nodes if one.lineno > node.lineno)
            if any({value, source.of(node.targets[0])} & _changed_in_place(one) for one in later):
                yield source.replacing((node.value, f"{value}.copy()"))


def _changed_in_place(node: ast.AST) -> set[str]:
    is_simple = isinstance(node, ast.Assign | ast.AugAssign | ast.Expr)
    return written_by(node) - {name.id for name, _ in assigned(node)} if is_simple else set()


def returning_a_variable(source: Source) -> Iterator[str]:
    """Yield the text with a variable returned in the place of the function itself."""
    values = (node.value for node in source.nodes if isinstance(node, ast.Return) and node.value)
    own = (value for value in values if source.of(value) == source.tree.name)
    if source.tree.name not in source.variables:
        yield from map(source.replacing, itertools.product(own, source.variables))
