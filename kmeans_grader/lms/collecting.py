"""`collect`: from a download to one folder for each student. Bad input changes nothing."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice
from pathlib import Path

from kmeans_grader.course.folder import Assignment
from kmeans_grader.errors import CourseError, Held
from kmeans_grader.files import write_atomically
from kmeans_grader.lms import archives, downloads, filing, sheet_files, times
from kmeans_grader.lms.downloads import Download
from kmeans_grader.lms.identities import Register, enrol
from kmeans_grader.lms.moodle_sheet import MoodleSheet
from kmeans_grader.lms.names import agree, is_garbled, words
from kmeans_grader.lms.notices import Notices
from kmeans_grader.lms.sheet import Sheet
from kmeans_grader.store import gradebook
from kmeans_grader.store.origins import CANVAS, MOODLE, PLAIN, Origin
from kmeans_grader.submission import recognition
from kmeans_grader.submission.reading import read_cells

_NOTEBOOKS_SAMPLED = 10
_LISTED_OUTCOMES = {
    filing.REPLACED: "Replaced; the earlier version is under replaced/",
    filing.OLDER: "Older than the version already collected, which stays",
}


@dataclass
class Collected:
    system: str
    outcomes: Counter[str] = field(default_factory=Counter)
    notices: Notices = field(default_factory=Notices)
    # The zone in which times were read, if any were.
    timezone: str = ""


def collect(
    assignment: Assignment, path: Path, worksheet: Path | None = None, timezone: str = ""
) -> Collected:
    course = assignment.course
    if course.root.is_relative_to(path.resolve()):
        raise CourseError(f"{path} holds the course itself: name the download.")
    times.zone(timezone)
    with archives.opened(path) as entries:
        download = downloads.recognise(entries, assignment)
        if not download.hand_ins:
            raise CourseError(
                f"{path} holds no submissions: expected a download from Canvas or Moodle, or "
                "one folder or one notebook for each student, named after them."
            )
        sheet = sheet_files.read(worksheet) if worksheet else None
        done = Collected(download.system)
        done.notices["Not used"] += map(str, download.unused)
        with course.locked(), gradebook.opened(course) as book, filing.staging(course) as stage:
            register = Register(book, assignment)
            absent = _consult(sheet, download, timezone or register.timezone, done) if sheet else []
            for number, one in enumerate(download.hand_ins):
                filing.unpack(one, stage / str(number), course.settings.limits.submission_mb)
            _refuse_another_assignments(stage, assignment, path)

            people = [_with_known_email(one.origin, register) for one in download.hand_ins]
            placed = register.identify(people + absent)
            enrol(book, placed)
            for student, origin in placed[: len(people)]:
                if (current := register.current(origin)) not in (None, student):
                    filing.hand_over(book, assignment, str(current), student)
                    done.notices["Refiled, with their marks"].append(f"{current} is now {student}")
            present = course.student_folders("submitted", assignment.name)
            for number, one in enumerate(download.hand_ins):
                student, one.origin = placed[number]
                staged, own = stage / str(number), present.get(student, [])
                outcome = filing.file(assignment, student, one.origin, staged, own)
                _note(done, student, one, outcome, register.here.get(student))
            if isinstance(sheet, MoodleSheet):
                write_atomically(sheet_files.kept(assignment), bytes(sheet.table))
    return done


def _consult(sheet: Sheet, download: Download, timezone: str, done: Collected) -> list[Origin]:
    """Add what the sheet knows to each hand-in, and return the people who handed in nothing."""
    if download.system == PLAIN:
        return []
    name, zone = sheet.table.name, times.zone(timezone)
    if sheet.system != download.system:
        raise CourseError(f"{name} is from {sheet.system}, but the work is from {download.system}.")
    absent, unlisted = dict(sheet.rows), []
    for one in download.hand_ins:
        row = absent.pop(one.origin.key, None)
        if row is None or (sheet.system == MOODLE and not agree(row.name, one.origin.name)):
            unlisted.append(f"{one.origin.name or 'Participant'} ({one.origin.key})")
            continue
        if one.origin.name and not is_garbled(row.email):
            one.origin = replace(one.origin, email=row.email)
        if isinstance(sheet, MoodleSheet):
            time = sheet.time(row, zone)
            one.origin = replace(one.origin, time=time, timezone=timezone, late=sheet.late(row))
            if time:
                done.timezone = (
                    timezone or f"this computer's zone, {datetime.now().astimezone():%Z}"
                )
            if sheet.is_draft(row):
                done.notices["Collected, though only a draft in Moodle"].append(str(row))
    is_anonymous = not any(one.origin.name for one in download.hand_ins)
    if is_anonymous and sheet.system == CANVAS:
        return []
    if len(unlisted) == len(download.hand_ins):
        raise CourseError(
            f"No one in the download is in {name}. It is the sheet of another assignment or "
            "course, or the work was handed in by groups. Nothing was collected."
        )
    done.notices[f"Not in {name}"] += unlisted
    return [
        Origin(sheet.system, row.key, _as_downloaded(row.name, sheet.system), row.email)
        for row in absent.values()
        if row.name and not is_anonymous and not is_garbled(row.name + row.email)
    ]


def _as_downloaded(name: str, system: str) -> str:
    return "".join(words(name)) if system == CANVAS else name


def _with_known_email(origin: Origin, register: Register) -> Origin:
    before = register.here.get(register.current(origin) or "")
    return replace(origin, email=origin.email or before.email) if before else origin


def _refuse_another_assignments(stage: Path, assignment: Assignment, path: Path) -> None:
    """The wrong zip would replace the whole class's work."""
    foreign = []
    firsts = (next(folder.rglob("*.ipynb"), None) for folder in stage.iterdir())
    for notebook in islice(filter(None, firsts), _NOTEBOOKS_SAMPLED):
        with suppress(Held, IsADirectoryError):
            cells = read_cells(notebook)
            with suppress(Held):
                recognition.recognise(cells, notebook.name, assignment)
                return
            other = recognition.best_assignment(cells, assignment.course)
            recognition.recognise(cells, notebook.name, other)
            foreign.append(other.name)
    if len(foreign) > 1:
        raise CourseError(
            f"{path} holds notebooks of {foreign[0]}, not of {assignment.name}. "
            "Nothing was collected."
        )


def _note(
    done: Collected, student: str, one: downloads.HandIn, outcome: str, before: Origin | None
) -> None:
    origin, notices = one.origin, done.notices
    done.outcomes[outcome] += 1
    if outcome in _LISTED_OUTCOMES:
        notices[_LISTED_OUTCOMES[outcome]].append(student)
    if origin.refusal:
        notices["Not unpacked, and will be held"].append(f"{student}: {origin.refusal}")
    notices["Not used"] += [f"{entry} (a link)" for _, entry in one.files if not entry.open]
    if origin.provisional and origin.name:
        advice = "; collect again with the worksheet to tell who is who" * (origin.system == MOODLE)
        notices[f"Same name as someone else, and kept apart{advice}"].append(student)
    if outcome == filing.REPLACED and before and before.time and origin.time in ("", before.time):
        heading = "New work with no new time; collect again with a fresh worksheet"
        notices[heading] += [student] * (origin.system == MOODLE)
