"""A listed mistake: the answer fails as that does, on the examples and on further probes."""

import functools
import re
from typing import Any

import numpy as np

from kmeans_course.checking.causes.trial import Cause, Trial
from kmeans_course.checking.causes.variants import Change, other_values
from kmeans_course.checking.diagnosis import KnownMistake
from kmeans_course.checking.values import numbers_in

SECOND_MISTAKE = "That may not explain every failure, so check again when you have mended it."
PROBES: dict[str, Change] = {
    f"probe {seed}": functools.partial(other_values, seed) for seed in range(1, 7)
}


def listed_code(trial: Trial) -> Cause | None:
    """Confirm a mistake that is known by its code as well as by its results."""
    return _confirmed(trial, [mistake for mistake in trial.visible.mistakes if mistake.code])


def listed_results(trial: Trial) -> Cause | None:
    """Confirm a mistake that is known by its results alone."""
    return _confirmed(trial, [mistake for mistake in trial.visible.mistakes if not mistake.code])


def _confirmed(trial: Trial, candidates: list[KnownMistake]) -> Cause | None:
    mistakes = {mistake.sentence: mistake for mistake in candidates}
    for sentence, shared in trial.matches:
        if sentence in mistakes and _is_borne_out(trial, mistakes[sentence], shared):
            return Cause(sentence, finding=trial.finding(shared[0]))
    return None


def first_of_two(trial: Trial) -> Cause | None:
    """Find a mistake whose very results the answer gives at first, though it has another too."""
    for mistake in trial.visible.mistakes:
        known = [(number, one) for number, one in enumerate(mistake.symptoms) if one]
        if not known or any(number not in trial.failed for number, _ in known):
            continue
        same = [n for n, one in known if one.is_telling and one.matches(trial.finding(n).symptom)]
        probes = sum(number in same for number, _ in mistake.probes)
        # A label, a count, a share and the result of a special case are soon the same by chance.
        fine = [n for n in same if _is_unlikely(trial.finding(n).outcome.value)]
        is_enough = len(fine) >= 3 or (
            trial.failed[0] in fine and len(fine) >= min(2, len(known)) and len(fine) + probes >= 3
        )
        # An answer that fails far more often has another mistake to be told of first.
        is_main = 3 * len(same) >= len(trial.failed)
        if is_enough and is_main and _is_borne_out(trial, mistake, same):
            return Cause(mistake.sentence, SECOND_MISTAKE, trial.finding(same[0]))
    return None


def milder_form(trial: Trial) -> Cause | None:
    """Find a mistake that gives all the answer's wrong results, and fails a little more often."""
    for mistake in trial.visible.mistakes:
        known = {number: one for number, one in enumerate(mistake.symptoms) if one}
        telling = {number: one for number, one in known.items() if one.is_telling}
        same = [
            n for n in trial.failed if n in telling and telling[n].matches(trial.finding(n).symptom)
        ]
        # Two wrong ways to choose among a few scripted runs soon choose alike.
        share = 0.8 if trial.first.example.case.script else 0.4
        is_enough = len(same) == len(trial.failed) >= max(2, len(known) * share)
        if is_enough and _is_borne_out(trial, mistake, same):
            return Cause(mistake.sentence)
    return None


def _is_borne_out(trial: Trial, mistake: KnownMistake, shared: list[int]) -> bool:
    """Whether the code holds what the sentence speaks of, and fails the probes in the same way."""
    code = "\n".join(source.code_only for source in trial.sources)
    if code and not re.search(mistake.code, code):
        return False
    for (number, name), symptom in mistake.probes.items():
        probe = trial.variant(number, name, PROBES[name]) if number in shared else None
        if probe and not symptom.matches(trial.run(probe).symptom):
            return False
    return True


def _is_unlikely(result: Any) -> bool:
    """Whether it holds decimals, and is more than one simple fraction."""
    values = numbers_in(result)
    if values.size != 1:
        return bool((values != values.round()).any())
    multiples = values * np.arange(1, 21)
    # A tiny value is near 0, and no fraction.
    is_whole = (abs(multiples - multiples.round()) < 1e-7) & (multiples.round() != 0)
    return bool(values.any() and not is_whole.any())
