"""The experiments in order. The first that explains an answer names the cause."""

import functools
import gc
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_course.checking import storage
from kmeans_course.checking.cases import Case, Function
from kmeans_course.checking.causes import (
    alignment,
    arguments,
    assumptions,
    branches,
    crashes,
    entries,
    listed,
    locating,
    omissions,
    overwriting,
    places,
    relations,
    repairs,
    suspects,
    symmetries,
)
from kmeans_course.checking.causes.source import own_helpers
from kmeans_course.checking.causes.trial import Cause, Trial
from kmeans_course.checking.timeout import time_limit
from kmeans_course.checking.wording import explain, wrap

Experiment = Callable[[Trial], Cause | None]
# These point to a line or two, where the steps can only leave some out.
NARROWER: list[Experiment] = [
    branches.hidden_error,
    entries.wrong_entries,
    branches.failing_branch,
    omissions.never_read,
]


def _located(experiment: Experiment) -> Experiment:
    """Add the lines at fault to what an experiment says of the results."""

    @functools.wraps(experiment)
    def locate(trial: Trial) -> Cause | None:
        cause = experiment(trial)
        if cause and cause.finding in (None, trial.first) and "Look at" not in cause.evidence:
            for narrower in NARROWER:
                with suppress(*TOLERATED):
                    if place := narrower(trial):
                        return replace(cause, evidence=f"{cause.evidence}\n{place.evidence}")
        with suppress(*TOLERATED):
            return cause and locating.with_lines(trial, cause)
        return cause

    return locate


def small_slip(trial: Trial) -> Cause | None:
    """Where a change says only which line matters, let an assumption say for which inputs."""
    cause = repairs.small_slip(trial)
    if cause and cause.sentence == repairs.SOME_INPUTS:
        with suppress(*TOLERATED):
            if assumed := assumptions.sure_assumption(trial):
                return replace(cause, sentence=assumed.sentence)
    return cause


def listed_results(trial: Trial) -> Cause | None:
    """Let a change say what results cannot: why code that looks right is not, or which line."""
    if not (cause := listed.listed_results(trial)):
        return None
    with suppress(*TOLERATED):
        if unseen := repairs.unseen_slip(trial):
            return replace(cause, evidence=f"{unseen.sentence}\n{unseen.evidence}")
        if "?" in cause.sentence and not trial.is_slow:
            return replace(cause, evidence=repairs.line_to_change(trial))
    return cause


EXPERIMENTS: list[Experiment] = [
    crashes.unfinished,
    crashes.hidden_function,
    arguments.kept_state,
    arguments.kept_global,
    listed.listed_code,
    # A `return` in a loop can give the very results of another mistake, so the code is read first.
    suspects.suspect_line,
    suspects.sure_mistake,
    listed_results,
    # One cause for every failure.
    arguments.changed_argument,
    small_slip,
    suspects.plain_suspect,
    overwriting.repeated_key,
    omissions.never_filled,
    arguments.unsteady,
    _located(assumptions.hidden_assumption),
    crashes.crash,
    omissions.missing_line,
    branches.idle_loop,
    alignment.misaligned,
    crashes.returns_none,
    branches.hidden_error,
    arguments.ignored_argument,
    places.wrong_form,
    _located(relations.related_result),
    locating.other_quantity,
    # The first of several causes.
    listed.first_of_two,
    listed.milder_form,
    _located(assumptions.first_assumption),
    repairs.two_slips,
    locating.wrong_test,
    entries.wrong_entries,
    locating.wrong_step,
    places.first_nan,
    repairs.first_slip,
    repairs.slip_and_listed,
    branches.failing_branch,
    omissions.never_read,
    _located(assumptions.simpler_task),
    _located(relations.mostly_related),
    # Where to look.
    _located(places.wrong_shape),
    _located(places.wrong_iteration),
    _located(places.wrong_rows),
    _located(places.broken_rule),
    _located(places.wrong_part),
    locating.last_right_step,
    _located(symmetries.broken_symmetry),
    _located(places.special_case),
]
# None of these waits for the loop again.
FOR_ENDLESS: list[Experiment] = [
    repairs.small_slip,
    repairs.two_slips,
    omissions.never_filled,
    crashes.endless_loop,
]
# The experiments keep to a fraction of this, unless the answer waits for something.
MOST_SECONDS = 5
# An answer that has been waited for once gets only this long to show where it hangs.
SECOND_WAIT = 0.5
TOLERATED: tuple[type[Exception], ...] = (Exception,)


def find_cause(trial: Trial) -> Cause | None:
    """Return what the first experiment that explains the answer has found."""
    with _uncollected(), np.errstate(all="ignore"), arguments.on_copies(trial):
        for experiment in FOR_ENDLESS if trial.is_endless else EXPERIMENTS:
            # No experiment can foresee every answer, and the next may yet explain this one.
            with suppress(*TOLERATED):
                if cause := experiment(trial):
                    trial.explained_by = experiment.__name__
                    return _with_helpers(trial, cause)
    return None


def _with_helpers(trial: Trial, cause: Cause) -> Cause:
    """Name the student's own functions and classes that the lines to look at lead into."""
    places = cause.evidence.partition("Look at")[2].partition(crashes.CALLS_IT)[0]
    if not (words := set(re.findall(r"\w+", " ".join(re.findall(r"(?m)^ +.*", places))))):
        return cause
    names = " or ".join(f"`{name}`" for name in own_helpers(trial.answer) if name in words)
    also = f"\nThe mistake may also be in {names}." if names else ""
    return replace(cause, evidence=cause.evidence + also)


@contextmanager
def _uncollected() -> Iterator[None]:
    """Hold the garbage collector back. One of its pauses would look like an endless loop."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def cause_in_time(trial: Trial) -> Cause | None:
    """Do `find_cause` in a notebook, where nothing else would stop it."""
    with suppress(TimeoutError), time_limit(MOST_SECONDS):
        return find_cause(trial)
    return None


def cause_in_words(answer: Function, name: str, known: dict[str, Any]) -> tuple[str, str]:
    """Return the cause's sentence, then its evidence and example. `known` is part of a `Trial`.

    The grader calls this in a student's process that has seen no secret case.
    """
    trial = Trial(answer, storage.load(name), **known)
    cause = find_cause(trial) or Cause("")
    finding = cause.finding or trial.first
    example = explain(finding) if finding.complaint else ""
    return cause.sentence, f"{wrap(cause.evidence)}\n\n{example}".strip()


def endless_in_words(answer: Function, name: str, swaps: dict[str, Any]) -> tuple[str, str]:
    """Do the same for an answer that had to be stopped. It is empty if every example ends."""
    trial = Trial(answer, storage.load(name), [], stopped_after=SECOND_WAIT, **swaps)
    for number, example in enumerate(trial.visible.examples):
        # Right answers can be slow on an example that has a longer limit than the usual one.
        is_small = example.case.seconds <= Case.seconds
        if is_small and "TimeoutError" in trial.run(example, seconds=SECOND_WAIT).outcome.error:
            cause = find_cause(replace(trial, failed=[number], started=time.process_time()))
            return (cause.sentence, wrap(cause.evidence)) if cause else ("", "")
    return "", ""
