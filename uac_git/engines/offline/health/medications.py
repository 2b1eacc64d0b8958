"""Who takes, is prescribed or stops which medicine."""

import re

from uac_git.engines.language.periods import find_duration
from uac_git.engines.offline.health.allergies import reactions_in
from uac_git.engines.offline.health.courses import Event, Use, record_use
from uac_git.engines.offline.health.substances import (
    SEPARATORS,
    Substance,
    drugs_in,
    substance_key,
)
from uac_git.engines.offline.ledger import Ledger, Values
from uac_git.engines.offline.lexicon import HEALTH, drug_classes
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.stance import patient

_KIN = HEALTH["course_words"]
_ENDINGS = ("stops", "drops")


def keys(values: Values) -> list[str]:
    key = substance_key(values.get("name"))
    return [key, *(f"a {kind}" for kind in drug_classes(key))]


def recognise(clause: Clause, ledger: Ledger) -> None:
    found = drugs_in(clause)
    if not found:
        _refer_back(clause, ledger)
        return
    findings = (one for c in [clause, *clause.sequel(1)] for one in reactions_in(c))
    # A reaction starts no course, and it ends none: the two records must conflict.
    blamed = {one.substance for one in findings if one.source is clause}
    event: Event | None = None
    after = 0
    for drug in found:
        lead, after = range(after, drug.first), drug.after
        claim = patient(clause, drug.first)
        is_gloss = lead.start and clause.word(drug.first - 1) == "("
        if not claim or claim.hedged or is_gloss:
            continue
        is_listed = all(clause.word(at) in SEPARATORS | {"the", "my"} for at in lead)
        span = clause.span(drug.first, drug.after)
        if _is_pause(clause, span):
            continue
        if ending := _ending(clause, span, is_last=drug is found[-1]):
            event = ending
        elif claim.negated or drug in blamed:
            event = None
        elif not (event in _ENDINGS and is_listed and clause.is_closed(span[1], _KIN)):
            event = _use(clause, drug, lead, event)
        if event == "starts" and clause.follows(HEALTH["replaces_it"], span[0]):
            _stop_latest(clause, "drops", claim.who, ledger)
        if event:
            record_use(clause, Use(event, claim.who, drug), ledger)


def _is_pause(clause: Clause, drug: tuple[int, int]) -> bool:
    """As in "off it for two days" and "stopped it, but I'm back on it"."""
    rest = clause.folded[drug[1] :]
    is_brief = rest.startswith(" for ") and find_duration(rest)
    is_resumed = any(
        c.has(HEALTH["resumed"]) and not drugs_in(c) for c in clause.sequel(1)
    )
    return bool(is_brief or is_resumed) and clause.befalls(
        HEALTH["stopped"], drug, _KIN
    )


def _ending(
    clause: Clause, drug: tuple[int, int], is_last: bool = True
) -> Event | None:
    """Only a plain statement of stopping: never a missed dose, advice or a plan."""
    if clause.befalls(HEALTH["stopped"], drug, _KIN):
        return "stops"
    if clause.dates() and clause.befalls(HEALTH["last_dose"], drug, _KIN):
        return "stops"
    if not is_last and clause.befalls(HEALTH["swapped"], drug, _KIN):
        return "stops"
    is_refused = clause.befalls(HEALTH["not_taking"], drug, _KIN)
    is_replaced = clause.befalls(HEALTH["instead"], drug, _KIN)
    is_flat = clause.is_closed(drug[1], _KIN) and not clause.dates()
    return "drops" if (is_refused or is_replaced) and is_flat else None


def _use(
    clause: Clause, drug: Substance, lead: range, last: Event | None
) -> Event | None:
    """`lead` is the tokens since the drug before, whose event was `last`."""
    words = set([w for w in map(clause.word, lead) if w[0].isalnum()][-9:])
    since = clause.tokens[lead.start].start
    start, end = clause.span(drug.first, drug.after)
    is_owned = bool(clause.mention_at(drug.first - 1)) and "me" not in words
    if clause.has(HEALTH["spoils"]):
        return None
    if last == "stops" and clause.holds(
        HEALTH["switches_to"], max(lead.start, drug.first - 2), drug.first
    ):
        return "starts"
    goes_on = any(map(_is_taken, [clause, *clause.sequel(2)]))
    is_regular = words & {"first", "been", "to"} or is_owned or goes_on
    if (words & HEALTH["took"] and not is_regular) or clause.has(
        HEALTH["was_on"], since, start
    ):
        return "took"
    is_next = last and last not in _ENDINGS and len(words) <= 6
    is_everyday = drug.name in HEALTH["everyday_drugs"] and not (
        drug.dose or is_owned or is_next
    )
    if is_everyday and not words & {"take", "taking", "prescribed", "on", "started"}:
        return None
    if words & HEALTH["prescribing"] or clause.has(HEALTH["put_on"], since, start):
        return "starts"
    is_on = clause.has(HEALTH["being_on"], since, start) or clause.folded.endswith(
        (", on ", ": on "), 0, start
    )
    if (
        words & HEALTH["taking"]
        or is_on
        or clause.has(HEALTH["regimen"], end, end + 40)
    ):
        return "takes"
    if is_next:
        return last
    is_dosed = drug.dose or re.search(
        r"\A (?:dose|patient)|[0-9] ?mg", clause.folded[end : end + 30]
    )
    if is_owned or (is_dosed and not clause.asked):
        return "owns"
    return "takes" if goes_on else None


def _is_taken(clause: Clause) -> bool:
    """As in "I start it tomorrow" and "first dose tonight"."""
    verb = clause.has(HEALTH["takes_it"])
    claim = verb and patient(clause, clause.index(verb.start()))
    return bool(claim and claim.affirmed)


def _refer_back(clause: Clause, ledger: Ledger) -> None:
    """Stop "it": the drug just named or, for "the pills", the latest course."""
    thing = clause.has(HEALTH["any_drug"])
    event = (
        thing and not _is_pause(clause, thing.span()) and _ending(clause, thing.span())
    )
    claim = thing and event and patient(clause, clause.index(thing.start()))
    if not (thing and event and claim) or claim.hedged:
        return
    if source := next((c for c in clause.prequel() if drugs_in(c)), None):
        record_use(clause, Use(event, claim.who, drugs_in(source)[-1], source), ledger)
    elif " " in thing[0] and clause.is_closed(thing.end(), HEALTH["stopped"]):
        _stop_latest(clause, event, claim.who, ledger)


def _stop_latest(clause: Clause, event: Event, who: str, ledger: Ledger) -> None:
    """Not if two were last spoken of together, since either may be meant."""
    latest = ledger.find(who)[:2]
    if latest and len({entry.said for entry in latest}) == len(latest):
        drug = Substance(str(latest[0].values["name"]), 0, 0)
        record_use(clause, Use(event, who, drug), ledger)
