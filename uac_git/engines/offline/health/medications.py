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
_DOSED = re.compile(r"\A (?:dose|patient)|[0-9] ?mg")
_ENDINGS = ("stops", "drops")


def keys(values: Values) -> list[str]:
    key = substance_key(values.get("name"))
    return [key, *(f"a {kind}" for kind in drug_classes(key))]


def recognise(clause: Clause, ledger: Ledger) -> None:
    found = drugs_in(clause)
    if not found:
        _refer_back(clause, ledger)
        return
    event: Event | None = None
    after = 0
    for drug in found:
        lead, after = range(after, drug.first), drug.after
        claim = patient(clause, drug.first)
        is_gloss = lead.start and clause.word(drug.first - 1) == "("
        if not claim or claim.hedged or is_gloss:
            continue
        span = clause.span(drug.first, drug.after)
        if _is_pause(clause, span):
            continue
        has_successor = any(0 < other.first - after <= 3 for other in found)
        is_listed = all(clause.word(at) in SEPARATORS | {"the", "my"} for at in lead)
        if ending := _ending(clause, span, has_successor):
            event = ending
        elif claim.negated or _is_only_blamed(clause, drug):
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
    unnamed = (other for other in clause.sequel(1) if not drugs_in(other))
    is_over = is_brief or any(other.has(HEALTH["resumed"]) for other in unnamed)
    return bool(is_over) and clause.befalls(HEALTH["stopped"], drug, _KIN)


def _is_only_blamed(clause: Clause, drug: Substance) -> bool:
    """A reaction starts no course. Nor does it end one: the two must conflict."""
    if clause.has(HEALTH["is_taking"], 0, clause.tokens[drug.first].start):
        return False
    findings = (one for c in [clause, *clause.sequel(1)] for one in reactions_in(c))
    return any(one.source is clause and one.substance == drug for one in findings)


def _ending(
    clause: Clause, drug: tuple[int, int], has_successor: bool = False
) -> Event | None:
    """Only a plain statement of stopping: never a missed dose, advice or a plan."""
    when = clause.when()
    is_ahead = when and clause.said and when.first > clause.said
    if not is_ahead and clause.befalls(HEALTH["stopped"], drug, _KIN):
        return "stops"
    if when and clause.befalls(HEALTH["last_dose"], drug, _KIN):
        return "stops"
    if has_successor and clause.befalls(HEALTH["swapped"], drug, _KIN):
        return "stops"
    is_refused = clause.befalls(HEALTH["not_taking"], drug, _KIN)
    is_replaced = clause.befalls(HEALTH["instead"], drug, _KIN)
    is_flat = clause.is_closed(drug[1], _KIN) and not when
    return "drops" if (is_refused or is_replaced) and is_flat else None


def _use(
    clause: Clause, drug: Substance, lead: range, last: Event | None
) -> Event | None:
    """`lead` is the tokens since the drug before, whose event was `last`."""
    words = set([w for w in map(clause.word, lead) if w[0].isalnum()][-9:])
    since = clause.tokens[lead.start].start
    start, end = clause.span(drug.first, drug.after)
    owner = drug.first - 1 - (clause.word(drug.first - 1) in HEALTH["habitual"])
    is_owned = bool(clause.mention_at(owner)) and "me" not in words
    if clause.has(HEALTH["spoils"]):
        return None
    near = max(lead.start, drug.first - 2)
    if last == "stops" and clause.holds(HEALTH["switches_to"], near, drug.first):
        return "starts"
    goes_on = any(map(_is_taken, [clause, *clause.sequel(2)]))
    is_regular = words & {"first", "been", "to"} or is_owned or goes_on
    is_once = words & HEALTH["took"] and not is_regular
    if is_once or clause.has(HEALTH["was_on"], since, start):
        return "took"
    is_next = last and last not in _ENDINGS and len(words) <= 6
    is_medical = drug.dose or is_owned or is_next
    is_everyday = drug.name in HEALTH["everyday_drugs"] and not is_medical
    if is_everyday and not words & {"take", "taking", "prescribed", "on", "started"}:
        return None
    if words & HEALTH["prescribing"] or clause.has(HEALTH["put_on"], since, start):
        return "starts"
    is_note = clause.folded.endswith((", on ", ": on "), 0, start)
    is_on = is_note or clause.has(HEALTH["being_on"], since, start)
    has_regimen = clause.has(HEALTH["regimen"], end, end + 40)
    if words & HEALTH["taking"] or is_on or has_regimen:
        return "takes"
    if is_next:
        return last
    is_dosed = drug.dose or _DOSED.search(clause.folded[end : end + 30])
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
    if not thing or _is_pause(clause, thing.span()):
        return
    event = _ending(clause, thing.span())
    claim = event and patient(clause, clause.index(thing.start()))
    is_named = " " in thing[0]
    # In "it stopped", "it" is more likely the pain.
    is_object = clause.has(HEALTH["stopped"] | HEALTH["not_taking"], 0, thing.start())
    if not (event and claim and (is_named or is_object)) or claim.hedged:
        return
    if source := next((c for c in clause.prequel(2) if drugs_in(c)), None):
        record_use(clause, Use(event, claim.who, drugs_in(source)[-1], source), ledger)
    elif is_named and clause.is_closed(thing.end(), HEALTH["stopped"]):
        _stop_latest(clause, event, claim.who, ledger)


def _stop_latest(clause: Clause, event: Event, who: str, ledger: Ledger) -> None:
    """Not if two were last spoken of together, since either may be meant."""
    latest = ledger.find(who)[:2]
    if latest and len({entry.said for entry in latest}) == len(latest):
        drug = Substance(str(latest[0].values["name"]), 0, 0)
        record_use(clause, Use(event, who, drug), ledger)
