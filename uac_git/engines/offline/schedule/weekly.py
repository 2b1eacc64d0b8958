"""Commitments that come round every week."""

import re
from datetime import date

from uac_git.engines.language.periods import add_days
from uac_git.engines.language.words import GRAMMAR
from uac_git.engines.offline.ledger import Entry, Values, known
from uac_git.engines.offline.lexicon import SCHEDULE
from uac_git.engines.offline.reading.passage import Passage

_DAYS = GRAMMAR.in_order("weekdays")
_DAY = rf"(?:{'|'.join(_DAYS)}|weekday)"
_LIST = rf"{_DAY}s?(?:(?:, and |, | and | & | ?[/+-] ?| to | through ){_DAY}s?)*"
_WEEKLY = re.compile(
    rf"\b(?:(?:every|each) (?P<other>other |second )?|weekly\b[^.|]{{0,40}}?"
    rf"|(?={_DAY}(?:s\b| (?:night|morning|evening|afternoon)s)|{_DAY}(?:/| and ){_DAY}s"
    rf"|{_LIST}[^.]{{0,30}}(?:every week|each week|weekly)))(?P<days>{_LIST})"
)
_RANGE = re.compile(rf"({_DAY})s?(?: ?- ?| to | through )({_DAY})")


def weekly_rule(passage: Passage) -> tuple[int, Values] | None:
    """Where the passage says it, and the fields that it gives."""
    matches = list(_WEEKLY.finditer(passage.folded))
    if not matches:
        return None
    match = matches[-1 if passage.has(SCHEDULE["moved"]) else 0]
    weekdays = _weekdays(match["days"], bool(passage.has(SCHEDULE["moved"])))
    first, until = passage.said, None
    for other in [passage, *passage.later[:1]]:
        for span in other.dates("future"):
            if not span.when or other.folded[span.start : span.end] in _DAYS:
                continue
            if other.follows(SCHEDULE["ending"], span.start):
                until = span.when
            elif span.until or other.follows(SCHEDULE["starting"], span.start):
                first, until = span.when.first, span.until or until
    first = add_days(first, min((day - first.weekday()) % 7 for day in weekdays))
    return match.start(), known(
        date=first.isoformat(),
        repeats="weekly",
        every=2 if match["other"] else None,
        weekdays=[_DAYS[day].title() for day in weekdays],
        until=until,
    )


def occurrences(entry: Entry, passage: Passage) -> list[str]:
    """The days that the event already skips, and any more that the passage names."""
    named = [
        day.isoformat()
        for span in passage.dates("future")
        if span.when and span.when.days <= 31
        for day in _days(span.when.first, (span.until or span.when).last)
        if _DAYS[day.weekday()].title() in str(entry.values.get("weekdays"))
    ]
    skipped = entry.values.get("skipped")
    before = skipped if isinstance(skipped, list) else []
    return sorted({*before[-60:], *named}) if named else []


def _days(first: date, last: date) -> list[date]:
    return [add_days(first, n) for n in range(min((last - first).days + 1, 92))]


def _weekdays(said: str, is_moved: bool) -> list[int]:
    if "weekday" in said:
        return list(range(5))
    if ends := _RANGE.search(said):
        first, last = map(_DAYS.index, ends.groups())
        return [last] if is_moved else list(range(first, last + 1)) or [first, last]
    return [index for index, day in enumerate(_DAYS) if day in said]
