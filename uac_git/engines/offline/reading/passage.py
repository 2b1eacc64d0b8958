"""What a sentence states, with its days, times and sums."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from itertools import pairwise
from typing import get_args

from uac_git.engines.language.amounts import Amount, find_amounts
from uac_git.engines.language.clock import Clock, find_clocks
from uac_git.engines.language.dates import DateSpan, find_dates
from uac_git.engines.language.periods import Period
from uac_git.engines.language.tense import Tense
from uac_git.engines.offline.lexicon import WORDS
from uac_git.engines.offline.reading.clause import Clause
from uac_git.engines.offline.reading.wording import Span, Wording, blank
from uac_git.model.settings import DateOrder

_SEASON = 92
_SEPARATOR = re.compile(r", | (?:and|then|plus) ")


@dataclass(eq=False, repr=False)
class Passage(Wording):
    text: str
    sources: list[Clause]
    said: date
    # False if it is about someone else's affairs.
    own: bool
    # The nearest first.
    earlier: list["Passage"] = field(default_factory=list)
    later: list["Passage"] = field(default_factory=list)

    @property
    def who(self) -> str:
        return self.sources[0].speaker

    @property
    def afterthought(self) -> str:
        return "".join(passage.folded for passage in self.later[:1])

    @property
    def story(self) -> list["Passage"]:
        return [self, *self.earlier, *self.later]

    @cached_property
    def spans(self) -> list[DateSpan]:
        """A past verb is often that of arranging: "got tickets for 3 May"."""
        spans = self.dates(None)
        if not any(span.when and span.when.last < self.said for span in spans):
            return spans
        ahead = {span.start: span for span in self.dates("future")}
        return [self._likelier(span, ahead.get(span.start, span)) for span in spans]

    @cached_property
    def amounts(self) -> list[Amount]:
        return find_amounts(blank(self.folded, self.spans))

    @cached_property
    def clocks(self) -> list[Clock]:
        return list(find_clocks(blank(self.folded, [*self.spans, *self.amounts])))

    @cached_property
    def wording(self) -> str:
        """The text without its days, times and sums."""
        return blank(self.text, [*self.spans, *self.amounts, *self.clocks])

    @cached_property
    def _order(self) -> DateOrder | None:
        """Failing a setting, the only one that puts "4/11" within a season of now."""
        if self.sources[0].order or "/" not in self.text:
            return self.sources[0].order
        today = Period.around(self.said)
        near = [
            order
            for order in get_args(DateOrder)
            if all(
                span.when and span.when.gap(today) < _SEASON
                for span in find_dates(self.text, self.said, order, "present")
            )
        ]
        return near[0] if len(near) == 1 else None

    def dates(self, tense: Tense | None) -> list[DateSpan]:
        return find_dates(self.text, self.said, self._order, tense)

    def days(self, tense: Tense | None = None) -> list[tuple[DateSpan, date]]:
        """The dates that are exact to the day."""
        spans = self.dates(tense) if tense and self.spans else self.spans
        return [(s, s.when.first) for s in spans if s.when and s.when.days == 1]

    def split(self, items: Sequence[Span]) -> Iterator["Passage"]:
        """One part an item, as far as commas and "and" set them apart."""
        start, earlier = 0, self.earlier
        for one, other in pairwise(items):
            if cuts := list(_SEPARATOR.finditer(self.folded, one[1], other[0])):
                part = self._part(start, cuts[-1].start(), earlier)
                yield part
                start, earlier = cuts[-1].end(), [part, *self.earlier]
        yield self._part(start, len(self.text), earlier) if start else self

    def _likelier(self, past: DateSpan, ahead: DateSpan) -> DateSpan:
        if not (past.when and ahead.when):
            return past
        since, until = self.said - past.when.last, ahead.when.first - self.said
        is_arranged = self.has(WORDS["arranging"]) or self.follows(
            WORDS["for"], past.start
        )
        if (since + until).days > 300:
            return ahead if until < since * (4 if is_arranged else 0.5) else past
        return ahead if is_arranged else past

    def last_day(self, span: DateSpan) -> Period | None:
        """Where a range ends, or what "the end of June" means."""
        when = span.until or span.when
        is_end = "end of" in self.folded[max(0, span.start - 11) : span.end]
        return Period.around(when.last) if when and is_end else when

    def _part(self, start: int, end: int, earlier: list["Passage"]) -> "Passage":
        part = replace(self, text=self.text[start:end], earlier=earlier)
        # Only the whole shows that a bare "30.00" is money.
        part.amounts = [
            amount._replace(start=amount.start - start, end=amount.end - start)
            for amount in self.amounts
            if start <= amount.start < end
        ]
        return part


def sources_of(*passages: Passage | None) -> list[Clause]:
    return [clause for passage in passages if passage for clause in passage.sources]
