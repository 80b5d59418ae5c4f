"""What the course knows about one exercise, and how to find it by name."""

import ast
import importlib
import inspect
import pkgutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

from kmeans_course.checking import storage
from kmeans_course.checking.calling import observe
from kmeans_course.checking.cases import Case, Function, Judge, Outcome
from kmeans_course.checking.diagnosis import Example, KnownMistake, Symptom, assess
from kmeans_course.checking.values import same_values
from solutions_lib import exercises
from solutions_lib.corners import corner_cases
from solutions_lib.sentences import PATTERNS


@dataclass(eq=False)
class Exercise:
    reference: Function
    hints: list[str]
    # Students see these. The first is also the one on which forbidden calls are noticed.
    examples: list[Case]
    # These decide the mark.
    cases: list[Case]
    judge: Judge = same_values
    # Starts of the dotted names that an answer may call, such as a given function's.
    may_call: list[str] = field(default_factory=list)
    picture: Function | None = None
    # Whether to add the examples and cases of `corners.py`.
    has_corners: bool = False
    mistakes: dict[str, Function] = field(default_factory=dict, init=False)
    # By a mistake's sentence: a pattern that an answer's code must hold to draw it.
    patterns: dict[str, str] = field(default_factory=dict, init=False)
    right_answers: list[Function] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        if self.has_corners:
            self.examples = self.examples + twinned(*corner_cases(self.reference, 0))
            self.cases = [*self.cases, *corner_cases(self.reference, 2, weight=0.25)]

    @property
    def name(self) -> str:
        return self.reference.__name__

    def mistake(self, sentence: str, code: str = "") -> Callable[[Function], Function]:
        """List a wrong answer with what a teaching assistant would say on seeing it.

        If other code can give the same results and make the sentence untrue, `code` is a regular
        expression that the answer's text must hold too.
        """

        def register(answer: Function) -> Function:
            self.mistakes[sentence] = answer
            self.patterns[sentence] = code or PATTERNS.get(sentence, "")
            return answer

        return register

    def right(self, answer: Function) -> Function:
        """List another way to be right."""
        self.right_answers.append(answer)
        return answer

    @cached_property
    def visible(self) -> list[Example]:
        return [self.with_expectation(case) for case in self.examples]

    @cached_property
    def hidden(self) -> list[Example]:
        """The cases, with the secret ones last."""
        ordered = sorted(self.cases, key=lambda case: case.secret)
        return [self.with_expectation(case) for case in ordered]

    def known_mistakes(self) -> list[KnownMistake]:
        """Return the mistakes. Their symptoms are worked out as they are read, and read once."""
        return [
            KnownMistake(
                sentence, map(partial(_symptom, answer), self.visible), self.patterns[sentence]
            )
            for sentence, answer in self.mistakes.items()
        ]

    @cached_property
    def released_mistakes(self) -> list[KnownMistake] | None:
        """The mistakes as `check` has them, which is quicker; None if they are out of date."""
        with suppress(FileNotFoundError):
            stored = storage.load(self.name)
            listed = (
                [one.case.name for one in stored.examples],
                [m.sentence for m in stored.mistakes],
            )
            if listed == ([case.name for case in self.examples], list(self.mistakes)):
                return stored.mistakes
        return None

    def as_student_code(self, answer: Function) -> str:
        """A listed answer as it would stand in a notebook."""
        (definition,) = ast.parse(inspect.getsource(answer)).body
        assert isinstance(definition, ast.FunctionDef)
        definition.name, definition.decorator_list = self.name, []
        for node in ast.walk(definition):
            if isinstance(node, ast.arg):
                node.annotation = None
            elif isinstance(node, ast.FunctionDef):
                node.returns = None
        return ast.unparse(definition)

    def with_expectation(self, case: Case, outcome: Outcome | None = None) -> Example:
        """Return `case` with the reference's outcome, which is worked out if it is not given."""
        example = Example(case, case.judge or self.judge, Outcome())
        if case.raises or not (example.has_expected_value or case.script):
            return example
        outcome = outcome or observe(self.reference, case)
        if outcome.error:
            raise RuntimeError(f"The reference {self.name} fails '{case.name}': {outcome.message}")
        value = outcome.value if example.has_expected_value else None
        return replace(example, expected=Outcome(value, calls=outcome.calls))


@cache
def _symptom(answer: Function, example: Example) -> Symptom | None:
    return assess(example, observe(answer, example.case)).symptom


def twinned(*examples: Case) -> list[Case]:
    """Mark examples as ones that the hidden cases repeat. `tools/mutate.py` tests the claim."""
    return [replace(example, has_twin=True) for example in examples]


@cache
def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(exercises.__path__)]


def find(name: str) -> Exercise:
    return importlib.import_module(f"{exercises.__name__}.{name}").exercise
