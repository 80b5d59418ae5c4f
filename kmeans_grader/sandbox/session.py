"""The grader's hold on one student's confined process."""

import json
import os
import shutil
import signal
import socket
from contextlib import suppress
from pathlib import Path

import psutil

from kmeans_grader.course.settings import Limits
from kmeans_grader.errors import CourseError
from kmeans_grader.rpc.proxy import Channel, Peer, Stopped
from kmeans_grader.sandbox.meter import MB, Meter, group_members, scratch_files


class Session:
    def __init__(self, forkserver: socket.socket, files: dict[str, Path], limits: Limits) -> None:
        self._limits = limits
        ours, theirs = socket.socketpair()
        self._lease, their_lease = socket.socketpair()
        self.channel = Channel(ours)
        self.peer = Peer(self.channel)
        try:
            with theirs, their_lease:
                socket.send_fds(forkserver, [b"+"], [theirs.fileno(), their_lease.fileno()])
            with self._lease.makefile() as reply:
                self._pid, scratch, memory = json.loads(reply.readline())
            # Sent once the confinement is in place, and before any of the student's code.
            self.channel.receive()
        except (OSError, ValueError, Stopped):
            self.close()
            raise CourseError("The process that runs students' code did not start.") from None
        self.scratch, self._starting_size = Path(scratch), self._address_space()
        self.meter = Meter(self._pid, self.scratch, memory, limits)
        for name, source in files.items():
            (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, self.scratch / name)

    def close(self) -> None:
        self.channel.connection.close()
        self._lease.close()

    def has_cut_file(self) -> bool:
        sizes = (status.st_size for status in scratch_files(self.scratch).values())
        return self._limits.file_mb * MB in sizes

    def is_short_of_memory(self) -> bool:
        """What one cell or answer has hoarded would be missing for the next."""
        return self._address_space() - self._starting_size > 0.75 * self._limits.memory_mb * MB

    def _address_space(self) -> int:
        try:
            return psutil.Process(self._pid).memory_info().vms
        except psutil.Error:
            return 0

    def end_children(self) -> None:
        """So that what one cell or test left running is not charged to the next test."""
        for pid in group_members(self._pid):
            if pid != self._pid:
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)
