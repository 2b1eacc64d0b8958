"""An event at home, or in the home town, falls during the same person's trip."""

import re
from datetime import date

from domains.profile import Attribute, attributes
from domains.schedule import Event, events
from domains.travel import Trip, trips
from reference.ideas import Ideas, with_ideas
from reference.phrasing import doubt, on, period
from reference.places import countries_in
from reference.recurrence import event_ideas, is_certain, possible_days, rough_dates
from reference.towns import is_in_town, is_named, town_of
from reference.travel import destinations, last_day, trip_doubt, trip_ideas
from uac import (
    Alert,
    Severity,
    count,
    days_between,
    earliest,
    is_exact,
    latest,
    same_person,
    whose,
)

CALL = r"\b(video|phone|conference|zoom|teams|skype) ?(call|meeting|chat|conference)\b"
JOURNEY = (
    r"\b(flight|fly|train|bus|ferry|taxi|drive|departure|arrival|airport|station"
    r"|flug|flughafen|zug|hbf|hauptbahnhof)\b|→|->|✈"
)
ONLINE = r"://|\b(www|zoom|teams|google meet|webex|skype|online|virtual|remote)\b"


def check(today: date) -> list[Alert]:
    return with_ideas(review, event_ideas(events) | trip_ideas(trips, today), today)


def review(ideas: Ideas, today: date) -> list[Alert]:
    away = [
        trip
        for trip in trips
        if (trip.status == "booked" or trip.id in ideas) and last_day(trip) >= today
    ]
    ahead = [
        event
        for event in events
        if (event.status == "booked" or event.id in ideas)
        and not event.leaves_time_free
        and (event.repeats or latest(event.end or event.date) >= today)
    ]
    homes = [one for one in attributes if one.name.lower() == "home"]
    alerts = []
    for event in ahead if away else []:
        own = [trip for trip in away if same_person(event, trip)]
        if event.at_home:
            alerts += [compare(event, trip, None, today) for trip in own]
        elif home := home_around(event, homes):
            alerts += [
                compare(event, trip, home, today)
                for trip in own
                if not leads_home(trip, home) and not is_journey(event, trip)
            ]
    return [alert for alert in alerts if alert]


def home_around(event: Event, homes: list[Attribute]) -> Attribute | None:
    """The person's home, if they must be in its town for the event."""
    if event.at_home is False or not (place := event.place):
        return None
    near = [one for one in homes if same_person(one, event) and is_near(place, one)]
    if not near or re.search(ONLINE, place.lower()):
        return None
    return None if re.search(CALL, f"{event.title}, {place}".lower()) else near[0]


def is_near(place: str, home: Attribute) -> bool:
    return is_in_town(place, home.value, home_countries(home))


def leads_home(trip: Trip, home: Attribute) -> bool:
    there, here = destinations(trip) - {""}, home_countries(home)
    is_abroad = there and here and not there & here
    return is_named(town_of(home.value), trip.destination) and not is_abroad


def is_journey(event: Event, trip: Trip) -> bool:
    """The way there starts in the home town, and the way back ends there."""
    is_at_an_end = {event.date, event.end or event.date} & {trip.start, trip.end}
    return bool(
        is_at_an_end and re.search(JOURNEY, f"{event.title}, {event.place}".lower())
    )


def home_countries(home: Attribute) -> set[str]:
    return countries_in(home.country or home.value) - {""}


def compare(
    event: Event, trip: Trip, home: Attribute | None, today: date
) -> Alert | None:
    days = possible_days(event, max(today, earliest(trip.start)), last_day(trip))
    if not days:
        return None
    certain = [day for day in days if is_certain(event, day)]
    if not event.repeats and not is_exact(event.date) and not certain:
        days = certain = [event.date]
    sure = [day for day in certain if is_surely_away(trip, day)]
    day = (sure or certain or days)[0]
    unknown = "" if sure else doubt(rough_dates(event)) + trip_doubt(trip)
    # People expect to miss a routine while they travel.
    severity: Severity = "warning" if sure and not event.repeats else "info"
    where = f"at {event.place}" if home else "at home"
    message = (
        f'Away from home: {whose(event)} "{event.title}" {where} {on(day)} '
        f"{'conflicts' if sure else 'may conflict'} with {whose(trip)} trip to "
        f"{trip.destination}{period(trip.start, trip.end)}{position(trip, day)}."
        f"{unknown} Move it, or have someone else be there."
    )
    return Alert(severity, message, [event, trip, home] if home else [event, trip])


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
