"""Where each student stands on an assignment: the gradebook and the record read together."""

from dataclasses import dataclass, field, replace

from nbgrader import api

from kmeans_grader.course.folder import Assignment, gradebook_id, student_name
from kmeans_grader.store import gradebook, origins, records
from kmeans_grader.store.gradebook import Entry
from kmeans_grader.store.records import Record

GRADED, NEEDS_MARKING, HELD, MISSING = STATUSES = ("graded", "needs_marking", "held", "missing")


@dataclass(frozen=True)
class ExerciseMark:
    notebook: str
    name: str
    # None while it waits for a person.
    points: float | None
    max_points: float
    # Pairs of a diagnosis and its detail.
    findings: list[tuple[str, str]]
    comments: list[str]


@dataclass(frozen=True)
class Status:
    student: str
    state: str
    notes: list[str] = field(default_factory=list)
    exercises: list[ExerciseMark] = field(default_factory=list)
    seconds_late: float = 0
    penalty: float = 0
    fingerprint: str = ""
    # What Canvas or Moodle says of lateness. It carries no penalty.
    late_marker: str = ""

    @property
    def score(self) -> float | None:
        """The marks given so far, less the late penalty. None if held or missing."""
        if self.state in (HELD, MISSING):
            return None
        return round(max(0, sum(mark.points or 0 for mark in self.exercises) - self.penalty), 6)


def statuses(book: api.Gradebook, assignment: Assignment) -> list[Status]:
    """Everyone on nbgrader's student list or with a submission, by name."""
    course = assignment.course
    entries = gradebook.entries(book, assignment)
    handed_in = {gradebook_id(s): s for s in course.student_folders("submitted", assignment.name)}
    listed = {student_name(known) for (known,) in book.db.query(api.Student.id)}
    found = []
    for student_id in listed | set(handed_in):
        record = records.read(course.folder("autograded", assignment.name, student_id))
        student = record.student if record else handed_in.get(student_id, student_id)
        if student_id in entries or student_id in handed_in:
            found.append(status_of(assignment, student, record, entries.get(student_id)))
        elif not origins.is_provisional(course, student):
            found.append(Status(student, MISSING))
    return sorted(found, key=lambda one: one.student)


def status_of(
    assignment: Assignment, student: str, record: Record | None, entry: Entry | None
) -> Status:
    found = _from_marks(assignment, student, record, entry)
    origin = origins.read(assignment.course.folder("submitted", assignment.name, student))
    if origin and origin.refusal and found.state == HELD:
        found = replace(found, notes=[f"Not collected: {origin.refusal}", *found.notes])
    if origin and origin.late:
        found = replace(found, late_marker=f"{origin.late} ({origin.system})")
    return found


def _from_marks(
    assignment: Assignment, student: str, record: Record | None, entry: Entry | None
) -> Status:
    if record and record.held:
        return Status(student, HELD, [record.held], fingerprint=record.fingerprint)
    if entry is None or (record and not record.fingerprint):
        return Status(student, HELD, ["Not graded yet: run `kmeans-course grade`."])
    # Without a record, these are marks from stock nbgrader.
    record = record or Record(student)
    exercises = _exercise_marks(assignment, record, entry)
    state = NEEDS_MARKING if any(mark.points is None for mark in exercises) else GRADED
    late = (entry.seconds_late, entry.penalty)
    return Status(student, state, record.notes, exercises, *late, record.fingerprint)


def _exercise_marks(assignment: Assignment, record: Record, entry: Entry) -> list[ExerciseMark]:
    exercises = []
    for master in assignment.masters:
        marks = record.marks.get(master.name, {})
        for name, slots in master.exercises.items():
            points: list[float | None] = []
            findings = []
            for slot in slots:
                key = (master.name, str(slot.grade_id))
                mark = marks.get(key[1])
                # A script that enters a mark leaves nbgrader's flag up, so the flag is not enough.
                outdated = mark and key in entry.flagged and entry.flagged[key] == mark.outdated
                points.append(None if outdated else entry.points.get(key))
                if mark and mark.diagnosis and (points[-1] or 0) < slot.points:
                    findings.append((mark.diagnosis, mark.detail))
            total = None if None in points else round(sum(filter(None, points)), 6)
            comments = [
                entry.comments[key] for key in [(master.name, name)] if key in entry.comments
            ]
            most = sum(slot.points for slot in slots)
            exercises.append(ExerciseMark(master.name, name, total, most, findings, comments))
        # Comments on answers that no test is named after.
        for (notebook, name), comment in entry.comments.items():
            if notebook == master.name and name not in master.exercises:
                exercises.append(ExerciseMark(notebook, name, 0, 0, [], [comment]))
    return exercises
