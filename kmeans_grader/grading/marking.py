"""One submission, from repaired notebooks to marks and graded notebooks. Stores nothing."""

import dataclasses
import json
import socket
from dataclasses import dataclass, field
from pathlib import Path

from kmeans_grader.course.folder import Assignment, Course
from kmeans_grader.course.master import Master, Slot
from kmeans_grader.course.settings import Limits
from kmeans_grader.errors import CourseError, Held
from kmeans_grader.files import digest
from kmeans_grader.grading.execution import Execution
from kmeans_grader.grading.sanitising import graded_notebook, hide_paths
from kmeans_grader.grading.scoring import NOT_ATTEMPTED, Score, score_tests
from kmeans_grader.grading.surroundings import surroundings_of_tests
from kmeans_grader.sandbox.meter import Overloaded
from kmeans_grader.store.records import Mark
from kmeans_grader.submission.intake import Submission
from kmeans_grader.submission.reading import read_cells
from kmeans_grader.submission.recognition import best_assignment, recognise
from kmeans_grader.submission.repair import Repaired, repair, worked_solution

_IF_IT_PASSES_IN_JUPYTER = (
    "If this test passes in Jupyter, it needs something that stays in the student's process, "
    "such as an object, a function's source, an exception's own class or a file."
)


@dataclass
class Result:
    held: str | None = None
    # Whether the cause may pass, so that the next run should try again.
    retry: bool = False
    notes: list[str] = field(default_factory=list)
    marks: dict[str, dict[str, Mark]] = field(default_factory=dict)
    # As JSON, by notebook.
    notebooks: dict[str, str] = field(default_factory=dict)


class TooBusy(Held):
    """Says nothing about the submission."""


def mark(submission: Submission, assignment: Assignment, forkserver: socket.socket) -> Result:
    result = Result(notes=list(submission.notes))
    root, limits = assignment.course.root, assignment.course.settings.limits
    for master, notebook in submission.notebooks.items():
        execution, scores = _run(notebook, assignment, submission.data_files, forkserver)
        result.notes += _limit_notes(execution, limits)
        for slot, score in scores.items():
            scores[slot] = dataclasses.replace(score, detail=hide_paths(score.detail, root))
        result.marks[master.name] = {
            str(slot.grade_id): _mark(slot, notebook, scores.get(slot))
            for slot in master.slots
            if slot.is_scored
        }
        graded = graded_notebook(
            notebook, execution.outputs, execution.causes, scores, root, limits
        )
        result.notebooks[master.name] = json.dumps(graded) + "\n"
    return result


def mark_file(path: Path, course: Course, forkserver: socket.socket) -> tuple[Master, Result]:
    """One notebook on its own, as whichever of the course's notebooks it is."""
    if path.stat().st_size > (limit := course.settings.limits.submission_mb) * 2**20:
        raise Held(f"{path.name} is larger than the limit of {limit} MB.")
    cells = read_cells(path)
    assignment = best_assignment(cells, course)
    master = recognise(cells, path.name, assignment)
    verify(assignment, forkserver)
    notebook = repair(cells, master)
    return master, mark(Submission({master: notebook}, {}, notebook.notes), assignment, forkserver)


def verify(assignment: Assignment, forkserver: socket.socket) -> None:
    """Stop unless the worked solutions earn full marks by the same road as a student's answers."""
    for master in assignment.masters:
        try:
            execution, scores = _run(worked_solution(master), assignment, {}, forkserver)
        except Held as held:
            raise CourseError(f"{master.label} could not be verified. {held}") from None
        for slot, score in scores.items():
            if score.points < slot.points:
                errors = [o["text"] for s in execution.outputs.values() for o in s if "error" in o]
                first = f"\nThe notebook's first error:\n{errors[0]}" if errors else ""
                raise CourseError(
                    f"{master.label}: the worked solution earns {score.points:g} of "
                    f"{slot.points:g} points in {slot.grade_id}, so nothing was written.\n"
                    f"{score.error or score.diagnosis}{first}\n{_IF_IT_PASSES_IN_JUPYTER}"
                )


def _run(
    notebook: Repaired,
    assignment: Assignment,
    own: dict[str, Path],
    forkserver: socket.socket,
) -> tuple[Execution, dict[Slot, Score]]:
    limits = assignment.course.settings.limits
    files = own | assignment.data_files
    try:
        with Execution(notebook, forkserver, files, limits) as execution:
            execution.session()
            with surroundings_of_tests(assignment.data_files, limits):
                return execution, score_tests(notebook.master, execution, limits)
    except Overloaded:
        raise TooBusy("The machine was too busy to run it. Grading again will retry.") from None


def _mark(slot: Slot, notebook: Repaired, score: Score | None) -> Mark:
    answer = notebook.answer_to(slot)
    if score is not None:
        return Mark(score.points, digest(answer), score.diagnosis, score.detail)
    if slot.is_answer and not answer:
        return Mark(0, digest(answer), NOT_ATTEMPTED)
    return Mark(None, digest(answer))


def _limit_notes(execution: Execution, limits: Limits) -> list[str]:
    wording = {
        "text": f"A cell's output was cut at the limit of {limits.cell_output_kb} kB.",
        "output": f"Output past the limit of {limits.output_mb} MB was left out.",
        "figures": f"Figures past the limit of {limits.figures} were left out.",
        "memory": f"A cell needed more than the limit of {limits.memory_mb} MB of memory.",
        "file": f"A file was cut at the limit of {limits.file_mb} MB.",
        "time": "Some cells that earn no marks were cut down to their imports and definitions.",
    }
    return [text for limit, text in wording.items() if limit in execution.limits_reached] + [
        f"A cell {cause}; only its imports and definitions were used."
        for cause in dict.fromkeys(execution.causes.values())
    ]
