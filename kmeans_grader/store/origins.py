"""Where a submission came from, kept in a hidden file in its folder."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from kmeans_grader.course.folder import Course
from kmeans_grader.errors import CourseError
from kmeans_grader.files import write_atomically

FORMAT = 1
FILENAME = ".origin.json"
CANVAS, MOODLE, PLAIN = "Canvas", "Moodle", "plain"


@dataclass(frozen=True)
class Origin:
    system: str
    # Canvas's user id or `anon_<id>`, Moodle's participant id, or a plain folder's name.
    key: str
    # Empty under anonymous marking.
    name: str = ""
    email: str = ""
    # Filed under a name that stands for this one submission, since the person is not known.
    provisional: bool = False
    # Canvas's names for the files, as they were downloaded.
    attachments: tuple[str, ...] = ()
    # What the system itself says of lateness.
    late: str = ""
    # In nbgrader's form, and the zone that the worksheet was read in, if one was named.
    time: str = ""
    timezone: str = ""
    # A digest of the files as downloaded, so that collecting them again undoes no repair.
    content: str = ""
    # Why the files were not unpacked.
    refusal: str = ""


def read(folder: Path) -> Origin | None:
    path = folder / FILENAME
    try:
        content = json.loads(path.read_bytes())
        if content.pop("format") > FORMAT:
            raise CourseError(f"{path} was written by a later release: upgrade kmeans-course.")
        return Origin(**content | {"attachments": tuple(content["attachments"])})
    except (FileNotFoundError, AttributeError, KeyError, TypeError, ValueError):
        # Collecting again rebuilds it.
        return None


def write(folder: Path, origin: Origin) -> None:
    write_atomically(folder / FILENAME, json.dumps({"format": FORMAT, **asdict(origin)}, indent=1))


def of_assignment(course: Course, assignment: str) -> dict[str, Origin | None]:
    """Return the origin of each submission, by student."""
    folders = course.student_folders("submitted", assignment)
    return {student: next(filter(None, map(read, own)), None) for student, own in folders.items()}


def is_provisional(course: Course, student: str) -> bool:
    """Whether a name stands for one submission only, and so is missing from no other."""
    folders = (course.folder("submitted", name, student) for name in course.assignment_names())
    first = next(filter(None, map(read, folders)), None)
    return first is not None and first.provisional
