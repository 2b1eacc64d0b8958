"""Which trip a journey is, and when it starts and ends."""

from functools import lru_cache
from itertools import filterfalse
from typing import Literal

from uac_git.engines.language.dates import find_dates
from uac_git.engines.language.periods import Period, add_days, find_duration
from uac_git.engines.offline.clauses.clause import Clause
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import TRAVEL, Place, key_of, places
from uac_git.engines.offline.travel.destinations import origin_in

Event = Literal["goes", "considers", "went", "arrived", "returned", "cancels", "moves"]
Days = Period | None

_PAST = ("went", "returned", "arrived")
# Two dates this close are the same trip, told roughly.
_SLACK_DAYS = 3
_LONGEST_DAYS = 45


def keys(values: Values) -> list[str]:
    return [_place_key(str(values.get("destination"))), f"in {values.get('country')}"]


@lru_cache(maxsize=4096)
def _place_key(name: str) -> str:
    place = places().get(key_of(name))
    return key_of(place.name if place else name)


def record_journey(
    story: list[Clause], event: Event, who: str, place: Place, ledger: Ledger
) -> None:
    today, (start, end) = story[0].today, _dates(story, event)
    trips = _trips_to(place, who, start or end, ledger)
    seen_from = (end if event in _PAST else None) or today
    slack = _SLACK_DAYS if start and start.days < 28 else 0
    near = start and Period(add_days(start.first, -slack), add_days(start.last, slack))
    same = [trip for trip in trips if near and near.overlaps(trip.days)]
    if not (same or (start and event in _PAST)):
        same = [trip for trip in trips if _may_be(trip, event, start, seen_from)]
    same.sort(key=lambda trip: trip.values.get("status") == "cancelled")
    status = "idea" if event == "considers" else "booked"
    if event == "cancels":
        named = ledger.find(who, key_of(place.name))
        same = [t for t in same if t in named and t.values.get("status") != "cancelled"]
        if len(same) == 1:
            ledger.set(same[0], {"status": "cancelled"}, *story)
    if event == "cancels" or (event == "moves" and not (start or end)):
        return
    if same:
        values = _news(same[0], event, start, end)
        was = same[0].values.get("status")
        # An idea undoes no booking, and "my Tokyo trip" no cancellation.
        is_bare = event == "goes" and not (start or story[0].reports(TRAVEL.booked))
        is_kept = is_bare or status == "idea" or (event, was) == ("moves", "idea")
        ledger.set(same[0], {"status": was if is_kept else status, **values}, *story)
        return
    if event == "returned" and not start and (back := end or today):
        start = Period.around(back.first, before=6) if back.days == 1 else back
    elif event == "arrived" or end:
        start = start or today
    if start:
        where = known(destination=place.name, country=place.country)
        where |= known(region=place.region, origin=origin_in(story[0]))
        when = known(start=start, end=end, status=status)
        ledger.set(None, where | when, *story, who=who)


def _trips_to(place: Place, who: str, when: Days, ledger: Ledger) -> list[Entry]:
    """A trip to Tokyo is also "the Japan trip", and Kyoto on one of its days."""
    trips = ledger.find(who, key_of(place.name))
    named = set(trips)
    for trip in filterfalse(
        named.__contains__, ledger.find(who, f"in {place.country}")
    ):
        other, days = places().get(keys(trip.values)[0], place), trip.days
        is_during = when and max(when.days, days.days) < 28 and not days.gap(when)
        if is_during or "country" in (place.kind, other.kind):
            trips.append(trip)
    return trips


def _may_be(trip: Entry, event: Event, start: Days, when: Days) -> bool:
    """Is it the trip that is meant, although its days are not the ones given?"""
    days, status = trip.days, trip.values.get("status")
    if event in _PAST:
        is_recent = when and days.first <= when.last and days.gap(when) <= _LONGEST_DAYS
        return bool(is_recent) and status != "cancelled"
    # A trip is still talked of for a fortnight after it.
    is_ahead = not when or days.last >= add_days(when.first, 0 if start else -14)
    is_open = not start or event in ("moves", "cancels") or status == "idea"
    return is_open and is_ahead


def _news(trip: Entry, event: Event, start: Days, end: Days) -> Values:
    """Without the dates that are rougher than those on record."""
    began, ended = trip.period("start"), trip.period("end")
    is_idea = trip.values["status"] == "idea"
    if start and start != began and (event == "moves" or is_idea):
        return ({"end": None} if ended else {}) | known(start=start, end=end)
    # Days within the trip, such as those of an outing, are not its own.
    if event != "moves" and began and began.days == 1 and began <= (start or began):
        start, end = None, max(end, ended) if end and ended else end
    if event == "returned" or (began and end and end < began):
        return {}
    news = [("start", start, began), ("end", end, ended)]
    return {k: new.iso for k, new, old in news if new and new.days <= (old or new).days}


def _dates(story: list[Clause], event: Event) -> tuple[Days, Days]:
    start: Days = None
    end: Days = None
    is_past, is_moved = event in _PAST, event == "moves"
    for clause in story:
        for offset, _, when, until in clause.dates("past" if is_past else "present"):
            # "I booked flights to Tokyo yesterday"
            is_over = when and when.last <= clause.said and not (is_past or until)
            is_over = is_over and not clause.has(TRAVEL.setting_off, 0, offset)
            # Once the start is known, "I fly out on" gives the end.
            ending = TRAVEL.ending | TRAVEL.leaving if start else TRAVEL.ending
            if not when or is_over or clause.follows(TRAVEL.other_days, offset):
                continue
            # "Moved from March 3 to April 7" gives the old start and the new one.
            is_shift = clause.follows(TRAVEL.moved_from, offset)
            is_finer = start and start.days > when.days and not start.gap(when)
            if until and is_shift and when.gap(until) >= 14:
                start = until
            elif until:
                start, end = when, until
            elif event == "returned" or clause.follows(ending, offset):
                # In "back on the 17th", count from the day of leaving.
                rest, since = clause.text[offset:], start and when < start and start[0]
                onward = since and find_dates(rest, since, clause.order, "future")
                end = end or (onward[0].when if onward else when)
            elif not start or is_moved or is_finer:
                start = when
    if start and start.days == 2:
        start, end = Period.around(start.first), end or Period.around(start.last)
    length = find_duration(" ".join(clause.folded for clause in story))
    if length and start and start.days == 1 and not end:
        end = start.shifted(length.days - 1 if length.unit == "day" else length.days)
    return start, None if start and end and end.last < start.first else end
