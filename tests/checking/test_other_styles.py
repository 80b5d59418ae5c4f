"""Right answers that models wrote from the released notebooks alone, and mistakes made in them."""

import ast
from pathlib import Path

import matplotlib
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from kmeans_course.checking.causes.slicing import lines_of_result
from kmeans_course.checking.causes.source import source_of
from kmeans_course.checking.student import RIGHT, WRONG, try_examples
from solutions_lib import catalogue
from solutions_lib.grading import find_loss

mutate = pytest.importorskip("tools.mutate", reason="it needs Unix", exc_type=ImportError)
causes = pytest.importorskip("tools.causes")

FOLDERS = sorted((Path(__file__).parent / "right_answers").iterdir())
ANSWERS = [answer for folder in FOLDERS for answer in causes.written(folder, catalogue.names())]
# A plot or an error is no returned value.
RETURNING = [one for one in ANSWERS if not one.exercise.startswith(("plot_", "init_centers"))]


@pytest.mark.slow
@pytest.mark.parametrize("name", catalogue.names())
def test_each_passes_the_check_and_earns_full_marks(name):
    matplotlib.use("agg")
    exercise = catalogue.find(name)
    sources = [one.source for one in ANSWERS if one.exercise == name]
    assert len(sources) == 8
    for source in sources:
        answer = mutate.define(exercise, source)
        assert try_examples(name, answer).state == RIGHT, source
        assert find_loss(exercise, answer, {}) is None, source


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(st.sampled_from(RETURNING), st.randoms(use_true_random=True))
def test_a_line_that_can_spoil_the_result_is_among_the_lines_behind_it(right, chance):
    exercise = catalogue.find(right.exercise)
    mutant = chance.choice(list(mutate.mutants_of(right.source)))
    old, new = (text.split("\n") for text in mutant)
    changed = [number for number, (a, b) in enumerate(zip(old, new, strict=False), 1) if a != b]
    source = source_of(mutate.define(exercise, mutant.original))
    assume(source and len(old) == len(new) and len(changed) == 1)
    assume(source.tree.lineno < changed[0] <= source.tree.end_lineno)
    # An endless loop is of no use here, and would be waited for.
    assume(not any(isinstance(node, ast.While) for node in ast.walk(ast.parse(mutant.source))))
    verdict = try_examples(exercise.name, mutate.define(exercise, mutant.source))
    if verdict.state == WRONG and verdict.finding and not verdict.finding.outcome.error:
        assert changed[0] in lines_of_result(source), mutant.change()
