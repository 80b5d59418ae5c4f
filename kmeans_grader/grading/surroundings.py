"""Where test cells run: beside the assignment's files, with a bound on their memory."""

import io
import os
import sys
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, chdir, contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path

import psutil

from kmeans_grader.course.settings import Limits
from kmeans_grader.files import write_atomically
from kmeans_grader.rpc.process_state import fixed_chance, import_from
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
        stack.enter_context(_importing_from(folder, files))
        if sys.platform == "linux":
            stack.enter_context(_within_memory(2 * limits.memory_mb * MB))
        stack.callback(_close_figures)
        stack.enter_context(fixed_chance())
        # What a test prints may give a hidden case away.
        stack.enter_context(redirect_stdout(io.StringIO()))
        stack.enter_context(redirect_stderr(io.StringIO()))
        stack.enter_context(warnings.catch_warnings(action="ignore"))
        yield


@contextmanager
def _importing_from(folder: str, files: dict[str, Path]) -> Iterator[None]:
    """Import from `folder`, and forget it afterwards: two assignments may have a `helpers.py`."""
    replaced = import_from(folder, files)
    loaded = set(sys.modules)
    try:
        yield
    finally:
        for name in sys.modules.keys() - loaded:
            if folder in str(getattr(sys.modules[name], "__spec__", "")):
                del sys.modules[name]
        sys.modules.update(replaced)
        sys.path.remove(folder)
        sys.path_importer_cache.pop(folder, None)


@contextmanager
def _within_memory(allowance: int) -> Iterator[None]:
    """Bound this process's memory, since results of the wrong shapes can broadcast hugely."""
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
