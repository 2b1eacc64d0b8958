"""Which course of a medicine a use belongs to, and when that course runs."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Literal, NamedTuple

from uac_git.engines.language.periods import Period, add_days
from uac_git.engines.language.words import word_before
from uac_git.engines.offline.health.substances import Substance, drugs_in, substance_key
from uac_git.engines.offline.ledger import Entry, Ledger, known
from uac_git.engines.offline.lexicon import HEALTH
from uac_git.engines.offline.reading.clause import Clause, duration_in

# "drops" ends a course on record, and says nothing of one that is not.
Event = Literal["starts", "takes", "took", "stops", "drops", "owns"]

# An older prescription says nothing about what someone takes now.
_FRESH_DAYS = 90


class Use(NamedTuple):
    event: Event
    who: str
    drug: Substance
    # The earlier clause that names it, when this one only says "it".
    named_in: Clause | None = None


def record_use(clause: Clause, use: Use, ledger: Ledger) -> None:
    key = substance_key(use.drug.name)
    courses = ledger.find(use.who, key)
    if use.event in ("stops", "drops"):
        # "Finished the antibiotics" ends the amoxicillin.
        _stop(clause, use, courses + ledger.find(use.who, f"a {key}"), ledger)
        return
    sequel = takewhile(lambda c: not drugs_in(c), clause.sequel())
    sources = [clause, *(c for c in sequel if c.has(HEALTH["continues"]))]
    today = clause.today
    start, end = _dates(sources, use.event, today)
    entry = _course_at(courses, start or end or today, use.event)
    is_stale = start and today and start.gap(today) > _FRESH_DAYS and start < today
    if use.event == "took" and not (end or entry):
        return
    if use.event == "owns" and not entry and courses:
        return
    is_one_off = clause.has(HEALTH["one_off"]) and not clause.has(HEALTH["so_far"])
    if is_stale and is_one_off and not end:
        return
    if entry and not any(c.has(HEALTH["whole_course"]) for c in sources):
        # A dose, a refill or a few days of it do not shorten a course.
        ended = entry.period("end")
        end = end if end and ended and end.last > ended.last else None
        start = None if use.event == "took" else start
    began = entry and entry.period("start")
    if began and start and (began.last < start.first or began.days < start.days):
        start = None
    if courses and not entry:
        # Two courses without a start would be one record.
        start = start or today
    values = known(name=use.drug.name, dose=use.drug.dose, start=start, end=end)
    ledger.set(entry, use.who, values, sources if start or end else [clause])


def _stop(clause: Clause, use: Use, courses: list[Entry], ledger: Ledger) -> None:
    if not clause.said:
        return
    # What is already stopped was last taken before today.
    eve = Period.around(add_days(clause.said, -1))
    end = (use.event == "stops" and clause.when()) or eve
    is_ahead = clause.has(HEALTH["last_dose"] | {"stopping", "last"})
    if end.first <= clause.said and (end.days > 1 or not is_ahead):
        rough = Period.parse(end.iso) or end
        end = end if rough.last < clause.said else min(eve, Period.around(end.last))
    sources = [clause, *filter(None, [use.named_in])]
    for entry in courses:
        began, ended = entry.period("start"), entry.period("end")
        if entry.is_newer_than(end):
            continue
        if began and began.first > end.last:
            ledger.retire(entry, clause)
        elif not ended or ended.last >= end.first:
            ledger.set(entry, use.who, known(end=end), sources)
    if not courses and use.event == "stops":
        ledger.set(None, use.who, known(name=use.drug.name, end=end), sources)


def _dates(
    clauses: Sequence[Clause], event: Event, today: Period | None
) -> tuple[Period | None, Period | None]:
    start = end = None
    for clause in clauses:
        for span in clause.dates():
            before = word_before(clause.folded, span.start)
            is_ahead = span.when and today and span.when.first > today.last
            if span.until:
                start, end = span.when, span.until
            elif before in ("until", "till", "til", "through", "thru", "ends"):
                end = end or span.when
            elif (
                event in ("starts", "took")
                or is_ahead
                or before in ("since", "from", "starting")
            ):
                start = start or span.when
    length = duration_in(clauses)
    if length and not end and not clauses[0].has(HEALTH["so_far"]):
        # "I've taken it for two years" is how long so far.
        is_course = length.days < 365 and event in ("starts", "takes")
        start = start or (today if event == "starts" else None)
        if first := start or (today if is_course else None):
            days = length.days - 1
            end = Period(add_days(first.first, days), add_days(first.last, days))
    return start, end or (start if event == "took" else None)


def _course_at(
    courses: Sequence[Entry], when: Period | None, event: Event
) -> Entry | None:
    """The first course that had not ended by then."""
    running = [
        (end.last.isoformat() if end else "open", course)
        for course in courses
        if not (end := course.period("end")) or not when or end.last >= when.first
        if not (end and when and event == "starts" and end.first <= when.first)
        if not (when and event == "took" and _begins_after(course, when))
    ]
    return min(running, key=lambda pair: pair[0])[1] if running else None


def _begins_after(course: Entry, when: Period) -> bool:
    start = course.period("start")
    return start.first > when.last if start else when.days > 1
