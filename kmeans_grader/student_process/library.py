"""Asking what is installed, from inside the confinement, where importing is safe."""

import importlib
from typing import Any


def exists(dotted_names: list[str]) -> list[bool]:
    """Whether each of these modules, or things in modules, is to be had in this process."""

    def find(name: str) -> Any:
        above, _, last = name.rpartition(".")
        try:
            return getattr(find(above), last) if above else importlib.import_module(name)
        except AttributeError:
            return importlib.import_module(name)

    def is_found(name: str) -> bool:
        try:
            find(name)
        except ImportError:
            return False
        return True

    return list(map(is_found, dotted_names))
