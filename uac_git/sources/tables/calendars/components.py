"""Parsing a calendar into its events, and getting at their properties."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import date, datetime
from typing import Any

from uac_git.drafting.table import Table
from uac_git.model.dates import Moment
from uac_git.model.errors import InputError
from uac_git.model.text import one_line, storable
from uac_git.sources.tables.grid import check_size

_BLOCK = re.compile(
    r"^BEGIN:(VEVENT|VTODO|VJOURNAL)[ \t]*$", re.MULTILINE | re.IGNORECASE
)
FAULTS = (ValueError, TypeError, AttributeError, KeyError, OverflowError)
_TIMING = "DTSTART|DTEND|DURATION|RRULE|EXRULE|RDATE|EXDATE|RECURRENCE-ID"
# Some programs write every property, with or without a value.
_EMPTY = re.compile(rf"(?im)^(?:{_TIMING}|SEQUENCE)(?:;[^:\n]*)?:\n(?![ \t])")
_TIMED = re.compile(rf"(?im)^({_TIMING})\b(?!-)")


class Refusal(ValueError):
    """Why a series is skipped, in the report's words."""


def components(text: str, table: Table) -> tuple[Any, list[tuple[str, Any]]]:
    """Each event is parsed alone, so that a broken one costs no other."""
    from icalendar import Calendar

    text = storable(re.sub(r"\r+\n?", "\n", text))
    # A space before a folded line is part of its text.
    text = re.sub(r"(?<![ \t])[ \t]++(?=\n(?![ \t])|\Z)", "", text)
    head, *rest = _BLOCK.split(text)
    check_size(len(rest) // 2, 0)
    zones = re.findall(r"(?ims)^BEGIN:VTIMEZONE$.*?^END:VTIMEZONE$", text)
    opening = re.split("(?im)^(?:BEGIN:VTIMEZONE|END:VCALENDAR)", head.strip())[0]
    try:
        # This also registers the file's own time zones.
        calendar = Calendar.from_ical("\n".join([opening, *zones, "END:VCALENDAR\n"]))
    except FAULTS as error:
        fault = one_line(str(error), 100)
        raise InputError(
            f"the calendar is damaged ({fault}); export it again"
        ) from None
    events, line = [], head.count("\n") + 1
    for kind, body in zip(rest[::2], rest[1::2], strict=True):
        place, line = f"line {line}", line + body.count("\n")
        if kind.upper() != "VEVENT":
            skip(table, "to-dos or journal entries", place)
        elif not (end := re.search(r"(?im)^END:VEVENT", body)):
            skip(table, "cut short", place)
        else:
            try:
                events.append((place, _parsed(f"BEGIN:VEVENT{body[: end.end()]}\n")))
            except FAULTS:
                skip(table, "that can't be read", place)
    return calendar, events


def _parsed(block: str) -> Any:
    from icalendar import Component

    event = Component.from_ical(block := _EMPTY.sub("", block))
    # The library passes over a line that it can't split, which may be the rule.
    if event.errors:
        for name, times in Counter(_TIMED.findall(block.upper())).items():
            if sum(len(each(part, name)) for part in event.walk()) < times:
                raise ValueError(name)
    return event


def skip(table: Table, reason: str, place: str) -> None:
    table.skipped.setdefault(reason, []).append(place)


def each(component: Any, name: str) -> list[Any]:
    value = component.get(name, [])
    return value if isinstance(value, list) else [value]


def moment_of(value: Any, params: Any = None) -> Moment:
    moment: object = value.dt[0] if isinstance(value.dt, tuple) else value.dt
    if not isinstance(moment, date) or not 1000 <= moment.year <= 9000:
        raise ValueError(moment)
    # The library leaves a time in a zone that it doesn't know as a floating one.
    is_floating = isinstance(moment, datetime) and not moment.tzinfo
    if is_floating and "TZID" in (params or value.params):
        raise ValueError(moment)
    return moment


def moments_of(component: Any, name: str) -> Iterator[Moment]:
    for values in each(component, name):
        yield from (moment_of(value, values.params) for value in values.dts)
