"""What domains and constraints import. Written by uac-git: do not edit."""

import re
from calendar import monthrange
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from functools import cache
from typing import Any, Literal, Self

__all__ = [
    "Alert",
    "Date",
    "Record",
    "RoughDate",
    "Severity",
    "Time",
    "add_months",
    "count",
    "days_between",
    "earliest",
    "is_exact",
    "latest",
    "overlap",
    "same_person",
    "same_thing",
    "spell",
    "whose",
]

# A field may be called `date` or `time`, so annotations use these names.
Date = date
Time = time
Severity = Literal["critical", "warning", "info"]


@dataclass(frozen=True, kw_only=True)
class Record:
    """`facts` are ids in facts.jsonl, and `who` is "me" for the owner."""

    id: str
    facts: tuple[str, ...]
    who: str = "me"


@dataclass(frozen=True)
class Alert:
    """Its id comes from the rule, `records` and `key`, so the message may change."""

    severity: Severity
    message: str
    records: Sequence[Record] = ()
    # Tells apart the alerts that one rule raises about the same records.
    key: str = ""


class RoughDate(date):
    """A year or a month. It sorts as its first day: see `earliest` and `latest`."""

    parts: tuple[int, ...]

    def __new__(cls, year: int, month: int | None = None) -> Self:
        rough = super().__new__(cls, year, month or 1, 1)
        rough.parts = (year,) if month is None else (year, month)
        return rough

    def __reduce__(self) -> tuple[Any, ...]:
        return RoughDate, self.parts

    def __add__(self, other: timedelta) -> Any:
        return earliest(self) + other

    __radd__ = __add__

    def __sub__(self, other: Any) -> Any:
        return earliest(self) - other

    def replace(self, *args: Any, **changes: Any) -> Any:
        return earliest(self).replace(*args, **changes)

    def isoformat(self) -> str:
        return super().isoformat()[: 4 if len(self.parts) == 1 else 7]

    def __repr__(self) -> str:
        return f"RoughDate({', '.join(map(str, self.parts))})"


def earliest(day: date) -> date:
    """The first day that a date, rough or exact, can mean."""
    return date(day.year, day.month, day.day)


def latest(day: date) -> date:
    """The last day that a date, rough or exact, can mean."""
    if not isinstance(day, RoughDate):
        return day
    month = 12 if len(day.parts) == 1 else day.month
    return date(day.year, month, monthrange(day.year, month)[1])


def is_exact(day: date) -> bool:
    """False for a year or a month."""
    return not isinstance(day, RoughDate)


def add_months(day: date, months: int) -> date:
    """The same day some months on, or the month's last day if it has no such day."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def days_between(first: date, second: date) -> int:
    """Negative when `second` comes first."""
    return (earliest(second) - earliest(first)).days


def overlap(
    start: date | None,
    end: date | None,
    other_start: date | None,
    other_end: date | None,
) -> bool:
    """Whether two periods can share a day. None leaves that side open."""
    first = max(earliest(day or date.min) for day in (start, other_start))
    return first <= min(latest(day or date.max) for day in (end, other_end))


def same_person(record: Record, other: Record) -> bool:
    """Whether two records are about one person."""
    return record.who.casefold() == other.who.casefold()


def same_thing(name: str, other: str) -> bool:
    """Whether one name has all the significant words of the other, or its number.

    Ironleaf is the Ironleaf gym membership, but Apple Music is not Apple TV.
    """
    fewer, more = sorted([_significant(name), _significant(other)], key=len)
    # A card's last four digits, but not a year.
    if any(re.fullmatch(r"(?!20)\d{4}", word) for word in fewer & more):
        return True
    if "new" in more - fewer and re.search(r"(?i)\bold\b", f"{name} {other}"):
        return False
    # "The card" or "the account" alone could be any of them.
    if fewer <= {"card"}:
        return fewer == more and bool(fewer or name.casefold() == other.casefold())
    return fewer <= more


_FILLER = """a account an and at bank bill ending fee for in membership monthly my of
    old our payment plan subscription the to with"""
_ALSO = {"amex": "card", "mastercard": "card", "visa": "card", "fitness": "gym"}


@cache
def _significant(name: str) -> frozenset[str]:
    words = re.findall(r"\w+", re.sub("['’]", "", name.casefold()))
    words += [_ALSO[word] for word in words if word in _ALSO]
    singular = (re.sub(r"(?<=...)s$", "", re.sub("ies$", "y", one)) for one in words)
    return frozenset(singular).difference(_FILLER.split())


def spell(day: date) -> str:
    """A date for a message, no more exact than it is: 4 May 2026, May 2026, 2026."""
    if not isinstance(day, RoughDate):
        return f"{day.day} {day:%B} {day.year}"
    return str(day.year) if len(day.parts) == 1 else f"{day:%B} {day.year}"


def count(number: int, noun: str) -> str:
    """For a message: 1 day, 3 days."""
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"


def whose(record: Record) -> str:
    """For a message: your, Mia's, your sister's."""
    if record.who == "me":
        return "your"
    return f"your {record.who}'s" if record.who.islower() else f"{record.who}'s"
