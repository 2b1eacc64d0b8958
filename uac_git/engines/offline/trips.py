"""Who goes, went or no longer goes where: a place, a word of travel and a date."""

import re
from itertools import takewhile

from uac_git.engines.language.tense import tense_at
from uac_git.engines.offline.clause import Claim, Clause
from uac_git.engines.offline.destinations import Destination, goals
from uac_git.engines.offline.itinerary import Event, Journey, record_journey
from uac_git.engines.offline.ledger import Ledger
from uac_git.engines.offline.lexicon import WORDS, Place, cues
from uac_git.engines.offline.stance import stance

_CUES = cues("trips")
_RETURNED = re.compile(
    r"(?:\A|\b(?:just|got|get|came|flew|fly\w*|am|are|im|now|be|and) |'m |'re )"
    r"(?:back|home|returned) from(?: \w+){0,4} \Z|\breturned from \Z"
)
_STAYS = re.compile(
    r"(?:'m|'re|'ll|'s|\b(?:im|am|is|are|be|been|was|were))(?: \w+){0,2} (?:in|at) \Z"
)
_SETTLES = re.compile(
    r"\b(?:born|raised|liv(?:e|es|ed|ing)|mov(?:e|ed|ing)|relocat\w+|layover)"
    r" (?:in|to) \Z|\b(?:looking at|searching|pricing|comparing|turned down)\b"
)
# A flight that the airline cancels leaves the trip standing.
_DISRUPTED = re.compile(r"\bflight\b.{0,40}\b(?:was|got|been) (?:cancel|delay)")
_BOOKED = re.compile(r"(?<!n't )(?<!not )\b(?:booked|confirmed|paid|bought|locked)\b")
_NOT_YET = re.compile(
    r"(?:n't|not|nothing(?:'s| is)?) (?:\w+ )?(?:booked|decided)|an idea"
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
        is_named = token.word not in ".-" and ledger.find(clause.speaker, token.word)
        if is_named or _CUES["the_trip"].fullmatch(token.word):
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
        is_return = re.search(r"\b(?:home|back) from\b", other.folded)
        return all(
            place.country == goal.place.country
            and (is_return or place == goal.place or "country" in (place.kind, kind))
            for place, _, _ in goals(other)
        )

    def adds(other: Clause) -> bool:
        undated = [t for i, t in enumerate(other.tokens) if not other.is_date(i)]
        is_bare = other.dates() and sum(t.word.isalpha() for t in undated) <= 3
        is_range = any(span.until for span in other.dates()) and not clause.dates()
        is_news = _change(other) or other.has(_NOT_YET) or other.holds("travel")
        is_errand = other.has(_CUES["not_a_journey"])
        return bool(is_bare or is_range or is_news) and not is_errand

    after = takewhile(is_same, clause.sequel(4))
    before = takewhile(lambda c: not goals(c) and c.is_stated(0), clause.prequel(2))
    return [clause, *filter(adds, [*after, *before])]


def _journey(story: list[Clause], goal: Destination) -> Journey | None:
    clause = story[0]
    lead = clause.folded[: clause.tokens[goal.first].start]
    source, claim = _traveller(story, goal, lead)
    is_errand = clause.has(_CUES["not_a_journey"]) and not clause.holds("going")
    if not claim or is_errand or _SETTLES.search(lead):
        return None
    event = next(filter(None, map(_change, story)), None)
    if claim.negated and event != "cancels":
        # "I've never been to Peru" cancels nothing.
        is_off = re.search(r"\b(?:go|going|make it|flying|travell?ing)\b|anymore", lead)
        if not is_off or claim.hedged or "never" in claim.links:
            return None
        event = "cancels"
    elif not event and source:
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
        if token.word in WORDS["travel"]
    ]
    stays = _STAYS.search(lead[-40:]) or _RETURNED.search(lead[-60:])
    has_thing = clause.holds("occasions", 0, goal.first)
    # "Tokyo March 3-17" and "nyc tomorrow" need no verb.
    is_terse = goal.first <= 1 and any(
        clause.word(clause.index(span.start) - 1) in ("on", "in", "from", "for", "is")
        or clause.index(span.start) - goal.after <= (clause.word(goal.after) in ",:-")
        for span in clause.dates()
        if 0 <= clause.index(span.start) - goal.after <= 2
    )
    near = [index for source, index in signs if source is clause and index < goal.first]
    if near:
        # The "me" of "they are sending me" comes after its verb.
        index = near[-1] + 1 + (clause.word(near[-1] + 1) in ("me", "us"))
        is_object = clause.word(index - 1) in ("me", "us")
        first = stance(clause, index if is_object else near[0])
        last = stance(clause, goal.first) or stance(clause, near[-1])
        return clause, first and last and last._replace(who=first.who)
    # A range of days is evidence, unless it is that of some thing: "the Paris games".
    is_dated = any(span.until for span in clause.dates())
    is_dated &= clause.word(0) not in ("the", "a", "an") and not clause.asked
    has_subject = any(m.last < goal.first and not m.possessive for m in clause.people)
    is_changed = has_subject and _change(clause)
    claim = stance(clause, goal.first)
    # "Ana is getting married in Porto and I have booked flights" is my trip.
    is_joined = any(
        c is not clause and c.word(0) in WORDS["first_person"] for c, _ in signs
    )
    if (stays and not (has_thing or is_joined)) or is_terse or is_dated or is_changed:
        return clause, claim
    for source, index in signs:
        if source is clause or not clause.asked:
            return source, stance(source, index)
    is_attended = has_thing and any(m.who == clause.speaker for m in clause.people)
    return clause if is_attended else None, claim


def _event(story: list[Clause], source: Clause, claim: Claim, lead: str) -> Event:
    clause = story[0]
    if _RETURNED.search(lead[-60:]) and not claim.hedged:
        return "returned"
    if clause.has(_CUES["arrived"]) and not claim.hedged:
        return "arrived"
    is_request = clause.word(0) in WORDS["requests"] | {"plan"} and not clause.people
    if is_request or re.search(r"\b(?:was|were) (?:going|meant|supposed) to", lead):
        return "mentions"
    is_ahead = source.holds("plans") or source.has(_BOOKED)
    is_past = source.holds("travelled") or (
        tense_at(clause.folded, len(lead)) == "past" and clause.holds("stayed")
    )
    if is_past and not is_ahead:
        return "mentions" if claim.hedged else "went"
    is_open = (
        claim.hedged or clause.holds("wishes") or claim.links & {"planning", "plan"}
    )
    if any(c.has(_NOT_YET) for c in story):
        return "considers"
    return "considers" if is_open and not any(c.has(_BOOKED) for c in story) else "goes"


def _change(clause: Clause) -> Event | None:
    for pattern in (_CUES["cancels"], _CUES["moves"]):
        if verb := pattern.search(clause.folded):
            index = clause.index(verb.start())
            doubts = ("negations", "maybes", "suppositions", "trip_parts")
            is_unsure = any(clause.holds(kind, 0, index) for kind in doubts)
            is_part = clause.holds("trip_parts", index, index + 4)
            if verb[0] == "refunded" and clause.has(_CUES["the_trip"]):
                is_unsure = False
            if clause.asked or is_unsure or is_part or clause.has(_DISRUPTED):
                return None
            return "cancels" if pattern is _CUES["cancels"] else "moves"
    return None
