"""A failed example names the parts of its result, shows what differs, and stays short."""

import numpy as np
import pytest

from kmeans_course.checking.cases import Case, Outcome
from kmeans_course.checking.diagnosis import Example, assess
from kmeans_course.checking.judges.loop import same_run
from kmeans_course.checking.student import try_examples
from kmeans_course.checking.values import same_values
from kmeans_course.checking.wording import WIDTH, explain
from solutions_lib import catalogue


def explained(expected, received, judge=same_values):
    example = Example(Case("a case", {}), judge, Outcome(expected))
    return explain(assess(example, Outcome(received)))


def rows(text):
    return [line.split() for line in text.splitlines()]


def test_parts_are_named_and_level_with_each_other():
    labels = np.array([0, 0, 1])
    right = (np.array([[1.0], [9]]), labels, [labels, labels])
    shown = rows(explained(right, ([[1.0]], [0, 0, 0], [[0, 0, 0]]), same_run))
    assert ["centers:", "[[1.]", "[[1.]]"] in shown
    assert ["labels:", "[0", "0", "1]", "[0", "0", "0]"] in shown


def test_parts_without_names_are_numbered():
    assert ["part", "2:", "2", "3"] in rows(explained((1, 2), (1, 3)))


def test_a_result_with_a_part_missing_is_shown_whole():
    assert ["(1,", "2,", "3)", "(1,", "2)"] in rows(explained((1, 2, 3), (1, 2)))


def test_a_small_difference_is_shown():
    assert ["[0.333333333]", "[0.3333]"] in rows(explained(np.array([1 / 3]), np.array([0.3333])))


@pytest.mark.parametrize("received", [[[1], [2, 3]], [None], ["a"], [], [10**30], {1: 2}])
def test_any_result_can_be_shown(received):
    assert "received" in explained(np.ones(2), received)


@pytest.mark.parametrize("name", ["kmeans", "kmeans_costs", "kmeans_algorithm", "best_of_runs"])
def test_failed_runs_fit_on_a_screen(name):
    for answer in catalogue.find(name).mistakes.values():
        lines = explain(try_examples(name, answer).finding).splitlines()
        assert len(lines) <= 50
        assert max(map(len, lines)) <= WIDTH
