"""Whether a place in a text speaks of the past or of the future."""

import re
from functools import lru_cache
from typing import Literal

from uac_git.engines.language.words import GRAMMAR, WORD, word_before

Tense = Literal["past", "present", "future"]

_REACH = 160
_SENTENCE_END = re.compile(r"[.!?;] (?![0-9])")
_ARRANGED = re.compile(r"\b(?:moved|changed|shifted|switched|set|cancell?ed)\b")


def tense_at(folded: str, offset: int) -> Tense:
    """That of the nearest verb before the offset or, failing that, after it."""
    before = _SENTENCE_END.split(folded[max(0, offset - _REACH) : offset])[-1]
    after = _SENTENCE_END.split(folded[offset : offset + _REACH])[0]
    preposition = word_before(folded, offset)
    if preposition == "since":
        return "past"
    if preposition in ("to", "for", "from") and _ARRANGED.search(before):
        return "future"
    words = [*reversed(WORD.findall(before)), *WORD.findall(after)]
    return next(filter(None, map(tense_of, words)), "present")


@lru_cache(maxsize=4096)
def tense_of(word: str) -> Tense | None:
    if word in GRAMMAR["future"]:
        return "future"
    if word in GRAMMAR["present"]:
        return "present"
    is_regular = word.endswith("ed") and word not in GRAMMAR["not_past"]
    return "past" if is_regular or word in GRAMMAR["past"] else None
