"""Editors that make small changes within the lines of a function."""

import ast
import itertools
import re
from collections.abc import Callable, Iterator
from typing import Any

from kmeans_course.checking.causes.edits import (
    Editor,
    atom,
    calls,
    each_node,
    each_then_all,
    rewriting,
)
from kmeans_course.checking.causes.slicing import assignments
from kmeans_course.checking.causes.source import Source


@each_node
def on_all_axes(source: Source, node: Any) -> Iterator[str]:
    # Without `axis`, `sort` and its like still work along one.
    if calls(node, "sum|mean|min|max|std|var|norm|any|all") and "axis" in source.of(node):
        yield re.sub(r",?\s*axis\s*=\s*(-?\d|\([-\d, ]+\))(?=[^()]*\)$)", "", source.of(node))


@each_node
def numpy_sum(source: Source, node: Any) -> Iterator[str]:
    if calls(node, "min|max") and source.of(node).startswith("np.") and len(node.args) == 2:
        yield source.of(node).replace("(", "imum(", 1)
    if isinstance(node, ast.Call) and source.of(node.func) in ("sum", "min", "max"):
        yield f"np.{source.of(node)}"
        if len(node.args) == 2:
            yield f"np.{source.of(node.func)}imum{source.of(node)[3:]}"


@each_node
def as_column(source: Source, node: Any) -> Iterator[str]:
    if isinstance(node, ast.BinOp | ast.AugAssign) and not isinstance(node.op, ast.Pow):
        for side in [node.value] if isinstance(node, ast.AugAssign) else [node.right, node.left]:
            if not isinstance(side, ast.Constant):
                start, end = (at - source.span(node)[0] for at in source.span(side))
                text = source.of(node)
                yield f"{text[:start]}{atom(source, side)}[:, None]{text[end:]}"


def _swapping(parts_of: Callable[[Any], list[Any]]) -> Editor:
    return lambda source: (
        source.replacing((first, source.of(second)), (second, source.of(first)))
        for node in source.nodes
        for first, second in itertools.combinations(parts_of(node), 2)
    )


def _sides_swapped(*operators: type) -> Editor:
    def other(source: Source, node: Any) -> Iterator[str]:
        if isinstance(node, ast.BinOp) and isinstance(node.op, operators):
            yield ast.unparse(ast.BinOp(node.right, node.op, node.left))

    return each_node(other)


swapped_items = _swapping(lambda node: node.elts if isinstance(node, ast.Tuple) else [])
swapped_arguments = _swapping(lambda node: node.args if isinstance(node, ast.Call) else [])
swapped_sides = _sides_swapped(ast.Div, ast.MatMult, ast.Pow)
swapped_difference = _sides_swapped(ast.Sub)


@each_node
def regrouped(source: Source, node: Any) -> Iterator[str]:
    """Yield the expression with its brackets in another place."""
    if not isinstance(node, ast.BinOp):
        return
    left, op, right = node.left, node.op, node.right
    if isinstance(left, ast.BinOp):
        yield ast.unparse(ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right)))
    if isinstance(left, ast.BinOp) and isinstance(right, ast.BinOp):
        middle = ast.BinOp(ast.BinOp(left.right, op, right.left), right.op, right.right)
        yield ast.unparse(ast.BinOp(left.left, left.op, middle))
    if isinstance(right, ast.BinOp):
        yield ast.unparse(ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right))


@each_node
def indexed_alike(source: Source, node: Any) -> Iterator[str]:
    """Yield `a[i] / b[i]` for `a[i] / b`, and likewise for other operators."""
    match node:
        case ast.BinOp(ast.Subscript(_, ast.Name() as index), op, ast.Name() as plain):
            yield ast.unparse(ast.BinOp(node.left, op, ast.Subscript(plain, index)))
        case ast.BinOp(ast.Name() as plain, op, ast.Subscript(_, ast.Name() as index)):
            yield ast.unparse(ast.BinOp(ast.Subscript(plain, index), op, node.right))


@each_node
def squared_inside(source: Source, node: Any) -> Iterator[str]:
    match node:
        case ast.BinOp(ast.Call(ast.Attribute(owner), args) as call, ast.Pow(), ast.Constant(2)):
            inner = args[0] if args and source.of(owner) == "np" else owner
            yield (
                source.of(call)
                .replace(atom(source, inner), "\0", 1)
                .replace(source.of(inner), "\0", 1)
                .replace("\0", f"({atom(source, inner)} ** 2)")
            )


@each_node
def squared_difference(source: Source, node: Any) -> Iterator[str]:
    match node:
        case ast.BinOp(_, ast.Sub(), right) if not isinstance(right, ast.Constant):
            yield f"({source.of(node)}) ** 2"


@each_node
def one_side(source: Source, node: Any) -> Iterator[str]:
    """Yield the expression without one of its terms, factors or items."""
    match node:
        case ast.BinOp(left, op, right) if not isinstance(op, ast.Pow):
            yield source.of(left)
            if isinstance(op, ast.Add | ast.Mult):
                yield source.of(right)
        case ast.Tuple(items, ast.Load()) if len(items) > 2:
            for left_out in items:
                yield f"({', '.join(source.of(item) for item in items if item is not left_out)})"


@each_node
def one_condition(source: Source, node: Any) -> Iterator[str]:
    yield from map(source.of, node.values if isinstance(node, ast.BoolOp) else [])


@each_node
def unfiltered(source: Source, node: Any) -> Iterator[str]:
    """Yield a comprehension without one of its conditions."""
    for test in (test for loop in getattr(node, "generators", []) for test in loop.ifs):
        yield re.sub(rf"\s+if\s*{re.escape(source.of(test))}", "", source.of(node))


@each_node
def first_always(source: Source, node: Any) -> Iterator[str]:
    """Yield the first position in the place of a choice among several."""
    yield from ["0"] * calls(node, "argmin|argmax")


def elementwise(source: Source) -> Iterator[str]:
    """Yield the text with `&` and `|` for `and` and `or`: at each place, then at all."""
    signs = {ast.And: " & ", ast.Or: " | "}
    changes = [
        (node, signs[type(node.op)].join(atom(source, part) for part in node.values))
        for node in source.nodes
        if isinstance(node, ast.BoolOp)
    ]
    for group in each_then_all(changes):
        yield source.replacing(*group)


@each_node
def swapped_owner(source: Source, node: Any) -> Iterator[str]:
    """Yield `b.method(a)` for `a.method(b)`."""
    match node:
        case ast.Call(ast.Attribute(a, how), [b]) if calls(
            node, "combine_first|fillna|dot|sub|div"
        ):
            yield f"{atom(source, b)}.{how}({source.of(a)})"


@each_node
def unsliced(source: Source, node: Any) -> Iterator[str]:
    if isinstance(node, ast.Subscript):
        parts = getattr(node.slice, "elts", [node.slice])
        if any(isinstance(p, ast.Slice) and source.of(p) not in (":", "::-1") for p in parts):
            # NumPy would read `np.r_` itself as a list without end.
            yield from [atom(source, node.value)] * (not source.of(node.value).endswith("_"))


def other_bounds(source: Source) -> Iterator[str]:
    binding = (n for n in source.nodes if not isinstance(getattr(n, "op", ast.Add()), ast.Add))
    factors = {part for node in binding for part in ast.iter_child_nodes(node)}
    for node in source.nodes:
        bounds = node.args[:2] if calls(node, "range|arange|integers|randint") else []
        bounds += [node] * calls(node, "max|len")
        if isinstance(node, ast.Subscript):
            bounds += [part for part in [node.slice] if isinstance(part, ast.Name)]
        for bound, step in itertools.product(bounds, (1, -1)):
            text, sign = source.of(bound), "+-"[step < 0]
            other = str(int(text) + step) if text.lstrip("-").isdigit() else f"{text} {sign} 1"
            yield source.replacing((bound, f"({other})" if bound in factors else other))


def by_position(source: Source) -> Iterator[str]:
    if re.search(r"\bpd\.|sort_values|value_counts", source.code_only):
        yield from rewriting((r"(?<=[\w\])])(?<!loc)\[(-?\w+)\](?! *=[^=])", r".iloc[\1]"))(source)


@each_node
def doubled_product(source: Source, node: Any) -> Iterator[str]:
    if calls(node, "dot") or isinstance(getattr(node, "op", None), ast.MatMult):
        yield f"2 * {source.of(node)}"


def compared_with_none(source: Source) -> Iterator[str]:
    # Where nothing can be None, such a test would only put its branch out of action.
    if re.search(r"(?<!:, )\bNone\b(?!, :)|\.get\(", source.code_only):
        yield from rewriting(
            (r"(?<=if )(\w+)(?=:| else)", r"\1 is not None"),
            (r"\bnot (\w+)(?= or|:)", r"\1 is None"),
            (r"\b(\w+) or (-?\d+)(?=\)|\n|$)", r"\2 if \1 is None else \1"),
        )(source)


def through_labels(source: Source) -> Iterator[str]:
    labels = [name for name in source.variables if "label" in name and name.endswith("s")]
    for node, name in itertools.product(source.nodes, labels):
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Name):
            yield source.replacing((node.slice, f"{name}[{node.slice.id}]"))


def other_integers(source: Source) -> Iterator[str]:
    """Yield the text with a whole number changed by one, or a small one by its sign."""
    for node, value in _numbers(source).items():
        line = source.lines[node.lineno - 1]
        if isinstance(value, int) and "axis=(" not in line:
            others = sorted({value - 1, value + 1, -value if abs(value) == 1 else value}, key=abs)
            # `-1` is a marker or the last position, and seldom meant for `1` or `0`.
            kept = (
                n
                for n in others
                if n >= 0 or value < 0 or re.search(r"\[[01]\]|np.full|reshape", line)
            )
            yield from (source.replacing((node, str(other))) for other in kept)


def _numbers(source: Source) -> dict[Any, int | float]:
    """Return the numbers that are written out, each with its minus sign."""
    numbers: dict[Any, Any] = {
        node: node.value
        for node in source.nodes
        if isinstance(node, ast.Constant) and type(node.value) in (int, float)
    }
    for node in source.nodes:
        if isinstance(getattr(node, "op", None), ast.USub) and node.operand in numbers:
            numbers[node] = -numbers.pop(node.operand)
    return numbers


def _sizes(source: Source) -> list[str]:
    """Return the ways to say a size, from the parameters."""
    names = [name for name in source.parameters if name not in ("rng", "ax")]
    return [form.format(name) for form in ("len({})", "{}.shape[1]", "{}") for name in names]


def size_for_number(source: Source) -> Iterator[str]:
    body_starts = source.tree.body[0].lineno
    # A power or a term of a sum is part of a formula, and no size.
    formula = {
        side
        for node in source.nodes
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow | ast.Add)
        for side in (node.left, node.right)
    }
    # Nor is a position, an axis or a threshold.
    formula |= {node.slice for node in source.nodes if isinstance(node, ast.Subscript)}
    for node in source.nodes:
        formula |= {one.value for one in getattr(node, "keywords", []) if one.arg == "axis"}
        if isinstance(node, ast.Compare) and "len(" not in source.of(node):
            formula |= set(node.comparators)
    places: dict[Any, list[Any]] = {}
    for node, value in _numbers(source).items():
        if value >= 2 and value not in (255, 256) and node.lineno >= body_starts:
            places.setdefault(value, []).extend({node} - formula)
    for nodes in places.values():
        for group in [nodes] + [[node] for node in nodes if len(nodes) > 1]:
            yield from (source.replacing(*((n, size) for n in group)) for size in _sizes(source))


@each_node
def other_size(source: Source, node: Any) -> Iterator[str]:
    if (
        isinstance(node, ast.BinOp)
        and isinstance(node.op, ast.Div)
        and "axis" not in source.of(node.right)
    ):
        yield from (f"{atom(source, node.left)} / {size}" for size in _sizes(source))
    if isinstance(node, ast.expr) and re.fullmatch(
        r"len\(.*\)|\w+\.size|\w+\.shape\[\d\]|(np\.)?max\(\w+\) \+ 1|\w+\.max\(\) \+ 1",
        source.of(node),
    ):
        yield from _sizes(source)
    if calls(node, "permutation|choice|integers|randint|range") and node.args:
        size = source.of(node.args[0])
        others = _sizes(source) if size in source.variables else []
        yield from (source.of(node).replace(f"({size}", f"({other}", 1) for other in others)


def results_as_arrays(source: Source) -> Iterator[str]:
    namespace = source.function.__globals__
    own = [
        node
        for node in source.nodes
        if isinstance(node, ast.Call)
        and getattr(namespace.get(source.of(node.func)), "__globals__", None) is namespace
    ]
    forms = ["np.array({})", "np.array({}, dtype=int)", "map(np.array, {})"]
    for group, form in itertools.product([*([call] for call in own), own], forms):
        yield source.replacing(*((call, form.format(source.of(call))) for call in group))


def unpacked_part_kept(source: Source) -> Iterator[str]:
    """Yield the text with a variable in the place of `_`, among the names that a call sets."""
    for node in source.nodes:
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
            dropped = (n for n in getattr(node.targets[0], "elts", []) if source.of(n) == "_")
            given = [arg.id for arg in node.value.args if isinstance(arg, ast.Name)]
            yield from map(source.replacing, itertools.product(dropped, given))


@each_node
def result_kept(source: Source, node: Any) -> Iterator[str]:
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Call | ast.BinOp):
        names = [n.id for n in ast.walk(node) if isinstance(n, ast.Name)]
        for name in dict.fromkeys(n for n in names if n in source.variables):
            yield from [f"{name} = {source.of(node)}"] * ("out=" not in source.of(node))


def copied(source: Source) -> Iterator[str]:
    for node in source.nodes:
        kept = (
            node.args
            if calls(node, "append")
            else [node.value]
            if isinstance(node, ast.Assign)
            else []
        )
        for value in (item for one in kept for item in getattr(one, "elts", [one])):
            if isinstance(value, ast.Name | ast.Subscript):
                yield source.replacing((value, f"{source.of(value)}.copy()"))
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Tuple):
            yield source.replacing(*((v, f"{atom(source, v)}.copy()") for v in node.value.elts))


def started_from_zero(source: Source) -> Iterator[str]:
    totals = re.findall(r"(\w+)(?:\[.*\])? \+=|add\.at\((\w+)", source.code_only)
    for node in source.nodes:
        if isinstance(node, ast.Assign) and any(
            source.of(node.targets[0]) in pair for pair in totals
        ):
            is_number = isinstance(node.value, ast.Constant)
            yield source.replacing(
                (node.value, "0" if is_number else f"0 * {atom(source, node.value)}")
            )


def lowest_start(source: Source) -> Iterator[str]:
    """Yield the text with a running maximum started from minus infinity."""
    for name, value in assignments(source):
        growing = rf"> {name.id}(\[\w+\])?:|\b{name.id} = (max|np\.maximum|np\.logaddexp)\("
        if not re.search(growing, source.code_only):
            continue
        if re.fullmatch(r"0(\.0*)?|sys\.float_info\.min", source.of(value)):
            yield source.replacing((value, "-np.inf"))
        elif calls(value, "zeros"):
            yield source.replacing((value, f"np.full({source.of(value.args[0])}, -np.inf)"))


def filled_rows_only(source: Source) -> Iterator[str]:
    for loop in (node for node in source.nodes if isinstance(node, ast.For)):
        turn = source.of(loop.target)
        for name in set(re.findall(rf"(\w+)\[{re.escape(turn)}(?:, *:)?\] =", source.of(loop))):
            stored = {
                id(n.value)
                for n in ast.walk(loop)
                if isinstance(n, ast.Subscript) and source.of(n.slice).startswith(turn)
            }
            reads = [
                n
                for n in ast.walk(loop)
                if isinstance(n, ast.Name) and n.id == name and id(n) not in stored
            ]
            yield source.replacing(*((node, f"{name}[:{turn}]") for node in reads))


def cut_to_the_turns(source: Source) -> Iterator[str]:
    """Yield the text with an array that a loop fills entry by entry cut where it is returned."""
    if not re.search(r"np\.(zeros|empty|full)\(.*max_iter", source.code_only):
        return
    for node in (name for name in source.names() if "return " in source.lines[name.lineno - 1]):
        for turn in re.findall(rf"\b{node.id}\[(\w+)\] = ", source.code_only)[:1]:
            for end in (turn, f"{turn} + 1"):
                yield source.replacing((node, f"{node.id}[:{end}]"))


@each_node
def without_last_comma(source: Source, node: Any) -> Iterator[str]:
    if isinstance(node, ast.Tuple) and len(node.elts) == 1 and source.of(node).endswith(","):
        yield source.of(node.elts[0])


def whole_division(source: Source) -> Iterator[str]:
    """Yield the text with `//` for a `/` whose result goes into `range` or an index."""
    for match in re.finditer(
        r"(?m)^ *(?:(\w+) = .*|.*(?:range\(|\[).*)(?<!/)/(?!/)", source.code_only
    ):
        if not match[1] or re.search(rf"(range\(|\[)[^)\]]*\b{match[1]}\b", source.code_only):
            yield f"{source.text[: match.end()]}/{source.text[match.end() :]}"


def _made_by(source: Source, pattern: str) -> set[str]:
    """Return the variables that are set to an expression which starts like this."""
    return {name.id for name, value in assignments(source) if re.match(pattern, source.of(value))}


def list_as_array(source: Source) -> Iterator[str]:
    lists = _made_by(source, r"\[|list\(")
    for node in (node for node in source.nodes if isinstance(node, ast.BinOp)):
        for side in (side for side in (node.left, node.right) if source.of(side) in lists):
            yield source.replacing((side, f"np.array({source.of(side)})"))


def listed_first(source: Source) -> Iterator[str]:
    sets = _made_by(source, r"set\(|\{")
    for node in (node for node in source.nodes if calls(node, "array|asarray") and node.args):
        given = source.of(node.args[0])
        if given in sets or re.fullmatch(r"set\(.*\)|\w+\.values\(\)", given):
            yield source.replacing((node.args[0], f"list({given})"))


def unwrapped(source: Source) -> Iterator[str]:
    """Yield the text with one entry of what it returns, where that is a pair or a short slice."""
    last = source.tree.body[-1]
    if isinstance(last, ast.Return) and isinstance(last.value, ast.Name | ast.Subscript | ast.Call):
        text = source.of(last.value)
        others = [text.replace("[:1]", "[0]")] if text.endswith("[:1]") else []
        others += [f"{text}[{place}]" for place in (1, 0)]
        yield from (source.replacing((last.value, other)) for other in others)


def backwards(source: Source) -> Iterator[str]:
    for loop in (node for node in source.nodes if isinstance(node, ast.For)):
        if re.search(r"\bdel \w+\[|\.pop\(\w|np\.delete\(", source.of(loop)):
            yield source.replacing((loop.iter, f"reversed({source.of(loop.iter)})"))
