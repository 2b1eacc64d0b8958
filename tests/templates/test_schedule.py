from tests.templates.scenes import expect, messages


def event(title, date, start=None, stop=None, **more):
    times = {"start_time": start, "end_time": stop}
    return {"title": title, "date": date, "status": "booked", **times, **more}


def beside_choir(date, **choir):
    """Choir is on Tuesdays from 19:00 to 21:00, and began on 7 January."""
    weekly = event("choir", "2025-01-07", "19:00", "21:00", repeats="weekly") | choir
    return {"events": [weekly, event("dinner", date, "19:30")]}


def beside(*events):
    return {"events": [event("dentist", "2025-06-12", "14:00", "15:30"), *events]}


def test_an_overlap_says_what_it_assumed():
    assert messages(
        "event_overlap", **beside(event("call", "2025-06-12", "13:30"))
    ) == [
        'Schedule conflict: your "dentist" (14:00 to 15:30) and your "call" (13:30, '
        "assumed to last an hour) overlap by 30 minutes on Thursday 12 June 2025, in "
        "2 days. Move or cancel one of them."
    ]


def test_two_routines_raise_one_alert_for_their_first_clash():
    events = [
        event("choir", "2025-01-07", "19:00", "21:00", repeats="weekly"),
        event("board", "2025-01-01", "20:00", "22:00", repeats="monthly"),
    ]
    (message,) = messages("event_overlap", events=events)
    assert "first overlap by 60 minutes on Tuesday 1 July 2025" in message


def test_overlaps_of_single_events():
    call = event("call", "2025-06-12", "15:00")
    expect(
        "event_overlap",
        warning={
            "inside": beside(call),
            "from the night before": beside(
                event("shift", "2025-06-11", "22:00", "14:30")
            ),
            "several days": beside(
                event("fair", "2025-06-11", "09:00", "17:00", end="2025-06-13")
            ),
        },
        info={"rough": beside(call | {"date": "2025-06"})},
        quiet={
            "back to back": beside(call | {"start_time": "15:30"}),
            "an hour before": beside(call | {"start_time": "13:00"}),
            "no time": beside(call | {"start_time": None}),
            "cancelled": beside(call | {"status": "cancelled"}),
            "another's": beside(call | {"who": "Mia"}),
            "told twice": beside(event("the dentist", "2025-06-12", "14:00")),
        },
    )


def test_overlaps_of_recurring_events():
    expect(
        "event_overlap",
        warning={
            "today": beside_choir("2025-06-10"),
            "named days": beside_choir("2025-06-13", weekdays=["Monday", "Friday"]),
            "on week": beside_choir("2025-06-24", every=2),
            "daily": beside_choir("2025-06-14", repeats="daily"),
            "monthly": beside_choir("2025-08-07", repeats="monthly"),
            "yearly": beside_choir("2026-01-07", repeats="yearly"),
            "last time": beside_choir("2025-06-17", until="2025-06-17"),
        },
        quiet={
            "past": beside_choir("2025-06-03"),
            "another day": beside_choir("2025-06-11"),
            "off week": beside_choir("2025-06-17", every=2),
            "skipped": beside_choir("2025-06-17", skipped=["2025-06-17"]),
            "ended": beside_choir("2025-06-17", until="2025-06-16"),
            "dropped": beside_choir("2025-06-17", status="cancelled"),
        },
    )


def away(date, trip=(), **more):
    denver = {"destination": "Denver", "start": "2025-08-11", "end": "2025-08-15"}
    return {
        "events": [event("plumber", date, at_home=True) | more],
        "trips": [denver | {"status": "booked"} | dict(trip)],
    }


def test_being_away_tells_the_whole_story():
    assert messages("away_from_home", **away("2025-08-13")) == [
        'Away from home: your "plumber" at home on 13 August 2025 conflicts with your '
        "trip to Denver (11 August 2025 to 15 August 2025): it is 2 days after the "
        "trip starts. Move it, or have someone else be there."
    ]


def test_being_away_is_as_sure_as_the_dates():
    expect(
        "away_from_home",
        warning={
            "one night": away("2025-08-11", {"end": "2025-08-12"}),
            "runs into it": away("2025-08-09", end="2025-08-12"),
            "all month": away("2025-09", {"end": "2025-10-05"}),
        },
        info={
            "first day": away("2025-08-11"),
            "last day": away("2025-08-15"),
            "routine": away("2025-01-07", repeats="weekly"),
            "rough trip": away("2025-08-13", {"start": "2025-08", "end": None}),
            "rough event": away("2025-08"),
        },
        quiet={
            "after": away("2025-08-16"),
            "remote": away("2025-08-13", at_home=False),
            "anywhere": away("2025-08-13", at_home=None),
            "cancelled": away("2025-08-13", {"status": "cancelled"}),
            "another's": away("2025-08-13", {"who": "husband"}),
            "past": away("2025-06-09", {"start": "2025-06-01"}),
        },
    )


def due(date=None, **more):
    return {"deadlines": [{"title": "return", "due": date, "status": "open", **more}]}


def test_a_deadline_shows_how_it_was_derived():
    rows = [
        due(anchor="2025-05-14", offset=30, unit="days"),
        due(anchor="2025-08-08", offset=-2, unit="months"),
        due(anchor="2025-06-07", offset=5, unit="business days"),
    ]
    assert messages("deadline_due", deadlines=[r["deadlines"][0] for r in rows]) == [
        'Deadline: your "return" is due on 13 June 2025, in 3 days (30 days after '
        "14 May 2025). Do it, or say that it is done.",
        'Missed deadline: your "return" was due on 8 June 2025, 2 days ago (2 months '
        "before 8 August 2025). Ask whether it can still be done, or say that it is "
        "done.",
        'Deadline: your "return" is due on 13 June 2025, in 3 days (5 business days '
        "after 7 June 2025, ignoring holidays). Do it, or say that it is done.",
    ]


def test_a_deadline_alerts_for_a_week_each_side():
    expect(
        "deadline_due",
        warning={
            "in a week": due("2025-06-17"),
            "a week ago": due("2025-06-03"),
            "rough anchor": due(anchor="2025-05", offset=2, unit="weeks"),
        },
        info={"this month": due("2025-06"), "this year": due("2025")},
        quiet={
            "in eight days": due("2025-06-18"),
            "eight days ago": due("2025-06-02"),
            "done": due("2025-06-11", status="done"),
            "no date": due(anchor="2025-06-10"),
            "beyond the calendar": due(
                anchor="2025-06-10", offset=10**15, unit="years"
            ),
        },
    )


def test_an_event_that_leaves_the_time_free_clashes_with_nothing():
    free = event("focus", "2025-06-12", "13:00", "16:00", leaves_time_free=True)
    expect("event_overlap", quiet={"free": beside(free)})
    expect(
        "away_from_home",
        quiet={
            "at home": in_town(None, at_home=True, leaves_time_free=True),
            "in town": in_town("Berlin", leaves_time_free=True),
        },
    )


def in_town(place, home="Berlin", to="Tokyo", title="dentist", day="04", **more):
    trip = {"destination": to, "start": "2025-07-01", "end": "2025-07-10"}
    return {
        "attributes": [{"name": "home", "value": home}],
        "trips": [trip | {"status": "booked"}],
        "events": [event(title, f"2025-07-{day}", place=place, **more)],
    }


def test_an_event_in_the_home_town_during_a_trip():
    address = "Zahnarzt, Torstr. 5, 10119 Berlin"
    expect(
        "away_from_home",
        warning={
            "address": in_town(address),
            "no commas": in_town("Torstr. 5 10119 Berlin Germany"),
            "district": in_town("Praxis, Berlin-Mitte"),
            "floor": in_town("Charité Berlin, 2. OG"),
            "inland trip": in_town(address, to="Munich"),
            "home with country": in_town(address, "Berlin, Germany"),
            "home as address": in_town(address, "Kastanienallee 3, 10435 Berlin"),
            "small town": in_town("Markt 1, 34117 Kassel", "Am Weg 2, Kassel, Hessen"),
            "accents": in_town("Bahnhofstrasse 1, Zurich", "Zürich"),
            "river": in_town("Zeil 1, Frankfurt", "Frankfurt am Main"),
            "state": in_town("1 Main St, Austin, TX 78701, USA", "Austin, Texas"),
            "province": in_town("1 King St W, Toronto, ON", "Toronto"),
            "also a state": in_town("5 W 4th St, New York, NY", "New York City"),
            "postcode": in_town("10 Harley St, London W1G 9PF, UK", "London"),
            "trip to a namesake": in_town("Paris", "Paris, Texas", "Paris, France"),
            "local name": in_town("Marienplatz 1, 80331 München", "Munich"),
            "street last": in_town("Zahnarzt Berlin, Torstr. 5"),
            "another journey": in_town("Berlin BER", title="Flight to Rome"),
        },
        info={"day of leaving": in_town(address, day="01")},
        quiet={
            "remote": in_town(address, at_home=False),
            "link": in_town("https://meet.example.org/berlin"),
            "hybrid": in_town("Microsoft Teams Meeting; Berlin"),
            "call": in_town("Berlin", title="Video call with the office"),
            "trip home": in_town(address, to="Berlin"),
            "trip through home": in_town(address, to="Berlin and Paris"),
            "inside a word": in_town("Berliner Str. 5, Potsdam"),
            "street after": in_town("12 London Road", "London"),
            "street before": in_town("3 rue de Berlin"),
            "named after it": in_town("Café Berlin, Markt 1, 34117 Kassel"),
            "namesake": in_town("Paris, Texas", "Paris"),
            "longer name": in_town("New York", "York"),
            "only a country": in_town("Augsburg, Germany", "Germany", "Munich"),
            "another state": in_town("1 Main St, Portland, ME 04101", "Portland, OR"),
            "a word too": in_town("Reading room, British Library, London", "Reading"),
            "flight out": in_town("Berlin BER", title="Flight to Tokyo", day="01"),
            "way back": in_town("Berlin Hbf", title="ICE 703", day="10"),
            "no place": in_town(None),
        },
    )
