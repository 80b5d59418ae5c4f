"""Landlock, Linux's way for a process to give up its access to files: three system calls."""

import ctypes
import os
import struct
from collections.abc import Iterable
from contextlib import suppress

EXECUTE, WRITE_FILE, READ_FILE, READ_DIR, REMOVE_DIR, REMOVE_FILE = (1 << n for n in range(6))
MAKE_DIR, MAKE_FILE, MOVE, TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
# How many kinds of access the first versions know. Later ones know all 15 that matter here.
_KINDS = {1: 13, 2: 14}
_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH, _SCOPE_SIGNALS = 1, 1, 2

_libc = ctypes.CDLL(None, use_errno=True)


def _call(*args: int | bytes | None) -> int:
    result = _libc.syscall(*(ctypes.c_long(a) if isinstance(a, int) else a for a in args))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


class Landlock:
    """What this kernel's Landlock can do. Raises OSError if it has none."""

    def __init__(self) -> None:
        version = _call(_CREATE_RULESET, None, 0, _ASK_VERSION)
        self._handled = (1 << _KINDS.get(version, 15)) - 1
        # Tried, since some kernels report a version whose scopes they lack.
        self.scopes_signals = True
        try:
            os.close(self._new_ruleset())
        except OSError:
            self.scopes_signals = False

    def restrict(self, grants: Iterable[tuple[str, int]]) -> None:
        """Leave this process and its children only these kinds of access, beneath these paths."""
        ruleset = self._new_ruleset()
        for path, access in grants:
            with suppress(FileNotFoundError, PermissionError):
                place = os.open(path, os.O_PATH)
                rule = struct.pack("=Qi", access & self._handled, place)
                _call(_ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
                os.close(place)
        _call(_RESTRICT_SELF, ruleset, 0)
        os.close(ruleset)

    def _new_ruleset(self) -> int:
        rules = struct.pack("=QQQ", self._handled, 0, _SCOPE_SIGNALS * self.scopes_signals)
        return _call(_CREATE_RULESET, rules, len(rules), 0)
