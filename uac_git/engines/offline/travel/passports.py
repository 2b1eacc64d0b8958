"""Passports: when they expire, and their renewal."""

import re
from itertools import takewhile

from uac_git.engines.language.periods import Period
from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.ledger import Entry, Ledger, known
from uac_git.engines.offline.lexicon import TRAVEL, WORDS
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.stance import stance
from uac_git.engines.offline.reading.topics import is_telling
from uac_git.engines.offline.travel.destinations import country_named

_PASSPORT = frozenset({"passport", "passports", "passport's"})
_YEAR = re.compile(r"\D{0,20}(20[0-9]{2})\b(?![-/.][0-9])")


def recognise(clause: Clause, ledger: Ledger) -> None:
    noun = next(clause.find(_PASSPORT), None)
    if not noun:
        _correct(clause, ledger)
        return
    index = clause.index(noun.start())
    claim = stance(clause, index)
    is_errand = clause.word(index + 1) in TRAVEL["passport_errands"]
    if not claim or clause.asked or is_errand or clause.word(index - 1) == "old":
        return
    who = claim.who
    country = country_named(clause, range(max(0, index - 3), index))
    entry = _passport(ledger.find(who), country, clause)
    sequel = takewhile(lambda c: not _is_other(c), clause.sequel(4))
    # An aside can part "My passport" from its verb.
    is_cut = noun.end() == len(clause.text)
    story = [clause, *(c for c in sequel if is_cut or c.has(TRAVEL["refers_back"]))]
    # The last word counts: "it expired in May, but the new one is good until 2035".
    for source in reversed(story):
        if expires := _expiry(source, noun.start() if source is clause else 0):
            is_mine = source is not clause and re.search(r"\bmine\b", source.folded)
            if is_mine and who != clause.speaker:
                mine = _passport(ledger.find(clause.speaker), None, source)
                ledger.set(mine, clause.speaker, known(expires=expires), [source])
                continue
            values = known(country=country, expires=expires)
            ledger.set(entry, who, values, [clause, source])
            return
    is_new = clause.word(index - 1) == "new" or clause.word(index - 2) == "new"
    verbs = TRAVEL["received" if is_new else "renewed"]
    is_done = claim.affirmed and clause.befalls(verbs, noun.span(), frozenset({"new"}))
    if entry and entry.live and is_done and not entry.is_newer_than(clause.when()):
        # The old expiry no longer holds, and the new one is unknown.
        ledger.retire(entry, clause)


def _correct(clause: Clause, ledger: Ledger) -> None:
    """As in "oops, 2035", just after giving the date."""
    if not any(c.has(TRAVEL["corrects"]) for c in [clause, *clause.prequel(1)]):
        return
    entry, expires = ledger.latest(clause.speaker), clause.when("future")
    # Any other noun may be what is being corrected.
    nouns = {word for word in WORD.findall(fold(clause.wording)) if is_telling(word)}
    is_bare = nouns <= TRAVEL["correcting"]
    if entry and expires and is_bare and entry.said[:10] == str(clause.said):
        ledger.update(entry, known(expires=expires), [clause])


def _is_other(clause: Clause) -> bool:
    return clause.holds(_PASSPORT | TRAVEL["other_documents"])


def _passport(
    entries: list[Entry], country: str | None, clause: Clause
) -> Entry | None:
    for entry in entries:
        if country is None or entry.values.get("country") == country:
            return entry
    if clause.holds(frozenset({"also", "other", "second"})):
        return None
    return next((entry for entry in entries if not entry.values.get("country")), None)


def _expiry(clause: Clause, noun: int) -> Period | None:
    cue = clause.has(TRAVEL["expires"], noun) or clause.has(TRAVEL["expires"])
    if not cue or clause.has(TRAVEL["required"]):
        return None
    first, index = clause.index(noun), clause.index(cue.start())
    is_denied = clause.holds(WORDS["negations"], first, index)
    is_denied &= "til" not in clause.folded
    is_old = clause.holds(frozenset({"old"}), 0, index) and "new" not in clause.folded
    if is_denied or is_old or clause.holds(TRAVEL["other_documents"], first, index):
        return None
    is_past = cue[0] in ("expired", "ran out")
    for span in clause.dates("past" if is_past else "future"):
        lead = clause.folded[max(cue.end(), noun) : span.start]
        if span.start >= cue.end() and len(lead.split()) <= 7:
            is_other_event = re.search(r"\b(?:before|after|trip|flight)\b", lead)
            return None if is_other_event else span.when
    year = _YEAR.match(clause.folded, cue.end())
    return Period.parse(year[1]) if year else None
