"""A wrong answer under study: calling it again, and stating what was found."""

import functools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kmeans_course.checking.calling import call_settings, namespace_of, run_case
from kmeans_course.checking.cases import AX, RNG, Function, Outcome
from kmeans_course.checking.causes.running import Observer, limited
from kmeans_course.checking.causes.source import Source, own_sources
from kmeans_course.checking.causes.variants import Change, changed
from kmeans_course.checking.diagnosis import Example, Finding, Match, assess
from kmeans_course.checking.storage import VisibleCheck
from kmeans_course.checking.substitution import Replacements

# No further change to the code is tried after this much CPU time, the examples included.
# The second is for plots and random draws.
SECONDS, SLOW_SECONDS = 0.15, 0.5
# The CPU time after which one call in an experiment is given up.
CALL_SECONDS = 0.25
SENTENCES: set[str] = set()


def sentence(text: str) -> str:
    """Declare the words for one kind of cause. The class report counts answers by these."""
    SENTENCES.add(text)
    return text


@dataclass(frozen=True)
class Cause:
    # The same for every answer with this kind of mistake: declared above, or a listed mistake's.
    sentence: str
    # What the experiment showed of this answer.
    evidence: str = ""
    # The example to show, if not the first that fails.
    finding: Finding | None = None


@dataclass(eq=False)
class Trial:
    answer: Function
    visible: VisibleCheck
    # The examples that fail, by number, and the listed mistakes that fail in just that way.
    failed: Sequence[int]
    matches: Sequence[Match] = ()
    # The findings at hand, by the example's number. The others are made when needed.
    findings: dict[int, Finding] = field(default_factory=dict)
    # Helpers to swap, as `substituting` explains.
    replace: Replacements | None = None
    quick: Sequence[str] = ()
    started: float = field(default_factory=time.process_time)
    # If the first failure is a call that had to be stopped: the seconds that it was given.
    stopped_after: float = 0
    # The experiment that found the cause, once one has.
    explained_by: str = ""

    @functools.cached_property
    def namespace(self) -> dict[str, Any]:
        return namespace_of(self.answer)

    @functools.cached_property
    def sources(self) -> list[Source]:
        """The answer's code, then that of the helpers which are not exercises."""
        return own_sources(self.answer)

    @property
    def is_endless(self) -> bool:
        return self.stopped_after > 0

    @property
    def first(self) -> Finding:
        return self.finding(self.failed[0])

    @property
    def passed(self) -> list[int]:
        return [n for n in range(len(self.visible.examples)) if n not in self.failed]

    @property
    def failures(self) -> list[Finding]:
        return [finding for finding in map(self.finding, self.failed) if finding.complaint]

    @property
    def is_slow(self) -> bool:
        """Whether an example draws a plot, or repeats a random draw."""
        case = self.visible.examples[0].case
        return bool(case.repeats or case.takes(AX) or case.takes(RNG))

    @property
    def has_time(self) -> bool:
        return time.process_time() < self._deadline

    @property
    def seconds(self) -> float:
        return SLOW_SECONDS if self.is_slow else SECONDS

    @functools.cached_property
    def _deadline(self) -> float:
        # However slow the examples were, a third of the time is left.
        return max(self.started + self.seconds, time.process_time() + self.seconds / 3)

    def finding(self, number: int) -> Finding:
        if number not in self.findings:
            example = self.visible.examples[number]
            self.findings[number] = self.run(example, seconds=example.case.seconds)
        return self.findings[number]

    def run(
        self, example: Example, observer: Observer | None = None, seconds: float = CALL_SECONDS
    ) -> Finding:
        """Call the answer and judge it. A call that takes too long ends in a TimeoutError."""
        answer = limited(self.answer, seconds, observer, self.is_endless)
        fields = run_case(answer, call_settings(example.case), False, self.replace, self.quick)
        return assess(example, Outcome(**fields))

    def variant(self, number: int, name: str, change: Change) -> Example | None:
        """Return an example after a change, whose right result is stored under that name."""
        example = self.visible.examples[number]
        case = changed(example.case, change)
        place = self.visible.variants[number, name]
        expected = example.expected if place is None else self.visible.outcomes[place]
        return Example(case, example.judge, expected) if case else None

    def passes(self, example: Example) -> bool:
        return self.run(example).complaint is None
