"""Which of the things that a notebook has called by one name a test gets to see."""

import builtins
import copy
import inspect
from contextlib import suppress
from types import ModuleType
from typing import Any

from kmeans_grader import syntax

_BUILT_IN = {
    name: value for name, value in vars(builtins).items() if callable(value) and name[0] != "_"
}


class Names:
    """A test sees the names as they stood at its cell, and those defined only later.

    A function is not lost by accident. An answer that the student has written is replaced only by
    another that they write, and a name that was deleted, or is called but holds no function, gets
    back the last function or module that it held.
    """

    def __init__(self, namespace: dict[str, Any], answers: list[str], values: list[str]) -> None:
        """`answers` are the functions that tests call, and `values` all else that they read."""
        self._namespace, self._answers, self._values = namespace, answers, values
        self._last: dict[str, Any] = {}
        self._written: set[str] = set()
        # By test, in the notebook's order. None is the end of the notebook.
        self._snapshots: dict[str | None, dict[str, Any]] = {}

    def is_own_function(self, name: str) -> bool:
        if not callable(value := self._namespace.get(name)):
            return False
        inner = getattr(value, "func", None) or getattr(value, "pyfunc", None) or value
        return getattr(inspect.unwrap(inner), "__globals__", None) is self._namespace

    def is_vacant(self, name: str) -> bool:
        """Whether binding it would replace nothing that the student has written or relies on."""
        if name in self._answers:
            return name not in self._written
        return not (name in self._namespace or name in _BUILT_IN or name in self._values)

    def notice(self, outdated: list[str]) -> None:
        """Remember the functions and modules that a statement has just bound."""
        for name, value in list(self._namespace.items()):
            if value is self._last.get(name) or not (callable(value) or type(value) is ModuleType):
                continue
            if name in self._answers and name not in outdated and self.is_own_function(name):
                self._written.add(name)
            elif name in self._written:
                if name in outdated:
                    self._namespace[name] = self._last[name]
                continue
            self._last[name] = value

    def accept(self) -> None:
        """Take the names as they are, after a test has deleted or replaced some on purpose."""
        self._last = {name: self._namespace[name] for name in self._last.keys() & self._namespace}
        self._written &= self._last.keys()

    def put_back(self) -> None:
        """Restore the answers, and the functions and imports that `del` or `%reset` removed."""
        for name, value in self._last.items():
            if name in self._answers or not (name in self._namespace or name in _BUILT_IN):
                self._namespace[name] = value

    def take_snapshot(self, test: str | None, cells: list[str]) -> None:
        self.put_back()
        self._snapshots[test] = snapshot = dict(self._namespace)
        known = _BUILT_IN | self._last
        for name in (snapshot.keys() & known.keys()).difference(self._values):
            # After a stray `sum = 0`, a function that calls `sum` cannot have meant the number.
            is_covered = callable(known[name]) and not callable(snapshot[name])
            if is_covered and any(name in syntax.called_by_functions(cell) for cell in cells):
                snapshot[name] = known[name]
        for name in snapshot.keys() & self._values:
            with suppress(Exception):
                snapshot[name] = copy.deepcopy(snapshot[name])

    def restore(self, test: str, reused: list[str], *, latest: bool) -> bool:
        """Set the names up for a test, and return whether an answer is written again below it.

        With `latest`, the test moves down to where all answers have their last version. Names
        that the master has `reused` further down never come from there.
        """
        views = list(self._snapshots.values())[list(self._snapshots).index(test) :]
        here, end = views[0], views[-1]
        answers = set(self._answers).difference(reused)
        settled = next(view for view in views if all(view.get(n) is end.get(n) for n in answers))
        later = {name: end[name] for name in end.keys() - _BUILT_IN.keys()}
        names = later | (settled if latest else here)
        self._namespace.clear()
        self._namespace.update({name: names[name] for name in names.keys() - reused})
        self._namespace.update({n: here[n] for n in here.keys() & {*reused, *self._values}})
        return settled is not here
