"""Generated classes in scratch course folders, and commands timed in them."""

import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
import psutil
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from nbformat.v4 import new_output
from traitlets.config import Config

from kmeans_grader.authoring.sample_class import answered
from kmeans_grader.course.folder import Course
from kmeans_grader.course.settings import Settings
from kmeans_grader.files import write_atomically
from kmeans_grader.sandbox.launcher import ONE_THREAD

REPOSITORY = Path(__file__).resolve().parents[1]
COURSE = Course(Settings(REPOSITORY))
ENVIRONMENT = {
    **os.environ,
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
}
ENDLESS = """def kmeans(X, centers, max_iter=100):
    labels = None
    while True:
        previous, labels = labels, assign_clusters(X, centers)
        centers = update_centers(X, labels, centers)
        if previous is labels:
            return centers, labels, [labels]"""


@dataclass
class Cost:
    seconds: float
    peak_mb: float


def use_two_cores() -> None:
    process = psutil.Process()
    process.cpu_affinity(process.cpu_affinity()[:2])


def timed(folder: Path, *command: str, watch_memory: bool = False) -> Cost:
    """Time a command. Memory is the proportional set size, so shared pages count once."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(command, cwd=folder, env=ENVIRONMENT, **quiet) as process:
        while watch_memory and process.poll() is None:
            total = 0
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    total += member.memory_full_info().pss
            peak = max(peak, total)
            with suppress(psutil.TimeoutExpired):
                process.wait(1)
        status = process.wait()
    if status:
        raise SystemExit(f"{' '.join(command)} failed in {folder}")
    return Cost(time.perf_counter() - started, peak / 1e6)


def hand_in(folder: Path, name: str, numbers: range, endless: bool = False) -> None:
    """Write unrun submissions. With `endless`, every twentieth has a `kmeans` that never stops."""
    assignment = COURSE.assignment(name)
    for number in numbers:
        notebook = answered(assignment.masters[0], assignment, number)
        for cell in notebook.cells:
            if endless and number % 20 == 0 and cell.id == "kmeans":
                cell.source = ENDLESS
        path = folder / "submitted" / f"student_{number:04}" / name / f"{name}.ipynb"
        write_atomically(path, json.dumps(notebook, indent=1))


def run_all(folder: Path) -> None:
    """Give each submission the outputs that its student would have saved after Run All."""
    command = [sys.executable, __file__, str(folder)]
    subprocess.run(command, env=ENVIRONMENT | ONE_THREAD | {"MPLBACKEND": "agg"}, check=True)


def _run_all(path: Path) -> None:
    notebook = nbformat.read(path, 4)
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(cells, start=1):
        with capture_output() as captured:
            error = shell.run_cell(cell.source).error_in_exec
        printed = [new_output("stream", text=captured.stdout)] if captured.stdout else []
        shown = [new_output("display_data", o.data, metadata=o.metadata) for o in captured.outputs]
        failed = [new_output("error", ename=type(error).__name__)] if error else []
        cell.update(execution_count=count, outputs=printed + shown + failed)
        # Its student would have pressed Stop here.
        if cell.source == ENDLESS:
            break
    nbformat.write(notebook, path)


def new_class(
    folder: Path, name: str, students: int, endless: bool = False, run: bool = True
) -> Path:
    """Return a course folder in which one assignment has been released and handed in."""
    shutil.copytree(REPOSITORY / "source" / name, folder / "source" / name)
    for package in ("kmeans_course", "solutions_lib"):
        shutil.copytree(REPOSITORY / package, folder / package)
    shutil.copy(REPOSITORY / "nbgrader_config.py", folder)
    timed(folder, "kmeans-course", "release")
    hand_in(folder, name, range(students), endless)
    if run:
        run_all(folder)
    return folder


def for_stock(folder: Path) -> Path:
    """Return a copy of an ungraded class, under nbgrader's default settings."""
    stock = folder.with_name(f"{folder.name}-stock")
    for step in ("source", "submitted"):
        shutil.copytree(folder / step, stock / step)
    (stock / "nbgrader_config.py").touch()
    timed(stock, "nbgrader", "generate_assignment", "*")
    return stock


if __name__ == "__main__":
    # Loaded once, for every forked process.
    import matplotlib.pyplot  # noqa: F401
    import sklearn.cluster  # noqa: F401

    with multiprocessing.get_context("fork").Pool(2, maxtasksperchild=1) as pool:
        paths = sorted(Path(sys.argv[1]).glob("submitted/*/*/*.ipynb"))
        pool.map(_run_all, paths, chunksize=1)
