"""Who takes, is prescribed or stops which medicine."""

import re
from collections.abc import Iterator

from uac_git.engines.language.words import word_before
from uac_git.engines.offline.clause import Claim, Clause
from uac_git.engines.offline.courses import Event, Use, record_use
from uac_git.engines.offline.ledger import Ledger, Values
from uac_git.engines.offline.lexicon import WORDS
from uac_git.engines.offline.substances import (
    Substance,
    drug_at,
    drug_referred_to,
    drugs_from,
    substance_key,
)

_VERBS = re.compile(
    r"\b(?:(?P<stops>stopp(?:ed|ing)|quit|finish(?:ed|ing)|completed|discontinued"
    r"|(?:came|come|coming|went|weaned) off|off|done with|(?:switched|changed) from)"
    r"|(?P<starts>start(?:ed|ing|s)?|beg[ai]n|prescribed|put on|given|restarted|resumed"
    r"|back on|switched to|prescription for|picked up (?=.{0,40}prescription))"
    r"|(?P<took>took(?! my \w+ t)|(?:was|were) (?:on|taking))"
    r"|(?P<takes>tak(?:e|es|ing)|on|us(?:e|es|ing)|inject|refilled|took"
    r"|(?:medications?|meds)(?: are| include|(?=:))))\b:?"
)
_ORDERS = re.compile(
    r"\b(?:prescribed|gave|put|started|has|switched|changed|took|taken|wrote)\b"
)
_IT = re.compile(r" (?:taking )?(?:it|them)\b")
_OWNED = re.compile(r"\b(?:my|his|her) ")
_SPOILS = re.compile(
    r"\b(?:allerg|old\b|leftover|expired|levels?\b|low\b|stop|quit|off\b)"
)


def keys(values: Values) -> list[str]:
    return [substance_key(values.get("name"))]


def recognise(clause: Clause, ledger: Ledger) -> None:
    uses: dict[int, Use] = {}
    for use in (*_ordered(clause), *_taken(clause), *_owned(clause)):
        uses.setdefault(use.drug.first, use)
    for use in uses.values():
        record_use(clause, use, ledger)


def _taken(clause: Clause) -> Iterator[Use]:
    """The patient is the subject: "I take", "Mia was prescribed", "I came off"."""
    for verb in clause.find(_VERBS):
        found = drugs_from(clause, clause.index(verb.end()), "prescri" in verb[0])
        if verb["stops"] and _IT.match(clause.folded, verb.end()):
            found = drug_referred_to(clause)
        if verb[0].startswith("us"):
            found = [drug for drug in found if drug.name not in WORDS["everyday_drugs"]]
        claim = clause.claim(verb.start()) if found else None
        if not claim or not (event := _event(clause, verb, claim, found[-1])):
            continue
        yield from (Use(event, claim.who, d, verb.start()) for d in found)
        if verb[0].endswith("from"):
            yield from _replacement(clause, claim.who, found[-1], verb.start())


def _event(
    clause: Clause, verb: re.Match[str], claim: Claim, drug: Substance
) -> Event | None:
    is_passive = claim.links & {"was", "were", "been", "got", "am", "is"} or (
        word_before(clause.folded, verb.start()).endswith(("'m", "'s"))
    )
    if claim.hedged or (verb[0] in ("prescribed", "given") and not is_passive):
        return None
    if claim.negated:
        # A dose that was missed, or must not be taken, ends no course.
        is_lapse = claim.links & {
            "didn't",
            "did",
            "can't",
            "cannot",
            "haven't",
            "never",
        }
        is_ended = claim.links & {"longer", "used"} or "anymore" in clause.folded
        is_denied = not is_lapse and clause.word(drug.after) in ("", ".", "!", "now")
        return "stops" if verb["takes"] and (is_ended or is_denied) else None
    if verb["stops"] and claim.links & {"to", "will"} and not clause.dates():
        return None
    events: tuple[Event, ...] = ("stops", "starts", "took", "takes")
    return next(event for event in events if verb[event])


def _ordered(clause: Clause) -> Iterator[Use]:
    """A clinician is the subject: "she put me on", "the doctor prescribed"."""
    for verb in clause.find(_ORDERS):
        index = clause.index(verb.start())
        before = clause.words_before(index)
        if not clause.is_stated(index) or before & (
            WORDS["doubts"] | WORDS["negations"]
        ):
            continue
        prescribes = verb[0] == "prescribed"
        patient = clause.mention_at(index + 1)
        if patient and not (patient.possessive and clause.word(index + 1) != "her"):
            who, index = patient.who, patient.last + 1
        elif prescribes:
            who, index = _unnamed_patient(clause, index), index + 1
        else:
            continue
        particle = clause.word(index)
        is_medical = prescribes or before & WORDS["clinicians"]
        if not who or not (particle in ("on", "off", "to", "from") or is_medical):
            continue
        index += particle in ("off", "to", "from")
        found = drugs_from(clause, index, prescribes)
        event: Event = "stops" if particle in ("off", "from") else "starts"
        yield from (Use(event, who, drug, verb.start()) for drug in found)
        if found and particle == "from":
            yield from _replacement(clause, who, found[-1], verb.start())


def _unnamed_patient(clause: Clause, verb: int) -> str | None:
    for mention in clause.people:
        if mention.first > verb and clause.word(mention.first - 1) in ("for", "to"):
            return mention.who
    owners = [mention for mention in clause.people if mention.last < verb]
    if clause.word(verb - 1) in ("was", "been", "got") or "vet" in clause.words_before(
        verb
    ):
        return None
    if not clause.words_before(verb) & (WORDS["clinicians"] | {"he", "she"}):
        return None if verb else clause.speaker
    if owners and owners[-1].possessive:
        return owners[-1].who
    return clause.third or clause.speaker


def _replacement(clause: Clause, who: str, old: Substance, verb: int) -> Iterator[Use]:
    if clause.word(old.after) == "to":
        for drug in drugs_from(clause, old.after + 1, False):
            yield Use("starts", who, drug, verb)


def _owned(clause: Clause) -> Iterator[Use]:
    """Even a question takes "my warfarin" for granted."""
    for cue in clause.find(_OWNED):
        index = clause.index(cue.start())
        drug, owner = drug_at(clause, index + 1, False), clause.mention_at(index)
        if not (drug and owner and owner.who) or clause.has(_SPOILS):
            continue
        if drug.name in WORDS["everyday_drugs"] and not drug.dose:
            continue
        unreal = WORDS["suppositions"] | WORDS["negations"]
        if not (clause.supposed or clause.words_before(index) & unreal):
            yield Use("owns", owner.who, drug, cue.start())
