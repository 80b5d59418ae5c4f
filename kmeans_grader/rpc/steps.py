"""How the grader tells a student's process to run a cell."""

import ast
from collections.abc import Callable
from enum import IntEnum
from typing import NamedTuple

from kmeans_grader import syntax


class Extent(IntEnum):
    """How much of a cell is run. Each time a cell dies, it moves one step down."""

    WHOLE = 0
    # Also assignments that call none of the student's functions, such as `rng = default_rng()`.
    SETTINGS_AND_DEFINITIONS = 1
    DEFINITIONS = 2
    NOTHING = 3

    def covers(self, statement: ast.stmt, is_own_function: Callable[[str], bool]) -> bool:
        if self in (Extent.WHOLE, Extent.NOTHING):
            return self is Extent.WHOLE
        if isinstance(statement, (*syntax.IMPORTS, *syntax.DEFINITIONS, ast.Pass)):
            return True
        if isinstance(statement, syntax.ASSIGNMENTS):
            if isinstance(statement.value, ast.Lambda | ast.Constant):
                return True
            evaluated: list[ast.stmt] = [statement]
            inner = []
        elif isinstance(statement, ast.If):
            evaluated, inner = [ast.Expr(statement.test)], statement.body + statement.orelse
        elif isinstance(statement, ast.Try):
            blocks = [statement.body, statement.orelse, statement.finalbody]
            blocks += [handler.body for handler in statement.handlers]
            evaluated, inner = [], [line for block in blocks for line in block]
        else:
            return False
        return (
            self is Extent.SETTINGS_AND_DEFINITIONS
            and not any(map(is_own_function, syntax.mentioned(evaluated)))
            and all(self.covers(line, is_own_function) for line in inner)
        )


class Step(NamedTuple):
    source: str
    extent: int
    # A cell of the release, not one that the student added.
    is_released: bool
    # Functions that it defines only as a stub, or in an older version than a cell above.
    outdated: list[str]
    # The id of a test cell. The names are remembered as they stand before it.
    test: str | None
    # Whether the source includes the hidden tests.
    is_hidden: bool
    # Whether anyone will see its figures.
    is_shown: bool
