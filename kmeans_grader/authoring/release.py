"""`release`: verify the masters, then write the students' versions."""

from pkgutil import resolve_name
from typing import Any

import nbformat

from kmeans_grader import syntax
from kmeans_grader.course.folder import Assignment, Course
from kmeans_grader.course.master import Master
from kmeans_grader.course.testplan import Plan
from kmeans_grader.errors import CourseError
from kmeans_grader.files import files_under, write_atomically
from kmeans_grader.grading.verification import verify
from kmeans_grader.sandbox.launcher import Launcher
from kmeans_grader.store import gradebook


def release(
    course: Course, names: list[str], launcher: Launcher
) -> dict[Assignment, dict[Master, Plan]]:
    """Write the assignments if every one of them passes, and return how each is tested."""
    assignments = course.assignments(names)
    with course.locked(), gradebook.opened(course) as book:
        for assignment in assignments:
            gradebook.refuse_new_exercises(book, assignment)
            for master in assignment.masters:
                _refuse_private_imports(master, course.settings.grader.private_packages)
        plans = {assignment: verify(assignment, launcher) for assignment in assignments}
        for assignment in assignments:
            _run_hook(assignment, plans[assignment])
            gradebook.register(book, assignment)
            _write(assignment)
    return plans


def student_files(assignment: Assignment) -> dict[str, bytes]:
    files = {name: path.read_bytes() for name, path in assignment.data_files.items()}
    for master in assignment.masters:
        files[f"{master.name}.ipynb"] = notebook_bytes(master.release)
    return files


def notebook_bytes(notebook: Any) -> bytes:
    # Editors add their own metadata, which would make the release differ from run to run.
    kernel = {key: value for key, value in notebook.metadata.items() if key == "kernelspec"}
    metadata = {**kernel, "language_info": {"name": "python"}}
    return (nbformat.writes(nbformat.from_dict({**notebook, "metadata": metadata})) + "\n").encode()


def _write(assignment: Assignment) -> None:
    folder = assignment.course.folder("release", assignment.name)
    files = student_files(assignment)
    for name, content in files.items():
        write_atomically(folder / name, content)
    for path in files_under(folder):
        if path.relative_to(folder).as_posix() not in files:
            path.unlink()


def _run_hook(assignment: Assignment, plans: dict[Master, Plan]) -> None:
    """Tell the course which functions its private packages test; a namesake is none of theirs."""
    if hook := assignment.course.settings.grader.release_hook:
        tests = [test for plan in plans.values() for test in plan.tests if test.is_private]
        functions = list(dict.fromkeys(name for test in tests for name in test.fetched))
        try:
            resolve_name(hook)(assignment.name, functions)
        except Exception as error:
            raise CourseError(f"{hook} failed on {assignment.name}: {error!r}") from None


def _refuse_private_imports(master: Master, private: list[str]) -> None:
    """Stop at the sign of hidden tests whose markers were left out altogether."""
    for number, slot in enumerate(master.slots, start=1):
        statements = syntax.statements(slot.source) if slot.is_code else None
        if leaked := syntax.imported(statements or []).intersection(private):
            raise CourseError(
                f"{master.label}, cell {number}: students would get a line that imports "
                f"{leaked.pop()}. Put it between the hidden-test markers."
            )
