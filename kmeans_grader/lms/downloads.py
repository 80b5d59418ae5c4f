"""Recognising what kind of download this is, and whose each file is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from kmeans_grader.course.folder import Assignment
from kmeans_grader.lms.archives import Entry
from kmeans_grader.lms.file_names import from_canvas, from_moodle
from kmeans_grader.store.origins import CANVAS, MOODLE, PLAIN, Origin
from kmeans_grader.submission.intake import CLUTTER, EXCHANGE_FILES

# What is left of `sums (1)`, `sums-2` or `Copy of sums` without the notebook's own name.
_NO_ONE = re.compile(r"(copy of|copy)?[\s_-]*(\(\d+\)|\d|copy\d*)?", re.IGNORECASE)
Parts = tuple[str, ...]


@dataclass
class HandIn:
    origin: Origin
    # Each file with its path inside the student's folder.
    files: list[tuple[Parts, Entry]] = field(default_factory=list)


@dataclass
class Download:
    system: str
    hand_ins: list[HandIn]
    unused: list[Entry]


def recognise(entries: list[Entry], assignment: Assignment) -> Download:
    entries = [entry for entry in entries if not any(map(_is_clutter, entry.parts))]
    hand_ins = _moodle(entries) or _canvas(entries, assignment) or _plain(entries, assignment)
    system = hand_ins[0].origin.system if hand_ins else PLAIN
    if system != PLAIN:
        for one in hand_ins:
            # Or a student could choose the time of their own submission.
            one.files = [f for f in one.files if "/".join(f[0]).lower() not in EXCHANGE_FILES]
    used = {entry for one in hand_ins for _, entry in one.files}
    return Download(system, hand_ins, [entry for entry in entries if entry not in used])


def _is_clutter(part: str) -> bool:
    # Moodle's users with a single name often have a full stop for the other.
    is_hidden = part.startswith("._") or (part.startswith(".") and not from_moodle(part))
    return is_hidden or part in CLUTTER


def _moodle(entries: list[Entry]) -> list[HandIn]:
    uploaded: dict[str, HandIn] = {}
    typed: dict[str, HandIn] = {}
    for entry in entries:
        for depth, part in enumerate(entry.parts):
            if found := from_moodle(part):
                path = tuple(filter(None, (found.file, *entry.parts[depth + 1 :]))) or (part,)
                new = HandIn(Origin(MOODLE, found.key, found.name))
                kind = uploaded if found.is_upload else typed
                kind.setdefault(found.key, new).files.append((path, entry))
                break
    # Someone who only typed text is held, not missing.
    return _if_most(list((typed | uploaded).values()), entries)


def _canvas(entries: list[Entry], assignment: Assignment) -> list[HandIn]:
    hand_ins: dict[str, HandIn] = {}
    for entry in entries:
        found = from_canvas(entry.parts[-1])
        # In `ada_2041_10_real_data.ipynb`, 10 is no attachment's id.
        if not found or f"{found.attachment}_{found.file}".startswith(assignment.name):
            continue
        one = hand_ins.setdefault(found.key, HandIn(Origin(CANVAS, found.key, found.name)))
        if one.origin.name != found.name:
            # Two people share the number, so it is a year or a group, and this is not Canvas.
            return []
        one.files.append(((found.file,), entry))
        one.origin = replace(
            one.origin,
            late="late" if found.late else one.origin.late,
            attachments=one.origin.attachments + (entry.parts[-1],) * bool(found.attachment),
        )
    return _if_most(list(hand_ins.values()), entries)


def _if_most(hand_ins: list[HandIn], entries: list[Entry]) -> list[HandIn]:
    """Return the hand-ins if they hold most notebooks: one name does not tell the system."""
    claimed = sum(entry.is_notebook for one in hand_ins for _, entry in one.files)
    return hand_ins if 2 * claimed >= sum(entry.is_notebook for entry in entries) else []


def _plain(entries: list[Entry], assignment: Assignment) -> list[HandIn]:
    files = defaultdict(list)
    for student, path, entry in _owners(entries, assignment):
        files[student].append((path, entry))
    return [HandIn(Origin(PLAIN, student, student), own) for student, own in files.items()]


def _owners(entries: list[Entry], assignment: Assignment) -> Iterator[tuple[str, Parts, Entry]]:
    wrapping = _wrapping([entry.parts for entry in entries if entry.is_notebook], assignment)
    others = set(assignment.course.assignment_names()) - {assignment.name}
    for entry in entries:
        if entry.parts[: len(wrapping)] != wrapping or entry.parts == wrapping:
            continue
        top, *below = entry.parts[len(wrapping) :]
        if not below:
            if entry.is_notebook and (student := _named_in(top, assignment)):
                yield student, (top,), entry
        elif len(below) > 1 and below[0] == assignment.name:
            yield top, tuple(below[1:]), entry
        elif others.isdisjoint(below[:-1]):
            yield top, tuple(below), entry


def _wrapping(notebooks: list[Parts], assignment: Assignment) -> Parts:
    """The folders around the whole class, as opposed to the folder of its only student."""
    inside_ones_own = {"work", "release", *assignment.course.assignment_names()}
    wrapping: Parts = ()
    while len({path[0] for path in notebooks}) == 1 and all(path[1:] for path in notebooks):
        inner = [path[1:] for path in notebooks]
        loose = {_named_in(path[0], assignment) for path in inner if len(path) == 1}
        folders = {path[0] for path in inner if len(path) > 1} - inside_ones_own
        is_of_the_course = notebooks[0][0] in inside_ones_own
        if not is_of_the_course and ("" in loose or (len(loose) < 2 and not folders)):
            break
        wrapping, notebooks = (*wrapping, notebooks[0][0]), inner
    return wrapping


def _named_in(filename: str, assignment: Assignment) -> str:
    """The student in `ada.ipynb`, `ada_sums.ipynb` or `sums - ada.ipynb`. Empty if no one."""
    own = {assignment.name, *(path.stem for path in assignment.source.glob("*.ipynb"))}
    titles = "|".join(map(re.escape, sorted(own, key=len, reverse=True)))
    stem = re.split(r"\.ipynb", filename, flags=re.IGNORECASE)[0]
    rest = re.sub(rf"(?<![^\W_])({titles})(?![^\W_])", "", stem).strip(" _-.")
    return "" if rest != stem and _NO_ONE.fullmatch(rest) else rest
