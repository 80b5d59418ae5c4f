"""Ways to move, add or take out whole lines of a function."""

import ast
import itertools
import textwrap
from collections.abc import Iterator

from kmeans_course.checking.causes.slicing import assigned, written_by
from kmeans_course.checking.causes.source import LOOPS, Source


def into_loop(source: Source) -> Iterator[str]:
    for _, block in source.blocks():
        for place, loop in enumerate(block):
            if isinstance(loop, LOOPS):
                column = loop.body[0].col_offset
                for before in block[:place]:
                    if isinstance(before, ast.Assign):
                        yield source.moving(before, loop.body[0].lineno - 1, column)


def reset_in_loop(source: Source) -> Iterator[str]:
    """Yield the text with a starting value set anew in each turn of a loop that changes it."""
    for start in (node for node in source.nodes if isinstance(node, ast.Assign)):
        for name, value in assigned(start):
            for loop in (node for node in source.nodes if isinstance(node, LOOPS)):
                is_later = loop.lineno > start.lineno and loop.col_offset >= start.col_offset
                if is_later and name.id in written_by(loop):
                    first, lines = loop.body[0], source.lines.copy()
                    reset = f"{' ' * first.col_offset}{name.id} = {source.of(value)}"
                    lines.insert(first.lineno - 1, reset)
                    yield "\n".join(lines)


def indented(source: Source) -> Iterator[str]:
    for _, block in source.blocks():
        for holder, after in itertools.pairwise(block):
            if isinstance(holder, (*LOOPS, ast.If)) and not isinstance(after, ast.Return):
                yield source.moving(after, holder.body[-1].end_lineno, holder.body[0].col_offset)


def out_of_loop(source: Source) -> Iterator[str]:
    for holder, block in source.blocks():
        for statement in block if isinstance(holder, LOOPS) else []:
            if isinstance(statement, ast.Assign | ast.AugAssign):
                yield source.moving(statement, holder.lineno - 1, holder.col_offset)


def unindented(source: Source) -> Iterator[str]:
    for holder, block in source.blocks():
        if isinstance(holder, (*LOOPS, ast.If)) and len(block) > 1:
            yield source.moving(block[-1], holder.end_lineno, holder.col_offset)


def stored_before_leaving(source: Source) -> Iterator[str]:
    """Yield the text with the lines such as `old = new` after a `break` put before it too."""
    for loop in (node for node in source.nodes if isinstance(node, LOOPS)):
        for place, test in enumerate(loop.body):
            if isinstance(test, ast.If) and isinstance(leave := test.body[-1], ast.Break):
                later = (one for one in loop.body[place + 1 :] if isinstance(one, ast.Assign))
                plain = [source.of(one) for one in later if "(" not in source.of(one.value)]
                words = f"\n{' ' * leave.col_offset}".join([*plain, "break"])
                yield source.replacing((leave, words))


def reordered(source: Source) -> Iterator[str]:
    for _, block in source.blocks():
        # The docstring stays where it is.
        steps = [s for s in block if not isinstance(getattr(s, "value", None), ast.Constant)]
        for first, second in itertools.combinations(steps, 2):
            if not isinstance(second, ast.Return):
                yield source.moving(first, second.end_lineno, first.col_offset)
                yield source.moving(second, first.lineno - 1, first.col_offset)


def deleted(source: Source) -> Iterator[str]:
    for _, block in source.blocks():
        for statement in block:
            # A library may raise the same error, but the test for it is still wanted.
            if not isinstance(statement, (*LOOPS, ast.Return)) and "raise " not in source.of(
                statement
            ):
                lines = source.lines
                yield "\n".join(lines[: statement.lineno - 1] + lines[statement.end_lineno :])


def disabled(source: Source) -> Iterator[str]:
    """Yield the text with `pass` in the place of one statement."""
    for _, block in source.blocks():
        yield from (source.replacing((statement, "pass")) for statement in block)


def one_branch(source: Source) -> Iterator[str]:
    """Yield the text with only one branch of an `if`, which then always runs."""
    for holder, block in source.blocks():
        if isinstance(holder, ast.If) and not source.of(block[0]).startswith("elif"):
            lines = source.lines
            kept = textwrap.dedent("\n".join(lines[block[0].lineno - 1 : block[-1].end_lineno]))
            kept = textwrap.indent(kept, " " * holder.col_offset)
            yield "\n".join([*lines[: holder.lineno - 1], kept, *lines[holder.end_lineno :]])


def read_from_a_copy(source: Source) -> Iterator[str]:
    for loop in (node for node in source.nodes if isinstance(node, ast.For)):
        changed = written_by(loop)
        if isinstance(loop.iter, ast.Name) and loop.iter.id in changed:
            yield source.replacing((loop.iter, f"list({loop.iter.id})"))
        calls = [
            node
            for part in loop.body
            for node in ast.walk(part)
            if isinstance(node, ast.Call | ast.Compare)
        ]
        read = {node for call in calls for node in ast.walk(call) if isinstance(node, ast.Name)}
        afresh = {
            name.id
            for part in ast.walk(loop)
            for name, value in assigned(part)
            if name.id not in source.of(value)
        }
        for name in sorted(changed.difference(afresh) & {node.id for node in read}):
            lines = source.replacing(*((n, "before") for n in read if n.id == name)).split("\n")
            lines.insert(loop.lineno - 1, f"{' ' * loop.col_offset}before = np.array({name})")
            yield "\n".join(lines)


def with_return(source: Source) -> Iterator[str]:
    """Yield the text with a function that has no `return` returning what it works out last."""
    for function in (node for node in source.nodes if isinstance(node, ast.FunctionDef)):
        if not any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(function)):
            last = function.body[-1]
            if isinstance(last, ast.Expr):
                yield source.replacing((last, f"return {source.of(last)}"))
            for name in sorted(written_by(last)):
                words = f"{source.of(last)}\n{' ' * last.col_offset}return {name}"
                yield source.replacing((last, words))


def with_break(source: Source) -> Iterator[str]:
    """Yield the text with a `break` at the end of the `if` that ends a loop's turn."""
    for loop in (node for node in source.nodes if isinstance(node, ast.For)):
        if isinstance(test := loop.body[-1], ast.If) and not test.orelse:
            last = test.body[-1]
            yield source.replacing((last, f"{source.of(last)}\n{' ' * last.col_offset}break"))
