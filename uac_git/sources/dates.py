"""Dates in files, where one bad date must not stop the rest."""

import re
from collections.abc import Iterable
from datetime import datetime

from uac_git.model.errors import InputError
from uac_git.model.settings import DateOrder
from uac_git.model.times import Moment, parse_moment

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_CALENDAR_DAY = "|".join(
    [
        r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}",
        rf"{_DAY}[ -]{_MONTH},?[ -]\d{{2,4}}",
        rf"{_MONTH} {_DAY},? \d{{4}}",
    ]
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m)?(?:Z|[+-]\d\d:?\d\d)?"
_WEEKDAY = r"(?:(?:[a-z]{3,6}day|mon|tue|wed|thu|fri|sat|sun),? )?"
# Patterns for a date as people type it, and for one that leaves the year out.
DATE = rf"{_WEEKDAY}(?:{_CALENDAR_DAY})(?:(?:T|,? (?:at )?){_TIME})?"
YEARLESS = rf"{_WEEKDAY}(?:{_DAY} {_MONTH}|{_MONTH} {_DAY})"
YEAR = rf"(?:{_MONTH} )?((?:19|20)\d\d)"
_NUMERIC = re.compile(r"(?<![\d./-])(\d\d?)[-./] ?(\d\d?)[-./] ?\d{2,4}\b")


class AmbiguousDate(InputError):
    """Only the person can settle it, so it stops the import."""


def moment(value: object, order: DateOrder | None = None) -> Moment | None:
    """None if it is no date at all."""
    try:
        return parse_moment(value, order)
    except InputError as error:
        if order is None and moment(value, "dmy"):
            raise AmbiguousDate(str(error)) from None
        return None


def proven_order(dates: Iterable[object]) -> DateOrder | None:
    """The order that one file's dates leave no doubt about, as 14/03/2025 does."""
    orders: set[DateOrder] = set()
    for value in dates:
        if isinstance(value, str) and (found := _NUMERIC.search(value)):
            first, second = int(found[1]), int(found[2])
            if min(first, second) <= 12 < max(first, second) <= 31:
                orders.add("dmy" if first > 12 else "mdy")
    return orders.pop() if len(orders) == 1 else None


def seconds(value: object) -> float:
    """For telling which of two machine-written times is newer. 0 if it is none."""
    when = None if value is None else moment(value, "dmy")
    return when.timestamp() if isinstance(when, datetime) else 0
