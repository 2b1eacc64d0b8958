"""Allergies: stated, repeated and denied."""

import re
from collections.abc import Iterator
from functools import partial

from uac_git.engines.offline.clause import Claim, Clause
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import WORDS
from uac_git.engines.offline.substances import (
    SEPARATORS,
    Substance,
    drug_referred_to,
    is_noun,
    listed_drug,
    read_list,
    spelled,
    substance_key,
)

_CUE = re.compile(r"allerg|anaphyla|reacti|hives|rash")

_ALLERGIC_TO = re.compile(
    r"\b(?:(?:allergic|allergy|allergies|anaphylactic) to"
    r"|(?:allergic|anaphylactic|bad|severe) reactions? (?:to|from)"
    r"|(?:(?:break|breaks|broke) out in )?(?:anaphylaxis|hives|a rash)"
    r" (?:from|after taking)|allergies(?: include| are|(?=:))|allergy(?=:))\b:?"
)
_ALLERGIC_TO_IT = re.compile(r"\ballergic(?: to (?:it|that|them))?[.!]*\Z")
_NOUN = re.compile(r"\ballerg(?:y|ies)\b(?! (?:to|test|shot|season|med|pill))")
_GIVES = re.compile(
    r"\b(?:gives?|gave) (\w+) (?:a |an )?(?:\w+ )?(?:hives|rash|anaphylaxis)"
)
_GONE = re.compile(
    r"\b(?:outgr[eo]wn|outgrew|gr[eo]wn? out of|ruled out|is gone|went away|has gone"
    r"|misdiagnos|(?:was|is) (?:a mistake|wrong)|not anymore"
    r"|was allergic to \w+ (?:as a|when i was))"
)
_NOT_GONE = re.compile(r"(?:n't|\bnot|\bnever|\bhop\w+|\bwish)\b(?! anymore)")

_HAVING = frozenset({"have", "has", "got", "developed", "diagnosed", "with"})

_Finding = tuple[Claim | None, list[Substance]]


def keys(values: Values) -> list[str]:
    return [substance_key(values.get("substance"))]


def recognise(clause: Clause, ledger: Ledger) -> None:
    findings = [*_allergic_to(clause), *_has_allergy(clause), *_reacts(clause)]
    for claim, substances in findings:
        if claim is None or claim.hedged:
            continue
        reaction = _reaction(clause) if len(substances) == 1 else None
        for substance in substances:
            entry = next(
                iter(ledger.find(claim.who, substance_key(substance.name))), None
            )
            if not (claim.negated or _is_over(clause)):
                values = known(substance=substance.name, reaction=reaction)
                ledger.set(entry, claim.who, values, [clause, *substance.named_in])
            elif entry and _denies(clause, claim):
                ledger.retire(entry, clause)


def _allergic_to(clause: Clause) -> Iterator[_Finding]:
    for cue in clause.find(_ALLERGIC_TO):
        found = read_list(clause, clause.index(cue.end()), partial(_allergen, clause))
        yield clause.claim(cue.start()), list(found)
    for cue in clause.find(_ALLERGIC_TO_IT):
        yield clause.claim(cue.start()), drug_referred_to(clause)


def _has_allergy(clause: Clause) -> Iterator[_Finding]:
    """As in "I have a latex allergy" and "Mia's peanut and egg allergies"."""
    for cue in clause.find(_NOUN):
        noun = clause.index(cue.start())
        for first in range(max(0, noun - 8), noun):
            found = list(read_list(clause, first, partial(_listed_allergen, clause)))
            if found and found[-1].after == noun:
                yield _holder(clause, found[0].first), found
                break


def _holder(clause: Clause, index: int) -> Claim | None:
    claim = clause.claim(clause.tokens[index].start)
    owner = clause.mention_at(index - 1)
    # "A peanut allergy can be fatal" is about nobody.
    return claim if claim and (owner or claim.links & _HAVING) else None


def _reacts(clause: Clause) -> Iterator[_Finding]:
    """As in "Penicillin gives me hives"."""
    for cue in clause.find(_GIVES):
        verb = clause.index(cue.start())
        cause = _listed_allergen(clause, 0, True)
        person = clause.mention_at(verb + 1)
        is_direct = cause and cause.after == verb and clause.is_stated(verb)
        if cause and is_direct and person and person.who:
            yield Claim(person.who), [cause]


def _listed_allergen(clause: Clause, index: int, is_first: bool) -> Substance | None:
    last = index + (clause.word(index) in WORDS["allergen_modifiers"])
    for after in (last + 1, index + 1):
        if clause.word(after - 1) in WORDS["allergens"]:
            return spelled(clause, index, after)
    return listed_drug(clause, index)


def _allergen(clause: Clause, index: int, is_first: bool) -> Substance | None:
    while clause.word(index) in WORDS["allergen_fillers"]:
        index += 1
    after = index
    while is_noun(clause, after):
        after += 1
    listed = _listed_allergen(clause, index, is_first)
    if listed and (listed_drug(clause, index) or after > index + 2):
        return listed
    words = {clause.word(i) for i in range(index, after)}
    if not 0 < after - index <= 3 or words & WORDS["not_allergens"]:
        return None
    # "… and carry an EpiPen" and "…, go figure" are not more items.
    following = clause.word(after)
    is_closed = following in SEPARATORS or not following.isalpha()
    if listed:
        is_item = is_closed or listed.after == after
    else:
        is_aside = clause.word(index - 1) == "," and following not in SEPARATORS
        is_item = is_closed and after == index + 1 and not is_aside
    return spelled(clause, index, after) if is_first or is_item else None


def _is_over(clause: Clause) -> bool:
    """Does it, or a next clause that names no other allergy, say that it is gone?"""
    ending = [c for c in clause.sequel(1) if not c.has(_CUE)]
    return any(c.has(_GONE) and not c.has(_NOT_GONE) for c in [clause, *ending])


def _denies(clause: Clause, claim: Claim) -> bool:
    """One dose without a rash does not disprove an allergy."""
    is_about_allergy = "allerg" in clause.folded and "reaction" not in clause.folded
    is_qualified = claim.links & {"tested", "confirmed", "very", "severely", "that"}
    return is_about_allergy and not is_qualified and not clause.asked


def _reaction(clause: Clause) -> str | None:
    words = (token.word for token in clause.tokens)
    return next((word for word in words if word in WORDS["reactions"]), None)
