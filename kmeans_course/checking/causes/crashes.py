"""An error or an endless loop: which expression it comes from, and what its operands held."""

import ast
import builtins
import inspect
import itertools
import re
import traceback
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from types import FrameType
from typing import Any

import numpy as np

from kmeans_course.checking.causes.slicing import lines_ending, origin
from kmeans_course.checking.causes.slips import NOT_CALLED
from kmeans_course.checking.causes.source import LOOPS, Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.values import identical, is_pandas, plain

STUB_LEFT = sentence("The line `raise NotImplementedError()` is still there. Delete it.")
ONLY_PRINTS = sentence(
    "Your function prints, but returns nothing. Hand the result back with `return`."
)
NO_RETURN = sentence("Your function returns nothing: it ends without reaching a `return` line.")
RETURNS_NONE = sentence("Your function returns None, which stands for 'no value'.")
BAD_CALL = sentence("Your code gives another function arguments that it cannot work with.")
BAD_DEF = sentence("Your `def` line does not take the exercise's arguments. Restore that line.")
OWN_RAISE = sentence("Your code raises an error of its own, for an input that is allowed.")
OTHER_TYPE = sentence("Your function refuses a bad input, but with the wrong type of error.")
HIDES = sentence("A variable has the name of a function that your code calls.")
UNDEFINED = sentence("Your function uses a name that is not defined.")
OTHER_ERROR = sentence("One line of your code raises an error.")
ENDLESS = sentence("Your function does not finish: it has a loop that never ends.")
TOO_SLOW = sentence("Your function takes far too long, or never finishes.")
NO_KEY = sentence("Your code looks up a key that it never put into the dictionary.")
UNORDERED = sentence(
    "Your code ranks arrays, or tuples that hold arrays, and those have no order. To choose among "
    "them, give a `key`. For the entries of an array, use its own `.min` or `.max`, with `axis`."
)
CALLS_IT = "which calls it:"
_OF_THE_COURSE = "__main__", "kmeans_course.given", "solutions_lib"
_RANKING = r"(sorted|\w+\.sort)\(|(min|max)\((\w+|\[.*\])(\)|, *key)"
_NO_LABEL = "KeyError|InvalidIndex|IndexingError"
LIST_AS_ARRAY = sentence(
    "A list is used as if it were a NumPy array. Convert it first, with `np.array`."
)
NO_INTEGER = sentence(
    "Your code uses something else where an integer is needed, as an index or a size."
)

# By a pattern for the error's name and message.
ERRORS = {
    "UnboundLocal": sentence(
        "A variable is used before it has a value: no line that sets it has run yet."
    ),
    "NameError": UNDEFINED,
    "NoneType": sentence("A value is None where your code needs a number, an array or a result."),
    "0-dimensional arrays can be|length-1 arrays can be": sentence(
        "Your code gives a whole array where one number is needed. `float`, `int` and the "
        "functions of `math` take one number; `.astype` and those of NumPy take arrays."
    ),
    "input array from shape|array element with a seq(?!.*inhom)|value array of shape"
    "|Length of val": sentence(
        "A value does not have the shape of the place where your code puts it."
    ),
    "broadcast|matmul|not aligned|Unable to coerce|same size|same first dim|inconsistent with|"
    "must match|same number of dim|same length": sentence(
        "Your code combines two arrays whose shapes do not fit together."
    ),
    "inhomogeneous": sentence("Your code makes one array from parts of different shapes."),
    "Boolean array expected": sentence("A call needs True and False, and is given numbers."),
    "boolean index did not|wrong length": sentence(
        "A mask of True and False does not have the length of the array that it selects from."
    ),
    "AxisError|No axis named": sentence("Your code names an axis that the array does not have."),
    "too many indices|index to scalar|unsized object": sentence(
        "A value has fewer dimensions than your code expects."
    ),
    "not subscriptable|has no len|not iterable": sentence(
        "Your code treats a single number, or another single thing, as if it were a list or array."
    ),
    "out.of.bounds|out of range": sentence("An index goes past the end of an array or a list."),
    "as an integer": NO_INTEGER,
    "list indices.* tuple|'list'(?! object is not call)": LIST_AS_ARRAY,
    "concatenate list|multiply sequence|scalar index": LIST_AS_ARRAY,
    "Cannot cast ufunc|UFuncOutputCasting|Invalid value .* for dtype": sentence(
        "Your code writes floats into an array of integers. Make that array one of floats."
    ),
    "used as indices|valid indices|indices must be|to dtype..int64": NO_INTEGER,
    _NO_LABEL: sentence(
        "Your code looks up a name or a label that is not there. `table[...]` looks for a column, "
        "and `.loc` for an index label; `.iloc` and `.to_numpy()` go by position."
    ),
    "truth value": sentence(
        "A whole array is used where one True or False is needed. Do you mean one of its entries? "
        "To test them all, use `.all()`, `.any()` or `np.array_equal`."
    ),
    "unpack": sentence("The number of names before `=` or `in` is not the number of values."),
    "ZeroDivision|sum to zero": sentence("Your code divides by zero."),
    "zero-size|empty": sentence("Your code looks for a value in an array or a list that is empty."),
    "(?i:probabilities)": sentence("The chances in `p` must be numbers from 0 to 1 that sum to 1."),
    "cannot reshape": sentence("The new shape does not hold as many values as the array has."),
    "not callable": sentence(
        "Your code calls something that is not a function. Either the brackets `()` are wrong "
        "there, or a variable has taken a function's name."
    ),
    "'(builtin_function_or_)?method'": NOT_CALLED,
    "module .* has no attribute": sentence("A library has no function of the name that you use."),
    "'KMeans' object has no attribute '\\w+_'": sentence("The model has not been fitted yet."),
    "AttributeError": sentence("Your code asks for a method or an attribute that is not there."),
    "positional argument|keyword argument|required.* argument|Cannot interpret": sentence(
        "A call in your code does not have the arguments that the function takes."
    ),
    "RecursionError": sentence("Your function calls itself without end."),
    "unhashable": sentence("An array or a list cannot be a key, or go into a set. A tuple can."),
}
# What comparing two arrays can end in.
_COMPARING = [ERRORS[key] for key in ERRORS if key.startswith(("broadcast", "truth value"))]
# These speak of the line at which the error arose, so they do not hold for a library's line.
_LOCAL = [
    LIST_AS_ARRAY,
    *(ERRORS[key] for key in ("truth value", "unpack", "not callable", "AttributeError")),
]


def unfinished(trial: Trial) -> Cause | None:
    """Recognise a function whose ending is still to be written."""
    if trial.matches:
        return None
    outcome, complaint = trial.first.outcome, trial.first.complaint
    if outcome.error[:1] == ["NotImplementedError"]:
        return Cause(STUB_LEFT)
    returns = (
        isinstance(node, ast.Return) for source in trial.sources[:1] for node in source.nodes
    )
    if complaint and complaint.kind == "none" and outcome.value is None and not any(returns):
        return Cause(ONLY_PRINTS if outcome.printed else NO_RETURN)
    return None


def hidden_function(trial: Trial) -> Cause | None:
    """Find a call that fails because a variable has taken the function's name."""
    outcome = trial.first.outcome
    if not re.search("not callable|UnboundLocal", f"{outcome.error} {outcome.message}"):
        return None
    known = vars(builtins) | trial.namespace
    for source in trial.sources:
        called = {source.of(node.func) for node in source.nodes if isinstance(node, ast.Call)}
        for name in source.names(ast.Store):
            if name.id in called and callable(known.get(name.id)) and f"{name.id}(" in outcome.line:
                words = f"Your variable `{name.id}` hides the function of that name. Rename it."
                return Cause(HIDES, f"{source.quote(name.lineno)}\n{words}")
    return None


def returns_none(trial: Trial) -> Cause | None:
    """Find the line at which a function that returns None ends."""
    finding = trial.first
    if not (finding.complaint and finding.complaint.kind == "none" and trial.sources):
        return None
    source, lines = trial.sources[0], []

    def note(frame: FrameType, event: str, value: Any) -> None:
        if event == "return" and frame.f_code is source.function.__code__:
            lines.append(frame.f_lineno)

    if trial.run(finding.example, note).outcome.value is not None or not lines:
        return None
    last = source.lines[lines[-1] - 1].lstrip()
    if last.startswith("return"):
        return Cause(RETURNS_NONE, source.quote(lines[-1]))
    words = "That happens on the example below."
    for loop in (one for one in source.nodes if isinstance(one, LOOPS) and one.lineno == lines[-1]):
        quoted = source.quote_all(lines_ending(source, loop, depth=1))
        words = f"{quoted}\nOn the example below, this loop runs out of turns."
    return Cause(NO_RETURN, words)


def endless_loop(trial: Trial) -> Cause | None:
    """Find the loop that keeps turning, and the variables of its test that never change."""
    if not trial.is_endless:
        return None
    loops = {
        node.lineno: (source, node)
        for source in trial.sources
        for node in source.nodes
        if isinstance(node, ast.While) or re.match(r"for \w+ in (\w+\.)?count\(", source.of(node))
    }
    turns: Counter[int] = Counter()
    states: dict[int, list[dict[str, Any]]] = {}

    def note(frame: FrameType, event: str, value: Any) -> None:
        line = frame.f_lineno
        if event == "line" and line in loops and loops[line][0].holds(frame, line):
            turns[line] += 1
            names = {
                n.id
                for n in ast.walk(getattr(loops[line][1], "test", ast.Pass()))
                if isinstance(n, ast.Name)
            }
            state = {name: plain(frame.f_locals[name]) for name in names & set(frame.f_locals)}
            states[line] = [*states.get(line, [])[-1:], state]

    example = trial.visible.examples[trial.failed[0]]
    trial.run(example, note, seconds=0.02)
    words = f"It was stopped after {trial.stopped_after:g} seconds on a small example: "
    words += f"{example.case.name}."
    for line in sorted(line for line in turns if turns[line] > 3)[:1]:
        source, loop = loops[line]
        words += f"\n{source.quote_all(lines_ending(source, loop, 3))}\n"
        if states[line][0] and identical(*states[line]):
            names = ", ".join(f"`{name}`" for name in sorted(states[line][0]))
            words += f"Its condition stays true, because its variables no longer change: {names}."
        elif any(isinstance(node, ast.Break | ast.Return) for node in ast.walk(loop)):
            words += "No test that would end this loop is ever true."
        else:
            words += "The end of this loop never comes."
    return Cause(ENDLESS if loops else TOO_SLOW, words)


def crash(trial: Trial) -> Cause | None:
    """Name the kind of error, and say what the expression that raised it was working on."""
    finding = trial.first
    outcome = finding.outcome
    if not (finding.complaint and finding.complaint.kind == "error"):
        return None
    error = f"{outcome.error[0]}: {outcome.message}"
    kind = next((ERRORS[key] for key in ERRORS if re.search(key, error, re.DOTALL)), OTHER_ERROR)
    if finding.example.case.raises:
        return Cause(
            OTHER_TYPE, f"It raises {outcome.error[0]}, and not {finding.example.case.raises}."
        )
    found: dict[BaseException, Cause] = {}
    # Taken now, since a helper may be swapped during the call.
    callees = dict(trial.namespace)

    def note(frame: FrameType, event: str, value: Any) -> None:
        if event == "exception" and value[0].__name__ == outcome.error[0] and value[1] not in found:
            for source in trial.sources:
                if source.holds(frame, frame.f_lineno):
                    is_inside = value[2].tb_next is not None
                    cause = _at(source, frame, kind, callees if is_inside else None)
                    called = _caller(trial, source, frame)
                    found[value[1]] = replace(cause, evidence=cause.evidence + called)

    rerun = trial.run(finding.example, note)
    if found:
        # A random draw has other values in each run, and the example must show those described.
        is_redrawn = finding.example.case.repeats and rerun.outcome.error == outcome.error
        return replace(list(found.values())[-1], finding=rerun if is_redrawn else None)
    return Cause(BAD_DEF if "positional arg" in error and not outcome.line else kind)


def _caller(trial: Trial, helper: Source, frame: FrameType) -> str:
    """Quote the line that calls a helper, since the error may come from what that is given."""
    for outer, line in traceback.walk_stack(frame):
        for source in trial.sources:
            if source is not helper and source.holds(outer, line):
                words = f"The mistake may also be in line {line} of {source.cell}, {CALLS_IT}"
                return f"\n{words}\n    {source.lines[line - 1].strip()}"
    return ""


def _at(source: Source, frame: FrameType, kind: str, callees: dict[str, Any] | None) -> Cause:
    """Describe the frame's expression. `callees` is None if it raised the error itself."""
    place = next(itertools.islice(frame.f_code.co_positions(), frame.f_lasti // 2, None))
    node = next((node for node in source.nodes[::-1] if _place(node) == place), None)
    scope = {**frame.f_globals, **frame.f_locals}
    operands = [(f"`{source.of(part)}`", part) for part in _operands(source, node)]
    owner = source.of(node.value) if isinstance(node, ast.Subscript) else ""
    if source.lines[frame.f_lineno - 1].lstrip().startswith(("raise ", "assert ")):
        kind = OWN_RAISE
    elif isinstance(node, ast.Name) and node.id not in scope:
        return Cause(kind, f"{source.quote(frame.f_lineno)}\nThere, `{node.id}` has no value.")
    elif kind == ERRORS[_NO_LABEL] and type(scope.get(owner)) is dict:
        kind = NO_KEY
    elif node and kind in _COMPARING and re.match(_RANKING, source.of(node)):
        kind = UNORDERED
    elif kind == ERRORS["truth value"] and node and re.match(r"np\.\w+\(", source.of(node)):
        kind = BAD_CALL if isinstance(node, ast.Call) else kind
    elif isinstance(node, ast.Call) and callees is not None:
        kind = BAD_CALL if kind in _LOCAL else kind
        callee = callees.get(getattr(node.func, "id", ""))
        if inspect.isfunction(callee) and callee.__module__.startswith(_OF_THE_COURSE):
            pairs = zip(inspect.unwrap(callee).__code__.co_varnames, node.args, strict=False)
            operands = [(f"`{source.of(a)}`, given as `{name}`,", a) for name, a in pairs]
            kind = BAD_CALL
    values = {}
    for words, part in operands:
        with suppress(Exception):
            values[words] = eval(f"({source.of(part)})", scope)
    facts = [f"\n  - {words} is {said}" for words in values if (said := _describe(values[words]))]
    if kind == LIST_AS_ARRAY and isinstance(node, ast.Attribute | ast.Call):
        method = getattr(getattr(node, "func", node), "attr", "shape")
        is_lacking = not (hasattr(np.ndarray, method) or hasattr(np, method))
        kind = ERRORS["AttributeError"] if is_lacking else kind
    if kind == LIST_AS_ARRAY and not any(isinstance(one, list | tuple) for one in values.values()):
        kind = BAD_CALL if isinstance(node, ast.Call) else OTHER_ERROR
    there = "\nOn the example below:" if facts else ""
    # Where a value does not fit its place, either of them can be wrong.
    storing = (one for one in source.nodes if node in getattr(one, "targets", []))
    earlier = origin(source, next(storing, node)) if node else ""
    return Cause(kind, source.quote(frame.f_lineno) + there + "".join(facts) + earlier)


def _place(node: Any) -> tuple[int, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset


def _operands(source: Source, node: Any) -> list[Any]:
    """Return the expressions that a node works on, and the value that is assigned to it."""
    match node:
        case None | ast.Raise():
            return []
        case ast.Call(func, args, keywords):
            parts = [getattr(func, "value", func), *args, *(keyword.value for keyword in keywords)]
        case ast.Subscript(value, index):
            parts = [value, *(index.elts if isinstance(index, ast.Tuple) else [index])]
        case ast.Tuple(ctx=ast.Store()):
            parts = []
        case _:
            parts = [part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)]
    for other in source.nodes:
        if isinstance(other, ast.Assign) and node in other.targets:
            parts += [other.value]
    return [
        part
        for part in parts
        if not isinstance(part, ast.Slice)
        and not re.fullmatch(r"[-\d.]+|None|True|False", source.of(part))
    ]


def _describe(value: Any) -> str | None:
    if is_pandas(value) and value.ndim == 2 and value.shape[1] <= 5:
        return f"a DataFrame of {len(value)} rows, with the columns {list(value.columns)}"
    if is_pandas(value):
        return f"a pandas {type(value).__name__} of shape {value.shape}"
    if isinstance(value, np.ndarray):
        content = {"f": "floats", "b": "True and False"}.get(value.dtype.kind, "integers")
        few = value.ndim == 1 and value.size <= 8 and value.dtype.kind in "iuf"
        values = f": {np.array2string(value, precision=3)}" if few else ""
        return f"an array of {content}, of shape {value.shape}{values}"
    if isinstance(value, list | tuple | set | dict):
        return f"a {type(value).__name__} of length {len(value)}"
    if isinstance(value, float | np.floating):
        return f"the float {float(value)!r}"
    if value is None or isinstance(value, int | np.integer | np.bool_):
        return str(value)
    is_plain = callable(value) or inspect.ismodule(value) or isinstance(value, str)
    return None if is_plain else f"of the type `{type(value).__name__}`"
