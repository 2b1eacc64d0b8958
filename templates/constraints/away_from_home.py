"""Warns when a booked commitment at home falls during its owner's booked trip."""

from datetime import date

from domains.schedule import Event, events
from domains.travel import Trip, trips
from reference.phrasing import on, period
from reference.recurrence import event_days
from uac import (
    Alert,
    Severity,
    count,
    days_between,
    earliest,
    is_exact,
    latest,
    overlap,
    same_person,
    whose,
)


def check(today: date) -> list[Alert]:
    away = [
        t for t in trips if t.status == "booked" and latest(t.end or t.start) >= today
    ]
    at_home = [
        event
        for event in events
        if event.status == "booked"
        and event.at_home
        and (event.repeats or latest(event.end or event.date) >= today)
    ]
    alerts = [
        compare(event, trip, today)
        for trip in away
        for event in at_home
        if same_person(event, trip)
    ]
    return [alert for alert in alerts if alert]


def compare(event: Event, trip: Trip, today: date) -> Alert | None:
    first, last = max(today, earliest(trip.start)), latest(trip.end or trip.start)
    days = event_days(event, first, last)
    if not event.repeats and not is_exact(event.date):
        days = [event.date] if overlap(event.date, event.date, first, last) else []
    if not days:
        return None
    sure = [day for day in days if is_surely_away(trip, day)]
    day = (sure or days)[0]
    # People expect to miss a routine while they travel.
    severity: Severity = "warning" if sure and not event.repeats else "info"
    message = (
        f'Away from home: {whose(event)} "{event.title}" at home {on(day)} '
        f"{'conflicts' if sure else 'may conflict'} with {whose(trip)} trip to "
        f"{trip.destination}{period(trip.start, trip.end)}{position(trip, day)}. "
        "Move it, or have someone else be there."
    )
    return Alert(severity, message, [event, trip])


def is_surely_away(trip: Trip, day: date) -> bool:
    if trip.end is None:
        return False
    # Part of the first and last day may be spent at home, unless they are all there is.
    if days_between(trip.start, latest(trip.end)) < 2 and is_exact(day):
        return True
    return latest(trip.start) < earliest(day) and latest(day) < earliest(trip.end)


def position(trip: Trip, day: date) -> str:
    if not is_exact(day) or not is_exact(trip.start):
        return ""
    if day == trip.start:
        return ": it is on the first day"
    if trip.end and is_exact(trip.end) and day == trip.end:
        return ": it is on the last day"
    return (
        f": it is {count(days_between(trip.start, day), 'day')} after the trip starts"
    )
