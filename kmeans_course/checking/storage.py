"""The visible checks as data, so that the diagnoses ship and the solutions do not."""

import functools
import json
import pkgutil
from collections.abc import Collection, Iterator, Sequence
from dataclasses import MISSING, Field, dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Case, Function, Outcome
from kmeans_course.checking.diagnosis import Example, KnownMistake, Step, Symptom, Variant
from kmeans_course.checking.values import identical, is_pandas

FOLDER = Path(__file__).parent / "stored"
# No function can have this name.
_INDEX = FOLDER / "by-assignment.json"
# Few enough that machines write the same file, but for the differences of close numbers.
SIGNIFICANT_DIGITS = 10


@dataclass(frozen=True, eq=False)
class VisibleCheck:
    hints: list[str]
    may_call: list[str]
    # Called as picture(finding, answer) after a failure, where a drawing is clearer.
    picture: Function | None
    examples: Sequence[Example]
    mistakes: list[KnownMistake]
    # Examples after a change, each with the place in `outcomes` of what the reference does there.
    # None stands for the same outcome as before the change.
    variants: dict[Variant, int | None]
    outcomes: Sequence[Outcome]
    # The arguments that no right answer can leave unused.
    needed: list[str]
    steps: Sequence[Step] = ()
    # The default values in the notebook's `def` line, by the parameter's position.
    defaults: dict[int, Any] = field(default_factory=dict)


_RECORDS = {
    record.__name__: record
    for record in (Case, Outcome, Example, KnownMistake, Step, Symptom, VisibleCheck)
}


def save(assignment: str, checks: dict[str, VisibleCheck]) -> None:
    """Write an assignment's checks, one file each, and list them in the notebook's order."""
    _write(_INDEX, exercise_names() | {assignment: list(checks)})
    for name, check in checks.items():
        _write(FOLDER / f"{name}.json", encode(check))


def keep_only(assignments: Collection[str]) -> None:
    """Forget all other assignments, and the checks that only they used."""
    index = {name: names for name, names in exercise_names().items() if name in assignments}
    _write(_INDEX, dict(sorted(index.items())))
    for path in FOLDER.glob("*.json"):
        if path != _INDEX and not any(path.stem in names for names in index.values()):
            path.unlink()


def exercise_names() -> dict[str, list[str]]:
    """Return each assignment's exercises, in order."""
    return json.loads(_INDEX.read_bytes()) if _INDEX.exists() else {}


@functools.cache
def load(name: str) -> VisibleCheck:
    return _decode(json.loads((FOLDER / f"{name}.json").read_bytes()))


def _write(path: Path, content: Any) -> None:
    FOLDER.mkdir(exist_ok=True)
    layout: dict[str, Any] = {"indent": 1} if path == _INDEX else {"separators": (",", ":")}
    text = json.dumps(content, **layout)
    path.write_text(text + "\n", encoding="utf-8", newline="\n")


def encode(value: Any) -> Any:
    """Return a value as it is stored."""
    if is_dataclass(value):
        kept = (one.name for one in fields(value) if not _is_default(value, one))
        return {type(value).__name__: {key: encode(getattr(value, key)) for key in kept}}
    if is_pandas(value):
        index = encode(value.index.tolist())
        if value.ndim == 1:
            return {"series": [encode(value.to_numpy()), index]}
        columns = [encode(column.to_numpy()) for _, column in value.items()]
        return {"table": [columns, index, encode(value.columns.tolist())]}
    if isinstance(value, np.ndarray):
        return {"array": [encode(value.ravel().tolist()), str(value.dtype), value.shape]}
    if isinstance(value, np.generic):
        return encode(value.item())
    if isinstance(value, float):
        return float(f"{value:.{SIGNIFICANT_DIGITS}g}")
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": encode(list(value))}
    if isinstance(value, dict):
        return {"dict": [encode(list(pair)) for pair in value.items()]}
    if callable(value):
        if not value.__module__.startswith("kmeans_course."):
            raise ValueError(f"{value.__name__} serves a visible check: put it in kmeans_course.")
        return {"function": f"{value.__module__}:{value.__name__}"}
    return value


def _is_default(record: Any, one: Field[Any]) -> bool:
    default = one.default if one.default_factory is MISSING else one.default_factory()
    return identical(default, getattr(record, one.name))


def _decode(data: Any) -> Any:
    if isinstance(data, list):
        return [_decode(item) for item in data]
    if not isinstance(data, dict):
        return data
    ((tag, content),) = data.items()
    if tag in _RECORDS:
        return _RECORDS[tag](
            **{key: _LAZY.get(key, _decode)(item) for key, item in content.items()}
        )
    content = _decode(content)
    if tag in ("series", "table"):
        return _decode_pandas(*content)
    if tag == "array":
        values, dtype, shape = content
        return np.array(values, dtype).reshape(shape)
    builders: dict[str, Function] = {"tuple": tuple, "dict": dict, "function": pkgutil.resolve_name}
    return builders[tag](content)


class _LazyList(Sequence[Any]):
    """Decodes an item when it is first read. Explaining one answer reads few of them."""

    def __init__(self, data: list[Any]) -> None:
        self._data, self._item = data, functools.cache(lambda place: _decode(data[place]))

    def __getitem__(self, place: Any) -> Any:
        return self._item(place)

    def __iter__(self) -> Iterator[Any]:
        return map(self._item, range(len(self)))

    def __len__(self) -> int:
        return len(self._data)


_LAZY: dict[str, Function] = dict.fromkeys(
    ("examples", "symptoms", "outcomes", "steps", "values"), _LazyList
)


def _decode_pandas(values: Any, index: list[Any], columns: list[Any] | None = None) -> Any:
    import pandas as pd

    if columns is None:
        return pd.Series(values, index)
    if len({column.dtype for column in values}) == 1:
        # Several times as quick as column by column.
        return pd.DataFrame(np.column_stack(values), index, columns)
    return pd.DataFrame(dict(enumerate(values)), index).set_axis(columns, axis=1)
