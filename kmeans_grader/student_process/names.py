"""Which of the things that a notebook has called by one name a test gets to see."""

import builtins
import copy
import inspect
from contextlib import suppress
from types import ModuleType
from typing import Any

from kmeans_grader import syntax

_OWN, _IMPORTED, _STUB = 2, 1, 0
_BUILT_IN = {name: value for name, value in vars(builtins).items() if callable(value)}


class Names:
    def __init__(
        self, namespace: dict[str, Any], functions: list[str], values: list[str], cells: list[str]
    ) -> None:
        self._namespace, self._cells = namespace, cells
        self._functions, self._values = functions, values
        self.asked_for = {*functions, *values}
        # For each function asked for: how good a claim its best candidate has, and the candidate.
        self._best: dict[str, tuple[tuple[int, int], Any]] = {}
        self._bound: dict[str, Any] = {}
        # The last function or module that each name has held.
        self._tools: dict[str, Any] = {}
        self._snapshots: dict[str, dict[str, Any]] = {}
        self._written_above: dict[str, set[str]] = {}
        self._at_the_end: dict[str, Any] = {}

    def is_own_function(self, name: str) -> bool:
        if not callable(value := self._namespace.get(name)):
            return False
        inner = getattr(value, "func", None) or getattr(value, "pyfunc", None) or value
        return getattr(inspect.unwrap(inner), "__globals__", None) is self._namespace

    def is_vacant(self, name: str) -> bool:
        """Whether binding it would replace nothing that the student has written or relies on."""
        if name in self._functions:
            return name not in self._best or self._best[name][0][0] == _STUB
        return not (name in self._namespace or name in _BUILT_IN or name in self._values)

    def notice(self, position: int, stubs: list[str]) -> None:
        """The student's last own function wins; then an imported one; then an untouched stub."""
        for name in self._functions:
            value = self._namespace.get(name)
            if value is self._bound.get(name) or not callable(value):
                continue
            self._bound[name] = value
            rank = _STUB if name in stubs else _OWN if self.is_own_function(name) else _IMPORTED
            if name not in self._best or (rank, position) >= self._best[name][0]:
                self._best[name] = ((rank, position), value)
            elif rank != _IMPORTED:
                self._namespace[name] = self._bound[name] = self._best[name][1]
        for name, value in list(self._namespace.items()):
            if callable(value) or type(value) is ModuleType:
                self._tools[name] = value

    def put_back(self) -> None:
        """The answers, and the functions and imports that `del` or `%reset` removed."""
        for name in self._tools.keys() - self._namespace.keys() - _BUILT_IN.keys():
            self._namespace[name] = self._tools[name]
        for name, (_, function) in self._best.items():
            self._namespace[name] = self._bound[name] = function

    def take_snapshot(self, test: str) -> None:
        """A test sees the names as they stood at its cell, whatever later cells do with them."""
        snapshot = self._namespace | {name: best for name, (_, best) in self._best.items()}
        for name in set(self._values) & set(snapshot):
            with suppress(Exception):
                snapshot[name] = copy.deepcopy(snapshot[name])
        self._snapshots[test] = snapshot
        self._written_above[test] = {n for n in self._functions if not self.is_vacant(n)}

    def rewritten_below(self, test: str) -> list[str]:
        above = self._snapshots[test]
        return [
            name for name in self._written_above[test] if above[name] is not self._best[name][1]
        ]

    def finish(self) -> None:
        self.put_back()
        self._at_the_end = dict(self._namespace)

    def restore_snapshot(
        self, test: str, final: list[str], tested: list[str], reverted: dict[str, str]
    ) -> None:
        namespace, tests = self._namespace, list(self._snapshots)
        namespace.clear()
        namespace.update(self._at_the_end)
        latest = {name: self._best[name][1] for name in final if name in self._best}
        latest |= {
            name: self._snapshots[at][name] for name, at in reverted.items() if name in latest
        }
        # An answer written further down is seen with the helpers that stood around it there.
        for snapshot in map(self._snapshots.__getitem__, tests[tests.index(test) :]):
            if all(snapshot.get(name) is latest[name] for name in tested if name in latest):
                for name in (namespace.keys() & _BUILT_IN.keys()) - snapshot.keys():
                    if not self.is_own_function(name):
                        del namespace[name]
                namespace.update(snapshot)
                break
        self._uncover_functions()
        at_its_cell = self._snapshots[test]
        namespace.update({name: at_its_cell[name] for name in self._values if name in at_its_cell})
        namespace.update(latest)

    def _uncover_functions(self) -> None:
        """After a stray `sum = 0`, a function that calls `sum` cannot have meant the number."""
        known = _BUILT_IN | self._tools
        covered = {
            name
            for name in known.keys() & self._namespace.keys()
            if callable(known[name]) and not callable(self._namespace[name])
        }
        for cell in self._cells if covered else []:
            for name in covered & syntax.called_by_functions(cell):
                self._namespace[name] = known[name]
