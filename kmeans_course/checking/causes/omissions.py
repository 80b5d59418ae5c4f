"""A step that is missing, which no change to the other lines makes up for."""

import ast
import itertools
import re
from collections.abc import Iterator
from typing import Any

from kmeans_course.checking.causes.slicing import assigned, written_by
from kmeans_course.checking.causes.source import LOOPS, Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence

NEVER_FILLED = sentence("A variable starts empty or at zero, and your loop never adds to it.")
NEVER_KEPT = sentence("Your loop keeps nothing of what it works out.")
NEVER_READ = sentence("Your code works out a value, and then never uses it.")
NEVER_MOVES = sentence("Each turn of your loop starts from the same centres: none keeps new ones.")

_EMPTY = r"\[\]|\{\}|(list|set|dict)\(\)|0(\.0*)?|\[0[.0]*\] \* .+|np\.(zeros|empty)\w*\(.*\)"
# The first half of an iteration.
_ASSIGNING = r"assign_clusters|centroids_assignment|squared_distances|e_step"


def missing_line(trial: Trial) -> Cause | None:
    """Read from the code that a loop leaves something undone."""
    source = trial.sources[0]
    loops = [node for node in source.tree.body if isinstance(node, LOOPS)]
    looks = (look(source, loop) for look in (_never_moves, _never_kept) for loop in loops)
    return next(itertools.chain(*looks), None)


def never_filled(trial: Trial) -> Cause | None:
    """Find a variable that starts empty before a loop, and that no line ever changes."""
    source = trial.sources[0]
    for _, block in source.blocks():
        for start, loop in itertools.combinations(block, 2):
            for name, value in assigned(start) if isinstance(loop, LOOPS) else ():
                uses = [node.lineno for node in source.names() if node.id == name.id]
                is_empty = re.fullmatch(_EMPTY, text := source.of(value))
                is_used = max(uses, default=0) >= loop.lineno
                if is_empty and is_used and not _may_change(source, name, text[0] != "0"):
                    lines = source.quote_all([start.lineno, loop.lineno, uses[-1]])
                    words = f"{lines}\nNo line of the loop changes `{name.id}`."
                    return Cause(NEVER_FILLED, words + "\nThe loop never ends." * trial.is_endless)
    return None


def never_read(trial: Trial) -> Cause | None:
    """Find a variable that is worked out from the data, and that no line reads."""
    source = trial.sources[0]
    read = {name.id for name in source.names()}
    for node in source.nodes:
        match node:
            case ast.Assign([ast.Name(name)], value) if name not in read and name[0] != "_":
                # A size that is noted out of habit is no lost step.
                if _names(value) and not re.search(r"len\(|\.shape|\bax\.", source.of(value)):
                    words = f"{source.quote(node.lineno)}\nNo line reads `{name}`."
                    return Cause(NEVER_READ, words)
    return None


def _may_change(source: Source, name: ast.Name, is_container: bool) -> bool:
    """Whether another line sets a variable, or a loop could change it under another name."""
    later = [n for n in source.nodes if isinstance(n, ast.stmt) and n.lineno > name.lineno]
    is_set = any(node.id == name.id and node is not name for node in source.names(ast.Store))
    if is_set or any(name.id in written_by(node) for node in later):
        return True
    loops = "".join(source.of(node) for node in later if isinstance(node, LOOPS))
    # Arithmetic, `len` and `return` only read.
    only_read = rf"return .*|(len\(|[-+*/] ){name.id}\b|\b{name.id}(\[[^\]]*\])? [-+*/<>] "
    return is_container and bool(re.search(rf"\b{name.id}\b", re.sub(only_read, "", loops)))


def _never_moves(source: Source, loop: Any) -> Iterator[Cause]:
    # A loop over the clusters may well assign the points anew in each turn.
    counters = _names(getattr(loop, "target", ast.Pass()))
    is_used = counters & _names(ast.Module(loop.body, []), ast.Load)
    if is_used and "max_iter" not in source.of(loop.iter):
        return
    changed = written_by(loop) | _names(loop, ast.Store)
    calls = [
        node
        for node in ast.walk(loop)
        if isinstance(node, ast.Call) and re.fullmatch(_ASSIGNING, source.of(node.func))
    ]
    if calls and not any(_names(call) & changed for call in calls):
        words = f"No line of the loop changes what `{source.of(calls[0])}` is given."
        lines = source.quote_all([loop.lineno, calls[0].lineno])
        yield Cause(NEVER_MOVES, f"{lines}\n{words}")


def _never_kept(source: Source, loop: Any) -> Iterator[Cause]:
    inside = list(ast.walk(loop))
    # Each of these can have an effect outside the loop, under another name.
    effects = ast.Expr, ast.AugAssign, ast.Return, ast.Raise, ast.Delete
    if any(isinstance(node, effects) for node in inside) or any(
        isinstance(getattr(node, "ctx", None), ast.Store)
        for node in inside
        if isinstance(node, ast.Subscript | ast.Attribute)
    ):
        return
    own = _names(loop, ast.Store)
    if not any(node.id in own and node.lineno > loop.end_lineno for node in source.names()):
        names = " or ".join(f"`{name}`" for name in sorted(written_by(loop)))
        words = f"\nIt stores nothing in a list or an array, and no later line reads {names}."
        yield Cause(NEVER_KEPT, source.quote(loop.lineno) + words * bool(names))


def _names(tree: Any, context: type = ast.expr_context) -> set[str]:
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {name.id for name in names if isinstance(name.ctx, context)}
