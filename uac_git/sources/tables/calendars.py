"""iCalendar files to series of events, in the owner's time zone."""

import re
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any
from zoneinfo import ZoneInfo

from uac_git.intake.table import Series, Table
from uac_git.model.errors import InputError
from uac_git.model.ids import digest
from uac_git.model.schema import Value
from uac_git.model.settings import Settings
from uac_git.model.text import one_line, storable
from uac_git.model.times import Moment, now
from uac_git.sources.redaction import redact
from uac_git.sources.tables.grid import check_size
from uac_git.sources.tables.recurrence import Recurrence

Event = dict[str, Value]

# What the events type can't express becomes single events, this far around today.
_PAST, _FUTURE = timedelta(366), timedelta(731)
_BLOCK = re.compile(
    r"^BEGIN:(VEVENT|VTODO|VJOURNAL)[ \t]*$", re.MULTILINE | re.IGNORECASE
)
_FAULTS = (ValueError, TypeError, AttributeError, KeyError, OverflowError)


def read_calendar(text: str, name: str, settings: Settings) -> Table:
    table = Table(name, "iCalendar", series=(found := list[Series]()))
    with warnings.catch_warnings():
        # The library warns that it reads /mozilla.org/Europe/Berlin as Europe/Berlin.
        warnings.simplefilter("ignore")
        calendar, events = _components(text, table)
    reader = _Reader(
        zone=ZoneInfo(settings.timezone),
        home=_zone(str(calendar.get("X-WR-TIMEZONE", ""))),
        today=now(settings).date(),
        owner=_owner(calendar, [event for _, event in events], settings.names),
        is_cancellation=str(calendar.get("METHOD", "")).upper() == "CANCEL",
        redacted=table.redacted,
    )
    by_uid: dict[str, list[tuple[str, Any]]] = defaultdict(list)
    for place, event in events:
        fallback = digest(str(event.get("SUMMARY")), str(event.get("DTSTART")))
        by_uid[str(event.get("UID") or fallback)].append((place, event))
    size = 0
    for uid, parts in by_uid.items():
        try:
            found.append(reader.series(uid, [event for _, event in parts]))
        except _FAULTS:
            _skip(table, "whose start, time zone or rule can't be read", parts[0][0])
        else:
            check_size(size := size + len(found[-1].events), 0)
    if not found:
        why = "".join(f"; skipped {len(p):,} {r}" for r, p in table.skipped.items())
        raise InputError(f"the calendar has no events that can be read{why}")
    if expanded := sum(series.expanded_from > date.min for series in found):
        table.remarks.append(
            f"{expanded:,} of the series repeat in a way that one record can't hold,"
            f" and are single events up to {reader.today + _FUTURE}; import again to"
            " extend"
        )
    return table


def _skip(table: Table, reason: str, place: str) -> None:
    table.skipped.setdefault(reason, []).append(place)


def _components(text: str, table: Table) -> tuple[Any, list[tuple[str, Any]]]:
    """Each event is parsed alone, so that a broken one costs no other."""
    from icalendar import Calendar, Component

    text = storable(re.sub(r"\r+\n?", "\n", text))
    # A space before a folded line is part of its text.
    text = re.sub(r"(?<![ \t])[ \t]++(?=\n(?![ \t])|\Z)", "", text)
    head, *rest = _BLOCK.split(text)
    check_size(len(rest) // 2, 0)
    zones = re.findall(r"(?ims)^BEGIN:VTIMEZONE$.*?^END:VTIMEZONE$", text)
    opening = re.split("(?im)^(?:BEGIN:VTIMEZONE|END:VCALENDAR)", head.strip())[0]
    try:
        # This also registers the file's own time zones.
        calendar = Calendar.from_ical("\n".join([opening, *zones, "END:VCALENDAR\n"]))
    except _FAULTS as error:
        fault = one_line(str(error), 100)
        raise InputError(
            f"the calendar is damaged ({fault}); export it again"
        ) from None
    events, line = [], head.count("\n") + 1
    for kind, body in zip(rest[::2], rest[1::2], strict=True):
        place, line = f"line {line}", line + body.count("\n")
        if kind.upper() != "VEVENT":
            _skip(table, "to-dos or journal entries", place)
        elif not (end := re.search(r"(?im)^END:VEVENT", body)):
            _skip(table, "cut short", place)
        else:
            try:
                block = f"BEGIN:VEVENT{body[: end.end()]}\n"
                events.append((place, Component.from_ical(block)))
            except _FAULTS:
                _skip(table, "that can't be read", place)
    return calendar, events


def _zone(name: str) -> tzinfo | None:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None


def _all(component: Any, name: str) -> list[Any]:
    value = component.get(name, [])
    return value if isinstance(value, list) else [value]


def _address(person: object) -> str:
    return str(person).casefold().removeprefix("mailto:")


def _owner(calendar: Any, events: Sequence[Any], names: Sequence[str]) -> set[str]:
    """The owner's addresses, to tell their refusal from another guest's."""
    parties = [
        [*guests, *_all(event, "ORGANIZER")]
        for event in events
        if (guests := _all(event, "ATTENDEE"))
    ]
    # Google names a person's calendar after their address.
    if "@" in (title := _address(calendar.get("X-WR-CALNAME", ""))):
        return {title}
    wanted = {name.casefold() for name in names}
    named = {
        _address(person)
        for party in parties
        for person in party
        if (name := str(person.params.get("CN", "")).casefold()) in wanted
        or name.split(" ")[0] in wanted
        or _address(person) in wanted
    }
    if named or not parties:
        return named
    everywhere = set.intersection(*({*map(_address, party)} for party in parties))
    if len(everywhere) > 1:
        everywhere -= {_address(event.get("ORGANIZER")) for event in events}
    return everywhere if len(everywhere) == 1 else set()


@dataclass(frozen=True)
class _Reader:
    zone: tzinfo
    # The calendar's own zone, in which its UTC events repeat.
    home: tzinfo | None
    today: date
    owner: set[str]
    is_cancellation: bool
    redacted: Counter[str]

    def series(self, uid: str, components: Sequence[Any]) -> Series:
        # Of two versions of one component, the later revision holds.
        ordered = sorted(components, key=lambda c: int(c.get("SEQUENCE", 0)))
        wholes = [c for c in ordered if "RECURRENCE-ID" not in c]
        whole = wholes[-1] if wholes else None
        changed = {
            self._local(_moment(c["RECURRENCE-ID"])): c
            for c in ordered
            if "RECURRENCE-ID" in c
        }
        events = {
            str(was): self._event(self._about(c, whole), c, self._start(c, was))
            for was, c in changed.items()
        }
        stamps = [c.get("LAST-MODIFIED") or c.get("DTSTAMP") for c in components]
        moments = (getattr(stamp, "dt", None) for stamp in stamps)
        modified = max(
            (m for m in moments if isinstance(m, datetime) and m.tzinfo), default=None
        )
        if whole is None:
            return Series(uid, modified, events, tuple(str(w)[:10] for w in changed))
        about = self._about(whole, None)
        if about["status"] == "cancelled":
            return Series(
                uid, modified, {"": self._event(about, whole, self._start(whole))}
            )
        repeated, expanded_from = self._repeated(about, whole, list(changed))
        return Series(uid, modified, repeated | events, (), expanded_from)

    def _repeated(
        self, about: Event, whole: Any, changed: list[Moment]
    ) -> tuple[dict[str, Event], date]:
        start = self._start(whole)
        gone = {*changed, *map(self._local, _moments(whole, "EXDATE"))}
        events, expanded_from = {}, date.min
        singles = list(_moments(whole, "RDATE"))
        rules = [Recurrence(rule, start, self.zone) for rule in _all(whole, "RRULE")]
        first, last = self.today - _PAST, self.today + _FUTURE
        if len(rules) == 1 and (pattern := rules[0].pattern(self.today, last)):
            events[""] = self._event(about, whole, start) | pattern
            if gone:
                events[""]["skipped"] = sorted({str(moment)[:10] for moment in gone})
        elif rules:
            singles += [m for rule in rules for m in rule.starts(first, last)]
            expanded_from = first
        elif self._local(start) not in gone:
            events[""] = self._event(about, whole, start)
        for moment in singles:
            local = self._local(moment)
            is_first = "" in events and local == self._local(start)
            if not is_first and not gone & {local, _day(local)}:
                events[str(local)] = self._event(about, whole, moment)
        return events, expanded_from

    def _start(self, component: Any, otherwise: Moment | None = None) -> Moment:
        if "DTSTART" not in component and otherwise:
            return otherwise
        start = _moment(component["DTSTART"])
        if isinstance(start, datetime) and self.home and start.tzname() == "UTC":
            return start.astimezone(self.home)
        return start

    def _local(self, moment: Moment) -> Moment:
        if isinstance(moment, datetime) and moment.tzinfo:
            return moment.astimezone(self.zone).replace(tzinfo=None)
        return moment

    def _about(self, component: Any, whole: Any) -> Event:
        """A description is often someone else's words, so it is left out."""
        title = self._text(component, "SUMMARY") or self._text(whole or {}, "SUMMARY")
        status = str(component.get("STATUS", "")).upper()
        answers = {
            str(guest.params.get("PARTSTAT", "")).upper()
            for guest in _all(component, "ATTENDEE")
            if _address(guest) in self.owner
        }
        about: Event = {"title": title or "(no title)", "status": "booked"}
        if self.is_cancellation or status == "CANCELLED" or "DECLINED" in answers:
            about["status"] = "cancelled"
        elif "TENTATIVE" in (status, *answers):
            about["status"] = "idea"
        if place := self._text(component, "LOCATION"):
            about["place"] = place
        if place.casefold() in ("home", "at home", "my place"):
            about["at_home"] = True
        return about

    def _text(self, component: Any, name: str) -> str:
        text, found = redact(" ".join(map(str, _all(component, name))))
        self.redacted.update(found)
        return one_line(text, 1_000)

    def _event(self, about: Event, component: Any, start: Moment) -> Event:
        length = self._length(component)
        first, last = self._local(start), self._local(start + length)
        event = about | {"date": str(_day(first))}
        if isinstance(first, datetime) and isinstance(last, datetime):
            event["start_time"] = f"{first:%H:%M}"
            if length:
                event["end_time"] = f"{last:%H:%M}"
        # The end is exclusive: an all-day event ends at the next midnight.
        final = (_instant(last) - timedelta(seconds=1)).date()
        if final > _day(first):
            event["end"] = str(final)
        return event

    def _length(self, component: Any) -> timedelta:
        length = timedelta()
        if "DTEND" in component and "DTSTART" in component:
            start, end = self._start(component), _moment(component["DTEND"])
            zone = getattr(start, "tzinfo", None) or self.zone
            if isinstance(end, datetime) and end.tzinfo:
                end = end.astimezone(zone)
            length = _instant(end) - _instant(start)
        elif "DURATION" in component:
            length += component["DURATION"].dt
        return max(length, timedelta())


def _moment(value: Any, params: Any = None) -> Moment:
    moment: object = value.dt[0] if isinstance(value.dt, tuple) else value.dt
    if not isinstance(moment, date) or not 1000 <= moment.year <= 9000:
        raise ValueError(moment)
    # The library leaves a time in a zone that it doesn't know as a floating one.
    is_floating = isinstance(moment, datetime) and not moment.tzinfo
    if is_floating and "TZID" in (params or value.params):
        raise ValueError(moment)
    return moment


def _moments(component: Any, name: str) -> Iterator[Moment]:
    for values in _all(component, name):
        yield from (_moment(value, values.params) for value in values.dts)


def _day(moment: Moment) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def _instant(moment: Moment) -> datetime:
    """On the wall clock."""
    if isinstance(moment, datetime):
        return moment.replace(tzinfo=None)
    return datetime.combine(moment, time())
