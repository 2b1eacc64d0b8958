"""What an engine is given, and what it must answer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from uac_git.model.lines import Fact, Message
from uac_git.model.reply import Reply, Statement
from uac_git.model.schema import Record, RecordType
from uac_git.model.settings import Settings


@dataclass(frozen=True)
class Window:
    """A stretch of one conversation."""

    # In order, with the assistant's turns and some earlier ones for context.
    messages: Sequence[Message]
    # The ids of the messages to take facts from.
    pending: frozenset[str]
    settings: Settings


@dataclass(frozen=True)
class Batch:
    """Facts to type, in the order said, with the part of the memory they may touch."""

    facts: Sequence[Fact]
    # By id: at least the messages that the facts quote.
    messages: Mapping[str, Message]
    # By collection: the declared types, and the standard ones not yet in use.
    types: Mapping[str, RecordType]
    records: Sequence[Record]
    settings: Settings
    # For a model: what each rule does, and the conflicts raised about the records.
    rules: Mapping[str, str] = field(default_factory=dict)
    conflicts: Sequence[str] = ()
    # For a local engine, whose batch is everything: told how many facts are done.
    progress: Callable[[int], None] | None = None


class LocalEngine(Protocol):
    """An engine that is quick and free, and so reads everything under the lock."""

    name: str

    def memorize(self, window: Window) -> list[Statement]: ...

    def structure(self, batch: Batch) -> Reply:
        """Every fact of the batch must be cited by an edit, or skipped."""
