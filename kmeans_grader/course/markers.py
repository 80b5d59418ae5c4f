"""Catching a mistyped marker, which nbgrader would hand to students with what it should hide."""

import re

from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme, ClearSolutions
from rapidfuzz import fuzz
from traitlets.config import Config

_NEARLY = 84
_OPENS_OR_CLOSES = ("BEGIN", "START", "END", "STOP")

Pair = tuple[str, str]


class Markers:
    def __init__(self, config: Config) -> None:
        solutions = ClearSolutions(config=config)
        tests = ClearHiddenTests(config=config)
        schemes = ClearMarkScheme(config=config)
        self.hidden_tests: Pair = tests.begin_test_delimeter, tests.end_test_delimeter
        self.mark_scheme: Pair = (
            schemes.begin_mark_scheme_delimeter,
            schemes.end_mark_scheme_delimeter,
        )
        self.solution: Pair = solutions.begin_solution_delimeter, solutions.end_solution_delimeter

    def fault(self, source: str, is_code: bool) -> str | None:
        """What is wrong with a cell's markers, if anything."""
        # Text may show students what the markers look like.
        quoted = [] if is_code else "\n".join(source.split("```")[1::2]).split("\n")
        for begin, end in (self.solution, self.hidden_tests, self.mark_scheme):
            inside = False
            for line in source.split("\n"):
                if begin in line or end in line:
                    if inside == (begin in line):
                        return f"`{line.strip()}` is out of turn: `{begin}`, then `{end}`"
                    inside = not inside
                elif line not in quoted and _resembles(
                    line, (begin, end), is_code, begin in source
                ):
                    return f"`{line.strip()}` looks like a mistyped `{begin}` or `{end}`"
            if inside:
                return f"`{begin}` has no `{end}`"
        return None


def _resembles(line: str, markers: Pair, is_code: bool, marked: bool) -> bool:
    words = _words(line)
    if not words or (is_code and not line.lstrip().startswith(("#", "/", "="))):
        return False
    for verb, rest in ((words[0], words[1:]), (words[-1], words[:-1])):
        announces = any(fuzz.ratio(verb, known) > 66 for known in _OPENS_OR_CLOSES)
        subject = "".join(word for word in rest if word not in ("OF", "THE"))
        if announces and fuzz.ratio(subject, "".join(_words(markers[0])[1:])) >= 80:
            return True
    # Beside real markers, or as a heading, "Hidden tests" is only a remark.
    if marked or (line.startswith("#") and not is_code):
        return False
    return any(fuzz.ratio(" ".join(words), marker.upper()) >= _NEARLY for marker in markers)


def _words(line: str) -> list[str]:
    return re.findall(r"[A-Z]+", line[:200].upper())
