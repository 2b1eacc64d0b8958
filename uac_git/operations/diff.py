"""How the records and rules differ between two revisions."""

from uac_git.model.trails import Diff
from uac_git.reports.changes import record_changes, rule_changes
from uac_git.store.commits import read_commits
from uac_git.workspace.workspace import Workspace

_CHANGES = "--grep=^(structure|edit|delete|confirm): "


def diff(workspace: Workspace, old: object, new: object) -> Diff:
    last = workspace.commit_at("HEAD" if new is None else new)
    first = None if old is None else workspace.commit_at(old)
    if first is None:
        git = workspace.repo.git
        found = read_commits(git, "-2", "--first-parent", "-E", _CHANGES, last)
        # With fewer than two of them, it starts from the empty memory.
        root = git.text("rev-list", "--first-parent", "--max-parents=0", last)
        first = found[1].id if len(found) > 1 else root
        last = found[0].id if found and new is None else last
    before, after = workspace.read(first), workspace.read(last)
    return Diff(
        first,
        last,
        record_changes(before.state, after.state),
        rule_changes(before, after),
    )
