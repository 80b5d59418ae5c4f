"""Starting and stopping the fork server, from which every student's process is forked."""

import ctypes
import json
import os
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from kmeans_grader.course.settings import Settings
from kmeans_grader.errors import CourseError, Disturbed, ForkServerLost
from kmeans_grader.files import remove_tree

T = TypeVar("T")
ATTEMPTS = 3
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# What the numerical libraries need in order to load and to be right on this machine.
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def obstacle_to_confinement() -> str | None:
    """Return why students' code cannot be confined on this system, if it cannot."""
    if sys.platform != "linux":
        return "It needs Linux: on a Mac use the container in docs/container.md; on Windows, WSL 2."
    from kmeans_grader.student_process.landlock import Landlock

    try:
        Landlock()
    except OSError:
        return "It needs Linux 5.13 or later, with Landlock enabled."
    try:
        ctypes.CDLL("libseccomp.so.2")
    except OSError:
        return "Install the system's libseccomp (libseccomp2 on Debian and Ubuntu)."
    return None


class Launcher:
    """The grader's hold on the fork server, which warms up in the background."""

    def __init__(self, settings: Settings, *, confined: bool) -> None:
        if not hasattr(os, "fork"):
            raise CourseError("Grading needs Linux or macOS. On Windows, run it inside WSL 2.")
        if confined and (obstacle := obstacle_to_confinement()):
            raise CourseError(
                f"Students' code cannot be confined on this system. {obstacle} "
                "For your own work only, add --unconfined."
            )
        # There is a process per core already. This process and its workers follow the same rule.
        os.environ.update(ONE_THREAD)
        self._plan = {
            "course": str(settings.root),
            "confined": confined,
            "limits": settings.limits.trait_values(config=True),
            **settings.grader.trait_values(config=True),
        }

    def __enter__(self) -> "Launcher":
        self._folder = folder = tempfile.mkdtemp(prefix="kmeans-course-")
        self._requests, theirs = socket.socketpair()
        plan = json.dumps({**self._plan, "socket": theirs.fileno(), "folder": folder})
        # A new interpreter, so that nothing this process has read is in its memory.
        with theirs:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "kmeans_grader.student_process.forkserver", plan],
                cwd=folder,
                env=_environment(folder),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        return self

    def __exit__(self, *_: object) -> None:
        self._requests.close()
        self._process.terminate()
        self._process.wait()
        remove_tree(self._folder)

    def retrying(self, work: Callable[[], T]) -> T:
        """Return `work()`, tried again if the machine disturbs it or the fork server is lost."""
        for _ in range(ATTEMPTS):
            try:
                return work()
            except Disturbed as error:
                cause = error
            if isinstance(cause, ForkServerLost):
                self.__exit__()
                self.__enter__()
        raise CourseError(f"{cause} Run this again to carry on.")

    def request_process(self) -> tuple[socket.socket, socket.socket]:
        """Return the channel to a new process, and the lease that keeps it alive."""
        (channel, their_channel), (lease, their_lease) = socket.socketpair(), socket.socketpair()
        # If the server has gone, the lease says so.
        with their_channel, their_lease, suppress(OSError):
            socket.send_fds(self._requests, [b"+"], [their_channel.fileno(), their_lease.fileno()])
        return channel, lease


def _environment(folder: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **ONE_THREAD,
        "HOME": folder,
        # Its worker processes would need /dev/shm, so `n_jobs` runs in this one.
        "JOBLIB_MULTIPROCESSING": "0",
        "LANG": "C.UTF-8",
        # Freed memory is kept for reuse: in a forked process, every fresh page costs a fault.
        "MALLOC_MMAP_THRESHOLD_": str(2**25),
        "MALLOC_TRIM_THRESHOLD_": str(2**26),
        "MPLBACKEND": "agg",
        "NBGRADER_EXECUTION": "autograde",
        "PATH": os.pathsep.join([sysconfig.get_path("scripts"), "/usr/bin", "/bin"]),
        "PIP_NO_INDEX": "1",
        "PYTHONHASHSEED": "0",
        # These two serve the start-up only: `pip install --user`, and matplotlib's list of fonts.
        "PYTHONUSERBASE": site.getuserbase(),
        "XDG_CACHE_HOME": os.environ.get("XDG_CACHE_HOME", str(Path.home() / ".cache")),
    }
