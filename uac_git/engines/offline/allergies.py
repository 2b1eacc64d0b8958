"""Allergies: stated, shown by a reaction, repeated and denied."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from uac_git.engines.offline.clause import Claim, Clause
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import WORDS, cues
from uac_git.engines.offline.stance import patient
from uac_git.engines.offline.substances import (
    SEPARATORS,
    Substance,
    after_nouns,
    drugs_in,
    spelled,
    substance_key,
)

_CUES = cues("allergies")
_CUE = re.compile(
    r"\b(?:allerg(?:ic|y|ies)\b(?! (?:test|shot|season|med|pill|tablet|relief))"
    rf"|(?:react(?:ed|s|ions?)?|{'|'.join(WORDS.in_order('reactions'))})\b"
    r"|(?:throat|airway) (?:\w+ )?clos|(?:can't|couldn't) breathe"
    r"|(?:br\w+|c[ao]mes?) out (?:in|head|all|from)|(?:bl\w+|puff\w+) up)"
)
# Each is read against the whole clause.
_MOST_CUES = 4
_LISTS = re.compile(r"allerg\w+(?: (?:reactions? )?to| include| are|:)|anaphylactic to")
# The illness that a drug treats is no reaction to it.
_TREATED = re.compile(
    r"\b(?:for|treat|helps?(?: with)?|against|stops?)(?: \w+){0,2} \Z"
)
_CAUSED_BY = re.compile(r"\b(?:to|from|after|when|whenever|time|by)\b(?! (?:the )?doc)")
_AVOIDS = re.compile(
    r"(?:n't|cant|cannot|never|not) (?:\w+ ){0,2}(?:have|take|give)|\bno "
)
_REFERS = re.compile(
    r"allerg(?:ic|y)(?: to (?:it|that|them)\b|\W*\Z)|\b(?:it|they) (?:g[ai]ve|ma[kd]e)"
    r"|(?:reaction|reacted) to (?:it|them)|\b(?:it's|its|was|as) an? (?:\w+ )?allerg"
)
_NOT_GONE = re.compile(r"(?:n't|\bnot|\bnever|\bhop\w+|\bwish)\b(?! any| allerg)")


def keys(values: Values) -> list[str]:
    return [substance_key(values.get("substance")), ""]


def recognise(clause: Clause, ledger: Ledger) -> None:
    findings = list(reactions_in(clause))
    for claim, substance, source in findings:
        entry = next(iter(ledger.find(claim.who, substance_key(substance.name))), None)
        is_over = any(map(_is_gone, [clause, *_afterthought(clause)]))
        if not (claim.negated or claim.hedged or is_over):
            # In a list, a reaction may belong to any item.
            words = (
                [t.word for t in clause.tokens]
                if len({f[1] for f in findings}) == 1
                else []
            )
            reaction = next((w for w in words if w in WORDS["named_reactions"]), None)
            values = known(substance=substance.name, reaction=reaction)
            ledger.set(entry, claim.who, values, [clause, source])
        elif entry and (is_over or _denies(clause, claim)) and not clause.asked:
            ledger.retire(entry, clause)
    if not findings:
        _retire_only(clause, ledger)
    if _is_gone(clause) and re.search("allerg|challenge|test", clause.folded):
        # "Passed the amoxicillin challenge" names the drug and no reaction.
        for drug in drugs_in(clause) if not clause.has(_CUE) else []:
            taker = patient(clause, drug.first)
            if taker and not taker.hedged:
                for entry in ledger.find(taker.who, substance_key(drug.name)):
                    ledger.retire(entry, clause)


def _retire_only(clause: Clause, ledger: Ledger) -> None:
    """A bare "I was never allergic" can only mean the one allergy on record."""
    cue = re.search(r"(?:not|never|n't) (?:\w+ )?allergic(?! to (?!it))", clause.folded)
    claim = cue and patient(clause, clause.index(cue.end()) - 1)
    if claim and not claim.hedged and len(held := ledger.find(claim.who, "")) == 1:
        ledger.retire(held[0], clause)


def reactions_in(clause: Clause) -> Iterator[tuple[Claim, Substance, Clause]]:
    """Who reacts to what, and the clause that names it."""
    for cue in islice(clause.find(_CUE), _MOST_CUES):
        index = clause.index(cue.start())
        claim = patient(clause, index)
        if claim and re.search(r"\bcan(?:'?t|not)\b", clause.folded[: cue.start()]):
            # The "not" of "can't take it, allergic" is not about the allergy.
            is_denied = clause.holds("negations", index - 3, index)
            claim = claim if is_denied else claim._replace(links=frozenset())
        if not claim or (cue[0] != "allergy" and _is_treated(clause, cue.start())):
            continue
        found = _listed(clause, cue) or _cause(clause, cue)
        is_general = not clause.people and clause.holds("generalities", index)
        if not is_general or _is_gone(clause):
            yield from ((claim, substance, clause) for substance in found)
        if not found and (source := _named_before(clause, claim)):
            yield claim, drugs_in(source)[-1], source


def _is_treated(clause: Clause, offset: int) -> bool:
    return bool(_TREATED.search(clause.folded, max(0, offset - 40), offset))


def _listed(clause: Clause, cue: re.Match[str]) -> list[Substance]:
    """After "allergic to", where a word need not be in any table."""
    lead = _LISTS.match(clause.folded, cue.start())
    index = clause.index(lead.end()) if lead else len(clause.tokens)
    index += clause.word(index) == ":"
    listed = {substance.first: substance for substance in _substances(clause)}
    found: list[Substance] = []
    while index < len(clause.tokens):
        while clause.word(index) in WORDS["allergen_fillers"]:
            index += 1
        after = after_nouns(clause, index)
        # "… and carry an EpiPen" and "…, go figure" are not more items.
        is_lone = after == index + 1 and not clause.word(after).isalpha()
        is_lone &= clause.word(index - 1) in SEPARATORS
        is_item = is_lone if found else 0 < after - index <= 3
        if index in listed:
            found.append(listed[index])
        elif is_item and not clause.holds("not_allergens", index, after):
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


def _cause(clause: Clause, cue: re.Match[str]) -> list[Substance]:
    """As in "a latex allergy", "Keflex gives me hives" and "a rash from Bactrim"."""
    index, found = clause.index(cue.start()), _substances(clause)
    before = [one for one in found if one.after <= index]
    if before:
        between = clause.folded[clause.tokens[before[-1].after - 1].end : cue.start()]
        is_named = cue[0].startswith(("allerg", "reaction")) and len(between) < 14
        is_named |= bool(re.search(r"\b(?:time|when\w*) i (?:ha|t[ao])", clause.folded))
        is_named |= bool(re.fullmatch(r" ?[-(:=] ?", between)) or cue[0].startswith(
            "anaph"
        )
        is_named |= bool(re.search(r"don'?t (?:mix|agree|get)|doesn'?t agree", between))
        if (
            is_named
            or _CUES["causes"].search(between)
            or _is_avoided(clause, before[-1])
        ):
            first = len(before) - 1
            while first and before[first].first - before[first - 1].after == 1:
                first -= 1
            return before[first:]
    for one in found[len(before) :][:1]:
        between = clause.folded[cue.end() : clause.tokens[one.first].start]
        is_remedy = re.search(r"\b(?:so|gave|prescri\w+|switched|told|went)\b", between)
        if _CAUSED_BY.search(" ".join(between.split()[-5:])) and not is_remedy:
            return [one]
    return []


def _named_before(clause: Clause, claim: Claim) -> Clause | None:
    """As in "I can't have codeine. It gives me hives"."""
    source = next((c for c in [clause, *clause.prequel()] if drugs_in(c)), None)
    if not source or (source is clause and not clause.has(_REFERS)):
        return None
    is_grave = re.search(r"anaphyla|throat|reaction|(?:broke|came) out", clause.folded)
    is_trial = is_grave and source.holds("took") and claim.affirmed
    is_avoided = claim.affirmed and _is_avoided(source, drugs_in(source)[-1])
    return source if clause.has(_REFERS) or is_trial or is_avoided else None


def _is_avoided(clause: Clause, drug: Substance) -> bool:
    start = clause.tokens[drug.first].start
    return bool(_AVOIDS.search(clause.folded, max(0, start - 30), start))


# Every clause nearby asks again.
@lru_cache(maxsize=16)
def _substances(clause: Clause) -> list[Substance]:
    found = list(drugs_in(clause))
    for index in range(clause.index(clause.quoted_from), len(clause.tokens)):
        is_new = not any(one.first <= index < one.after for one in found)
        if is_new and clause.word(index) in WORDS["allergen_modifiers"]:
            size = 1 + clause.holds("allergens", index + 1, index + 2)
        else:
            size = 1
        if is_new and clause.word(index + size - 1) in WORDS["allergens"]:
            found.append(spelled(clause, index, index + size))
    return sorted(found, key=lambda one: one.first)


def _afterthought(clause: Clause) -> list[Clause]:
    return [c for c in clause.sequel(2) if not _substances(c)]


def _is_gone(clause: Clause) -> bool:
    return clause.has(_CUES["gone"]) and not clause.has(_NOT_GONE) and not clause.asked


def _denies(clause: Clause, claim: Claim) -> bool:
    """One dose without a rash does not disprove an allergy."""
    is_about_allergy = "allerg" in clause.folded and "reaction" not in clause.folded
    is_qualified = claim.links & {"confirmed", "very", "severely", "sure", "outgrown"}
    return is_about_allergy and claim.negated and not (is_qualified or claim.hedged)
