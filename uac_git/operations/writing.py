"""What every write does: lock, mend, gate, commit, and report what changed."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from uac_git.codegen.snapshot import Snapshot
from uac_git.gate.gate import gate
from uac_git.model.errors import GateError, UacError
from uac_git.model.lines import Fact, Line, Message
from uac_git.model.results import CheckResult, Commit, WriteResult
from uac_git.model.settings import RENDERER
from uac_git.model.text import count
from uac_git.model.times import now
from uac_git.operations.alerts import evaluate
from uac_git.operations.check import refresh_views
from uac_git.operations.repair import mended
from uac_git.operations.workspace import Workspace
from uac_git.reports.changes import alert_changes, record_changes
from uac_git.reports.commit_messages import change_paragraphs, commit_message
from uac_git.store.history import mark_whole
from uac_git.store.transaction import Transaction, transaction


@dataclass
class Write:
    """One operation, which may take the lock and commit several times."""

    workspace: Workspace
    engine: str | None
    commits: list[Commit] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    result: WriteResult = field(default_factory=WriteResult)
    _lines: list[Line] = field(default_factory=list)
    _first: Snapshot | None = None
    _held: Transaction | None = None
    _parent: str = ""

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
                # Judged against its own logs, since mending them may drop a line.
                base = head.changed(
                    {p: d for p, d in after.files.items() if p.endswith(".jsonl")}
                )
                files = len(after.changes_since(head))
                self._land(
                    head, after, base, f"{kind}: {count(files, 'file')}", [notes]
                )
                self.notes += notes
            yield after if notes else head
        self._held = None

    def commit(
        self,
        head: Snapshot,
        lines: Sequence[Line],
        subject: str,
        about: Sequence[str] = (),
    ) -> None:
        self.commit_snapshot(head, head.with_lines(lines), subject, about)
        self._lines += lines

    def commit_snapshot(
        self, head: Snapshot, after: Snapshot, subject: str, about: Sequence[str] = ()
    ) -> None:
        engine = [f"Engine: {self.engine}"] if self.engine else []
        self._land(head, after, head, subject, [[*about, *engine]])

    def _land(
        self,
        head: Snapshot,
        after: Snapshot,
        base: Snapshot,
        subject: str,
        paragraphs: list[list[str]],
    ) -> None:
        assert self._held, "commit inside `with write.locked()`"
        repo = self.workspace.repo
        changed = (
            after.code != head.code or after.state.conflicts != head.state.conflicts
        )
        with ThreadPoolExecutor(1) as pool:
            # The rules run while mypy does.
            checks = pool.map(self._check, (head, after) if changed else ())
            if findings := gate(after, [base], repo.cache):
                refusal = "the gate refused the change; nothing of it was stored"
                raise GateError(refusal, findings)
            if changed:
                paragraphs += change_paragraphs(head, after, *checks)
        message = commit_message(subject, paragraphs)
        commit = self._parent = self._held.commit(
            self._parent, after.changes_since(head), message
        )
        mark_whole(repo, commit)
        self.workspace.keep(commit, after)
        self.commits.append(Commit(commit, subject))

    def _check(self, snapshot: Snapshot) -> CheckResult:
        today = now(snapshot.settings).date()
        return evaluate(self.workspace, snapshot, today)

    def finish(self) -> None:
        after, _ = refresh_views(self.workspace)
        head = self.workspace.head()
        first = self._first or head
        raised, cleared = alert_changes(self._check(first), self._check(head))
        self.result = WriteResult(
            engine=self.engine,
            commits=self.commits,
            messages=sum(isinstance(line, Message) for line in self._lines),
            facts=sum(isinstance(line, Fact) for line in self._lines),
            records=record_changes(first.state, head.state),
            raised=raised,
            cleared=cleared,
            errors=after.errors,
            pending=after.pending,
            untyped=after.untyped,
            notes=self.notes,
        )


@contextmanager
def writing(workspace: Workspace, engine: str | None = None) -> Iterator[Write]:
    """Afterwards `result` is set. The views follow even a write that failed halfway."""
    write = Write(workspace, engine)
    try:
        yield write
    except BaseException:
        if write.commits:
            with suppress(UacError, OSError):
                refresh_views(workspace)
        raise
    write.finish()
