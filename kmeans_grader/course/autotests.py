"""Writing a master's `AUTOTEST` lines out as tests, with nbgrader's own preprocessor."""

import logging
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any
from unittest.mock import patch

import nbgrader
from nbgrader.preprocessors import InstantiateTests
from traitlets.config import Config

_USUAL_TEMPLATES = Path(nbgrader.__file__).parent / "docs/source/user_guide/autotests.yml"


def instantiate(notebook: Any, folder: Path, config: Config, log: logging.Logger) -> Any:
    """Return the notebook with its tests written out. This runs its solutions in a kernel."""
    preprocessor = InstantiateTests(config=config, log=log)
    line = re.compile(rf"(?m)^\s*#.*{re.escape(preprocessor.autotest_delimiter)}")
    if not any(cell.cell_type == "code" and line.search(cell.source) for cell in notebook.cells):
        return notebook
    root, name = Path(config.CourseDirectory.get("root", ".")), preprocessor.autotest_filename
    places = (path for path in (folder / name, root / name) if path.is_file())
    preprocessor.autotest_filename = str(next(places, _USUAL_TEMPLATES))
    # In a copy, so that files which the solutions write do not end up in the release.
    with tempfile.TemporaryDirectory() as copy, patch.dict(os.environ, PYTHONPATH=str(root)):
        shutil.copytree(folder, copy, dirs_exist_ok=True)
        return preprocessor.preprocess(notebook, {"metadata": {"path": copy}})[0]
