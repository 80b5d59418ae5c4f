"""A case is one way to call an answer; an outcome is what came of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Final

RNG: Final = "<a seeded generator>"
AX: Final = "<empty axes>"

Function = Callable[..., Any]
Judge = Callable[["Case", Any, Any], None]


class Complaint(Exception):
    """What a judge raises. `kind` is the same for every answer with the same fault."""

    def __init__(self, kind: str, text: str, *, conclusive: bool = False) -> None:
        super().__init__(text)
        self.kind = kind
        self.text = text
        # The kind alone identifies the fault, whatever values the answer returned.
        self.conclusive = conclusive


def by_properties(judge: Judge) -> Judge:
    """Mark a judge that needs no expected value: it is handed None in its place."""
    vars(judge)["by_properties"] = True
    return judge


@dataclass(frozen=True, eq=False)
class Case:
    name: str
    # Passed by position, so students may rename parameters. RNG and AX are made on the spot.
    args: dict[str, Any]
    weight: float = 1
    # Feedback gives a secret case's name and nothing else.
    secret: bool = True
    # Replaces the exercise's judge. It is called as judge(case, expected, received).
    judge: Judge | None = None
    # The built-in exception that a right answer raises.
    raises: str | None = None
    # Call this many times; the judge receives the list of results.
    repeats: int | None = None
    seed: int = 0
    # Functions to replace by a list of results, one per call. The calls are counted.
    script: dict[str, list[Any]] = field(default_factory=dict)
    # The most bytes that the answer may have allocated at once.
    memory_limit: int | None = None
    # Other values for some arguments. What the answer needs with those is added to that limit.
    memory_baseline: dict[str, Any] = field(default_factory=dict)
    # A call is stopped after this long: many times what the slowest right answer needs.
    seconds: float = 5
    # A slow example that hidden cases repeat on other data. Grading runs it only to explain a loss.
    has_twin: bool = False
    # The arguments after `args`, with the defaults that the notebook's `def` line gives them.
    # Each is left out of the call, unless the answer's own `def` has no default for it.
    defaults: dict[str, Any] = field(default_factory=dict)

    def takes(self, placeholder: str) -> bool:
        return any(isinstance(value, str) and value == placeholder for value in self.args.values())


@dataclass(frozen=True, eq=False)
class Outcome:
    # For a case that takes AX, the description of the axes.
    value: Any = None
    # The exception's class and its bases, by name.
    error: list[str] = field(default_factory=list)
    message: str = ""
    line: str = ""
    printed: str = ""
    changed: list[str] = field(default_factory=list)
    library_calls: list[str] = field(default_factory=list)
    calls: dict[str, int] = field(default_factory=dict)
    repeatable: bool = True
    peak_memory: int = 0
    baseline_memory: int = 0
