"""Which trip a journey is, and when it starts and ends."""

import re
from typing import Literal, NamedTuple

from uac_git.engines.language.dates import find_dates
from uac_git.engines.language.periods import Period, add_days, find_duration
from uac_git.engines.language.tense import Tense
from uac_git.engines.language.words import word_before
from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.destinations import Destination, destinations
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import Place, key_of, places
from uac_git.model.schema import Value

Event = Literal[
    "goes", "considers", "went", "arrived", "returned", "cancels", "moves", "mentions"
]

_CONTINUES = re.compile(
    r"(?:(?:i|we)(?:'m|'re|'ll)? )?(?:be )?(?:leav|fly|depart|arriv|return|back\b"
    r"|com\w+ (?:back|home)|there\b|go\b|going (?:in|on|from)\b|(?:the |new )?dates)"
    r"|it(?:'s| is) (?:now|from|in)"
)
_ENDS = re.compile(r"\b(?:until|till|through|back|return\w*|home)\b(?: \w+)? \Z")
_ARRANGED = re.compile(r"\b(?:booked|bought|cancell?ed|decided)\b")
_TENSES: dict[Event, Tense] = {"went": "past", "returned": "past", "moves": "future"}
# Two dates this close are the same trip, told roughly.
_SLACK_DAYS = 3
_LONGEST_TRIP_DAYS = 45


class Journey(NamedTuple):
    event: Event
    who: str
    destination: Destination
    # The words alone make no trip: "Tokyo is off".
    is_known: bool = False
    dates_from: int = 0


class _Dates(NamedTuple):
    start: Period | None
    end: Period | None
    sources: list[Clause]


def keys(values: Values) -> list[str]:
    name = str(values.get("destination"))
    place = places().get(key_of(name))
    return [key_of(place.name if place else name), f"in {values.get('country')}"]


def record_journey(clause: Clause, journey: Journey, ledger: Ledger) -> None:
    event, place = journey.event, journey.destination.place
    start, end, sources = _dates(clause, journey)
    today = Period.around(clause.said) if clause.said else None
    entry = _trip(_trips_to(place, journey.who, ledger), event, start, end, today)
    if not entry:
        if event == "returned" and not start and (back := end or today):
            start = Period.around(back.first, before=6) if back.days == 1 else back
        elif event == "arrived" and not start:
            start = today
        if not start or journey.is_known or event == "mentions":
            return
    values = known(start=start, end=end, status=_status(event, entry, bool(start)))
    if entry:
        values = _news(entry, values, event)
    if not entry or keys(entry.values)[0] == key_of(place.name):
        where = known(
            destination=place.name, country=place.country, region=place.region
        )
        values = where | values
    if values:
        ledger.set(entry, journey.who, values, sources)


def _status(event: Event, entry: Entry | None, is_dated: bool) -> str | None:
    was = entry and entry.values.get("status")
    if event == "cancels":
        return "cancelled"
    if event == "considers":
        return None if was == "booked" else "idea"
    if event == "mentions" or (event == "moves" and was == "idea"):
        return None
    # "My Tokyo trip" does not bring back one that was cancelled.
    return "booked" if is_dated or was != "cancelled" else None


def _news(entry: Entry, values: Values, event: Event) -> dict[str, Value]:
    """Without the dates that are rougher than those on record."""
    news = {field: str(value) for field, value in values.items()}
    if (
        event == "moves"
        and "start" in news
        and news["start"] != entry.values.get("start")
    ):
        return {"end": None, **news} if entry.values.get("end") else {**news}
    was_idea = entry.values.get("status") == "idea"
    for field in ("start", "end"):
        old = str(entry.values.get(field) or "")
        is_rougher = len(news.get(field, old)) < len(old) and not was_idea
        if field in news and (is_rougher or event in ("cancels", "mentions")):
            del news[field]
    return {**news}


def _trips_to(place: Place, who: str, ledger: Ledger) -> list[Entry]:
    """A trip to Tokyo is also "the Japan trip", and the other way round."""
    trips = ledger.find(who, key_of(place.name))
    for trip in ledger.find(who, f"in {place.country}"):
        other = places().get(key_of(str(trip.values.get("destination"))))
        if place.kind == "country" or (other and other.kind == "country"):
            trips.append(trip)
    return trips


def _trip(
    trips: list[Entry],
    event: Event,
    start: Period | None,
    end: Period | None,
    today: Period | None,
) -> Entry | None:
    dated = [
        (Period(begins.first, max(begins, trip.period("end") or begins).last), trip)
        for trip in trips
        if (begins := trip.period("start"))
    ]
    dated.sort(key=lambda pair: pair[1].values.get("status") == "cancelled")
    if start:
        for days, trip in dated:
            if days.gap(start) <= (
                _SLACK_DAYS if max(days.days, start.days) < 28 else 0
            ):
                return trip
    if event in ("went", "returned", "arrived"):
        when = end or today
        if start or not when:
            return None
        recent = (
            trip
            for days, trip in dated
            if days.first <= when.last and days.gap(when) <= _LONGEST_TRIP_DAYS
            if trip.values.get("status") != "cancelled"
        )
        return next(recent, None)
    for days, trip in dated:
        is_ahead = not today or days.last >= today.first
        is_open = event == "moves" or trip.values.get("status") == "idea"
        if is_ahead and (is_open or not start):
            return trip
    return None


def _dates(clause: Clause, journey: Journey) -> _Dates:
    start = end = None
    sources = [clause]
    for source in _about_it(clause):
        found = start, end
        spans = source.dates(_TENSES.get(journey.event))
        for span in spans:
            lead = source.folded[: span.start]
            if source is clause and span.start < journey.dates_from:
                continue
            if _is_day_of_booking(source, span.when, journey.event):
                continue
            if (
                journey.event == "moves"
                and word_before(lead, span.start) == "from"
                and span.until
            ):
                is_move = (
                    span.when and span.when.days > 1 or _is_shift(source, span.start)
                )
                start, end = (span.until, None) if is_move else (span.when, span.until)
            elif span.until:
                start, end = start or span.when, end or span.until
            elif _ENDS.search(lead[-30:]) or journey.event == "returned":
                end = end or _after(start, source, span.start, span.when)
            elif journey.event == "moves" and lead.endswith(" to "):
                start = span.when
            else:
                start = start or span.when
        if (start, end) != found:
            sources.append(source)
    length = find_duration(clause.folded)
    if length and start and start.days == 1 and not end:
        end = Period.around(add_days(start.first, length.days - (length.unit == "day")))
    if length and journey.event == "returned" and end and end.days == 1 and not start:
        start = Period.around(add_days(end.first, -length.days), 1, 1)
    if start and end and end.last < start.first:
        end = None
    return _Dates(start, end, sources)


def _about_it(clause: Clause) -> list[Clause]:
    clauses = [clause]
    for following in clause.sequel():
        is_bare_date = (
            following.tokens and following.is_date(0) and len(following.tokens) < 9
        )
        if destinations(following) or not (
            _CONTINUES.match(following.folded) or is_bare_date
        ):
            break
        clauses.append(following)
    return clauses


def _is_day_of_booking(clause: Clause, when: Period | None, event: Event) -> bool:
    """As in "I booked flights to Tokyo yesterday"."""
    if not (when and clause.said) or event in ("went", "returned", "arrived"):
        return False
    is_arranged = clause.has(_ARRANGED) or event == "moves"
    return is_arranged and when.last <= clause.said


def _is_shift(clause: Clause, offset: int) -> bool:
    """Is "from March 3 to April 7" the old start and the new one?"""
    return "now" not in clause.folded[:offset]


def _after(
    start: Period | None, clause: Clause, offset: int, when: Period | None
) -> Period | None:
    """In "back on the 17th", the month is that of leaving."""
    if not start or not when or when.first >= start.first:
        return when
    spans = find_dates(clause.text[offset:], start.first, clause.order, "future")
    return spans[0].when if spans else None
