"""The fields with which one event repeats on given days, if there are any."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import count, islice
from typing import Any

from dateutil.relativedelta import relativedelta

from uac_git.model.schema import Value

_WEEKDAYS = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
]


def pattern(
    parts: dict[str, Any], days: Sequence[date], until: date | None
) -> dict[str, Value] | None:
    """Fields that give these days and no other. The rule's `parts` only suggest them.

    They end on `until`, if that adds no day, and otherwise on the last of the days.
    """
    repeats, every = str(parts["FREQ"][0]).lower(), int(parts.get("INTERVAL", [1])[0])
    weekdays = sorted({day.weekday() for day in days})
    guesses: list[tuple[str, int, list[int]]] = []
    if "BYDAY" in parts:
        guesses.append(("weekly", every if repeats == "weekly" else 1, weekdays))
    if repeats in ("daily", "weekly", "monthly", "yearly"):
        guesses.append((repeats, every, []))
    for repeats, every, weekdays in guesses:
        given = _days(days[0], repeats, every, weekdays)
        if list(islice(given, len(days))) != list(days):
            continue
        fields: dict[str, Value] = {"repeats": repeats}
        if weekdays:
            fields["weekdays"] = [_WEEKDAYS[number] for number in weekdays]
        if every > 1:
            fields["every"] = every
        is_last = until and days[-1] <= until < next(given)
        return fields | {"until": str(until if is_last else days[-1])}
    return None


def _days(first: date, repeats: str, every: int, weekdays: list[int]) -> Iterator[date]:
    """As reference/recurrence.py reads a stored event."""
    for step in count(0, every):
        if repeats == "daily":
            yield first + timedelta(step)
        elif repeats == "weekly":
            monday = first + timedelta(7 * step - first.weekday())
            week = (monday + timedelta(n) for n in weekdays or [first.weekday()])
            yield from (day for day in week if day >= first)
        else:
            yield first + relativedelta(
                months=step * (1 if repeats == "monthly" else 12)
            )
