"""Two timed events of one person overlap. Not untimed ones, trips or travel time."""

from dataclasses import dataclass
from datetime import date, time, timedelta

from domains.schedule import Event, events
from reference.ideas import Ideas, with_ideas
from reference.phrasing import doubt, from_now
from reference.recurrence import event_ideas, is_certain, possible_days, rough_dates
from uac import Alert, Severity, add_months, count, is_exact, same_thing, spell, whose

DAY = 24 * 60
ASSUMED_MINUTES = 60


@dataclass(frozen=True)
class Clash:
    one: Event
    other: Event
    start: int
    stop: int
    is_sure: bool


def check(today: date) -> list[Alert]:
    return with_ideas(review, event_ideas(events), today)


def review(ideas: Ideas, today: date) -> list[Alert]:
    booked = [one for one in events if one.status == "booked" or one.id in ideas]
    alerts = []
    # An event "in May" could meet a whole month of others, and one answer settles all.
    unplaced: dict[str, list[Clash]] = {}
    for clash in first_clashes(booked, today):
        rough = [one for one in (clash.one, clash.other) if is_unplaced(one)]
        if rough and not clash.is_sure:
            unplaced.setdefault(rough[0].id, []).append(clash)
        else:
            alerts.append(conflict(clash, "warning", today))
    return alerts + [
        conflict(found[0], "info", today, len(found) - 1) for found in unplaced.values()
    ]


def first_clashes(booked: list[Event], today: date) -> list[Clash]:
    """For each pair that can overlap, its first sure overlap, or else its first."""
    slots = sorted(
        (event.who.casefold(), start, stop, number)
        for number, event in enumerate(booked)
        for start, stop in minutes_taken(event, today)
    )
    rough = [bool(doubt(rough_dates(event))) for event in booked]
    # In order of start, a slot can clash only with those that are still running.
    clashes: dict[tuple[int, int], Clash] = {}
    running: list[tuple[str, int, int, bool]] = []
    for who, start, stop, number in slots:
        running = [one for one in running if one[0] == who and one[1] > start]
        day = date.fromordinal(start // DAY)
        is_sure = not rough[number] or is_certain(booked[number], day)
        for one in running if day >= today else []:
            pair = (min(one[2], number), max(one[2], number))
            both = is_sure and one[3]
            if pair not in clashes or (both and not clashes[pair].is_sure):
                first, second = booked[pair[0]], booked[pair[1]]
                clashes[pair] = Clash(first, second, start, min(stop, one[1]), both)
        running.append((who, stop, number, is_sure))
    return [one for one in clashes.values() if not is_told_twice(one.one, one.other)]


def is_unplaced(event: Event) -> bool:
    return not is_exact(event.date) or not is_exact(event.end or event.date)


def minutes_taken(event: Event, today: date) -> list[tuple[int, int]]:
    """When each occurrence starts and stops, in minutes since the calendar began."""
    if event.start_time is None or event.leaves_time_free:
        return []
    start = minute(event.start_time)
    length = (minute(event.end_time) - start) % DAY if event.end_time else 0
    # Yesterday's can run past midnight. Repeats are followed for two years.
    last = add_months(today, 24) if event.repeats else date.max
    days = possible_days(event, today - timedelta(days=1), last)
    starts = [day.toordinal() * DAY + start for day in days]
    return [(one, one + (length or ASSUMED_MINUTES)) for one in starts]


def minute(moment: time) -> int:
    return moment.hour * 60 + moment.minute


def is_told_twice(one: Event, other: Event) -> bool:
    return one.start_time == other.start_time and same_thing(one.title, other.title)


def conflict(clash: Clash, severity: Severity, today: date, more: int = 0) -> Alert:
    one, other, day = clash.one, clash.other, date.fromordinal(clash.start // DAY)
    verb = "first overlap" if one.repeats and other.repeats else "overlap"
    advice = " Move or cancel one of them."
    if not clash.is_sure:
        verb = f"may {verb}"
        others = f", which also settles {count(more, 'other overlap')}" if more else ""
        advice = f"{doubt(rough_dates(one) | rough_dates(other))} Give the day{others}."
    message = (
        f"Schedule conflict: {describe(one)} and {describe(other)} {verb} by "
        f"{count(clash.stop - clash.start, 'minute')} on {day:%A} {spell(day)}, "
        f"{from_now(day, today)}.{advice}"
    )
    return Alert(severity, message, [one, other])


def describe(event: Event) -> str:
    repeats = "recurring, " if event.repeats else ""
    known = event.end_time and event.end_time != event.start_time
    end = f" to {event.end_time:%H:%M}" if known else ", assumed to last an hour"
    return f'{whose(event)} "{event.title}" ({repeats}{event.start_time:%H:%M}{end})'
