"""Opening a sheet from either system, and the place where a worksheet is kept."""

from contextlib import suppress
from itertools import islice
from pathlib import Path

from kmeans_grader.course.folder import Assignment
from kmeans_grader.errors import CourseError
from kmeans_grader.lms.canvas_sheet import CanvasSheet
from kmeans_grader.lms.moodle_sheet import MoodleSheet
from kmeans_grader.lms.sheet import Sheet
from kmeans_grader.lms.table import DELIMITERS, Table

MOST_MB = 50
_MOST_LINES_ABOVE_HEADER = 20


def read(path: Path) -> Sheet:
    if not path.is_file():
        raise CourseError(f"There is no file called {path}.")
    if path.stat().st_size > MOST_MB * 2**20:
        raise CourseError(f"{path} is past the limit of {MOST_MB} MB for a sheet.")
    # Bytes that are not UTF-8 go back out as they came in.
    text = path.read_bytes().decode(errors="surrogateescape")
    if "\0" in text:
        raise CourseError(
            f"{path} is a zip, a workbook or UTF-16 text, not a CSV file. "
            'Use the sheet as it was downloaded, or save it as "CSV UTF-8".'
        )
    for delimiter in DELIMITERS:
        table = Table(str(path), text, delimiter)
        lines, top = table.read(), []
        # Under a wrong delimiter, quotes seem not to close.
        with suppress(CourseError):
            for line in islice(lines, _MOST_LINES_ABOVE_HEADER):
                if top := [kind for kind in (CanvasSheet, MoodleSheet) if kind.is_header(line)]:
                    break
        if top:
            list(lines)
            sheet = top[0](table, line)
            if not sheet.rows:
                raise CourseError(f"{path} lists no students.")
            return sheet
    raise CourseError(
        f"{path} is neither Canvas's gradebook (with the columns Student and ID) nor Moodle's "
        "grading worksheet in English or French (Identifier and Grade, or Identifiant and Note)."
    )


def kept(assignment: Assignment) -> Path:
    course = assignment.course
    submitted = course.root / course.directory.submitted_directory
    return submitted / ".worksheets" / f"{assignment.name}.csv"
