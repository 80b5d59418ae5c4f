"""Which lines of a function go into the value of an expression or a variable."""

import ast
import builtins
import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

from kmeans_course.checking.causes.edits import calls
from kmeans_course.checking.causes.source import LOOPS, Source

# More lines than this say little of where a mistake is.
MOST_LINES, MOST_ORIGINS = 10, 6
FURTHER = "\nThe mistake may also be in what goes into that:"
ORIGIN = "\nWhat it works on comes from:"
# These change their first argument.
_IN_PLACE = ("at", "shuffle", "fill_diagonal", "put", "copyto", "putmask", "put_along_axis")
# These change their owner, and return something too.
_TAKING = ("pop", "popleft", "popitem", "setdefault")
# What these return can be a part of their owner, or of their arguments.
_SHARING = r"zip|enumerate|reversed|asarray|get|setdefault|values|items|reshape|ravel"
# What an early `return` is taken to set.
_RESULT = "return"


class Known(NamedTuple):
    """What is right, so that the lines behind it do not matter."""

    expressions: set[Any]
    # By variable: the line up to which it is right.
    until: dict[str, int]


NOTHING_KNOWN = Known(set(), {})


class _Line(NamedTuple):
    """A simple statement, or the first line of a loop or an `if`."""

    number: int
    code: Any
    writes: set[str]
    # The loops and `if` statements that it stands in.
    inside: tuple[Any, ...]


def written_by(statement: Any) -> set[str]:
    """Return the variables that a statement sets or changes, but for those that count its turns."""
    names: set[str] = set()
    for node in () if isinstance(statement, ast.FunctionDef) else ast.walk(statement):
        match node:
            case ast.Assign(targets) | ast.Delete([ast.Subscript(), *_] as targets):
                names.update(*map(_bases, targets))
            case ast.AugAssign(target) | ast.AnnAssign(target) | ast.keyword("out", target):
                names |= _bases(target)
            case ast.Call(ast.Attribute(owner, method)) if method in _TAKING:
                names |= _bases(owner)
            case ast.Expr(ast.Call(ast.Attribute(owner, method), args)):
                # A line that drops what NumPy returns was meant to change the first argument.
                is_on_first = method in _IN_PLACE or getattr(owner, "id", "") in ("np", "heapq")
                names |= _bases(args[0] if args and is_on_first else owner)
            case ast.Expr(ast.Call(ast.Name(name), args)) if not hasattr(builtins, name):
                # A function that returns nothing of use is called to change something.
                names.update(*map(_bases, args))
    return names


def assigned(statement: Any) -> Iterator[tuple[ast.Name, Any]]:
    """Yield each variable that an assignment sets, with the expression that it gets."""
    for target in statement.targets if isinstance(statement, ast.Assign) else []:
        sides = (getattr(side, "elts", [side]) for side in (target, statement.value))
        pairs = zip(*sides, strict=False) if hasattr(target, "elts") else []
        for name, value in (*pairs, (target, statement.value)):
            if isinstance(name, ast.Name):
                yield name, value


def assignments(source: Source) -> Iterator[tuple[ast.Name, Any]]:
    """Yield the same for every assignment in a function, in the order of the text."""
    return (pair for node in source.nodes for pair in assigned(node))


def lines_into(
    source: Source, node: Any, variable: str = "", depth: int = 99, known: Known = NOTHING_KNOWN
) -> set[int]:
    """Return the lines behind an expression, or a variable after a statement, to some `depth`."""
    lines = _lines(source)
    own = _line_at(source, node.lineno)
    tested = (
        one for one in source.nodes if isinstance(one, ast.While) and one.lineno == own.number
    )
    loops = [holder for holder in (*own.inside, *tested) if isinstance(holder, LOOPS)]
    # In a loop, a later line reaches an earlier one in the next turn.
    end = max(holder.end_lineno or 0 for holder in (node, *loops))
    if _inner_functions(own):
        # It runs when a later line calls it.
        end = source.tree.end_lineno
    found = set() if variable else {own.number}
    names = {variable} if variable else _reads(node, known)
    if isinstance(own.code, ast.Return) and own.code.value is node:
        names.add(_RESULT)
    for part in ast.walk(own.code):
        if isinstance(part, ast.comprehension) and _bases(part.target) & names:
            names |= _reads(part.iter, known)
    until = known.until
    for _ in range(depth - (not variable)):
        setting = [
            line
            for line in lines
            if any(until.get(name, 0) < line.number <= end for name in line.writes & names)
        ]
        heads = {holder.lineno for line in setting for holder in line.inside}
        new = [line for line in lines if line in setting or line.number in heads]
        found |= {line.number for line in new}
        before = len(names), len(until)
        for line in new:
            names |= (read := _reads(line.code, known))
            # A value that is right later on says nothing of what this line reads.
            until = {name: at for name, at in until.items() if name not in read or at < line.number}
        if before == (len(names), len(until)):
            break
    return found


def lines_of_result(source: Source) -> set[int]:
    """Return the lines behind anything that the function returns."""
    values = (node.value for node in source.nodes if isinstance(node, ast.Return) and node.value)
    return {line for value in values for line in lines_into(source, value)}


def lines_behind_line(source: Source, number: int) -> set[int]:
    """Return the lines behind all that one line reads."""
    code = _line_at(source, number).code
    return lines_into(source, code) if hasattr(code, "lineno") else set()


@functools.lru_cache(maxsize=8)
def _lines(source: Source) -> list[_Line]:
    def walk(block: list[Any], inside: tuple[Any, ...]) -> Iterator[_Line]:
        loops = [holder for holder in inside if isinstance(holder, LOOPS)]
        for node in block:
            if isinstance(node, (*LOOPS, ast.If, ast.With)):
                head = getattr(node, "test", None) or getattr(node, "iter", ast.Pass())
                yield _Line(node.lineno, head, _bases(getattr(node, "target", None)), inside)
                yield from walk([*node.body, *getattr(node, "orelse", [])], (*inside, node))
            elif isinstance(node, ast.Try):
                yield _Line(node.lineno, ast.Pass(), set(), inside)
                handlers = (line for handler in node.handlers for line in handler.body)
                yield from walk(
                    [*node.body, *handlers, *node.orelse, *node.finalbody], (*inside, node)
                )
            elif isinstance(node, ast.FunctionDef):
                yield _Line(node.lineno, ast.Pass(), {node.name}, inside)
                yield from walk(node.body, (node,))
            elif _hands_back(node) and inside and isinstance(inside[0], ast.FunctionDef):
                yield _Line(node.lineno, node, {inside[0].name}, inside)
            elif isinstance(node, ast.Return) and inside and not loops:
                yield _Line(node.lineno, node, {_RESULT}, inside)
            elif loops and isinstance(node, ast.Break | ast.Continue | ast.Return):
                # Leaving a loop or a turn decides on all that the loop works out.
                result = {_RESULT} if isinstance(node, ast.Return) else set()
                yield _Line(node.lineno, node, written_by(loops[-1]) | result, inside)
            else:
                yield _Line(node.lineno, node, written_by(node), inside)

    lines = list(walk(source.tree.body, ()))
    for line in filter(_changes_a_parameter, lines):
        line.writes.add(line.inside[0].name)
    inner = {name: args for line in lines for name, args in _inner_functions(line).items()}
    views = list(_views(source))
    for line in lines:
        named = (node.target for node in ast.walk(line.code) if isinstance(node, ast.NamedExpr))
        line.writes.update(name.id for name in named)
        # The later view may be one of an earlier view.
        for view, whole in reversed(views) if isinstance(line.code, ast.stmt) else ():
            if view in line.writes and view not in (name.id for name, _ in assigned(line.code)):
                line.writes.add(whole)
        # A call sets the parameters of an inner function.
        for name in inner.keys() & _reads(line.code, NOTHING_KNOWN):
            line.writes.update(arg.arg for arg in inner[name].args)
    return lines


def _line_at(source: Source, number: int) -> _Line:
    return next(line for line in reversed(_lines(source)) if line.number <= number)


def _hands_back(statement: Any) -> bool:
    value = getattr(statement, "value", None)
    return isinstance(statement, ast.Return) or isinstance(value, ast.Yield | ast.YieldFrom)


def _inner_functions(line: _Line) -> dict[str, ast.arguments]:
    """Return the parameters of the functions that a line is a part of, but for the answer."""
    defined = {one.name: one.args for one in line.inside if isinstance(one, ast.FunctionDef)}
    pairs = assigned(line.code)
    return defined | {name.id: one.args for name, one in pairs if isinstance(one, ast.Lambda)}


def _changes_a_parameter(line: _Line) -> bool:
    """Whether a line of an inner function writes into what that function is given first."""
    match line.inside:
        case [ast.FunctionDef(args=ast.arguments(args=[first, *_])), *_]:
            return first.arg in line.writes
    return False


def _views(source: Source) -> Iterator[tuple[str, str]]:
    """Yield `a` with `b` where a change to `a` may change `b`: `a = b[j]`, `for a in b`."""
    for node in source.nodes:
        loop = [(node.target, node.iter)] if isinstance(node, ast.For) else []
        for names, value in (*assigned(node), *loop):
            wholes = _shared(value).intersection(source.variables)
            yield from itertools.product(sorted(_bases(names)), sorted(wholes))


def renamed(source: Source, name: str) -> Iterator[ast.Name]:
    """Yield each other variable that is set to a variable's contents, with no copy for sure."""
    for other, value in assignments(source):
        if other.id != name and name in _shared(value):
            yield other


def _shared(value: Any) -> set[str]:
    """Return the names whose contents an expression may hand on without a copy."""
    match value:
        case ast.Name(name):
            return {name}
        case ast.Subscript(owner) | ast.Attribute(owner):
            return _shared(owner)
        case ast.Call(function, args) if calls(value, _SHARING):
            is_method = _shared(function).isdisjoint(("np", *_SHARING.split("|")))
            return set().union(*map(_shared, [function] if is_method else args))
    return set()


def lines_ending(source: Source, loop: Any, depth: int, most: int = MOST_LINES) -> set[int]:
    """Return the lines that decide when a loop ends, with what goes into them, to some depth."""
    exits = [
        node
        for node in ast.walk(loop)
        if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Break | ast.Return | ast.Pass)
    ]
    heads = [getattr(loop, "test", None) or loop.iter, *(node.test for node in exits)]
    behind = {number for head in heads for number in lines_into(source, head, depth=depth)}
    return behind if len(behind) <= most or depth == 1 else lines_ending(source, loop, depth - 1)


def further(lines: set[int]) -> str:
    """Name the lines behind those that are quoted."""
    numbers = f"line{'s' * (len(lines) > 1)} {', '.join(map(str, sorted(lines)))}"
    return f"{FURTHER} {numbers}." if lines else ""


def origin(source: Source, node: Any) -> str:
    """Quote the lines that set what a node reads, or name them if they are many."""
    # What has been drawn so far makes no difference to the next line.
    axes = {name for name in source.names() if name.id == "ax"}
    known = Known(axes, {})
    lines = lines_into(source, node, depth=2, known=known) - source.whole([node.lineno])
    is_few = 0 < len(lines) <= MOST_ORIGINS
    return f"{ORIGIN}\n{source.numbered(lines)}" if is_few else further(lines)


def is_starting_value(source: Source, node: Any) -> bool:
    """Whether a node stands in a line that sets a variable which a later loop changes."""
    lines = _lines(source)
    own = _line_at(source, node.lineno)
    later = (line for line in lines if line.number > node.end_lineno)
    return (
        not own.inside
        and not hasattr(node, "body")
        and any(line.inside and line.writes & own.writes for line in later)
    )


def _reads(node: Any, known: Known) -> set[str]:
    if node in known.expressions:
        return set()
    if isinstance(node, ast.Name):
        return {node.id}
    return set().union(*(_reads(part, known) for part in ast.iter_child_nodes(node)))


def _bases(target: Any) -> set[str]:
    match target:
        case ast.Name(name):
            return {name}
        case ast.Tuple(items) | ast.List(items):
            return set().union(*map(_bases, items))
        case ast.Subscript(owner) | ast.Attribute(owner) | ast.Starred(owner):
            return _bases(owner)
        case ast.Call(ast.Attribute(owner)):
            return _bases(owner)
    return set()
