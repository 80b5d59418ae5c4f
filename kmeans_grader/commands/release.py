import os
from argparse import Namespace
from pathlib import Path

from kmeans_grader.course.settings import Settings
from kmeans_grader.sandbox.launcher import can_confine, start_forkserver


def run(options: Namespace) -> None:
    settings = Settings(Path.cwd(), options.settings)
    # Only the instructor's own code runs, so confinement is used where there is any.
    with start_forkserver(settings, confined=can_confine()) as forkserver:
        from kmeans_grader.authoring.release import release
        from kmeans_grader.course.folder import Course

        course = Course(settings)
        for assignment in release(course, options.assignments, forkserver):
            folder = os.path.relpath(course.folder("release", assignment.name))
            print(f"{assignment.name}: {assignment.max_score:g} points, verified; wrote {folder}")
