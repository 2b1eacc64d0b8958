"""A passport must outlast each booked trip abroad, and should by six months."""

from datetime import date

from domains.profile import attributes
from domains.travel import Passport, Trip, passports, trips
from uac import (
    Alert,
    Severity,
    add_months,
    count,
    days_between,
    earliest,
    latest,
    same_person,
    spell,
    whose,
)


def check(today: date) -> list[Alert]:
    alerts = []
    for trip in trips:
        # Without an end, the start is the only day that the trip is known to cover.
        if trip.status != "booked" or latest(trip.end or trip.start) < today:
            continue
        held = [one for one in passports if same_person(one, trip)]
        homes = own_countries(trip, held)
        if not held or (trip.country or "").upper() in homes:
            continue
        # One good passport is enough, so judge the one that is sure to last longest.
        best = max(held, key=lambda one: (earliest(one.expires), latest(one.expires)))
        # A journey within one country may be at home, or one leg of a trip abroad.
        is_inland = not homes and trip.origin and trip.origin == trip.country
        if alert := compare(best, trip, bool(is_inland)):
            alerts.append(alert)
    return alerts


def own_countries(trip: Trip, held: list[Passport]) -> list[str]:
    """The traveller's, by passport or by home."""
    homes = [a for a in attributes if a.name.lower() == "home" and same_person(a, trip)]
    countries = [one.country for one in held] + [one.country for one in homes]
    return [one.upper() for one in countries if one]


def compare(passport: Passport, trip: Trip, is_inland: bool) -> Alert | None:
    finding = assess(passport.expires, trip.end or trip.start)
    if finding is None:
        return None
    severity, gap = finding
    dates = spell(trip.start) + (f" to {spell(trip.end)}" if trip.end else "")
    advice = "Renew it before the trip, or move the trip."
    if severity == "warning":
        advice = (
            "Many countries require six months of validity beyond the stay: "
            "check the entry rules, and renew it if it falls short."
        )
    if is_inland:
        severity, advice = "info", f"If that is abroad for you, it matters. {advice}"
    message = (
        f"Passport conflict: {whose(passport)} passport (valid until "
        f"{spell(passport.expires)}) {gap} {whose(trip)} trip to {trip.destination} "
        f"({dates}) {'ends' if trip.end else 'starts'}. {advice}"
    )
    return Alert(severity, message, [passport, trip])


def assess(expires: date, last_day: date) -> tuple[Severity, str] | None:
    # The days of validity left after the trip. They differ when a date is rough.
    least = days_between(latest(last_day), earliest(expires))
    most = days_between(earliest(last_day), latest(expires))
    days = count(abs(most), "day")
    at_least, at_most = ("", "only ") if least == most else ("at least ", "at most ")
    if most < 0:
        return "critical", f"expires {at_least}{days} before"
    if most == 0:
        return "critical", "expires by the day that"
    if least <= 0:
        return "warning", "may expire before"
    if latest(expires) < add_months(earliest(last_day), 6):
        return "warning", f"expires {at_most}{days} after"
    if earliest(expires) < add_months(latest(last_day), 6):
        return "warning", "may expire less than six months after"
    return None
