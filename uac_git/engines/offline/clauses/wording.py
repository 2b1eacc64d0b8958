"""A stretch of text: its cues, days, times and sums. Offsets count characters."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import get_args

from uac_git.engines.language.amounts import Amount, find_amounts
from uac_git.engines.language.clock import Clock, find_clocks
from uac_git.engines.language.dates import DateSpan, find_dates
from uac_git.engines.language.periods import Period
from uac_git.engines.language.tense import Tense
from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.lexicon import WORDS, Cue, openings, openings_in, pattern
from uac_git.model.settings import DateOrder

Span = tuple[int, int] | DateSpan | Amount | Clock

_SEASON = 92
_YEARLESS = re.compile(r"(?<![/0-9])[0-9]+/[0-9]+(?![/0-9])")


@dataclass(eq=False, repr=False)
class Wording:
    text: str
    # None if the message has no date.
    today: Period | None
    order: DateOrder | None

    def __post_init__(self) -> None:
        self.folded = fold(self.text)
        # Most cues are not there, which these show sooner than a search does.
        self._openings = openings_in(self.folded)
        self.said = self.today.first if self.today else date.min

    def find(self, cue: Cue, start: int = 0) -> Iterator[re.Match[str]]:
        if self._openings.isdisjoint(openings(cue)):
            return iter(())
        return pattern(cue).finditer(self.folded, start)

    def has(
        self, cue: Cue, start: int = 0, end: int | None = None
    ) -> re.Match[str] | None:
        if self._openings.isdisjoint(openings(cue)):
            return None
        end = len(self.text) if end is None else end
        return pattern(cue).search(self.folded, max(0, start), end)

    def follows(self, cue: Cue, offset: int) -> bool:
        """Does the cue end just before the offset?"""
        closing = pattern(cue, r"(?: the)?[ :]*\Z")
        return bool(closing.search(self.folded, max(0, offset - 60), offset))

    def precedes(self, cue: Cue, offset: int) -> bool:
        """Does the cue start just after the offset?"""
        return bool(pattern(cue).match(self.folded, offset + 1))

    def words(self, start: int = 0, end: int | None = None) -> list[str]:
        """Without the days, times and sums."""
        return WORD.findall(fold(self.plain[start:end]))

    @cached_property
    def plain(self) -> str:
        return blank(self.text, [*self.spans, *self.amounts, *self.clocks])

    @cached_property
    def amounts(self) -> list[Amount]:
        return find_amounts(blank(self.text, self.spans))

    @cached_property
    def clocks(self) -> list[Clock]:
        return list(find_clocks(blank(self.folded, [*self.spans, *self.amounts])))

    @cached_property
    def spans(self) -> list[DateSpan]:
        """A past verb is often that of arranging: "got tickets for 3 May"."""
        spans = self._dates(None)
        if not any(span.when and span.when.last < self.said for span in spans):
            return spans
        ahead = {span.start: span for span in self._dates("future")}
        return [self._likelier(span, ahead.get(span.start, span)) for span in spans]

    def dates(self, tense: Tense) -> list[DateSpan]:
        return self._dates(tense) if self.spans else []

    def when(self, tense: Tense | None = None) -> Period | None:
        spans = self.dates(tense) if tense else self.spans
        return next((span.when for span in spans if span.when), None)

    def _dates(self, tense: Tense | None) -> list[DateSpan]:
        return find_dates(self.text, self.today and self.said, self._order, tense)

    @cached_property
    def _order(self) -> DateOrder | None:
        """Failing a setting, the only one that puts "4/11" within a season of now."""
        if self.order or not _YEARLESS.search(self.text) or not self.today:
            return self.order
        near = [
            order
            for order in get_args(DateOrder)
            if all(
                span.when and span.when.gap(self.today) < _SEASON
                for span in find_dates(self.text, self.said, order, "present")
            )
        ]
        return near[0] if len(near) == 1 else None

    def _likelier(self, past: DateSpan, ahead: DateSpan) -> DateSpan:
        if not (past.when and ahead.when):
            return past
        since, until = self.said - past.when.last, ahead.when.first - self.said
        is_set = self.has(WORDS.arranging) or self.follows(WORDS.ahead, past.start)
        if (since + until).days > 300:
            return ahead if until < since * (4 if is_set else 0.5) else past
        return ahead if is_set else past


def blank(text: str, spans: Iterable[Span]) -> str:
    for start, end, *_ in spans:
        text = text[:start] + "|" * (end - start) + text[end:]
    return text
