"""Getting a repaired notebook to its end in a confined process, whatever its cells do."""

import socket
from pathlib import Path
from typing import Any

from kmeans_grader import syntax
from kmeans_grader.course.settings import Limits
from kmeans_grader.course.testplan import plan
from kmeans_grader.errors import Held
from kmeans_grader.rpc import wire
from kmeans_grader.rpc.extent import Extent
from kmeans_grader.rpc.proxy import Stopped
from kmeans_grader.sandbox.session import Session
from kmeans_grader.submission.repair import Cell, Repaired

# After this many deaths, cells that no mark depends on are no longer run in full.
_MOST_DEATHS = 8
_LEAST_SECONDS = 0.5


class Execution:
    """Runs the notebook from the top again, more warily, each time a cell dies."""

    def __init__(
        self, notebook: Repaired, forkserver: socket.socket, files: dict[str, Path], limits: Limits
    ) -> None:
        self._notebook, self._forkserver, self._files, self._limits = (
            notebook,
            forkserver,
            files,
            limits,
        )
        self._plan = plan(notebook.master)
        self._cells = [cell for cell in notebook.cells if self._is_run(cell)]
        self._extent = {
            cell: Extent.DEFINITIONS if _is_illustration(cell) else Extent.WHOLE
            for cell in self._cells
        }
        self._session: Session | None = None
        self._deaths = 0
        self._seconds = self._seconds_in_dead_cells = 0.0
        # As the student's process sent them: not yet safe to show.
        self.outputs: dict[Cell, Any] = {}
        self.causes: dict[Cell, str] = {}
        self.limits_reached: set[str] = set()

    def __enter__(self) -> "Execution":
        return self

    def __exit__(self, *_: object) -> None:
        self.discard_session()

    def session(self) -> Session:
        """A process that has run the whole notebook."""
        limits = self._limits
        while self._session is None or self._charged() > limits.total_seconds:
            if self._charged() > limits.total_seconds or self._deaths > 5 * _MOST_DEATHS:
                raise Held("Its cells keep crashing or passing the time limit.")
            self._session = Session(self._forkserver, self._files, limits)
            if not self._run_cells(self._session):
                self._deaths += 1
                self.discard_session()
        return self._session

    def discard_session(self) -> None:
        if self._session:
            self._seconds += self._session.meter.charged
            self._session.close()
            self._session = None

    def start_afresh(self) -> None:
        """The next process has seen no test, and saves the time of drawing the figures again."""
        self.discard_session()
        for cell in self._cells:
            if cell.slot and not self._is_essential(cell):
                self._extent[cell] = max(self._extent[cell], Extent.SETTINGS_AND_DEFINITIONS)

    def _charged(self) -> float:
        return self._seconds + (self._session.meter.charged if self._session else 0)

    def _is_run(self, cell: Cell) -> bool:
        if not cell.is_code or (_is_illustration(cell) and not cell.is_own):
            return False
        if not (cell.slot and cell.slot.is_answer) or cell.is_own or cell.slot.functions:
            return True
        # An untouched `x = None` must not undo an answer that stands in another cell.
        added = (other for other in self._notebook.cells if other.slot is None)
        stub = syntax.bound(cell.statements)
        return not any(stub & syntax.bound(other.statements) for other in added)

    def _is_essential(self, cell: Cell) -> bool:
        return cell.slot is not None and (
            cell.slot.is_answer or cell.slot.is_test or cell.slot in self._plan.needed_slots
        )

    def _economise(self, extent: Extent) -> None:
        for cell in self._cells:
            if not self._is_essential(cell):
                self._extent[cell] = max(self._extent[cell], extent)
                if cell not in self.outputs and cell not in self.causes:
                    self.limits_reached.add("time")

    def _run_cells(self, session: Session) -> bool:
        steps = list(map(self._step, self._cells))
        request = wire.encode((self._notebook.master.functions, self._plan.values, steps))
        session.channel.send(request)
        for cell, step in zip(self._cells, steps, strict=True):
            if step["test"]:
                continue
            seconds, whole = self._limits.cell_seconds, self._extent[cell] == Extent.WHOLE
            before = session.meter.charged
            left = self._limits.notebook_seconds - self._seconds_in_dead_cells - before
            if whole and not self._is_essential(cell):
                seconds = min(seconds, max(left, _LEAST_SECONDS))
            try:
                with session.meter.allowing(seconds):
                    outputs, reached = _unpack(session.channel.receive())
                if "memory" in reached and session.is_short_of_memory():
                    raise Stopped(f"used more than {self._limits.memory_mb} MB of memory")
            except Stopped as stop:
                spent = session.meter.charged - before
                self._seconds_in_dead_cells += spent
                self._demote(cell, str(stop), out_of_time=spent >= left)
                return False
            if whole and cell not in self.outputs:
                self.outputs[cell] = self._within_limit(outputs)
                self.limits_reached |= reached
        if session.has_cut_file():
            self.limits_reached.add("file")
        return True

    def _demote(self, cell: Cell, cause: str, out_of_time: bool) -> None:
        self.causes.setdefault(cell, cause)
        self._extent[cell] = Extent(min(self._extent[cell] + 1, Extent.NOTHING))
        if out_of_time or self._deaths >= _MOST_DEATHS:
            self._economise(Extent(min(1 + self._deaths // (2 * _MOST_DEATHS), Extent.NOTHING)))

    def _within_limit(self, outputs: list[dict[str, Any]]) -> list[dict[str, Any]]:
        """The student's process caps its own output, but could have been told not to."""
        room = self._limits.output_mb * 2**20 - sum(map(_size, self.outputs.values()))
        if _size(outputs) <= room:
            return outputs
        self.limits_reached.add("output")
        return []

    def _step(self, cell: Cell) -> dict[str, Any]:
        slot = cell.slot
        return {
            "test": slot.grade_id if slot and slot.is_test else None,
            "source": cell.source,
            "given": slot is not None,
            "position": cell.position,
            "stubs": self._notebook.stubs(cell),
            "extent": int(self._extent[cell]),
        }


def _is_illustration(cell: Cell) -> bool:
    """No marker reads its output. What the student has defined in it still counts."""
    return bool(cell.slot and cell.slot.is_illustration and not cell.slot.is_test)


def _size(outputs: list[dict[str, Any]]) -> int:
    return sum(100 + len(part) for output in outputs for part in output.values())


def _unpack(message: bytes) -> tuple[list[dict[str, Any]], set[str]]:
    try:
        outputs, reached = wire.decode(message)
        if type(outputs) is list and all(
            type(output) is dict and all(type(part) in (str, bytes) for part in output.values())
            for output in outputs
        ):
            return outputs, {"text", "figures", "memory"}.intersection(reached)
    except (wire.WireError, TypeError, ValueError):
        pass
    raise Stopped("sent something that the grader cannot read")
