"""Calling functions across the boundary between the grader and a student's process."""

import builtins
import io
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from kmeans_grader.rpc import wire

Function = Callable[..., Any]
_TEXT_LIMIT = 100_000


class Stopped(BaseException):
    """The student's code ended or was ended. A test's `except Exception` must not hide that."""


class Channel:
    """Whole messages over a socket."""

    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection

    def send(self, data: bytes) -> None:
        try:
            self.connection.sendall(len(data).to_bytes(4) + data)
        except OSError:
            raise Stopped("crashed or exited") from None

    def receive(self) -> bytes:
        size = int.from_bytes(self._read(4))
        if size > wire.MAX_BYTES:
            raise Stopped("sent more than the grader accepts")
        return self._read(size)

    def _read(self, size: int) -> bytes:
        data = bytearray()
        while len(data) < size:
            try:
                chunk = self.connection.recv(min(size - len(data), 2**20))
            except OSError:
                chunk = b""
            if not chunk:
                raise Stopped("crashed or exited")
            data += chunk
        return bytes(data)


class Proxy:
    """Looks like a function that lives on the other side. Arguments and results are copies."""

    def __init__(self, peer: "Peer", number: int, doc: str | None) -> None:
        self._peer, self._number = peer, number
        self.__name__, self.__doc__ = "function", doc

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._peer.call(self, args, kwargs)

    def apply_remotely(self, helper: Function, *args: Any) -> Any:
        """Run `helper(the real function, *args)` over there, where `helper` must be importable."""
        return self._peer.call(f"{helper.__module__}:{helper.__name__}", (self, *args), {})


class Peer:
    """One end of the conversation. While it waits for a result it answers the other end's calls."""

    def __init__(self, channel: Channel, *, namespace: dict[str, Any] | None = None) -> None:
        """The student's end is the one with their `namespace`."""
        self.channel, self.trusted, self._namespace = channel, namespace is None, namespace
        # The student's names that a test has mocked, or (None) deleted, at this moment.
        self.mocked: Callable[[], dict[str, Function | None]] = dict
        self._exported: list[Function] = []

    def export(self, function: Function) -> Any:
        if isinstance(function, Proxy) and function._peer is self:
            return "yours", function._number, None
        if not any(function is known for known in self._exported):
            self._exported.append(function)
        number = next(n for n, known in enumerate(self._exported) if known is function)
        doc = None if self.trusted else function.__doc__
        return "mine", number, doc if isinstance(doc, str) else None

    def resolve(self, handle: Any) -> Function:
        owner, number, doc = handle
        return self._exported[number] if owner == "yours" else Proxy(self, number, doc)

    def send(self, *message: Any) -> None:
        self.channel.send(wire.encode(message, self))

    def receive(self, *kinds: str) -> tuple[Any, ...]:
        try:
            message = wire.decode(self.channel.receive(), self)
        except wire.WireError:
            message = None
        if not (type(message) is tuple and message and type(message[0]) is str):
            raise Stopped("sent something that the grader cannot read")
        if message[0] not in kinds:
            raise Stopped("sent something that the grader did not ask for")
        return message

    def call(self, target: Proxy | str, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        self.send("call", target, args, kwargs, self.mocked())
        while (message := self.receive("call", "done"))[0] == "call":
            self.answer(message)
        originals = [*args, *kwargs.values()]
        try:
            _, result, error, returned_argument, changed, printed = message
            sys.stdout.write(printed)
            for position, value in changed.items():
                _copy_into(originals[position], value)
            if returned_argument is not None:
                result = originals[returned_argument]
            failure = None if error is None else _rebuild_error(*error)
        except Exception:
            raise Stopped("sent something that the grader cannot use") from None
        if failure is not None:
            raise failure
        return result

    def answer(self, message: tuple[Any, ...]) -> None:
        result, error, returned_argument, changed = None, None, None, {}
        printed = io.StringIO()
        try:
            _, target, args, kwargs, mocked = message
            is_helper = isinstance(target, str) and not self.trusted
            function = resolve_name(target) if is_helper else target
            watched = [] if is_helper else [*args, *kwargs.values()]
            before = {n: self._state(value) for n, value in enumerate(watched) if _mutable(value)}
            try:
                with redirect_stdout(printed), _mocking(self._namespace or {}, mocked):
                    result = function(*args, **kwargs)
            finally:
                changed = {n: watched[n] for n in before if self._state(watched[n]) != before[n]}
            returned_argument = next((n for n in before if watched[n] is result), None)
        except Stopped:
            raise
        except BaseException as raised:
            error = _describe_error(raised)
        text = printed.getvalue()[:_TEXT_LIMIT]
        # A test's function may be called by the student, but must not hand out further functions.
        handles = None if self.trusted else self
        try:
            reply = wire.encode(("done", result, error, returned_argument, changed, text), handles)
        except Exception as raised:
            reply = wire.encode(("done", None, _describe_error(raised), None, {}, text))
        self.channel.send(reply)

    def _state(self, value: Any) -> bytes:
        return wire.encode(value, None if self.trusted else self)


@contextmanager
def _mocking(namespace: dict[str, Any], mocked: dict[str, Function | None]) -> Iterator[None]:
    before = {name: namespace.pop(name) for name in mocked if name in namespace}
    namespace.update({name: mock for name, mock in mocked.items() if mock is not None})
    try:
        yield
    finally:
        for name in mocked:
            namespace.pop(name, None)
        namespace.update(before)


def _mutable(value: Any) -> bool:
    kinds = (list, dict, set, np.ndarray, np.random.Generator, pd.DataFrame, pd.Series)
    return isinstance(value, kinds)


def _copy_into(original: Any, value: Any) -> None:
    """Make a change to the copy of an argument show in the original, as it would in one process."""
    if not _mutable(value) or not isinstance(original, type(value)):
        raise TypeError("an argument cannot change its type")
    if isinstance(original, np.random.Generator):
        original.bit_generator.state = value.bit_generator.state
    elif isinstance(original, np.ndarray):
        original[...] = value.reshape(original.shape)
    elif isinstance(original, dict | set):
        original.clear()
        original.update(value)
    else:
        type(value).__init__(original, value)


def _describe_error(error: BaseException) -> tuple[str, str]:
    builtin = next(base for base in type(error).__mro__ if base.__module__ == "builtins")
    return builtin.__name__, str(error)[:_TEXT_LIMIT]


def _rebuild_error(name: str, message: str) -> Exception:
    kind = getattr(builtins, name, None)
    if not (isinstance(kind, type) and issubclass(kind, Exception)):
        return RuntimeError(f"{name[:40]}: {message[:_TEXT_LIMIT]}")
    if issubclass(kind, UnicodeError):
        kind = UnicodeError
    return kind(message[:_TEXT_LIMIT])
