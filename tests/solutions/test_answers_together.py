"""Answers that call each other: the mark of one never suffers from another."""

import functools
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_course import given as given_functions
from kmeans_course.checking import storage
from kmeans_course.equivalents import EQUIVALENTS
from kmeans_grader.contract import Stopped
from solutions_lib import catalogue, grading
from solutions_lib.grading import find_loss
from solutions_lib.hooks import sample_answers

seeded = settings(derandomize=True, deadline=None, database=None)
CONTAINERS = {
    "as it is": lambda array: array,
    "list": lambda array: array.tolist(),
    "tuple": lambda array: tuple(array.tolist()),
    "floats": lambda array: array.astype(float),
    "pandas": lambda array: pd.DataFrame(array) if array.ndim == 2 else pd.Series(array),
}
# Each exercise that calls earlier ones, with all that stand above it.
CALLERS = {
    name: names[:place]
    for names in storage.exercise_names().values()
    for place, name in enumerate(names)
    if any(re.search(rf"\b{other}\(", "".join(sample_answers(name)[0])) for other in names[:place])
}


def in_container(function, container):
    def convert(value):
        if isinstance(value, tuple):
            return tuple(map(convert, value))
        is_array = isinstance(value, np.ndarray) and value.ndim in (1, 2)
        return CONTAINERS[container](value) if is_array else value

    return functools.wraps(function)(lambda *args, **kwargs: convert(function(*args, **kwargs)))


def credit(name, source, helpers):
    """`helpers` holds each earlier answer's source, whether it is right, and its container."""
    namespace = {**vars(given_functions), "np": np, "pd": pd, "__name__": "__main__"}
    for helper, (code, _, container) in helpers.items():
        exec(code, namespace)
        namespace[helper] = in_container(namespace[helper], container)
    exec(source, namespace)
    earlier = {helper: is_right for helper, (_, is_right, _) in helpers.items()}
    loss = find_loss(catalogue.find(name), namespace[name], earlier)
    return 1 if loss is None else loss.credit


def right_helper(name):
    sources, containers = map(st.sampled_from, (sample_answers(name)[0], list(CONTAINERS)))
    return st.tuples(sources, st.just(True), containers)


def wrong_helper(name):
    return st.tuples(st.sampled_from(sample_answers(name)[1]), st.just(False), st.just("as it is"))


@pytest.mark.parametrize("name", CALLERS)
@settings(seeded, max_examples=5)
@given(data=st.data())
def test_a_right_answer_earns_full_marks_beside_any_helpers(name, data):
    helpers = {one: data.draw(right_helper(one) | wrong_helper(one)) for one in CALLERS[name]}
    assert credit(name, data.draw(st.sampled_from(sample_answers(name)[0])), helpers) == 1


@pytest.mark.parametrize("container", CONTAINERS)
def test_a_right_loop_earns_full_marks_whatever_its_steps_return(container):
    name = "kmeans_algorithm"
    helpers = {one: (sample_answers(one)[0][0], True, container) for one in CALLERS[name]}
    assert credit(name, sample_answers(name)[0][0], helpers) == 1


@settings(seeded, max_examples=40)
@given(st.sampled_from(list(CALLERS)), st.data())
def test_improving_a_helper_never_lowers_a_mark(name, data):
    source = data.draw(st.sampled_from(sample_answers(name)[1]))
    helpers = {one: data.draw(right_helper(one) | wrong_helper(one)) for one in CALLERS[name]}
    mended = data.draw(st.sampled_from(CALLERS[name]))
    before = credit(name, source, helpers | {mended: data.draw(wrong_helper(mended))})
    after = credit(name, source, helpers | {mended: data.draw(right_helper(mended))})
    # Two mistakes that cancel out give right results, until one of them is mended.
    assert after >= before or before == 1


@settings(seeded, max_examples=15)
@given(st.sampled_from(list(CALLERS)), st.data())
def test_a_second_try_that_never_ends_takes_nothing_away(name, data):
    def never_ends(*_):
        raise Stopped

    source = data.draw(st.sampled_from(sample_answers(name)[1]))
    helpers = {one: data.draw(wrong_helper(one)) for one in CALLERS[name]}
    marks = []
    for second_try in (lambda *_: False, never_ends):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(grading, "_passes_any", second_try)
            marks.append(credit(name, source, helpers))
    assert marks[0] == marks[1] < 1


@pytest.mark.parametrize("name", EQUIVALENTS)
def test_a_quick_equivalent_passes_every_case_of_its_exercise(name, monkeypatch):
    monkeypatch.setattr(catalogue.find(name), "may_call", ["kmeans_course", "scipy"])
    assert find_loss(catalogue.find(name), EQUIVALENTS[name], {}) is None


@pytest.mark.parametrize(
    "body",
    [
        "return means.centers_of(X, labels)",
        "return pool.submit(update_centers, X, labels, X[:k]).result()",
        "return pool.submit(lambda: update_centers(X, labels, X[:k])).result()",
    ],
)
def test_course_code_does_not_do_the_work_by_a_detour(body):
    source = (
        "from concurrent.futures import ThreadPoolExecutor\n"
        "from kmeans_course.figures import means\n"
        "pool = ThreadPoolExecutor(1)\npool.submit(int).result()\n"
        f"def cluster_means(X, labels, k):\n    {body}"
    )
    assert credit("cluster_means", source, {}) == 0
