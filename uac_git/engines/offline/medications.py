"""Who takes, is prescribed or stops which medicine."""

import re

from uac_git.engines.offline.allergies import reactions_in
from uac_git.engines.offline.clause import Claim, Clause
from uac_git.engines.offline.courses import Event, Use, record_use
from uac_git.engines.offline.ledger import Ledger, Values
from uac_git.engines.offline.lexicon import WORDS, cues, drug_classes
from uac_git.engines.offline.stance import patient
from uac_git.engines.offline.substances import Substance, drugs_in, substance_key

_CUES = cues("medications")
_STOPPED = re.compile(
    r"[^,]{0,24}?\b(?:done|finished|over\b(?! the)|ended|stopped|discontinued|complete"
    r"|cancell?ed|(?:swapped|switched|changed|replaced) (?:to|for|with|by))"
)
_SWITCHES = re.compile(
    r"(?:\A|[, ])(?:to|for|with|by|onto|now|on|start\w*)(?: \w+)? \Z"
)
_ON = re.compile(
    r"(?:\A|[,:] |(?:'m|'s|'re|\b(?:im|am|is|are|be|been|was|were|me|him|her|back|still"
    r"|now|also|currently|already|not|longer|stay\w*|go\w*|put|and|\w+ly)) )on\b"
)
_REPLACES = re.compile(r"\b(?:switch|chang|swapp)ed (?:it|that|them) (?:to|for) \Z")


def keys(values: Values) -> list[str]:
    key = substance_key(values.get("name"))
    return [key, "", *(f"a {kind}" for kind in drug_classes(key))]


def recognise(clause: Clause, ledger: Ledger) -> None:
    found = drugs_in(clause)
    if not found:
        _refer_back(clause, ledger)
        return
    nearby = [clause, *clause.sequel(1)]
    avoided = {one for c in nearby for _, one, at in reactions_in(c) if at is clause}
    event: Event | None = None
    floor = 0
    for drug in found:
        start = clause.tokens[drug.first].start
        lead, floor = clause.folded[floor:start], clause.tokens[drug.after - 1].end
        claim = patient(clause, drug.first)
        if not claim or (lead.endswith("(") and drug is not found[0]):
            continue
        event = _event(clause, drug, claim, lead, event)
        if drug in avoided:
            event = "drops"
        if event == "starts" and _REPLACES.search(lead):
            _stop_latest(clause, "drops", claim.who, ledger)
        if event:
            record_use(clause, Use(event, claim.who, drug), ledger)


def _event(
    clause: Clause, drug: Substance, claim: Claim, lead: str, last: Event | None
) -> Event | None:
    """`lead` is the text since the drug before, whose event was `last`."""
    tail = clause.folded[clause.tokens[drug.after - 1].end :]
    words = set(re.findall(r"[\w']+", lead)[-9:])
    is_owned = bool(clause.mention_at(drug.first - 1)) and "me" not in words
    if claim.hedged:
        return None
    if claim.negated:
        return _denial(clause, claim, lead, tail)
    stop = _CUES["stops_next"].search(lead, max(0, len(lead) - 40))
    if stop and WORDS["stop_fillers"].issuperset(lead[stop.end() :].split()):
        is_plan = words & {"to", "will", "should"} and not words & {
            "told",
            "said",
            "had",
        }
        if stop[0] in ("instead of", "in place of"):
            return "drops"
        return None if is_plan and not clause.dates() else "stops"
    if _STOPPED.match(tail) and not clause.holds("negations", drug.after):
        return "stops"
    if clause.has(_CUES["spoils"]):
        return None
    if last == "stops" and _SWITCHES.search(lead):
        return "starts"
    goes_on = any(map(_is_taken, [clause, *clause.sequel(2)]))
    if words & WORDS["took"] and not (
        words & {"first", "been", "to"} or is_owned or goes_on
    ):
        return "took"
    if re.search(r"\b(?:was|were) (?:on|taking)\b", lead):
        return "took"
    is_everyday = drug.name in WORDS["everyday_drugs"] and not (drug.dose or is_owned)
    is_everyday &= not (last and len(words) <= 4)
    if is_everyday and not words & {"take", "taking", "prescribed", "on", "started"}:
        return None
    if words & WORDS["prescribing"] or re.search(
        r"\b(?:put\w*(?: \w+){1,2}|back) on\b|\bday \w+ (?:of|on)", lead
    ):
        return "starts"
    if (
        words & WORDS["taking"]
        or _ON.search(lead)
        or _CUES["regimen"].search(tail[:40])
    ):
        return "takes"
    if last and len(words) <= 6:
        return last
    if (
        is_owned
        or (re.search(r"\A (?:dose|patient)|[0-9] ?mg", tail[:30]) or drug.dose)
        and not clause.asked
    ):
        return "owns"
    return "takes" if goes_on else None


def _denial(clause: Clause, claim: Claim, lead: str, tail: str) -> Event | None:
    """A dose that was missed, or must not be taken, ends no course."""
    if re.search(r"\b(?:stop|quit|miss|forg|skip|off\b|finish)", lead):
        return None
    is_ended = claim.links & {"longer", "used", "more"} or re.search("any ?more", tail)
    is_never = re.search(
        r"\bnot (?:the )?\Z|\b(?:never|up|not to) (?:start|tak|fill|pick|collect)", lead
    )
    is_flat = not claim.links & WORDS["lapses"] and tail.strip(" .!") in ("", "now")
    return "drops" if is_ended or is_never or is_flat or "after all" in tail else None


def _is_taken(clause: Clause) -> bool:
    """As in "I start it tomorrow" and "first dose tonight"."""
    verb = re.search(
        r"\b(?:(?:tak(?:e|ing)|start\w*|begin|on) (?:it|them|one|two|those|to\w+)"
        r"|first (?:dose|one|pill|tablet)|prescribed (?:it|them))\b",
        clause.folded,
    )
    claim = verb and patient(clause, clause.index(verb.start()))
    return bool(claim and claim.affirmed)


def _refer_back(clause: Clause, ledger: Ledger) -> None:
    """Stop "it": the drug just named or, for "the pills", the latest course."""
    thing = _CUES["any_drug"].search(clause.folded)
    claim = thing and patient(clause, clause.index(thing.start()))
    if not (thing and claim) or claim.hedged:
        return
    lead, tail = clause.folded[: thing.start()], clause.folded[thing.end() :]
    is_long = " " in thing[0]
    if claim.negated:
        is_refused = re.search(r"(?:not|won't|never) (?:\w+ ){0,2}(?:tak|start)", lead)
        event: Event | None = "drops" if is_refused and "yet" not in tail else None
    else:
        stop = _CUES["stops_next"].search(lead, max(0, len(lead) - 24))
        is_over = stop or (is_long and _STOPPED.match(tail))
        event = "stops" if is_over and "until" not in clause.folded else None
    source = next((c for c in clause.prequel() if drugs_in(c)), None)
    if event and source:
        record_use(clause, Use(event, claim.who, drugs_in(source)[-1], source), ledger)
    elif event and is_long:
        _stop_latest(clause, event, claim.who, ledger)


def _stop_latest(clause: Clause, event: Event, who: str, ledger: Ledger) -> None:
    for entry in ledger.find(who, "")[:1]:
        drug = Substance(str(entry.values["name"]), 0, 0)
        record_use(clause, Use(event, who, drug), ledger)
