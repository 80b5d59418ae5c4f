"""`grade`: mark what is new or changed, store it, and bring feedback and reports up to date."""

import dataclasses
import fnmatch
import json
import socket
import sys
from datetime import datetime

from nbgrader import api, utils
from tqdm import tqdm

from kmeans_grader.course.folder import Assignment, Course, gradebook_id, student_name
from kmeans_grader.errors import CourseError, Held
from kmeans_grader.files import write_atomically
from kmeans_grader.grading import workers
from kmeans_grader.grading.marking import Result, verify
from kmeans_grader.grading.sanitising import held_notebook
from kmeans_grader.grading.workers import Job
from kmeans_grader.pages import feedback, report
from kmeans_grader.store import gradebook, records
from kmeans_grader.store.records import Record
from kmeans_grader.store.status import Status, status_of, statuses
from kmeans_grader.submission.intake import EXCHANGE_FILES, list_files


def grade(
    course: Course,
    names: list[str],
    forkserver: socket.socket | None,
    *,
    jobs: int = 1,
    student: str | None = None,
    force: bool = False,
) -> dict[str, list[Status]]:
    """With no `forkserver`, nothing is run and only feedback and reports are written."""
    assignments = [
        assignment
        for assignment in course.assignments(names)
        if names
        or any(course.student_folders(s, assignment.name) for s in ("submitted", "autograded"))
    ]
    with course.locked(), gradebook.opened(course) as book:
        for assignment in assignments:
            gradebook.refuse_new_exercises(book, assignment)
        pending = []
        if forkserver is not None:
            pending = _find_work(book, assignments, student, force)
            for assignment in dict.fromkeys(job.assignment for job in pending):
                verify(assignment, forkserver)
        for assignment in assignments:
            gradebook.register(book, assignment)
        if pending and forkserver is not None:
            _mark_and_store(book, pending, forkserver, jobs)
        return {assignment.name: _publish(book, assignment) for assignment in assignments}


def _find_work(
    book: api.Gradebook, assignments: list[Assignment], only: str | None, force: bool
) -> list[Job]:
    pending, anyone = [], False
    for assignment in assignments:
        course, entered = assignment.course, gradebook.entries(book, assignment)
        excluded = course.directory.student_id_exclude.split(",")
        handed_in = course.student_folders("submitted", assignment.name)
        for student in _select(list(handed_in), only):
            anyone = True
            listing = list_files(handed_in[student], course.settings.limits.submission_mb)
            fingerprint = listing.fingerprint(assignment)
            record = records.read(course.folder("autograded", assignment.name, student))
            done = (
                record is not None
                and record.fingerprint == fingerprint
                and (record.held or gradebook_id(student) in entered)
                and _has_notebooks(assignment, student)
            )
            if (force or not done) and student not in excluded:
                pending.append(Job(assignment, student, listing, fingerprint))
    if only is not None and not anyone:
        raise CourseError(f"There is no submission from {only}.")
    return pending


def _select(students: list[str], only: str | None) -> list[str]:
    """One name, or a pattern as nbgrader's `--student` takes."""
    if only is None:
        return students
    exact = [name for name in students if student_name(only) in (name, gradebook_id(name))]
    return exact or (fnmatch.filter(students, only) if set(only) & set("*?") else [])


def _has_notebooks(assignment: Assignment, student: str) -> bool:
    folder = assignment.course.folder("autograded", assignment.name, student)
    return all((folder / f"{master.name}.ipynb").exists() for master in assignment.masters)


def _mark_and_store(
    book: api.Gradebook, pending: list[Job], forkserver: socket.socket, count: int
) -> None:
    with workers.marking(pending, forkserver, count) as results:
        shown = tqdm(results, "Grading", len(pending), False, sys.stderr, disable=None, unit="file")
        for job, result in shown:
            record = _store(book, job, result)
            entry = gradebook.entries(book, job.assignment, job.student).get(
                gradebook_id(job.student)
            )
            feedback.publish(job.assignment, status_of(job.assignment, job.student, record, entry))


def _store(book: api.Gradebook, job: Job, result: Result) -> Record:
    """Killed at any line, this leaves a record that has the submission graded again."""
    assignment = job.assignment
    folder = assignment.course.folder("autograded", assignment.name, job.student)
    beside = {name: path.read_bytes() for name, path in job.listing.files if name in EXCHANGE_FILES}
    try:
        timestamp = _timestamp(beside.get("timestamp.txt", b""))
    except Held as held:
        timestamp, result = None, Result(str(held))
    earlier = records.read(folder)
    if earlier:
        records.write(folder, dataclasses.replace(earlier, fingerprint="", held=None))

    for master in assignment.masters:
        content = result.notebooks.get(master.name) or json.dumps(held_notebook(str(result.held)))
        write_atomically(folder / f"{master.name}.ipynb", content)
    for name in EXCHANGE_FILES:
        if name in beside:
            write_atomically(folder / name, beside[name])
        else:
            (folder / name).unlink(missing_ok=True)
    new = None if result.held else result.marks
    marks = gradebook.store(
        book, assignment, job.student, new, earlier.marks if earlier else {}, timestamp
    )
    fingerprint = "" if result.retry else job.fingerprint
    record = Record(job.student, fingerprint, result.held, result.notes, marks)
    records.write(folder, record)
    return record


def _timestamp(content: bytes) -> datetime | None:
    try:
        text = content.decode("utf-8-sig").strip()
        return utils.parse_utc(text) if text else None
    except (ValueError, OverflowError):
        raise Held("Its timestamp.txt does not hold a date and time.") from None


def _publish(book: api.Gradebook, assignment: Assignment) -> list[Status]:
    everyone = statuses(book, assignment)
    for one in everyone:
        feedback.publish(assignment, one)
    report.publish(assignment, everyone)
    return everyone
