"""What `check` calls right earns full marks, for answers that nobody listed."""

import functools
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_course.checking.student import RIGHT, try_examples
from kmeans_course.checking.values import is_pandas
from solutions_lib import catalogue
from solutions_lib.grading import find_loss

if sys.platform != "linux":
    pytest.skip("the limits on a mutant need Linux", allow_module_level=True)

from tools import mutate


@functools.cache
def mutants_of(name):
    exercise = catalogue.find(name)
    # Imports happen here, where no time limit runs.
    find_loss(exercise, exercise.reference, {})
    return list(mutate.mutants(exercise))


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(catalogue.names()), st.randoms(use_true_random=True))
def test_check_and_the_marks_agree_on_a_mutant(name, chance):
    mutant = chance.choice(mutants_of(name))
    fate = mutate.fate(catalogue.find(name), mutant.source, seconds=0.5)
    assert fate not in (mutate.SURPRISE, mutate.SLIP), mutant.change()


def rounded(value, decimals):
    if isinstance(value, tuple):
        return tuple(rounded(part, decimals) for part in value)
    is_number = isinstance(value, np.ndarray | np.number | float) or is_pandas(value)
    return np.round(value, decimals) if is_number else value


def with_rounding(exercise, place, decimals):
    """A right answer that rounds its argument at `place`, or its result if that is None."""
    right = mutate.define(exercise, exercise.as_student_code(exercise.right_answers[0]))
    right.__globals__.update(right=right, rounded=rounded)
    source = f"""
def {exercise.name}(*args):
    result = right(*(rounded(a, {decimals}) if i == {place} else a for i, a in enumerate(args)))
    return rounded(result, {decimals}) if {place is None} else result"""
    exec(source, right.__globals__)
    return right.__globals__[exercise.name]


@pytest.mark.parametrize("name", catalogue.names())
def test_the_coarsest_rounding_that_passes_the_check_earns_full_marks(name):
    exercise = catalogue.find(name)
    arguments = exercise.examples[0].args
    for place in [None, *(i for i, key in enumerate(arguments) if key in mutate.MEASUREMENTS)]:
        for decimals in (*range(1, 11), 12, 15):
            answer = with_rounding(exercise, place, decimals)
            if try_examples(name, answer).state == RIGHT:
                assert find_loss(exercise, answer, {}) is None, (place, decimals)
                break


def test_mutants_hold_the_usual_slips():
    changes = "\n".join(mutant.change() for mutant in mutants_of("update_centers"))
    for slip in ("mean(axis=1)", "labels != j", "astype(int)", "+     moved = centers\n"):
        assert slip in changes
    assert "+         return moved" in changes


@pytest.mark.parametrize(
    ("body", "fate"),
    [
        ("while True: pass", mutate.STOPPED),
        ("np.empty(2**31, np.uint8); return np.eye(k)[labels]", mutate.CAUGHT),
        ("return np.eye(k)[labels]", mutate.SURVIVOR),
        ("return np.eye(k)[labels] * (k != 13)", mutate.SURPRISE),
    ],
)
def test_fate_of_an_answer(body, fate):
    source = f"def responsibilities(labels, k):\n    {body}"
    assert mutate.fate(catalogue.find("responsibilities"), source, seconds=0.3) == fate
