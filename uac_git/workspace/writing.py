"""What every write does: lock, mend, gate and commit."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import partial

from uac_git.engines.interface import Engine
from uac_git.gate.gate import gate
from uac_git.model.errors import EngineError, GateError, InputError, UacError
from uac_git.model.evidence import evidence_of
from uac_git.model.lines import Fact, Line, Message, Read
from uac_git.model.pack import AddedPack
from uac_git.model.results import CheckResult, Commit, Tokens, WriteResult
from uac_git.model.settings import RENDERER
from uac_git.model.text import count
from uac_git.render.constraints import author_of, rule_path
from uac_git.render.snapshot import Snapshot
from uac_git.reports.changes import alert_changes, outranked, record_changes
from uac_git.reports.commit_messages import change_paragraphs, commit_message
from uac_git.store.history import mark_whole
from uac_git.store.transaction import Transaction, transaction
from uac_git.store.tree import Changes, is_ours
from uac_git.workspace.alerts import evaluate
from uac_git.workspace.packs import cause, is_due, packed
from uac_git.workspace.repair import mended
from uac_git.workspace.sizes import new_size_warnings
from uac_git.workspace.views import refresh_views
from uac_git.workspace.workspace import MANY_LINES, Workspace

_REFUSAL = "the gate refused the change; nothing of it was stored"
_MOST_NOTES = 10
# A caller who sets this can find out later whether its write landed.
RUN: ContextVar[str | None] = ContextVar("run", default=None)


@dataclass
class Write:
    """One operation, which may take the lock and commit several times."""

    workspace: Workspace
    engine: Engine | None
    commits: list[Commit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    # Why each piece of input that stays pending could not be read.
    failures: list[str] = field(default_factory=list)
    result: WriteResult = field(default_factory=WriteResult)
    _lines: list[Line] = field(default_factory=list)
    _first: Snapshot | None = None
    _held: Transaction | None = None
    _parent: str = ""
    _before: CheckResult | None = None
    # Marks this operation's commits, so that `undo` can take them back together.
    _run: str = field(default_factory=lambda: RUN.get() or secrets.token_hex(6))
    _billed: Tokens = Tokens()

    @property
    def held(self) -> Transaction:
        assert self._held, "only inside `with write.locked()`"
        return self._held

    def head(self) -> Snapshot:
        return self.workspace.head()

    @contextmanager
    def locked(self) -> Iterator[Snapshot]:
        """Yields HEAD, which nobody else can move until the block ends."""
        repo = self.workspace.repo
        with transaction(repo) as self._held:
            self._parent = repo.head()
            head = self.workspace.read(self._parent)
            self._first = self._first or head
            after, notes = mended(repo, self._parent, head)
            if notes:
                kind = "upgrade" if head.settings.renderer < RENDERER else "repair"
                files = len(after.changes_since(head))
                self._land(head, after, f"{kind}: {count(files, 'file')}", [notes])
                self.notes += notes
            yield after if notes else head
        self._held = None

    def add_pack(self, head: Snapshot, added: AddedPack, kind: str) -> None:
        after = packed(self.workspace, head, added)
        self._land(head, after, f"{kind}: {added.name} {added.version}", [])
        self.notes += [
            f"You edited the rule {name}, so it stays as yours."
            for name in added.rules
            if author_of(after.code.get(rule_path(name), b"")) == "user"
            and rule_path(name) in after.code
        ]

    def add_given_packs(self) -> None:
        """A refusal stops no write, as only a write can correct what is in the way."""
        for added in self.workspace.given:
            if is_due(self.head(), added):
                try:
                    with self.locked() as head:
                        if is_due(head, added):
                            self.add_pack(head, added, "upgrade")
                except (InputError, GateError) as error:
                    self.notes.append(cause(error))

    def commit(
        self,
        head: Snapshot,
        lines: Sequence[Line],
        subject: str,
        about: Sequence[str] = (),
        after: Snapshot | None = None,
    ) -> None:
        """`after` is `head` with the lines, if the caller has it already."""
        self.commit_snapshot(head, after or head.with_lines(lines), subject, about)
        self._lines += lines

    def commit_snapshot(
        self, head: Snapshot, after: Snapshot, subject: str, about: Sequence[str] = ()
    ) -> None:
        rows = list(about)
        if engine := self.engine:
            rows.append(f"Engine: {engine.name}")
            if (total := engine.tokens) and total != self._billed:
                rows += [f"Model: {engine.model}", f"Tokens: {total - self._billed}"]
                self._billed = total
        self._land(head, after, subject, [rows])

    def _land(
        self,
        head: Snapshot,
        after: Snapshot,
        subject: str,
        paragraphs: list[list[str]],
    ) -> None:
        repo = self.workspace.repo
        # A message must not name the records that an erasure takes.
        changed = after.state.erased == head.state.erased and (
            after.code != head.code or after.state.conflicts != head.state.conflicts
        )
        with ThreadPoolExecutor(1) as pool:
            # The rules run while the gate does, and while the files are stored.
            check = partial(evaluate, self.workspace)
            checks = pool.map(check, (head, after) if changed else ())
            if findings := gate(after, [head], repo.cache):
                raise GateError(_REFUSAL, findings)

            def message() -> str:
                news = change_paragraphs(head, after, *checks) if changed else []
                return commit_message(subject, paragraphs + news, self._run)

            changes = after.changes_since(head)
            commit = self.held.commit([self._parent], head.files, changes, message)
        self.move_to(commit, after, subject)

    def replace_history(
        self,
        head: Snapshot,
        after: Snapshot,
        parents: Sequence[str],
        subject: str,
        refs: Mapping[str, str | None],
        files: Changes | None = None,
    ) -> None:
        """Commits on other parents than HEAD. It names nothing that is leaving."""
        sides = [self.workspace.read(parent) for parent in parents]
        if findings := gate(after, sides, self.workspace.repo.cache):
            raise GateError(_REFUSAL, findings)
        others = {
            path: data for path, data in (files or {}).items() if not is_ours(path)
        }
        commit = parents[0]
        if (changes := {**others, **after.changes_since(sides[0])}) or len(parents) > 1:
            message = partial(commit_message, subject, [], self._run)
            commit = self.held.commit(parents, sides[0].files, changes, message)
        # While HEAD is still the old one, as a check fills the caches with its text.
        self._before = self._before or evaluate(self.workspace, self._first or head)
        self.move_to(commit, after, subject, refs)

    def move_to(
        self,
        commit: str,
        snapshot: Snapshot,
        subject: str,
        refs: Mapping[str, str | None] | None = None,
    ) -> None:
        self.held.move(self._parent, commit, subject, refs or {})
        self._parent = commit
        mark_whole(self.workspace.repo, commit)
        self.workspace.keep(commit, snapshot)
        self.commits.append(Commit(commit, subject))

    def finish(self) -> None:
        """Refreshes the views, and works out `result`."""
        workspace, lines = self.workspace, self._lines
        after, _ = refresh_views(workspace)
        head = workspace.head()
        first = self._first or head
        raised, cleared = alert_changes(
            self._before or evaluate(workspace, first), evaluate(workspace, head)
        )
        new = {line.id for line in lines}
        read = new.union(*(line.inputs for line in lines if isinstance(line, Read)))
        left = [fact for fact in head.state.untyped if fact.id in new][-_MOST_NOTES:]
        self.notes += new_size_warnings(workspace.repo)
        self.result = WriteResult(
            engine=self.engine.name if self.engine else None,
            tokens=self.engine.tokens if self.engine else None,
            commits=self.commits,
            messages=sum(isinstance(line, Message) for line in lines),
            facts=sum(isinstance(line, Fact) for line in lines),
            records=record_changes(first.state, head.state),
            raised=raised,
            cleared=cleared,
            left_untyped=[evidence_of(f) for f in left],
            errors=after.errors,
            pending=after.pending,
            untyped=after.untyped,
            notes=self.notes + outranked(lines, head.state)[:_MOST_NOTES],
            questions=[
                question
                for question in after.questions
                if any(evidence.fact in read for evidence in question.evidence)
            ],
        )
        # Not after a large import, which needs the most memory as it is.
        if self.commits and len(self._lines) < MANY_LINES:
            self.workspace.save_checkpoint()


@contextmanager
def writing(workspace: Workspace, engine: Engine | None = None) -> Iterator[Write]:
    """Afterwards `result` is set. The views follow even a write that failed halfway."""
    write = Write(workspace, engine)
    try:
        write.add_given_packs()
        yield write
        if write.failures:
            failed = count(len(write.failures), "request")
            raise EngineError(f"{failed} got no usable reply: {write.failures[0]}")
    except EngineError as error:
        write.finish()
        waits = (
            f". Nothing is lost: {write.result.pending:,} pending, for the next "
            "`uac-git structure` with any engine"
        )
        failure = EngineError(f"{error}{waits if write.result.pending else ''}")
        failure.result = write.result
        raise failure from None
    except BaseException:
        if write.commits:
            with suppress(UacError, OSError):
                refresh_views(workspace)
        raise
    write.finish()
