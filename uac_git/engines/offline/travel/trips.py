"""Who goes, went or no longer goes where: a place, a word of travel and a date."""

from itertools import takewhile

from uac_git.engines.language.tense import tense_at
from uac_git.engines.offline.clauses.clause import Clause
from uac_git.engines.offline.clauses.topics import is_specific
from uac_git.engines.offline.ledger import Ledger
from uac_git.engines.offline.lexicon import TRAVEL, WORDS, Name, Place
from uac_git.engines.offline.travel.destinations import goals
from uac_git.engines.offline.travel.itinerary import Event, record_journey

_RELATED = TRAVEL.trip_words
_NEWS = TRAVEL.not_yet | TRAVEL.travel


def recognise(clause: Clause, ledger: Ledger) -> None:
    found = goals(clause)
    # Two trips in "Peru in 2019 and Chile in 2021", and one in "Rome and Pisa in May".
    is_tour = 1 < len({place.country for _, place in found}) == len(clause.spans)
    for part in clause.split(clause.spans) if is_tour else [clause]:
        if places := goals(part):
            name, place = places[0]
            story = _story(part, place)
            who = _traveller(story, name)
            if who and (event := _event([*story, clause], name)):
                record_journey(story, event, who, place, ledger)


def _story(clause: Clause, goal: Place) -> list[Clause]:
    """The clause, and those around it that go on about the same journey."""

    def is_same(other: Clause) -> bool:
        others = [place for _, place in goals(other) if place != goal]
        is_within = all(place.country == goal.country for place in others)
        return is_within and all("country" in (one.kind, goal.kind) for one in others)

    def adds(other: Clause) -> bool:
        is_range = not clause.spans and any(span.until for span in other.spans)
        is_bare = other.spans and len(other.words()) <= 3
        change = _change(other)
        is_near = clause in other.before or (change == "moves" and other.spans)
        is_news = is_near if change else other.has(_NEWS)
        return bool(is_bare or is_range or is_news) and not other.has(TRAVEL.errands)

    before = takewhile(lambda c: not goals(c) and c.stated, clause.earlier[:2])
    return [clause, *filter(adds, [*takewhile(is_same, clause.later), *before])]


def _traveller(story: list[Clause], goal: Name) -> str | None:
    """Whom the word of travel is about. A range of days or a terse note needs none."""
    clause = story[0]
    is_errand = clause.has(TRAVEL.errands) and not clause.has(TRAVEL.boarding)
    if is_errand or clause.has(TRAVEL.no_journey, 0, goal.start):
        return None
    signs = [(other, sign) for other in story for sign in other.find(TRAVEL.travel)]
    near = [s for other, s in signs if other is clause and s.start() < goal.start]
    # "I booked your flight to Tokyo" is not my trip.
    if near and clause.folded.endswith("your ", 0, near[-1].start()):
        return None
    if near and goal.start in clause.stated:
        return clause.subject(max(near[0].end(), clause.stated.start + 3))
    # "Ana is getting married in Porto and I have booked flights" is my trip.
    for other, sign in signs:
        if other.precedes(WORDS.first_person, -1) and not other.has(TRAVEL.at_home):
            return other.subject(sign.start())
    is_thing = clause.precedes(TRAVEL.articles, -1)
    is_dated = any(span.until for span in clause.spans) and not is_thing
    is_note = goal.start < 9 and any(0 < s.start - goal.end < 8 for s in clause.spans)
    is_stay = clause.follows(TRAVEL.staying, goal.start)
    is_evident = signs or is_dated or is_note or is_stay
    return clause.subject(goal.start) if is_evident or _change(clause) else None


def _event(story: list[Clause], goal: Name) -> Event | None:
    clause, change = story[0], next(filter(None, map(_change, story)), None)
    if change == "cancels" or clause.is_negated(goal.start):
        following = [other for other in story if other in clause.later]
        is_rebooked = any(other.reports(TRAVEL.rebooked) for other in following)
        return change if change == "cancels" and not is_rebooked else None
    is_hedged = clause.is_hedged(goal.start)
    if any(other.has(TRAVEL.declined) for other in [clause, *clause.later[:1]]):
        return None
    if change or (clause.precedes(WORDS.requests, -1) and not clause.people):
        return change
    if clause.follows(TRAVEL.returned, goal.start) and not is_hedged:
        return "returned"
    if clause.has(TRAVEL.arrived) and not is_hedged:
        return "arrived"
    source = next((other for other in story if other.has(TRAVEL.travel)), clause)
    is_past = tense_at(clause.folded, goal.start) == "past"
    is_ahead = source.has(TRAVEL.plans) or source.reports(TRAVEL.booked)
    has_been = source.has(TRAVEL.travelled) or (is_past and clause.has(TRAVEL.stayed))
    if has_been and not is_ahead:
        return None if is_hedged else "went"
    is_booked = any(other.reports(TRAVEL.booked) for other in story)
    is_open = (is_hedged or clause.has(TRAVEL.wishes)) and not is_booked
    is_undecided = any(c.has(TRAVEL.not_yet) for c in [*story, *clause.later[:1]])
    return "considers" if is_open or is_undecided else "goes"


def _change(clause: Clause) -> Event | None:
    """The journey itself must change: not a part of it, or a thing named near it."""
    verb = clause.has(TRAVEL.cancels | TRAVEL.not_going | TRAVEL.moves)
    is_part = verb and clause.has(TRAVEL.trip_parts, 0, verb.start())
    if not verb or is_part or clause.has(TRAVEL.disrupted):
        return None
    names = [name for name, _ in goals(clause)]
    # With no place named, the clause may say only "it" or "the trip".
    for name in names or [Name(0, 0, "")]:
        is_outright = clause.is_closed(max(name.end, verb.end()), _RELATED)
        cues = TRAVEL.cancels | TRAVEL.not_going if is_outright else TRAVEL.cancels
        if clause.happened_to(cues, name, _RELATED):
            return "cancels"
    related = _RELATED.union(*(clause.words(name.start, name.end) for name in names))
    moved = clause.reports(TRAVEL.moves)
    objects = clause.object_after(moved.end()) if moved else []
    others = any(is_specific(word) for word in objects if word not in related)
    is_moved = moved and (not others or (names and any(s.until for s in clause.spans)))
    return "moves" if is_moved else None
