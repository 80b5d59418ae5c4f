"""The student's side: run the notebook once, then answer the calls of each test cell."""

import ast
import os
import sys
from typing import Any, NoReturn

from kmeans_grader import syntax
from kmeans_grader.rpc import wire
from kmeans_grader.rpc.channel import Channel
from kmeans_grader.rpc.process_state import ProcessState, fixed_chance, import_from, reseed
from kmeans_grader.rpc.proxy import Peer
from kmeans_grader.rpc.steps import Extent, Step
from kmeans_grader.student_process.names import Names
from kmeans_grader.student_process.shell import Shell


class Runner:
    def __init__(self, shell: Shell, channel: Channel) -> None:
        self.shell, self.namespace = shell, shell.namespace
        self.peer = Peer(channel, trusted=False)
        self.states: dict[str, ProcessState] = {}

    def serve(self) -> NoReturn:
        # A process that the student's code starts must not speak for this one.
        self.peer.channel.connection.set_inheritable(False)
        os.register_at_fork(after_in_child=self.peer.channel.connection.close)
        _, steps, answers, values, given_files, seed = self.peer.receive("run")
        self.names = Names(self.namespace, answers, values)
        import_from(os.getcwd(), given_files)
        with fixed_chance():
            reseed(seed)
            self._run_notebook([Step(*step) for step in steps])
            while True:
                message = self.peer.receive("open", "call")
                if message[0] == "call":
                    self.peer.answer(message)
                else:
                    self._open_test(*message[1:])

    def _run_notebook(self, steps: list[Step]) -> None:
        sources, depth = [step.source for step in steps], sys.getrecursionlimit()
        for number, step in enumerate(steps, start=1):
            if step.test:
                self.names.take_snapshot(step.test, sources)
                self.states[step.test] = ProcessState()
            elif step.is_released:
                self.names.put_back()
            shown = self._run(step, number)
            sys.setrecursionlimit(max(depth, sys.getrecursionlimit()))
            self.peer.send("ran", *shown)
        sys.stdout = sys.stderr = sys.__stdout__
        self.names.take_snapshot(None, sources)

    def _run(self, step: Step, number: int) -> Any:
        def keep(statement: ast.stmt, after_error: bool) -> bool:
            # A missing library, or a line run out of order, must not cost the function below it.
            if after_error and not self._fills_a_gap(statement):
                return False
            return Extent(step.extent).covers(statement, self.names.is_own_function)

        if step.is_hidden:
            shown = self.shell.run(step, number)
            self.names.accept()
            return shown
        return self.shell.run(step, number, keep, lambda: self.names.notice(step.outdated))

    def _fills_a_gap(self, statement: ast.stmt) -> bool:
        """Whether it only defines something that is not there yet."""
        are_vacant = any if isinstance(statement, syntax.IMPORTS) else all
        bound = syntax.bound([statement]) - {"*"}
        return (
            bool(bound)
            and are_vacant(map(self.names.is_vacant, bound))
            and Extent.SETTINGS_AND_DEFINITIONS.covers(statement, self.names.is_own_function)
        )

    def _open_test(self, test: str, names: list[str], reused: list[str], latest: bool) -> None:
        self.states[test].restore()
        is_rewritten = self.names.restore(test, reused, latest=latest)
        found = {name: self.namespace[name] for name in names if name in self.namespace}
        try:
            reply = wire.encode(("names", found, is_rewritten), self.peer)
        except Exception:
            reply = wire.encode(("names", dict.fromkeys(found, wire.Opaque("oversized")), False))
        self.peer.channel.send(reply)
