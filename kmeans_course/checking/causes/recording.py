"""The values inside an answer on a few examples, and which of the exercise's steps they hold."""

import ast
import functools
import itertools
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any

import numpy as np

from kmeans_course.checking.cases import Complaint
from kmeans_course.checking.causes.forms import (
    EACH_TURN,
    MOST_VALUES,
    Fit,
    Form,
    Stream,
    as_numbers,
    forms_of,
)
from kmeans_course.checking.causes.results import expected_parts
from kmeans_course.checking.causes.taps import Tap, Tapped
from kmeans_course.checking.diagnosis import Step
from kmeans_course.checking.values import as_array, is_pandas

# A slow answer is recorded on the fewest.
FEWEST_EXAMPLES, MOST_EXAMPLES = 2, 4


class Recording:
    def __init__(self, answer: Tapped, deadline: float) -> None:
        trial, steps = answer.trial, list(answer.trial.visible.steps)
        self.answer, self.examples = answer, trial.visible.examples
        self._tables: set[Tap] = set()
        # By the example's number, the failed ones first: what passed each tap, in order of use.
        self.seen: dict[int, dict[Tap, Stream]] = {}
        for number in sorted(range(len(self.examples)), key=lambda n: n not in trial.failed):
            is_late = time.process_time() > deadline
            if len(self.seen) >= (FEWEST_EXAMPLES if is_late else MOST_EXAMPLES):
                break
            if any(step.values[number] is not None for step in steps):
                self.seen[number] = self._record(number)
        self.first = next(iter(self.seen))
        self.order = {tap: place for place, tap in enumerate(self.seen[self.first])}
        # The result, or each of its parts, as further steps.
        self.results = self._results()
        forms = [form for step in steps + self.results for form in forms_of(step, self.first)]
        self.fitting = {tap: self._fitting(tap, forms) for tap in self.order}
        self.right = {
            tap: form.step
            for tap, fitting in self.fitting.items()
            for form in reversed(fitting)
            # A result is not right in another order.
            if self._holds(tap, form) and not (form.step in self.results and form.is_transposed)
        }

    @property
    def sure(self) -> list[Tap]:
        """The right taps, but for tables, whose index may be wrong, and a few lone numbers."""
        return [
            tap
            for tap in self.right
            if tap not in self._tables
            and not self._is_in_doubt(tap)
            and (self.values(tap).size > 1 or len(self.seen) > FEWEST_EXAMPLES)
        ]

    def _is_in_doubt(self, tap: Tap) -> bool:
        """Whether a tap may hold a step by chance, and be meant for something else."""
        step = self.right[tap]
        if step.name.endswith(EACH_TURN):
            # Any test is false for a few turns.
            return self.values(tap).dtype == bool
        # Two single numbers are soon the same, though one of them is meant for another step.
        is_single = self.values(tap).size == 1
        return any(
            held is step and (is_single or (tap.variable and one.variable)) and tap.is_apart(one)
            for one, held in self.right.items()
        )

    def streams(self, tap: Tap) -> list[tuple[int, Stream]]:
        """Return the number of each example on which numbers passed a tap, with those numbers."""
        return [(number, seen[tap]) for number, seen in self.seen.items() if tap in seen]

    def control(self, tap: Tap, form: Form) -> list[tuple[int, Stream]]:
        """Return what passes a tap on the first few examples that the answer gets right."""
        chosen = itertools.islice(filter(form.has, self.answer.trial.passed), FEWEST_EXAMPLES)
        return [(number, seen[tap]) for number in chosen if tap in (seen := self._record(number))]

    def values(self, tap: Tap) -> np.ndarray:
        return self.seen[self.first][tap].values

    def is_argument(self, tap: Tap) -> bool:
        """Whether a tap holds the values of an argument, or picks out some that are not counts."""
        if (
            isinstance(tap.node, ast.Subscript)
            and self.values(tap).dtype.kind == "f"
            and any(np.isin(self.values(tap), one).all() for one in self._arguments)
        ):
            return True
        own = np.sort(self.values(tap))
        same_size = (given for given in self._arguments if given.size == own.size)
        return any(np.allclose(own, given, rtol=1e-6, atol=0) for given in same_size)

    def can_hold(self, tap: Tap, step: Step) -> bool:
        """No index can make a part of an argument hold values that the argument lacks."""
        source, args = self.answer.trial.sources[0], self.examples[self.first].case.args
        is_part = tap.source is source and isinstance(tap.node, ast.Subscript)
        name = source.of(tap.node.value) if is_part else ""
        given = dict(zip(source.parameters, args.values(), strict=False)).get(name)
        values = as_numbers(given)
        return values is None or bool(np.isin(step.values[self.first], values).all())

    @functools.cached_property
    def _arguments(self) -> list[np.ndarray]:
        arrays = map(as_numbers, self.examples[self.first].case.args.values())
        return [np.sort(array, axis=None) for array in arrays if array is not None and array.ndim]

    def _record(self, number: int) -> dict[Tap, Stream]:
        pieces: dict[Tap, list[np.ndarray]] = defaultdict(list)
        unusable: set[Tap] = set()

        def note(tap: Tap, value: Any) -> Any:
            if is_pandas(value):
                self._tables.add(tap)
            if tap not in unusable:
                array = as_numbers(value)
                if array is None or len(pieces[tap]) >= MOST_VALUES:
                    unusable.add(tap)
                else:
                    pieces[tap].append(array)
            return value

        listeners = {tap: functools.partial(note, tap) for tap in self.answer.taps}
        self.answer.run(self.examples[number], listeners)
        return {tap: Stream(found) for tap, found in pieces.items() if tap not in unusable}

    def _results(self) -> list[Step]:
        found: dict[str, list[Any]] = defaultdict(lambda: [None] * len(self.examples))
        for number in self.seen:
            for name, value in expected_parts(self.examples[number]):
                with suppress(Complaint):
                    if as_array(value).size <= MOST_VALUES:
                        found[name.replace("your", "the")][number] = np.asarray(value)
        return [Step(name, values) for name, values in found.items()]

    def _fitting(self, tap: Tap, forms: list[Form]) -> list[Form]:
        """Return the forms that fit a tap, the closest first. A loop may skip an empty cluster."""
        first, *others = self.streams(tap)
        fits = {form: fit for form in forms if (fit := form.fit(*first))}
        return [
            form
            for form in sorted(fits, key=fits.__getitem__)
            if sum(not form.fit(n, one) for n, one in others if form.has(n)) <= (len(others) > 1)
        ]

    def _holds(self, tap: Tap, form: Form) -> bool:
        count = 0
        for number, stream in self.streams(tap):
            if form.is_in(number, stream):
                if form.is_misshapen(number, stream):
                    return False
                count += 1
            elif not count or form.fit(number, stream) not in (Fit.NONE, Fit.OTHER_LENGTH):
                return False
        return count >= max(len(self.seen) - 1, min(len(self.seen), FEWEST_EXAMPLES))
