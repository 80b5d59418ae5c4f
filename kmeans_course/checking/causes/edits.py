"""A change to a function's text, and the ways to build an editor that makes such changes."""

import ast
import functools
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from kmeans_course.checking.causes.source import Source

# Yields the function's whole text after each change.
Editor = Callable[[Source], Iterable[str]]
# An expression that shows whether it is reached: no answer raises this error itself.
RAISING = "(_ for _ in ()).throw(EOFError)"
_WITH_ITSELF = re.compile(r"(?<![\w.])([\w.]+(?:\[\w+\]|\(\w+\))?) (?:[<>]=?|[=!]=) \1(?![\w\[.(])")
_TOKEN = re.compile(r"\w+|[<>=!]=|\S")


class Edit(NamedTuple):
    """A function's text after one change, with the slip that the change would mend."""

    sentence: str
    source: Source
    text: str

    @property
    def lines(self) -> range:
        return self.source.changed_lines(self.text)

    @property
    def is_idle(self) -> bool:
        """Whether it only puts a test out of action, or leaves a parameter unread."""
        is_moot = _moot_tests(self.text) > _moot_tests(self.source.text)
        return is_moot or any(map(self._drops, self.source.parameters))

    @property
    def bypassed(self) -> ast.Name | None:
        """A variable that it leaves unread, where it is set. That line may be the wrong one."""
        return next((name for name in self.source.names(ast.Store) if self._drops(name.id)), None)

    @property
    def is_move(self) -> bool:
        return sorted(self.text.split()) == sorted(self.source.text.split())

    @property
    def removed(self) -> list[str]:
        """The words and signs that it takes out."""
        return list(_tokens(self.source.text) - _tokens(self.text))

    @property
    def added(self) -> list[str]:
        return list(_tokens(self.text) - _tokens(self.source.text))

    @property
    def size(self) -> int:
        """The number of words and signs that it brings in."""
        return (_tokens(self.text) - _tokens(self.source.text)).total()

    def elsewhere(self) -> Iterator["Edit"]:
        """Yield the same exchange of one word for another, made on each other line."""
        old, new = self.removed, self.added
        for word in _TOKEN.finditer(self.source.code_only) if len(old) == len(new) == 1 else ():
            if word[0] == old[0] and self.source.line_at(word.start()) not in self.lines:
                text = self.source.text
                yield self._replace(text=text[: word.start()] + new[0] + text[word.end() :])

    def _drops(self, name: str) -> bool:
        """Whether only one use of a name is left, of several. No edit adds to a comment."""
        lost = _tokens(self.source.text)[name] - _tokens(self.text)[name]
        return lost > 0 and _tokens(self.source.code_only)[name] - lost == 1


def _moot_tests(text: str) -> int:
    return sum(map(_moot_in_line, text.split("\n")))


# An edit leaves most lines as they are.
@functools.lru_cache(maxsize=256)
def _moot_in_line(line: str) -> int:
    return len(_WITH_ITSELF.findall(line))


@functools.lru_cache(maxsize=8)
def _tokens(text: str) -> Counter[str]:
    return Counter(_TOKEN.findall(text))


def each_then_all(places: list[Any]) -> list[list[Any]]:
    """Return each place by itself, then all together, since a slip is often typed twice."""
    return [[place] for place in places] + [places] * (len(places) > 1)


def rewriting(*rules: tuple[str, str]) -> Editor:
    """Return an editor from patterns and their replacements, which ` | ` separates."""

    def edit(source: Source) -> Iterator[str]:
        for pattern, replacements in rules:
            groups = each_then_all(list(re.finditer(pattern, source.code_only)))
            for group, template in itertools.product(groups, replacements.split(" | ")):
                text = source.text
                for match in reversed(group):
                    text = text[: match.start()] + match.expand(template) + text[match.end() :]
                yield text

    return edit


def among(*families: str) -> Editor:
    """Return an editor that puts each word of a family in the place of each other."""
    return rewriting(*(
        (rf"\b{word}\b(?!\s*=[^=])", " | ".join(other for other in words if other != word))
        for words in map(str.split, families)
        for word in words
    ))  # fmt: skip


def each_node(other: Callable[[Source, Any], Iterable[str]]) -> Editor:
    """Return an editor from a function that yields other words for one node."""
    return lambda source: (
        source.replacing((node, words)) for node in source.nodes for words in other(source, node)
    )


def calls(node: Any, names: str) -> bool:
    """Whether a node calls a function or a method with one of these names, which `|` separates."""
    function = getattr(node, "func", None)
    return getattr(function, "attr", getattr(function, "id", None)) in names.split("|")


def atom(source: Source, node: Any) -> str:
    """Return a node's text, in brackets if it needs them before `.` or `[`."""
    is_atom = isinstance(node, ast.Name | ast.Call | ast.Subscript | ast.Attribute | ast.Constant)
    return source.of(node) if is_atom else f"({source.of(node)})"


def with_keyword(functions: str, keyword: str, *values: str) -> Editor:
    def other(source: Source, node: Any) -> Iterator[str]:
        if calls(node, functions) and all(given.arg != keyword for given in node.keywords):
            start = source.of(node)[:-1].rstrip(", \n")
            comma = "" if start.endswith("(") else ", "
            yield from (f"{start}{comma}{keyword}={value})" for value in values)

    return each_node(other)


def without(functions: str) -> Editor:
    """Return an editor that leaves out one call, and keeps what it was applied to."""

    def other(source: Source, node: Any) -> Iterator[str]:
        if calls(node, functions):
            owner = getattr(node.func, "value", None)
            if owner and source.of(owner) not in ("np", "numpy", "math", "pd"):
                yield atom(source, owner)
            elif node.args:
                yield atom(source, node.args[0])

    return each_node(other)


def applied_to(functions: str, *templates: str) -> Editor:
    """Return an editor that does something more to the result of one call."""
    return each_node(
        lambda source, node: (
            t.format(source.of(node)) for t in templates if calls(node, functions)
        )
    )
