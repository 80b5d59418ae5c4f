import os
import shutil
from argparse import Namespace
from pathlib import Path

from jupyterlab.labapp import LabApp

from kmeans_grader.course.settings import Settings
from kmeans_grader.files import files_under


def run(options: Namespace) -> None:
    root = Settings(Path.cwd()).root
    work = root / "work"
    copied = copy_new_notebooks(root, work)
    print(
        f"Copied {copied} new files to {work}. Your own work there is never overwritten.",
        flush=True,
    )
    first = sorted(work.glob("course/*.ipynb"))[:1] if copied else []
    os.chdir(work)
    # In this process, so that whatever stops the command stops the server.
    LabApp.launch_instance([f"--ServerApp.root_dir={work}", *map(str, first), *options.extra])


def copy_new_notebooks(root: Path, work: Path) -> int:
    copied = 0
    work.mkdir(exist_ok=True)
    for path in files_under(root / "course") + files_under(root / "release"):
        target = work / path.relative_to(root)
        if not os.path.lexists(target):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, target)
            copied += 1
    return copied
