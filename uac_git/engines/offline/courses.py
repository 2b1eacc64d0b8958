"""Which course of a medicine a use belongs to, and when that course runs."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from uac_git.engines.language.periods import Period, add_days, find_duration
from uac_git.engines.language.tense import tense_at
from uac_git.engines.language.words import word_before
from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.ledger import Entry, Ledger, known
from uac_git.engines.offline.substances import Substance, substance_key

Event = Literal["starts", "takes", "took", "stops", "owns"]

_CONTINUES = re.compile(
    r"it's a |for |until |(?:i )?start|twice|once a|three times|[0-9]"
)
_SO_FAR = re.compile(r"\b(?:been|since|still)\b")
_LONG_AGO = re.compile(
    r"\b(?:as a (?:kid|child|teen)|when i was|years ago|in the past)"
)
_ONE_OFF = re.compile(r"\b(?:prescribed|gave|given)\b")
# An older prescription says nothing about what someone takes now.
_FRESH_DAYS = 90


class Use(NamedTuple):
    event: Event
    who: str
    drug: Substance
    # Where its verb is.
    offset: int


def record_use(clause: Clause, use: Use, ledger: Ledger) -> None:
    sequel = [c for c in clause.sequel(1) if _CONTINUES.match(c.folded)]
    today = Period.around(clause.said) if clause.said else None
    start, end = _dates([clause, *sequel], use, today)
    courses = ledger.find(use.who, substance_key(use.drug.name))
    entry = _course_at(courses, start or end or today, use.event)
    if not _is_news(clause, use, entry, courses, start, end):
        return
    if entry and use.event == "took" and start and start.days == 1 and start == end:
        # One dose of a course.
        start = end = None
    began = entry and entry.period("start")
    if began and start and (began.last < start.first or began.days < start.days):
        start = None
    if courses and not entry and use.event != "stops":
        # Two courses without a start would be one record.
        start = start or today
    values = known(name=use.drug.name, dose=use.drug.dose, start=start, end=end)
    sources = [clause, *use.drug.named_in, *(sequel if start or end else [])]
    ledger.set(entry, use.who, values, sources)


def _dates(
    clauses: Sequence[Clause], use: Use, today: Period | None
) -> tuple[Period | None, Period | None]:
    start = end = None
    for clause in clauses:
        for span in clause.dates():
            before = word_before(clause.folded, span.start)
            if span.until:
                start, end = span.when, span.until
            elif before in ("until", "till", "through") or use.event == "stops":
                end = end or span.when
            elif use.event in ("starts", "took") or before in (
                "since",
                "from",
                "starting",
            ):
                start = start or span.when
    if use.event == "stops":
        return start, end or today
    length = next(filter(None, (find_duration(c.folded) for c in clauses)), None)
    if length and not end and not clauses[0].has(_SO_FAR):
        start = start or (today if use.event == "starts" else None)
        if first := start or (today if use.event == "takes" else None):
            days = length.days - 1
            end = Period(add_days(first.first, days), add_days(first.last, days))
    return start, end or (start if use.event == "took" else None)


def _course_at(
    courses: Sequence[Entry], when: Period | None, event: Event
) -> Entry | None:
    """The first course that had not ended by then."""
    ends = [(course.period("end"), course) for course in courses]
    running = [
        (end.last.isoformat() if end else "open", course)
        for end, course in ends
        if not end or not when or end.last >= when.first
        if not (end and when and event == "starts" and end.first <= when.first)
        if not (when and event == "took" and _begins_after(course, when))
    ]
    if running:
        return min(running, key=lambda pair: pair[0])[1]
    return courses[0] if courses and event == "stops" else None


def _begins_after(course: Entry, when: Period) -> bool:
    start = course.period("start")
    return start.first > when.last if start else when.days > 1


def _is_news(
    clause: Clause,
    use: Use,
    entry: Entry | None,
    courses: Sequence[Entry],
    start: Period | None,
    end: Period | None,
) -> bool:
    if use.event == "stops":
        ended = entry and entry.period("end")
        is_repeat = ended and end and ended.last < end.first and not clause.dates()
        is_denial = not entry and not re.search(
            "stop|quit|finish|off|from", clause.folded
        )
        return bool(end) and not is_repeat and not is_denial
    if use.event == "took":
        return bool(end) or (entry is not None and not clause.has(_LONG_AGO))
    if use.event == "owns":
        is_past = tense_at(clause.folded, use.offset) == "past" and not use.drug.dose
        return entry is not None or not (courses or is_past)
    if end or clause.has(_SO_FAR) or not clause.has(_ONE_OFF):
        return True
    is_old = start and clause.said and (clause.said - start.last).days > _FRESH_DAYS
    return not (is_old or (start and start.days > 31) or clause.has(_LONG_AGO))
