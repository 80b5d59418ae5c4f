"""Whole messages over a socket."""

import select
import socket
from typing import NoReturn

from kmeans_grader.contract import Stopped
from kmeans_grader.rpc.wire_types import MAX_BYTES

CRASHED = "crashed or exited"


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        # Why it can no longer be used.
        self.stopped: BaseException | None = None
        self._is_receiving = False

    def stop(self, cause: BaseException) -> NoReturn:
        """Raise `cause`, now and on any later use. The first cause is the one that counts."""
        self.stopped = self.stopped or cause
        raise self.stopped

    def is_waiting(self) -> bool:
        """Whether this end is held up by the other. For a signal handler to ask."""
        return self._is_receiving and not select.select([self.connection], [], [], 0)[0]

    def send(self, data: bytes) -> None:
        if self.stopped:
            raise self.stopped
        try:
            self.connection.sendall(len(data).to_bytes(4) + data)
        except OSError:
            self.stop(Stopped(CRASHED))

    def receive(self) -> bytes:
        self._is_receiving = True
        try:
            size = int.from_bytes(self._read(4))
            if size > MAX_BYTES:
                self.stop(Stopped("sent more than the grader accepts"))
            return self._read(size)
        finally:
            self._is_receiving = False

    def _read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            try:
                chunk = self.connection.recv(min(size - len(data), 2**20))
            except OSError:
                chunk = b""
            if not chunk:
                self.stop(Stopped(CRASHED))
            data += chunk
        return bytes(data)
