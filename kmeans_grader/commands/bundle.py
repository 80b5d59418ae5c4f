from argparse import Namespace
from pathlib import Path

from kmeans_grader.authoring.bundle import write_bundle
from kmeans_grader.course.folder import Course
from kmeans_grader.course.settings import Settings
from kmeans_grader.errors import CourseError


def run(options: Namespace) -> None:
    course = Course(Settings(Path.cwd()))
    assignments = course.assignments(options.assignments)
    solved = course.assignments(options.solutions) if options.solutions else []
    parts = [assignment.name for assignment in assignments if options.assignments]
    parts = parts if len(parts) < 3 else [parts[0], "to", parts[-1]]
    name = "-".join(["kmeans-course", *parts, *["solutions"] * bool(solved)])
    target = Path(options.output or f"{name}.zip")
    if target.suffix != ".zip":
        raise CourseError(f"{target} must have a name that ends in .zip.")
    write_bundle(course, assignments, solved, target)
    solutions = ", ".join(assignment.name for assignment in solved) or "none"
    print(f"Wrote {target}: the lectures and {', '.join(one.name for one in assignments)}.")
    print(f"Worked solutions in it: {solutions}.")
