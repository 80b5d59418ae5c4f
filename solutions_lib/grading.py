"""The hidden test of every exercise: `grade(function)`."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial

from kmeans_course.checking import storage
from kmeans_course.checking.calling import names_used
from kmeans_course.checking.cases import Function
from kmeans_course.checking.causes.crashes import TOO_SLOW
from kmeans_course.checking.causes.locating import step_sentence
from kmeans_course.checking.causes.search import (
    MOST_SECONDS,
    SECOND_WAIT,
    cause_in_words,
    endless_in_words,
)
from kmeans_course.checking.causes.trial import SENTENCES
from kmeans_course.checking.diagnosis import (
    NO_LIBRARIES,
    Example,
    Finding,
    Match,
    forbidden_call_sentence,
    matching,
)
from kmeans_course.checking.student import RIGHT
from kmeans_course.checking.wording import explain
from kmeans_course.equivalents import EQUIVALENTS
from kmeans_grader.contract import Answer, Stopped, TimedOut
from solutions_lib.catalogue import Exercise, find, names
from solutions_lib.trying import Helpers, beside, try_on

# Passing the visible examples proves little: their answers can be read off and put in a table.
VISIBLE_SHARE = 0.05
# The result is right, but an argument was changed, or the randomness did not come from `rng`.
CREDIT_BY_COMPLAINT = {"changed": 0.5, "unrepeatable": 0.5}
NO_CAUSE = "Not right on every case."

Demonstration = Callable[[dict[str, Function]], str | tuple[str, str]]


class MarksLost(AssertionError):
    """Fails the cell under nbval. To the grader it is a `LossWithExample`."""

    def __init__(
        self,
        credit: float | None,
        diagnosis: str,
        detail: str = "",
        demonstrate: Demonstration | None = None,
        failed: Sequence[Example] = (),
    ) -> None:
        super().__init__(diagnosis, detail)
        self.credit, self.diagnosis, self.detail = credit, diagnosis, detail
        self.demonstrate, self.failed = demonstrate, failed


class NeverEnded(TimedOut):
    """To the grader it is a `LossWithExample`, and still an answer that it has had to stop."""

    credit = 0

    def __init__(self, stop: TimedOut, exercise: Exercise, helpers: Helpers) -> None:
        super().__init__(*stop.args)
        self.diagnosis, self.detail = TOO_SLOW, f"Your code {stop}."
        is_released = exercise.released_mistakes is not None
        self.demonstrate = partial(_find_the_loop, exercise, helpers) if is_released else None


def grade(answer: Function) -> None:
    """Return if `answer` is right; otherwise raise `MarksLost`."""
    earlier = answer.earlier if isinstance(answer, Answer) else {}
    if loss := find_loss(find(answer.__name__), answer, earlier):
        raise loss


def find_loss(
    exercise: Exercise, answer: Function, earlier: Mapping[str, bool | None]
) -> MarksLost | None:
    """Return what `answer` loses, given whether each earlier answer is right (None: endless).

    Wrong helpers are replaced by the reference. An answer that loses marks is tried again where
    that helps, and earns the best: with the reference for right helpers too, since those may
    return any container; and with the student's own, since it may be written to suit them.
    """
    helpers = {name for name in earlier if name != exercise.name and name in names()}
    used = frozenset(helpers.intersection(beside(answer, names_used)) if helpers else ())
    # A helper that is missing, or reached in an unusual way, is not among those `used`.
    wrong = frozenset(name for name in helpers if not earlier[name])
    quick = frozenset((used | wrong) & EQUIVALENTS.keys())
    first = Helpers(wrong, quick)
    try:
        loss = _try_all(exercise, answer, first)
    except TimedOut as stop:
        raise NeverEnded(stop, exercise, first) from None
    # A later try that never ends takes nothing away.
    with suppress(Stopped):
        for matters, other, probes in (
            (used - wrong, Helpers(frozenset(helpers), quick), None),
            (quick - wrong, Helpers(wrong), 1),
        ):
            if loss and matters and _passes_any(loss.failed[:probes], answer, other):
                second = _try_all(exercise, answer, other)
                loss = second if _worth(second) > _worth(loss) else loss
        # Making up for a helper's mistake is not a second mistake, if the result is right.
        unaided = Helpers(frozenset(name for name in wrong if earlier[name] is None))
        if (
            loss
            and (used & wrong) - unaided.replaced
            and _passes_any(loss.failed[:1], answer, unaided)
        ):
            loss = loss if _try_all(exercise, answer, unaided) else None
    return loss


def _worth(loss: MarksLost | None) -> float:
    """Rank a try. One that is left to a person may yet earn all but full marks."""
    return 1 if loss is None else 0.999 if loss.credit is None else loss.credit


def _passes_any(examples: Sequence[Example], answer: Function, helpers: Helpers) -> bool:
    return any(not try_on(example, answer, helpers).complaint for example in examples)


def _try_all(exercise: Exercise, answer: Function, helpers: Helpers) -> MarksLost | None:
    first = try_on(exercise.visible[0], answer, helpers, watch=True)
    if forbidden_call_sentence(first, exercise.may_call):
        return MarksLost(
            0, NO_LIBRARIES, "", partial(_demonstrate, exercise, first.example, helpers)
        )
    tried = {first.example: first}

    def findings(examples: list[Example]) -> list[Finding]:
        for example in examples:
            if example not in tried:
                tried[example] = try_on(example, answer, helpers)
        return [tried[example] for example in examples]

    try:
        hidden = findings(exercise.hidden)
        findings([example for example in exercise.visible if not example.case.has_twin])
        if not any(finding.complaint for finding in tried.values()):
            return None
        visible = findings(exercise.visible)
    except TimedOut:
        if first.complaint or not _was_right_elsewhere(answer):
            raise
        return MarksLost(None, "`check` called it right, but here it had to be stopped.")
    if all("NotImplementedError" in finding.outcome.error for finding in visible):
        return MarksLost(0, "Not attempted.")
    if _was_right_elsewhere(answer) and any("AttributeError" in f.outcome.error for f in visible):
        return MarksLost(None, "`check` called it right, but here it misses part of a library.")
    return _loss(exercise, visible, hidden, helpers)


def _loss(
    exercise: Exercise, visible: list[Finding], hidden: list[Finding], helpers: Helpers
) -> MarksLost:
    failed = [finding for finding in hidden if finding.complaint]
    visible_share = min(map(_credit, visible))
    weights = [finding.example.case.weight for finding in hidden]
    earned = sum(weight * _credit(finding) for weight, finding in zip(weights, hidden, strict=True))
    credit = VISIBLE_SHARE * visible_share + (1 - VISIBLE_SHARE) * earned / sum(weights)
    numbers = [number for number, finding in enumerate(visible) if finding.complaint]
    mistakes = exercise.released_mistakes or exercise.known_mistakes()
    matches = matching(visible, mistakes) if numbers else []
    demonstrate: Demonstration | None = None
    if numbers and exercise.released_mistakes is not None:
        demonstrate = partial(_investigate, exercise, numbers, matches, helpers)
    elif numbers:
        # The experiments need the stored checks, and the exercise has changed since its release.
        first = matches[0][1][0] if matches else numbers[0]
        demonstrate = partial(_demonstrate, exercise, exercise.visible[first], helpers)
    elif shown := next((finding for finding in failed if not finding.example.case.secret), None):
        demonstrate = partial(_demonstrate, exercise, shown.example, helpers)
    cases = "".join(f"\n  - {finding.example.case.name}" for finding in failed)
    return MarksLost(
        credit,
        # This stands only until the experiments have been made.
        matches[0][0] if matches else NO_CAUSE,
        f"Hidden cases failed, {len(failed)} of {len(hidden)}:{cases}" if failed else "",
        demonstrate,
        [finding.example for finding in [*hidden, *visible] if finding.complaint],
    )


def _was_right_elsewhere(answer: Function) -> bool:
    return isinstance(answer, Answer) and f"{answer.__name__}: {RIGHT}." in answer.saved_output


def _investigate(
    exercise: Exercise,
    failed: list[int],
    matches: list[Match],
    helpers: Helpers,
    answers: dict[str, Function],
) -> str | tuple[str, str]:
    """Run the experiments of `check` beside the answer, in one call."""
    known = {"failed": failed, "matches": matches, **helpers.swaps}
    how = answers[exercise.name], cause_in_words, exercise.name, known
    try:
        sentence, text = beside(*how, seconds=MOST_SECONDS)
    except Exception:
        # An answer can break the experiments, or outlast them.
        return _demonstrate(exercise, exercise.visible[failed[0]], helpers, answers)
    return sentence if _is_ours(exercise, sentence) else NO_CAUSE, str(text)


def _find_the_loop(
    exercise: Exercise, helpers: Helpers, answers: dict[str, Function]
) -> tuple[str, str]:
    """Run the experiments of `check` on an answer that had to be stopped."""
    how = answers[exercise.name], endless_in_words, exercise.name, helpers.swaps
    sentence, text = beside(*how, seconds=4 * SECOND_WAIT)
    return sentence if _is_ours(exercise, sentence) else TOO_SLOW, str(text)


def _is_ours(exercise: Exercise, sentence: str) -> bool:
    """The class report shows this sentence, and the student's process could send any."""
    steps = map(step_sentence, storage.load(exercise.name).steps)
    return sentence in SENTENCES or sentence in exercise.mistakes or sentence in steps


def _demonstrate(
    exercise: Exercise, example: Example, helpers: Helpers, answers: dict[str, Function]
) -> str:
    finding = try_on(example, answers[exercise.name], helpers, example is exercise.visible[0])
    if sentence := forbidden_call_sentence(finding, exercise.may_call):
        return sentence.removesuffix(NO_LIBRARIES).strip()
    return explain(finding) if finding.complaint else ""


def _credit(finding: Finding) -> float:
    if finding.complaint is None:
        return 1
    return CREDIT_BY_COMPLAINT.get(finding.complaint.kind, 0)
