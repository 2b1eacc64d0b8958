"""A clause, and what it claims: about whom, and whether it is so."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import NamedTuple

from uac_git.engines.language.dates import DateSpan, find_dates
from uac_git.engines.language.tense import Tense
from uac_git.engines.language.words import fold
from uac_git.engines.offline.lexicon import WORDS, Token, tokenize
from uac_git.engines.offline.people import Mention, find_people, unlisted_name
from uac_git.model.lines import Fact
from uac_git.model.settings import DateOrder

_THIRD_PERSON_VERBS = frozenset({"is", "has", "isn't", "does", "doesn't", "who"})
_LINKS = WORDS["links"] | WORDS["negations"] | WORDS["hedges"] | {"used"}


class Claim(NamedTuple):
    who: str
    # The words between the subject and the verb.
    links: frozenset[str] = frozenset()
    hedged: bool = False

    @property
    def negated(self) -> bool:
        return bool(self.links & WORDS["negations"]) or "used" in self.links

    @property
    def affirmed(self) -> bool:
        return not (self.negated or self.hedged)


@dataclass(eq=False, repr=False)
class Clause:
    text: str
    speaker: str
    said: date | None
    order: DateOrder | None
    # The facts that quote it, and where in it their words start.
    facts: tuple[Fact, ...] = ()
    quoted_from: int = 0
    asked: bool = False
    # Inside an "if" or an "imagine" that began in an earlier clause.
    supposed: bool = False
    # Whom an omitted subject means, and whom "he" or "she" does.
    implied: str | None = None
    third: str | None = None
    previous: "Clause | None" = None
    following: "Clause | None" = None

    @cached_property
    def folded(self) -> str:
        return fold(self.text)

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    @cached_property
    def people(self) -> list[Mention]:
        return find_people(self.tokens, self.speaker, self.third)

    @cached_property
    def _dates(self) -> list[DateSpan]:
        return find_dates(self.text, self.said, self.order)

    @cached_property
    def _tensed(self) -> dict[Tense, list[DateSpan]]:
        return {}

    def dates(self, tense: Tense | None = None) -> list[DateSpan]:
        if tense is None or not self._dates:
            return self._dates
        if tense not in self._tensed:
            self._tensed[tense] = find_dates(self.text, self.said, self.order, tense)
        return self._tensed[tense]

    def find(self, pattern: re.Pattern[str]) -> Iterator[re.Match[str]]:
        return pattern.finditer(self.folded, self.quoted_from)

    def has(self, pattern: re.Pattern[str]) -> bool:
        return pattern.search(self.folded) is not None

    def index(self, offset: int) -> int:
        """Of the first token at or after the offset."""
        return bisect_left(self.tokens, (offset,))

    def word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def words_before(self, index: int) -> set[str]:
        return {token.word for token in self.tokens[:index]}

    def mention_at(self, index: int) -> Mention | None:
        return next((m for m in self.people if m.first <= index <= m.last), None)

    def is_date(self, index: int) -> bool:
        start = self.tokens[index].start
        return any(span.start <= start < span.end for span in self._dates)

    def sequel(self, count: int = 3) -> Iterator["Clause"]:
        """The next clauses, while they are statements that can be cited."""
        clause = self.following
        while count and clause and clause.facts and clause.is_stated(0):
            yield clause
            clause, count = clause.following, count - 1

    def prequel(self, count: int = 3) -> Iterator["Clause"]:
        """The clauses before, nearest first, while they can be cited."""
        clause = self.previous
        while count and clause and clause.facts:
            yield clause
            clause, count = clause.previous, count - 1

    def holds(self, kind: str, first: int = 0, after: int | None = None) -> bool:
        """Is one of these tokens in the word list?"""
        tokens = self.tokens[max(first, 0) : after]
        return any(token.word in WORDS[kind] for token in tokens)

    def is_stated(self, index: int) -> bool:
        """Is the token outside any question or supposition?"""
        return not (self.asked or self._is_supposed(index))

    def _is_supposed(self, index: int) -> bool:
        return self.supposed or bool(self.words_before(index) & WORDS["suppositions"])

    def claim(self, offset: int) -> Claim | None:
        """Who does what is said at the offset.

        Only known words may stand between subject and verb, so that a construction we
        do not understand ("I pretend to be") gives no claim rather than a wrong one.
        """
        verb = self.index(offset)
        # Even a question takes "my trip" for granted.
        is_granted = self.word(verb - 1) in ("my", "our")
        if self._is_supposed(verb) or (self.asked and not is_granted):
            return None
        index = verb - 1
        while index >= 0 and not self.mention_at(index) and self._is_link(index):
            index -= 1
        links = frozenset(token.word for token in self.tokens[index + 1 : verb])
        who = self._subject(index, links)
        doubts = self.words_before(verb) & WORDS["doubts"]
        hedges = (links | {self.word(index)}) & WORDS["hedges"]
        return (
            Claim(who, links, bool(doubts or hedges) and not self.asked)
            if who
            else None
        )

    def _is_link(self, index: int) -> bool:
        word = self.word(index)
        if word in _LINKS or word.endswith(("ly", "-day", "-week")):
            return True
        dated = index + (word == "in")
        return dated < len(self.tokens) and self.is_date(dated)

    def _subject(self, index: int, links: frozenset[str]) -> str | None:
        if mention := self.mention_at(index):
            is_joint = self.word(mention.first - 1) == "and" and self.word(
                mention.first - 2
            ) in ("me", "i")
            return self.speaker if is_joint and "are" in links else mention.who
        word = self.word(index)
        if word[:1].isalnum() and word != "and":
            is_verb_next = links & {"is", "has", "was"} or word.endswith("'s")
            is_alone = self.word(index - 1) not in WORDS["determiners"]
            name = unlisted_name(self.tokens[index])
            return name if is_verb_next and is_alone else None
        who = self._shared_subject(index, links)
        return None if who == self.speaker and links & _THIRD_PERSON_VERBS else who

    def _shared_subject(self, index: int, links: frozenset[str]) -> str | None:
        """The subject of a verb that follows a comma, an "and" or nothing."""
        before = [m for m in self.people if m.last < index and not m.possessive]
        if before:
            return before[-1 if "who" in links else 0].who
        is_about_a_thing = self.word(0) in WORDS["determiners"]
        return None if is_about_a_thing and self.word(index) == "and" else self.implied
