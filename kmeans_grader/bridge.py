"""Where stock nbgrader and Formgrader reach this grader. `nbgrader_config.py` names the classes."""

import csv
import html
import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbconvert.preprocessors import Preprocessor
from nbgrader import api
from nbgrader.converters import NbGraderException
from nbgrader.plugins import ExportPlugin

from kmeans_grader.course import Course, gradebook_id
from kmeans_grader.settings import Settings
from kmeans_grader.spreadsheets import as_text
from kmeans_grader.standing import HELD, standings

_PASSED_ON = ("LateSubmissionPlugin", "Limits")


def _overrides(config: Any, directory: Any) -> str:
    """Settings from nbgrader's own command line must reach the grader too."""
    sections = {name: dict(config[name]) for name in _PASSED_ON if name in config}
    sections["CourseDirectory"] = directory.trait_values(config=True)
    return json.dumps(sections)


class _Handover(NotebookExporter):
    """A converter makes its exporter before it reads any file, so this can take its work over."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        converter: Any = self.parent
        directory = converter.coursedir
        pattern = directory.assignment_id
        if pattern == "*":
            assignments = []
        else:
            folders = map(converter.init_single_notebook_resources, self._notebooks(converter))
            assignments = sorted({found["nbgrader"]["assignment"] for found in folders})
        # A process of its own: Formgrader's server must neither fork nor keep old tests in memory.
        command = [sys.executable, "-P", "-m", "kmeans_grader", *self.arguments(converter)]
        command += ["--settings", _overrides(converter.config, directory), "--", *assignments]
        done = subprocess.run(command, cwd=directory.root, capture_output=True, text=True)
        if done.returncode:
            converter.log.error("%s", done.stderr.strip())
            raise NbGraderException(done.stderr.strip())
        converter.log.info("%s", done.stdout.strip())
        converter.assignments = {}

    def arguments(self, converter: Any) -> list[str]:
        raise NotImplementedError

    @staticmethod
    def _notebooks(converter: Any) -> list[str]:
        return [notebooks[0] for notebooks in converter.assignments.values()]


class Autograde(_Handover):
    def arguments(self, converter: Any) -> list[str]:
        force = ["--force"] if converter.force else []
        return ["grade", f"--student={converter.coursedir.student_id}", *force]


class GenerateFeedback(_Handover):
    def arguments(self, converter: Any) -> list[str]:
        return ["grade", "--feedback-only"]


class GenerateAssignment(_Handover):
    def arguments(self, converter: Any) -> list[str]:
        return ["release"]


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
