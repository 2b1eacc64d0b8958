"""Warns when two of a person's booked commitments overlap, from today on."""

from datetime import date, time, timedelta

from domains.schedule import Event, events
from reference.phrasing import from_now
from reference.recurrence import event_days
from uac import Alert, add_months, count, same_thing, spell, whose

DAY = 24 * 60
ASSUMED_MINUTES = 60


def check(today: date) -> list[Alert]:
    booked = [event for event in events if event.status == "booked"]
    slots = sorted(
        (event.who.casefold(), start, stop, number)
        for number, event in enumerate(booked)
        for start, stop in minutes_taken(event, today)
    )
    # In order of start, a slot can clash only with those that are still running.
    clashes: dict[tuple[int, int], tuple[int, int]] = {}
    running: list[tuple[str, int, int]] = []
    for who, start, stop, number in slots:
        running = [one for one in running if one[0] == who and one[1] > start]
        for one in running:
            pair = (min(one[2], number), max(one[2], number))
            if start // DAY >= today.toordinal() and pair not in clashes:
                clashes[pair] = (start, min(stop, one[1]))
        running.append((who, stop, number))
    return [
        conflict(booked[pair[0]], booked[pair[1]], start, stop, today)
        for pair, (start, stop) in clashes.items()
        if not is_told_twice(booked[pair[0]], booked[pair[1]])
    ]


def minutes_taken(event: Event, today: date) -> list[tuple[int, int]]:
    """When each occurrence starts and stops, in minutes since the calendar began."""
    if event.start_time is None:
        return []
    start = minute(event.start_time)
    length = (minute(event.end_time) - start) % DAY if event.end_time else 0
    # Yesterday's can run past midnight. Repeats are followed for two years.
    last = add_months(today, 24) if event.repeats else date.max
    days = event_days(event, today - timedelta(days=1), last)
    starts = [day.toordinal() * DAY + start for day in days]
    return [(one, one + (length or ASSUMED_MINUTES)) for one in starts]


def minute(moment: time) -> int:
    return moment.hour * 60 + moment.minute


def is_told_twice(one: Event, other: Event) -> bool:
    return one.start_time == other.start_time and same_thing(one.title, other.title)


def conflict(one: Event, other: Event, start: int, stop: int, today: date) -> Alert:
    day = date.fromordinal(start // DAY)
    first = "first " if one.repeats and other.repeats else ""
    message = (
        f"Schedule conflict: {describe(one)} and {describe(other)} {first}overlap by "
        f"{count(stop - start, 'minute')} on {day:%A} {spell(day)}, "
        f"{from_now(day, today)}. Move or cancel one of them."
    )
    return Alert("warning", message, [one, other])


def describe(event: Event) -> str:
    repeats = "recurring, " if event.repeats else ""
    known = event.end_time and event.end_time != event.start_time
    end = f" to {event.end_time:%H:%M}" if known else ", assumed to last an hour"
    return f'{whose(event)} "{event.title}" ({repeats}{event.start_time:%H:%M}{end})'
