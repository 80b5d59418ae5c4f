"""What a student's process may do: Landlock decides on files, seccomp on system calls."""

import ctypes
import os
import signal
import site
import struct
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from kmeans_grader.errors import CourseError
from kmeans_grader.student_process import landlock
from kmeans_grader.student_process.seccomp import compile_filter

_READ_FILE = landlock.READ_FILE | landlock.EXECUTE
_READ = _READ_FILE | landlock.READ_DIR
# No links and no special files: the grader tidies this folder and must not be led out of it.
_SCRATCH = (
    landlock.READ_FILE
    | landlock.READ_DIR
    | landlock.WRITE_FILE
    | landlock.TRUNCATE
    | landlock.MAKE_FILE
    | landlock.MAKE_DIR
    | landlock.MOVE
    | landlock.REMOVE_FILE
    | landlock.REMOVE_DIR
)
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts
    /usr/share/zoneinfo /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
""".split()  # noqa: SIM905
_ON_PARENT_DEATH, _SET_SECCOMP, _NO_NEW_PRIVILEGES, _FILTER_MODE = 1, 22, 38, 2

_libc = ctypes.CDLL(None, use_errno=True)


class Confinement:
    """The rules for students' processes: worked out once for a class, then applied to each."""

    def __init__(self, course: Path, shared: list[Path], private_packages: list[str]) -> None:
        self._landlock = landlock.Landlock()
        self._filter = compile_filter(may_signal=self._landlock.scopes_signals)
        libraries = [*site.getsitepackages(), *map(sysconfig.get_path, ("stdlib", "platstdlib"))]
        if site.ENABLE_USER_SITE:
            libraries.append(site.getusersitepackages())
        for prefix in (sys.prefix, sys.base_prefix):
            libraries += [f"{prefix}/{part}" for part in ("bin", "lib", "pyvenv.cfg")]
        roots = {Path(root).resolve() for root in [*_SYSTEM, *libraries, *map(str, shared)]}
        roots = {root for root in roots if root.exists()}
        # Other installations of Python may hold a copy too.
        private = {course.resolve(), Path.home().resolve()} | {
            copy.resolve()
            for root in roots
            for package in private_packages
            for pattern in (package, f"python*/*-packages/{package}")
            for copy in root.glob(pattern)
        }
        around = {path for root in roots for path in _all_but(root, private)}
        self._rules = [
            (os.fspath(path), access)
            for path, access in around
            if not any((parent, _READ) in around for parent in path.parents)
        ]
        self._needed = [
            sysconfig.get_path("stdlib"),
            sysconfig.get_path("purelib"),
            *map(str, shared),
        ]

    def apply(self, scratch: Path) -> None:
        """Confine this process and its children for good."""
        _prctl(_ON_PARENT_DEATH, signal.SIGKILL)
        _prctl(_NO_NEW_PRIVILEGES, 1)
        own = [
            (os.devnull, landlock.READ_FILE | landlock.WRITE_FILE),
            # Numerical libraries look here for their thread pools.
            ("/proc/self/maps", landlock.READ_FILE),
            (os.fspath(scratch), _SCRATCH),
        ]
        self._landlock.restrict(self._rules + own)
        address = ctypes.cast(ctypes.c_char_p(self._filter), ctypes.c_void_p).value
        _prctl(_SET_SECCOMP, _FILTER_MODE, struct.pack("HP", len(self._filter) // 8, address))
        for folder in [*self._needed, str(scratch)]:
            _require_readable(folder)


def _prctl(option: int, value: int, pointer: bytes | None = None) -> None:
    if _libc.prctl(option, ctypes.c_ulong(value), pointer, None, None):
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def _require_readable(folder: str) -> None:
    """Stop if a grant did not hold, as on some file systems; every import would then fail."""
    try:
        os.scandir(folder).close()
    except FileNotFoundError:
        pass
    except PermissionError:
        raise CourseError(
            f"Confined code cannot read {folder}: Landlock does not work on its file system. "
            "Keep Python's environment and TMPDIR on a Linux disk; on WSL 2, not under /mnt."
        ) from None


def _all_but(path: Path, private: set[Path]) -> Iterator[tuple[Path, int]]:
    """Yield grants for a folder, piece by piece round what is private: Landlock cannot deny."""
    if path in private or path.is_symlink():
        return
    if not path.is_dir():
        yield path, _READ_FILE
    elif not any(path in secret.parents for secret in private):
        yield path, _READ
    else:
        # Importing lists the folder. That shows names only.
        yield path, landlock.READ_DIR
        for child in path.iterdir():
            yield from _all_but(child, private)
