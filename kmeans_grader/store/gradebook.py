"""Marks in nbgrader's gradebook. One process writes, and a submission's marks go in together."""

import copy
import os
import sysconfig
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from nbgrader import api, utils
from nbgrader.preprocessors import AssignLatePenalties, SaveCells
from sqlalchemy.exc import DBAPIError

from kmeans_grader.course.folder import Assignment, Course, gradebook_id
from kmeans_grader.course.master import Master
from kmeans_grader.errors import CourseError
from kmeans_grader.store.records import Mark

Marks = dict[str, dict[str, Mark]]
# A notebook's name and a grade_id.
CellKey = tuple[str, str]


@dataclass
class Entry:
    """What the gradebook holds on one submission, manual marks included."""

    seconds_late: float = 0
    penalty: float = 0
    # None while nobody has given a mark.
    points: dict[CellKey, float | None] = field(default_factory=dict)
    # The manual marks of cells that nbgrader flags as still to be looked at.
    flagged: dict[CellKey, float] = field(default_factory=dict)
    comments: dict[CellKey, str] = field(default_factory=dict)


def find_alembic() -> None:
    """Creating a gradebook runs a bare `alembic`, even where the environment is not activated."""
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    find_alembic()
    try:
        with api.Gradebook(course.directory.db_url, course.directory.course_id) as book:
            yield book
    except (DBAPIError, api.InvalidEntry) as error:
        reason = str(getattr(error, "orig", error)).partition("\n")[0]
        raise CourseError(
            f"The gradebook cannot be used just now ({reason}). Nothing is lost: "
            "put that right and run this again."
        ) from None


def refuse_new_exercises(book: api.Gradebook, assignment: Assignment) -> None:
    stored = book.db.query(api.Assignment).filter_by(name=assignment.name).one_or_none()
    if stored is None or not stored.notebooks:
        return
    known = {notebook.name: _stored_exercises(notebook) for notebook in stored.notebooks}
    wanted = {master.name: _exercises(master) for master in assignment.masters}
    handed_in = assignment.course.student_folders("submitted", assignment.name)
    if known != wanted and (stored.num_submissions or handed_in):
        raise CourseError(
            f"{assignment.name} already has submissions, so answer and test cells cannot be added, "
            "removed or renamed. Nothing was changed. Undo that edit and put the new exercise in a "
            "new assignment; or, to give up this one's marks, run "
            f"`nbgrader db assignment remove {assignment.name} --force`."
        )


def register(book: api.Gradebook, assignment: Assignment) -> None:
    """Bring the gradebook's copy of an assignment's cells up to date with the masters."""
    refuse_new_exercises(book, assignment)
    stored = book.update_or_create_assignment(assignment.name)
    notebooks = {notebook.name: notebook for notebook in stored.notebooks}
    for name in notebooks.keys() - {master.name for master in assignment.masters}:
        book.remove_notebook(name, assignment.name)
    for master in assignment.masters:
        cells = {_name(c): c for c in master.for_gradebook.cells if _is_kept_by_nbgrader(c)}
        if notebook := notebooks.get(master.name):
            sources = {cell.name: cell for cell in notebook.source_cells}
            checksums = {n: c.metadata.nbgrader.get("checksum") for n, c in cells.items()}
            if checksums == {name: cell.checksum for name, cell in sources.items()}:
                continue
            # nbgrader refuses a new locked paragraph as if it were a new exercise.
            for name in sources.keys() - cells.keys():
                book.db.delete(sources[name])
            for name in cells.keys() - sources.keys():
                book.db.add(api.SourceCell(name=name, cell_type="code", notebook=notebook))
            book.db.commit()
        place = {"notebook": master.name, "assignment": assignment.name}
        resources = {"nbgrader": {**place, "db_url": assignment.course.directory.db_url}}
        SaveCells().preprocess(copy.deepcopy(master.for_gradebook), resources)
    book.db.expire_all()


def store(
    book: api.Gradebook,
    assignment: Assignment,
    student: str,
    marks: Marks | None,
    before: Marks,
    timestamp: datetime | None,
) -> Marks:
    """Enter new automatic marks (None withdraws them), and return what the record should keep.

    Manual marks and comments always stay.
    """
    kept = copy.deepcopy(before if marks is None else marks)
    db, student_id = book.db, gradebook_id(student)
    if db.get(api.Student, student_id) is None:
        db.add(api.Student(id=student_id))
    stored = db.query(api.Assignment).filter_by(name=assignment.name).one()
    place = {"assignment_id": stored.id, "student_id": student_id}
    submission = db.query(api.SubmittedAssignment).filter_by(**place).one_or_none()
    if submission is None and marks is not None:
        submission = _new_submission(stored, place)
        db.add(submission)
    with db.no_autoflush:
        for notebook in submission.notebooks if submission else []:
            submission.timestamp = timestamp
            definition = next(n for n in stored.notebooks if n.id == notebook.notebook_id)
            names = {cell.id: cell.name for cell in definition._base_cells}
            for grade in notebook.grades:
                if marks is None:
                    grade.auto_score = None
                else:
                    name = names[grade.cell_id]
                    old = before.get(definition.name, {}).get(name)
                    kept[definition.name][name] = _enter(grade, marks[definition.name][name], old)
    db.commit()
    return kept


def _enter(grade: api.Grade, mark: Mark, old: Mark | None) -> Mark:
    grade.auto_score, manual = mark.points, grade.manual_score
    reopened = (
        manual is not None
        and old is not None
        and (old.answer != mark.answer or (grade.needs_manual_grade and old.outdated == manual))
    )
    grade.needs_manual_grade = reopened or (manual is None and mark.points is None)
    return replace(mark, outdated=manual) if reopened else mark


def _new_submission(stored: api.Assignment, place: dict[str, str]) -> api.SubmittedAssignment:
    """As `Gradebook.add_submission`, which would commit a submission with no marks in it."""
    submission = api.SubmittedAssignment(**place)
    for definition in stored.notebooks:
        notebook = api.SubmittedNotebook(notebook_id=definition.id, assignment=submission)
        for cell in definition.grade_cells + definition.task_cells:
            api.Grade(cell_id=cell.id, notebook=notebook)
        for cell in definition.solution_cells + definition.task_cells:
            api.Comment(cell_id=cell.id, notebook=notebook)
    return submission


def entries(
    book: api.Gradebook, assignment: Assignment, student: str | None = None
) -> dict[str, Entry]:
    """Submissions by gradebook id, with late penalties brought up to date."""
    stored = book.db.query(api.Assignment).filter_by(name=assignment.name).one_or_none()
    if stored is None:
        return {}

    def rows(*columns: Any, joining: Any = None) -> Any:
        query = (
            book.db.query(api.SubmittedAssignment.student_id, api.Notebook.name, *columns)
            .select_from(api.SubmittedAssignment)
            .filter(api.SubmittedAssignment.assignment_id == stored.id)
            .join(api.SubmittedAssignment.notebooks)
            .join(api.SubmittedNotebook.notebook)
        )
        if student is not None:
            query = query.filter(api.SubmittedAssignment.student_id == gradebook_id(student))
        if joining is not None:
            query = query.join(joining, joining.notebook_id == api.SubmittedNotebook.id)
            query = query.join(api.BaseCell, api.BaseCell.id == joining.cell_id)
        return query.all()

    found: dict[str, Entry] = defaultdict(Entry)
    grade = api.Grade
    columns = (grade.score, grade.auto_score, grade.manual_score, grade.needs_manual_grade)
    for who, notebook, cell, score, auto, manual, waits in rows(
        api.BaseCell.name, *columns, joining=grade
    ):
        unmarked = auto is None and manual is None
        found[who].points[notebook, cell] = None if unmarked else score
        if waits and manual is not None:
            found[who].flagged[notebook, cell] = manual
    comment = api.Comment
    for who, notebook, cell, text in rows(
        api.BaseCell.name, comment.manual_comment, joining=comment
    ):
        if text:
            found[who].comments[notebook, cell] = text

    penalties = AssignLatePenalties(config=assignment.course.config)
    penalties.init_plugin()
    for who, name, submission, notebook in rows(api.SubmittedAssignment, api.SubmittedNotebook):
        entry, penalty = found[who], None
        entry.seconds_late = submission.total_seconds_late if stored.duedate else 0
        if entry.seconds_late:
            score = sum(points or 0 for key, points in entry.points.items() if key[0] == name)
            asked = penalties.plugin_inst.late_submission_penalty(who, score, entry.seconds_late)
            penalty = None if asked is None else min(max(asked, 0), score)
        notebook.late_submission_penalty = penalty
        entry.penalty += penalty or 0
    book.db.commit()
    return dict(found)


def _name(cell: Any) -> str:
    return cell.metadata.nbgrader.grade_id


def _is_kept_by_nbgrader(cell: Any) -> bool:
    return any(is_(cell) for is_ in (utils.is_solution, utils.is_locked, utils.is_task))


def _exercises(master: Master) -> tuple[set[str | None], set[str | None]]:
    scored = {slot.grade_id for slot in master.slots if slot.is_scored}
    return scored, {slot.grade_id for slot in master.slots if slot.is_answer}


def _stored_exercises(notebook: api.Notebook) -> tuple[set[str | None], set[str | None]]:
    scored = {cell.name for cell in notebook.grade_cells + notebook.task_cells}
    return scored, {cell.name for cell in notebook.solution_cells}
