"""The library's front door."""

import copy
import datetime
import os
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from uac_git import operations
from uac_git.engines.choice import Client
from uac_git.model.lines import AGENT, OWNERS_EDIT
from uac_git.model.pack import standard_pack
from uac_git.model.results import (
    CHANNELS,
    Answer,
    Channel,
    CheckResult,
    Finding,
    Hits,
    NotifyResult,
    PackInfo,
    Pending,
    QueryResult,
    Question,
    RecordList,
    RuleInfo,
    Status,
    WriteResult,
)
from uac_git.model.schema import RecordType
from uac_git.model.settings import DateOrder
from uac_git.model.trails import Diff, Erasure, Trail
from uac_git.store.repository import Repository
from uac_git.workspace.packs import upcoming
from uac_git.workspace.views import refresh_views
from uac_git.workspace.workspace import Confirm, Progress, Workspace

if TYPE_CHECKING:
    from uac_git.sources.gathering import Input

DEFAULT_BUDGET = 8_000
When = str | datetime.date | None


class Memory:
    """One person's memory. It is safe to share between threads and processes.

    `engine`, `model` and `endpoint` override the environment and git's config.
    `engine` is a name, or an Anthropic or OpenAI client of your own.
    `progress` is called with a step's name, how much is done, and the total.
    `confirm` is asked before a large run is sent to a model; without it, all are sent.
    `hosted` says that it is one of many users', whom nobody's own plan may serve.
    `packs` are folders, each read once per process. A write adds or upgrades them.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        *,
        engine: str | Client | None = None,
        model: str | None = None,
        endpoint: str | None = None,
        progress: Progress | None = None,
        confirm: Confirm | None = None,
        hosted: bool = False,
        packs: Sequence[str | os.PathLike[str]] = (),
    ) -> None:
        repo = Repository.open(Path(path).expanduser())
        name, client = (engine, None) if isinstance(engine, str) else (None, engine)
        choices = {"engine": name, "model": model, "endpoint": endpoint}
        given = operations.packs.load_packs(packs) if packs else []
        self._workspace = Workspace(
            repo, standard_pack(), progress, confirm, choices, client, hosted, given
        )
        self._workspace.prepare()
        self._author = OWNERS_EDIT

    @classmethod
    def init(
        cls,
        path: str | os.PathLike[str],
        *,
        names: Sequence[str] = (),
        timezone: str | None = None,
        date_order: DateOrder | None = None,
        **options: Any,
    ) -> Self:
        """Create a memory and open it with `options`. `names` are the owner's."""
        names = [names] if isinstance(names, str) else names
        if packs := options.get("packs"):
            # A bad pack must leave no folder behind.
            operations.packs.load_packs(packs)
        operations.create.create(Path(path).expanduser(), names, timezone, date_order)
        memory = cls(path, **options)
        memory.check()
        return memory

    @property
    def path(self) -> Path:
        return self._workspace.repo.root

    def __repr__(self) -> str:
        return f"Memory({str(self.path)!r})"

    def _for_agent(self) -> Self:
        """The same memory, with corrections logged as an agent's."""
        other = copy.copy(self)
        other._author = AGENT
        return other

    def ingest(
        self,
        *sources: "Input",
        me: str | None = None,
        date: When = None,
        date_order: DateOrder | None = None,
        since: When = None,
        collection: str | None = None,
        engine: str | None = None,
        structure: bool = True,
        dry_run: bool = False,
        batch_api: bool = False,
        encoding: str | None = None,
        map: Mapping[str, str] | None = None,
    ) -> WriteResult:
        """Store paths, binary files or lists of messages. `date` dates the undated.

        `map` names a table's column for each field of a standard `collection`.
        """
        return operations.ingest.ingest(
            self._workspace,
            sources,
            me=me,
            date=date,
            date_order=date_order,
            since=since,
            collection=collection,
            engine=self._workspace.engine(engine),
            structure=structure,
            dry_run=dry_run,
            batch_api=batch_api,
            encoding=encoding,
            mapping=map,
        )

    def archive(
        self, *sources: "Input", me: str | None = None, date: When = None
    ) -> WriteResult:
        """Store messages now, and leave them pending for a later `structure`."""
        return operations.ingest.ingest(self._workspace, sources, me=me, date=date)

    def remember(
        self, text: str, *, date: When = None, engine: str | None = None
    ) -> WriteResult:
        """Store one statement by the owner, dated now unless `date` is given."""
        return operations.remember.remember(self._workspace, text, date, engine)

    def put(
        self, collection: str, values: Mapping[str, object], *, key: object = None
    ) -> WriteResult:
        """Store a row of your own. A known `key` or record id updates that record."""
        return operations.put.put(self._workspace, collection, values, key)

    def records(self, collection: str | None = None) -> RecordList:
        """List the records with their evidence, by domain and current ones first."""
        return operations.records.records(upcoming(self._workspace), collection)

    def schema(self) -> dict[str, RecordType]:
        """Give each collection's domain and fields, the unused standard ones too."""
        return operations.records.schema(upcoming(self._workspace))

    def update(self, id: str, values: Mapping[str, object]) -> WriteResult:
        """Correct fields of one record. None clears a field."""
        return operations.correct.update(self._workspace, id, values, self._author)

    def delete(self, *ids: str) -> WriteResult:
        """Remove these records and no other. Their facts stay."""
        return operations.correct.delete(self._workspace, ids, self._author)

    def confirm(self, *ids: str) -> WriteResult:
        """Say that these records, which only `offline` has read, are right."""
        return operations.correct.confirm(self._workspace, ids, self._author)

    def export(self, path: str | os.PathLike[str]) -> Path:
        """Write a zip that holds a git bundle, and the records as JSON."""
        return operations.export.export(self._workspace, Path(path))

    def structure(
        self,
        *,
        rebuild: bool = False,
        engine: str | None = None,
        dry_run: bool = False,
        reread: bool = False,
        batch_api: bool = False,
    ) -> WriteResult:
        """Have the engine type what is pending or, with `rebuild`, every fact.

        With `reread`, a model reads again the messages that only `offline` has read.
        With `batch_api`, messages are read at half the price, within a day.
        """
        return operations.structure.structure(
            self._workspace, engine, dry_run, rebuild, reread, batch_api
        )

    def add_rule(
        self, rule: str | os.PathLike[str], *, engine: str | None = None
    ) -> WriteResult:
        """From a .py file, a request in words, or the name of a removed rule."""
        return operations.rules.add_rule(self._workspace, rule, engine)

    def remove_rule(self, name: str) -> WriteResult:
        """Remove a rule. It does not come back by itself."""
        return operations.rules.remove_rule(self._workspace, name)

    def rules(self) -> list[RuleInfo]:
        return operations.rules.list_rules(self._workspace)

    def add_pack(self, path: str | os.PathLike[str]) -> WriteResult:
        """Copy in a folder of types and rules, unless this version or a later is in."""
        return operations.packs.add_pack(self._workspace, path)

    def remove_pack(self, name: str) -> WriteResult:
        """Remove a pack's rules. Its records stay."""
        return operations.packs.remove_pack(self._workspace, name)

    def packs(self) -> list[PackInfo]:
        return operations.packs.list_packs(self._workspace.head())

    def pending(self, *, limit: int = 100) -> Pending:
        """What an agent needs in order to write a reply for `apply`."""
        return operations.pending.pending(self._workspace, limit)

    def _pending_in_brief(
        self, limit: int | None, collections: Sequence[str], guide: bool
    ) -> Pending:
        return operations.brief.brief(self._workspace, limit, collections, guide)

    def apply(self, reply: Mapping[str, Any]) -> WriteResult:
        """Store an agent's reply, or raise GateError with findings to mend it by."""
        return operations.apply.apply(self._workspace, reply)

    def check(
        self, *, today: When = None, at: When = None, assuming: str | None = None
    ) -> CheckResult:
        """Run the rules. No alerts is an all-clear only if the result is `complete`.

        `at` is a revision or a day. `assuming` is a statement to try, and not store.
        """
        return operations.check.check(self._workspace, today, at, assuming)

    def questions(self) -> list[Question]:
        """What the memory is unsure of, the most serious first."""
        return self.check().questions

    def answer(self, id: str, yes: bool) -> WriteResult:
        """Answer a question. Its message says what a yes does."""
        return operations.review.answer(self._workspace, id, yes, self._author)

    def ack(self, alert: str, *, until: When = None) -> WriteResult:
        """Silence an alert. It returns if its facts or its severity change."""
        return operations.ack.ack(self._workspace, alert, until)

    def notify(
        self, *addresses: str, quotes: bool = False, user: str | None = None
    ) -> NotifyResult:
        """Send each Apprise address the alerts that it has not had.

        A failed send is in the result's `failed`, and the next call tries it again.
        `user` is whom the messages name; by default, the memory's folder.
        """
        return operations.notify.notify(self._workspace, addresses, quotes, user)

    def query(self, code: str, *, at: When = None) -> QueryResult:
        """Run Python over the collections and `facts`. It ends with its value."""
        return operations.query.query(self._workspace, code, at)

    def search(
        self,
        text: str,
        *,
        limit: int = 10,
        channel: Channel | None = None,
        since: When = None,
        until: When = None,
    ) -> Hits:
        """Facts and messages, best first. `since` and `until` bound `said`."""
        return operations.search.search(
            self._workspace, text, limit, channel, since, until
        )

    def context(
        self,
        question: str,
        *,
        budget: int = DEFAULT_BUDGET,
        channels: Collection[Channel] = CHANNELS,
    ) -> str:
        """Alerts and what bears on the question, in at most `budget` characters."""
        return operations.search.context(self._workspace, question, budget, channels)

    def ask(
        self,
        question: str,
        *,
        channels: Collection[Channel] = CHANNELS,
        engine: str | None = None,
    ) -> Answer:
        """A model's answer, sources and code or, with no model, the evidence."""
        return operations.ask.ask(self._workspace, question, channels, engine)

    def manifest(self) -> str:
        """The collections and today's alerts, as the text of manifest.py."""
        return refresh_views(self._workspace)[1]

    def show(self, domain: str, *, at: When = None) -> str:
        """A domain's Python."""
        return operations.show.show(self._workspace, domain, at)

    def status(self) -> Status:
        return operations.status.status(self._workspace)

    def why(self, item: str) -> Trail:
        """Who said what behind a record, fact, message or alert. A prefix will do."""
        return operations.why.why(self._workspace, item)

    def diff(self, old: When = None, new: When = None) -> Diff:
        """Between two revisions or days; by default, the last structuring or edit."""
        return operations.diff.diff(self._workspace, old, new)

    def forget(self, *ids: str) -> WriteResult:
        """Retract facts, or all those of a record or a message."""
        return operations.forget.forget(self._workspace, ids)

    def undo(self, revision: str | None = None) -> WriteResult:
        """Take back a commit; by default, all that the last operation stored."""
        return operations.undo.undo(self._workspace, revision)

    def erase(
        self,
        *ids: str,
        matching: str | None = None,
        confirm: Callable[[Erasure], bool] | None = None,
    ) -> Erasure:
        """Remove messages from all of history. `confirm` is shown what would go."""
        return operations.erase.erase(self._workspace, ids, matching, confirm)

    def sync(
        self,
        remote: str | os.PathLike[str] | None = None,
        *,
        confirm: Callable[[str], bool] | None = None,
    ) -> WriteResult:
        """Pull, merge and push. `confirm` is given a warning before the first push."""
        return operations.sync.sync(
            self._workspace, None if remote is None else os.fspath(remote), confirm
        )

    def verify(self) -> list[Finding]:
        """Everything wrong with HEAD and its history. An empty list means sound."""
        return operations.verify.verify(self._workspace)
