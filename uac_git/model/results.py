"""What operations return."""

import operator
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from datetime import date
from typing import Any, Literal

from uac_git.model.schema import Severity, Value
from uac_git.model.text import count

SEVERITIES: tuple[Severity, ...] = ("critical", "warning", "info")
Channel = Literal["state", "facts", "archive"]
CHANNELS: tuple[Channel, ...] = ("state", "facts", "archive")


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong, and where."""

    check: str
    file: str
    line: int | None
    message: str

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"


@dataclass(frozen=True)
class Evidence:
    fact: str
    said: str | None
    speaker: str
    quote: str


@dataclass(frozen=True)
class Alert:
    id: str
    severity: Severity
    rule: str
    message: str
    records: list[str]
    evidence: list[Evidence]
    # Those of the records that only the offline engine has read.
    unconfirmed: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Question:
    id: str
    message: str
    evidence: list[Evidence]


@dataclass(frozen=True)
class RecordInfo:
    id: str
    collection: str
    who: str
    # As the logs spell them: dates, times and decimals are text.
    values: dict[str, Value]
    confirmed: bool
    evidence: list[Evidence]


class RecordList(list[RecordInfo]):
    # The ids of those that have ended or were called off.
    past: frozenset[str] = frozenset()


@dataclass(frozen=True)
class RecordChange:
    change: Literal["added", "changed", "removed"]
    collection: str
    id: str
    summary: str
    # Its values as the logs spell them, or none if it was not there.
    before: Mapping[str, Value]
    after: Mapping[str, Value]


@dataclass(frozen=True)
class CheckResult:
    today: date
    alerts: list[Alert]
    # Rules that failed, and damage to the logs. Either can hide an alert.
    errors: list[Finding]
    pending: int
    untyped: int
    # Records left out because a required field lost its fact.
    withheld: list[str]
    acknowledged: list[Alert]
    rules: list[str]
    # The rules that are among the errors.
    failed: list[str]
    # Standard rules that are off, because a table took the name of what they read.
    disabled: list[str]
    # What an assumed statement changed. If that is nothing, no rule saw it.
    assumed: list[RecordChange] | None = None
    # The most serious first.
    questions: list[Question] = field(default_factory=list)

    def at_least(self, severity: Severity) -> list[Alert]:
        levels = SEVERITIES[: SEVERITIES.index(severity) + 1]
        return [alert for alert in self.alerts if alert.severity in levels]

    @property
    def complete(self) -> bool:
        """Whether all input was read and every rule ran."""
        return not self.errors and not self.pending


@dataclass(frozen=True)
class Delivery:
    # Its place in the list and its scheme. The rest may be a secret.
    address: str
    # An alert's id, or "incomplete".
    alert: str
    error: str | None


@dataclass(frozen=True)
class NotifyResult:
    sent: list[Delivery]
    failed: list[Delivery]
    # These three describe the check. Alerts that were sent before count too.
    complete: bool
    alerts: int
    questions: int

    @property
    def ok(self) -> bool:
        """Whether every address has now had every alert that there may be."""
        return self.complete and not self.failed


@dataclass(frozen=True)
class Commit:
    id: str
    subject: str


@dataclass(frozen=True)
class Tokens:
    input: int = 0
    output: int = 0
    # The part of the input that was read from the server's cache.
    cached: int = 0

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(*map(operator.add, astuple(self), astuple(other)))

    def __sub__(self, other: "Tokens") -> "Tokens":
        return Tokens(*map(operator.sub, astuple(self), astuple(other)))

    def __str__(self) -> str:
        return f"{self.input:,} in ({self.cached:,} cached), {self.output:,} out"


@dataclass(frozen=True)
class Estimate:
    """What a run would send to a model."""

    destination: str
    messages: int
    facts: int
    # Those sent.
    tokens: int
    output_tokens: int = 0
    requests: int = 0
    # At the listed price, if that is known.
    dollars: float | None = None
    seconds: int = 0

    def __str__(self) -> str:
        work = count(self.messages, "message")
        work += f" and {count(self.facts, 'fact')}" if self.facts else ""
        money = "" if self.dollars is None else f", ${self.dollars:,.2f}"
        minutes = max(1, round(self.seconds / 60))
        time = count(minutes, "minute") if minutes < 90 else f"{minutes / 60:.1f} hours"
        return (
            f"{work} to {self.destination}: roughly {count(self.requests, 'request')},"
            f" {self.tokens:,} input tokens, {self.output_tokens:,} output tokens"
            f"{money} and {time}"
        )


@dataclass(frozen=True)
class EngineInfo:
    name: str
    in_use: bool
    # Whether this machine seems to have what it needs. Only a request can tell.
    available: bool
    needs: str
    costs: str
    # Where people's text goes.
    sends: str


@dataclass(frozen=True)
class RuleInfo:
    name: str
    author: Literal["standard", "pack", "model", "user", "removed"]
    purpose: str


@dataclass(frozen=True)
class PackInfo:
    name: str
    version: str
    collections: list[str]
    rules: list[str]


@dataclass(frozen=True)
class WriteResult:
    engine: str | None = None
    tokens: Tokens | None = None
    # Only from a dry run with a model.
    estimate: Estimate | None = None
    commits: list[Commit] = field(default_factory=list)
    # How many are new.
    messages: int = 0
    facts: int = 0
    records: list[RecordChange] = field(default_factory=list)
    raised: list[Alert] = field(default_factory=list)
    cleared: list[Alert] = field(default_factory=list)
    # The new facts that gave no record; of a large import, the last few.
    left_untyped: list[Evidence] = field(default_factory=list)
    # These three describe the whole memory afterwards, as in a check.
    errors: list[Finding] = field(default_factory=list)
    pending: int = 0
    untyped: int = 0
    notes: list[str] = field(default_factory=list)
    # The open questions that quote a fact which this write stored or read.
    questions: list[Question] = field(default_factory=list)


@dataclass(frozen=True)
class QueryResult:
    value: object
    printed: str
    # Facts that no record holds, and that a count therefore misses.
    pending: int
    untyped: int


@dataclass(frozen=True)
class Status:
    messages: int
    facts: int
    pending: int
    untyped: int
    records: int
    withheld: int
    rules: int
    collections: dict[str, int]
    domains: list[str]
    # Each wall of the sandbox, and whether it stands on this machine.
    sandbox: dict[str, bool] = field(default_factory=dict)
    # What needs the owner's attention, such as a log that has grown large.
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Hit:
    channel: Channel
    id: str
    said: str | None
    speaker: str
    text: str
    # The text or, if it is long, the part that matches best.
    excerpt: str
    score: float = 0
    # The later fact that overrides what this says.
    replaced_by: str | None = None


class Hits(list[Hit]):
    # Set when the search had to do without embeddings.
    note: str | None = None


@dataclass(frozen=True)
class QueryRun:
    code: str
    value: object


@dataclass(frozen=True)
class Answer:
    text: str
    # False when the memory does not hold the answer, or there is no model.
    known: bool
    sources: list[Hit]
    queries: list[QueryRun]
    notes: list[str]
    engine: str
    tokens: Tokens | None = None


@dataclass(frozen=True)
class Pending:
    instructions: str
    messages: list[dict[str, Any]]
    facts: list[dict[str, Any]]
    # How many more messages and facts wait beyond the limit.
    remaining: int
    types: list[dict[str, Any]]
    records: list[dict[str, Any]]
    rules: dict[str, str]
    reply_schema: dict[str, Any]
