"""One self-contained page per student: the marks and diagnoses, then the notebook."""

import functools
import json
import re
from pathlib import Path
from typing import Any

import pygments
from markupsafe import Markup
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from kmeans_grader import markup
from kmeans_grader.course.folder import Assignment
from kmeans_grader.files import digest, write_atomically
from kmeans_grader.grading.sanitising import MARKER_ONLY
from kmeans_grader.pages.templating import templates
from kmeans_grader.store.status import MISSING, Status
from kmeans_grader.submission.intake import EXCHANGE_FILES

_LEXER, _FORMATTER = PythonLexer(), HtmlFormatter(nowrap=True, style="sas")
_SYNTAX_COLOURS = Markup("\n".join(_FORMATTER.get_token_style_defs(".code")))
_LONGEST_HIGHLIGHTED = 20_000
_COLOUR_CODES = re.compile(r"\x1b\[[\d;]*[A-Za-z]")


def publish(assignment: Assignment, status: Status) -> None:
    """Write the student's pages, unless they already show this status."""
    graded = assignment.course.folder("autograded", assignment.name, status.student)
    folder = assignment.course.folder("feedback", assignment.name, status.student)
    opening = f"<!DOCTYPE html>\n<!-- {digest(repr(status))} -->\n".encode()
    for master in assignment.masters:
        path = folder / f"{master.name}.html"
        if status.state == MISSING:
            # It would describe a submission that has been withdrawn.
            path.unlink(missing_ok=True)
            continue
        if _starts_with(path, opening):
            continue
        for name in EXCHANGE_FILES:
            if (graded / name).exists():
                write_atomically(folder / name, (graded / name).read_bytes())
        # Only a notebook that this grader wrote is known to hold no hidden test.
        cells = _cells(graded / f"{master.name}.ipynb") if status.fingerprint else []
        page = templates.get_template("feedback.html").render(
            assignment=assignment,
            status=status,
            exercises=[mark for mark in status.exercises if mark.notebook == master.name],
            cells=cells,
            syntax_colours=_SYNTAX_COLOURS,
        )
        write_atomically(path, opening + page.encode())


def _starts_with(path: Path, opening: bytes) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(opening)) == opening
    except FileNotFoundError:
        return False


def _cells(path: Path) -> list[dict[str, Any]]:
    cells = json.loads(path.read_bytes())["cells"] if path.exists() else []
    return [_cell(cell) for cell in cells if MARKER_ONLY not in cell["metadata"].get("tags", [])]


def _cell(cell: dict[str, Any]) -> dict[str, Any]:
    source, grading = "".join(cell["source"]), cell["metadata"].get("nbgrader", {})
    shown = {"is_answer": grading.get("solution", False), "id": grading.get("grade_id")}
    if cell["cell_type"] == "code":
        return {**shown, "code": _highlight(source), "outputs": list(map(_output, cell["outputs"]))}
    if "attachments" in cell or len(source) > _LONGEST_HIGHLIGHTED:
        return {**shown, "text": Markup(markup.render(source, cell.get("attachments")))}
    return {**shown, "text": _render_short(source)}


# Most cells are the same for the whole class.
@functools.lru_cache(maxsize=512)
def _render_short(source: str) -> Markup:
    return Markup(markup.render(source))


@functools.lru_cache(maxsize=512)
def _highlight(source: str) -> str:
    if len(source) > _LONGEST_HIGHLIGHTED:
        return source
    return Markup(pygments.highlight(source, _LEXER, _FORMATTER))


def _output(output: dict[str, Any]) -> dict[str, Any]:
    data = {kind: "".join(content) for kind, content in output.get("data", {}).items()}
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return {"image": f"data:{kind};base64,{data[kind]}", "alt": data.get("text/plain", "")}
    if "text/html" in data:
        return {"html": Markup(markup.clean(data["text/html"]))}
    text = "\n".join(output.get("traceback", [])) or "".join(output.get("text", ""))
    text = _COLOUR_CODES.sub("", text or data.get("text/plain", ""))
    return {"plain": text, "is_error": "traceback" in output}
