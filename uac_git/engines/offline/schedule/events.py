"""Appointments and weekly commitments, and what later becomes of them."""

from dataclasses import replace
from datetime import date

from uac_git.engines.language.clock import find_minutes, spell_clock
from uac_git.engines.language.tense import tense_at
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import SCHEDULE, WORDS
from uac_git.engines.offline.reading.passage import Passage, sources_of
from uac_git.engines.offline.reading.topics import affects, recall, referent, title_of
from uac_git.engines.offline.schedule.weekly import occurrences, weekly_rule
from uac_git.engines.offline.travel.destinations import destinations
from uac_git.model.schema import Value

_CALLED_OFF = SCHEDULE["called_off"] | SCHEDULE["denied"]
_REFUSED = SCHEDULE["refused"]


def recognise(passage: Passage, events: Ledger) -> None:
    if _revise(passage, events) or not passage.own:
        return
    if rule := weekly_rule(passage):
        _book(passage, events, *rule)
        return
    latest = next(filter(None, map(_day_ahead, passage.earlier)), None)
    is_same_day = passage.has(SCHEDULE["same_day"])
    for part in passage.split(passage.clocks if is_same_day else passage.spans):
        if found := _day_ahead(part):
            latest = found
            _book(part, events, *found)
        elif latest and part.clocks and part.has(SCHEDULE["same_day"]):
            _book(part, events, part.clocks[0].start, latest[1])


def _day_ahead(passage: Passage) -> tuple[int, Values] | None:
    days = [(span, day) for span, day in passage.days() if day >= passage.said]
    is_lapsing = passage.has(SCHEDULE["lapses"]) and not passage.clocks
    is_timed = passage.clocks and passage.has(SCHEDULE["not_deadlines"])
    is_due = is_lapsing or (passage.has(SCHEDULE["due"]) and not is_timed)
    if not days or is_due or passage.reports(SCHEDULE["called_off"]):
        return None
    # In "booked it today for Friday", the event is on the later day.
    span, day = max(days, key=lambda found: found[1])
    is_over = day == passage.said and tense_at(passage.folded, span.start) == "past"
    if is_over or passage.follows(SCHEDULE["due_by"], span.start):
        return None
    return span.start, known(date=day.isoformat(), end=span.until)


def _book(passage: Passage, events: Ledger, offset: int, when: Values) -> None:
    if not passage.is_firm(offset) or passage.has(SCHEDULE["not_events"]):
        return
    if _is_refused(passage, offset):
        return
    others = [p for p in passage.story[1:] if not p.spans]
    story = [passage, *(p for p in others if not p.has(SCHEDULE["same_day"]))]
    timed = next((other for other in story if other.clocks), None)
    placed, at_home = _whereabouts(story)
    if at_home is None and passage.follows(SCHEDULE["visiting"], offset):
        at_home = not _names_town(passage)
    is_arranged = passage.has(SCHEDULE["occasions"]) and passage.has(
        SCHEDULE["arranged"]
    )
    is_occasion = is_arranged and not passage.follows(SCHEDULE["departing"], offset)
    named = title_of(passage, offset)
    is_visit = at_home and not passage.has(SCHEDULE["spending"])
    if not named or not (timed or is_visit or is_occasion):
        return
    title, namer = named
    entry = recall(
        events,
        replace(passage, text=title),
        lambda e: when["date"] == e.values["date"]
        or ("repeats" in when and e.values.get("repeats")),
    )
    values = {**when, "status": "booked", **(_hours(timed, entry) if timed else {})}
    if at_home is not None:
        values["at_home"] = at_home
    if not entry:
        values["title"] = title
    events.set(entry, passage.who, values, sources_of(passage, namer, timed, placed))


def _is_refused(passage: Passage, offset: int) -> bool:
    """As in "they invited me for Friday, and I said no"."""
    replies = [verb for verb in passage.reported(_REFUSED) if verb.start() > offset]
    later = (other.reports(_REFUSED) for other in passage.later[:1] if not other.spans)
    return bool(passage.has(SCHEDULE["invited"], 0, offset) and (replies or any(later)))


def _whereabouts(story: list[Passage]) -> tuple[Passage | None, bool | None]:
    if covered := next(filter(_is_covered, story), None):
        return covered, False
    for cue in ("remote", "elsewhere", "at_home", "local"):
        for passage in story if cue != "remote" else story[:1]:
            if passage.has(SCHEDULE[cue]):
                if _names_town(story[0]):
                    return None, None
                return passage, cue in ("at_home", "local")
    return None, None


def _is_covered(passage: Passage) -> bool:
    """Will someone else be at home instead, or need nobody be?"""
    offer = passage.has(SCHEDULE["stands_in"])
    if offer and not passage.follows(WORDS["first_person"], offer.start()):
        return passage.is_firm(offer.start())
    return bool(passage.reports(SCHEDULE["covered"]))


def _names_town(passage: Passage) -> bool:
    """Then it may well be where the person is travelling."""
    return any(
        clause.word(first - 1) in ("in", "to") and clause.word(first - 2) != "here"
        for clause in passage.sources
        for _, first, _ in destinations(clause)
    )


def _hours(passage: Passage, entry: Entry | None) -> dict[str, Value]:
    clocks = [clock for clock in passage.clocks if not _is_denied(passage, clock.start)]
    if not clocks:
        return {}
    is_moved = passage.has(SCHEDULE["moved"])
    first, last = clocks[-1 if is_moved else 0][3:]
    if last and passage.has(SCHEDULE["moved_from"]) and clocks[-1].lead == "from":
        # "Moved from 2 to 4" reads as a stretch.
        first, last = last, None
    if last is None and not is_moved and len(clocks) == 2 and clocks[1].first > first:
        last = clocks[1].first
    lengths = (find_minutes(other.folded) for other in [passage, *passage.later[:1]])
    if last is None and (length := next(filter(None, lengths), _length(entry))):
        last = first + length
    return known(start_time=spell_clock(first)) | (
        {"end_time": spell_clock(last)} if last or _length(entry) else {}
    )


def _length(entry: Entry | None) -> int:
    """In minutes, which an event keeps when it moves."""
    times = [entry and entry.values.get(name) for name in ("start_time", "end_time")]
    if not all(times):
        return 0
    start, end = (int(str(time)[:2]) * 60 + int(str(time)[3:5]) for time in times)
    return max(0, end - start)


def _is_denied(passage: Passage, offset: int) -> bool:
    return passage.follows(SCHEDULE["replaced"], offset)


def _is_ahead(entry: Entry, passage: Passage) -> bool:
    is_ahead = str(entry.values["date"]) >= passage.said.isoformat()
    is_ahead |= bool(entry.values.get("repeats"))
    return is_ahead and entry.values["status"] == "booked"


def _revise(passage: Passage, events: Ledger) -> bool:
    moved = passage.reports(SCHEDULE["moved"])
    covered = _is_covered(passage)
    is_ending = passage.reports(_CALLED_OFF | SCHEDULE["given_up"])
    if not (moved or covered or is_ending) or not (entry := _meant(passage, events)):
        return False
    off = affects(passage, _CALLED_OFF, entry)
    quits = passage.own and affects(passage, SCHEDULE["given_up"], entry)
    is_weekly = entry.values.get("repeats")
    values: Values = {}
    if is_weekly and (off or moved) and not weekly_rule(passage):
        skipped = [] if quits else occurrences(entry, passage)
        values = known(skipped=skipped)
    moved = moved if affects(passage, SCHEDULE["moved"], entry) else None
    if not values and (moved or (off and passage.has(SCHEDULE["arranged"]))):
        values = _moved(passage, entry)
    # Missing one week ends no weekly class.
    if not values and (quits if is_weekly else off):
        values = {"status": "cancelled"}
    if not values and covered:
        values = {"at_home": False}
    if values:
        events.update(entry, values, passage.sources)
    # One week's class that moves is also an event of its own.
    return bool(values) and not (moved and "skipped" in values)


def _meant(passage: Passage, events: Ledger) -> Entry | None:
    if entry := recall(events, passage, lambda e: _is_ahead(e, passage)):
        return entry
    # "My appointment on the 18th" names it by its day.
    for span, day in passage.days("future"):
        on_day = events.find(passage.who, day.isoformat())
        if len(on_day) == 1 and not passage.follows(SCHEDULE["new_value"], span.start):
            is_meant = passage.has(SCHEDULE["unnamed"]) or len(passage.spans) > 1
            return on_day[0] if is_meant else None
    return referent(events, passage, lambda e: _is_ahead(e, passage))


def _moved(passage: Passage, entry: Entry) -> Values:
    values = _hours(passage, entry)
    if rule := weekly_rule(passage):
        return {**values, **rule[1]}
    days: list[date] = [
        # "From the 3rd to the 9th" reads as a range.
        span.until.first if span.until else day
        for span, day in passage.days("future")
        if not _is_denied(passage, span.start)
    ]
    if fresh := [day for day in days if day.isoformat() != entry.values["date"]]:
        ahead = [day for day in fresh if day > passage.said] or fresh
        values["date"] = ahead[-1].isoformat()
    for span in [] if days else passage.dates("future"):
        if span.when and passage.follows(SCHEDULE["new_value"], span.start):
            values["date"] = span.when.iso
    return values
