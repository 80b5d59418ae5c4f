"""A slip in the code: with a small change to its text, the answer passes every example."""

import ast
import functools
import itertools
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace

from kmeans_course.checking.calling import call_settings
from kmeans_course.checking.causes.crashes import crash
from kmeans_course.checking.causes.edits import Edit, Editor, without
from kmeans_course.checking.causes.listed import SECOND_MISTAKE
from kmeans_course.checking.causes.locating import lines_at_fault
from kmeans_course.checking.causes.moves import deleted, disabled, one_branch
from kmeans_course.checking.causes.rewrites import first_always, one_condition
from kmeans_course.checking.causes.slicing import FURTHER, ORIGIN, assignments
from kmeans_course.checking.causes.slips import (
    CANCELLING,
    COMMON_SLIPS,
    EXTRA_STEP,
    GUESSES,
    LONG_SHOTS,
    NO_ROOT,
    OFF_BY_ONE,
    RARER_SLIPS,
    SWEEPING,
    UNSEEN,
    WRONG_TEST,
)
from kmeans_course.checking.causes.source import Source
from kmeans_course.checking.causes.trial import Cause, Trial, sentence
from kmeans_course.checking.causes.variables import WRONG_VARIABLE, other_variables
from kmeans_course.checking.diagnosis import Finding, KnownMistake, Symptom
from kmeans_course.checking.values import numbers_in

EITHER = sentence("A formula has a wrong sign or operator, or two parts in the wrong order.")
SOME_INPUTS = sentence("One line of your code goes wrong on some of the examples.")
MAKES_UP = sentence(
    "With a small change your code passes, though that may only make up for a mistake elsewhere."
)
HALFWAY = sentence("Your code needs more than one small change.")
# A change may start an endless loop, so its first call gets this long, beside the usual time.
SPARE_SECONDS = 0.004
# This many changes of each kind are tried before any further ones.
FIRST_FEW = 4
# When time has run out, a change is believed after it has passed this many examples.
FEWEST_PASSES = 5
ALL_PASS = "every example passes"
# These kinds of change can keep a wrong line from raising its error.
EVADING = {EXTRA_STEP, WRONG_TEST, WRONG_VARIABLE}
# These can make up for a mistake in another line.
MAKING_UP = {OFF_BY_ONE, NO_ROOT, *GUESSES}
_SLIPS = [(kind, one) for kind, ones in (COMMON_SLIPS | RARER_SLIPS).items() for one in ones]


def small_slip(trial: Trial) -> Cause | None:
    """Try every kind of change, and report the smallest that is found."""
    if not (found := _first_sound(trial, _narrowed(trial, _edits(trial, trial.sources)))):
        return None
    first = found[0]
    is_error = not trial.is_endless and bool(trial.first.outcome.error)
    # Where a likely change mends an error, a smaller one may only steer round it.
    is_settled = is_error and _is_trusted(first)
    if not is_settled and (first.size > 1 or _is_in_doubt(trial, first) or first.bypassed):
        most = first.size + bool(first.bypassed)
        smaller = (edit for edit in _usual_edits([first.source]) if edit.size < most)
        found = _first_sound(trial, (edit for edit in smaller if _is_rival(first, edit))) or found
    edit, result = found
    if is_error and edit.sentence in EVADING and (error := crash(trial)):
        change = _cause(trial, edit, result).evidence
        said = error.evidence.partition(ORIGIN)[0].partition(FURTHER)[0]
        return replace(error, evidence=f"{said}\nHere is one way round the error. {change}")
    if _is_in_doubt(trial, edit):
        cause = _cause(trial, edit._replace(sentence=SOME_INPUTS), result)
        if edit.sentence != WRONG_VARIABLE:
            # A change that suits a few examples is seldom the right one, but its place is.
            return replace(cause, evidence=_line_only(edit, result))
        return replace(cause, evidence=f"{cause.evidence}\nThere may be a better way to mend it.")
    return _with_other_way(trial, edit, _cause(trial, edit, result))


def unseen_slip(trial: Trial) -> Cause | None:
    """Try the few changes after which the code says what it seemed to say before."""
    return repair(trial, (edit for pair in UNSEEN for edit in _made(*pair, trial.sources)))


def line_to_change(trial: Trial) -> str:
    """Quote the line that a small change would mend, and leave the change to the student."""
    edits = (edit for edit in _edits(trial, trial.sources) if not edit.is_move)
    if not (found := _first_sound(trial, _narrowed(trial, edits))):
        return ""
    return _line_only(*found)


def _line_only(edit: Edit, result: str) -> str:
    line, before, _ = edit.source.beside(edit.text)
    where = f"Look at line {line} of {edit.source.cell}:\n{before}"
    return f"{where}\nWith one small change there, {result}."


def _is_trusted(edit: Edit) -> bool:
    """Whether it is of a kind that seldom mends an answer by accident."""
    return edit.sentence not in (*GUESSES, EXTRA_STEP)


def _is_in_doubt(trial: Trial, edit: Edit) -> bool:
    """Whether a sweeping change has only a few special examples to speak for it."""
    is_special = 0 not in trial.failed and 2 * len(trial.failed) < len(trial.visible.examples)
    return is_special and edit.sentence in (*SWEEPING, WRONG_VARIABLE)


def _is_rival(first: Edit, edit: Edit) -> bool:
    """A change to the same lines is; so is any, if the first may only make up for a formula."""
    return set(first.lines).issuperset(edit.lines) or first.sentence in MAKING_UP


def _with_other_way(trial: Trial, edit: Edit, cause: Cause) -> Cause:
    """Add a second change that does as well: of another sign, or to the other of two like lines."""
    others, cause_of_both = edit.elsewhere(), cause.sentence
    if edit.sentence in CANCELLING:
        others = (one for one in _usual_edits([edit.source]) if one.sentence in CANCELLING)
        cause_of_both = EITHER
    if not (other := _slip_search(trial).first_that_mends(others)):
        return cause
    line, _, after = other.source.beside(other.text)
    words = (
        f"\nThis change, at line {line}, does as well. Take whichever fits your formula:\n{after}"
    )
    return replace(cause, sentence=cause_of_both, evidence=cause.evidence + words)


def _first_sound(trial: Trial, edits: Iterator[Edit]) -> tuple[Edit, str] | None:
    """Return the first change that mends the answer, and not by accident, with what it showed."""
    search, elsewhere = _slip_search(trial), None
    while edit := search.first_that_mends(edits):
        result = search.result
        # A guess needs every example behind it.
        if edit.sentence in GUESSES and result != ALL_PASS and len(trial.failed) < FEWEST_PASSES:
            continue
        if simpler := search.first_that_mends(_removals(edit)):
            return simpler, search.result
        # A move is in doubt if there was no time to try the deletions.
        is_sure = trial.has_time or not edit.is_move
        if _is_trusted(edit) or (is_sure and _is_at_fault(trial, edit)):
            return edit, result
        if is_sure and edit.sentence != WRONG_VARIABLE and result == ALL_PASS:
            elsewhere = elsewhere or (edit._replace(sentence=MAKES_UP), result)
    # The lines at fault are themselves found by experiment, and can be too few.
    return elsewhere if trial.has_time else None


def _removals(edit: Edit) -> Iterator[Edit]:
    """Yield what to take out instead, since a change can mend by putting a step out of action."""
    editors: list[Editor]
    if _is_trusted(edit) and edit.sentence not in SWEEPING:
        editors = [deleted] if edit.is_move else []
    else:
        editors = [first_always, deleted, one_branch, without("sort|sorted")]
        editors += [one_condition] if edit.sentence == WRONG_VARIABLE else []
    for editor in editors:
        for text in editor(edit.source):
            removal = Edit(EXTRA_STEP, edit.source, text)
            if edit.sentence != EXTRA_STEP or set(removal.lines) >= set(edit.lines):
                yield removal


def two_slips(trial: Trial) -> Cause | None:
    """Try a second change after each that seemed to help in `small_slip`."""
    search = _slip_search(trial)
    # Two changes soon fit one or two examples by chance.
    leads = search.leads if len(trial.failed) > 2 else []
    for lead, mended in sorted(leads, key=lambda lead: -len(lead[1])):
        with lead.source.running(lead.text):
            edits = _edits(trial, [replace(lead.source, text=lead.text)])
            if (second := search.first_that_mends(edits)) and search.result == ALL_PASS:
                # A change that mends nothing by itself may be only one half of a move.
                first = lead if mended else lead._replace(sentence=HALFWAY)
                cause = _cause(trial, first, "and a second one, every example passes")
                _, before, after = second.source.beside(second.text)
                words = f"is from:\n{before}\nto:\n{after}" if after else f"takes out:\n{before}"
                return replace(cause, evidence=f"{cause.evidence}\nThe second {words}")
    return None


def first_slip(trial: Trial) -> Cause | None:
    """Find a change that mends most of the failed examples, and breaks no other."""
    # The search for two changes has left leads that hold only after the first of them.
    leads = (
        (edit, mended)
        for edit, mended in _slip_search(trial).leads
        if edit.source in trial.sources and edit.sentence not in GUESSES
    )
    lead, mended = max(leads, key=lambda lead: len(lead[1]), default=(None, []))
    if not lead or trial.failed[0] not in mended or len(mended) < max(3, len(trial.failed) / 2):
        return None
    # With more time, one change might have mended them all.
    if not trial.has_time:
        return None
    cause = _cause(trial, lead, f"{len(mended)} more examples pass")
    return replace(cause, evidence=f"{cause.evidence}\n{SECOND_MISTAKE}")


def slip_and_listed(trial: Trial) -> Cause | None:
    """Find a small change after which the answer fails just as a listed mistake does."""
    for edit, mistake in _slip_search(trial).halfway[: 2 * FIRST_FEW]:
        # A mistake that breaks further examples has come in with the change.
        harmed = {number for number, symptom in enumerate(mistake.symptoms) if symptom}
        is_small = edit.size <= 4 and len(edit.source.text) - len(edit.text) <= 4
        if not (edit.source in trial.sources and is_small and harmed <= set(trial.failed)):
            continue
        known = [(n, one) for n, one in enumerate(mistake.symptoms) if one and one.is_telling][:3]
        with edit.source.running(edit.text):
            found = [trial.run(trial.visible.examples[number]).symptom for number, _ in known]
        is_same = all(one.matches(other) for (_, one), other in zip(known, found, strict=True))
        # Many a change makes every result the same.
        is_varied = len({value for _, one in known for value in numbers_in(one.value)}) > 2
        is_listed = is_same and is_varied and len(known) > 2 and re.search(mistake.code, edit.text)
        if is_listed and not _is_step_left_out(trial, edit.source, *known[0]):
            cause = _cause(trial, edit._replace(sentence=HALFWAY), "one mistake is left")
            return replace(cause, evidence=f"{cause.evidence}\nThat one is: {mistake.sentence}")
    return None


def _is_step_left_out(trial: Trial, source: Source, number: int, symptom: Symptom) -> bool:
    """Whether deleting a line gives this result too: then a change may only have disabled it."""
    for text in disabled(source):
        with suppress(SyntaxError), source.running(text):
            if symptom.matches(trial.run(trial.visible.examples[number], seconds=0.01).symptom):
                return True
    return False


def repair(trial: Trial, edits: Iterable[Edit]) -> Cause | None:
    """Return the first of these changes with which the examples pass."""
    search = _Search(trial)
    edit = search.first_that_mends(edits)
    return edit and _cause(trial, edit, search.result)


@functools.lru_cache(maxsize=1)
def _slip_search(trial: Trial) -> "_Search":
    return _Search(trial)


class _Search:
    """Tries changes, each on one example at first, for as long as the trial has time."""

    def __init__(self, trial: Trial) -> None:
        self.trial, self.examples = trial, trial.visible.examples
        self.seen = {source.text for source in trial.sources}
        # Changes that mend some examples, or that leave just what a listed mistake would.
        self.leads: list[tuple[Edit, list[int]]] = []
        # The second kind again, each with that mistake.
        self.halfway: list[tuple[Edit, KnownMistake]] = []
        # What the last change that was tried in full has shown.
        self.result = ""

    def first_that_mends(self, edits: Iterable[Edit]) -> Edit | None:
        for edit in edits:
            if edit.text in self.seen or edit.is_idle:
                continue
            self.seen.add(edit.text)
            if not (self.trial.has_time and self._seconds):
                return None
            with ExitStack() as stack:
                try:
                    stack.enter_context(edit.source.running(edit.text))
                except Exception:
                    continue
                finding = self.trial.run(self.examples[self.screen], seconds=self._seconds)
                mended = [] if finding.complaint else self._mended()
            if len(mended) == len(self.trial.failed):
                return edit
            is_common = edit.sentence in COMMON_SLIPS
            # Putting a wrong step out of action gives the mistake of forgetting it.
            is_trusted = _is_trusted(edit)
            listed = self._newly_listed(finding) if is_common or is_trusted else []
            if mended or (is_common and listed):
                self.leads.append((edit, mended))
            if is_trusted:
                self.halfway += [(edit, mistake) for mistake in listed]
        return None

    @functools.cached_property
    def screen(self) -> int:
        """The failed example to try first: one that repeats few draws."""
        if not self.trial.is_slow:
            return self.trial.failed[0]
        return min(self.trial.failed, key=lambda n: (self.examples[n].case.repeats or 0) // 20)

    @functools.cached_property
    def _seconds(self) -> float:
        """How long a changed answer gets for its first example; 0 if that need not even fail."""
        example, spent = self.examples[self.screen], [0.0]
        # An answer that draws at random can fail at one time and pass at another.
        for _ in range(0 if self.trial.is_endless else 3 if example.case.repeats else 1):
            start = time.thread_time()
            if self.trial.passes(example):
                return 0
            spent.append(time.thread_time() - start)
        # A call that crashes says nothing of how long a whole one takes.
        return SPARE_SECONDS + 3 * spent[-1] + 0.0005 * (example.case.repeats or 0)

    def _mended(self) -> list[int]:
        """Return the failed examples that pass now; none, if one that passed has been broken."""
        failed, mended, self.result = self.trial.failed, [self.screen], ALL_PASS
        for count, number in enumerate(self._small_first, start=1):
            if (
                count >= FEWEST_PASSES
                and not self.trial.has_time
                and not self.examples[self.screen].case.repeats
            ):
                self.result = "the example below passes"
                has_failed = any(
                    n in failed and n not in mended for n in self._small_first[: count - 1]
                )
                return mended if has_failed else list(failed)
            finding = self.trial.run(self.examples[number])
            if not finding.complaint:
                mended += [number] * (number in failed)
            elif number not in failed or "TimeoutError" in finding.outcome.error:
                return []
        return mended

    @functools.cached_property
    def _small_first(self) -> list[int]:
        others = (number for number in range(len(self.examples)) if number != self.screen)
        return sorted(
            others,
            key=lambda n: (n != self.trial.failed[0], len(call_settings(self.examples[n].case))),
        )

    def _newly_listed(self, finding: Finding) -> list[KnownMistake]:
        """Return the mistakes that give this result, if the answer as it was gives another."""
        symptom, mistakes = finding.symptom, self.trial.visible.mistakes
        if self.trial.is_endless or not (symptom and symptom.is_telling):
            return []
        if symptom.matches(self.trial.finding(self.screen).symptom):
            return []
        return [one for one in mistakes if symptom.matches(list(one.symptoms)[self.screen])]


def _cause(trial: Trial, edit: Edit, result: str) -> Cause:
    # Taking the rounding out of `X = X.round()` leaves a line that does nothing.
    line, before, after = edit.source.beside(re.sub(r"(?m)^ *(\w+) = \1\n", "", edit.text))
    joint = " " if result.startswith("and") else ", "
    outcome = (
        f"With this change{joint}{result}:\n{after}" if after else f"Without it{joint}{result}."
    )
    evidence = f"You wrote, at line {line} of {edit.source.cell}:\n{before}\n{outcome}"
    if edit.sentence == WRONG_VARIABLE and (name := _given_up(edit)):
        evidence += f"\nThe mistake may also be in line {name.lineno}, which sets `{name.id}`."
    if trial.is_endless:
        return Cause(edit.sentence, f"As it is, your function never finishes.\n{evidence}")
    return Cause(edit.sentence, evidence, trial.first)


def _given_up(edit: Edit) -> ast.Name | None:
    """Return a variable that a change leaves unread, or exchanges for what it is made from."""
    added, removed, bypassed = set(edit.added), edit.removed, edit.bypassed
    for name, value in assignments(edit.source):
        is_made_from = added & {n.id for n in ast.walk(value) if isinstance(n, ast.Name)}
        if name is bypassed or (name.id in removed and is_made_from):
            return None if name.lineno in edit.lines else name
    return None


def _narrowed(trial: Trial, edits: Iterator[Edit]) -> Iterator[Edit]:
    """Yield the first few changes; then those to the first wrong value; then the others."""
    until, later = time.process_time() + trial.seconds / 8, []
    for edit in edits:
        if time.process_time() < until or _is_at_fault(trial, edit, depth=1):
            yield edit
        else:
            later.append(edit)
    yield from (edit for edit in later if _is_at_fault(trial, edit))
    yield from (edit for edit in later if edit.sentence != WRONG_VARIABLE and edit.size <= 1)


def _is_at_fault(trial: Trial, edit: Edit, depth: int = 99) -> bool:
    """Whether a change leaves alone the lines that are known to be right, or not to matter."""
    source, lines = lines_at_fault(trial, depth) or (None, set())
    if source is trial.sources[0] and edit.source is not source:
        # A helper has no part in lines that call none.
        code = "".join(source.lines[line - 1] for line in lines)
        return any(helper.function.__name__ in code for helper in trial.sources[1:])
    return edit.source is not source or not lines.isdisjoint(edit.lines)


def _edits(trial: Trial, sources: list[Source]) -> Iterator[Edit]:
    """Yield the changes, the likeliest first, since time may run out."""
    likely, unlikely = other_variables(trial, sources)
    yield from itertools.islice(likely, 2 * FIRST_FEW)
    yield from _usual_edits(sources)
    yield from likely
    for kind, editor in _SLIPS:
        yield from _made(kind, editor, sources) if editor in LONG_SHOTS else ()
    yield from unlikely


def _usual_edits(sources: list[Source]) -> Iterator[Edit]:
    """Yield the first few changes of every kind, and then the others."""
    kinds = [_made(kind, editor, sources) for kind, editor in _SLIPS if editor not in LONG_SHOTS]
    for edits in kinds:
        yield from itertools.islice(edits, FIRST_FEW)
    yield from itertools.chain(*kinds)


def _made(kind: str, editor: Editor, sources: list[Source]) -> Iterator[Edit]:
    return (Edit(kind, source, text) for source in sources for text in editor(source))
