"""The people that a text mentions, named as records name them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from uac_git.engines.language.words import fold
from uac_git.engines.offline.clauses.wording import Wording
from uac_git.engines.offline.lexicon import (
    TRAVEL,
    WORDS,
    drugs,
    key_of,
    lines_of,
    pattern,
    places,
)
from uac_git.model.schema import OWNER

_USUAL = dict(pair.split("=") for pair in WORDS.nicknames)
_RELATIONS = WORDS.relations.union(_USUAL)
_FIRST_NAMES = frozenset(lines_of("first_names.txt")) - WORDS.not_names
_NOT_NAMES = WORDS.vague | WORDS.clinicians | WORDS.things | TRAVEL.travel
_OWN = WORDS.first_person | {"my", "our"}
_PRONOUNS = _OWN | WORDS.third_person | WORDS.nobody
_MENTION = re.compile(
    r"(?:(?P<owner>my|our|his|her|their|your|\w+'s) "
    rf"(?:(?:{'|'.join(WORDS.relation_modifiers)}|[\w-]+-old|[0-9]+) ){{0,4}})?"
    rf"(?P<relation>{pattern(_RELATIONS).pattern})(?! allerg| aspirin)"
    r"(?:(?P<naming>,(?= \w+,)|(?: is)? (?:named|called)|)"
    r" (?P<name>(?-i:[A-Z][a-z]+)\b)(?<!day))?(?:'s)?|[\w']+",
    re.IGNORECASE,
)
# The subject of "Tavi takes" or "our drummer is", close before some offset.
_STRANGER = re.compile(
    r"(\w+)(?:'s|(?: just| also| still)?"
    rf" (?:{'|'.join(WORDS.third_person_verbs)}))"
    r"(?: (?!and |booked|sorted|paid)[\w'-]+){0,5} ?\Z"
)
# "You are allergic" and "your allergy", but not "can you" or "so you know".
_ADDRESSED = re.compile(
    r"(?<!can |uld |ank )\b(?:(?:you|u|youre|y'?all)\b(?! know)"
    r"(?:(?! (?:i|me|my)\b)(?:[^,:]|,(?= and )))*"
    r"|(?:your|ur) (?!notes|records|info)(?:(?!my )[\w-]+ ){0,3}(?!my\b|i\b)[\w-]*)\Z"
)


class Mention(NamedTuple):
    start: int
    end: int
    # None for "you", "a friend" and the like.
    who: str | None
    owns: bool
    relation: str | None


def find_people(text: str, speaker: str, third: str | None) -> list[Mention]:
    """`third` is whom "he" or "she" means until the text names someone else."""
    people: list[Mention] = []
    for match in _MENTION.finditer(text.replace("’", "'")):
        word, name = fold(match[0]), match[0].removesuffix("'s")
        if (
            not match.lastgroup
            and name.islower()
            and _PRONOUNS.isdisjoint((name, word))
        ):
            continue
        relation = match["relation"] and fold(match["relation"])
        relation = _USUAL.get(relation, relation)
        who, end = None, match.end()
        if relation and fold(match["name"] or "") in drugs():
            who, end = _relative(match, relation, speaker, third), match.end("relation")
        elif relation:
            who = match["name"] or _relative(match, relation, speaker, third)
        elif word in _OWN and name != "US":
            who = speaker
        elif word in WORDS.third_person:
            who = third
        elif _is_first_name(name, match):
            who = name
        elif word.removesuffix("'s") not in WORDS.nobody:
            continue
        owns = word in WORDS.possessives or word.endswith("'s")
        owns &= word not in WORDS.third_person - WORDS.possessives
        people.append(Mention(match.start(), end, who, owns, relation))
        third = last_other(people[-1:], speaker) or third
    return people


def last_other(people: Sequence[Mention], speaker: str) -> str | None:
    """Whom a later "he" or "she" means."""
    return next((m.who for m in reversed(people) if m.who not in (speaker, None)), None)


def subject_of(
    text: Wording, people: list[Mention], offset: int, speaker: str, implied: str | None
) -> str | None:
    """The nearest person before, past "my" in "Leo took my pills" and any doctor."""
    if _ADDRESSED.search(text.folded, 0, offset):
        return None
    named = [m for m in people if m.end <= offset and not _is_aside(text, m, offset)]
    beside = [m for m in named[-1:] if len(text.words(m.end, offset)) < 2]
    likely = beside or [one for one in named if not one.owns]
    one = likely[-1] if likely else next(iter(named), None)
    if one and not (one.owns and one.who == speaker):
        return speaker if text.follows(WORDS.joint, one.start) else one.who
    stranger = _STRANGER.search(text.folded, max(0, offset - 80), offset)
    noun = stranger[1] if stranger else ""
    if stranger and noun.isalpha() and noun not in _NOT_NAMES and noun not in drugs():
        name = text.text[: stranger.end(1)]
        return name if name.istitle() and stranger.start() == 0 else None
    return speaker if one else implied


def _is_aside(text: Wording, one: Mention, offset: int) -> bool:
    """As in "taking the kids to Rome", "for your notes" and "she prescribed"."""
    word = text.folded[one.start : one.end]
    is_doctor = word in WORDS.third_person and text.has(WORDS.treating, one.end, offset)
    is_other = word.startswith(("you", "the")) or one.relation in WORDS.pets
    is_along = text.follows(WORDS.alongside, one.start) and word != "me"
    return is_along or bool((is_other or is_doctor) and not one.who)


def _relative(
    match: re.Match[str], relation: str, speaker: str, third: str | None
) -> str | None:
    is_title = match.start() == 0 or match["relation"].istitle()
    owner = match["owner"] or ("my" if is_title else "")
    owners = {"my": speaker, "our": speaker, "his": third, "her": third}
    whose = owners.get(owner.lower(), owner[:-2] if owner.endswith("'s") else None)
    return relation if whose == OWNER else whose and f"{whose}'s {relation}"


def _is_first_name(name: str, match: re.Match[str]) -> bool:
    """Not in "Dr. Rose" or "San Antonio", nor in "Thanks, Sam!" and "Wow Sam, yes"."""
    if not name.istitle() or name.lower() not in _FIRST_NAMES:
        return False
    lead, rest = match.string[: match.start()].split(), match.string[match.end() :]
    before = key_of(lead[-1]) if lead else ""
    is_addressed = (len(lead) < 2 or "," in before) and rest[:1] in {",", ".", "!", "?"}
    is_place = places().keys() & {key_of(name), key_of(f"{before} {name}")}
    return not (is_addressed or is_place or before in WORDS.not_before_names)
