"""From a time as Moodle shows it, with no zone, to nbgrader's timestamp."""

import re
from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from kmeans_grader.errors import CourseError
from kmeans_grader.lms.names import ascii_only

_MONTHS = "janvier février mars avril mai juin juillet août septembre octobre novembre décembre"
_DAYS = "lundi mardi mercredi jeudi vendredi samedi dimanche"


def _with_french(english: list[tuple[str, ...]], french: str) -> list[tuple[str, ...]]:
    return [
        (*names, other) for names, other in zip(english, ascii_only(french).split(), strict=True)
    ]


class _EnglishAndFrench(parser.parserinfo):
    MONTHS = _with_french(parser.parserinfo.MONTHS, _MONTHS)
    WEEKDAYS = _with_french(parser.parserinfo.WEEKDAYS, _DAYS)


_PARSER = parser.parser(_EnglishAndFrench())
# Whatever a text leaves out, or leaves open, differs between these two readings.
_READINGS = ((datetime(2000, 1, 1, 0, 0), False), (datetime(2004, 3, 3, 1, 0), True))


def zone(name: str) -> tzinfo | None:
    """Return the named time zone, or None for this computer's."""
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CourseError(f"There is no time zone called {name}; one is Europe/Paris.") from None


def timestamp(text: str, shown_in: tzinfo | None) -> str:
    """Return a time in nbgrader's form; the earlier one, in the hour when clocks go back."""
    text = ascii_only(text).upper()
    year_first = bool(re.match(r"\d{4}", text))
    one, other = (
        _PARSER.parse(text, default=default, dayfirst=day_first and not year_first)
        for default, day_first in _READINGS
    )
    if one != other:
        raise ValueError(text)
    moment = one if one.tzinfo else one.replace(tzinfo=shown_in)
    return moment.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f UTC")
