"""Calling functions across the boundary between the grader and a student's process."""

import builtins
import functools
import inspect
import io
import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from pkgutil import resolve_name
from typing import Any

import numpy as np
import pandas as pd

from kmeans_grader.contract import Stopped
from kmeans_grader.rpc import wire
from kmeans_grader.rpc.channel import Channel

Function = Callable[..., Any]
UNREADABLE = "sent something that the grader cannot read"
_TEXT_LIMIT = 100_000


class Proxy:
    """Looks like a function that lives on the other side. Arguments and results are copies."""

    def __init__(self, peer: "Peer", number: int) -> None:
        self.peer, self.number, self.__name__ = peer, number, "function"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.peer.call(self, *args, **kwargs)


class Peer:
    """One end of the conversation. While it waits for a result it answers the other end's calls."""

    def __init__(self, channel: Channel, *, trusted: bool) -> None:
        self.channel, self._trusted = channel, trusted
        # Whether a value has been sent or received that could not cross whole.
        self.met_opaque = False
        self._exported: list[Function] = []

    def export(self, function: Function) -> Any:
        """Return the handle under which a function crosses."""
        if isinstance(function, Proxy) and function.peer is self:
            return "yours", function.number
        if not any(function is known for known in self._exported):
            self._exported.append(function)
        number = next(n for n, known in enumerate(self._exported) if known is function)
        if inspect.isroutine(function) or isinstance(function, functools.partial | np.ufunc):
            return "function", number
        self.met_opaque = True
        return "callable object", number

    def resolve(self, handle: Any) -> Function:
        """Return the function that a handle from the other end stands for."""
        kind, number = handle
        self.met_opaque |= kind not in ("yours", "function")
        return self._exported[number] if kind == "yours" else Proxy(self, number)

    def send(self, *message: Any) -> None:
        self.channel.send(wire.encode(message, self))

    def receive(self, *kinds: str) -> tuple[Any, ...]:
        """Return the next message, which must be of one of these kinds."""
        try:
            message = wire.decode(self.channel.receive(), self)
        except wire.WireError:
            message = None
        if not (type(message) is tuple and message and type(message[0]) is str):
            self.channel.stop(Stopped(UNREADABLE))
        if message[0] not in kinds:
            self.channel.stop(Stopped("sent something that the grader did not ask for"))
        return message

    def call(self, target: Proxy | Function, /, *args: Any, **kwargs: Any) -> Any:
        """Call `target` at the other end. One that is not a proxy is imported there by name."""
        name = target if isinstance(target, Proxy) else f"{target.__module__}:{target.__name__}"
        self.send("call", name, args, kwargs)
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
            self.met_opaque = True
            raise wire.CannotCross("The call's effects cannot be copied back.") from None
        if failure is not None:
            raise failure
        return result

    def answer(self, message: tuple[Any, ...]) -> None:
        """Make the call that the other end asks for, and send back all that came of it."""
        result, error, returned_argument, changed = None, None, None, {}
        printed = io.StringIO()
        # A test's function may be called by the student, but must not hand out further functions.
        handles = None if self._trusted else self
        try:
            _, target, args, kwargs = message
            is_helper = isinstance(target, str) and not self._trusted
            function = resolve_name(target) if is_helper else target
            watched = [] if is_helper else [*args, *kwargs.values()]
            before = {n: wire.encode(v, handles) for n, v in enumerate(watched) if _mutable(v)}
            try:
                with redirect_stdout(printed):
                    result = function(*args, **kwargs)
            finally:
                changed = {
                    n: watched[n] for n in before if wire.encode(watched[n], handles) != before[n]
                }
            returned_argument = next((n for n in before if watched[n] is result), None)
        except BaseException as raised:
            if self.channel.stopped:
                raise
            error = _describe_error(raised)
        text = printed.getvalue()[:_TEXT_LIMIT]
        try:
            reply = wire.encode(("done", result, error, returned_argument, changed, text), handles)
        except Exception:
            reply = wire.encode(("done", wire.Opaque("oversized"), error, None, {}, text))
        self.channel.send(reply)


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
