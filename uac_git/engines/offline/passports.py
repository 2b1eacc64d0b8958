"""Passports: when they expire, and their renewal."""

import re
from itertools import takewhile

from uac_git.engines.language.periods import Period, find_duration
from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.destinations import country_named
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import cues
from uac_git.engines.offline.stance import stance

_CUES = cues("passports")
_PASSPORT = re.compile(
    r"\bpassports?(?:'s)?\b(?! (?:photo|office|appl|appoint|control))"
)
EXPIRES = re.compile(
    r"\b(?:expir\w+|exp\b|(?:runs?|ran|running) out|lapses|ends"
    r"|dies|out of date|(?:is|'s) up"
    r"|(?:valid|good|fine|lasts|ok)(?: \w+)?? (?:until|till?|through|thru|to|for)\b)"
)
_REFERS_BACK = re.compile(
    r"\b(?:it|it's|its|new one|mine|thing|expiry|expiration)\b"
    r"|\A(?:\w+ )?(?:expir|valid|good|runs|says)"
)


def keys(values: Values) -> list[str]:
    return [""]


def recognise(clause: Clause, ledger: Ledger) -> None:
    noun = next(clause.find(_PASSPORT), None)
    if not noun:
        _correct(clause, ledger)
        return
    index = clause.index(noun.start())
    claim = stance(clause, index)
    if not claim or clause.asked or clause.word(index - 1) == "old":
        return
    who = claim.who
    country = country_named(clause, range(max(0, index - 3), index))
    entry = _passport(ledger.find(who, ""), country, clause)
    sequel = takewhile(lambda c: not _is_other(c), clause.sequel(4))
    # An aside can part "My passport" from its verb.
    is_cut = noun.end() == len(clause.text)
    story = [clause, *(c for c in sequel if is_cut or c.has(_REFERS_BACK))]
    # The last word counts: "it expired in May, but the new one is good until 2035".
    for source in reversed(story):
        if expires := _expiry(source, noun.start() if source is clause else 0):
            is_mine = source is not clause and re.search(r"\bmine\b", source.folded)
            if is_mine and who != clause.speaker:
                mine = _passport(ledger.find(clause.speaker, ""), None, source)
                ledger.set(mine, clause.speaker, known(expires=expires), [source])
                continue
            values = known(country=country, expires=expires)
            ledger.set(entry, who, values, [clause, source])
            return
    verb = _CUES["renewed"].search(clause.folded)
    renewal = verb and stance(clause, clause.index(verb.start()))
    is_done = (
        renewal and renewal.affirmed and not renewal.links & {"to", "get", "getting"}
    )
    if entry and entry.live and is_done:
        # The old expiry no longer holds, and the new one is unknown.
        ledger.retire(entry, clause)


def _correct(clause: Clause, ledger: Ledger) -> None:
    """As in "oops, 2035", just after giving the date."""
    said = (clause.facts[0].said or "")[:10]
    is_correction = any(c.has(_CUES["corrects"]) for c in [clause, *clause.prequel(1)])
    for entry in ledger.find(clause.speaker, "")[:1] if is_correction else []:
        dates = [span.when for span in clause.dates("future") if span.when]
        if dates and entry.said[:10] == said and not clause.holds("travel"):
            ledger.set(entry, entry.who, known(expires=dates[0]), [clause])


def _is_other(clause: Clause) -> bool:
    return clause.has(_PASSPORT) or clause.holds("other_documents")


def _passport(
    entries: list[Entry], country: str | None, clause: Clause
) -> Entry | None:
    for entry in entries:
        if country is None or entry.values.get("country") == country:
            return entry
    if clause.words_before(len(clause.tokens)) & {"also", "other", "second"}:
        return None
    return next((entry for entry in entries if not entry.values.get("country")), None)


def _expiry(clause: Clause, noun: int) -> Period | None:
    cue = EXPIRES.search(clause.folded, noun) or EXPIRES.search(clause.folded)
    if not cue or clause.has(_CUES["required"]):
        return None
    first, index = clause.index(noun), clause.index(cue.start())
    is_denied = clause.holds("negations", first, index) and "til" not in clause.folded
    is_old = "old" in clause.words_before(index) and "new" not in clause.folded
    if is_denied or is_old or clause.holds("other_documents", first, index):
        return None
    is_past = cue[0] in ("expired", "ran out")
    for span in clause.dates("past" if is_past else "future"):
        lead = clause.folded[max(cue.end(), noun) : span.start]
        if span.start >= cue.end() and len(lead.split()) <= 7:
            is_other_event = re.search(r"\b(?:before|after|trip|flight)\b", lead)
            return None if is_other_event else span.when
    if year := re.match(
        r"\D{0,20}(20[0-9]{2})\b(?![-/.][0-9])", clause.folded[cue.end() :]
    ):
        return Period.parse(year[1])
    length = find_duration(clause.folded)
    if length and length.unit == "year" and clause.said and cue[0].endswith("for"):
        return Period.parse(clause.said.year + length.number)
    return None
