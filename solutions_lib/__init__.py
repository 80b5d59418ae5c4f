"""Reference functions, hidden cases and the catalogue of mistakes."""

from solutions_lib.grading import grade

__all__ = ["grade"]
