"""Generated calendars, as stored, against what recurring-ical-events makes of them."""

import random
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events

from tests.sources.tables.files import calendar, ingest
from uac_git import Memory

ZONES = ["Europe/Berlin", "America/New_York", "Australia/Sydney", "Asia/Kolkata", "UTC"]
DAYS = ["MO", "TU", "WE", "TH", "FR", "SA", "SU"]
FIRST, LAST = date(2020, 1, 1), date(2027, 5, 1)


def written(name, moment):
    if not isinstance(moment, datetime):
        return f"{name};VALUE=DATE:{moment:%Y%m%d}"
    if str(moment.tzinfo) == "UTC":
        return f"{name}:{moment:%Y%m%dT%H%M%S}Z"
    zone = f";TZID={moment.tzinfo}" if moment.tzinfo else ""
    return f"{name}{zone}:{moment:%Y%m%dT%H%M%S}"


def rule(pick, start):
    days = ",".join(pick.sample(DAYS, pick.randint(1, 3)))
    text = pick.choice(
        [
            "DAILY;INTERVAL=9",
            f"DAILY;BYDAY={days}",
            "WEEKLY",
            f"WEEKLY;BYDAY={days}",
            f"WEEKLY;INTERVAL=2;BYDAY={days};WKST={pick.choice(DAYS)}",
            "WEEKLY;BYMONTH=1,2,9",
            "MONTHLY",
            "MONTHLY;INTERVAL=5",
            f"MONTHLY;BYDAY={pick.choice([1, 2, -1])}{pick.choice(DAYS)}",
            f"MONTHLY;BYDAY={days};BYSETPOS=-1",
            "MONTHLY;BYMONTHDAY=-1",
            "YEARLY",
            "YEARLY;BYMONTH=11;BYDAY=4TH",
        ]
    )
    end = start + timedelta(pick.randint(2, 900))
    until = f"UNTIL={end:%Y%m%d}"
    if isinstance(end, datetime):
        end += timedelta(hours=pick.choice([-1, 0, 1]))
        utc = end.tzinfo and end.astimezone(UTC)
        until = f"UNTIL={utc:%Y%m%dT%H%M%S}Z" if utc else f"UNTIL={end:%Y%m%dT%H%M%S}"
    ends = ["", f";COUNT={pick.randint(1, 40)}", f";{until}", f";COUNT=-1;{until}"]
    return f"RRULE:FREQ={text}{pick.choice(ends)}"


def occurrences(text):
    # The library fails on COUNT=-1 after an UNTIL in UTC.
    parsed = icalendar.Calendar.from_ical(text.replace(";COUNT=-1", ""))
    return recurring_ical_events.of(parsed).between(2019, LAST + timedelta(9))


def series(pick, uid, head):
    start = date(2021, 1, 1) + timedelta(pick.randrange(1700))
    start = pick.choice([start, start, date(2024, 1, 31), date(2024, 2, 29)])
    length = timedelta(pick.choice([1, 1, 3]))
    if pick.random() < 0.8:
        zone = pick.choice([*map(ZoneInfo, ZONES), None])
        hour = pick.choice([0, 9, 14, 18, 22])
        start = datetime(start.year, start.month, start.day, hour, 30, tzinfo=zone)
        length = timedelta(minutes=pick.choice([0, 20, 60, -20]))
    lines = [f"UID:{uid}", f"SUMMARY:{uid}", "SEQUENCE:2", written("DTSTART", start)]
    by_duration = f"DURATION:{icalendar.vDuration(length).to_ical().decode()}"
    lines.append(pick.choice([written("DTEND", start + length), by_duration]))
    lines += [rule(pick, start) for _ in range(pick.choice([0, 1, 1, 1, 1, 2]))]
    found = occurrences(calendar(" | ".join(lines), head=head))
    starts = sorted({one["DTSTART"].dt for one in found})[:40]
    changes = []
    for was in pick.sample(starts, min(len(starts), pick.randint(0, 4))):
        kind = pick.choice(["gone", "moved", "both", "onward", "added"])
        if kind in ("gone", "both"):
            lines.append(written("EXDATE", was))
        if kind == "added":
            lines.append(written("RDATE", was + timedelta(3)))
        elif kind != "gone":
            moved = was + timedelta(pick.choice([0, 1, 7]), hours=pick.choice([0, 1]))
            name = "RECURRENCE-ID" + ";RANGE=THISANDFUTURE" * (kind == "onward")
            change = [
                f"UID:{uid} | SUMMARY:{uid} {kind} | SEQUENCE:{pick.randint(1, 3)}",
                written(name, was),
                written("DTSTART", moved),
                written("DTEND", moved + abs(length)),
            ]
            changes.append(" | ".join(change))
    return [" | ".join(lines), *changes]


def expected(text, zone):
    for one in occurrences(text):
        start, end = one["DTSTART"].dt, one["DTEND"].dt
        if not isinstance(start, datetime):
            yield str(one["SUMMARY"]), str(start), str(end - timedelta(1)), "", ""
            continue
        if start.tzinfo:
            start, end = start.astimezone(zone), end.astimezone(zone)
        last = max(start, end - timedelta(seconds=1))
        times = f"{start:%H:%M}", f"{end:%H:%M}" * (end != start)
        yield str(one["SUMMARY"]), str(start.date()), str(last.date()), *times


@pytest.mark.parametrize("seed", range(3))
def test_what_is_stored_gives_the_librarys_occurrences(seed):
    zone = ZONES[seed % len(ZONES)]
    memory = Memory.init("alice", timezone=zone)
    pick = random.Random(seed)
    head = ["", "X-WR-TIMEZONE:America/Chicago", ""][seed % 3]
    events = [e for number in range(40) for e in series(pick, f"s{number}", head)]
    ingest(memory, "a.ics", text := calendar(*events, head=head))
    stored = Counter()
    for year in range(FIRST.year, LAST.year + 1):
        code = (
            "'|'.join(','.join([e.title, str(e.date), str(e.end or e.date),"
            " str(e.start_time or '')[:5], str(e.end_time or '')[:5]])"
            f" for e in events_between(date({year}, 1, 1), date({year}, 12, 31))"
            f" if e.date.year == {year})"
        )
        rows = memory.query(code).value.split("|")
        stored.update(tuple(row.split(",")) for row in rows if row)
    wanted = Counter(expected(text, ZoneInfo(zone)))
    assert len(wanted) > 1_000
    wrong = (stored - wanted) + (wanted - stored)
    assert [(row, stored[row]) for row in sorted(wrong) if row[1] < str(LAST)] == []
