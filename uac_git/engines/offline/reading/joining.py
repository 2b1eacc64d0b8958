"""Join a message's clauses into passages, leaving out what they only ask."""

import re
from collections.abc import Sequence
from itertools import groupby

from uac_git.engines.language.words import fold
from uac_git.engines.offline.lexicon import WORDS, first_names, pattern
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.passage import Passage

# These bounds keep reading linear.
_CLAUSES = 8
_NEIGHBOURS = 3

_SHORT = dict(pair.split("=") for pair in WORDS["short_forms"])
_SHORT_FORM = re.compile(
    rf"\b(?:{'|'.join(_SHORT)})\b(?<!the sun)(?<!\bi sat)(?!'| down| in\b)", re.I | re.A
)
# A comma shows that "on the 14th 2pm" holds a day, which "on the 3rd floor" does not.
_RUN_ON_DAY = re.compile(
    r"\b(?:on|by|for|is|due|day) the [0-9]{1,2}(?:st|nd|rd|th)(?= \w)(?! (?:of|to|till?"
    r"|until|thr\w+|floor|time|day|week|year|try|jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec))"
)
_GRANTED = re.compile(r"\b(?:for|to|before|at|about) (?=(?:my|our) )")


def read_passages(clauses: Sequence[Clause]) -> list[Passage]:
    passages: list[Passage] = []
    for _, group in groupby(clauses, key=lambda clause: clause.facts[0].span):
        sources = list(group)[:_CLAUSES]
        text = ", ".join(filter(None, map(_stated, sources)))
        if text and (said := sources[0].said):
            text = _spelled_out(text)
            earlier = passages[: -_NEIGHBOURS - 1 : -1]
            is_involved = pattern(WORDS["involving"]).search(fold(text))
            was_own = not earlier or earlier[0].own
            own = bool(is_involved) or _is_own(sources[0], was_own)
            passages.append(Passage(text, sources, said, own, earlier))
            for passage in earlier:
                passage.later.append(passages[-1])
    return passages


def _spelled_out(text: str) -> str:
    text = _SHORT_FORM.sub(lambda short: _SHORT[short[0].lower()], text)
    text = re.sub("(?<=end of )(?:the )?(?=month)", "this ", text)
    text = re.sub(r"(?<=\ba week )on(?= \w+day)", "from", text)
    # Before a time, "4/11" is no fraction.
    text = re.sub(
        r"(?<!on )\b(?=[0-9]{1,2}/[0-9]{1,2},? (?:at |@|[0-9]))(?<!/)", "on ", text
    )
    return _RUN_ON_DAY.sub(r"\g<0>,", text)


def _stated(clause: Clause) -> str:
    # "Why was I charged?" does not doubt that I was.
    if why := re.match(r"(?:why|how come) (?:is|am|was|did|has)? ?", clause.folded):
        return clause.text[why.end() :]
    if not clause.asked:
        return clause.text
    # "What do I wear to my interview on Friday?" takes the interview for granted.
    granted = _GRANTED.search(clause.folded)
    if not granted or clause.has(WORDS["supposing"]):
        return ""
    return clause.text[granted.end() :]


def _is_own(clause: Clause, was_own: bool) -> bool:
    """It is whoever's the sentence opens with, or else whoever's the last one was."""
    for index, token in enumerate(clause.tokens[:6]):
        word = token.word.removesuffix("'s")
        if word in WORDS["first_person"]:
            return True
        is_subject = word != token.word or clause.word(index + 1) in WORDS["finite"]
        is_name = word in first_names() and word not in WORDS["vague"]
        is_other = is_subject and (is_name or word in WORDS["strangers"])
        if is_other or {word, word.removesuffix("s")} & WORDS["relations"]:
            return word in WORDS["pets"] or bool(clause.has(WORDS["enlisting"]))
        if word in WORDS["objects"] or word.endswith(("ing", "ed")):
            break
    return was_own or bool(clause.has(WORDS["speaker"]))
