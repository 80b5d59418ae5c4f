"""Where stock nbgrader and Formgrader reach this grader.

`nbgrader_config.py` names the classes. Jupyter loads this module as a server extension, for the
parts of Formgrader that no setting reaches.
"""

import asyncio
import csv
import html
import json
import os
import subprocess
import sys
import sysconfig
import textwrap
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbgrader import api
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin
from nbgrader.server_extensions.formgrader import apihandlers
from nbgrader.server_extensions.formgrader.base import BaseApiHandler, check_notebook_dir
from tornado import web

from kmeans_grader import records
from kmeans_grader.course import Course, gradebook_id, student_name
from kmeans_grader.settings import Settings
from kmeans_grader.spreadsheets import as_text
from kmeans_grader.standing import HELD, standings

_PASSED_ON = ("LateSubmissionPlugin", "Limits")
_DIALOG_WIDTH = 76


def _overrides(config: Any, directory: Any) -> str:
    """Settings from nbgrader's own command line must reach the grader too."""
    sections = {name: dict(config[name]) for name in _PASSED_ON if name in config}
    sections["CourseDirectory"] = directory.trait_values(config=True)
    return json.dumps(sections)


def _run(words: list[str], assignments: list[str], config: Any, directory: Any) -> tuple[bool, str]:
    """Whether a `kmeans-course` command succeeded, and what it said."""
    # A process of its own: Formgrader's server must neither fork nor keep old tests in memory.
    command = [sys.executable, "-P", "-m", "kmeans_grader", *words]
    command += ["--settings", _overrides(config, directory), "--", *assignments]
    done = subprocess.run(command, cwd=directory.root, capture_output=True, text=True)
    return not done.returncode, (done.stderr if done.returncode else done.stdout).strip()


class _Handover(NotebookExporter):
    """A converter makes its exporter before it reads any file, so this can take its work over."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        directory = converter.coursedir
        notebooks = [found[0] for found in converter.assignments.values()]
        places = map(converter.init_single_notebook_resources, notebooks)
        names = sorted({place["nbgrader"]["assignment"] for place in places})
        assignments = [] if directory.assignment_id == "*" else names
        words = self.words(directory.student_id, converter.force)
        succeeded, said = _run(words, assignments, converter.config, directory)
        if not succeeded:
            converter.log.error("%s", said)
            raise NbGraderException(said)
        converter.log.info("%s", said)
        converter.assignments = {}

    @staticmethod
    def words(student: str, force: bool) -> list[str]:
        raise NotImplementedError


class Autograde(_Handover):
    @staticmethod
    def words(student: str, force: bool) -> list[str]:
        return ["grade", f"--student={student}", *["--force"] * force]


class GenerateFeedback(_Handover):
    @staticmethod
    def words(student: str, force: bool) -> list[str]:
        return ["grade", "--feedback-only"]


class GenerateAssignment(_Handover):
    @staticmethod
    def words(student: str, force: bool) -> list[str]:
        return ["release"]


class _Button(BaseApiHandler):
    """Stock buttons take an id for a pattern, need a notebook in place, and show tracebacks."""

    def initialize(self, step: type[_Handover], stock: Any) -> None:
        self.step, self.stock = step, stock

    @web.authenticated
    @check_notebook_dir
    async def post(self, assignment: str, *student: str) -> None:
        config, directory, name = self.api.config, self.coursedir, self.step.__name__
        if config[name].get("exporter_class") != f"{__name__}.{name}":
            # Another course, which does not use this grader.
            return self.stock.post(self, assignment, *student)
        who = student[0] if student else "*"
        words = self.step.words(who, force=True)
        succeeded, said = await asyncio.to_thread(_run, words, [assignment], config, directory)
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
    # Creating a gradebook runs a bare `alembic`, even where the environment is not activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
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


class Export(ExportPlugin):
    """The columns of stock `nbgrader export` and a status, with no score where there is none."""

    def export(self, gradebook: api.Gradebook) -> None:
        directory = self.parent.coursedir
        course = Course(Settings(Path(directory.root), _overrides(self.config, directory)))
        people = {student.id: student for student in gradebook.students}
        rows = []
        for stored in gradebook.assignments:
            wanted = not self.assignment or stored.name in map(str, self.assignment)
            if not wanted or stored.name not in course.assignment_names():
                continue
            times = {
                submission.student_id: submission.timestamp for submission in stored.submissions
            }
            for one in standings(gradebook, course.assignment(stored.name)):
                if self.student and one.student not in map(str, self.student):
                    continue
                person = people.get(gradebook_id(one.student))
                texts = [getattr(person, key, "") for key in ("last_name", "first_name", "email")]
                score, penalty = float(one.score or 0), float(one.penalty)
                scores = ["", "", ""] if one.status == HELD else [score + penalty, penalty, score]
                rows.append([
                    stored.name, stored.duedate, times.get(gradebook_id(one.student)),
                    *(as_text(text or "") for text in [one.student, *texts]),
                    *scores, stored.max_score, one.status,
                ])  # fmt: skip
        with open(self.to or "grades.csv", "w", encoding="utf-8", newline="") as file:
            csv.writer(file, lineterminator="\n").writerows([_EXPORT_COLUMNS, *rows])
        self.log.info("Exported %d rows to %s", len(rows), self.to or "grades.csv")


_EXPORT_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "status"),
]
