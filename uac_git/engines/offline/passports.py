"""Passports: when they expire, and their renewal."""

import re

from uac_git.engines.language.periods import Period, find_duration
from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import WORDS, longest_name, places

_PASSPORT = re.compile(
    r"\bpassports?(?:'s)?\b(?! (?:photo|office|appl|appoint|control))"
)
_EXPIRES = re.compile(
    r"\b(?:expir\w+|exp\b|(?:runs?|ran|running) out|lapses"
    r"|(?:valid|good|lasts) (?:until|till|through|thru|to|for))"
)
_REFERS_BACK = re.compile(
    r"(?:\w+ ){0,3}?(?:it|it's|(?:the |my )?new one|mine)\b"
    r"|(?:the )?(?:new )?expir|valid|good"
)
_REQUIRED = re.compile(r"\b(?:must|should|needs? to be|has to be|might|may be|think)\b")
_RENEWED = re.compile(r"\b(?:renewed|(?:got|received|picked up)(?= \w+ new))\b")


def keys(values: Values) -> list[str]:
    return [""]


def recognise(clause: Clause, ledger: Ledger) -> None:
    for noun in clause.find(_PASSPORT):
        index = clause.index(noun.start())
        who, country = _holder(clause, index)
        if not who or not clause.is_stated(index):
            continue
        entry = _passport(ledger.find(who, ""), country, clause)
        for source in _about_it(clause):
            if expires := _expiry(source, noun.end() if source is clause else 0):
                values = known(country=country, expires=expires)
                ledger.set(entry, who, values, [clause, source])
                break
        else:
            if entry and entry.live and _is_renewed(clause):
                # The old expiry no longer holds, and the new one is unknown.
                ledger.retire(entry, clause)


def _holder(clause: Clause, noun: int) -> tuple[str | None, str | None]:
    """Whose passport it is, and which country's."""
    index, country = noun - 1, None
    for first in range(max(0, noun - 4), noun):
        found = longest_name(clause.tokens, first, places())
        if found and found[1] >= noun - (clause.word(noun - 1) == "."):
            index, country = first - 1, places()[found[0]].country
            break
    while clause.word(index) in WORDS["passport_modifiers"]:
        index -= 1
    claim = clause.claim(clause.tokens[index + 1].start)
    if claim is None and clause.word(index) in ("a", "the") and _is_renewed(clause):
        claim = clause.claim(next(_RENEWED.finditer(clause.folded)).start())
    return claim.who if claim and claim.affirmed else None, country


def _passport(
    entries: list[Entry], country: str | None, clause: Clause
) -> Entry | None:
    for entry in entries:
        if country is None or entry.values.get("country") == country:
            return entry
    if clause.words_before(len(clause.tokens)) & {"also", "other", "second"}:
        return None
    return next((entry for entry in entries if not entry.values.get("country")), None)


def _about_it(clause: Clause) -> list[Clause]:
    clauses = [clause]
    for following in clause.sequel():
        if not _REFERS_BACK.match(following.folded) or following.has(_PASSPORT):
            break
        clauses.append(following)
    return clauses


def _expiry(clause: Clause, noun_end: int) -> Period | None:
    cue = _EXPIRES.search(clause.folded, noun_end) or _EXPIRES.search(clause.folded)
    if not cue or clause.has(_REQUIRED):
        return None
    between = {t.word for t in clause.tokens if noun_end <= t.start < cue.start()}
    is_denied = between & WORDS["negations"] and not re.search("til", clause.folded)
    if is_denied or between & WORDS["other_documents"] or between & {"old", "before"}:
        return None
    is_past = cue[0] in ("expired", "ran out")
    for span in clause.dates("past" if is_past else "future"):
        lead = clause.folded[max(cue.end(), noun_end) : span.start]
        if span.start >= cue.end() and len(lead.split()) <= 4:
            is_other_event = re.search(r"\b(?:before|after|trip|flight)\b", lead)
            return None if is_other_event else span.when
    length = find_duration(clause.folded)
    if length and length.unit == "year" and clause.said and cue[0].endswith("for"):
        return Period.parse(clause.said.year + length.number)
    return None


def _is_renewed(clause: Clause) -> bool:
    verb = _RENEWED.search(clause.folded)
    claim = verb and clause.claim(verb.start())
    if claim and claim.affirmed and not claim.links & {"to", "will", "get", "getting"}:
        return True
    return bool(
        re.search(r"new passport (?:just |finally )?(?:came|arrived)", clause.folded)
    )
