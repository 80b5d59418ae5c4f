import shutil
from argparse import Namespace
from pathlib import Path

from kmeans_grader.course.settings import CONFIG_FILE
from kmeans_grader.errors import CourseError
from kmeans_grader.files import files_under

_PACKAGES = ("kmeans_course", "solutions_lib")
_CONTENT = ("course", "source", "release", "docs")
_FILES = (CONFIG_FILE, "autograded/README.md", ".gitignore", "LICENSE", "requirements.txt")


def run(options: Namespace) -> None:
    folder: Path = options.folder
    installed = Path(__file__).resolve().parents[2]
    # A wheel carries inside this package what a checkout has at its top.
    content = (
        installed
        if (installed / CONFIG_FILE).exists()
        else installed / "kmeans_grader/course_folder"
    )
    files = {name: content / name for name in _FILES}
    for base, names in ((installed, _PACKAGES), (content, _CONTENT)):
        for name in names:
            files |= {path.relative_to(base).as_posix(): path for path in files_under(base / name)}
    if folder.exists() and not folder.is_dir():
        raise CourseError(f"{folder} is a file: name a new or empty folder.")
    if taken := [
        name for name in files if (folder / name).exists() or (folder / name).is_symlink()
    ]:
        raise CourseError(
            f"{folder / taken[0]} already exists, and `init` never overwrites: name a new folder."
        )
    for name, path in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, folder / name)
    print(f"Wrote a course in {folder}. In that folder, try `kmeans-course demo` or `lab`.")
