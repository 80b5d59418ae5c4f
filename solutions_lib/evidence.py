"""Working out, at release, all that `check` needs to run its experiments without the reference."""

import functools
import inspect
import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from kmeans_course.checking.calling import observe
from kmeans_course.checking.cases import AX, RNG
from kmeans_course.checking.causes.assumptions import CONTROLS, TAMINGS
from kmeans_course.checking.causes.listed import PROBES
from kmeans_course.checking.causes.symmetries import SYMMETRIES
from kmeans_course.checking.causes.variants import Args, Change, changed
from kmeans_course.checking.diagnosis import Example, KnownMistake, Step, Symptom, Variant, assess
from kmeans_course.checking.storage import VisibleCheck, encode
from kmeans_course.checking.values import alike, numbers_in
from solutions_lib.catalogue import Exercise
from solutions_lib.steps import STEPS

# A mistake is recognised by this many wrong results: on the examples if it can be, or on probes.
ENOUGH_RESULTS = 4
# A variant whose right result holds more numbers is not stored.
MOST_VALUES = 60
# Nor is such a step, unless it is one row of at most this many.
LONGEST_STEP = 120


def visible_check(exercise: Exercise) -> VisibleCheck:
    """Return what is stored for an exercise."""
    numbers = [n for n, example in enumerate(exercise.visible) if not example.case.script]
    # The first examples are ordinary ones, with nothing tiny or far away.
    ordinary = [n for n in numbers[:2] if exercise.visible[n].has_expected_value]
    tamings, symmetries = ({k: one[0] for k, one in of.items()} for of in (TAMINGS, SYMMETRIES))
    variants = {
        (number, name): variant
        for chosen, changes in (
            (numbers, tamings),
            (ordinary, symmetries),
            (ordinary[:1], CONTROLS),
        )
        for number, (name, change) in itertools.product(chosen, changes.items())
        if (variant := _variant(exercise, number, change))
    }
    mistakes = []
    for known in exercise.known_mistakes():
        known = replace(known, symptoms=list(known.symptoms))
        shown = sum(symptom is not None for symptom in known.symptoms)
        wanted = max(ENOUGH_RESULTS - shown, 0)
        for key, variant, symptom in itertools.islice(_probes(exercise, known), wanted):
            variants[key], known.probes[key] = variant, symptom
        mistakes.append(known)
    differing = [key for key in variants if _differs(variants[key], exercise.visible[key[0]])]
    places = dict.fromkeys(variants) | {key: place for place, key in enumerate(differing)}
    outcomes = [variants[key].expected for key in differing]
    parts = exercise.hints, exercise.may_call, exercise.picture, exercise.visible
    known_of_it = _needed(exercise), _steps(exercise), _defaults(exercise)
    return VisibleCheck(*parts, mistakes, places, outcomes, *known_of_it)


def _variant(exercise: Exercise, number: int, change: Change) -> Example | None:
    """Return an example after a change, if that is small and still a fair input."""
    original = exercise.visible[number].case
    case = None if original.raises or original.memory_limit else changed(original, change)
    if case is None or (outcome := observe(exercise.reference, case)).error:
        return None
    example = exercise.with_expectation(case, outcome)
    values = numbers_in(example.expected.value)
    is_fair = not (assess(example, outcome).complaint or np.isnan(values).any())
    # Where the right result is just the input, passing it shows nothing.
    is_idle = any(
        alike(outcome.value, given)
        for given in (
            tuple(case.args.values()),
            case.args.get("centers"),
            case.args.get("centroids"),
        )
        if given is not None
    )
    is_small = len(values) <= MOST_VALUES or not _differs(example, exercise.visible[number])
    return example if is_fair and is_small and not is_idle else None


def _differs(variant: Example, original: Example) -> bool:
    return encode(variant.expected) != encode(original.expected)


def _probes(exercise: Exercise, known: KnownMistake) -> Iterator[tuple[Variant, Example, Symptom]]:
    """Yield examples with other values, on which the mistake still fails in the same way."""
    for name, (number, usual) in itertools.product(PROBES, enumerate(known.symptoms)):
        if not (usual and exercise.visible[number].has_expected_value):
            continue
        if probe := _variant(exercise, number, PROBES[name]):
            outcome = observe(exercise.mistakes[known.sentence], probe.case)
            symptom = assess(probe, outcome).symptom
            if symptom and symptom.kind == usual.kind:
                yield (number, name), probe, symptom


def _steps(exercise: Exercise) -> list[Step]:
    """Return each form of each step, with its values on the examples where they are few."""
    if not (steps := STEPS.get(exercise.name)):
        return []
    listing = functools.wraps(steps)(lambda *args: list(steps(*args)))
    found: dict[tuple[int, int], Step] = {}
    for number, example in enumerate(exercise.visible):
        # Where chance decides the result, it decides the steps too.
        if example.case.raises or example.case.memory_limit or not example.has_expected_value:
            continue
        # An example that an instructor has added may be one that the steps do not foresee.
        for place, (name, *forms) in enumerate(observe(listing, example.case).value or []):
            for form, value in enumerate(map(np.asarray, forms)):
                step = found.setdefault((place, form), Step(name, [None] * len(exercise.visible)))
                if (
                    value.size <= (MOST_VALUES if value.ndim > 1 else LONGEST_STEP)
                    and np.isfinite(value).all()
                ):
                    step.values[number] = value  # type: ignore[index]
    return list(found.values())


def _defaults(exercise: Exercise) -> dict[int, Any]:
    parameters = enumerate(inspect.signature(exercise.reference).parameters.values())
    return {place: one.default for place, one in parameters if one.default is not one.empty}


def _needed(exercise: Exercise) -> list[str]:
    """Return the arguments with which the right result changes, the others being held fixed."""
    needed = set()
    for number, example in enumerate(exercise.visible):
        for name, value in example.case.args.items():
            if isinstance(value, str) and value in (RNG, AX):
                needed.add(name)
            elif name not in needed and example.has_expected_value:
                other = _variant(exercise, number, functools.partial(_another, name))
                if other and not alike(other.expected.value, example.expected.value):
                    needed.add(name)
    return sorted(needed)


def _another(name: str, args: Args) -> Args:
    return {name: args[name] + 1 if isinstance(args[name], int | float) else args[name][::-1]}
