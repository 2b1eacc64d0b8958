"""What the logs add up to."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from uac_git.model.lines import Ack, Conflict, Fact, Message, Rule, Span
from uac_git.model.schema import Key, Record, RecordType
from uac_git.replay.records import History, fact_order, place_of, replaced_facts


@dataclass(frozen=True)
class State:
    """Messages, facts and records are the live ones, by id, in the order first said."""

    messages: dict[str, Message]
    facts: dict[str, Fact]
    types: dict[str, RecordType]
    records: dict[str, Record]
    retired: dict[str, Record]
    # Left without a required field, so not rendered.
    withheld: dict[str, Record]
    # Records by their natural key. A live one hides one that is not.
    keys: dict[Key, str]
    # The keys that records had before the owner corrected them.
    former_keys: dict[Key, str]
    # A record that was said to be the same as another, and the id that both go by.
    aliases: dict[str, str]
    # The aliases that rest only on a natural key, by the id that they go by.
    duplicates: dict[str, list[str]]
    histories: dict[str, History]
    rules: dict[str, Rule]
    # Those whose sides have not changed.
    conflicts: list[Conflict]
    acks: list[Ack]
    pending_messages: list[Message]
    pending_facts: list[Fact]
    untyped: list[Fact]
    # For a fact that is pending again, the lines whose death made it so.
    unsettled: dict[str, set[str]]
    # The engines that have read each message and fact.
    readers: dict[str, frozenset[str]]
    # The stretches of each message whose facts were retracted.
    forgotten: dict[str, list[Span]]
    # Lines that were retracted, superseded or erased; and edits that count for nothing.
    taken_back: set[str]
    dead: set[str]
    # Why a line can't be replayed, by the fact or message that it rests on.
    stranded: dict[str, str]
    # Ids and collections on which more hangs than shows here, so that a new line about
    # one takes a full replay: a fact that a dead edit cites, or a side of a conflict.
    entangled: set[str]
    erased: frozenset[str]
    clock: int

    @property
    def pending(self) -> int:
        return len(self.pending_messages) + len(self.pending_facts)

    @cached_property
    def replaced(self) -> dict[str, str]:
        """A fact whose value no longer holds, and the later fact that overrode it."""
        changed = sorted(r for r, edits in self.histories.items() if len(edits) > 1)
        return dict(pair for r in changed for pair in replaced_facts(self.histories[r]))

    @property
    def all_records(self) -> dict[str, Record]:
        """Live, retired and withheld."""
        return self.withheld | self.retired | self.records

    def order_of(self, fact: Fact) -> tuple[object, ...]:
        return fact_order(fact, place_of(self.messages[fact.message]))

    def live_facts(self, ids: Iterable[str]) -> list[Fact]:
        """In the order said."""
        return sorted(filter(None, map(self.facts.get, ids)), key=self.order_of)

    def find(self, record: str) -> Record | None:
        """Live, retired or withheld."""
        record = self.aliases.get(record, record)
        groups = (self.records, self.retired, self.withheld)
        return next((group[record] for group in groups if record in group), None)
