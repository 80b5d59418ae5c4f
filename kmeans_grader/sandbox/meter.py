"""Watching what a student's processes use, and stopping them at a limit."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil

from kmeans_grader.contract import Stopped, TimedOut
from kmeans_grader.course.settings import Limits
from kmeans_grader.errors import Disturbed
from kmeans_grader.rpc.channel import Channel

MB = 2**20
TICK_SECONDS = 0.05
_MOST_FILES = 5000
# How long a test that has caught `Stopped` may take to finish.
_GRACE_SECONDS = 2


def group_members(group: int) -> list[int]:
    members = []
    for pid in psutil.pids():
        with suppress(OSError):
            if os.getpgid(pid) == group:
                members.append(pid)
    return members


def scratch_files(scratch: Path) -> dict[str, os.stat_result]:
    """List files and folders, up to one more than a submission may have."""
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

    def __init__(
        self, group: int, channel: Channel, scratch: Path, starting_memory: int, limits: Limits
    ) -> None:
        self._group, self._channel, self._scratch, self._limits = group, channel, scratch, limits
        self._starting_memory = starting_memory
        self.charged = 0.0

    @contextmanager
    def allowing(self, seconds: float) -> Iterator[None]:
        """Stop the channel inside the block, wherever it is, once a limit is passed."""
        self._limit = self.charged + seconds, seconds
        self._deadline = time.monotonic() + seconds * self._limits.wall_clock_factor
        self._cpu: float | None = None
        self._armed = True
        signal.signal(signal.SIGALRM, self._tick)
        signal.setitimer(signal.ITIMER_REAL, TICK_SECONDS)
        try:
            yield
        finally:
            self._armed = False
            signal.setitimer(signal.ITIMER_REAL, 0)

    @contextmanager
    def within(self, seconds: float) -> Iterator[None]:
        """Set a shorter time limit for part of an `allowing` block."""
        before = self._limit
        self._limit = min(before, (self.charged + seconds, seconds))
        try:
            yield
        finally:
            self._limit = before

    def _tick(self, *_: Any) -> None:
        if not self._armed:
            return
        cause = self._channel.stopped or self._passed_limit()
        signal.setitimer(signal.ITIMER_REAL, _GRACE_SECONDS if cause else TICK_SECONDS)
        if cause:
            self._channel.stop(cause)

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
        # It also sleeps while the test has the turn, which is not the student's doing.
        self.charged += used if awake or not self._channel.is_waiting() else max(used, TICK_SECONDS)
        self._cpu = cpu
        files = scratch_files(self._scratch).values()

        if len(states) - states.count(psutil.STATUS_ZOMBIE) > limits.processes:
            return Stopped(f"started more than {limits.processes} processes")
        if memory > limits.memory_mb * MB:
            return Stopped(f"used more than {limits.memory_mb} MB of memory")
        if len(files) > _MOST_FILES or sum(f.st_size for f in files) > limits.scratch_mb * MB:
            return Stopped(f"wrote more than {limits.scratch_mb} MB or {_MOST_FILES} files")
        until, seconds = self._limit
        if self.charged > until:
            return TimedOut(f"was still running at the time limit of {seconds:.3g} s")
        if time.monotonic() > self._deadline:
            return Disturbed("The machine was too busy to run it.")
        return None
