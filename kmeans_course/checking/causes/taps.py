"""Reading, or replacing, the value of each expression and variable while an answer runs."""

import ast
import copy
import operator
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from kmeans_course.checking.causes.slicing import written_by
from kmeans_course.checking.causes.source import Source
from kmeans_course.checking.causes.trial import Trial
from kmeans_course.checking.diagnosis import Example, Finding

_HOOKS, _FIRST = "__taps__", operator.itemgetter(0)
_TAPPED = (
    *(ast.Call, ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp),
    *(ast.Subscript, ast.Attribute, ast.ListComp),
)


@dataclass(frozen=True, eq=False)
class Tap:
    """An expression, or else a variable as a statement leaves it."""

    source: Source
    node: Any
    variable: str = ""
    # Whether it is the data that a model is given, which may be other data than was meant.
    is_given: bool = False

    def reads(self, variable: str) -> bool:
        names = (node for node in ast.walk(self.node) if isinstance(node, ast.Name))
        return any(name.id == variable and isinstance(name.ctx, ast.Load) for name in names)

    def is_apart(self, other: "Tap") -> bool:
        """Whether neither is the other again, or worked out directly from it."""
        return self.words != other.words and not any(
            a.reads(b.variable) or (b.node in ast.walk(a.node) and not (a.variable and b.variable))
            for a, b in ((self, other), (other, self))
        )

    @property
    def is_growing(self) -> bool:
        """Whether it is a variable that its statement adds to, or sets only in part."""
        return bool(self.variable) and (self.reads(self.variable) or hasattr(self.node, "op"))

    @property
    def words(self) -> str:
        text = self.variable or " ".join(self.source.of(self.node).split())
        return f"`{text}`" if len(text) <= 50 else f"`{text[:46]} ...`"


# Is given each value that passes a tap, and returns the value with which the answer goes on.
Listener = Callable[[Any], Any]


class Tapped(NamedTuple):
    trial: Trial
    taps: list[Tap]

    def run(self, example: Example, listeners: Mapping[Tap, Listener]) -> Finding:
        # Each value comes in a tuple, so that a tap with no listener costs no call of Python code.
        self.trial.namespace[_HOOKS] = [
            (lambda one, listener=listeners[tap]: listener(*one)) if tap in listeners else _FIRST
            for tap in self.taps
        ]
        return self.trial.run(example, seconds=self.trial.seconds / 5)


@contextmanager
def tapped(trial: Trial) -> Iterator[Tapped]:
    """Put a tap on every expression and variable of the answer, for a while."""
    taps: list[Tap] = []
    with ExitStack() as stack:
        stack.callback(trial.namespace.pop, _HOOKS, None)
        for source in trial.sources:
            tree = _Tapper(source, taps, set()).function(source.tree)
            stack.enter_context(source.running(ast.fix_missing_locations(ast.Module([tree], []))))
        yield Tapped(trial, taps)


class _Tapper:
    """Makes a copy of a function's tree with the taps in it."""

    def __init__(self, source: Source, taps: list[Tap], variables: set[str]) -> None:
        self.source, self.taps, self.variables = source, taps, variables

    def function(self, node: Any) -> Any:
        # Setting a variable that belongs to another function would make a new one.
        names = (name for name in ast.walk(node) if isinstance(name, ast.Name))
        own = {name.id for name in names if isinstance(name.ctx, ast.Store)}
        new = copy.copy(node)
        inner = _Tapper(self.source, self.taps, own | {arg.arg for arg in node.args.args})
        new.body = inner.block(node.body)
        return new

    def block(self, statements: list[Any]) -> list[Any]:
        new = []
        for statement in statements:
            new.append(self.copy(statement))
            for name in sorted(written_by(statement) & self.variables):
                call = self.call(Tap(self.source, statement, name), ast.Name(name, ast.Load()))
                assign = ast.Assign([ast.Name(name, ast.Store())], call)
                # A loop that makes no turn leaves its variables without a value.
                unset = ast.ExceptHandler(ast.Name("NameError", ast.Load()), None, [ast.Pass()])
                new.append(ast.Try([assign], [unset], [], []))
        return new

    def copy(self, node: Any) -> Any:
        if isinstance(node, list):
            is_block = node and isinstance(node[0], ast.stmt)
            return self.block(node) if is_block else list(map(self.tap, node))
        if isinstance(node, ast.FunctionDef):
            return self.function(node)
        if not isinstance(node, ast.AST) or isinstance(node, ast.pattern):
            return node
        # The variable's own tap has the value that is assigned to it.
        is_named = isinstance(node, ast.Assign) and isinstance(node.targets[0], ast.Name)
        new: Any = copy.copy(node)
        for field, value in ast.iter_fields(node):
            setattr(
                new, field, self.copy(value) if is_named or field == "func" else self.tap(value)
            )
        match node:
            case ast.Call(ast.Attribute(attr="fit" | "predict" | "fit_predict"), [data]):
                new.args = [self.call(Tap(self.source, data, is_given=True), self.copy(data))]
        return new

    def tap(self, node: Any) -> Any:
        if isinstance(node, ast.Compare) and isinstance(node.ops[0], ast.Is | ast.IsNot):
            # `best is None` steers a loop, and is no step of any exercise.
            return self.copy(node)
        if isinstance(node, _TAPPED) and isinstance(getattr(node, "ctx", ast.Load()), ast.Load):
            return self.call(Tap(self.source, node), self.copy(node))
        return self.copy(node)

    def call(self, tap: Tap, value: ast.expr) -> ast.Call:
        self.taps.append(tap)
        hook = ast.Subscript(
            ast.Name(_HOOKS, ast.Load()), ast.Constant(len(self.taps) - 1), ast.Load()
        )
        return ast.Call(hook, [ast.Tuple([value], ast.Load())], [])
