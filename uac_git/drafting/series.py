"""A calendar's series to events, each kept up to date by its UID."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from msgspec.structs import replace

from uac_git.drafting.arrivals import Arrival, admit
from uac_git.drafting.draft import Draft
from uac_git.drafting.fitting import Misfit, Row, own_type
from uac_git.drafting.rows import quoted, records_by_message, row_text, row_values
from uac_git.drafting.table import Outcome, Series
from uac_git.model.ids import digest, make_id
from uac_git.model.lines import Message, Retire, Set
from uac_git.model.times import instant, now, stamp
from uac_git.render.snapshot import Snapshot

SOURCE = "icalendar"
EVENTS = "events"

# An occurrence that its series no longer has. Its record is retired.
_REMOVED = "removed"
_ADDED = ("leaves_time_free",)


def add_series(
    draft: Draft,
    head: Snapshot,
    calendar: Sequence[Series],
    outcome: Outcome,
    since: date | None,
    undated: str | None,
) -> None:
    """Raises ValueError if the collection does not hold events."""
    name = outcome.collection
    _declare(draft, name)
    records = records_by_message(head)
    threads: dict[str, dict[str, Message]] = defaultdict(dict)
    for message in head.state.messages.values():
        if message.source == SOURCE and message.id in records:
            threads[message.conversation][records[message.id]] = message
    present = stamp(now(head.settings), head.settings)
    arrivals, changes = [], {}
    for series in calendar:
        thread = make_id("c", SOURCE, name, series.uid)
        stored = threads[thread]
        given = series.modified and stamp(series.modified, head.settings)
        whole = stored.get(make_id("r", thread, ""))
        # An older export may hold the series in other records than the stored one.
        is_stale = bool(
            given
            and whole
            and not series.replaces
            and instant(given) < instant(whole.said)
        )
        for record, event in _events(series, thread, stored):
            old, text = stored.get(record), row_text(name, event)
            said = given or undated or (old and old.said) or None
            said = min(said, present, key=instant)
            if is_stale or (
                old and (old.text == text or instant(said) < instant(old.said))
            ):
                outcome.known += 1
            elif not old and event["status"] == "cancelled":
                outcome.skip("cancelled or declined", str(event["date"]))
            elif not old and since and last_day(event) < str(since):
                outcome.skip("before --since", str(event["date"]))
            else:
                origin = digest(record, old and old.id)
                message = Message("", SOURCE, thread, 0, said, "user", text, origin)
                arrivals.append(Arrival(message))
                changes[thread, text] = record, event, old
    admitted = admit(head, arrivals).messages
    outcome.known += len(arrivals) - len(admitted)
    read = []
    for message in admitted:
        record, event, old = changes[message.conversation, message.text]
        cited = (quoted(draft, message, file=outcome.file).id,)
        read += [message.id, *cited]
        outcome.updated += bool(old)
        outcome.stored += not old
        if event["status"] == _REMOVED:
            draft.add(Retire, record=record, facts=cited)
        else:
            values = dict.fromkeys(row_values(old.text) if old else ()) | event
            draft.add(Set, collection=name, record=record, values=values, facts=cited)
    draft.mark_read(read)


def _declare(draft: Draft, collection: str) -> None:
    fields = draft.pack.types[EVENTS].fields
    if (kind := draft.type_of(collection)) is None:
        draft.declare(own_type(draft, collection, fields))
        return
    held = {field.name: field.type for field in kind.fields}
    # A collection made by an earlier version lacks the fields added since.
    if any(held.get(f.name, f.name in _ADDED and f.type) != f.type for f in fields):
        raise Misfit("its records are not a calendar's events")
    draft.declare(replace(kind, fields=fields))


def _events(
    series: Series, thread: str, stored: Mapping[str, Message]
) -> Iterator[tuple[str, Row]]:
    """By record, what the calendar now says of each event, stored ones included."""
    events = {make_id("r", thread, part): e for part, e in series.events.items()}
    yield from events.items()
    whole = make_id("r", thread, "")
    is_off = whole in events and events[whole]["status"] == "cancelled"
    for record, message in stored.items():
        old = row_values(message.text)
        if record in events or old["status"] == _REMOVED:
            continue
        if series.replaces:
            days = {
                d for d in series.replaces if str(old["date"]) <= d <= last_day(old)
            }
            if days and "repeats" in old:
                skipped = old.get("skipped")
                days.update(skipped if isinstance(skipped, list) else ())
                yield record, old | {"skipped": sorted(days)}
        elif record == whole or last_day(old) >= series.expanded_from.isoformat():
            yield record, old | {"status": "cancelled" if is_off else _REMOVED}


def last_day(event: Row) -> str:
    if "repeats" in event:
        return str(event.get("until", date.max))
    return str(event.get("end", event["date"]))
