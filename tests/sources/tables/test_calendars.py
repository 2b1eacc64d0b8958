import pytest
from msgspec.structs import replace

from tests.sources.tables.files import calendar, ingest, read
from uac_git import Memory
from uac_git.model.errors import InputError
from uac_git.model.pack import standard_pack
from uac_git.sources.tables.calendars import ics

YOGA = (
    "UID:yoga | SUMMARY:Yoga | DTSTART:20250603T180000 | DTEND:20250603T190000"
    " | RRULE:FREQ=WEEKLY;BYDAY=TU"
)
DENTIST = "UID:teeth | SUMMARY:Dentist | DTSTART:20250617T183000 | DURATION:PT1H"
MOVED = "UID:yoga | RECURRENCE-ID:20250617T180000 | DTSTART:20250618T070000"


def events(*given, head="", **settings):
    (table,) = read(calendar(*given, head=head).encode(), "a.ics", **settings)
    return [event for series in table.series for event in series.events.values()]


def booked(memory):
    code = "sorted((e.title, str(e.date)) for e in events if e.status == 'booked')"
    return memory.query(code).value


def test_times_move_to_the_owners_zone():
    (call,) = events(
        "SUMMARY:Call | DTSTART;TZID=Pacific Standard Time:20250612T170000"
        " | DTEND:20250613T010000Z | DESCRIPTION:Someone else's words",
        timezone="Europe/Berlin",
    )
    assert call == {
        "title": "Call",
        "status": "booked",
        "date": "2025-06-13",
        "start_time": "02:00",
        "end_time": "03:00",
    }


def test_the_end_of_an_all_day_event_is_exclusive():
    day, fair = events(
        "UID:1 | DTSTART;VALUE=DATE:20250701 | DTEND;VALUE=DATE:20250702",
        "UID:2 | DTSTART;VALUE=DATE:20250701 | DTEND;VALUE=DATE:20250704",
    )
    assert ("end" in day, "start_time" in day, fair["end"]) == (
        False,
        False,
        "2025-07-03",
    )


def test_a_series_is_one_event_with_its_exceptions():
    series, moved = events(f"{YOGA};COUNT=5 | EXDATE:20250610T180000", MOVED)
    assert (series["repeats"], series["until"]) == ("weekly", "2025-07-01")
    assert series["skipped"] == ["2025-06-10", "2025-06-17"]
    assert (moved["title"], moved["date"]) == ("Yoga", "2025-06-18")


@pytest.mark.parametrize(
    ("start", "rule", "days"),
    [
        ("20250610", "MONTHLY;BYDAY=2TU;COUNT=3", ["06-10", "07-08", "08-12"]),
        ("20250531", "MONTHLY;UNTIL=20250901", ["05-31", "07-31", "08-31"]),
    ],
)
def test_what_one_record_cannot_hold_is_expanded(start, rule, days):
    found = events(f"DTSTART;VALUE=DATE:{start} | RRULE:FREQ={rule}")
    assert [event["date"] for event in found] == [f"2025-{day}" for day in days]


def test_a_series_follows_its_own_zones_change_of_clocks():
    found = events(
        "DTSTART;TZID=America/New_York:20251021T090000 | RRULE:FREQ=WEEKLY;COUNT=3",
        timezone="Europe/Berlin",
    )
    assert [event["start_time"] for event in found] == ["15:00", "14:00", "15:00"]


def test_only_the_owners_refusal_counts():
    guests = "ATTENDEE;PARTSTAT={}:mailto:a@x.org | ATTENDEE;PARTSTAT={}:mailto:b@x.org"
    found = events(
        f"UID:1 | DTSTART:20250701T100000 | {guests.format('DECLINED', 'ACCEPTED')}",
        f"UID:2 | DTSTART:20250702T100000 | {guests.format('ACCEPTED', 'DECLINED')}",
        head="X-WR-CALNAME:a@x.org",
    )
    assert [event["status"] for event in found] == ["cancelled", "booked"]


@pytest.mark.parametrize(
    "bad",
    [
        "DTSTART:soon",
        "SUMMARY:No start",
        "DTSTART;TZID=Nowhere:20250701T100000",
        "DTSTART:20250701T100000 | RRULE:FREQ=SECONDLY",
        "DTSTART:20250701T100000 | RRULE:often",
    ],
)
def test_one_bad_event_is_skipped_and_counted(bad):
    (table,) = read(calendar(bad, DENTIST).encode(), "a.ics")
    assert [series.uid for series in table.series] == ["teeth"]
    assert list(table.skipped.values()) == [["line 3"]]


def test_the_rules_see_events_and_a_later_export_moves_them(memory):
    off = "UID:off | SUMMARY:Off | DTSTART:20250701T100000 | STATUS:CANCELLED"
    first = calendar(YOGA, f"{DENTIST} | DTSTAMP:20250601T000000Z", off)
    result = ingest(memory, "a.ics", first)
    assert "2 events new, 0 already stored, 1 skipped" in result.notes[0]
    assert "overlap by 30 minutes" in result.raised[0].message
    later = f"{DENTIST.replace('0617', '0619')} | DTSTAMP:20250605T000000Z"
    assert ingest(memory, "a.ics", calendar(YOGA, later)).cleared
    assert ingest(memory, "a.ics", first).commits == []
    assert booked(memory) == [("Dentist", "2025-06-19"), ("Yoga", "2025-06-03")]
    ingest(memory, "a.ics", calendar(f"{later} | STATUS:CANCELLED"))
    assert booked(memory) == [("Yoga", "2025-06-03")]


def test_one_occurrence_can_move_alone_and_back(memory):
    assert ingest(memory, "a.ics", calendar(YOGA, DENTIST)).raised
    assert ingest(memory, "a.ics", calendar(f"{MOVED} | SUMMARY:Yoga")).cleared
    assert len(booked(memory)) == 3
    assert ingest(memory, "a.ics", calendar(YOGA)).raised
    assert len(booked(memory)) == 2
    assert memory.verify() == []


def timetable(*given, head=""):
    """In Berlin, each record's first and last day and its times."""
    return sorted(
        " ".join(filter(None, map(e.get, ("date", "until", "start_time", "end_time"))))
        for e in events(*given, head=head, timezone="Europe/Berlin")
    )


def remarks(*given):
    return read(calendar(*given).encode(), "a.ics")[0].remarks


def test_a_change_to_this_and_future_occurrences_splits_the_series():
    onward = (
        "UID:yoga | RECURRENCE-ID;RANGE=THISANDFUTURE:20250617T180000"
        " | DTSTART:20250618T190000 | DTEND:20250618T203000"
    )
    assert timetable(f"{YOGA};COUNT=8", onward) == [
        "2025-06-03 2025-06-10 18:00 19:00",
        "2025-06-18 2025-07-23 19:00 20:30",
    ]
    _, later = events(YOGA, onward)
    assert (later["weekdays"], "until" in later) == (["Wednesday"], False)
    assert "RANGE is not followed" in remarks(onward)[0]


def test_a_past_series_follows_the_clocks_too():
    assert timetable(
        "DTSTART:20230902T180000Z | RRULE:FREQ=WEEKLY;UNTIL=20240127T180000Z"
    ) == ["2023-09-02 2023-10-28 20:00", "2023-11-04 2024-01-27 19:00"]
    old = timetable("DTSTART:20100112 | RRULE:FREQ=MONTHLY;BYDAY=2TU;COUNT=2")
    assert old == ["2010-01-12", "2010-02-09"]


BERLIN = "DTSTART;TZID=Europe/Berlin:20270104T100000"
ALL_DAY = "DTSTART;VALUE=DATE:20270104"


@pytest.mark.parametrize(
    ("start", "rule", "until"),
    [
        (ALL_DAY, "INTERVAL=3;COUNT=-1;UNTIL=20270630", "2027-06-30"),
        (ALL_DAY, "COUNT=0;UNTIL=20270630", "2027-06-30"),
        (ALL_DAY, "COUNT=2;UNTIL=20270630", "2027-01-11"),
        (ALL_DAY, "COUNT=-1", None),
        (ALL_DAY, "UNTIL=99991231T235959Z;X-NAME=1", None),
        (ALL_DAY, "UNTIL=20991231", "2099-12-31"),
        (ALL_DAY, "UNTIL=20270117T230000Z", "2027-01-18"),
        (ALL_DAY, "UNTIL=20270117T235959Z", "2027-01-17"),
        (BERLIN, "UNTIL=20270118", "2027-01-18"),
        (BERLIN, "UNTIL=20270118T090000Z", "2027-01-18"),
        (BERLIN, "UNTIL=20270118T085959Z", "2027-01-11"),
        (BERLIN, "UNTIL=20270118T100000", "2027-01-18"),
        ("DTSTART:20270104T100000", "UNTIL=20270118T090000Z", "2027-01-18"),
    ],
)
def test_where_a_rule_ends(start, rule, until):
    (one,) = events(f"{start} | RRULE:FREQ=WEEKLY;{rule}", timezone="Europe/Berlin")
    assert (one["date"], one.get("until")) == ("2027-01-04", until)


@pytest.mark.parametrize(
    ("given", "stored"),
    [
        ("DTSTART:20270503 | DTEND:20270503 | RRULE: | EXDATE:", ["2027-05-03"]),
        ("DTSTART;TZID=Asia/Tokyo;VALUE=DATE:20270104", ["2027-01-04"]),
        (
            f"{BERLIN} | rrule:freq=weekly; byday=MO, TU;until=;count=4; | SEQUENCE:",
            ["2027-01-04 2027-01-12 10:00"],
        ),
        (f"{BERLIN} | RRULE:FREQ=DAILY | RRULE:FREQ=DAILY", ["2027-01-04 10:00"]),
        (f"{BERLIN} | DTEND: | DURATION:PT90M", ["2027-01-04 10:00 11:30"]),
        (f"{BERLIN} | DTEND:20270104T080000Z", ["2027-01-04 09:00 10:00"]),
        (
            f"{BERLIN} | RDATE;VALUE=PERIOD:20270106T120000Z/PT2H,"
            "20270107T120000Z/20270107T123000Z | RDATE;VALUE=DATE:20270108",
            [
                "2027-01-04 10:00",
                "2027-01-06 13:00 15:00",
                "2027-01-07 13:00 13:30",
                "2027-01-08 10:00",
            ],
        ),
        (
            f"{ALL_DAY} | RRULE:FREQ=WEEKLY;COUNT=2 | RRULE:FREQ=MONTHLY;COUNT=2",
            ["2027-01-04", "2027-01-11", "2027-02-04"],
        ),
        (
            f"{BERLIN} | RRULE:FREQ=HOURLY;COUNT=3 | EXDATE:20270104T100000Z",
            ["2027-01-04 10:00", "2027-01-04 12:00"],
        ),
        (
            f"{BERLIN} | RRULE:FREQ=MINUTELY;INTERVAL=15;COUNT=2",
            ["2027-01-04 10:00", "2027-01-04 10:15"],
        ),
    ],
)
def test_other_ways_to_give_times(given, stored):
    assert timetable(given) == stored


def test_utc_and_floating_times_are_in_the_calendars_own_zone():
    assert timetable(
        "UID:1 | DTSTART:20270104T100000",
        "UID:2 | DTSTART:20270308T150000Z | RRULE:FREQ=WEEKLY;COUNT=2",
        head="X-WR-TIMEZONE:America/New_York",
    ) == ["2027-01-04 16:00", "2027-03-08 16:00", "2027-03-15 15:00"]


@pytest.mark.parametrize("start", [ALL_DAY, BERLIN])
@pytest.mark.parametrize("gone", ["20270111", "20270111T090000Z", "20270111T100000Z"])
def test_an_exdate_deletes_a_moved_occurrence_too(start, gone):
    (only,) = events(
        f"UID:1 | SEQUENCE:3 | {start} | RRULE:FREQ=WEEKLY;COUNT=4 | EXDATE:{gone}",
        "UID:1 | SEQUENCE:1 | RECURRENCE-ID:20270111 | DTSTART:20270112",
    )
    assert (only["until"], only["skipped"]) == ("2027-01-25", ["2027-01-11"])


def test_the_latest_revision_of_an_occurrence_holds():
    newer = f"{MOVED.replace('0618', '0619')} | SEQUENCE:2"
    assert timetable(YOGA, newer, f"{MOVED} | SEQUENCE:1")[1:] == ["2025-06-19 07:00"]


@pytest.mark.parametrize(
    ("rule", "reason"),
    [
        ("RRULE:FREQ=SECONDLY;BYMONTH=2;BYMONTHDAY=30", "too often"),
        ("RRULE:FREQ=MINUTELY", "too often"),
        ("RRULE:FREQ=DAILY;BYMONTH=2;BYMONTHDAY=30", "matches no day"),
        ("RRULE:FREQ=HOURLY;BYDAY=MO;BYSETPOS=2", "matches no day"),
        ("RRULE:FREQ=DAILY;INTERVAL=0", "can't be read"),
        ("RRULE:RSCALE=CHINESE;FREQ=YEARLY", "can't be read"),
        ("RRULE:FREQ=DAILY;COUNT:4", "can't be read"),
        ("RRULE FREQ=DAILY", "can't be read"),
        ("RRULE:FREQ=DAILY | EXDATE:soon", "can't be read"),
        ("RRULE:FREQ=DAILY | EXRULE:FREQ=WEEKLY", "EXRULE"),
    ],
)
def test_a_rule_that_is_refused_is_named_with_its_line(rule, reason):
    with pytest.raises(InputError, match=rf"{reason}.*\(line 3\)"):
        events(f"{BERLIN} | {rule}")


@pytest.mark.parametrize(
    ("given", "remark"),
    [
        ([f"{BERLIN} | DTEND:20270104T080000Z"], "swapped"),
        ([f"{BERLIN} | RRULE:FREQ=DAILY;UNTIL=20200101"], "no day left"),
        ([f"{MOVED} | RRULE:FREQ=DAILY"], "is not followed"),
        ([f"{BERLIN} | RRULE:FREQ=MONTHLY;BYDAY=1MO"], "import again"),
        ([f"{BERLIN} | RRULE:FREQ=HOURLY;UNTIL=20270501"], "2,000 events"),
        ([f"UID:1 | {BERLIN}", f"UID:1 | {ALL_DAY} | SEQUENCE:1"], "same UID"),
    ],
)
def test_what_is_not_stored_as_written_is_named_with_its_line(given, remark):
    (found,) = remarks(*given)
    assert remark in found and found.endswith("(line 3)")


def test_events_without_a_uid_may_share_a_title_and_a_start():
    both = events(f"{BERLIN} | LOCATION:Hall", f"{BERLIN} | LOCATION:Yard")
    assert [one["place"] for one in both] == ["Hall", "Yard"]


def test_joined_calendars_keep_their_own_zone_and_method():
    heads = ["X-WR-TIMEZONE:Asia/Tokyo", "METHOD:CANCEL", ""]
    text = "".join(
        calendar(f"UID:{h} | DTSTART:20270104T100000", head=h) for h in heads
    )
    (table,) = read(text.encode(), "a.ics", timezone="Europe/Berlin")
    assert [
        (s.events[""]["start_time"], s.events[""]["status"]) for s in table.series
    ] == [("02:00", "booked"), ("10:00", "cancelled"), ("10:00", "booked")]


def test_an_event_that_lost_its_first_line_is_named():
    text = calendar(f"{BERLIN} | END:VEVENT | {ALL_DAY}", "DTSTART:soon")
    assert read(text.encode(), "a.ics")[0].skipped == {
        "with no BEGIN:VEVENT": ["line 7"],
        "whose start, time zone or rule can't be read": ["line 8"],
    }


def test_too_many_occurrences_in_all_are_refused(monkeypatch):
    monkeypatch.setattr(ics, "MOST_OCCURRENCES", 15)
    ten = [f"UID:{n} | {BERLIN} | RRULE:FREQ=DAILY;COUNT=10" for n in range(3)]
    with pytest.raises(InputError, match="over 15 occurrences by line 8; export"):
        events(*ten)


@pytest.mark.parametrize(
    "free", ["TRANSP:TRANSPARENT", "X-MICROSOFT-CDO-BUSYSTATUS:FREE"]
)
def test_an_event_may_leave_the_time_free(memory, free):
    assert not ingest(memory, "a.ics", calendar(f"{YOGA} | {free}", DENTIST)).raised
    assert ingest(memory, "a.ics", calendar(f"{YOGA} | TRANSP:OPAQUE")).raised


def test_a_collection_made_without_the_newer_field_gains_it(memory):
    older = {"title": "Old", "status": "booked", "place": "Here", "repeats": "daily"}
    with pytest.MonkeyPatch.context() as patch:
        kind = standard_pack().types["events"]
        fields = tuple(f for f in kind.fields if f.name != "leaves_time_free")
        patch.setitem(standard_pack().types, "events", replace(kind, fields=fields))
        ingest(memory, "a.ics", calendar(YOGA), collection="work")
    memory = Memory(memory.path)
    ingest(memory, "a.ics", calendar(f"{YOGA} | TRANSP:TRANSPARENT"), collection="work")
    assert memory.query("[e.leaves_time_free for e in work]").value == [True]
    memory.put("chores", older)
    with pytest.raises(InputError, match="not a calendar's events"):
        ingest(memory, "a.ics", calendar(YOGA), collection="chores")


def test_a_series_changes_records_without_leaving_any_behind(memory):
    plain = f"{YOGA};COUNT=6 | DTSTAMP:2025060{{}}T000000Z"
    onward = MOVED.replace("-ID:", "-ID;RANGE=THISANDFUTURE:")
    ingest(memory, "a.ics", calendar(plain.format(2), onward))
    assert booked(memory) == [("Yoga", "2025-06-03"), ("Yoga", "2025-06-18")]
    ingest(memory, "a.ics", calendar(plain.format(3)))
    assert booked(memory) == [("Yoga", "2025-06-03")]
    assert ingest(memory, "a.ics", calendar(plain.format(1), onward)).commits == []


@pytest.mark.parametrize("last", ["home", "trip", "calendar"])
def test_an_event_in_the_home_town_alerts_whichever_came_last(memory, last):
    trip = {"destination": "Tokyo", "start": "2025-06-15", "end": "2025-06-20"}
    there = calendar(rf"{DENTIST} | LOCATION:Zahnarzt\, Torstr. 5\, 10119 Berlin")
    steps = {
        "home": lambda: memory.put("attributes", {"name": "home", "value": "Berlin"}),
        "trip": lambda: memory.put("trips", trip | {"status": "booked"}),
        "calendar": lambda: ingest(memory, "a.ics", there),
    }
    final = steps.pop(last)
    assert [step().raised for step in steps.values()] == [[], []]
    (alert,) = final().raised
    assert (alert.rule, alert.severity) == ("away_from_home", "warning")
    assert '"Dentist" at Zahnarzt, Torstr. 5, 10119 Berlin on 17 June' in alert.message


def test_a_calendar_that_no_rule_sees_says_so(memory):
    hidden = ingest(memory, "a.ics", calendar(YOGA), collection="work")
    assert "No standard rule sees events in work" in hidden.notes[-1]
    assert "No standard rule" not in str(ingest(memory, "a.ics", calendar(YOGA)).notes)
