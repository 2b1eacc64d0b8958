"""Stretches of the calendar, and lengths of time."""

import re
from datetime import date, timedelta
from typing import NamedTuple, Self

from uac_git.engines.language.words import GRAMMAR

_NUMBERS = GRAMMAR.in_order("numbers")
_COUNTS = {word: count for count, word in enumerate(_NUMBERS, 1)} | {
    "a": 1,
    "an": 1,
    "a couple": 2,
    "a couple of": 2,
    "a few": 3,
    "twenty": 20,
    "thirty": 30,
    "sixty": 60,
    "ninety": 90,
}
_DAYS = {"day": 1, "night": 1, "week": 7, "fortnight": 14, "month": 30, "year": 365}

LENGTH = (
    rf"(?P<count>[0-9]{{1,3}}|{'|'.join(_COUNTS)})[ -](?P<unit>{'|'.join(_DAYS)})s?"
)
_DURATION = re.compile(
    r"\b(?:(?P<lead>for|spent|spending|staying|x)"
    r" (?:the next |about |another |just |like )?)?"
    rf"{LENGTH}\b(?! ago| from now)"
)
_LASTING = re.compile(
    r"'? (?:course|trip|supply|worth|visa|of |in |from (?:the |\w{3,9} )?[0-9])"
    r"|(?:'s|-long) course"
)


class Period(NamedTuple):
    """The days within which something falls."""

    first: date
    last: date

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> Self:
        if month is None:
            return cls(date(year, 1, 1), date(year, 12, 31))
        if day is None:
            following = date(year + month // 12, month % 12 + 1, 1)
            return cls(date(year, month, 1), following - timedelta(1))
        return cls(date(year, month, day), date(year, month, day))

    @classmethod
    def parse(cls, value: object) -> Self | None:
        """From the spelling of the logs: "2019", "2019-05" or "2019-05-04"."""
        try:
            return cls.of(*map(int, str(value).split("-")[:3]))
        except ValueError:
            return None

    @classmethod
    def around(cls, day: date, before: int = 0, after: int = 0) -> Self:
        return cls(add_days(day, -before), add_days(day, after))

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def iso(self) -> str:
        """As the logs spell it. A week becomes its month, and a season its year."""
        middle = add_days(self.first, (self.days - 1) // 2).isoformat()
        return middle[: 10 if self.days == 1 else 7 if self.days <= 31 else 4]

    def shifted(self, days: int) -> "Period":
        return Period(add_days(self.first, days), add_days(self.last, days))

    def overlaps(self, other: "Period") -> bool:
        return other.first <= self.last and self.first <= other.last

    def gap(self, other: "Period") -> int:
        """The days between the two: 0 if they overlap."""
        return max(0, (other.first - self.last).days, (self.first - other.last).days)

    def __str__(self) -> str:
        is_whole = Period.parse(self.iso) == self
        return self.iso if is_whole else f"{self.first} to {self.last}"


class Length(NamedTuple):
    number: int
    unit: str
    vague: bool

    @classmethod
    def read(cls, match: re.Match[str]) -> Self:
        """From a match of a pattern that holds `LENGTH`."""
        count = match["count"]
        return cls(_COUNTS.get(count) or int(count), match["unit"], " " in count)

    @property
    def days(self) -> int:
        return self.number * _DAYS[self.unit]


def add_days(day: date, days: int) -> date:
    """Stops at the ends of the calendar, where `+` would raise."""
    return date.fromordinal(min(max(day.toordinal() + days, 1), date.max.toordinal()))


def month_from(day: date, months: int) -> Period:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return Period.of(year, month + 1)


def find_duration(folded: str) -> Length | None:
    """How long something lasts: "for ten days", "a 2-week course"."""
    for match in _DURATION.finditer(folded):
        describes = _LASTING.match(folded, match.end())
        if match["lead"] or describes or "-" in match[0] or match[0].endswith("nights"):
            length = Length.read(match)
            return None if length.vague else length
    return None
