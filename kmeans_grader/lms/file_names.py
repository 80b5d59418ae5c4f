"""The names that Canvas and Moodle give to submitted files, and take feedback back under."""

import re
from dataclasses import dataclass

from kmeans_grader.lms.names import portable

_CANVAS = re.compile(
    r"""(?: (?P<early>LATE_)? (?P<anonymous>anon_[0-9A-Za-z]{5})
          | (?P<name>.*?) (?P<late>_LATE|_late)? _ (?P<user>[1-9][0-9]*) )
        _ (?: (?P<attachment>[1-9][0-9]*) _ (?P<file>.+) | (?P<typed>(?:text|link)\.html) )""",
    re.VERBOSE | re.DOTALL,
)
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_(?P<plugin>[a-z0-9]+)(?:_(?P<file>.*))?",
    re.DOTALL,
)
_BLIND = "Participant"


@dataclass(frozen=True)
class CanvasName:
    key: str
    name: str
    late: bool
    # 0 for text or a link that was typed in.
    attachment: int
    file: str


@dataclass(frozen=True)
class MoodleName:
    key: str
    name: str
    is_upload: bool
    # Empty where this names a folder.
    file: str


def from_canvas(text: str) -> CanvasName | None:
    found = _CANVAS.fullmatch(text)
    return found and CanvasName(
        found["anonymous"] or found["user"],
        found["name"] or "",
        bool(found["early"] or found["late"]),
        int(found["attachment"] or 0),
        found["file"] or found["typed"],
    )


def from_moodle(text: str) -> MoodleName | None:
    found = _MOODLE.fullmatch(text)
    return found and MoodleName(
        found["id"],
        "" if found["name"] == _BLIND else found["name"],
        found["plugin"] == "file",
        found["file"] or "",
    )


def for_canvas(attachment: str) -> str:
    """Name a file for Canvas, which reads leading ids and skips a last part that starts `link`."""
    return f"{attachment.removesuffix('.ipynb')}_feedback.ipynb"


def for_moodle(name: str, key: str, file: str) -> str:
    """The flat form, which every version reads. It splits at `_`, and skips hidden files."""
    person = portable(name).replace("_", " ").strip(" .~") or _BLIND
    return f"{person}_{key}_assignsubmission_file_{file}"
