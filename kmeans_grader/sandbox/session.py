"""The grader's hold on one student's confined process."""

import json
import os
import shutil
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from kmeans_grader.errors import CourseError
from kmeans_grader.sandbox.meter import MB, Meter, group_members, scratch_files
from kmeans_grader.settings import Limits
from kmeans_grader.standins import Channel, Peer, Stopped


class Session:
    def __init__(self, parent: socket.socket, files: dict[str, Path], limits: Limits) -> None:
        self._limits = limits
        ours, theirs = socket.socketpair()
        self._lease, their_lease = socket.socketpair()
        self.channel = Channel(ours)
        try:
            with theirs, their_lease:
                socket.send_fds(parent, [b"+"], [theirs.fileno(), their_lease.fileno()])
            with self._lease.makefile() as reply:
                self._pid, scratch, memory = json.loads(reply.readline())
            # Sent once the confinement is in place, and before any of the student's code.
            self.channel.receive()
        except (OSError, ValueError, Stopped):
            self.close()
            raise CourseError("The process that runs students' code did not start.") from None
        self.scratch = Path(scratch)
        self.meter = Meter(self._pid, self.scratch, memory, limits)
        self._provided = {str(self.scratch / name): source for name, source in files.items()}
        for name, source in self._provided.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, name)

    def close(self) -> None:
        self.channel.connection.close()
        self._lease.close()

    def settle(self) -> bool:
        """Note the state that every test starts from. True if a file was cut at the size limit."""
        self._end_children()
        self._files = scratch_files(self.scratch)
        return any(status.st_size == self._limits.file_mb * MB for status in self._files.values())

    @contextmanager
    def fork(self) -> Iterator[Peer]:
        """A copy of the process, which ends with the block and leaves nothing behind."""
        ours, theirs = socket.socketpair()
        try:
            with theirs, suppress(OSError):
                socket.send_fds(
                    self.channel.connection, [b"+"], [theirs.fileno()], socket.MSG_DONTWAIT
                )
            yield Peer(Channel(ours), trusted=True)
        finally:
            ours.close()
            self._end_children()
            self._remove_new_files()

    def _end_children(self) -> None:
        for pid in group_members(self._pid):
            if pid != self._pid:
                with suppress(OSError):
                    os.kill(pid, signal.SIGKILL)

    def _remove_new_files(self) -> None:
        """Otherwise one test's secret input could be saved, and printed in the next one."""
        for name, status in reversed(scratch_files(self.scratch).items()):
            before = self._files.get(name)
            with suppress(OSError):
                if os.path.isdir(name):
                    if before is None:
                        os.rmdir(name)
                elif before is None or before.st_ctime_ns != status.st_ctime_ns:
                    os.unlink(name)
                    if name in self._provided:
                        shutil.copyfile(self._provided[name], name)
