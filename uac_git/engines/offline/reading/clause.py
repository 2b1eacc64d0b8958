"""A clause: its tokens, people and dates, and its neighbours."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from uac_git.engines.language.dates import DateSpan, find_dates
from uac_git.engines.language.periods import Length, Period, find_duration
from uac_git.engines.language.tense import Tense
from uac_git.engines.offline.lexicon import Cue, Token, pattern, tokenize
from uac_git.engines.offline.reading.people import Mention, find_people
from uac_git.engines.offline.reading.wording import Wording, blank
from uac_git.model.lines import Fact
from uac_git.model.settings import DateOrder


@dataclass(eq=False, repr=False)
class Clause(Wording):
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

    def __post_init__(self) -> None:
        self.is_statement = not (self.asked or self.supposed)
        self._dates: dict[Tense | None, list[DateSpan]] = {}

    @cached_property
    def wording(self) -> str:
        return blank(self.text, self.dates())

    @cached_property
    def tokens(self) -> list[Token]:
        return tokenize(self.text)

    @cached_property
    def people(self) -> list[Mention]:
        return find_people(self.tokens, self.speaker, self.third)

    @property
    def afterthought(self) -> str:
        return "".join(clause.folded for clause in self.sequel(1))

    @property
    def today(self) -> Period | None:
        return Period.around(self.said) if self.said else None

    def dates(self, tense: Tense | None = None) -> list[DateSpan]:
        if tense and not self.dates():
            return []
        if tense not in self._dates:
            self._dates[tense] = find_dates(self.text, self.said, self.order, tense)
        return self._dates[tense]

    def has_range(self) -> bool:
        return any(span.until for span in self.dates())

    def when(self, tense: Tense | None = None) -> Period | None:
        return next((span.when for span in self.dates(tense) if span.when), None)

    def find(self, cue: Cue) -> Iterator[re.Match[str]]:
        """Unlike `has`, only in the words that a fact quotes."""
        return pattern(cue).finditer(self.folded, self.quoted_from)

    def span(self, first: int, after: int) -> tuple[int, int]:
        """The offsets of a run of tokens."""
        return self.tokens[first].start, self.tokens[after - 1].end

    def spelling(self, first: int, after: int) -> str:
        return " ".join(self.text[slice(*self.span(first, after))].split())

    def index(self, offset: int) -> int:
        """Of the first token at or after the offset."""
        return bisect_left(self.tokens, (offset,))

    def word(self, index: int) -> str:
        return self.tokens[index].word if 0 <= index < len(self.tokens) else ""

    def mention_at(self, index: int) -> Mention | None:
        return next((m for m in self.people if m.first <= index <= m.last), None)

    def is_date(self, index: int) -> bool:
        start = self.tokens[index].start
        return any(span.start <= start < span.end for span in self.dates())

    def sequel(self, count: int = 3) -> Iterator["Clause"]:
        """The next clauses, while they are statements that can be cited."""
        clause = self.following
        while count and clause and clause.facts and clause.is_statement:
            yield clause
            clause, count = clause.following, count - 1

    def prequel(self, count: int = 3) -> Iterator["Clause"]:
        """The clauses before, nearest first, while they can be cited."""
        clause = self.previous
        while count and clause and clause.facts:
            yield clause
            clause, count = clause.previous, count - 1

    def holds(self, words: Cue, first: int = 0, after: int | None = None) -> bool:
        """Is one of these tokens in the word list?"""
        tokens = self.tokens[max(first, 0) : after]
        return any(token.word in words for token in tokens)


def duration_in(story: Iterable[Clause]) -> Length | None:
    return next(filter(None, (find_duration(c.folded) for c in story)), None)
