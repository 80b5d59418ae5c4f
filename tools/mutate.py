"""Make small changes to the listed right answers, and list those that the cases miss.

    python tools/mutate.py [exercise ...]

A survivor earns full marks: either it is still right, or a case is missing. A surprise passes
`check` and loses marks: an example is missing. A slip fails `check` and earns full marks: an
example has no twin after all. Run `kmeans-course release` first, since `check` reads what it
stores. The limits on time and memory need Linux.
"""

import ast
import copy
import difflib
import linecache
import resource
import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from sklearn.cluster import KMeans

from kmeans_course import given, plots
from kmeans_course.checking.cases import Function
from kmeans_course.checking.student import RIGHT, try_examples
from solutions_lib import catalogue
from solutions_lib.catalogue import Exercise
from solutions_lib.grading import find_loss

CAUGHT, STOPPED, SURVIVOR, SURPRISE = "caught", "stopped", "survivor", "surprise"
SLIP = "slip"
CPU_SECONDS = 2.0
SPARE_BYTES = 2**30

OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub], ast.Sub: [ast.Add], ast.Mult: [ast.Div, ast.Add], ast.Pow: [ast.Mult],
    ast.Div: [ast.Mult, ast.FloorDiv], ast.FloorDiv: [ast.Div], ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or], ast.Or: [ast.And], ast.In: [ast.NotIn], ast.NotIn: [ast.In],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE], ast.Eq: [ast.NotEq, ast.LtE, ast.GtE], ast.NotEq: [ast.Eq, ast.Lt],
}  # fmt: skip
NAMES = {
    "min": ["max"], "max": ["min"], "argmin": ["argmax"], "argmax": ["argmin"],
    "idxmin": ["idxmax"], "minimum": ["maximum"], "maximum": ["minimum"], "sum": ["mean", "max"],
    "mean": ["sum", "median"], "any": ["all"], "all": ["any"], "zeros": ["ones"], "std": ["var"],
    "ceil": ["floor", "round"], "floor": ["ceil"], "rint": ["floor"], "sorted": ["list"],
    "array": ["asarray"], "array_equal": ["allclose"], "iloc": ["loc"], "loc": ["iloc"],
}  # fmt: skip
VALUES = {"float": ["int", "np.float32"], "int": ["np.uint8"], "np.inf": ["1e9"]}
VALUES["math.inf"] = VALUES["float('inf')"] = VALUES["np.inf"]
DROPPED_METHODS = ("copy", "astype", "drop_duplicates", "sort_index", "reset_index", "round")
# Any loop is cut at the first cap, and a loop that repeats a step at the second too.
CAPS = (10, 100)
REPETITIONS = ("max_iter", "n_runs", "n_passes", "starts", "runs")
MEASUREMENTS = ("X", "x", "data", "table", "centers", "centroids", "R", "distortions")
COARSER = (
    "np.round({0}, 3)",
    "np.round({0}, 12)",
    "abs({0})",
    "{0}.astype(np.float32) if np.asarray({0}).dtype == float else {0}",
)


class Mutant(NamedTuple):
    original: str
    source: str

    def change(self) -> str:
        lines = difflib.ndiff(self.original.splitlines(), self.source.splitlines())
        return "\n".join(line for line in lines if line[0] in "+-")


class OutOfTime(BaseException):
    """Not an `Exception`, which the checker would take for the answer's own error."""


def mutants(exercise: Exercise) -> Iterator[Mutant]:
    """Each different source that one change makes of a listed right answer."""
    for answer in exercise.right_answers:
        yield from mutants_of(exercise.as_student_code(answer))


def mutants_of(code: str) -> Iterator[Mutant]:
    original = _unparse(ast.parse(code))
    sources = dict.fromkeys(_unparse(tree) for tree in _changed(ast.parse(original)))
    return (Mutant(original, source) for source in sources if source != original)


def define(exercise: Exercise, source: str) -> Function:
    """The answer as in a notebook whose other answers are right."""
    scope: dict[str, Any] = {**vars(given), "pd": pd, "np": np, "__name__": "__main__"}
    for name in catalogue.names():
        if f"{given.__name__}.{name}" not in exercise.may_call:
            scope[name] = catalogue.find(name).reference
    scope |= {"plt": plt, "plots": plots, "KMeans": KMeans}
    cell = f"<cell {hash(source)}>"
    linecache.cache[cell] = len(source), None, source.splitlines(keepends=True), cell
    exec(compile(source, cell, "exec"), scope)
    return scope[exercise.name]


def fate(exercise: Exercise, source: str, seconds: float = CPU_SECONDS) -> str:
    """What becomes of an answer. One that `check` refuses is caught: the examples carry marks."""
    answer = define(exercise, source)
    try:
        with limits(seconds):
            is_called_right = try_examples(exercise.name, answer).state == RIGHT
    except OutOfTime:
        return STOPPED
    try:
        with limits(CPU_SECONDS + seconds):
            loses = find_loss(exercise, answer, {}) is not None
    except OutOfTime:
        loses = True
    if is_called_right:
        return SURPRISE if loses else SURVIVOR
    return CAUGHT if loses else SLIP


@contextmanager
def limits(seconds: float) -> Iterator[None]:
    """Raise OutOfTime after this much CPU time, and MemoryError beyond SPARE_BYTES more."""

    def stop(*_: object) -> NoReturn:
        raise OutOfTime

    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    memory = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (in_use + SPARE_BYTES, memory[1]))
    handler = signal.signal(signal.SIGPROF, stop)
    # It repeats, because Python drops an exception that is raised in a finaliser.
    signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, handler)
        resource.setrlimit(resource.RLIMIT_AS, memory)


def _changed(node: Any) -> Iterator[Any]:
    """Copies of a node, or of a list of nodes, with one change at any depth."""
    if isinstance(node, list):
        yield from _changed_lists(node)
        for place, item in enumerate(node):
            yield from ([*node[:place], new, *node[place + 1 :]] for new in _changed(item))
    elif isinstance(node, ast.AST):
        yield from (operator() for operator in OPERATORS.get(type(node), []))
        yield from map(_expression, _other_expressions(node))
        yield from _other_nodes(node)
        for field, value in ast.iter_fields(node):
            if field != "annotation":
                yield from (_with(node, **{field: new}) for new in _changed(value))


def _changed_lists(items: list[Any]) -> Iterator[list[Any]]:
    for place, item in enumerate(items):
        before, after = items[:place], items[place + 1 :]
        if isinstance(item, ast.keyword):
            yield before + after
        elif isinstance(item, ast.Assign | ast.AugAssign | ast.Expr | ast.If | ast.Break):
            yield [*before, ast.Pass(), *after]
        elif isinstance(item, ast.For | ast.While):
            if after:
                yield [*before, _with(item, body=[*item.body, after[0]]), *after[1:]]
            for line in item.body:
                if isinstance(line, ast.Assign | ast.AugAssign) and len(item.body) > 1:
                    loop = _with(item, body=[other for other in item.body if other is not line])
                    yield [*before, line, loop, *after]
                    yield [*before, loop, line, *after]


def _other_expressions(node: ast.AST) -> list[str]:
    if not isinstance(node, ast.expr) or isinstance(getattr(node, "ctx", None), ast.Store):
        return []
    text = ast.unparse(node)
    match node:
        case ast.Constant(bool(value)):
            return [repr(not value)]
        case ast.Constant(int(value)):
            return [repr(value + 1), repr(value - 1)]
        case ast.Constant(float(value)):
            return [repr(value * 10 or 1.0), repr(value / 10), repr(int(value))]
        case ast.Name(name):
            return NAMES.get(name, []) + VALUES.get(name, [])
        case ast.UnaryOp(operand=operand):
            return [ast.unparse(operand)]
        case ast.BinOp(left, ast.Div(), right):
            return [f"({ast.unparse(left)}) / ({ast.unparse(right)} + 1e-12)"]
        case ast.Compare(_, [ast.Lt() | ast.LtE()], [ast.Name(best)]):
            return [f"not {best} or {text}"]
        case ast.Compare(left, [ast.Is()], _):
            return [f"not {ast.unparse(left)}"]
        case ast.Compare(left, [ast.Eq()], [ast.Constant(0)]):
            return [f"{ast.unparse(left)} < 1e-12"]
        case ast.Compare(left, [ast.Gt()], [ast.Constant(0)]):
            return [f"{ast.unparse(left)} > 1e-12"]
        case ast.Call(ast.Attribute(owner, method)) if method in DROPPED_METHODS:
            return [ast.unparse(owner)]
    return VALUES.get(text, [])


def _other_nodes(node: ast.AST) -> Iterator[ast.AST]:
    match node:
        case ast.Attribute(attr=name):
            yield from (_with(node, attr=other) for other in NAMES.get(name, []))
        case ast.BinOp(left, ast.Sub() | ast.Div(), right):
            yield _with(node, left=right, right=left)
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value)
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            for place in range(len(targets)):
                left, right = ([*side[:place], *side[place + 1 :]] for side in (targets, values))
                yield ast.Assign([ast.Tuple(left, ast.Store())], ast.Tuple(right, ast.Load()))
        case ast.For(iter=items) | ast.comprehension(iter=items):
            text = ast.unparse(items)
            caps = CAPS if any(name in text for name in REPETITIONS) else CAPS[:1]
            for bounds in ("1:", ":-1", *(f":{cap}" for cap in caps)):
                yield _with(node, iter=_expression(f"list({text})[{bounds}]"))
        case ast.While(test, body):
            leave = ast.If(ast.UnaryOp(ast.Not(), test), [ast.Break()], [])
            for cap in CAPS:
                turns = _expression(f"range({cap})")
                yield ast.For(ast.Name("_", ast.Store()), turns, [leave, *body], [])
        case ast.Return(ast.expr() as value) if not isinstance(value, ast.Tuple | ast.List):
            for decimals in (3, 12):
                yield ast.parse(f"return np.round({ast.unparse(value)}, {decimals})").body[0]
        case ast.FunctionDef(args=args, body=body):
            for name in (arg.arg for arg in args.args if arg.arg in MEASUREMENTS):
                for text in COARSER:
                    yield _with(node, body=ast.parse(f"{name} = {text.format(name)}").body + body)
            yield from _with_other_variables(node)


def _with_other_variables(function: ast.FunctionDef) -> Iterator[ast.AST]:
    """Copies in which a call or a comparison takes the variable defined just before or after."""
    defined = sorted(
        (node.lineno, node.col_offset, node.arg if isinstance(node, ast.arg) else node.id)
        for node in ast.walk(function)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    )
    variables = list(dict.fromkeys(name for *_, name in defined))
    for node in ast.walk(function):
        match node:
            case ast.Call(args=operands):
                pass
            case ast.Compare(left, _, others):
                operands = [left, *others]
            case _:
                continue
        for operand in operands:
            if isinstance(operand, ast.Name) and operand.id in variables:
                place = variables.index(operand.id)
                for other in variables[max(place - 1, 0) : place + 2]:
                    if other != operand.id:
                        # The memo makes the copy hold the new name in the operand's place.
                        yield copy.deepcopy(function, {id(operand): _expression(other)})


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _expression(text: str) -> ast.expr:
    return ast.parse(text, mode="eval").body


def _unparse(tree: ast.AST) -> str:
    return ast.unparse(ast.fix_missing_locations(tree))


def main(names: list[str]) -> int:
    total: Counter[str] = Counter()
    for exercise in map(catalogue.find, names or catalogue.names()):
        # Imports and the expected values are paid for here, outside any limit.
        find_loss(exercise, exercise.reference, {})
        fates: Counter[str] = Counter()
        for mutant in mutants(exercise):
            fates[found := fate(exercise, mutant.source)] += 1
            if found in (SURVIVOR, SURPRISE, SLIP):
                print(f"{found} of {exercise.name}\n{mutant.change()}\n")
        print(f"{exercise.name}: {fates.total()} mutants, {dict(fates)}\n", flush=True)
        total += fates
    print(f"In all: {total.total()} mutants, {dict(total)}")
    return bool(total[SURPRISE] or total[SLIP])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
