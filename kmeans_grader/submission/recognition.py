"""Telling from its content which of the course's notebooks a file is."""

import functools
from contextlib import suppress

from kmeans_grader import syntax
from kmeans_grader.course.folder import Assignment, Course
from kmeans_grader.course.master import Master
from kmeans_grader.errors import Held
from kmeans_grader.submission.reading import HandedCell, normalised, read_cells

Traits = set[tuple[str, str]]
_NEARLY_ALL, _A_FAIR_PART = 0.8, 0.3


def recognise(cells: list[HandedCell], filename: str, assignment: Assignment) -> Master:
    """The assignment's notebook that these cells come from. `Held` says what else they are."""
    traits = _traits(cells)
    master = max(
        assignment.masters,
        key=lambda m: (len(traits & _master_traits(m)), f"{m.name}.ipynb" == filename),
    )
    shared = traits & _master_traits(master)
    share = len(shared) / len(_master_traits(master))
    if share >= _NEARLY_ALL and _has_answer_cell(traits, master):
        return master
    for rival, rival_traits in _released(assignment.course):
        if rival != assignment.name and len(traits & rival_traits) > len(shared):
            raise Held(f"{filename} is another assignment's notebook: {rival}.")
    if share >= _A_FAIR_PART or _has_answer_cell(traits, master):
        return master
    raise Held(f"{filename} holds none of the exercises of {assignment.name}.")


def best_assignment(cells: list[HandedCell], course: Course) -> Assignment:
    traits = _traits(cells)
    shared = {
        assignment: max(len(traits & _master_traits(master)) for master in assignment.masters)
        for assignment in course.assignments([])
    }
    if not any(shared.values()):
        raise Held("It holds none of this course's exercises.")
    return max(shared, key=shared.__getitem__)


def _has_answer_cell(traits: Traits, master: Master) -> bool:
    answers = {("id", slot.grade_id) for slot in master.slots if slot.is_answer and slot.is_code}
    return bool(traits & (answers | {("function", name) for name in master.functions}))


def _traits(cells: list[HandedCell]) -> Traits:
    traits = {("text", normalised(cell.source)) for cell in cells}
    traits |= {("id", cell.grade_id) for cell in cells if cell.grade_id}
    code = (cell.source for cell in cells if cell.is_code)
    traits |= {("function", name) for source in code for name in syntax.functions(source)}
    return traits - {("text", "")}


@functools.cache
def _master_traits(master: Master) -> Traits:
    cells = [HandedCell(slot.is_code, slot.source, None, slot.grade_id) for slot in master.slots]
    return _traits(cells) | {("function", name) for name in master.functions}


@functools.cache
def _released(course: Course) -> list[tuple[str, Traits]]:
    released = []
    for name in course.assignment_names():
        for path in course.folder("release", name).glob("*.ipynb"):
            with suppress(Held):
                released.append((name, _traits(read_cells(path))))
    return released
