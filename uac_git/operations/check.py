"""Today's alerts, and the two files that show them."""

from contextlib import suppress
from datetime import date

from uac_git.codegen.snapshot import Snapshot
from uac_git.model.errors import Finding, UacError
from uac_git.model.results import CheckResult
from uac_git.model.times import now
from uac_git.operations.alerts import evaluate
from uac_git.operations.repair import lost_findings
from uac_git.operations.workspace import Workspace
from uac_git.reports.manifest import render_manifest
from uac_git.reports.markdown import render_failure, render_markdown
from uac_git.store.files import replace_file
from uac_git.store.transaction import finish_interrupted, is_updating
from uac_git.store.worktree import rules_on_disk


def check(workspace: Workspace, today: date | None = None) -> CheckResult:
    return refresh_views(workspace)[0] if today is None else _check(workspace, today)[1]


def refresh_views(workspace: Workspace) -> tuple[CheckResult, str]:
    """What the post-commit hook does. Returns the check and the manifest."""
    repo = workspace.repo
    # Without the lock, a slower process could overwrite newer views with older ones.
    for _ in range(10):
        commit = repo.head()
        try:
            snapshot, result = _check(workspace, None)
        except UacError as error:
            _write_view(workspace, "ALERTS.md", render_failure(str(error)))
            with suppress(OSError):
                (repo.root / "manifest.py").unlink()
            raise
        manifest = render_manifest(snapshot.state, result)
        _write_view(workspace, "ALERTS.md", render_markdown(result))
        _write_view(workspace, "manifest.py", manifest)
        if repo.head() == commit:
            break
    return result, manifest


def _write_view(workspace: Workspace, name: str, text: str) -> None:
    # A read-only copy can still be checked.
    with suppress(PermissionError):
        replace_file(workspace.repo.root / name, text.encode(), workspace.repo.cache)


def _check(workspace: Workspace, today: date | None) -> tuple[Snapshot, CheckResult]:
    repo = workspace.repo
    finish_interrupted(repo)
    commit = repo.head()
    snapshot = workspace.read(commit)
    today = today or now(snapshot.settings).date()
    damage: list[Finding] = lost_findings(repo, commit, snapshot)
    # A rule that its author has not committed yet counts too, unless a write is under
    # way and the work tree is not this commit's.
    drafts = {
        p: d for p, d in rules_on_disk(repo).items() if snapshot.files.get(p) != d
    }
    if drafts and not is_updating(repo) and repo.head() == commit:
        snapshot = snapshot.changed(drafts)
    return snapshot, evaluate(workspace, snapshot, today, damage)
