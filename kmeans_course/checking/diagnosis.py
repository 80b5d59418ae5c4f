"""Deciding whether an outcome is right, and which known mistake a wrong one shows."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from kmeans_course.checking.cases import AX, Case, Complaint, Judge, Outcome
from kmeans_course.checking.values import alike

# Course and library code that does no exercise's work.
HARMLESS = (
    "kmeans_course.checking",
    "kmeans_course.datasets",
    # It makes empty axes, and draws nothing.
    "kmeans_course.plots.panels",
    # The loaders only: make_blobs would do the work of make_clouds.
    "sklearn.datasets._base",
    "scipy.sparse._base.issparse",
    "scipy._lib._sparse.issparse",
)
NO_LIBRARIES = (
    "An answer that leaves the work to scikit-learn, SciPy or the course's own code earns nothing "
    "here: write it with NumPy, pandas or plain Python."
)
# A mistake's sentence, and the numbers of the examples on which an answer fails as it does.
Match = tuple[str, list[int]]
# An example's number, and the name of a change to its arguments.
Variant = tuple[int, str]


@dataclass(frozen=True, eq=False)
class Example:
    """A case with its judge and what the reference did with it."""

    case: Case
    judge: Judge
    expected: Outcome

    @property
    def has_expected_value(self) -> bool:
        return not hasattr(self.judge, "by_properties")


@dataclass(frozen=True, eq=False)
class Symptom:
    """How an answer failed one example: enough to recognise the same failure again."""

    kind: str
    value: Any = None

    @property
    def is_telling(self) -> bool:
        """Whether it holds a wrong result, which another mistake is unlikely to give too."""
        return self.kind not in ("error", "calls") and self.value is not None

    def matches(self, other: "Symptom | None") -> bool:
        return other is not None and self.kind == other.kind and alike(self.value, other.value)


@dataclass(frozen=True, eq=False)
class KnownMistake:
    sentence: str
    # One per visible example; None where the mistake does no harm.
    symptoms: Iterable[Symptom | None]
    # A pattern that the answer's code must hold, where the sentence speaks of particular code.
    code: str = ""
    # Further evidence, where few examples show the mistake.
    probes: dict[Variant, Symptom] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Step:
    """A quantity that a right answer may work out on its way."""

    name: str
    # One array for each visible example; None where that would be large.
    values: Sequence[Any]


@dataclass(frozen=True, eq=False)
class Finding:
    example: Example
    outcome: Outcome
    complaint: Complaint | None

    @property
    def symptom(self) -> Symptom | None:
        if self.complaint is None:
            return None
        kind = self.complaint.kind
        if kind == "error":
            # Which variable was never set is up to the student, and says nothing of the mistake.
            # The words for a division by zero change with Python's version.
            varies = {"UnboundLocalError", "ZeroDivisionError"}.intersection(self.outcome.error)
            return Symptom(kind, [self.outcome.error[0], "" if varies else self.outcome.message])
        if kind == "calls":
            return Symptom(kind, list(self.outcome.calls.values()))
        conclusive = self.complaint.conclusive or kind in ("changed", "memory")
        if conclusive or not self.example.has_expected_value:
            return Symptom(kind)
        return Symptom(kind, self.outcome.value)


def assess(example: Example, outcome: Outcome) -> Finding:
    try:
        _require_right(example, outcome)
    except Complaint as complaint:
        return Finding(example, outcome, complaint)
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        # A judge cannot foresee every wrong type of result.
        return Finding(example, outcome, Complaint("form", "The result is not in the form asked."))
    return Finding(example, outcome, None)


def _require_right(example: Example, outcome: Outcome) -> None:
    case = example.case
    if outcome.error and case.raises not in outcome.error:
        text = f"Your code raised {outcome.error[0]}: {outcome.message}"
        text += f"\nThis call should raise {case.raises} instead." if case.raises else ""
        raise Complaint("error", text + (f"\nat {outcome.line}" if outcome.line else ""))
    if case.raises:
        if not outcome.error:
            raise Complaint("no error", f"This call should raise {case.raises}.")
        return
    for name, wanted in example.expected.calls.items():
        if (found := outcome.calls[name]) != wanted:
            raise Complaint("calls", f"Calls of `{name}`: expected {wanted}, counted {found}.")
    example.judge(case, example.expected.value, outcome.value)
    if not outcome.repeatable:
        raise Complaint(
            "unrepeatable",
            "Two generators with the same seed gave different results. "
            "All the randomness must come from `rng`.",
        )
    if case.memory_limit and outcome.peak_memory > case.memory_limit + outcome.baseline_memory:
        used, limit = outcome.peak_memory / 1e6, (case.memory_limit + outcome.baseline_memory) / 1e6
        raise Complaint(
            "memory", f"Your code held {used:.2f} MB at once; {limit:.2f} MB is allowed."
        )
    if outcome.changed:
        raise Complaint("changed", f"Your function changed its argument `{outcome.changed[0]}`.")


def forbidden_call_sentence(finding: Finding, may_call: Sequence[str]) -> str | None:
    """What to say if the answer left its work to code that the exercise does not allow."""
    drawing = () if finding.example.case.takes(AX) else ("kmeans_course.plots",)
    allowed = (*may_call, *HARMLESS, *drawing)
    for name in finding.outcome.library_calls:
        if not name.startswith(allowed):
            package, *_, function = name.removesuffix(".__init__").split(".")
            # A decorated function runs under its wrapper's name, which the student never typed.
            is_unnamed = "<locals>" in name or function.startswith("__")
            called = "a function" if is_unnamed else f"`{function[:40]}`"
            return f"Your answer calls {called} from {package[:13]}. {NO_LIBRARIES}"
    return None


def matching(findings: Sequence[Finding], mistakes: Sequence[KnownMistake]) -> list[Match]:
    """Return the mistakes that fail just as these findings do, the best supported first."""
    symptoms = [finding.symptom for finding in findings]
    found = ((mistake.sentence, _shared_symptoms(mistake, symptoms)) for mistake in mistakes)
    return sorted((match for match in found if match[1]), key=lambda match: -len(match[1]))


def _shared_symptoms(mistake: KnownMistake, symptoms: list[Symptom | None]) -> list[int]:
    """Return the examples that both fail alike; none, if any other speaks against the mistake."""
    shared, crashes_apart, is_telling, unexplained = [], 0, False, 0
    for index, (known, seen) in enumerate(zip(mistake.symptoms, symptoms, strict=True)):
        if known is None or seen is None:
            if known is not seen:
                return []
        elif known.matches(seen):
            shared.append(index)
            is_telling |= known.is_telling
        # Two spellings of one mistake may crash with different words, or only one of them may.
        elif "error" not in (known.kind, seen.kind):
            return []
        else:
            crashes_apart += known.kind != "error"
            unexplained += seen.kind != "error"
    # An answer that crashes on most examples may agree only where nearly any code does.
    is_enough = max(unexplained, crashes_apart) <= 2 * len(shared)
    is_enough &= is_telling or not crashes_apart
    return shared if is_enough else []
