"""A failed example as plain text: the input, then expected beside received."""

import itertools
import textwrap
from typing import Any

import numpy as np

from kmeans_course.checking.cases import AX
from kmeans_course.checking.diagnosis import Finding
from kmeans_course.checking.values import is_pandas

WIDTH = 88
MOST_LINES = 24
_WITHOUT_VALUES = ("changed", "calls", "memory", "unrepeatable")


def wrap(text: str) -> str:
    lines = (textwrap.fill(line, WIDTH, break_on_hyphens=False) for line in text.splitlines())
    return "\n".join(lines)


def explain(finding: Finding) -> str:
    example, outcome, complaint = finding.example, finding.outcome, finding.complaint
    assert complaint is not None
    case = example.case
    lines = [f"Example: {case.name}"]
    for name, value in case.args.items():
        lines += _beside([f"  {name} ="], _show(value), gap=1)
    for name, results in case.script.items():
        lines += _beside([f"  {name} gives, in turn:"], _show(results), gap=1)
    columns = []
    if complaint.kind not in _WITHOUT_VALUES:
        if example.has_expected_value and not case.raises:
            columns.append(["expected", *_show(example.expected.value)])
        if not (outcome.error or case.takes(AX)):
            repeated = case.repeats and isinstance(outcome.value, list) and outcome.value
            title = f"received (the first of {case.repeats} calls)" if repeated else "received"
            columns.append([title, *_show(outcome.value[0] if repeated else outcome.value)])
    if columns:
        table = _beside(columns[0], columns[1], gap=5) if len(columns) == 2 else columns[0]
        if max(map(len, table)) > WIDTH:
            table = list(itertools.chain(*columns))
        lines += ["", *(f"  {line}" for line in table)]
    lines += ["", wrap(complaint.text)]
    if outcome.printed:
        lines += ["", "Your function printed:", textwrap.indent(str(outcome.printed), "  ")]
    return "\n".join(lines)


def _beside(left: list[str], right: list[str], gap: int) -> list[str]:
    width = max(map(len, left)) + gap
    pairs = itertools.zip_longest(left, right, fillvalue="")
    return [(first.ljust(width) + second).rstrip() for first, second in pairs]


def _show(value: Any) -> list[str]:
    if isinstance(value, tuple | list) and not all(map(np.isscalar, value[:MOST_LINES])):
        opening, closing = "()" if isinstance(value, tuple) else "[]"
        parts = [line for item in value[:MOST_LINES] for line in _show(item)]
        lines = _beside([opening], parts, gap=0)
        lines[-1] += closing
    elif is_pandas(value):
        lines = value.to_string(max_rows=12).splitlines()
    elif isinstance(value, np.ndarray):
        # Rounding noise is shown as 0, unless all the values are that small.
        tiny = value.dtype.kind == "f" and not (np.abs(value) >= 0.01).any()
        options: dict[str, Any] = {"precision": 4, "threshold": 80, "suppress_small": not tiny}
        lines = [line for line in np.array2string(value, **options).splitlines() if line]
    else:
        lines = [_short(value)]
    shown = [line if len(line) <= WIDTH else line[:WIDTH] + "..." for line in lines[:MOST_LINES]]
    return [*shown, "..."] if len(lines) > MOST_LINES else shown


def _short(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.7g}"
    if isinstance(value, tuple | list):
        inner = ", ".join(_short(item) for item in value[:WIDTH])
        return f"({inner})" if isinstance(value, tuple) else f"[{inner}]"
    return " ".join(str(value).split())
