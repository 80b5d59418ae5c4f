"""Keeping from students what is meant for markers but stands outside nbgrader's markers."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from kmeans_grader.course.markers import Markers

# A cell with this tag may show students a rubric or a model answer.
FOR_STUDENTS = "for-students"
_RUBRIC = r"(?:marking[ _-])?rubric|mark(?:ing)?[ _-]?scheme|marking[ _-](?:guide|notes?)"
_MODEL = r"model[ _-](?:answer|solution)"
_TEXT_FILES = (".py", ".md", ".rmd", ".qmd", ".txt", ".tex", ".html", ".bak", ".orig")


def _label(words: str) -> re.Pattern[str]:
    """Match the words as a heading, at the start of a comment, in bold, or before a colon."""
    opens = r"(?:^[ \t>\d.-]*|#+[ \t]*|<!--\s*|<(?:b|strong|h\d|summary)>|\*\*|__)[*_ \t]*"
    is_no_code = r"(?![a-z]|_[a-z]|\s*[=\[]|[(.][a-z])"
    return re.compile(rf"{opens}(?:{words}){is_no_code}|\b(?:{words})[*_]*[ \t]*:", re.I | re.M)


_RUBRIC_LABEL, _ANY_LABEL = _label(_RUBRIC), _label(f"{_RUBRIC}|{_MODEL}")


def label_for_markers(cell: Any) -> str | None:
    """Return the line that announces a rubric or a model answer in a cell, if there is one."""
    if FOR_STUDENTS in cell.metadata.get("tags", []):
        return None
    return next((line.strip() for line in cell.source.split("\n") if _ANY_LABEL.search(line)), None)


def without_rubric(source: str, is_code: bool) -> str:
    """Cut text at its rubric. In code, remove each comment that holds one, to its last line."""
    if not is_code:
        return _RUBRIC_LABEL.split(source)[0]
    kept, is_in_rubric = [], False
    for line in source.split("\n"):
        code, hash_sign, _ = line.partition("#")
        is_in_rubric &= bool(hash_sign) and not code.strip()
        if found := _RUBRIC_LABEL.search(line):
            if not hash_sign or found.end() <= len(code):
                raise ValueError(f"`{line.strip()}` looks like a rubric: put it in a comment")
            is_in_rubric = True
        if not is_in_rubric or code.strip():
            kept.append(code.rstrip() if is_in_rubric else line)
    return "\n".join(kept)


def drop_unused_pictures(cell: Any) -> None:
    """Remove the attachments that a cell's text no longer shows."""
    pictures = cell.pop("attachments", {})
    spellings = {name: (name, quote(name)) for name in pictures}
    used = [
        n for n, ways in spellings.items() if any(f"attachment:{w}" in cell.source for w in ways)
    ]
    if used:
        cell["attachments"] = {name: pictures[name] for name in used}


def is_for_markers(path: Path, markers: Markers) -> bool:
    """Whether a file beside a master is a rubric, or a copy of a master in another format."""
    if re.search(f"{_RUBRIC}|{_MODEL}", path.stem, re.IGNORECASE):
        return True
    content = path.read_bytes() if path.suffix.lower() in _TEXT_FILES else b""
    pairs = (markers.solution, markers.hidden_tests, markers.mark_scheme)
    return any(begin.encode() in content for begin, _ in pairs)
