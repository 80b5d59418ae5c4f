"""`bundle`: everything a student needs in one zip, and nothing that gives an answer away."""

import io
import json
import zipfile
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from kmeans_grader.authoring.release import notebook_bytes, student_files
from kmeans_grader.course.folder import Assignment, Course
from kmeans_grader.errors import CourseError
from kmeans_grader.files import files_under, write_atomically

_PROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "kmeans-course-student"
version = {version}
requires-python = ">=3.11"
dependencies = {requirements}

[tool.hatch.build.targets.wheel]
packages = {packages}
"""


def write_bundle(
    course: Course, assignments: list[Assignment], solved: list[Assignment], target: Path
) -> None:
    root, grader = course.root, course.settings.grader
    paths = {path.relative_to(root).as_posix(): path for path in files_under(root / "course")}
    for package in grader.student_packages:
        paths |= course.package_files(package)
    extras = {"README.md": root / "docs/student-guide.md", "LICENSE": root / "LICENSE"}
    paths |= {name: path for name, path in extras.items() if path.exists()}
    files = {name: path.read_bytes() for name, path in paths.items()}
    files["pyproject.toml"] = _project(course).encode()
    for assignment in dict.fromkeys([*assignments, *solved]):
        for name, content in _verified_files(assignment).items():
            files[f"release/{assignment.name}/{name}"] = content
    for assignment in solved:
        folder = f"solutions/{assignment.name}"
        files |= {f"{folder}/{name}": p.read_bytes() for name, p in assignment.data_files.items()}
        for master in assignment.masters:
            files[f"{folder}/{master.name}.ipynb"] = notebook_bytes(master.worked_solutions())

    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            # Under the zip's own name, so that next week's bundle lands beside this week's work.
            archive.writestr(f"{target.stem}/{name}", data)
    write_atomically(target, packed.getvalue())


def _verified_files(assignment: Assignment) -> dict[str, bytes]:
    """Return the students' files, provided that `release` has verified and written just these."""
    files, folder = student_files(assignment), assignment.course.folder("release", assignment.name)
    for name, content in files.items():
        if not (folder / name).is_file() or (folder / name).read_bytes() != content:
            raise CourseError(
                f"release/{assignment.name} is out of date: "
                f"run `kmeans-course release {assignment.name}` first."
            )
    return files


def _pinned(name: str) -> str:
    """Return a requirement for the version that the grader has."""
    try:
        return f"{name}=={version(name)}"
    except PackageNotFoundError:
        return name


def _project(course: Course) -> str:
    grader = course.settings.grader
    requirements = list(map(_pinned, grader.student_requirements))
    return _PROJECT.format(
        version=json.dumps(version("kmeans-course")),
        requirements=json.dumps(requirements),
        packages=json.dumps(grader.student_packages),
    )
