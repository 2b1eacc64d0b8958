"""Which of a calendar's guests is its owner."""

from collections.abc import Sequence
from typing import Any

from uac_git.sources.tables.calendars.components import each


def address(person: object) -> str:
    return str(person).casefold().removeprefix("mailto:")


def owners_addresses(
    calendar: Any, events: Sequence[Any], names: Sequence[str]
) -> set[str]:
    """The owner's addresses, to tell their refusal from another guest's."""
    parties = [
        [*guests, *each(event, "ORGANIZER")]
        for event in events
        if (guests := each(event, "ATTENDEE"))
    ]
    # Google names a person's calendar after their address.
    if "@" in (title := address(calendar.get("X-WR-CALNAME", ""))):
        return {title}
    wanted = {name.casefold() for name in names}
    named = {
        address(person)
        for party in parties
        for person in party
        if (name := str(person.params.get("CN", "")).casefold()) in wanted
        or name.split(" ")[0] in wanted
        or address(person) in wanted
    }
    if named or not parties:
        return named
    everywhere = set.intersection(*({*map(address, party)} for party in parties))
    if len(everywhere) > 1:
        everywhere -= {address(event.get("ORGANIZER")) for event in events}
    return everywhere if len(everywhere) == 1 else set()
