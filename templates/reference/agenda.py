"""The events of a period, with their repeats expanded."""

from dataclasses import dataclass
from datetime import date

from domains.schedule import Event, events
from reference.recurrence import is_certain, is_regular, possible_days, starts_since
from uac import Date, Record, Time, days_between, earliest, is_exact, latest, overlap

MOST_YEARS = 100
MOST_OCCURRENCES = 10_000


@dataclass(frozen=True, kw_only=True)
class Occurrence(Record):
    """One time that an event takes place, with the event's `id`, `facts` and `who`."""

    title: str
    date: Date
    end: Date | None
    start_time: Time | None
    end_time: Time | None
    repeats: str | None
    place: str | None
    at_home: bool | None
    leaves_time_free: bool
    status: str
    # False if a rough date leaves it open whether, or how often, it is in the period.
    certain: bool


def events_between(first: date, last: date) -> list[Occurrence]:
    """Everyone's, from `first` through `last`, in order. Not cancelled or skipped."""
    if not isinstance(first, date) or not isinstance(last, date):
        raise TypeError("events_between takes two dates, such as date(2025, 3, 4)")
    first, last = earliest(first), earliest(latest(last))
    if last < first:
        raise ValueError(f"{last} is before {first}; give the earlier day first")
    if days_between(first, last) > MOST_YEARS * 366:
        raise ValueError(
            f"the period is over {MOST_YEARS} years; ask for a shorter one"
        )
    found: list[Occurrence] = []
    for event in events:
        if event.status != "cancelled":
            found += (repeated if event.repeats else single)(event, first, last)
        if len(found) > MOST_OCCURRENCES:
            raise ValueError(
                f"that is over {MOST_OCCURRENCES:,} events; ask for a shorter period"
            )
    return sorted(found, key=lambda one: (one.date, str(one.start_time or "")))


def single(event: Event, first: date, last: date) -> list[Occurrence]:
    end = event.end or event.date
    if latest(end) < event.date:
        end = event.date
    if event.date.isoformat() in event.skipped:
        return []
    if not overlap(event.date, end, first, last):
        return []
    begun = min(latest(event.date), latest(end)) <= last
    certain = begun and max(event.date, end) >= first
    return [occurrence(event, event.date, event.end, certain)]


def repeated(event: Event, first: date, last: date) -> list[Occurrence]:
    is_placed = is_exact(event.date) and is_exact(event.end or event.date)
    if not is_placed and (event.end or not is_regular(event)):
        # To list every day that it could fall on would invent occurrences.
        maybe = possible_days(event, first, last)
        return [occurrence(event, event.date, event.end, False)] if maybe else []
    length = max(days_between(event.date, event.end or event.date), 0)
    low, high = first.toordinal() - length, last.toordinal()
    found = []
    for start in starts_since(event, earliest(event.date), low, high):
        day = date.fromordinal(start)
        if day.isoformat() not in event.skipped:
            end = date.fromordinal(start + length) if event.end else None
            found.append(occurrence(event, day, end, is_certain(event, day)))
    return found


def occurrence(event: Event, day: date, end: date | None, certain: bool) -> Occurrence:
    return Occurrence(
        id=event.id,
        facts=event.facts,
        who=event.who,
        title=event.title,
        date=day,
        end=end,
        start_time=event.start_time,
        end_time=event.end_time,
        repeats=event.repeats,
        place=event.place,
        at_home=event.at_home,
        leaves_time_free=bool(event.leaves_time_free),
        status=event.status,
        certain=certain,
    )
