"""The text of a student's function, and running the function with that text changed."""

import __future__

import ast
import difflib
import functools
import inspect
import itertools
import linecache
import operator
import re
import textwrap
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from types import FrameType, FunctionType
from typing import Any

from kmeans_course.checking import storage
from kmeans_course.checking.calling import names_used, namespace_of
from kmeans_course.checking.cases import Function

LOOPS = (ast.For, ast.While)


@dataclass(frozen=True, eq=False)
class Source:
    function: FunctionType
    # From `def` to the function's end, after as many empty lines as stand above it in its cell.
    text: str
    # How a message refers to the cell that holds it.
    cell: str = "your cell"

    @functools.cached_property
    def tree(self) -> Any:
        return _parse(self.text).body[0]

    @functools.cached_property
    def nodes(self) -> list[Any]:
        """The statements and expressions, in the order of the text."""
        placed = (node for node in ast.walk(self.tree) if isinstance(node, ast.stmt | ast.expr))
        return sorted(placed, key=lambda node: (node.lineno, node.col_offset))

    @functools.cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @functools.cached_property
    def code_only(self) -> str:
        """The text with its docstring and comments blanked out."""
        text = self.text
        if ast.get_docstring(self.tree, clean=False) is not None:
            start, end = self.span(self.tree.body[0])
            text = text[:start] + " " * (end - start) + text[end:]
        return re.sub(r"(?<!['\"])#.*", lambda comment: " " * len(comment[0]), text)

    @property
    def parameters(self) -> list[str]:
        return [arg.arg for arg in (*self.tree.args.posonlyargs, *self.tree.args.args)]

    @functools.cached_property
    def variables(self) -> list[str]:
        """The parameters, and every name that the function sets."""
        names = [arg.arg for arg in ast.walk(self.tree) if isinstance(arg, ast.arg)]
        names += [name.id for name in self.names(ast.Store)]
        return list(dict.fromkeys([*names, *self.function.__code__.co_varnames]))

    def names(self, context: type = ast.Load) -> list[ast.Name]:
        return [n for n in self.nodes if isinstance(n, ast.Name) and isinstance(n.ctx, context)]

    def blocks(self) -> Iterator[tuple[Any, list[Any]]]:
        """Yield each statement that holds others, with each list of them."""
        for node in self.nodes:
            for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
                if block and isinstance(block, list):
                    yield node, block

    def span(self, node: Any) -> tuple[int, int]:
        def offset(line: int, column: int) -> int:
            return self._starts[line - 1] + len(self.lines[line - 1].encode()[:column].decode())

        return offset(node.lineno, node.col_offset), offset(node.end_lineno, node.end_col_offset)

    @functools.cached_property
    def _starts(self) -> list[int]:
        return list(itertools.accumulate((len(line) + 1 for line in self.lines), initial=0))

    def line_at(self, offset: int) -> int:
        return self.text.count("\n", 0, offset) + 1

    def of(self, node: Any) -> str:
        return self.text[slice(*self.span(node))]

    def replacing(self, *changes: tuple[Any, str]) -> str:
        """Return the text with new words for some nodes, none of which holds another."""
        text = self.text
        for (start, end), words in sorted(((self.span(n), w) for n, w in changes), reverse=True):
            text = text[:start] + words + text[end:]
        return text

    def moving(self, statement: Any, after_line: Any, column: int) -> str:
        """Return the text with a statement put after that line, and indented to that column."""
        first, last = statement.lineno - 1, statement.end_lineno
        moved = textwrap.dedent("\n".join(self.lines[first:last]))
        lines = list(enumerate(self.lines))
        lines.insert(after_line, (-1, textwrap.indent(moved, " " * column)))
        return "\n".join(line for number, line in lines if not first <= number < last)

    def holds(self, frame: FrameType, line: int) -> bool:
        same_cell = frame.f_code.co_filename == self.function.__code__.co_filename
        return same_cell and self.tree.lineno <= line <= self.tree.end_lineno

    def quote(self, line: int) -> str:
        return f"Look at line {line} of {self.cell}:\n    {self.lines[line - 1].strip()}"

    def whole(self, numbers: Iterable[int]) -> set[int]:
        """Add to some lines the further lines of each simple statement that begins there."""
        simple = (n for n in self.nodes if isinstance(n, ast.stmt) and not hasattr(n, "body"))
        ends = {node.lineno: node.end_lineno or 0 for node in simple}
        return {line for first in numbers for line in range(first, ends.get(first, first) + 1)}

    def quote_all(self, numbers: Iterable[int]) -> str:
        numbered = self.numbered(numbers)
        which = "these lines" if "\n" in numbered else "this line"
        return f"Look at {which} of {self.cell}:\n{numbered}"

    def numbered(self, numbers: Iterable[int]) -> str:
        """Return some statements or heads of statements, each after its number."""
        shown = sorted(self.whole(numbers))
        texts = textwrap.dedent("\n".join(self.lines[line - 1] for line in shown)).split("\n")
        return "\n".join(f"{line:4}  {text}" for line, text in zip(shown, texts, strict=True))

    def changed_lines(self, changed: str) -> range:
        """Return the numbers from the first line that differs in `changed` to the last."""
        old, new = self.lines, changed.split("\n")
        start, end = (
            sum(itertools.takewhile(bool, map(operator.eq, old[::step], new[::step])))
            for step in (1, -1)
        )
        return range(start + 1, max(len(old) - end, start + 1) + 1)

    def beside(self, changed: str) -> tuple[int, str, str]:
        """Return the first line that differs in `changed`, and that part of each text."""
        old, new = self.lines, changed.split("\n")
        matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
        changes = [change for change in matcher.get_opcodes() if change[0] != "equal"]
        start, (_, _, old_end, _, new_end) = changes[0][1], changes[-1]
        parts = old[start:old_end], new[start:new_end]
        # A new line, or a change of indentation, shows only beside the line above.
        if not parts[0] or [*map(str.strip, parts[0])] == [*map(str.strip, parts[1])]:
            parts = old[start - 1 : old_end], new[start - 1 : new_end]
        margin = min(len(line) - len(line.lstrip()) for part in parts for line in part if line)
        before, after = ("\n".join(f"    {line[margin:]}" for line in part) for part in parts)
        return start + 1 - (start == old_end), before, after

    @contextmanager
    def running(self, changed: str | ast.Module) -> Iterator[None]:
        """Give the function another text for a while. Raises if that is not valid Python."""
        function, made = self.function, dict[str, Any]()
        flags = __future__.annotations.compiler_flag
        with warnings.catch_warnings(action="ignore"):
            code = compile(changed, function.__code__.co_filename, "exec", flags, dont_inherit=True)
        exec(code, function.__globals__, made)
        (new,) = made.values()
        before = function.__code__, function.__defaults__
        function.__code__, function.__defaults__ = new.__code__, new.__defaults__
        try:
            yield
        finally:
            function.__code__, function.__defaults__ = before


def own_helpers(answer: Function) -> list[str]:
    """Return the notebook's functions and classes that `answer` reaches, but for its exercises."""
    namespace, own = namespace_of(answer), getattr(answer, "__name__", "")
    assignments = (names for names in storage.exercise_names().values() if own in names)
    exercises = {own}.union(*assignments)
    return [
        name
        for name in names_used(answer)
        if name not in exercises
        and getattr(namespace[name], "__module__", None) == namespace.get("__name__")
    ]


def own_sources(answer: Function) -> list[Source]:
    """Return the source of `answer` and of those helpers that are plain functions."""
    helpers = map(namespace_of(answer).get, own_helpers(answer))
    sources = list(filter(None, map(source_of, dict.fromkeys([inspect.unwrap(answer), *helpers]))))
    return [
        one
        if one.function.__code__.co_filename == sources[0].function.__code__.co_filename
        else replace(one, cell=f"the cell of `{one.function.__name__}`")
        for one in sources
    ]


def source_of(function: Any) -> Source | None:
    """Return the source of a function that a cell defines with a plain `def`."""
    if not inspect.isfunction(function) or function.__closure__:
        return None
    code = function.__code__
    lines = linecache.getlines(code.co_filename)
    try:
        statements: list[Any] = _parse("".join(lines)).body
    except SyntaxError:
        return None
    for node in statements:
        is_plain = isinstance(node, ast.FunctionDef) and not node.decorator_list
        if is_plain and (node.name, node.lineno) == (code.co_name, code.co_firstlineno):
            text = "".join(lines[node.lineno - 1 : node.end_lineno]).expandtabs(4)
            return Source(function, "\n" * (node.lineno - 1) + text.rstrip())
    return None


def _parse(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)
