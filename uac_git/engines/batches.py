"""Facts to type, with the part of the memory that an engine is shown."""

import re
from bisect import bisect
from collections.abc import Sequence

from uac_git.engines.briefing import describe_rules
from uac_git.engines.interface import Batch
from uac_git.model.lines import Fact
from uac_git.model.schema import Record
from uac_git.model.times import instant
from uac_git.render.snapshot import Snapshot
from uac_git.replay.state import State

# Single characters for scripts that are written without spaces.
_WORD = re.compile(r"[\u2e80-\ud7af]|[^\W_\u2e80-\ud7af]{3,}")
_FEW = 100


def batch_of(
    snapshot: Snapshot, facts: Sequence[Fact], chosen: Sequence[Record] | None = None
) -> Batch:
    """A model gets the `chosen` records. An instant engine gets them all."""
    state = snapshot.state
    records = list(state.records.values()) if chosen is None else chosen
    shown = {record.id for record in records}
    return Batch(
        facts=facts,
        messages=state.messages,
        types={**snapshot.pack.types, **state.types},
        standard=snapshot.pack.types,
        records=records,
        settings=snapshot.settings,
        rules={} if chosen is None else describe_rules(snapshot),
        conflicts=[c.message for c in state.conflicts if shown & c.sides.keys()],
    )


def later_news(before: State, after: State) -> list[Fact]:
    """Untyped facts that may mean something now that an older record has arrived.

    "We cancelled Tokyo" gave no record, if last year's booking was not yet imported.
    """
    since: dict[str, tuple[str, float]] = {}
    for record in after.records.values():
        if record.id not in before.records and before.find(record.id) is None:
            said = instant(after.facts[record.facts[0]].said)
            name = next((v for v in record.values.values() if isinstance(v, str)), "")
            for word in stems(f"{name} {record.collection}"):
                since[word] = min(said, since.get(word, said))
    oldest = min(since.values(), default=None)
    if oldest is None:
        return []
    later = bisect(before.untyped, oldest, key=lambda fact: instant(fact.said))
    # Far quicker than taking each fact's words apart.
    mention = re.compile("|".join(map(re.escape, since)) if len(since) < _FEW else "")
    return [
        fact
        for fact in before.untyped[later:]
        if mention.search(fact.text.casefold())
        and any(instant(fact.said) > since[w] for w in stems(fact.text) & since.keys())
    ]


def stems(text: str) -> set[str]:
    # Five letters are stem enough to match "allergic" with "allergies".
    return {word.removesuffix("s")[:5] for word in _WORD.findall(text.casefold())}
