"""Watching what a student's processes use, and stopping them at a limit."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from kmeans_grader.course.settings import Limits
from kmeans_grader.rpc.proxy import Stopped

MB = 2**20
TICK_SECONDS = 0.05
_MOST_FILES = 5000


class Overloaded(BaseException):
    """The machine gave the code too little time to tell whether it would have finished."""


def group_members(group: int) -> list[int]:
    members = []
    for pid in psutil.pids():
        with suppress(OSError):
            if os.getpgid(pid) == group:
                members.append(pid)
    return members


def scratch_files(scratch: Path) -> dict[str, os.stat_result]:
    """Up to one more file or folder than a submission may have."""
    found: dict[str, os.stat_result] = {}
    pending = [os.fspath(scratch)]
    while pending:
        with suppress(OSError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                found[entry.path] = entry.stat(follow_symlinks=False)
                if len(found) > _MOST_FILES:
                    return found
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
    return found


class Meter:
    """Charges time spent computing or asleep, but not time spent waiting for a busy processor."""

    def __init__(self, group: int, scratch: Path, starting_memory: int, limits: Limits) -> None:
        self._group, self._scratch, self._limits = group, scratch, limits
        self._starting_memory = starting_memory
        self.charged = 0.0

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Raise `Stopped` inside the block, wherever it is, once a limit is passed."""
        self._seconds, self._until = seconds, self.charged + seconds
        self._deadline = time.monotonic() + seconds * self._limits.wall_clock_factor
        self._cpu: float | None = None
        self._stop: BaseException | None = None
        self._armed = True
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)
        try:
            yield
        finally:
            self._armed = False
            signal.setitimer(signal.ITIMER_REAL, 0)
        # A test's bare `except:` may have swallowed it.
        if self._stop:
            raise self._stop

    def _tick(self, *_: Any) -> None:
        if not self._armed:
            return
        self._stop = self._stop or self._passed_limit()
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)
        if self._stop:
            raise self._stop

    def _passed_limit(self) -> BaseException | None:
        limits = self._limits
        cpu, memory, states = time.process_time(), 0, []
        for pid in group_members(self._group):
            with suppress(psutil.Error), (process := psutil.Process(pid)).oneshot():
                cpu += sum(process.cpu_times()[:4])
                memory += max(0, process.memory_info().rss - self._starting_memory)
                states.append(process.status())
        used = 0 if self._cpu is None else max(0, cpu - self._cpu)
        awake = psutil.STATUS_RUNNING in states or psutil.STATUS_DISK_SLEEP in states
        self.charged += used if awake else max(used, TICK_SECONDS)
        self._cpu = cpu
        files = scratch_files(self._scratch).values()

        if len(states) - states.count(psutil.STATUS_ZOMBIE) > limits.processes:
            return Stopped(f"started more than {limits.processes} processes")
        if memory > limits.memory_mb * MB:
            return Stopped(f"used more than {limits.memory_mb} MB of memory")
        if len(files) > _MOST_FILES or sum(f.st_size for f in files) > limits.scratch_mb * MB:
            return Stopped(f"wrote more than {limits.scratch_mb} MB or {_MOST_FILES} files")
        if self.charged > self._until:
            return Stopped(f"was still running at the time limit of {self._seconds:.3g} s")
        return Overloaded() if time.monotonic() > self._deadline else None
