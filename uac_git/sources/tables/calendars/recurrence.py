"""A series' occurrences, from recurring-ical-events, once its rules are bounded."""

from calendar import isleap, weekday
from collections import deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from itertools import islice
from typing import Any

from uac_git.model.dates import Moment
from uac_git.sources.tables.calendars.clock import Clock, day_of
from uac_git.sources.tables.calendars.components import (
    Refusal,
    each,
    moment_of,
    moments_of,
    sequence_of,
)

FUTURE = timedelta(731)
MOST_EVENTS = 2_000
_MOST_STARTS = 50_000
# Dates fall on the same weekdays every 28 years, so a yearly rule shows all by then.
_FEWEST_STARTS = 30
_LAST_YEAR = 9000


@dataclass(frozen=True)
class Rule:
    # Without COUNT and UNTIL.
    parts: dict[str, Any]
    # Nothing starts after this. None if it never ends.
    until: datetime | None
    starts: list[datetime]
    # Whether it goes on after those.
    is_cut: bool


@dataclass(frozen=True)
class Occurrence:
    component: Any
    # Where the series would start it, had nothing moved it.
    was: datetime
    start: datetime
    end: datetime
    # Whether its component speaks of this occurrence and no other.
    is_alone: bool


def expand(
    whole: Any, changes: Sequence[Any], clock: Clock, today: date
) -> tuple[list[Rule], list[Occurrence]]:
    """On the series' wall clock. Raises ValueError."""
    from icalendar import vDDDLists, vRecur
    from recurring_ical_events import EventAdapter, Series

    if "EXRULE" in whole:
        raise Refusal("with an EXRULE, which is not supported")
    start, end = sorted(clock.span(whole))
    gone = list(moments_of(whole, "EXDATE"))
    changed = [moment_of(change["RECURRENCE-ID"]) for change in changes]
    last = max(today, *map(day_of, (start, *gone, *changed))) + FUTURE
    distinct = {str(given): given for given in each(whole, "RRULE")}
    rules = [_rule(given, start, clock, last) for given in distinct.values()]
    added = list(_added(whole, clock, start.time()))
    starts = {start, *(s for rule in rules for s in rule.starts), *dict(added)}
    ids = [_named(moment, starts, clock, start.time()) for moment in changed]
    days = {moment for moment in gone if not isinstance(moment, datetime)}
    removed = {_named(moment, starts, clock, start.time()) for moment in gone}
    removed |= {wall for wall in (*starts, *ids) if wall.date() in days}

    core = _timing(whole, start, end)
    core["RRULE"] = [
        vRecur(rule.parts, until=rule.starts[-1] if rule.starts else rule.until)
        for rule in rules
    ]
    core["EXDATE"] = [vDDDLists([wall]) for wall in removed]
    core["RDATE"] = [
        vDDDLists([(s, s + length) if length else s]) for s, length in added
    ]
    adapters: dict[Any, tuple[Any, Any]] = {(): (EventAdapter(core), whole)}
    for was, change in zip(ids, changes, strict=True):
        timing = _timing(change, *sorted(clock.span(change)))
        timing.add("RECURRENCE-ID", was, change["RECURRENCE-ID"].params)
        adapters.setdefault((was,), (EventAdapter(timing), change))
    series: Any = Series([adapter for adapter, _ in adapters.values()])
    found = []
    for one in series.between(datetime(500, 1, 1), datetime(_LAST_YEAR + 500, 1, 1)):
        adapter, component = adapters[one.recurrence_ids]
        is_alone = component is not whole and not adapter.this_and_future
        was = one.start - adapter.move_recurrences_by
        was = one.recurrence_ids[0] if is_alone else was
        found.append(Occurrence(component, was, one.start, one.end, is_alone))
    return rules, sorted(found, key=lambda one: one.was)


def _timing(component: Any, start: datetime, end: datetime) -> Any:
    from icalendar import Event, vDDDTypes

    timing = Event(component)
    timing.update(DTSTART=vDDDTypes(start), DTEND=vDDDTypes(end))
    timing["SEQUENCE"] = sequence_of(component)
    timing.pop("RECURRENCE-ID")
    return timing


def _added(
    whole: Any, clock: Clock, usual: time
) -> Iterator[tuple[datetime, timedelta | None]]:
    """Each RDATE and, if it is a period, its length."""
    for values in each(whole, "RDATE"):
        for value in values.dts:
            moment = moment_of(value, values.params)
            length = value.dt[1] if isinstance(value.dt, tuple) else None
            if isinstance(length, date):
                length = clock.wall(length) - clock.wall(moment)
            yield clock.start(moment, usual), length


def _named(
    moment: Moment, starts: Collection[datetime], clock: Clock, usual: time
) -> datetime:
    """The start that is meant. Some programs give the right time in the wrong zone."""
    wall = clock.start(moment, usual)
    if wall not in starts and isinstance(moment, datetime):
        written = moment.replace(tzinfo=None)
        return written if written in starts else wall
    return wall


def _rule(given: Any, start: datetime, clock: Clock, last: date) -> Rule:
    """Its starts through `last` at least, or all of them if they are few."""
    parts = {
        name: values
        for name, values in given.items()
        if name not in ("COUNT", "UNTIL")
        and not name.startswith("X-")
        and (name, values) != ("RSCALE", ["GREGORIAN"])
    }
    walls = _walls(parts, start)
    until = None
    if "UNTIL" in given and (moment := given["UNTIL"][0]).year < _LAST_YEAR:
        until = clock.start(moment, time() if clock.is_all_day else time(23, 59, 59))
    # Some programs write a count of 0 or -1 where there is none.
    if (count := given.get("COUNT", [-1])[0]) > 0 or (count == 0 and not until):
        (final,) = deque(islice(walls, min(count or 1, _MOST_STARTS)), maxlen=1)
        if final.year < _LAST_YEAR:
            until = min(final, until or final)
    fewest = MOST_EVENTS if until else _FEWEST_STARTS
    starts: list[datetime] = []
    for wall in walls:
        if until and wall > until:
            break
        if wall.year >= _LAST_YEAR or (len(starts) >= fewest and wall.date() > last):
            return Rule(parts, until, starts, True)
        if len(starts) == _MOST_STARTS - 1:
            raise Refusal("whose rule repeats too often")
        starts.append(wall)
    return Rule(parts, until, starts, False)


def _walls(parts: dict[str, Any], start: datetime) -> Any:
    """An endless rule, unless it would take long to find its next start."""
    from dateutil.rrule import rrulestr
    from icalendar import vRecur

    frequency = parts["FREQ"][0]
    filters = {name for name in parts if name.startswith("BY")}
    if frequency == "SECONDLY" or (frequency == "MINUTELY" and filters):
        raise Refusal("whose rule repeats too often")
    if parts.get("INTERVAL", [1])[0] < 1:
        raise ValueError(parts)
    rule: Any = vRecur(parts)
    text = rule.to_ical().decode()
    if filters:
        # dateutil searches up to the year 9999, so try a like year shortly before it.
        like = next(y for y in range(9970, 0, -1) if _kind(y) == _kind(start.year))
        if not any(rrulestr(text, dtstart=start.replace(year=like))):
            raise Refusal("whose rule matches no day")
    return rrulestr(text, dtstart=start)


def _kind(year: int) -> tuple[bool, int]:
    return isleap(year), weekday(year, 1, 1)
