"""Noticing that an answer fails only because the grader's machine differs from the student's."""

import ast
import platform
import re
import subprocess
import sys
from contextlib import suppress

from kmeans_grader import syntax
from kmeans_grader.contract import Stopped
from kmeans_grader.course.testplan import Test
from kmeans_grader.grading.dependencies import usage, with_dependencies
from kmeans_grader.grading.execution import Execution
from kmeans_grader.student_process.library import exists
from kmeans_grader.submission.repair import Cell

_NEWEST_PYTHON = "py314"


def missing_here(test: Test, execution: Execution, private_packages: list[str]) -> str | None:
    """Return what the student's code for a test uses and this machine lacks, if anything."""
    answers = [cell for cell in execution.cells if usage(cell.source).sets & set(test.fetched)]
    used = with_dependencies(answers, execution.cells)
    needs = set(test.fetched).union(*(usage(cell.source).reads for cell in used))
    for cell in execution.cells:
        if cell.is_own and syntax.statements(cell.source) is None:
            defined = re.findall(r"(?m)^(?:def |class )?(\w+) *[(\[:=]", cell.source)
            if needs.intersection(defined) and _is_newer_python(cell.source):
                return f"It is written for a newer Python than {platform.python_version()}."
    seen = "".join(cell.saved.text for cell in execution.notebook.cells)
    names = [
        name
        for name in sorted(_library_names(used))
        if name.partition(".")[0] not in private_packages
        # The student saw the same error, so it is a slip of theirs.
        and not re.search(rf"(?:attribute|named|name) '(?:{name.replace('.', '|')})'", seen)
    ]
    if not names:
        return None
    session = execution.session()
    with suppress(Exception, Stopped), session.meter.allowing(execution.plan.limits.cell_seconds):
        found = session.peer.call(exists, names)
        absent = [name for name, is_found in zip(names, found, strict=True) if is_found is False]
        return f"It uses `{absent[0]}`, which the grader's machine lacks." if absent else None
    execution.discard_session()
    return None


def _library_names(cells: list[Cell]) -> set[str]:
    """Return the dotted names of all that the student's own cells take from modules."""
    modules = {}
    for node in (node for cell in cells for top in cell.statements for node in ast.walk(top)):
        for alias in node.names if isinstance(node, syntax.IMPORTS) else []:
            above = getattr(node, "module", None)
            (name,) = syntax.bound([alias])
            modules[name] = (
                f"{above}.{alias.name}" if above else alias.name if alias.asname else name
            )
    names = set()
    for node in (node for c in cells if c.is_own for top in c.statements for node in ast.walk(top)):
        path: list[str] = []
        while isinstance(node, ast.Attribute):
            path, node = [node.attr, *path], node.value
        if isinstance(node, ast.Name) and node.id in modules:
            names.add(".".join([modules[node.id], *path[:2]]))
    # An import in an answer fails that answer, whether or not it is used.
    for function in (f for c in cells if c.is_own for f in syntax.functions(c.source).values()):
        names |= syntax.imported([function])
    return names


def _is_newer_python(source: str) -> bool:
    """Whether code that this Python cannot parse is valid in the newest."""
    # ruff reports syntax errors whichever rule is selected.
    options = ["--isolated", "--no-cache", "--select=E902", f"--target-version={_NEWEST_PYTHON}"]
    command = [sys.executable, "-P", "-m", "ruff", "check", *options, "-"]
    code = syntax.without_magics(source).encode()
    return subprocess.run(command, input=code, capture_output=True).returncode == 0
