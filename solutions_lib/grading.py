"""The hidden test of every exercise: `grade(function)`."""

import sys

from kmeans_course.checking.calling import Replacements, observe
from kmeans_course.checking.cases import AX, Function
from kmeans_course.checking.diagnosis import Finding, assess, borrowing_sentence, diagnose
from kmeans_course.checking.wording import explain
from solutions_lib.catalogue import Exercise, find

# Passing the visible examples proves little: their answers can be read off and put in a table.
VISIBLE_SHARE = 0.05
# The result is right, but an argument was changed, or the randomness did not come from `rng`.
CREDIT_BY_COMPLAINT = {"changed": 0.5, "unrepeatable": 0.5}

# Earlier exercises by name: whether each was right, or None if its test never finished.
Verdicts = dict[str, bool | None]


class MarksLost(AssertionError):
    """Fails the cell under nbval. The grader reads the three attributes."""

    def __init__(self, credit: float, diagnosis: str, detail: str = "") -> None:
        super().__init__(f"{diagnosis}\n{detail}")
        self.credit = credit
        self.diagnosis = diagnosis
        self.detail = detail


def grade(answer: Function) -> None:
    """Return if `answer` is right; otherwise raise `MarksLost`."""
    verdicts: Verdicts = sys._getframe(1).f_globals.setdefault("_verdicts", {})
    if loss := find_loss(find(answer.__name__), answer, verdicts):
        raise loss


def find_loss(exercise: Exercise, answer: Function, verdicts: Verdicts) -> MarksLost | None:
    verdicts[exercise.name] = None
    earlier = list(verdicts)[: list(verdicts).index(exercise.name)]
    wrong = [name for name in earlier if not verdicts[name]]
    called: set[str] = set()
    loss = _try_all(exercise, answer, {name: _substitute(name, called) for name in wrong})
    # An answer that makes up for its helper's mistake has paid for that mistake once already.
    could_be_making_up = loss and called and all(verdicts[name] is not None for name in wrong)
    if could_be_making_up and _try_all(exercise, answer, {}) is None:
        loss = None
    verdicts[exercise.name] = loss is None
    return loss


def _substitute(name: str, called: set[str]) -> Function | None:
    exercise = find(name)
    if exercise.examples[0].takes(AX):
        return None

    def reference(*args: object, **kwargs: object) -> object:
        called.add(name)
        return exercise.reference(*args, **kwargs)

    return reference


def _try_all(exercise: Exercise, answer: Function, replace: Replacements) -> MarksLost | None:
    visible = [
        assess(example, observe(answer, example.case, watch=not index, replace=replace))
        for index, example in enumerate(exercise.visible)
    ]
    if borrowing := borrowing_sentence(visible[0], exercise.may_call):
        return MarksLost(0, borrowing)
    if all("NotImplementedError" in finding.outcome.error for finding in visible):
        return MarksLost(0, "Not attempted.")
    hidden = [
        assess(example, observe(answer, example.case, replace=replace))
        for example in exercise.hidden
    ]
    failed = [finding for finding in hidden if finding.complaint]
    visible_share = min(map(_credit, visible))
    if visible_share == 1 and not failed:
        return None

    weights = [finding.example.case.weight for finding in hidden]
    earned = sum(weight * _credit(finding) for weight, finding in zip(weights, hidden, strict=True))
    credit = VISIBLE_SHARE * visible_share + (1 - VISIBLE_SHARE) * earned / sum(weights)
    if visible_share < 1:
        sentence, shown = diagnose(visible, exercise.known_mistakes)
        details = [explain(shown)]
    else:
        sentence = None
        details = [explain(finding) for finding in failed[:1] if not finding.example.case.secret]
    if failed:
        names = "".join(f"\n  - {finding.example.case.name}" for finding in failed)
        details.append(f"Hidden cases failed, {len(failed)} of {len(hidden)}:{names}")
    return MarksLost(credit, sentence or "Not right on every case.", "\n\n".join(details))


def _credit(finding: Finding) -> float:
    if finding.complaint is None:
        return 1
    return CREDIT_BY_COMPLAINT.get(finding.complaint.kind, 0)
