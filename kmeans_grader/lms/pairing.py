"""Which row of a sheet is which student's. A doubtful student gets none."""

from collections import Counter, defaultdict

from nbgrader import api

from kmeans_grader.course.folder import gradebook_id, student_name
from kmeans_grader.errors import CourseError
from kmeans_grader.lms.names import agree, folded, is_garbled
from kmeans_grader.lms.sheet import Row, Sheet
from kmeans_grader.store.origins import MOODLE, PLAIN, Origin


def pair(
    sheet: Sheet, students: dict[str, Origin | None], book: api.Gradebook
) -> tuple[dict[str, Row], dict[str, str]]:
    """Each student's row, and for the doubtful ones the reason why they have none."""
    systems = {origin.system for origin in students.values() if origin} - {PLAIN}
    if systems and sheet.system not in systems:
        raise CourseError(
            f"{sheet.table.name} is from {sheet.system}, but the work is from {systems.pop()}."
        )
    listed = {student_name(student.id): student for student in book.students}
    index = _index(sheet)
    rows, doubts, by_id = {}, {}, []
    for student, origin in students.items():
        if origin and origin.system == sheet.system:
            row = sheet.rows.get(origin.key)
            by_id.append(row)
            # Moodle numbers a group's work with the group's id, which may be a participant's too.
            if row and sheet.system == MOODLE and not agree(row.name, origin.name):
                doubts[student] = f"the sheet has another name under their number: {row}"
            elif row:
                rows[student] = row
        else:
            fitting = _fitting(student, listed.get(gradebook_id(student)), index)
            if len(fitting) > 1:
                doubts[student] = f"could be {' or '.join(sorted(map(str, fitting)))}"
            elif fitting:
                rows[student] = fitting.pop()
    if sheet.system == MOODLE and by_id and not any(by_id):
        raise CourseError(
            f"No one whose work was collected is in {sheet.table.name}. Participant numbers differ "
            "from one assignment to the next, so this is probably another assignment's worksheet."
        )
    claims = Counter(rows.values())
    for student, row in list(rows.items()):
        if claims[row] > 1:
            doubts[student] = f"more than one submission fits {rows.pop(student)}"
    return rows, doubts


def _index(sheet: Sheet) -> dict[str, set[Row]]:
    index = defaultdict(set)
    for row in sheet.rows.values():
        last, _, first = row.name.partition(", ")
        logins = [row.email, row.email.partition("@")[0], *row.logins]
        names = [] if is_garbled(row.name) else [row.name, f"{first} {last}"]
        for label in filter(None, [*map(str.casefold, logins), *map(_as_name, names)]):
            index[label].add(row)
    return dict(index)


def _fitting(student: str, listed: api.Student | None, index: dict[str, set[Row]]) -> set[Row]:
    """Return the rows that fit work which came another way: by the student list, then by name."""
    entered = [listed.email, listed.lms_user_id] if listed else []
    for labels in (list(filter(None, entered)), [student, _as_name(student)]):
        if rows := {row for label in labels for row in index.get(label.casefold(), ())}:
            return rows
    return set()


def _as_name(text: str) -> str:
    """Return a key for a name, set apart from logins, in which punctuation counts."""
    return f"name {folded(text)}" if folded(text) else ""
