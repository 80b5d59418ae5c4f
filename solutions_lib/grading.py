"""The hidden test of every exercise: `grade(function)`."""

import inspect
import sys
from collections.abc import Callable
from functools import partial

from kmeans_course.checking.calling import observe_all
from kmeans_course.checking.cases import AX, Function
from kmeans_course.checking.diagnosis import (
    Example,
    Finding,
    assess,
    diagnose,
    forbidden_call_sentence,
)
from kmeans_course.checking.substitution import Replacements
from kmeans_course.checking.wording import explain
from solutions_lib.catalogue import Exercise, find

# Passing the visible examples proves little: their answers can be read off and put in a table.
VISIBLE_SHARE = 0.05
# The result is right, but an argument was changed, or the randomness did not come from `rng`.
CREDIT_BY_COMPLAINT = {"changed": 0.5, "unrepeatable": 0.5}

# Earlier exercises by name: whether each was right, or None if its test never finished.
Verdicts = dict[str, bool | None]


class MarksLost(AssertionError):
    """Fails the cell under nbval. The grader reads the four attributes."""

    def __init__(
        self,
        credit: float,
        diagnosis: str,
        detail: str = "",
        shown: Finding | None = None,
        demonstrate: Callable[[dict[str, Function]], str] | None = None,
    ) -> None:
        super().__init__("\n".join([diagnosis, explain(shown) if shown else "", detail]))
        self.credit = credit
        self.diagnosis = diagnosis
        # Holds nothing that the student's code returned, printed or raised.
        self.detail = detail
        self.demonstrate = demonstrate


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
    replace = {name: _substitute(name, called) for name in wrong}
    loss = _try_all(exercise, answer, replace)
    # An answer that makes up for its helper's mistake has paid for that mistake once already.
    unfinished = {name: replace[name] for name in wrong if verdicts[name] is None}
    if loss and called - set(unfinished) and _is_right_unaided(exercise, answer, unfinished):
        loss = None
    verdicts[exercise.name] = loss is None
    return loss


def _substitute(name: str, called: set[str]) -> Function | None:
    exercise = find(name)
    if exercise.examples[0].takes(AX):
        return None

    ours = list(inspect.signature(exercise.reference).parameters)

    def reference(theirs: tuple[str, ...], /, *args: object, **kwargs: object) -> object:
        """A student may have renamed the parameters, or added some at the end."""
        called.add(name)
        renamed = {own: usual for own, usual in zip(theirs, ours, strict=False) if own not in ours}
        added = set(theirs[len(ours) :]).difference(ours)
        return exercise.reference(
            *args[: len(ours)],
            *args[max(len(ours), len(theirs)) :],
            **{renamed.get(key, key): value for key, value in kwargs.items() if key not in added},
        )

    return reference


def _try(
    examples: list[Example], answer: Function, replace: Replacements, watch: bool = False
) -> list[Finding]:
    cases = [example.case for example in examples]
    return list(map(assess, examples, observe_all(answer, cases, watch=watch, replace=replace)))


def _is_right_unaided(exercise: Exercise, answer: Function, replace: Replacements) -> bool:
    """Stops at the first failure: with its own wrong helper, an answer may well never end."""
    for number, example in enumerate(exercise.visible + exercise.hidden):
        (finding,) = _try([example], answer, replace, watch=not number)
        if finding.complaint or forbidden_call_sentence(finding, exercise.may_call):
            return False
    return True


def _try_all(exercise: Exercise, answer: Function, replace: Replacements) -> MarksLost | None:
    visible = _try(exercise.visible, answer, replace, watch=True)
    if forbidden := forbidden_call_sentence(visible[0], exercise.may_call):
        return MarksLost(0, forbidden)
    if all("NotImplementedError" in finding.outcome.error for finding in visible):
        return MarksLost(0, "Not attempted.")
    hidden = _try(exercise.hidden, answer, replace)
    failed = [finding for finding in hidden if finding.complaint]
    visible_share = min(map(_credit, visible))
    if visible_share == 1 and not failed:
        return None

    weights = [finding.example.case.weight for finding in hidden]
    earned = sum(weight * _credit(finding) for weight, finding in zip(weights, hidden, strict=True))
    credit = VISIBLE_SHARE * visible_share + (1 - VISIBLE_SHARE) * earned / sum(weights)
    sentence, shown = None, next((f for f in failed if not f.example.case.secret), None)
    if visible_share < 1:
        sentence, shown = diagnose(visible, exercise.known_mistakes)
    names = "".join(f"\n  - {finding.example.case.name}" for finding in failed)
    detail = f"Hidden cases failed, {len(failed)} of {len(hidden)}:{names}" if failed else ""
    again = partial(_demonstrate, exercise.name, shown.example, replace) if shown else None
    return MarksLost(credit, sentence or "Not right on every case.", detail, shown, again)


def _demonstrate(
    name: str, example: Example, replace: Replacements, answers: dict[str, Function]
) -> str:
    (finding,) = _try([example], answers[name], replace)
    return explain(finding) if finding.complaint else ""


def _credit(finding: Finding) -> float:
    if finding.complaint is None:
        return 1
    return CREDIT_BY_COMPLAINT.get(finding.complaint.kind, 0)
