import os
from argparse import Namespace
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import psutil

from kmeans_grader.course.settings import Settings
from kmeans_grader.sandbox.launcher import Launcher
from kmeans_grader.terminal import say

_MOST_HELD_SHOWN = 10


def run(options: Namespace) -> None:
    grade_and_summarise(Settings(Path.cwd(), options.settings), options)


def grade_and_summarise(settings: Settings, options: Namespace) -> None:
    confined = not options.unconfined
    with (
        nullcontext()
        if options.feedback_only
        else Launcher(settings, confined=confined) as launcher
    ):
        # Imported while the fork server warms up on another core.
        from kmeans_grader.course.folder import Course
        from kmeans_grader.grading import batch
        from kmeans_grader.store.status import HELD, STATUSES

        course = Course(settings)
        results = batch.grade(
            course,
            options.assignments,
            launcher,
            jobs=options.jobs or _cores(),
            student=options.student,
            force=options.force,
        )
    if not results:
        print("Nothing has been handed in yet: start with `kmeans-course collect`.")
    for name, everyone in results.items():
        counts = Counter(one.state for one in everyone)
        summary = ", ".join(f"{counts[status]} {status}" for status in STATUSES if counts[status])
        print(f"{name}: {summary or 'nothing handed in'}")
        for one in [one for one in everyone if one.state == HELD][:_MOST_HELD_SHOWN]:
            say(f"  held: {one.student}: {' '.join(one.notes)}")
    if results:
        name = next(iter(results)) if len(results) == 1 else "<assignment>"
        print(f"Reports:  {os.path.relpath(course.report(name, '.html'))} and .csv")
        print(f"Feedback: {os.path.relpath(course.folder('feedback', name, '<student>'))}{os.sep}")


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else psutil.cpu_count()
