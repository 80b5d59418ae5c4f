"""The hidden test of every exercise: `grade(function)`."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from kmeans_course.checking.calling import call_settings, names_used, observe_each
from kmeans_course.checking.cases import AX, Function, Outcome
from kmeans_course.checking.diagnosis import (
    NO_LIBRARIES,
    Example,
    Finding,
    assess,
    diagnose,
    forbidden_call_sentence,
)
from kmeans_course.checking.student import RIGHT, TIMEOUT_SECONDS
from kmeans_course.checking.substitution import Replacements
from kmeans_course.checking.wording import explain
from kmeans_grader.contract import Answer, Stopped, TimedOut
from solutions_lib.catalogue import Exercise, find, names

# Passing the visible examples proves little: their answers can be read off and put in a table.
VISIBLE_SHARE = 0.05
# The result is right, but an argument was changed, or the randomness did not come from `rng`.
CREDIT_BY_COMPLAINT = {"changed": 0.5, "unrepeatable": 0.5}
_NOT_ATTEMPTED = "Not attempted."


class MarksLost(AssertionError):
    """Fails the cell under nbval. To the grader it is a `LossWithExample`."""

    def __init__(
        self,
        credit: float | None,
        diagnosis: str,
        detail: str = "",
        demonstrate: Callable[[dict[str, Function]], str] | None = None,
    ) -> None:
        super().__init__(diagnosis, detail)
        self.credit, self.diagnosis, self.detail = credit, diagnosis, detail
        self.demonstrate = demonstrate


def grade(answer: Function) -> None:
    """Return if `answer` is right; otherwise raise `MarksLost`."""
    earlier = answer.earlier if isinstance(answer, Answer) else {}
    if loss := find_loss(find(answer.__name__), answer, earlier):
        raise loss


def find_loss(
    exercise: Exercise, answer: Function, earlier: Mapping[str, bool | None]
) -> MarksLost | None:
    """Return what `answer` loses, given whether each earlier answer is right (None: endless).

    It earns the best of three tries: with its wrong helpers replaced by the reference; with all
    of them replaced, since right ones may return any container; and with its own, since making
    up for a helper's mistake is not a second mistake.
    """
    helpers = [name for name in earlier if name != exercise.name and name in names()]
    called: set[str] = set()
    reference = {name: _substitute(name, called) for name in helpers}
    wrong = {name: reference[name] for name in helpers if not earlier[name]}
    endless = {name: reference[name] for name in helpers if earlier[name] is None}
    loss = _try_all(exercise, answer, wrong)
    # A later try that never ends takes nothing away.
    with suppress(Stopped):
        if (
            loss
            and loss.diagnosis != _NOT_ATTEMPTED
            and _calls_any(answer, reference.keys() - wrong)
        ):
            second = _try_all(exercise, answer, reference)
            loss = second if _worth(second) > _worth(loss) else loss
        if loss and called & (wrong.keys() - endless) and _is_right(exercise, answer, endless):
            loss = None
    return loss


def _worth(loss: MarksLost | None) -> float:
    """Rank a try. One that is left to a person may yet earn all but full marks."""
    return 1 if loss is None else 0.999 if loss.credit is None else loss.credit


def _calls_any(answer: Function, helpers: set[str]) -> bool:
    return bool(helpers and helpers.intersection(_beside(answer, names_used)))


def _beside(answer: Function, helper: Function, *args: Any, seconds: float | None = None) -> Any:
    """Return `helper(answer, *args)`, run in the process where the answer lives."""
    if isinstance(answer, Answer):
        return answer.apply_remotely(helper, *args, seconds=seconds)
    return helper(answer, *args)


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
    examples: list[Example],
    answer: Function,
    replace: Replacements,
    watch: bool = False,
    seconds: float | None = None,
) -> list[Finding]:
    settings = [call_settings(example.case) for example in examples]
    seen = _beside(answer, observe_each, settings, watch, replace, seconds=seconds)
    return [assess(one, Outcome(**fields)) for one, fields in zip(examples, seen, strict=True)]


def _is_right(exercise: Exercise, answer: Function, replace: Replacements) -> bool:
    """Whether it passes every case. This stops at the first failure, as the next may never end."""
    for number, example in enumerate(exercise.visible + exercise.hidden):
        (finding,) = _try([example], answer, replace, not number, TIMEOUT_SECONDS)
        if finding.complaint or forbidden_call_sentence(finding, exercise.may_call):
            return False
    return True


def _try_all(exercise: Exercise, answer: Function, replace: Replacements) -> MarksLost | None:
    # The time that `check` allows, which is many times what any right answer needs.
    visible = _try(exercise.visible[:1], answer, replace, watch=True, seconds=TIMEOUT_SECONDS)
    if forbidden_call_sentence(visible[0], exercise.may_call):
        return MarksLost(0, NO_LIBRARIES, "", partial(_demonstrate, exercise, visible[0], replace))
    try:
        hidden = _try(exercise.hidden, answer, replace)
        failed = [finding for finding in hidden if finding.complaint]
        # The cases catch all that the examples do, so the other examples only serve to explain.
        if not failed and not visible[0].complaint:
            return None
        visible += _try(exercise.visible[1:], answer, replace, seconds=TIMEOUT_SECONDS)
    except TimedOut:
        if visible[0].complaint or not _was_right_elsewhere(answer):
            raise
        return MarksLost(None, "`check` called it right, but here it had to be stopped.")
    if all("NotImplementedError" in finding.outcome.error for finding in visible):
        return MarksLost(0, _NOT_ATTEMPTED)
    if _was_right_elsewhere(answer) and any("AttributeError" in f.outcome.error for f in visible):
        return MarksLost(None, "`check` called it right, but here it misses part of a library.")

    visible_share = min(map(_credit, visible))
    weights = [finding.example.case.weight for finding in hidden]
    earned = sum(weight * _credit(finding) for weight, finding in zip(weights, hidden, strict=True))
    credit = VISIBLE_SHARE * visible_share + (1 - VISIBLE_SHARE) * earned / sum(weights)
    sentence, shown = None, next((f for f in failed if not f.example.case.secret), None)
    if visible_share < 1:
        sentence, shown = diagnose(visible, exercise.known_mistakes)
    cases = "".join(f"\n  - {finding.example.case.name}" for finding in failed)
    detail = f"Hidden cases failed, {len(failed)} of {len(hidden)}:{cases}" if failed else ""
    again = partial(_demonstrate, exercise, shown, replace) if shown else None
    return MarksLost(credit, sentence or "Not right on every case.", detail, again)


def _was_right_elsewhere(answer: Function) -> bool:
    return isinstance(answer, Answer) and f"{answer.__name__}: {RIGHT}." in answer.saved_output


def _demonstrate(
    exercise: Exercise, failed: Finding, replace: Replacements, answers: dict[str, Function]
) -> str:
    is_first = failed.example is exercise.visible[0]
    (finding,) = _try([failed.example], answers[exercise.name], replace, is_first, TIMEOUT_SECONDS)
    if sentence := forbidden_call_sentence(finding, exercise.may_call):
        return sentence.removesuffix(NO_LIBRARIES).strip()
    return explain(finding) if finding.complaint else ""


def _credit(finding: Finding) -> float:
    if finding.complaint is None:
        return 1
    return CREDIT_BY_COMPLAINT.get(finding.complaint.kind, 0)
