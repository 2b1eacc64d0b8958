"""What the audit operations return."""

from dataclasses import dataclass, field

from uac_git.model.results import Alert, RecordChange, WriteResult
from uac_git.model.schema import Value


@dataclass(frozen=True)
class Source:
    fact: str
    quote: str
    speaker: str
    said: str | None
    message: str
    # The format that the message came in.
    source: str
    commit: str | None
    engine: str


@dataclass(frozen=True)
class ValueTrail:
    field: str
    value: Value
    # False once a later value has replaced it.
    current: bool
    sources: list[Source]
    commit: str | None
    engine: str


@dataclass(frozen=True)
class RecordTrail:
    id: str
    collection: str
    who: str
    # "live", "retired" or "withheld".
    standing: str
    # Latest first.
    values: list[ValueTrail]


@dataclass(frozen=True)
class Trail:
    id: str
    alert: Alert | None
    # For a fact or a message.
    facts: list[Source]
    records: list[RecordTrail]


@dataclass(frozen=True)
class RuleChange:
    change: str
    name: str


@dataclass(frozen=True)
class Diff:
    old: str
    new: str
    records: list[RecordChange]
    rules: list[RuleChange]


@dataclass(frozen=True)
class Erasure:
    """What goes or, with `result`, what went."""

    # Each as its date, its speaker and its start.
    messages: list[str]
    facts: int
    edits: int
    records: list[RecordChange]
    result: WriteResult | None = None
    # Where the text could still be found afterwards.
    leftovers: list[str] = field(default_factory=list)
