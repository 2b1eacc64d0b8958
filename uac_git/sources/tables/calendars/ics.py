"""One calendar file to its series, around any that can't be read."""

import warnings
from collections import defaultdict
from typing import Any
from zoneinfo import ZoneInfo

from uac_git.drafting.table import Series, Table
from uac_git.model.errors import InputError
from uac_git.model.ids import digest
from uac_git.model.settings import Settings
from uac_git.model.times import now
from uac_git.sources.tables.calendars.components import (
    FAULTS,
    Refusal,
    components,
    skip,
)
from uac_git.sources.tables.calendars.events import EventReader
from uac_git.sources.tables.calendars.owner import owners_addresses
from uac_git.sources.tables.grid import check_size

MOST_OCCURRENCES = 1_000_000
_PLACES_SHOWN = 5


def read_calendar(text: str, name: str, settings: Settings) -> Table:
    table = Table(name, "iCalendar", series=(found := list[Series]()))
    with warnings.catch_warnings():
        # The library warns that it reads /mozilla.org/Europe/Berlin as Europe/Berlin.
        warnings.simplefilter("ignore")
        calendar, events = components(text, table)
    reader = EventReader(
        zone=ZoneInfo(settings.timezone),
        today=now(settings).date(),
        owner=owners_addresses(
            calendar, [event for _, event in events], settings.names
        ),
        redacted=table.redacted,
    )
    by_uid: dict[str, list[tuple[str, Any]]] = defaultdict(list)
    for place, event in events:
        fallback = digest(str(event.get("SUMMARY")), str(event.get("DTSTART")))
        if fallback in by_uid and "RECURRENCE-ID" not in event:
            fallback = digest(
                fallback, [str(event.get(n)) for n in ("LOCATION", "DTEND")]
            )
        by_uid[str(event.get("UID") or fallback)].append((place, event))
    size = 0
    for uid, parts in by_uid.items():
        try:
            found.append(reader.series(uid, parts))
        except Refusal as refusal:
            skip(table, str(refusal), parts[0][0])
        except FAULTS:
            skip(table, "whose start, time zone or rule can't be read", parts[0][0])
        else:
            check_size(size := size + len(found[-1].events), 0)
        if reader.expanded > MOST_OCCURRENCES:
            raise InputError(
                f"its series have over {MOST_OCCURRENCES:,} occurrences by"
                f" {parts[0][0]}; export the calendar in parts"
            )
    if not found:
        why = "".join(
            f"; skipped {len(places):,} {reason} ({_shown(places)})"
            for reason, places in table.skipped.items()
        )
        raise InputError(f"the calendar has no events that can be read{why}")
    for remark, places in reader.remarks.items():
        table.remarks.append(f"{len(places):,} {remark} ({_shown(places)})")
    return table


def _shown(places: list[str]) -> str:
    return ", ".join(places[:_PLACES_SHOWN]) + ", …" * (len(places) > _PLACES_SHOWN)
