"""Who goes, went or no longer goes where."""

import re
from collections.abc import Iterator

from uac_git.engines.language.tense import tense_at, tense_of
from uac_git.engines.offline.clause import Claim, Clause
from uac_git.engines.offline.destinations import (
    Destination,
    destination_at,
    destinations,
)
from uac_git.engines.offline.itinerary import Event, Journey, record_journey
from uac_git.engines.offline.ledger import Ledger
from uac_git.engines.offline.lexicon import WORDS, key_of

_TRIP = r"(?:trip|vacation|holiday|honeymoon|getaway|flights?|tickets?|visit|cruise)"
_VERBS = re.compile(
    r"\b(?:(?P<returned>(?:(?:got|came|flew|get|getting) )?(?:back|home) from"
    r"|returned from)"
    r"|(?P<visits>visit(?:ed|ing)?|tour(?:ed|ing)|explor(?:ed|ing)|(?:re)?booked)"
    r"|(?P<stays>was|were|be|spent|spending|stay(?:ed|ing)|landed|arrived|arriv(?:e|ing)"
    r"|(?:vacation|holiday|honeymoon)(?:ed|ing)"
    r"|had(?= an? \w+ time)|(?<='m )in|(?<='re )in)"
    r"|go|goes|going|went|been|fly|flies|flying|flew|travel(?:s|l?ing|l?ed)?|off"
    r"|head(?:ed|ing)?|dr[io]ve|driving|leav(?:e|es|ing)|left|took|taking)\b"
)
_NOUN = re.compile(rf"\b{_TRIP}\b")
_CANCELS = re.compile(
    r"\b(?:cancell?(?:ed|ing)|(?:called|calling) off|scrapped|fell through"
    r"|(?:is|are|'s) off\b(?! to)|(?:not|isn't|no longer) happening|had to cancel)"
)
_MOVES = re.compile(
    r"\b(?:moved|pushed|postponed|rescheduled|rebooked|changed|shifted|delayed"
    r"|brought forward|is now|are now|instead)\b"
)
_NOT_A_JOURNEY = re.compile(
    r"\b(?:born|raised|based|liv(?:e|ed|ing)|mov(?:e|ing) to|home to|layover|school"
    r"|college|university|prices?|expensive|cheap|cost|looking|searching)\b"
)
# A flight that the airline cancels leaves the trip standing.
_DISRUPTED = re.compile(r"\bflight\b.{0,40}\b(?:was|got|been) (?:cancel|delay)")
_NO_CHANGE = (
    WORDS["negations"] | WORDS["doubts"] | WORDS["hedges"] | WORDS["trip_parts"]
)
_BOOKED = re.compile("booked|confirmed")
_PREPOSITIONS = frozenset({"to", "in", "for", "around", "through", "across", "into"})
_PATH_WORDS = WORDS["relations"] | WORDS["determiners"] | WORDS["path"]


def recognise(clause: Clause, ledger: Ledger) -> None:
    journeys: dict[int, Journey] = {}
    for journey in (*_by_verb(clause), *_by_noun(clause), *_by_name(clause)):
        journeys.setdefault(journey.destination.first, journey)
    if journeys and not clause.has(_NOT_A_JOURNEY):
        for journey in journeys.values():
            for leg in _legs(clause, journey):
                record_journey(clause, leg, ledger)


def _by_verb(clause: Clause) -> Iterator[Journey]:
    """As in "we flew to Oslo", "I spent a week in Crete" and "back from Lisbon"."""
    for verb in clause.find(_VERBS):
        index = clause.index(verb.end())
        is_direct = verb["returned"] or verb["visits"] or verb[0] == "in"
        found = destination_at(clause, index) if is_direct else None
        if found and verb["visits"] and key_of(found.place.name) in WORDS["namesakes"]:
            continue
        found = found or _reached(clause, index, bool(verb["stays"] or is_direct))
        claim = clause.claim(verb.start()) if found else None
        if not (found and claim):
            continue
        is_past = tense_of(verb[0]) == "past" and "book" not in verb[0]
        event: Event = "went" if is_past and verb[0] != "headed" else "goes"
        if verb["returned"]:
            event = "returned"
        elif verb[0] in ("landed", "arrived"):
            event = "arrived"
        if claim.negated:
            # "I've never been to Peru" cancels nothing.
            is_off = verb[0] in ("go", "going") or "anymore" in clause.folded
            if is_off and not claim.hedged and "never" not in claim.links:
                yield Journey("cancels", claim.who, found, is_known=True)
        elif not (claim.links & {"was", "were"} and "to" in claim.links):
            yield Journey(
                _changed(clause) or _hedged(clause, claim, event), claim.who, found
            )


def _by_noun(clause: Clause) -> Iterator[Journey]:
    """As in "our trip to Rome" and "the Tokyo trip"."""
    for noun in clause.find(_NOUN):
        first = clause.index(noun.start())
        found = _reached(clause, first + 1, True)
        if not found:
            found = next((d for d in destinations(clause) if d.after == first), None)
            first = found.first if found else first
        claim = _traveller(clause, first) if found else None
        if found and claim and not claim.negated:
            is_past = tense_at(clause.folded, noun.start()) == "past"
            event = _hedged(clause, claim, "went" if is_past else "goes")
            yield Journey(_changed(clause) or event, claim.who, found)


def _by_name(clause: Clause) -> Iterator[Journey]:
    """As in "Tokyo is off" and "we cancelled Tokyo", of a trip already known."""
    verb = next(clause.find(_CANCELS), None) or next(clause.find(_MOVES), None)
    if not verb or not (event := _changed(clause)):
        return
    first, after = clause.index(verb.start()), clause.index(verb.end())
    for found in destinations(clause):
        is_subject = found.first == 0 and first - found.after <= 2
        claim = clause.claim(verb.start()) if found.first == after else None
        who = claim.who if claim else clause.speaker if is_subject else None
        if who and clause.is_stated(first):
            yield Journey(event, who, found, is_known=True)


def _reached(clause: Clause, index: int, may_stay: bool) -> Destination | None:
    """The place after the next preposition, past "out", "a week" or "from Boston"."""
    for at in range(index, min(index + 8, len(clause.tokens))):
        word = clause.word(at)
        is_preposition = word in _PREPOSITIONS and (
            may_stay or word != "in" or at > index
        )
        if is_preposition and (found := destination_at(clause, at + 1)):
            return found
        is_origin = "from" in (clause.word(at - 1), clause.word(at - 2))
        is_count = word[0].isdigit() or word.endswith(("-day", "-week"))
        is_path = word in _PATH_WORDS or word in _PREPOSITIONS or clause.mention_at(at)
        if not (is_path or is_origin or is_count or clause.is_date(at)):
            break
    return None


def _traveller(clause: Clause, noun: int) -> Claim | None:
    """The owner of the noun, or else whoever booked or changed it."""
    claim = clause.claim(clause.tokens[noun].start)
    owner = clause.mention_at(noun - 1)
    if claim and (owner or claim.links - {"a", "an"}):
        return claim
    for index in range(noun - 1, max(noun - 5, -1), -1):
        if clause.word(index) in WORDS["arranging"]:
            return clause.claim(clause.tokens[index].start)
    return claim if clause.has(_BOOKED) or _changed(clause) else None


def _changed(clause: Clause) -> Event | None:
    for pattern in (_CANCELS, _MOVES):
        if verb := pattern.search(clause.folded):
            before = clause.words_before(clause.index(verb.start()))
            if clause.asked or before & _NO_CHANGE or clause.has(_DISRUPTED):
                return "mentions"
            return "cancels" if pattern is _CANCELS else "moves"
    return None


def _hedged(clause: Clause, claim: Claim, event: Event) -> Event:
    words = clause.words_before(len(clause.tokens))
    is_request = clause.word(0) == "plan"
    if (
        is_request
        or words & {"cancel", "postpone", "reschedule"}
        or "would have" in clause.folded
    ):
        return "mentions"
    if event != "goes":
        return "mentions" if claim.hedged else event
    is_open = claim.hedged or words & {"if", "maybe"} or claim.links & {"need", "needs"}
    return "considers" if is_open else event


def _legs(clause: Clause, journey: Journey) -> list[Journey]:
    """Two trips in "Peru in 2019 and Chile in 2021", one in "Rome and Pisa in May"."""
    legs = [journey]
    for found in destinations(clause):
        start = clause.tokens[found.first].start
        since = clause.tokens[legs[-1].destination.first].start
        starts = [span.start for span in clause.dates()]
        is_listed = {",", "and", "then"} & {
            clause.word(found.first - n) for n in (1, 2)
        }
        if is_listed and any(since < s < start for s in starts) and max(starts) > start:
            legs.append(journey._replace(destination=found, dates_from=start))
    return legs
