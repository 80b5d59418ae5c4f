"""A Jupyter server extension, for the parts of Formgrader that no setting reaches."""

import asyncio
import html
import json
import textwrap
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from nbconvert.preprocessors import Preprocessor
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseApiHandler, check_notebook_dir
from tornado import web

from kmeans_grader.bridge import (
    Autograde,
    GenerateAssignment,
    GenerateFeedback,
    Handover,
    run_command,
)
from kmeans_grader.course.folder import gradebook_id, student_name
from kmeans_grader.store import records
from kmeans_grader.store.gradebook import find_alembic

_DIALOG_WIDTH = 76


class _Button(BaseApiHandler):
    """Stock buttons take an id for a pattern, need a notebook in place, and show tracebacks."""

    def initialize(self, step: type[Handover], stock: Any) -> None:
        self.step, self.stock = step, stock

    @web.authenticated
    @check_notebook_dir
    async def post(self, assignment: str, *student: str) -> None:
        config, directory, name = self.api.config, self.coursedir, self.step.__name__
        if config[name].get("exporter_class") != f"{self.step.__module__}.{name}":
            # Another course, which does not use this grader.
            return self.stock.post(self, assignment, *student)
        who = student[0] if student else "*"
        words = self.step.words(who, force=True)
        succeeded, said = await asyncio.to_thread(
            run_command, words, [assignment], config, directory
        )
        if succeeded and self.step is Autograde:
            # The command sums up the whole class, but the button is about one student.
            place = (directory.autograded_directory, gradebook_id(student_name(who)), assignment)
            if record := records.read(Path(directory.format_path(*place))):
                succeeded = not record.held
                said = "\n".join(record.notes) if succeeded else f"Held: {record.held}"
        log = "\n".join(textwrap.fill(line, _DIALOG_WIDTH) for line in said.splitlines())
        self.write(json.dumps({"success": succeeded, "log": log}))


class _SpellOutMarkup(web.RequestHandler):
    """Formgrader links to any folder in submitted/, and its pages print their address as it is."""

    def get(self) -> None:
        self.redirect(quote(gradebook_id(unquote(self.request.path))))


def _load_jupyter_server_extension(server: Any) -> None:
    find_alembic()
    steps = {
        apihandlers.AssignHandler: GenerateAssignment,
        apihandlers.AutogradeHandler: Autograde,
        apihandlers.GenerateAllFeedbackHandler: GenerateFeedback,
        apihandlers.GenerateFeedbackHandler: GenerateFeedback,
    }
    base = server.base_url.rstrip("/")
    buttons = [
        (base + route, _Button, {"step": steps[stock], "stock": stock})
        for route, stock in apihandlers.default_handlers
        if stock in steps
    ]
    markup = r'/formgrader/(?!api/).*(?:[<>"\\]|%(?:3[CEce]|22|5[Cc])).*'
    # Extensions load in alphabetical order, and the first route that fits is taken.
    server.web_app.add_handlers(".*$", [*buttons, (base + markup, _SpellOutMarkup)])


class EscapeNames(Preprocessor):
    """Formgrader's marking page prints a student's names as they are."""

    def preprocess(self, nb: Any, resources: Any) -> tuple[Any, Any]:
        for key in ("student", "first_name", "last_name", "notebook_path"):
            if isinstance(resources.get(key), str):
                resources[key] = html.escape(resources[key])
        return nb, resources
