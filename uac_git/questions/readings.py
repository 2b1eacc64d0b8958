"""Is this right? Did you mean? Doubts about how one record was read."""

from collections.abc import Iterator, Mapping
from functools import cache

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


def unsure_readings(state: State) -> Iterator[Doubt]:
    @cache
    def is_risky(message: str) -> bool:
        text = state.messages[message].text
        return len(text) > _LONG_MESSAGE or (
            len(text) > _SHORTEST_PASTE and is_pasted(text)
        )

    # Each step for all at once, which is several times faster among many records.
    unconfirmed = [record for record in state.records.values() if not record.confirmed]
    firsts = [state.facts[record.facts[0]].message for record in unconfirmed]
    sizes = [len(state.messages[message].text) for message in firsts]
    for record, size in zip(unconfirmed, sizes, strict=True):
        if size <= _SHORTEST_PASTE or not all(
            is_risky(state.facts[fact].message) for fact in record.facts
        ):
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
