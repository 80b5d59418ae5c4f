"""An instructor's notebook from `source/`, and the student version that nbgrader makes of it."""

import copy
import logging
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat
from nbgrader import preprocessors, utils
from nbgrader.nbgraderformat import MetadataValidator
from traitlets.config import Config

from kmeans_grader import syntax
from kmeans_grader.course.markers import Markers
from kmeans_grader.errors import CourseError

_RUBRIC = re.compile(r"[#*_= ]*(?:Rubric|BEGIN MARK SCHEME)")
_QUIET = logging.getLogger("kmeans_grader.quiet")
_QUIET.disabled = True


@dataclass(frozen=True, eq=False)
class Slot:
    """One cell of the release, with what the master holds in its place."""

    cell: Any
    master_source: str

    @cached_property
    def grade_id(self) -> str | None:
        return self.cell.metadata.get("nbgrader", {}).get("grade_id")

    @cached_property
    def source(self) -> str:
        return self.cell.source

    @cached_property
    def is_code(self) -> bool:
        return self.cell.cell_type == "code"

    @cached_property
    def is_answer(self) -> bool:
        return utils.is_solution(self.cell)

    @cached_property
    def is_scored(self) -> bool:
        return utils.is_grade(self.cell) or utils.is_task(self.cell)

    @cached_property
    def is_test(self) -> bool:
        return self.is_scored and self.is_code and not self.is_answer

    @cached_property
    def is_locked(self) -> bool:
        return utils.is_locked(self.cell)

    @cached_property
    def is_illustration(self) -> bool:
        return "illustration" in self.cell.metadata.get("tags", [])

    @cached_property
    def points(self) -> float:
        return float(self.cell.metadata.nbgrader.points) if self.is_scored else 0.0

    @cached_property
    def functions(self) -> list[str]:
        """The functions that the worked solution defines here."""
        if not (self.is_answer and self.is_code):
            return []
        return list(syntax.functions(self.master_source))


class Master:
    def __init__(self, path: Path, config: Config) -> None:
        self.name = path.stem
        self.label = "/".join(path.parts[-3:])
        self.markers = Markers(config)
        try:
            notebook = nbformat.read(path, as_version=4)
            notebook = _apply(notebook, config, "IncludeHeaderFooter")
            self._refuse_faults(notebook)
            MetadataValidator().validate_nb(notebook)
            sources = [cell.source for cell in notebook.cells]
            # The gradebook keeps cells with their hidden tests, as stock nbgrader does.
            self.for_gradebook = _apply(
                notebook, config, "LockCells", "ClearSolutions", "ClearOutput", "ComputeChecksums"
            )
            self.release = _apply(
                copy.deepcopy(self.for_gradebook),
                config,
                *("ClearHiddenTests", "ClearMarkScheme", "ComputeChecksums"),
            )
        except CourseError:
            raise
        except Exception as error:
            reason = str(error).strip().partition("\n")[0]
            raise CourseError(f"{self.label} cannot be used: {reason}") from None
        self.slots = [Slot(*pair) for pair in zip(self.release.cells, sources, strict=True)]

    @cached_property
    def functions(self) -> list[str]:
        return list(dict.fromkeys(name for slot in self.slots for name in slot.functions))

    @cached_property
    def exercises(self) -> dict[str, list[Slot]]:
        """The scored cells, grouped under the answer whose id ends their own."""
        answers = [slot.grade_id for slot in self.slots if slot.is_answer]
        groups = defaultdict(list)
        for slot in self.slots:
            if slot.is_scored:
                own = str(slot.grade_id)
                named = [name for name in answers if slot.is_test and own.endswith(f"-{name}")]
                groups[max(map(str, named), key=len, default=own)].append(slot)
        return dict(groups)

    def worked_solutions(self) -> Any:
        """The release with its answers filled in. Hidden tests and rubrics stay out."""
        notebook = copy.deepcopy(self.release)
        begin, end = self.markers.solution
        for cell, slot in zip(notebook.cells, self.slots, strict=True):
            if slot.is_answer:
                text = slot.master_source if slot.is_code else _RUBRIC.split(slot.master_source)[0]
                lines = [line for line in text.split("\n") if begin not in line and end not in line]
                cell.source = "\n".join(lines).strip()
        return notebook

    def _refuse_faults(self, notebook: Any) -> None:
        for number, cell in enumerate(notebook.cells, start=1):
            is_code = cell.cell_type == "code"
            fault = self.markers.fault(cell.source, is_code)
            if is_code and utils.is_grade(cell) and not utils.is_solution(cell):
                if "### AUTOTEST" in cell.source or "### HASHED AUTOTEST" in cell.source:
                    fault = "write AUTOTEST lines out as tests (`nbgrader instantiate_tests`)"
                elif syntax.statements(cell.source) is None:
                    fault = "this test cell is not valid Python"
            if fault:
                raise CourseError(f"{self.label}, cell {number}: {fault}.")


def _apply(notebook: Any, config: Config, *steps: str) -> Any:
    for step in steps:
        preprocessor = getattr(preprocessors, step)(config=config, log=_QUIET)
        notebook, _ = preprocessor.preprocess(notebook, {})
    return notebook
