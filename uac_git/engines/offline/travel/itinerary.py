"""Which trip a journey is, and when it starts and ends."""

import re
from typing import Literal, NamedTuple

from uac_git.engines.language.dates import DateSpan, find_dates
from uac_git.engines.language.periods import (
    LENGTH,
    Length,
    Period,
    add_days,
)
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import Place, key_of, places
from uac_git.engines.offline.reading.clause import Clause, duration_in
from uac_git.model.schema import Value

Event = Literal[
    "goes", "considers", "went", "arrived", "returned", "cancels", "moves", "mentions"
]

_ENDS = re.compile(
    r"\b(?:until|till?|through|thru|(?<!going )(?<!pushed )(?<!moved )back|return\w*"
    r"|home|extend\w+)\b(?: (?!to )\w+){0,4}(?: to)? \Z"
)
_SHIFT = re.compile(
    rf"\b(?:(?P<later>back|postponed|delayed)|forward)(?: by)? {LENGTH}"
)
_NOT_OF_TRIP = re.compile(r"\b(?:valid|expir\w+|instead of|not|than)(?: \w+)? \Z")
_PAST = ("went", "returned", "arrived")
# Two dates this close are the same trip, told roughly.
_SLACK_DAYS = 3
_LONGEST_TRIP_DAYS = 45


class Journey(NamedTuple):
    event: Event
    who: str
    # None for "the trip".
    place: Place | None
    # The part of its first clause whose dates are its own.
    words: range


def keys(values: Values) -> list[str]:
    name = str(values.get("destination"))
    place = places().get(key_of(name))
    return [key_of(place.name if place else name), f"in {values.get('country')}"]


def record_journey(story: list[Clause], journey: Journey, ledger: Ledger) -> None:
    event, place, today = journey.event, journey.place, story[0].today
    start, end = _dates(story, journey)
    entry = _trip(_trips_to(journey, start or end, ledger), event, start, end, today)
    if not entry:
        if event == "returned" and not start and (back := end or today):
            start = Period.around(back.first, before=6) if back.days == 1 else back
        elif not start and (event == "arrived" or end):
            start = today
        is_new = event not in ("mentions", "cancels")
        if not (start and place and is_new):
            return
    elif event == "moves" and not (start or end):
        start, end = _shifted(story, entry)
    values = known(start=start, end=end, status=_status(event, entry, bool(start)))
    if entry:
        values = _news(entry, values, event)
    if place and (not entry or keys(entry.values)[0] == key_of(place.name)):
        where = known(
            destination=place.name, country=place.country, region=place.region
        )
        values = where | values
    if values and event != "mentions":
        ledger.set(entry, journey.who, values, story)


def _status(event: Event, entry: Entry | None, is_dated: bool) -> str | None:
    was = entry and entry.values.get("status")
    if event == "cancels":
        return "cancelled"
    if event == "considers":
        return None if was == "booked" else "idea"
    if event == "moves" and was == "idea":
        return None
    # "My Tokyo trip" does not bring back one that was cancelled.
    return "booked" if is_dated or was == "booked" or event in _PAST else None


def _news(entry: Entry, values: Values, event: Event) -> dict[str, Value]:
    """Without the dates that are rougher than those on record."""
    news = dict(values)
    began, start = entry.period("start"), Period.parse(news.get("start"))
    if event == "moves" and start and began and start != began:
        return {"end": None, **news} if entry.values.get("end") else news
    end = Period.parse(news.get("end"))
    if began and end and not start and end.last < began.first:
        # "Home on the 17th", said in a month before the trip's.
        del news["end"]
    was_idea = entry.values.get("status") == "idea"
    # A day within the trip, such as that of an outing, is not its start.
    is_later = began and start and start.first > began.last and "end" not in news
    for field in ("start", "end"):
        old = str(entry.values.get(field) or "")
        is_rougher = len(str(news.get(field, old))) < len(old) or is_later
        if (is_rougher and not was_idea) or event in ("cancels", "returned"):
            news.pop(field, None)
    return news


def _days(trip: Entry) -> Period | None:
    start = trip.period("start")
    return start and Period(start.first, max(start, trip.period("end") or start).last)


def _trips_to(journey: Journey, when: Period | None, ledger: Ledger) -> list[Entry]:
    """A trip to Tokyo is also "the Japan trip", and Kyoto on one of its days."""
    if not (place := journey.place):
        return ledger.find(journey.who)
    trips = ledger.find(journey.who, key_of(place.name))
    for trip in ledger.find(journey.who, f"in {place.country}"):
        other, days = places().get(keys(trip.values)[0]), _days(trip)
        is_during = when and days and when.days < 28 and not days.gap(when)
        is_during = is_during and len(str(trip.values["start"])) == len("2025-01-31")
        if is_during or "country" in (place.kind, other and other.kind):
            trips.append(trip)
    return trips


def _trip(
    trips: list[Entry],
    event: Event,
    start: Period | None,
    end: Period | None,
    today: Period | None,
) -> Entry | None:
    dated = [(days, trip) for trip in trips if (days := _days(trip))]
    dated.sort(key=lambda pair: pair[1].values.get("status") == "cancelled")
    for days, trip in dated if start else []:
        slack = _SLACK_DAYS if start and max(days.days, start.days) < 28 else 0
        if start and days.gap(start) <= slack:
            return trip
    when = end or today
    for days, trip in dated:
        status = trip.values.get("status")
        if event in _PAST:
            is_recent = when and days.gap(when) <= _LONGEST_TRIP_DAYS
            is_begun = when and days.first <= when.last and status != "cancelled"
            is_it = is_recent and is_begun and not start
        else:
            # A trip is still talked of for a fortnight after it.
            grace = 0 if start else 14
            is_ahead = not today or days.last >= add_days(today.first, -grace)
            is_open = not start or event in ("moves", "cancels") or status == "idea"
            is_it = is_ahead and is_open
        if is_it:
            return trip
    return None


def _dates(
    story: list[Clause], journey: Journey
) -> tuple[Period | None, Period | None]:
    start = end = None
    is_past, said = journey.event in _PAST, story[0].said
    for source in story:
        for span in source.dates("past" if is_past else "present"):
            lead, when = source.folded[: span.start][-60:], span.when
            is_other = source is story[0] and span.start not in journey.words
            if not when or is_other or _NOT_OF_TRIP.search(lead):
                continue
            # "I booked flights to Tokyo yesterday"
            is_over = said and when.last <= said and not (is_past or span.until)
            if is_over and not re.search(r"\b(?:since|fly\w*|leav\w+|off)\b", lead):
                continue
            is_new = journey.event == "moves" and lead.endswith(" to ")
            if span.until and journey.event == "moves" and _is_shift(lead, span):
                start = span.until
            elif span.until:
                is_newer = journey.event == "moves" or not start or start.days > 1
                start, end = (when, span.until) if is_newer else (start, span.until)
            elif _ENDS.search(lead) or journey.event == "returned":
                end = end or _after(start, source, span)
            elif (
                not start or (start.days > when.days and not start.gap(when)) or is_new
            ):
                start = when
            elif re.search(r"\b(?:leav\w+|out|depart\w*|to)(?: \w+){0,2} \Z", lead):
                end = end or _after(start, source, span)
    if start and start.days == 2:
        start, end = Period.around(start.first), end or Period.around(start.last)
    if start and start.days == 1 and "the week of " in story[0].folded:
        is_told = end and end.first > start.first
        end = end if is_told else Period.around(add_days(start.first, 4))
    length = duration_in(story)
    if length and start and start.days == 1 and not end:
        end = Period.around(add_days(start.first, length.days - (length.unit == "day")))
    if length and journey.event == "returned":
        end = end or story[0].today
        if end and end.days == 1 and not start:
            start = Period.around(add_days(end.first, -length.days))
    return start, None if start and end and end.last < start.first else end


def _shifted(story: list[Clause], trip: Entry) -> tuple[Period | None, Period | None]:
    """As in "pushed back a week"."""
    shift = next(filter(None, (_SHIFT.search(c.folded) for c in story)), None)
    days = Length.read(shift).days * (1 if shift["later"] else -1) if shift else 0
    start, end = (
        Period(*(add_days(day, days) for day in when)) if when and days else None
        for when in (trip.period("start"), trip.period("end"))
    )
    return start, end


def _is_shift(lead: str, span: DateSpan) -> bool:
    """Is "moved from March 3 to April 7" the old start and the new one?"""
    is_short = span.when and span.until and span.when.gap(span.until) < 14
    return lead.endswith("from ") and "now" not in lead and not is_short


def _after(start: Period | None, clause: Clause, span: DateSpan) -> Period | None:
    """In "back on the 17th" and "back Sunday", count from the day of leaving."""
    if not start or not span.when or span.when.first >= start.first:
        return span.when
    spans = find_dates(clause.text[span.start :], start.first, clause.order, "future")
    return spans[0].when if spans else None
