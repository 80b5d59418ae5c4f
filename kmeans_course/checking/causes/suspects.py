"""What the code itself shows. Each suspect line is changed, to see whether it is the cause."""

import ast
import builtins
import difflib
import inspect
import itertools
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from kmeans_course.checking.cases import AX
from kmeans_course.checking.causes import names
from kmeans_course.checking.causes.crashes import UNDEFINED
from kmeans_course.checking.causes.edits import Edit, among, rewriting, with_keyword
from kmeans_course.checking.causes.moves import read_from_a_copy, with_return
from kmeans_course.checking.causes.repairs import repair
from kmeans_course.checking.causes.rewrites import (
    cut_to_the_turns,
    filled_rows_only,
    result_kept,
    unpacked_part_kept,
    without_last_comma,
)
from kmeans_course.checking.causes.slips import NOT_KEPT, READS_CHANGED
from kmeans_course.checking.causes.source import LOOPS, Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence

RETURN_IN_LOOP = sentence(
    "Your `return` is inside the loop, so the function ends in the loop's first turn."
)
BREAK_IN_LOOP = sentence("Your `break` has no condition, so the loop ends in its first turn.")
GLOBAL = sentence(
    "Your function uses a variable from elsewhere in the notebook, in place of its own argument."
)
SWAPPED = sentence("A call in your code passes its arguments in the wrong order.")
TYPED_TWICE = sentence("The same call is made twice, where the second should be another one.")
OTHER_AXES = sentence(
    "Your function draws on other axes than the `ax` that it is given. Call the methods of that "
    "`ax`, and make no new figure."
)
OTHER_GENERATOR = sentence(
    "Your code draws from another generator than the `rng` that you are given. Use the methods of "
    "that `rng`: then each draw is new, and a seed repeats a run."
)
EQUALS_NAN = sentence("NaN is not equal to anything, not even to NaN. Test it with `pd.isna`.")
UNFILLED = sentence(
    "Your loop fills an array row by row, and uses all its rows, those that are not filled yet too."
)
ROWS_AS_COLUMNS = sentence("Your code takes two rows of an array, where it needs two columns.")
COMPARES = sentence("`==` only compares. To store a value, write `=`.")
SORTS_AGAIN = sentence("`np.unique` sorts what it returns, so it undoes a shuffle. Call it first.")
CUT_SHORT = sentence("A slice keeps only a fixed number of entries, and there can be more.")
COORDINATES = sentence("A point is drawn at its column 0, across, and its column 1, upwards.")
PLUS_AFTER = sentence("`a =+ b` sets `a` to `b`. To add to `a`, write `a += b`.")
CUT_FORMULA = sentence(
    "A formula goes on in the next line, but Python ends it at the line's end. Put brackets around "
    "the whole of it."
)
USED_UP = sentence(
    "An iterator gives its items only once, so a second loop over it gets none. Store a list."
)
IN_PLACE = sentence(
    "Your code keeps the result of a method that works in place. That result is None."
)
REDUCED_FIRST = sentence(
    "`a.all() == b.all()` compares two single truth values. To compare the arrays entry by entry, "
    "write `(a == b).all()`."
)
REBOUND = sentence(
    "Giving a loop's variable a new value does not change the array that the loop goes through. "
    "Write into the row, as in `row[:] = ...`."
)
NO_COLUMN = sentence("`table.name = ...` adds no column. Write `table['name'] = ...`.")
HELPER_RETURNS_NOTHING = sentence("A helper function of yours has no `return`, so it gives None.")
UNCUT = sentence("An array has room for `max_iter` entries, and is not cut to those that are used.")
MISSPELT = sentence("A name is spelt in two ways, which makes two variables of it.")
OWN_NAME = sentence("Your function returns itself. Return the variable that holds the result.")
COMMA = sentence("A comma at the end of a line makes a tuple of the value before it.")
COLUMN_NAMES = sentence(
    "A loop over a DataFrame gives the names of its columns. For its rows, use `.iterrows()`."
)
OTHER_DEFAULT = sentence("A default value in your `def` line is not the one that is asked for.")
PART_DROPPED = sentence("A call returns several things, and your code drops one that it needs.")
_compared_first = rewriting(
    (r"([\w\[\]-]+)\.(?:all|any)\(\) *== *([\w\[\]-]+)\.(?:all|any)\(\)", r"np.all(\1 == \2)"),
    (r"([\w\[\]-]+)\.(?:all|any)\(\) *!= *([\w\[\]-]+)\.(?:all|any)\(\)", r"np.any(\1 != \2)"),
)
_without_keeping = rewriting((r"\b\w+ = (?=[\w.]+\.(?<!np\.)(append|extend|shuffle|sort)\()", ""))
_columns_for_rows = rewriting((r"\((\w+)\[0(?:, *:)?\], *\1\[1(?:, *:)?\]", r"(\1[:, 0], \1[:, 1]"))
_x_then_y = rewriting((r"\((\w+(?:\[\w\])?\[(?:[^][,]+, *)?)(\d)\], *\1\2\]", r"(\g<1>0], \g<1>1]"))
_storing = rewriting((r"(?m)^( +\w+(?:\[.*\])? *)==(?=[^:\n]*$)", r"\1="))
_SORTS_AGAIN = (
    r"np\.unique\((?=.*(permutation|sample)\()|(?s:(permutation|shuffle|sample)\(.*np\.unique)"
)
_into_the_row = rewriting((r"(?s)(\bfor (\w+) in [\w.]+:.*?\n +\2)(?= = )", r"\1[:]"))
_as_a_column = rewriting((r"(?m)^( +\w+)\.(?!index|columns|shape)(\w+)(?= = )", r'\1["\2"]'))
# These change nothing in place.
_DROPPED = r"(?m)^ +(np\.(append|delete|sort|round)|\w+\.(astype|reshape|round|drop\w*))\("
_over_rows = rewriting(
    (r"(?s)\bfor (\w+) in (data|table|lines)(?=:.*\b\1\[[\"'])", r"for _, \1 in \2.iterrows()")
)
_plus_first = rewriting((r"(?<= )=([-+])(?= )", r"\1="))
_joined = rewriting((r" *\n +(?=[-+] )", " "))
_ITERATOR = r"(?:zip|enumerate|map|filter|iter|reversed)\(.*\)|.*\.iter\w+\(.*\)|\(.* for .*\)"
_listed = rewriting((rf"(?m)(?<=\w = )({_ITERATOR})(?= *$)", r"list(\1)"))
_NEVER_RIGHT = {
    EQUALS_NAN: r"[=!]= *(np\.nan\b|math\.nan|float\(.nan.\))",
    IN_PLACE: r"\w = (list\(.*\)|\[.*\])\.(append|extend|sort|reverse)\(",
}
_NEW_AXES = r"\b(panels|subplots?|figure|gca|axes|add_subplot)\("
_SEEDED = r"\b(default_rng|RandomState|Random|seed)\(.*\brng\b"
_NEW_GENERATOR = r"\b(default_rng|RandomState|seed)\("


def suspect_line(trial: Trial) -> Cause | None:
    edits = (edit for source in trial.sources for edit in _suspects(source))
    return repair(trial, itertools.chain(_usual_defaults(trial), edits))


def sure_mistake(trial: Trial) -> Cause | None:
    """Find code that never does what it seems to, and so gives the results of leaving it out."""
    patterns = dict(_NEVER_RIGHT)
    if trial.first.example.case.takes(AX) and not any("sca(" in s.code_only for s in trial.sources):
        patterns[OTHER_AXES] = r"\bplt\.([xy]label|scatter|plot)\("
    for source, (kind, pattern) in itertools.product(trial.sources, patterns.items()):
        if found := re.search(pattern, source.code_only):
            return Cause(kind, source.quote(source.line_at(found.start())))
    return None


def plain_suspect(trial: Trial) -> Cause | None:
    """Name what is a mistake in any answer, though changing it is not enough."""
    for source in trial.sources:
        if "ax" in source.parameters and (made := re.search(_NEW_AXES, source.code_only)):
            return Cause(OTHER_AXES, source.quote(source.line_at(made.start())))
        drawn = re.search(r"\bnp\.random\.|\brandom\.\w+\(", source.code_only)
        # Another generator is allowed if its seed comes from `rng`.
        if "rng" in source.parameters and drawn and not re.search(_SEEDED, source.code_only):
            return Cause(OTHER_GENERATOR, source.quote(source.line_at(drawn.start())))
        again = re.search(_SORTS_AGAIN, source.code_only)
        if again and trial.first.complaint and trial.first.complaint.kind == "same":
            return Cause(SORTS_AGAIN, source.quote(source.line_at(again.end())))
        if 0 not in trial.failed and (cut := re.search(r"\[0?:\d\d+\]", source.code_only)):
            return Cause(CUT_SHORT, source.quote(source.line_at(cut.start())))
        for _, leave in _early_exits(source):
            kind = RETURN_IN_LOOP if isinstance(leave, ast.Return) else BREAK_IN_LOOP
            return Cause(kind, source.quote(leave.lineno))
        for name in _outside_names(source):
            if hasattr(trial.namespace.get(name.id), "shape") and _unread(source):
                words = f"`{name.id}` is not a parameter, and `{_unread(source)[0]}` is never used."
                return Cause(GLOBAL, f"{source.quote(name.lineno)}\n{words}")
    return None


def _suspects(source: Source) -> Iterator[Edit]:
    for loop, leave in _early_exits(source):
        if isinstance(leave, ast.Return):
            text = source.moving(leave, loop.end_lineno, loop.col_offset)
            yield Edit(RETURN_IN_LOOP, source, text)
            yield Edit(RETURN_IN_LOOP, source, source.moving(leave, source.tree.end_lineno, 4))
    yield from _own_names(source)
    yield from (Edit(HELPER_RETURNS_NOTHING, source, text) for text in with_return(source))
    yield from (Edit(IN_PLACE, source, text) for text in _without_keeping(source))
    yield from (Edit(REDUCED_FIRST, source, text) for text in _compared_first(source))
    yield from (Edit(PART_DROPPED, source, text) for text in unpacked_part_kept(source))
    yield from (Edit(SWAPPED, source, text) for text in _arguments_in_order(source))
    yield from (
        Edit(UNFILLED, source, text)
        for text in filled_rows_only(source)
        if re.search(r"zeros|empty", text)
    )
    if re.search(r"(\w+)\[\1 *==", source.code_only):
        yield from (Edit(READS_CHANGED, source, text) for text in read_from_a_copy(source))
    yield from (Edit(ROWS_AS_COLUMNS, source, text) for text in _columns_for_rows(source))
    yield from (Edit(USED_UP, source, text) for text in _listed(source) if _has_two_loops(source))
    if re.search(_DROPPED, source.code_only):
        yield from (Edit(NOT_KEPT, source, text) for text in result_kept(source))
    yield from (Edit(UNCUT, source, text) for text in cut_to_the_turns(source))
    yield from (Edit(MISSPELT, source, text) for text in names.respelt(source))
    yield from (Edit(OWN_NAME, source, text) for text in names.returning_a_variable(source))
    yield from (Edit(COMMA, source, text) for text in without_last_comma(source))
    yield from (Edit(COLUMN_NAMES, source, text) for text in _over_rows(source))
    yield from (Edit(REBOUND, source, text) for text in _into_the_row(source))
    yield from (Edit(NO_COLUMN, source, text) for text in _as_a_column(source))
    yield from (Edit(COMPARES, source, text) for text in _storing(source))
    yield from (Edit(PLUS_AFTER, source, text) for text in _plus_first(source))
    if any(isinstance(node, ast.Expr) and source.of(node)[0] in "+-" for node in source.nodes):
        yield from (Edit(CUT_FORMULA, source, text) for text in _joined(source))
    labels = re.findall(r"\bset_[xy]label\b", source.code_only)
    if len(labels) > len(set(labels)):
        texts = reversed(list(among("set_xlabel set_ylabel")(source)))
        yield from (Edit(TYPED_TWICE, source, text) for text in texts)
    if "ax" in source.parameters:
        yield from (Edit(OTHER_AXES, source, text) for text in _on_given_axes(source))
        yield from (Edit(COORDINATES, source, text) for text in _x_then_y(source))
    if "rng" in source.parameters:
        yield from (Edit(OTHER_GENERATOR, source, text) for text in _on_given_generator(source))


def _usual_defaults(trial: Trial) -> Iterator[Edit]:
    for source in trial.sources[:1]:
        own = source.tree.args.defaults
        for place, node in enumerate(own, start=len(source.parameters) - len(own)):
            usual = trial.visible.defaults.get(place)
            if usual is not None and getattr(node, "value", None) != usual:
                yield Edit(OTHER_DEFAULT, source, source.replacing((node, repr(usual))))


def _early_exits(source: Source) -> Iterator[tuple[Any, Any]]:
    """Yield each loop that cannot reach a second turn, with the statement that leaves it."""
    for loop, block in source.blocks():
        if isinstance(loop, LOOPS) and block is loop.body:
            goes_on = any(isinstance(node, ast.Continue) for node in ast.walk(loop))
            if isinstance(block[-1], ast.Return | ast.Break) and not goes_on:
                yield loop, block[-1]


def _has_two_loops(source: Source) -> bool:
    return len(re.findall(r"\b(?:for|while) ", source.code_only)) > 1


def _outside_names(source: Source) -> list[ast.Name]:
    """Return the uses of names that are the notebook's data, or are not defined at all."""
    known = vars(builtins) | source.function.__globals__
    return [
        name
        for name in source.names()
        if name.id not in source.variables
        and not (callable(known.get(name.id)) or inspect.ismodule(known.get(name.id)))
    ]


def _unread(source: Source) -> list[str]:
    read = {name.id for name in source.names()}
    return [name for name in source.parameters if name not in read]


def _own_names(source: Source) -> Iterator[Edit]:
    outside = _outside_names(source)
    namespace = source.function.__globals__
    for name in dict.fromkeys(node.id for node in outside):
        others = difflib.get_close_matches(name, source.variables) + _unread(source)
        others += source.parameters + [f"len({other})" for other in source.parameters]
        if name not in namespace:
            others += [*difflib.get_close_matches(name, list(namespace), 1), f"np.{name}"]
        for other in others:
            text = source.replacing(*((node, other) for node in outside if node.id == name))
            yield Edit(GLOBAL if name in namespace else UNDEFINED, source, text)


def _arguments_in_order(source: Source) -> Iterator[str]:
    """Yield the text with each call's arguments at the parameters that they are named like."""
    for call in source.nodes:
        if isinstance(call, ast.Call) and isinstance(call.func, ast.Name) and len(call.args) > 1:
            function = source.function.__globals__.get(call.func.id)
            if not inspect.isfunction(function):
                continue
            wanted = inspect.unwrap(function).__code__.co_varnames[: len(call.args)]
            given = [source.of(arg) for arg in call.args]
            for place, name in enumerate(wanted):
                with suppress(StopIteration):
                    other = next(at for at, text in enumerate(given) if name in text.split("."))
                    given[place], given[other] = given[other], given[place]
            yield source.replacing(*zip(call.args, given, strict=True))


def _without_lines(source: Source, pattern: str) -> Source:
    pairs = zip(source.text.split("\n"), source.lines, strict=True)
    kept = (line for line, code in pairs if not re.search(pattern, code.partition("#")[0]))
    return Source(source.function, "\n".join(kept))


def _on_given_axes(source: Source) -> Iterator[str]:
    if ".plot" in source.code_only:
        # pandas makes new axes unless it is given some.
        yield from with_keyword("scatter|plot", "ax", "ax")(source)
    text = _without_lines(source, _NEW_AXES).text
    text = re.sub(r"\bplt\.(xlabel|ylabel|title|xlim|ylim)\(", r"ax.set_\1(", text)
    yield re.sub(r"\b(plt|axes\[0\]|axs\[0\]|ax\d)\.(?!show|cm|get_cmap|colormaps)", "ax.", text)


def _on_given_generator(source: Source) -> Iterator[str]:
    yield from rewriting((r"\b(np\.random\.)?(default_rng|RandomState)\(\w*\)(?=\.)", "rng"))(
        source
    )
    text = _without_lines(source, _NEW_GENERATOR).text
    text = re.sub(r"\bnp\.random\.randint\b", "rng.integers", text)
    text = re.sub(r"\bnp\.random\.randn\(([^()]*)\)", r"rng.normal(size=(\1))", text)
    yield re.sub(r"\bnp\.random\.", "rng.", text)
