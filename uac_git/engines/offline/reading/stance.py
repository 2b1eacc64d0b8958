"""Whom a known name in a clause is about, and whether it is asserted.

A drug, an illness or a place is evidence in itself, so it is enough that nothing speaks
against it. Ending a record takes more: see `Wording`.
"""

from typing import NamedTuple

from uac_git.engines.offline.lexicon import (
    HEALTH,
    TRAVEL,
    WORDS,
    Token,
    conditions,
    drugs,
    key_of,
    places,
)
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.people import Mention

# How many tokens a "not" or a "maybe" reaches over.
_REACH = 8
_NOT_NAMES = TRAVEL["travel"].union(
    *(WORDS[kind] for kind in ("things", "clinicians", "stops", "links"))
)


class Claim(NamedTuple):
    who: str
    # The words that lead up to the name.
    links: frozenset[str]
    hedged: bool

    @property
    def negated(self) -> bool:
        return bool(self.links & WORDS["negations"]) or "used" in self.links

    @property
    def affirmed(self) -> bool:
        return not (self.negated or self.hedged)


def denies(clause: Clause, index: int) -> bool:
    """Is the "not" about the token itself? It is not in "I don't look pregnant"."""
    index -= 1
    while clause.word(index) in WORDS["denial_links"]:
        index -= 1
    is_negated = clause.word(index) in WORDS["negations"] | {"used"}
    return is_negated and clause.is_fact(clause.tokens[index].start)


def stance(clause: Clause, index: int, who: str | None = None) -> Claim | None:
    """`who` is whom it is about if the clause names nobody."""
    if not _is_asserted(clause, index):
        return None
    mention = _subject(clause, index)
    if mention and not (mention.possessive and mention.who == clause.speaker):
        is_joint = any(
            (clause.word(at), clause.word(at + 1)) == ("me", "and")
            for at in range(mention.first - 4, mention.first)
        )
        who = clause.speaker if is_joint else mention.who
    elif stranger := _stranger(clause, index):
        is_name = stranger.text.istitle() and stranger.start == 0
        who = stranger.text.removesuffix("'s") if is_name else None
    else:
        who = clause.speaker if mention else who or clause.implied
    words = [token.word for token in clause.tokens[:index]]
    first = max((i for i, word in enumerate(words) if word in ",:("), default=0)
    near = words[max(first, index - _REACH) :]
    is_told = bool(mention and clause.word(mention.first) in ("me", "us"))
    hedges = WORDS["maybes"] - ({"wants", "wanted"} if is_told else set())
    if clause.word(1) in ("you", "u"):
        hedges -= {clause.word(0)}  # "Could you" is only polite.
    hedged = not hedges.isdisjoint(words[first:])
    scope = max((i for i, w in enumerate(near) if w in WORDS["new_scopes"]), default=0)
    return Claim(who, frozenset(near[scope:]), hedged) if who else None


def patient(clause: Clause, index: int) -> Claim | None:
    """Also reads "amoxicillin for my son", and "Leo is ill. Doctor gave Keflex"."""
    earlier = next((c for c in clause.prequel(2) if c.people), None)
    others = [m.who for m in earlier.people] if earlier else []
    is_theirs = others and clause.speaker not in others
    claim = stance(clause, index, others[0] if is_theirs else None)
    for mention in clause.people:
        is_for = mention.first > index and clause.word(mention.first - 1) == "for"
        if claim and is_for and clause.word(mention.first) != "us":
            return claim._replace(who=mention.who) if mention.who else None
    is_for_pet = clause.holds(HEALTH["vets"], 0, index)
    return None if claim and claim.who == clause.speaker and is_for_pet else claim


def _is_asserted(clause: Clause, index: int) -> bool:
    """Even a question takes "my trip" and "now that I'm on warfarin" for granted."""
    words = [token.word for token in clause.tokens]
    offset = clause.tokens[index].start if index < len(words) else None
    is_supposed = clause.supposed or clause.has(WORDS["supposing"], 0, offset)
    if is_supposed or clause.holds(WORDS["fictions"], 0, index):
        return False
    if not clause.asked:
        return True
    is_lead_in = words[0] not in WORDS["question_openers"] and "," in words[index:]
    near = set(words[max(0, index - 4) : index])
    is_mine = "my" in words[max(0, index - 2) : index]
    return is_lead_in or is_mine or bool(near & {"i'm", "im", "i've", "we're"})


def _subject(clause: Clause, index: int) -> Mention | None:
    """The nearest person before, past "my" in "Leo took my pills" and any doctor."""
    is_mine = clause.holds(frozenset({"my", "our"}), index - 2, index)
    is_item = clause.word(index - 3) in (",", ":", "then")
    if is_mine and is_item and clause.word(index - 2) in HEALTH["chores"]:
        return clause.mention_at(index - 1)
    named = [
        mention
        for mention in clause.people
        if mention.last < index
        if mention.who or not _is_clinician(clause, mention, index)
        if not _is_alongside(clause, mention, index)
        # Whoever is told is not whom it is about: "for your notes: latex allergy".
        if not clause.word(mention.first).startswith("you")
        or not (is_mine or clause.holds(frozenset(",:"), mention.last, index))
    ]
    if named and named[-1].last >= index - 2 and named[-1].who != clause.speaker:
        return named[-1]
    subjects = [mention for mention in named if not mention.possessive]
    return subjects[-1] if subjects else next(iter(named), None)


def _is_clinician(clause: Clause, mention: Mention, index: int) -> bool:
    """An unknown "she" is the doctor in "she prescribed", and not in "she takes"."""
    word = clause.word(mention.first)
    verbs = HEALTH["prescribing"] | HEALTH["advising"]
    treats = clause.holds(verbs, mention.last, index)
    return word in WORDS["pronouns"] and (treats or word.startswith("they"))


def _is_alongside(clause: Clause, mention: Mention, index: int) -> bool:
    """As in "taking the kids to Rome" and "I took my wife's tramadol"."""
    at = mention.first - 1 - (clause.word(mention.first - 1) in ("the", "of"))
    if mention.possessive and mention.last == index - 1:
        return clause.holds(HEALTH["borrowing"], 0, at + 1)
    return clause.word(at) in WORDS["alongside"]


def _stranger(clause: Clause, index: int) -> Token | None:
    """The unknown subject of "Tavi takes" or "our drummer is", not of "flight is"."""
    verbs = WORDS["third_person_verbs"]
    is_drug = key_of(clause.word(index)) in drugs()
    if is_drug and clause.follows(HEALTH["starting"], clause.tokens[index].start):
        verbs |= HEALTH["starting"]
    for at in range(index, max(index - 6, -1), -1):
        word = clause.word(at)
        if word in (",", "and", ":") and at < index:
            break
        is_contracted = word.endswith("'s") and at < index
        if is_contracted or word in verbs:
            at -= not is_contracted
            at -= clause.word(at) in ("just", "also", "still")
            noun = key_of(clause.word(at).removesuffix("'s"))
            tables = (_NOT_NAMES, drugs(), places(), conditions())
            is_known = any(noun in table for table in tables) or not noun.isalpha()
            is_known |= noun.endswith("ly") and len(noun) > 5
            return None if is_known or clause.is_date(at) else clause.tokens[at]
    return None
