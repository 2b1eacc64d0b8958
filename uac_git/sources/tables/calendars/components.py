"""Parsing a calendar into its events, and getting at their properties."""

import re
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
_TIMING = re.compile(
    r"(?i)(DTSTART|DTEND|DURATION|RRULE|EXRULE|RDATE|EXDATE|RECURRENCE-ID)\b(?!-)"
)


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
    events, line = [], 1
    # Calendars that were joined into one file each have their own zone and method.
    for one in re.split("(?im)^(?=BEGIN:VCALENDAR)", text):
        home = re.search("(?im)^X-WR-TIMEZONE(?:;[^:\n]*)?:(.*)", one)
        inherited = {"X-WR-TIMEZONE": home[1]} if home else {}
        if re.search("(?im)^METHOD:CANCEL$", one):
            inherited["STATUS"] = "CANCELLED"
        for place, event in _events(one, line, table):
            event.update(inherited)
            events.append((place, event))
        line += one.count("\n")
    return calendar, events


def _events(text: str, line: int, table: Table) -> Iterator[tuple[str, Any]]:
    head, *rest = _BLOCK.split(text)
    line += head.count("\n")
    for kind, body in zip(rest[::2], rest[1::2], strict=True):
        place = f"line {line}"
        ends = list(re.finditer(r"(?im)^END:VEVENT", body))
        if kind.upper() != "VEVENT":
            skip(table, "to-dos or journal entries", place)
        elif not ends:
            skip(table, "cut short", place)
        else:
            try:
                yield place, _parsed(f"BEGIN:VEVENT{body[: ends.pop(0).end()]}")
            except FAULTS:
                skip(table, "that can't be read", place)
        done = 0
        for end in ends:
            line, done = line + body.count("\n", done, end.start()), end.start()
            skip(table, "with no BEGIN:VEVENT", f"line {line}")
        line += body.count("\n", done)


def _parsed(block: str) -> Any:
    from icalendar import Component

    lines = re.sub(r"(?<!\n)\n++[ \t]", "", block).split("\n")
    return Component.from_ical("\n".join(filter(None, map(_tidied, lines))))


def _tidied(line: str) -> str:
    """Without blanks and empty values, which some programs write. Raises ValueError.

    The library would pass over what it can't split, and so store other times.
    """
    from icalendar.parser import Contentline

    if not _TIMING.match(line):
        return line
    name, params, value = Contentline(line).parts()  # type: ignore[no-untyped-call]
    if ":" not in line or not _TIMING.fullmatch(name):
        raise ValueError(line)
    value = "".join(value.upper().split()).strip(",")
    if name.upper().endswith("RULE"):
        parts = (part.split("=") for part in value.split(";") if part)
        value = ";".join(f"{key}={given}" for key, given in parts if given)
    elif "T" not in value:
        # A day is in no zone. The library would make it that zone's midnight.
        params.pop("TZID")
    return (
        value
        and ";".join(filter(None, [name, params.to_ical().decode()])) + f":{value}"
    )


def skip(table: Table, reason: str, place: str) -> None:
    table.skipped.setdefault(reason, []).append(place)


def each(component: Any, name: str) -> list[Any]:
    value = component.get(name, [])
    return value if isinstance(value, list) else [value]


def sequence_of(component: Any) -> int:
    numbers = (n for n in each(component, "SEQUENCE") if isinstance(n, int))
    return max(numbers, default=0)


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
