"""The student's side: run the notebook once, then answer the calls of each test cell.

Nothing here is trusted. It decides which of the student's own functions is offered, never a mark.
"""

import ast
import os
import sys
from typing import Any, NoReturn

from kmeans_grader import syntax
from kmeans_grader.rpc import wire
from kmeans_grader.rpc.extent import Extent
from kmeans_grader.rpc.process_state import ProcessState, seed_global_generators
from kmeans_grader.rpc.proxy import Channel, Peer
from kmeans_grader.student_process.names import Names
from kmeans_grader.student_process.shell import Shell


class Runner:
    def __init__(self, shell: Shell, channel: Channel) -> None:
        self.shell, self.channel, self.namespace = shell, channel, shell.namespace
        self.states: dict[str, ProcessState] = {}

    def serve(self) -> NoReturn:
        # A process that the student's code starts must not speak for this one.
        self.channel.connection.set_inheritable(False)
        os.register_at_fork(after_in_child=self.channel.connection.close)
        self.channel.send(b"confined")
        functions, values, steps = wire.decode(self.channel.receive())
        self.names = Names(self.namespace, functions, values, [step["source"] for step in steps])
        seed_global_generators()
        depth = sys.getrecursionlimit()
        for number, step in enumerate(steps):
            if step["test"]:
                self._pass_test_cell(step, number)
            else:
                shown = self._run(step, number)
                sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
                self.channel.send(wire.encode(shown))
        sys.stdout = sys.stderr = sys.__stdout__
        self.names.finish()
        peer = Peer(self.channel, namespace=self.namespace)
        while True:
            message = peer.receive("open", "call")
            if message[0] == "call":
                peer.answer(message)
            else:
                self._open_test(peer, *message[1:])

    def _run(self, step: dict[str, Any], number: int) -> Any:
        def keep(statement: ast.stmt, after_error: bool) -> bool:
            # A missing library, or a line run out of order, must not cost the function below it.
            if after_error and not self._fills_a_gap(statement):
                return False
            return Extent(step["extent"]).covers(statement, self.names.is_own_function)

        if step["given"]:
            self.names.put_back()
        return self.shell.run(
            step["source"], number, keep, lambda: self.names.notice(step["position"], step["stubs"])
        )

    def _pass_test_cell(self, step: dict[str, Any], number: int) -> None:
        """Its tests run elsewhere, but later answers may use what its visible part imports."""

        def keep(statement: ast.stmt, after_error: bool) -> bool:
            involved = syntax.bound([statement]) | syntax.mentioned([statement])
            return not involved & self.names.asked_for and self._fills_a_gap(statement)

        self.names.take_snapshot(step["test"])
        self.states[step["test"]] = ProcessState()
        self.shell.run(step["source"], number, keep)

    def _fills_a_gap(self, statement: ast.stmt) -> bool:
        """Whether it only defines something that is not there yet."""
        are_vacant = any if isinstance(statement, syntax.IMPORTS) else all
        bound = syntax.bound([statement]) - {"*"}
        return (
            bool(bound)
            and are_vacant(map(self.names.is_vacant, bound))
            and Extent.SETTINGS_AND_DEFINITIONS.covers(statement, self.names.is_own_function)
        )

    def _open_test(self, peer: Peer, test: str, names: list[str], *versions: Any) -> None:
        self.states[test].restore()
        self.names.restore_snapshot(test, *versions)
        found = {name: self.namespace[name] for name in names if name in self.namespace}
        for name in list(found):
            try:
                wire.encode(found[name], peer)
            except Exception:
                found[name] = wire.Opaque("oversized")
        peer.send("names", found, self.names.rewritten_below(test))
