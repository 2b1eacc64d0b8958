"""Whether some words say that a thing has happened, and to what."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice, takewhile

from uac_git.engines.language.amounts import Amount
from uac_git.engines.language.clock import Clock
from uac_git.engines.language.dates import DateSpan
from uac_git.engines.language.words import fold
from uac_git.engines.offline.lexicon import WORDS, Cue, pattern

_STRETCH_START = re.compile(r".*(?:[,;:] | (?:and|but|so) )")
_STRETCH_END = re.compile(r"[,;:.!?(]| - | (?:and|but|so|because|since|as) |\Z")
_WORD = re.compile(r"[^\W_][\w']*")
# How many words a "will" or a "need to" reaches over.
_REACH = 5
# Each is read against the whole text.
_MOST_VERBS = 5

Span = tuple[int, int] | DateSpan | Amount | Clock


class Wording(ABC):
    """What clauses and passages share. Offsets count characters."""

    text: str
    # False inside a question, or an "if" that began earlier.
    is_statement = True

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @property
    @abstractmethod
    def wording(self) -> str:
        """The text with its dates and the like blanked out."""

    @property
    @abstractmethod
    def afterthought(self) -> str:
        """The folded text that comes next."""

    def has(
        self, cue: Cue, start: int = 0, end: int | None = None
    ) -> re.Match[str] | None:
        end = len(self.text) if end is None else end
        return pattern(cue).search(self.folded, max(0, start), end)

    def follows(self, cue: Cue, offset: int) -> bool:
        """Does the cue end just before the offset?"""
        lead = self.folded[:offset].rstrip(" :").removesuffix(" the")
        return any(m.end() == len(lead) for m in pattern(cue).finditer(lead))

    def is_firm(self, offset: int) -> bool:
        """Is what stands at the offset free of any "if", "maybe" and "not"?"""
        if not self.is_statement or self.has(WORDS["supposing"], 0, offset):
            return False
        lead = pattern(WORDS["idioms"]).sub("", self._lead(offset))
        return not pattern(WORDS["doubts"]).search(lead)

    def is_fact(self, offset: int) -> bool:
        """Is it also more than a plan or a belief, and not taken back?"""
        lead = " ".join(self._lead(offset).split()[-_REACH:])
        rest = f"{self.folded[offset:]} {self.afterthought}"
        is_meant = pattern(WORDS["intents"]).search(lead)
        is_retracted = pattern(WORDS["retractions"]).search(rest)
        return self.is_firm(offset) and not (is_meant or is_retracted)

    def reports(self, cue: Cue) -> re.Match[str] | None:
        return next(self.reported(cue), None)

    def reported(self, cue: Cue) -> Iterator[re.Match[str]]:
        """The cue, wherever it has happened and is not only meant to."""
        for verb in islice(pattern(cue).finditer(self.folded), _MOST_VERBS):
            rest = verb.end(), self._end(verb.end())
            is_remark = verb[0].endswith("ing") and self.has(WORDS["predicates"], *rest)
            is_open = is_remark or self.has(WORDS["provisos"], *rest)
            if not is_open and self.is_fact(verb.start()):
                yield verb

    def object_of(self, verb: re.Match[str]) -> list[str]:
        """Its nouns: none for "cancelled it" and "is cancelled for good"."""
        words = self._words(verb.end(), self._end(verb.end()))
        # "On" belongs to the verb in "bailed on dinner".
        words = words[1:] if words[:1] in (["on"], ["with"]) else words
        return _nouns(takewhile(lambda word: word not in WORDS["boundaries"], words))

    def befalls(self, cue: Cue, thing: tuple[int, int], kin: Cue) -> bool:
        """Has the cue happened to the thing, as its object or as its subject?

        `kin` are the words that may go with it, as "course" does with a drug.
        """
        start, end = thing
        if set(self._words(end, self._end(end))[:1]) & WORDS["accessories"]:
            return False
        for verb in self.reported(cue):
            if verb.start() < start:
                others = _nouns(self._words(verb.end(), start))
            else:
                others = _nouns(self._words(end, verb.start())) + self.object_of(verb)
            if kin.issuperset(others):
                return True
        return False

    def is_closed(self, offset: int, kin: Cue = frozenset()) -> bool:
        """Does nothing after the offset narrow it, as in "not taking it with milk"?"""
        rest = _nouns(self._words(offset, self._end(offset)))
        return (WORDS["closers"] | kin).issuperset(rest)

    def _words(self, start: int, end: int) -> list[str]:
        return _WORD.findall(fold(self.wording[start:end]))

    def _lead(self, offset: int) -> str:
        earlier = _STRETCH_START.match(self.folded, 0, offset)
        return self.folded[earlier.end() if earlier else 0 : offset]

    def _end(self, offset: int) -> int:
        end = _STRETCH_END.search(self.folded, offset)
        return end.start() if end else offset


def _nouns(words: Iterable[str]) -> list[str]:
    return [
        word
        for word in words
        if not (word in WORDS["fillers"] or word[0].isdigit() or word.endswith("ly"))
    ]


def blank(text: str, spans: Sequence[Span]) -> str:
    for start, end, *_ in spans:
        text = text[:start] + "|" * (end - start) + text[end:]
    return text
