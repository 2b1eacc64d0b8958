"""Who goes, went or no longer goes where: a place, a word of travel and a date."""

import re
from itertools import takewhile

from uac_git.engines.language.tense import tense_at
from uac_git.engines.offline.ledger import Ledger
from uac_git.engines.offline.lexicon import TRAVEL, WORDS, Place
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.stance import Claim, stance
from uac_git.engines.offline.reading.topics import is_telling
from uac_git.engines.offline.travel.destinations import Destination, goals
from uac_git.engines.offline.travel.itinerary import Event, Journey, record_journey

_RETURNED = re.compile(
    r"(?:\A|\b(?:just|got|get|came|flew|fly\w*|am|are|im|now|be|and) |'m |'re )"
    r"(?:back|home|returned) from(?: \w+){0,4} \Z|\breturned from \Z"
)
_STAYS = re.compile(
    r"(?:'m|'re|'ll|'s|\b(?:im|am|is|are|be|been|was|were))(?: \w+){0,2} (?:in|at) \Z"
)


def recognise(clause: Clause, ledger: Ledger) -> None:
    found = _legs(clause)
    for leg, goal in enumerate(found):
        story = _story(clause, goal)
        if journey := _journey(story, goal):
            since = clause.tokens[goal.first].start if leg else 0
            stop = found[leg + 1 :] and clause.tokens[found[leg + 1].first].start
            journey = journey._replace(words=range(since, stop or len(clause.text)))
            record_journey(story, journey, ledger)
    is_placed = found or any(map(goals, [*clause.prequel(), *clause.sequel()]))
    if not is_placed and (event := _change(clause)):
        _change_latest(clause, event, ledger)


def _change_latest(clause: Clause, event: Event, ledger: Ledger) -> None:
    """A bare "the trip" means the latest, unless an unlisted place is named."""
    for index, token in enumerate(clause.tokens):
        is_named = ledger.find(clause.speaker, token.word)
        if is_named or token.word in TRAVEL["the_trip"]:
            if claim := stance(clause, index + 1):
                place = Place("place", token.text, "", "") if is_named else None
                who = clause.speaker if is_named else claim.who
                journey = Journey(event, who, place, range(len(clause.text)))
                record_journey([clause, *clause.sequel(2)], journey, ledger)
            return


def _legs(clause: Clause) -> list[Destination]:
    """Two trips in "Peru in 2019 and Chile in 2021", one in "Rome and Pisa in May"."""
    legs: list[Destination] = []
    for goal in goals(clause):
        dated = [clause.index(span.start) for span in clause.dates()]
        is_apart = legs and any(legs[-1].first < at < goal.first for at in dated)
        is_abroad = legs and goal.place.country != legs[-1].place.country
        if not legs or (is_apart and is_abroad and max(dated) > goal.first):
            legs.append(goal)
    return legs


def _story(clause: Clause, goal: Destination) -> list[Clause]:
    """The clause, and those around it that go on about the same journey."""
    kind = goal.place.kind

    def is_same(other: Clause) -> bool:
        is_return = other.has(TRAVEL["back_from"])
        return all(
            place.country == goal.place.country
            and (is_return or place == goal.place or "country" in (place.kind, kind))
            for place, _, _ in goals(other)
        )

    def adds(other: Clause) -> bool:
        undated = [t for i, t in enumerate(other.tokens) if not other.is_date(i)]
        is_bare = other.dates() and sum(t.word.isalpha() for t in undated) <= 3
        is_range = other.has_range() and not clause.dates()
        is_news = _change(other) or other.has(TRAVEL["not_yet"] | TRAVEL["travel"])
        is_errand = other.has(TRAVEL["not_a_journey"])
        return bool(is_bare or is_range or is_news) and not is_errand

    after = takewhile(is_same, clause.sequel(4))
    before = takewhile(lambda c: not goals(c) and c.is_statement, clause.prequel(2))
    return [clause, *filter(adds, [*after, *before])]


def _journey(story: list[Clause], goal: Destination) -> Journey | None:
    clause = story[0]
    lead = clause.folded[: clause.tokens[goal.first].start]
    source, claim = _traveller(story, goal, lead)
    is_errand = clause.has(TRAVEL["not_a_journey"]) and not clause.has(TRAVEL["going"])
    is_move = clause.follows(TRAVEL["settles"], len(lead))
    if not claim or is_errand or is_move or clause.has(TRAVEL["browses"], 0, len(lead)):
        return None
    event = next(filter(None, map(_change, story)), None)
    if claim.negated and event != "cancels":
        return None
    if not event and source:
        event = _event(story, source, claim, lead)
    return Journey(event or "mentions", claim.who, goal.place, range(0))


def _traveller(
    story: list[Clause], goal: Destination, lead: str
) -> tuple[Clause | None, Claim | None]:
    """The clause with a word of travel, if any, and whom that word is about."""
    clause = story[0]
    signs = [
        (source, index)
        for source in story
        for index, token in enumerate(source.tokens)
        if token.word in TRAVEL["travel"]
    ]
    stays = _STAYS.search(lead[-40:]) or _RETURNED.search(lead[-60:])
    has_thing = clause.holds(TRAVEL["occasions"], 0, goal.first)
    near = [index for source, index in signs if source is clause and index < goal.first]
    if near:
        # The "me" of "they are sending me" comes after its verb.
        index = near[-1] + 1 + (clause.word(near[-1] + 1) in ("me", "us"))
        is_object = clause.word(index - 1) in ("me", "us")
        first = stance(clause, index if is_object else near[0])
        last = stance(clause, goal.first) or stance(clause, near[-1])
        return clause, first and last and last._replace(who=first.who)
    # A range of days is evidence, unless it is that of some thing: "the Paris games".
    is_dated = clause.has_range()
    is_dated &= clause.word(0) not in ("the", "a", "an") and not clause.asked
    has_subject = any(m.last < goal.first and not m.possessive for m in clause.people)
    is_changed = has_subject and _change(clause)
    claim = stance(clause, goal.first)
    # "Ana is getting married in Porto and I have booked flights" is my trip.
    is_joined = any(
        c is not clause and c.word(0) in WORDS["first_person"] for c, _ in signs
    )
    is_evident = is_dated or is_changed or _is_terse(clause, goal)
    if (stays and not (has_thing or is_joined)) or is_evident:
        return clause, claim
    for source, index in signs:
        if source is clause or not clause.asked:
            return source, stance(source, index)
    is_attended = has_thing and any(m.who == clause.speaker for m in clause.people)
    return clause if is_attended else None, claim


def _is_terse(clause: Clause, goal: Destination) -> bool:
    """As in "Tokyo March 3-17" and "nyc on Friday", which need no verb."""
    dated = [clause.index(span.start) for span in clause.dates()]
    return goal.first <= 1 and any(
        at == goal.after or clause.word(at - 1) in TRAVEL["before_days"]
        for at in dated
        if 0 <= at - goal.after <= 2
    )


def _event(story: list[Clause], source: Clause, claim: Claim, lead: str) -> Event:
    clause = story[0]
    if _RETURNED.search(lead[-60:]) and not claim.hedged:
        return "returned"
    if clause.has(TRAVEL["arrived"]) and not claim.hedged:
        return "arrived"
    is_request = clause.word(0) in WORDS["requests"] | {"plan"} and not clause.people
    if is_request or clause.has(TRAVEL["was_to_go"], 0, len(lead)):
        return "mentions"
    is_ahead = source.holds(WORDS["plans"]) or source.reports(TRAVEL["booked"])
    is_past = source.holds(TRAVEL["travelled"]) or (
        tense_at(clause.folded, len(lead)) == "past" and clause.holds(TRAVEL["stayed"])
    )
    if is_past and not is_ahead:
        return "mentions" if claim.hedged else "went"
    is_planned = claim.links & {"planning", "plan"}
    is_open = claim.hedged or is_planned or clause.holds(TRAVEL["wishes"])
    is_booked = any(c.reports(TRAVEL["booked"]) for c in story)
    is_undecided = any(c.has(TRAVEL["not_yet"]) for c in story)
    return "considers" if is_undecided or (is_open and not is_booked) else "goes"


def _change(clause: Clause) -> Event | None:
    if clause.has(TRAVEL["disrupted"]):
        return None
    if _is_cancelled(clause):
        return "cancels"
    verb = clause.reports(TRAVEL["moves"])
    if not verb or clause.has(TRAVEL["trip_parts"], 0, verb.start()):
        return None
    names = {
        clause.word(at)
        for _, first, after in goals(clause)
        for at in range(first, after)
    }
    moved = set(filter(is_telling, clause.object_of(verb)))
    return "moves" if moved <= TRAVEL["trip_words"] | names else None


def _is_cancelled(clause: Clause) -> bool:
    """The journey itself must be off, not a part of it or something named near it."""
    verb = clause.has(TRAVEL["cancels"] | TRAVEL["not_going"])
    if not verb or clause.has(TRAVEL["trip_parts"], 0, verb.start()):
        return False
    kin = TRAVEL["trip_words"]
    # With no place named, the clause may say only "it" or "the trip".
    spans = [clause.span(first, after) for _, first, after in goals(clause)] or [(0, 0)]
    for span in spans:
        is_flat = clause.is_closed(max(span[1], verb.end()), kin)
        if is_flat and clause.befalls(TRAVEL["not_going"], span, kin):
            return True
    return any(clause.befalls(TRAVEL["cancels"], span, kin) for span in spans)
