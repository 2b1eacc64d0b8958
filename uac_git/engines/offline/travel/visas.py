"""Visas: for where, for which days and for how many entries."""

import re
from itertools import takewhile

from uac_git.engines.language.periods import Period, add_days
from uac_git.engines.offline.ledger import ANY, Ledger, known
from uac_git.engines.offline.lexicon import TRAVEL
from uac_git.engines.offline.reading.clause import Clause, duration_in
from uac_git.engines.offline.reading.stance import stance
from uac_git.engines.offline.travel.destinations import country_named

_ENTRIES = re.compile(r"\b(?:(single|one)|multi(?:ple)?)[- ]?entr(?:y|ies)\b")


def recognise(clause: Clause, ledger: Ledger) -> None:
    noun = next(clause.find(TRAVEL["visa"]), None)
    index = clause.index(noun.start()) if noun else 0
    claim = noun and stance(clause, index)
    if not (noun and claim and claim.affirmed) or clause.holds(TRAVEL["visa_pending"]):
        return
    if clause.word(index + 1) in TRAVEL["not_visas"]:
        return
    sequel = takewhile(lambda c: "passport" not in c.folded, clause.sequel())
    story = [clause, *(c for c in sequel if c.has(TRAVEL["valid"] | TRAVEL["expires"]))]
    country = _country(clause, index)
    held = ledger.find(claim.who, country or ANY)
    start, end = _dates(story, noun.start())
    entries = next(filter(None, (_ENTRIES.search(c.folded) for c in story)), None)
    kind = entries and ("single" if entries[1] else "multiple")
    values = known(country=country, start=start, end=end, entries=kind)
    changes = [c for c in story if c.has(TRAVEL["replaces"])]
    if held and not all(c.reports(TRAVEL["replaces"]) for c in changes):
        return
    is_same = not end or changes
    same = [e for e in held if is_same or e.period("end") in (None, end)]
    if same and clause.reports(frozenset({"used"})) and clause.said:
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
            is_expiry = clause.has(TRAVEL["expires"], span.start - 30, span.start)
            if span.until:
                start, end = span.when, span.until
            elif clause.follows(TRAVEL["valid_from"], span.start):
                start = start or span.when
            elif is_expiry or clause.follows(TRAVEL["valid_until"], span.start):
                end = span.when
    length = duration_in(story)
    if length and start and start.days == 1 and not end:
        end = Period.around(add_days(start.first, length.days - 1))
    return start, None if start and end and end.last < start.first else end
