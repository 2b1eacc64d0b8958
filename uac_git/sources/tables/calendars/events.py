"""The components under one UID to event values, in the owner's time zone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta, tzinfo
from itertools import groupby
from typing import Any

from uac_git.drafting.series import last_day
from uac_git.drafting.table import Series
from uac_git.model.schema import Value
from uac_git.model.text import one_line
from uac_git.sources.redaction import redact
from uac_git.sources.tables.calendars.clock import Clock, home_of, start_of
from uac_git.sources.tables.calendars.components import each, moment_of, sequence_of
from uac_git.sources.tables.calendars.owner import address
from uac_git.sources.tables.calendars.patterns import pattern
from uac_git.sources.tables.calendars.recurrence import (
    FUTURE,
    MOST_EVENTS,
    Occurrence,
    Rule,
    expand,
)

Event = dict[str, Value]

_FREE = {"TRANSP": "TRANSPARENT", "X-MICROSOFT-CDO-BUSYSTATUS": "FREE"}
_UNFOLLOWED = "changed occurrences whose own RRULE or RANGE is not followed"
_UNDATED = datetime.min.replace(tzinfo=UTC)


@dataclass
class EventReader:
    zone: tzinfo
    today: date
    owner: set[str]
    redacted: Counter[str]
    # The places of the events that each remark is about.
    remarks: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    # How many occurrences have been worked out, which is what takes the time.
    expanded: int = 0

    def series(self, uid: str, parts: Sequence[tuple[str, Any]]) -> Series:
        """Each part is a component and its place. Raises ValueError."""
        # Of two versions of one component, the later revision holds.
        parts = sorted(parts, key=lambda part: _revision(part[1]), reverse=True)
        stamp = max(_revision(component)[1] for _, component in parts)
        modified = None if stamp == _UNDATED else stamp
        changes = [part for part in parts if "RECURRENCE-ID" in part[1]]
        wholes = [part for part in parts if "RECURRENCE-ID" not in part[1]]
        for place, change in changes:
            reach = str(change["RECURRENCE-ID"].params.get("RANGE", "")).upper()
            if "RRULE" in change or reach not in ("", "THISANDFUTURE" * bool(wholes)):
                self.remarks[_UNFOLLOWED].append(place)
        if not wholes:
            return self._changes(uid, modified, changes)
        (place, whole), *others = wholes
        for other, _ in others:
            self.remarks["left out, as another event has the same UID"].append(other)
        clock = Clock(self.zone, home_of(whole), start_of(whole))
        about, first = self._about(whole, None), self._times(place, whole, clock)
        is_once = not changes and not any(
            name in whole for name in ("RRULE", "RDATE", "EXDATE")
        )
        if is_once or about["status"] == "cancelled":
            return Series(uid, modified, {"": about | first})
        abouts = {id(whole): about}
        for other, change in changes:
            self._times(other, change, clock)
            abouts[id(change)] = self._about(change, whole)
        rules, found = expand(whole, [c for _, c in changes], clock, self.today)
        self.expanded += len(found)
        timed = {id(c): _is_timed(c) for _, c in parts}
        pairs = [
            (
                one,
                abouts[id(one.component)]
                | _times(clock, one.start, one.end, timed[id(one.component)]),
            )
            for one in found
        ]
        events = self._records(place, rules, pairs, clock)
        if not events:
            self.remarks["left out, as the series has no day left"].append(place)
        if len(events) <= MOST_EVENTS:
            return Series(uid, modified, events)
        self.remarks[f"cut to the {MOST_EVENTS:,} events nearest today"].append(place)
        nearest = sorted(events, key=lambda key: self._distance(events[key]))
        kept = {key: events[key] for key in nearest[:MOST_EVENTS]}
        since = min(str(event["date"]) for event in kept.values())
        return Series(uid, modified, kept, (), date.fromisoformat(since))

    def _changes(
        self, uid: str, modified: datetime | None, changes: Sequence[tuple[str, Any]]
    ) -> Series:
        """Occurrences whose series is not in the file, but may have been stored."""
        events: dict[str, Event] = {}
        for place, change in changes:
            was = moment_of(change["RECURRENCE-ID"])
            own, its = (
                Clock(self.zone, home_of(change), m) for m in (start_of(change), was)
            )
            event = self._about(change, None) | self._times(place, change, own)
            events.setdefault(_key(its, its.wall(was)), event)
        return Series(uid, modified, events, tuple(key[:10] for key in events))

    def _records(
        self,
        place: str,
        rules: Sequence[Rule],
        pairs: Sequence[tuple[Occurrence, Event]],
        clock: Clock,
    ) -> dict[str, Event]:
        """One for each stretch that repeats plainly, and one for any other event."""
        starts = sorted({start for rule in rules for start in rule.starts})
        numbers = {start: number for number, start in enumerate(starts)}
        regular, others = [], {}
        for one, event in pairs:
            if not rules and not one.is_alone and one.was == clock.wall(clock.first):
                others[""] = event
            elif one.is_alone or one.was not in numbers:
                others[_key(clock, one.was)] = event
            else:
                regular.append((numbers[one.was], event))
        is_cut = any(rule.is_cut for rule in rules)
        last = max(self.today, starts[0].date() if starts else self.today) + FUTURE
        events: dict[str, Event] = {}
        for run, days in _runs(regular, starts):
            number, first = run[0]
            until = rules[0].until and clock.local(rules[0].until).date()
            fields = pattern(rules[0].parts, days, until) if len(days) > 1 else None
            if fields is None:
                events |= {_key(clock, starts[n]): event for n, event in run}
                continue
            held = {event["date"] for _, event in run}
            if skipped := [str(day) for day in days if str(day) not in held]:
                fields["skipped"] = skipped
            # What has held for a year, and so through both changes of clocks, goes on.
            is_steady = number == regular[0][0] or (days[-1] - days[0]).days > 366
            if is_cut and is_steady and len(rules) == 1 and run[-1] is regular[-1]:
                is_cut = False
                del fields["until"]
                if end := rules[0].until:
                    is_early = end.time() < starts[number].time()
                    shift = days[0] - starts[number].date()
                    fields["until"] = str(end.date() + shift - timedelta(is_early))
            events[_key(clock, starts[number]) if "" in events else ""] = first | fields
        if is_cut:
            events = {k: e for k, e in events.items() if str(e["date"]) <= str(last)}
            remark = "stored for two years ahead only; import again to extend"
            self.remarks[remark].append(place)
        return events | others

    def _distance(self, event: Event) -> timedelta:
        first, last = map(date.fromisoformat, (str(event["date"]), last_day(event)))
        return max(first - self.today, self.today - last)

    def _about(self, component: Any, whole: Any) -> Event:
        """A description is often someone else's words, so it is left out."""
        title = self._text(component, "SUMMARY") or self._text(whole or {}, "SUMMARY")
        status = str(component.get("STATUS", "")).upper()
        answers = {
            str(guest.params.get("PARTSTAT", "")).upper()
            for guest in each(component, "ATTENDEE")
            if address(guest) in self.owner
        }
        about: Event = {"title": title or "(no title)", "status": "booked"}
        if status == "CANCELLED" or "DECLINED" in answers:
            about["status"] = "cancelled"
        elif "TENTATIVE" in (status, *answers):
            about["status"] = "idea"
        if place := self._text(component, "LOCATION"):
            about["place"] = place
        if place.casefold() in ("home", "at home", "my place"):
            about["at_home"] = True
        if any(str(component.get(name, "")).upper() == v for name, v in _FREE.items()):
            about["leaves_time_free"] = True
        return about

    def _text(self, component: Any, name: str) -> str:
        text, found = redact(" ".join(map(str, each(component, name))))
        self.redacted.update(found)
        return one_line(text, 1_000)

    def _times(self, place: str, component: Any, clock: Clock) -> Event:
        start, end = clock.span(component)
        if end < start:
            start, end = end, start
            self.remarks["start and end swapped, as the end came first"].append(place)
        return _times(clock, start, end, _is_timed(component))


def _revision(component: Any) -> tuple[int, datetime]:
    given = component.get("LAST-MODIFIED") or component.get("DTSTAMP")
    try:
        stamp = given.dt
    except (AttributeError, ValueError):
        stamp = None
    is_known = isinstance(stamp, datetime) and stamp.tzinfo
    return sequence_of(component), stamp if is_known else _UNDATED


def _is_timed(component: Any) -> bool:
    return isinstance(start_of(component), datetime)


def _key(clock: Clock, was: datetime) -> str:
    """Record ids are made from this, so it must not change."""
    return str(was.date() if clock.is_all_day else clock.local(was))


def _times(clock: Clock, start: datetime, end: datetime, is_timed: bool) -> Event:
    event: Event = {}
    if is_timed:
        start, end = clock.local(start), clock.local(end)
        event["start_time"] = start.time().isoformat("minutes")
        if end != start:
            event["end_time"] = end.time().isoformat("minutes")
    event["date"] = str(start.date())
    # The end is exclusive: an all-day event ends at the next midnight.
    if (final := (end - timedelta(seconds=1)).date()) > start.date():
        event["end"] = str(final)
    return event


def _runs(
    regular: Sequence[tuple[int, Event]], starts: Sequence[datetime]
) -> Iterator[tuple[list[tuple[int, Event]], list[date]]]:
    """Neighbours that differ only in their day, with the rule's days among them."""

    def shape(pair: tuple[int, Event]) -> tuple[timedelta, timedelta, Event]:
        number, event = pair
        first, last = map(date.fromisoformat, (str(event["date"]), last_day(event)))
        rest = {name: v for name, v in event.items() if name not in ("date", "end")}
        return first - starts[number].date(), last - first, rest

    for (shift, _, _), group in groupby(regular, shape):
        run = list(group)
        yield run, [s.date() + shift for s in starts[run[0][0] : run[-1][0] + 1]]
