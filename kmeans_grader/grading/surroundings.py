"""Where test cells run: beside the assignment's files, with a bound on their memory."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager
from pathlib import Path

import psutil

from kmeans_grader.course.settings import Limits
from kmeans_grader.files import write_atomically
from kmeans_grader.sandbox.meter import MB


@contextmanager
def surroundings_of_tests(files: dict[str, Path], limits: Limits) -> Iterator[None]:
    os.environ["NBGRADER_EXECUTION"] = "autograde"
    os.environ["MPLBACKEND"] = "agg"
    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(chdir(folder))
        # Copies, so that a test cannot change the originals.
        for name, path in files.items():
            write_atomically(Path(folder, name), path.read_bytes())
        stack.enter_context(_importing_from(folder))
        if sys.platform == "linux":
            stack.enter_context(_within_memory(2 * limits.memory_mb * MB))
        stack.callback(_close_figures)
        yield


@contextmanager
def _importing_from(folder: str) -> Iterator[None]:
    """Its modules are forgotten afterwards: the next assignment may have its own `helpers.py`."""
    loaded = set(sys.modules)
    sys.path.append(folder)
    try:
        yield
    finally:
        for name in sys.modules.keys() - loaded:
            if folder in str(getattr(sys.modules[name], "__spec__", "")):
                del sys.modules[name]
        sys.path.remove(folder)
        sys.path_importer_cache.pop(folder, None)


@contextmanager
def _within_memory(allowance: int) -> Iterator[None]:
    """Two long results of the wrong shapes can broadcast to more than the machine has."""
    import resource  # Windows lacks it, and can still make a bundle.

    before = soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    most = psutil.Process().memory_info().vms + allowance
    if soft == resource.RLIM_INFINITY or most < soft:
        resource.setrlimit(resource.RLIMIT_AS, (most, hard))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)


def _close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
