"""The student's side: run the notebook once, then answer the calls of each test cell.

Nothing here is trusted. It decides which of the student's own functions is offered, never a mark.
"""

import ast
import builtins
import copy
import functools
import inspect
import os
import sys
from contextlib import suppress
from typing import Any, NoReturn

from kmeans_grader import syntax, wire
from kmeans_grader.sandbox.extent import Extent
from kmeans_grader.sandbox.seeds import seed_global_generators
from kmeans_grader.sandbox.shell import Shell
from kmeans_grader.standins import Channel, Peer


class Runner:
    def __init__(self, shell: Shell, channel: Channel) -> None:
        self.shell, self.channel, self.namespace = shell, channel, shell.namespace
        # For each function asked for: how good a claim its best candidate has, and the candidate.
        self.best: dict[str, tuple[tuple[int, int], Any]] = {}
        self.bound: dict[str, Any] = {}
        self.snapshots: dict[str, dict[str, Any]] = {}

    def serve(self) -> NoReturn:
        # A process that the student's code starts must not speak for this one.
        self.channel.connection.set_inheritable(False)
        os.register_at_fork(after_in_child=self.channel.connection.close)
        self.channel.send(b"confined")
        self.function_names, self.value_names, steps = wire.decode(self.channel.receive())
        seed_global_generators()
        for number, step in enumerate(steps):
            if step["test"]:
                self._take_snapshot(step["test"])
            else:
                self.channel.send(wire.encode(self._run(step, number)))
        sys.stdout = sys.stderr = sys.__stdout__
        at_the_end, peer = dict(self.namespace), Peer(self.channel, trusted=False)
        while True:
            message = peer.receive("open", "call")
            if message[0] == "call":
                peer.answer(message)
            else:
                self.namespace.clear()
                self.namespace.update(at_the_end)
                self._open_test(peer, *message[1:])

    def _run(self, step: dict[str, Any], number: int) -> Any:
        if step["given"]:
            self._rebind_best()
        keep = functools.partial(self._keeps, step["extent"])
        return self.shell.run(step["source"], number, keep, lambda: self._notice_functions(step))

    def _keeps(self, extent: int, statement: ast.stmt) -> bool:
        if extent == Extent.WHOLE or isinstance(statement, syntax.IMPORTS + syntax.DEFINITIONS):
            return extent != Extent.NOTHING
        if extent == Extent.NOTHING or not isinstance(statement, syntax.ASSIGNMENTS):
            return False
        if isinstance(statement.value, ast.Lambda | ast.Constant):
            return True
        used = (self.namespace.get(name) for name in syntax.mentioned([statement]))
        return extent == Extent.SETTINGS_AND_DEFINITIONS and not any(map(self._is_own, used))

    def _is_own(self, value: Any) -> bool:
        if not callable(value):
            return False
        inner = getattr(value, "func", None) or getattr(value, "pyfunc", None) or value
        return getattr(inspect.unwrap(inner), "__globals__", None) is self.namespace

    def _notice_functions(self, step: dict[str, Any]) -> None:
        """The student's last own function wins; then an imported one; then an untouched stub."""
        for name in self.function_names:
            value = self.namespace.get(name)
            if value is self.bound.get(name) or not callable(value):
                continue
            self.bound[name] = value
            standing = 0 if name in step["stubs"] else 2 if self._is_own(value) else 1
            claim = (standing, step["position"])
            if name not in self.best or claim >= self.best[name][0]:
                self.best[name] = (claim, value)
            elif standing != 1:
                self.namespace[name] = self.bound[name] = self.best[name][1]

    def _rebind_best(self) -> None:
        for name, (_, function) in self.best.items():
            self.namespace[name] = self.bound[name] = function

    def _take_snapshot(self, test: str) -> None:
        """A test sees the names as they stood at its cell, whatever later cells do with them."""
        snapshot = self.namespace | {name: best for name, (_, best) in self.best.items()}
        for name in set(self.value_names) & set(snapshot):
            with suppress(Exception):
                snapshot[name] = copy.deepcopy(snapshot[name])
        self.snapshots[test] = snapshot

    def _restore_snapshot(self, test: str, final: list[str], tested: list[str]) -> None:
        latest = {name: self.best[name][1] for name in final if name in self.best}
        tests = list(self.snapshots)
        # An answer written further down is seen with the helpers that stood around it there.
        for snapshot in map(self.snapshots.__getitem__, tests[tests.index(test) :]):
            if all(snapshot.get(name) is latest[name] for name in tested if name in latest):
                for name in set(self.namespace).intersection(vars(builtins)).difference(snapshot):
                    if not self._is_own(self.namespace[name]):
                        del self.namespace[name]
                self.namespace.update(snapshot)
                break
        values = {name: self.snapshots[test].get(name) for name in self.value_names}
        self.namespace.update({n: v for n, v in values.items() if n in self.snapshots[test]})
        self.namespace.update(latest)

    def _open_test(
        self, peer: Peer, test: str, names: list[str], final: list[str], tested: list[str]
    ) -> None:
        seed_global_generators()
        self._restore_snapshot(test, final, tested)
        found = {name: self.namespace[name] for name in names if name in self.namespace}
        for name in list(found):
            try:
                wire.encode(found[name], peer)
            except Exception:
                found[name] = wire.Opaque("oversized")
        peer.send("names", found)
