"""Keeping ordinary library calls working where the confinement refuses what they rest on."""

import _multiprocessing
import ctypes
import mmap
import multiprocessing
import multiprocessing.synchronize
import os
import shutil
from types import SimpleNamespace
from typing import Any

_SEMAPHORE_BYTES = 64
_kept: list[Any] = []


def install() -> None:
    # A file's mode and times cannot be set, but it can still be copied.
    shutil.copymode = shutil.copystat = lambda *args, **kwargs: None
    # Other ways to start a process need sockets, and named semaphores need /dev/shm.
    multiprocessing.set_start_method("fork")
    semaphores = SimpleNamespace(SemLock=_unnamed_semaphore)
    multiprocessing.synchronize._multiprocessing = semaphores  # type: ignore[attr-defined]
    # A pool of the default size must stay within the limit on processes.
    os.cpu_count = os.process_cpu_count = lambda: 2  # type: ignore[attr-defined, unused-ignore]


def _unnamed_semaphore(kind: int, value: int, most: int, *_: Any) -> Any:
    memory = ctypes.c_char.from_buffer(mmap.mmap(-1, _SEMAPHORE_BYTES))
    _kept.append(memory)
    ctypes.CDLL(None).sem_init(ctypes.byref(memory), 1, value)
    return _multiprocessing.SemLock._rebuild(ctypes.addressof(memory), kind, most, None)
