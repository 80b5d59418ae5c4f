"""What a cell can change, other than names, that decides what a function returns."""

import os
import random
import warnings
from contextlib import suppress

import numpy as np


def seed_global_generators() -> None:
    """The same code must get the same marks, even if it draws from a global generator."""
    random.seed(0)
    np.random.seed(0)


class ProcessState:
    """Taken at a test's cell, so that neither later cells nor earlier tests bear on that test."""

    def __init__(self) -> None:
        self._on_float_errors, self._warning_filters = np.geterr(), list(warnings.filters)
        self._folder = "."
        with suppress(OSError):
            self._folder = os.getcwd()

    def restore(self) -> None:
        seed_global_generators()
        np.seterr(**self._on_float_errors)
        # Resetting also makes Python forget which warnings it has shown.
        warnings.resetwarnings()
        warnings.filters = list(self._warning_filters)
        with suppress(OSError):
            os.chdir(self._folder)
