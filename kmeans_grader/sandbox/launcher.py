"""Starting and stopping the forkserver, from which every student's process is forked."""

import json
import os
import shutil
import site
import socket
import subprocess
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from kmeans_grader.course.settings import Settings
from kmeans_grader.errors import CourseError

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")
# What the numerical libraries need in order to load and to be right on this machine.
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")


def can_confine() -> bool:
    if sys.platform != "linux":
        return False
    from kmeans_grader.student_process import confinement

    return confinement.is_available()


@contextmanager
def start_forkserver(settings: Settings, *, confined: bool) -> Iterator[socket.socket]:
    """The socket on which to ask for a student's process. It warms up in the background."""
    if not hasattr(os, "fork"):
        raise CourseError("Grading needs Linux or macOS. On Windows, run it inside WSL 2.")
    if confined and not can_confine():
        raise CourseError(
            "Students' code cannot be confined on this system. Grade on Linux 5.13 or later with "
            "Landlock enabled (on Windows, WSL 2; on macOS, a Linux virtual machine). "
            "For your own work only, add --unconfined."
        )
    # There is a process per core already. This process and its workers follow the same rule.
    os.environ.update(ONE_THREAD)
    folder = tempfile.mkdtemp(prefix="kmeans-course-")
    ours, theirs = socket.socketpair()
    plan = {
        "socket": theirs.fileno(),
        "folder": folder,
        "course": str(settings.root),
        "confined": confined,
        "limits": settings.limits.trait_values(config=True),
        **settings.grader.trait_values(config=True),
    }
    # A new interpreter, so that nothing this process has read is in its memory.
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", "kmeans_grader.student_process.forkserver", json.dumps(plan)],
        cwd=folder,
        env=_environment(folder),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        pass_fds=[theirs.fileno()],
        start_new_session=True,
    )
    theirs.close()
    try:
        yield ours
    finally:
        ours.close()
        process.terminate()
        process.wait()
        shutil.rmtree(folder, ignore_errors=True)


def _environment(folder: str) -> dict[str, str]:
    return {
        **{name: os.environ[name] for name in _PASSED_ON if name in os.environ},
        **ONE_THREAD,
        "HOME": folder,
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
