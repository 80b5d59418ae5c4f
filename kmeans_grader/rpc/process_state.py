"""What decides a function's result besides names: chance, settings and the modules it can find."""

import os
import random
import sys
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from types import ModuleType
from typing import Any
from unittest.mock import patch

import numpy as np

_entropy = random.Random()


def reseed(seed: int) -> None:
    """Seed the global generators, and what `fixed_chance` seeds new ones from."""
    random.seed(seed)
    np.random.seed(seed)
    _entropy.seed(f"entropy {seed}")


@contextmanager
def fixed_chance() -> Iterator[None]:
    """Make unseeded generators follow `reseed`, so that the same code gets the same marks."""
    usual = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        usual(self, _entropy.getrandbits(128) if a is None else a, version)

    with (
        patch.object(os, "urandom", _entropy.randbytes),
        patch.object(random, "_urandom", _entropy.randbytes),
        patch.object(random, "seed", seed.__get__(random.seed.__self__)),  # type: ignore[attr-defined]
        patch.object(random.Random, "seed", seed),
    ):
        yield


def import_from(folder: str, files: Iterable[str]) -> dict[str, ModuleType]:
    """Put `folder` where Jupyter does: after the standard library, before installed packages.

    Loaded modules that one of `files` should replace are forgotten, and returned.
    """
    installed = [n for n, path in enumerate(sys.path) if path.endswith("-packages")]
    sys.path.insert(min(installed, default=0), folder)
    local = {name.removesuffix(".py").removesuffix("/__init__") for name in files}
    local -= sys.stdlib_module_names
    replaced = [name for name in sys.modules if name.partition(".")[0] in local] if local else []
    return {name: sys.modules.pop(name) for name in replaced}


class ProcessState:
    """The settings at a test's cell, so that neither later cells nor earlier tests bear on it."""

    def __init__(self) -> None:
        self._on_float_errors, self._warning_filters = np.geterr(), list(warnings.filters)
        self._folder = "."
        with suppress(OSError):
            self._folder = os.getcwd()

    def restore(self) -> None:
        reseed(0)
        np.seterr(**self._on_float_errors)
        # Resetting also makes Python forget which warnings it has shown.
        warnings.resetwarnings()
        warnings.filters = list(self._warning_filters)
        with suppress(OSError):
            os.chdir(self._folder)
