"""The test of the tests: every listed answer gets the mark and the sentence that it should."""

import inspect
import math
import random

import numpy as np
import pandas as pd
import pytest

from kmeans_course import given
from kmeans_course.checking import storage
from kmeans_course.checking.calling import namespace_of
from kmeans_course.checking.student import RIGHT, WRONG, try_examples
from solutions_lib import catalogue
from solutions_lib.grading import VISIBLE_SHARE, find_loss
from tests.support import run_cell

EXERCISES = [catalogue.find(name) for name in catalogue.names()]


def listed(answers_of):
    return [
        pytest.param(exercise, answer, id=f"{exercise.name}-{answer.__name__}")
        for exercise in EXERCISES
        for answer in answers_of(exercise)
    ]


def as_in_a_notebook(exercise, answer):
    """The answer with nothing around it but NumPy, pandas and the notebook's functions."""
    around = {
        name: value
        for name, value in namespace_of(answer).items()
        if name in catalogue.names() or getattr(value, "__module__", "") == "kmeans_course.given"
    }
    namespace = {**around, "np": np, "pd": pd, "__name__": "__main__"}
    run_cell(exercise.as_student_code(answer), namespace)
    return namespace[exercise.name]


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_exercise_is_complete(exercise):
    assert len(exercise.mistakes) >= 5
    assert len(exercise.right_answers) >= 4
    assert len(exercise.hints) >= 2
    assert len({case.name for case in exercise.cases}) == len(exercise.cases)
    assert any(not case.secret for case in exercise.cases)
    assert storage.load(exercise.name).hints == exercise.hints


# The exercises whose text allows more than the 100 clusters of the rules.
MOST_CLUSTERS = {
    **dict.fromkeys(["assign_clusters", "centroids_assignment", "responsibilities"], 300),
    **dict.fromkeys(["assign_in_blocks", "init_centers"], 1000),
    **dict.fromkeys(["compress_image", "decompress_image"], 256),
    "compressed_bits": 10**6,
}


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_cases_keep_to_the_sizes_that_the_notebooks_state(exercise):
    for case in (*exercise.examples, *exercise.cases):
        for name, value in case.args.items():
            if name in ("k", "Q", "centers", "centroids", "palette"):
                clusters = value if name in ("k", "Q") else len(value)
                assert clusters <= MOST_CLUSTERS.get(exercise.name, 100)
            elif hasattr(value, "shape") and np.ndim(value):
                assert len(value) <= 1000


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_reference_earns_full_marks(exercise):
    assert find_loss(exercise, exercise.reference, {}) is None


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
def test_arguments_that_are_left_out_have_the_defaults_of_the_reference(exercise):
    parameters = list(inspect.signature(exercise.reference).parameters.values())
    for case in (*exercise.examples, *exercise.cases):
        if case.defaults:
            assert case.defaults == {one.name: one.default for one in parameters[len(case.args) :]}


@pytest.mark.parametrize(("exercise", "answer"), listed(lambda exercise: exercise.right_answers))
def test_right_answer_earns_full_marks(exercise, answer):
    answer = as_in_a_notebook(exercise, answer)
    assert find_loss(exercise, answer, {}) is None
    assert try_examples(exercise.name, answer).state == RIGHT


@pytest.mark.parametrize(("exercise", "answer"), listed(lambda e: e.mistakes.values()))
def test_mistake_loses_marks_and_draws_its_own_sentence(exercise, answer):
    (sentence,) = (text for text, listed in exercise.mistakes.items() if listed is answer)
    answer = as_in_a_notebook(exercise, answer)
    loss = find_loss(exercise, answer, {})
    assert loss is not None
    assert loss.demonstrate({exercise.name: answer})[0] == sentence
    assert loss.credit < 1 - VISIBLE_SHARE - 1e-9, "no hidden case catches it"
    verdict = try_examples(exercise.name, answer).explained()
    assert (verdict.state, verdict.sentence) == (WRONG, sentence)


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.name)
@pytest.mark.parametrize("constant", [None, 0, 1, math.nan, "x", [], np.zeros((2, 2)), ValueError])
def test_answer_that_ignores_its_arguments_earns_little(exercise, constant):
    def answer(*args):
        if constant is ValueError:
            raise ValueError
        return constant

    assert find_loss(exercise, answer, {}).credit <= 0.2


@pytest.mark.parametrize("assignment", storage.exercise_names())
def test_right_answers_are_right_together(assignment):
    """The demo's careful students mix the styles, so each must take what the others return."""
    exercises = [catalogue.find(name) for name in storage.exercise_names()[assignment]]
    chance = random.Random(0)
    for _ in range(12):
        namespace = {**vars(given), "np": np, "pd": pd, "__name__": "__main__"}
        for exercise in exercises:
            exec(exercise.as_student_code(chance.choice(exercise.right_answers)), namespace)
            assert find_loss(exercise, namespace[exercise.name], {}) is None
