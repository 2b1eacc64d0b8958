"""Is this right? Did you mean? Doubts about how one record was read."""

from collections.abc import Iterator, Mapping

from uac_git.engines.language.pasted import is_pasted
from uac_git.model.doubts import Change, Doubt, Respelling, holds_until
from uac_git.model.evidence import as_fields
from uac_git.model.ids import make_id
from uac_git.model.text import one_line
from uac_git.questions.wording import titled
from uac_git.replay.overview import NAME_FIELDS
from uac_git.replay.state import State

_LONG_MESSAGE = 400
# Shorter ones are not worth the look, and there are many.
_SHORTEST_PASTE = 60


def is_risky(message: str) -> bool:
    size = len(message)
    return size > _LONG_MESSAGE or (size > _SHORTEST_PASTE and is_pasted(message))


def unsure_readings(state: State, risky: set[str]) -> Iterator[Doubt]:
    """`risky` are the facts of the messages that are."""
    for record in state.records.values() if risky else ():
        if record.confirmed or not risky.issuperset(record.facts):
            continue
        yield Doubt(
            make_id("q", "right", record.id),
            "right",
            "info",
            f"Is this right? {titled(record)} was read out of a long or pasted message"
            f" ({one_line(as_fields(record.values), 160)}), and an alert rests on it."
            " Yes confirms it, and no deletes it.",
            facts=record.facts,
            quoted=record.facts[-3:],
            yes=(Change(record.id, {}),),
            no=(Change(record.id, None),),
            record=record.id,
            needs_alert=True,
            said=(record.said or "")[:10],
        )


def misspellings(state: State, found: Mapping[str, Respelling]) -> Iterator[Doubt]:
    for name, slip in found.items():
        record = state.records[name]
        yield Doubt(
            slip.question(name),
            "spelling",
            "info",
            f'Did you mean "{one_line(slip.meant, 60)}"? {titled(record)} is in no'
            " table. Yes corrects it.",
            facts=record.facts,
            quoted=record.facts[-1:],
            yes=(Change(name, {NAME_FIELDS[slip.collection]: slip.meant}),),
            record=name,
            until=holds_until(record),
            said=(record.said or "")[:10],
        )
