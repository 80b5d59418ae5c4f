"""Generated classes in scratch course folders, and commands timed in them."""

import functools
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from nbclient import NotebookClient

from kmeans_grader.authoring.sample_class import answered
from kmeans_grader.course.folder import Course
from kmeans_grader.course.settings import Settings
from kmeans_grader.files import write_atomically

REPOSITORY = Path(__file__).resolve().parents[1]
COURSE = Course(Settings(REPOSITORY))
ENVIRONMENT = {
    **os.environ,
    "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
}


@dataclass
class Cost:
    seconds: float
    peak_mb: float


def use_two_cores() -> None:
    process = psutil.Process()
    process.cpu_affinity(process.cpu_affinity()[:2])


def timed(folder: Path, *command: str, watch_memory: bool = False) -> Cost:
    """Memory is the proportional set size of all processes, so shared pages count once."""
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


@functools.cache
def saved_outputs(name: str) -> list[list[dict]]:
    """What a student who ran the notebook would have saved in it, figures included."""
    notebook = COURSE.assignment(name).masters[0].worked_solutions()
    NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute()
    return [cell.get("outputs") for cell in notebook.cells]


def hand_in(folder: Path, name: str, numbers: range) -> None:
    assignment = COURSE.assignment(name)
    for number in numbers:
        notebook = answered(assignment.masters[0], assignment, number)
        for cell, outputs in zip(notebook.cells, saved_outputs(name), strict=True):
            if outputs:
                cell.outputs = outputs
        path = folder / "submitted" / f"student_{number:04}" / name / f"{name}.ipynb"
        write_atomically(path, json.dumps(notebook, indent=1))


def new_class(folder: Path, names: list[str], students: int, *, stock: bool = False) -> Path:
    """Released and handed in. `stock` is nbgrader with its default settings."""
    folder.mkdir()
    settings = "" if stock else (REPOSITORY / "nbgrader_config.py").read_text()
    (folder / "nbgrader_config.py").write_text(settings)
    for name in names:
        shutil.copytree(REPOSITORY / "source" / name, folder / "source" / name)
        hand_in(folder, name, range(students))
    if not stock:
        for package in ("kmeans_course", "solutions_lib"):
            shutil.copytree(REPOSITORY / package, folder / package)
    timed(folder, "nbgrader", "generate_assignment", "*")
    return folder
