"""Mending what got past the gate, and catching up with a newer renderer."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from uac_git.codegen.snapshot import Snapshot
from uac_git.model.errors import Finding, RepositoryError
from uac_git.model.settings import RENDERER
from uac_git.model.text import count
from uac_git.operations.workspace import up_to_date
from uac_git.store import logs
from uac_git.store.history import LostLine, lost_lines
from uac_git.store.repository import Repository
from uac_git.store.settings import UPGRADE, dump_settings
from uac_git.store.tree import SETTINGS, Changes


def lost_findings(
    repo: Repository, commit: str, snapshot: Snapshot, fresh: bool = False
) -> list[Finding]:
    lost = lost_lines(repo, commit, snapshot.files, snapshot.state.erased, fresh)
    return [
        Finding(
            "history",
            path,
            None,
            f"commit {culprit[:7]} removed {count(number, 'line')}; "
            "run `uac-git structure` to restore them",
        )
        for (culprit, path), number in Counter((n.commit, n.path) for n in lost).items()
    ]


def mended(repo: Repository, commit: str, head: Snapshot) -> tuple[Snapshot, list[str]]:
    """A sound snapshot, and what it took. With nothing to do, the list is empty."""
    settings = head.settings
    if settings.renderer > RENDERER:
        raise RepositoryError(
            f"a newer version wrote this memory (renderer {settings.renderer}), "
            f"so this one may only read it; {UPGRADE}"
        )
    after, notes = head, []
    lost = lost_lines(repo, commit, head.files, head.state.erased)
    if lost or head.logs.unreadable:
        after = head.changed(_restored_logs(head, lost))
    if lost:
        notes.append(
            f"Restored {count(len(lost), 'log line')} that a commit had removed."
        )
    if unreadable := len(head.logs.unreadable):
        notes.append(
            f"Dropped {count(unreadable, 'unreadable line')}, still in {commit[:7]}."
        )
    if settings.renderer < RENDERER:
        after = after.changed(
            {SETTINGS: dump_settings(replace(settings, renderer=RENDERER))}
        )
        notes.append(f"Upgraded from renderer {settings.renderer} to {RENDERER}.")
    after = up_to_date(after)
    after = after.changed(after.stale_code())
    if files := [path for path in after.changes_since(head) if path.endswith(".py")]:
        notes.append(f"Wrote again from the logs: {', '.join(files)}.")
    elif not notes and after.files != head.files:
        notes.append("Declared the types that the standard rules read.")
    return after, notes


def _restored_logs(head: Snapshot, lost: Sequence[LostLine]) -> Changes:
    """A lost line also replaces any altered copy of itself."""
    ids = {item.line.id for item in lost}
    junk = {(finding.file, finding.line) for finding in head.logs.unreadable}
    changes = {}
    for path in {item.path for item in lost} | {path for path, _ in junk}:
        rows = [
            raw
            for number, raw in logs.numbered(head.files.get(path, b""))
            if (path, number) not in junk and logs.decode(path, raw).id not in ids
        ]
        rows += [item.raw for item in lost if item.path == path]
        changes[path] = b"".join(row + b"\n" for row in rows)
    return changes
