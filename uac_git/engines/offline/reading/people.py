"""The people that a clause mentions, named as records name them."""

from collections.abc import Sequence
from typing import NamedTuple

from uac_git.engines.offline.lexicon import WORDS, Token, drugs, first_names, places
from uac_git.model.schema import OWNER

_USUAL_RELATION = dict(pair.split("=") for pair in WORDS["nicknames"])


class Mention(NamedTuple):
    """Tokens `first` to `last`. `who` is None for "you", "a friend" and the like."""

    first: int
    last: int
    who: str | None
    possessive: bool


def find_people(
    tokens: Sequence[Token], speaker: str, earlier: str | None
) -> list[Mention]:
    """`earlier` is whom "he" or "she" means until the tokens name someone else."""
    mentions: list[Mention] = []
    for index, token in enumerate(tokens):
        word = token.word.removesuffix("'s")
        owns = word != token.word
        previous = mentions[-1] if mentions else None
        if token.word in WORDS["first_person"] and token.text != "US":
            mentions.append(Mention(index, index, speaker, False))
        elif word in ("my", "our"):
            mentions.append(Mention(index, index, speaker, True))
        elif token.word in WORDS["third_person"]:
            mentions.append(Mention(index, index, earlier, word in ("his", "her")))
        elif token.word in WORDS["nobody"] or word in WORDS["nobody"]:
            mentions.append(Mention(index, index, None, word in ("your", "their")))
        elif word in WORDS["relations"]:
            if previous and _owns_next(previous, tokens, index):
                mentions.pop()
                who = _relation(previous.who, word)
                mentions.append(Mention(previous.first, index, who, owns))
            elif index == 0 or could_be_name(token):
                mentions.append(Mention(index, index, _relation(speaker, word), owns))
            else:
                mentions.append(Mention(index, index, None, owns))
        elif previous and _names_relation(previous, tokens, index):
            mentions[-1] = Mention(previous.first, index, _name(token), owns)
        elif _is_first_name(token) and not _is_addressed(tokens, index):
            if index and tokens[index - 1].word in ("dr", "doctor", "."):
                continue
            mentions.append(Mention(index, index, _name(token), owns))
        if mentions and mentions[-1].who not in (speaker, None):
            earlier = mentions[-1].who
    return mentions


def last_other(people: Sequence[Mention], speaker: str) -> str | None:
    """Whom a later "he" or "she" means."""
    return next((m.who for m in reversed(people) if m.who not in (speaker, None)), None)


def could_be_name(token: Token) -> bool:
    word = token.word.removesuffix("'s")
    return (
        token.text[0].isupper()
        and token.text[1:2].islower()
        and not any(word in WORDS[kind] for kind in ("stops", "links", "clinicians"))
        and not word.endswith("day")
    )


def _is_first_name(token: Token) -> bool:
    word = token.word.removesuffix("'s")
    return could_be_name(token) and word in first_names() and word not in places()


def _is_addressed(tokens: Sequence[Token], index: int) -> bool:
    """As in "Thanks, Sam!" and "Wow Sam, that's big"."""
    is_set_off = index < 2 or tokens[index - 1].word == ","
    return is_set_off and any(t.word in ",.!?" for t in tokens[index + 1 : index + 2])


def _name(token: Token) -> str:
    return token.text[: len(token.word.removesuffix("'s"))]


def usual_relation(word: str) -> str:
    return _USUAL_RELATION.get(word, word)


def _relation(owner: str | None, word: str) -> str | None:
    relation = usual_relation(word)
    if owner is None:
        return None
    return relation if owner == OWNER else f"{owner}'s {relation}"


def _owns_next(owner: Mention, tokens: Sequence[Token], index: int) -> bool:
    return owner.possessive and all(
        token.word in WORDS["relation_modifiers"]
        or token.word.isdigit()
        or token.word.endswith("-old")
        for token in tokens[owner.last + 1 : index]
    )


def _names_relation(mention: Mention, tokens: Sequence[Token], index: int) -> bool:
    """As in "my daughter Mia" and "my daughter, Mia, is"."""
    if tokens[mention.last].word not in WORDS["relations"] or index > mention.last + 2:
        return False
    around = [token.word for token in tokens[index - 1 : index + 2 : 2]]
    is_apposed = index == mention.last + 1 or around == [",", ","]
    is_drug = tokens[index].word in drugs()
    return is_apposed and could_be_name(tokens[index]) and not is_drug
