"""Visas: for where, for which days and for how many entries."""

import re
from itertools import takewhile

from uac_git.engines.language.periods import Period, add_days, find_duration
from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.destinations import country_named
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import cues
from uac_git.engines.offline.passports import EXPIRES
from uac_git.engines.offline.stance import stance

_CUES = cues("visas")
_ENTRIES = re.compile(r"\b(?:(single|one)|multi(?:ple)?)[- ]?entr(?:y|ies)\b")
_ENDS = re.compile(r"\b(?:until|till?|through|thru|to|by|before)(?: the)? \Z")
_STARTS = re.compile(
    r"\b(?:from|starts?|starting|begins?|effective|kicks in)(?: on)? \Z"
)


def keys(values: Values) -> list[str]:
    return [str(values.get("country")), ""]


def recognise(clause: Clause, ledger: Ledger) -> None:
    noun = next(clause.find(_CUES["visa"]), None)
    index = clause.index(noun.start()) if noun else 0
    claim = noun and stance(clause, index)
    if not (noun and claim and claim.affirmed) or clause.holds("visa_pending"):
        return
    sequel = takewhile(lambda c: "passport" not in c.folded, clause.sequel())
    story = [clause, *(c for c in sequel if c.has(_CUES["valid"]) or c.has(EXPIRES))]
    country = _country(clause, index)
    held = ledger.find(claim.who, country or "")
    start, end = _dates(story, noun.start())
    entries = next(filter(None, (_ENTRIES.search(c.folded) for c in story)), None)
    kind = entries and ("single" if entries[1] else "multiple")
    values = known(country=country, start=start, end=end, entries=kind)
    is_same = not end or any(c.has(_CUES["replaces"]) for c in story)
    same = [e for e in held if is_same or e.period("end") in (None, end)]
    if same and "used" in clause.words_before(len(clause.tokens)) and clause.said:
        values = known(used=clause.said.isoformat())
    if (same or country) and (start or end or kind or "used" in values):
        ledger.set(same[0] if same else None, claim.who, values, story)


def _country(clause: Clause, noun: int) -> str | None:
    """The one named next to the visa, or else anywhere near."""
    if clause.word(noun) == "esta":
        return "US"
    if "schengen" in clause.folded:
        return "Schengen"
    beside = [*range(noun - 1, max(noun - 6, -1), -1), *range(noun, noun + 5)]
    nearby = [clause, *clause.prequel(2), *clause.sequel(2)]
    anywhere = (country_named(c, range(len(c.tokens))) for c in nearby)
    return country_named(clause, beside) or next(filter(None, anywhere), None)


def _dates(story: list[Clause], noun: int) -> tuple[Period | None, Period | None]:
    start = end = None
    for clause in story:
        for span in clause.dates("past" if "expired" in clause.folded else "present"):
            lead = clause.folded[: span.start]
            if clause is story[0] and span.start < noun:
                continue
            if re.search(r"\b(?:trip|fly\w*|flights?|going|booked)\b", lead[-24:]):
                continue
            if span.until:
                start, end = span.when, span.until
            elif _STARTS.search(lead):
                start = start or span.when
            elif _ENDS.search(lead) or EXPIRES.search(lead[-30:]):
                end = span.when
    length = next(filter(None, (find_duration(c.folded) for c in story)), None)
    if length and start and start.days == 1 and not end:
        end = Period.around(add_days(start.first, length.days - 1))
    return start, None if start and end and end.last < start.first else end
