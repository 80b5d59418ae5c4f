"""Feedback pages in one zip, under the names that Canvas or Moodle takes back."""

import io
import json
import zipfile

from kmeans_grader.course.folder import Assignment
from kmeans_grader.lms import file_names
from kmeans_grader.store.origins import CANVAS, MOODLE, PLAIN, Origin


def build(assignment: Assignment, students: dict[str, Origin]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for student, origin in students.items():
            for name, content in _files(assignment, student, origin).items():
                archive.writestr(name, content)
    return buffer.getvalue()


def can_return(origin: Origin, system: str) -> bool:
    """Whether the system takes feedback for this work. Canvas only does in reply to an upload."""
    return system == PLAIN or (
        origin.system == system and (system == MOODLE or bool(origin.attachments))
    )


def _files(assignment: Assignment, student: str, origin: Origin) -> dict[str, str]:
    folder = assignment.course.folder("feedback", assignment.name, student)
    pages = {
        master.name: (folder / f"{master.name}.html").read_text(encoding="utf-8")
        for master in assignment.masters
    }
    if origin.system == CANVAS:
        attachment = min(origin.attachments, key=lambda name: not name.endswith(".ipynb"))
        return {file_names.for_canvas(attachment): _as_notebook(list(pages.values()))}
    if origin.system == MOODLE:
        return {
            file_names.for_moodle(origin.name, origin.key, f"{name}_feedback.html"): page
            for name, page in pages.items()
        }
    return {f"{student}/{name}.html": page for name, page in pages.items()}


def _as_notebook(pages: list[str]) -> str:
    """Wrap a page in a notebook, since Canvas names it after the student's own upload."""
    outputs = [
        {"output_type": "display_data", "metadata": {}, "data": {"text/html": page}}
        for page in pages
    ]
    cell = {
        "cell_type": "code",
        "id": "feedback",
        "metadata": {"editable": False},
        "source": "# Your feedback is below. Running this cell would clear it.",
        "execution_count": None,
        "outputs": outputs,
    }
    # Without a kernel, JupyterLab asks for one before it shows anything.
    about = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    return json.dumps({"nbformat": 4, "nbformat_minor": 5, "metadata": about, "cells": [cell]})
