"""Allergies: stated, shown by a reaction, denied and outgrown."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from uac_git.engines.offline.health.substances import (
    SEPARATORS,
    Substance,
    after_nouns,
    allergens_in,
    drugs_in,
    spelled,
    substance_key,
)
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import HEALTH, WORDS, pattern
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.stance import Claim, denies, patient

_SIGNS = HEALTH["allergic"] | HEALTH["reactions"]
# Each is read against the whole clause.
_MOST_SIGNS = 4


class Finding(NamedTuple):
    claim: Claim
    substance: Substance
    # The clause that names the substance.
    source: Clause
    is_denied: bool = False


def keys(values: Values) -> list[str]:
    return [substance_key(values.get("substance"))]


def recognise(clause: Clause, ledger: Ledger) -> None:
    gone = [one for one in allergens_in(clause) if _is_gone(clause, one)]
    for substance in gone:
        _retire(clause, patient(clause, substance.first), substance, ledger)
    findings = [one for one in reactions_in(clause) if one.substance not in gone]
    # In a list, a reaction may belong to any item.
    is_single = len({finding.substance for finding in findings}) == 1
    reaction = is_single and clause.has(HEALTH["named_reactions"])
    for claim, substance, source, is_denied in findings:
        if is_denied:
            _retire(clause, claim, substance, ledger)
        elif claim.affirmed:
            entry = ledger.latest(claim.who, substance_key(substance.name))
            values = known(substance=substance.name, reaction=reaction and reaction[0])
            ledger.set(entry, claim.who, values, [clause, source])


def _retire(
    clause: Clause, claim: Claim | None, substance: Substance, ledger: Ledger
) -> None:
    if claim and not claim.hedged:
        for entry in ledger.find(claim.who, substance_key(substance.name)):
            ledger.retire(entry, clause)


def _is_gone(clause: Clause, substance: Substance) -> bool:
    """It must be the allergy that went away, and not the rash or an infection."""
    if not clause.has(HEALTH["allergy_tests"]):
        return False
    gone, kin = HEALTH["gone"], HEALTH["allergy_words"]
    if not clause.has(HEALTH["reactions"] | HEALTH["grave"]):
        gone |= HEALTH["faded"]
    if clause.befalls(gone, clause.span(substance.first, substance.after), kin):
        return True
    # "I was allergic to eggs, but I outgrew it."
    sequel = clause.sequel(2) if clause.has(HEALTH["former"]) else ()
    return any(other.befalls(gone, (0, 0), kin) for other in sequel)


def reactions_in(clause: Clause) -> Iterator[Finding]:
    for sign in islice(clause.find(_SIGNS), _MOST_SIGNS):
        index = clause.index(sign.start())
        claim = patient(clause, index)
        is_allergy = sign[0].startswith("allerg")
        if not claim or clause.word(index + 1) in HEALTH["allergy_aids"]:
            continue
        if not is_allergy and clause.holds(HEALTH["treats"], index - 3, index):
            continue
        if not clause.people and clause.holds(WORDS["generalities"], index):
            continue
        unnegated = claim._replace(links=frozenset())
        exception = claim.negated and clause.has(HEALTH["exceptions"], sign.end())
        excepted = _listed(clause, exception) if exception and is_allergy else []
        yield from (Finding(unnegated, one, clause) for one in excepted)
        lead = pattern(HEALTH["allergy_lists"]).match(clause.folded, sign.start())
        found = (lead and _listed(clause, lead)) or _cause(clause, sign)
        first = min([index, *(one.first for one in found)])
        is_denied = is_allergy and _is_denied(clause, first, index)
        if not is_denied and _is_granted(clause, first, index):
            claim = unnegated
        for one in found:
            if one not in excepted:
                yield Finding(claim, one, clause, is_denied)
        if not (found or excepted) and (source := _named_before(clause, claim)):
            yield Finding(claim, drugs_in(source)[-1], source, is_denied)


def _is_denied(clause: Clause, first: int, sign: int) -> bool:
    """Not by one dose without a rash, nor by "no penicillin: allergy"."""
    is_set_off = clause.word(sign - 1) in (",", ":", "-", "(")
    return denies(clause, first) and not (is_set_off or "reaction" in clause.folded)


def _is_granted(clause: Clause, first: int, sign: int) -> bool:
    """No "not" reaches the allergy in "can't take it, allergic" or "my allergy"."""
    is_barred = clause.has(HEALTH["barred"], 0, clause.tokens[sign].start)
    is_far = not clause.holds(WORDS["negations"], sign - 3, sign)
    return bool(is_barred and is_far) or clause.word(first - 1) == "my"


def _listed(clause: Clause, lead: re.Match[str]) -> list[Substance]:
    """After "allergic to", where a word need not be in any table."""
    index = clause.index(lead.end())
    index += clause.word(index) == ":"
    listed = {substance.first: substance for substance in allergens_in(clause)}
    found: list[Substance] = []
    while index < len(clause.tokens):
        while clause.word(index) in HEALTH["allergen_fillers"]:
            index += 1
        after = after_nouns(clause, index)
        # "… and carry an EpiPen" and "…, go figure" are not more items.
        is_lone = after == index + 1 and not clause.word(after).isalpha()
        is_lone &= clause.word(index - 1) in SEPARATORS
        is_item = is_lone if found else 0 < after - index <= 3
        if index in listed:
            found.append(listed[index])
        elif is_item and not clause.holds(HEALTH["not_allergens"], index, after):
            found.append(spelled(clause, index, after))
        else:
            break
        index = after = found[-1].after
        if clause.word(index) == "(":
            closers = (i for i in range(index, index + 12) if clause.word(i) == ")")
            index = after = next(closers, index - 1) + 1
        while clause.word(index) in SEPARATORS:
            index += 1
        if index == after:
            break
    return found


def _cause(clause: Clause, sign: re.Match[str]) -> list[Substance]:
    """As in "a latex allergy", "Keflex gives me hives" and "a rash from Bactrim"."""
    found = allergens_in(clause)
    before = [one for one in found if one.after <= clause.index(sign.start())]
    if before and _is_blamed(clause, before[-1], sign):
        first = len(before) - 1
        while first and before[first].first - before[first - 1].after == 1:
            first -= 1
        return before[first:]
    for one in found[len(before) :][:1]:
        start = clause.tokens[one.first].start
        near = max(one.first - 5, clause.index(sign.end()))
        is_near = clause.holds(HEALTH["caused_by"], near, one.first)
        if is_near and not clause.has(HEALTH["remedies"], sign.end(), start):
            return [one]
    return []


def _is_blamed(clause: Clause, substance: Substance, sign: re.Match[str]) -> bool:
    end = clause.tokens[substance.after - 1].end
    between = clause.folded[end : sign.start()]
    return bool(
        (sign[0].startswith(("allerg", "reaction")) and len(between) < 14)
        or sign[0].startswith("anaph")
        or between.strip() in ("-", "(", ":", "=")
        or clause.has(HEALTH["whenever"])
        or clause.has(HEALTH["causes"], end, sign.start())
        or _is_avoided(clause, substance)
    )


def _named_before(clause: Clause, claim: Claim) -> Clause | None:
    """As in "I can't have codeine. It gives me hives"."""
    source = next((c for c in [clause, *clause.prequel()] if allergens_in(c)), None)
    if not source or not drugs_in(source):
        return None
    if clause.has(HEALTH["refers"]):
        return source
    is_trial = clause.has(HEALTH["grave"]) and source.holds(HEALTH["took"])
    is_blamed = is_trial or _is_avoided(source, drugs_in(source)[-1])
    return source if is_blamed and claim.affirmed and source is not clause else None


def _is_avoided(clause: Clause, drug: Substance) -> bool:
    start = clause.tokens[drug.first].start
    return bool(clause.has(HEALTH["avoids"], start - 30, start))
