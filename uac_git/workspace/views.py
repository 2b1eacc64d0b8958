"""The memory's alerts as it stands, and the two files that show them."""

from contextlib import suppress

from uac_git.model.errors import UacError
from uac_git.model.results import CheckResult, Finding
from uac_git.render.snapshot import Snapshot
from uac_git.reports.manifest import render_manifest
from uac_git.reports.markdown import render_failure, render_markdown
from uac_git.store.files import replace_file
from uac_git.store.history import last_whole
from uac_git.store.transaction import finish_interrupted, is_updating
from uac_git.store.worktree import edited_code
from uac_git.workspace.alerts import evaluate
from uac_git.workspace.packs import with_given
from uac_git.workspace.questions import with_questions
from uac_git.workspace.repair import lost_findings
from uac_git.workspace.workspace import Workspace


def refresh_views(workspace: Workspace) -> tuple[CheckResult, str]:
    """What the post-commit hook does. Returns the check and the manifest."""
    repo = workspace.repo
    # Without the lock, a slower process could overwrite newer views with older ones.
    for _ in range(10):
        commit = repo.head()
        try:
            snapshot, damage = as_it_stands(workspace)
            result = evaluate(workspace, snapshot, damage=damage)
            result = with_questions(workspace, snapshot, result)
        except UacError as error:
            _write_view(workspace, "ALERTS.md", render_failure(str(error)))
            with suppress(OSError):
                (repo.root / "manifest.py").unlink()
            raise
        manifest = render_manifest(snapshot.overview, result)
        _write_view(workspace, "ALERTS.md", render_markdown(result))
        _write_view(workspace, "manifest.py", manifest)
        if repo.head() == commit:
            break
    return result, manifest


def _write_view(workspace: Workspace, name: str, text: str) -> None:
    file = workspace.repo.root / name
    try:
        replace_file(file, text.encode(), workspace.repo.cache)
    except OSError:
        # A full or read-only disk can still be checked, but old alerts must not stay.
        with suppress(OSError):
            file.unlink()


def as_it_stands(workspace: Workspace) -> tuple[Snapshot, list[Finding]]:
    """HEAD with any rules and packs that are not committed yet, and what it lacks."""
    repo = workspace.repo
    finish_interrupted(repo)
    commit = repo.head()
    snapshot = workspace.keep(commit, workspace.read(commit))
    damage = lost_findings(repo, commit, snapshot, last_whole(repo))
    drafts = edited_code(repo, "constraints", snapshot.files)
    ignored = edited_code(repo, "domains", snapshot.files).keys() & snapshot.files
    # During a write, the work tree is not this commit's.
    if (drafts or ignored) and not is_updating(repo) and repo.head() == commit:
        snapshot = snapshot.changed(drafts)
        damage += map(_ignored_edit, sorted(ignored))
    snapshot, refusals = with_given(workspace, snapshot)
    return snapshot, damage + refusals


def _ignored_edit(path: str) -> Finding:
    reason = (
        "was changed by hand, but it is generated, so no rule sees the change; run"
        f" `git restore -SW {path}`, and correct records with `uac-git edit`"
    )
    return Finding("rendering", path, None, reason)
