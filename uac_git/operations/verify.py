"""The gate, on all of HEAD or on a commit that is being made by hand."""

import os

from uac_git.codegen.snapshot import Snapshot
from uac_git.gate.gate import gate
from uac_git.model.errors import Finding
from uac_git.operations.repair import lost_findings
from uac_git.operations.workspace import Workspace
from uac_git.store.transaction import finish_interrupted
from uac_git.store.tree import SETTINGS, read_tree


def verify(workspace: Workspace) -> list[Finding]:
    repo = workspace.repo
    finish_interrupted(repo)
    commit = repo.head()
    head = workspace.read(commit)
    return lost_findings(repo, commit, head, fresh=True) + gate(head, [], repo.cache)


def verify_staged(workspace: Workspace) -> list[Finding]:
    repo = workspace.repo
    # `git commit -a` stages into a temporary index, and names it here.
    index = {
        name: os.environ[name] for name in ["GIT_INDEX_FILE"] if name in os.environ
    }
    staged = Snapshot(read_tree(repo.git, repo.git.text("write-tree", env=index)))
    commits = [
        repo.head(),
        repo.git.ask("rev-parse", "--verify", "--quiet", "MERGE_HEAD"),
    ]
    parents = [workspace.read(commit) for commit in commits if commit]
    findings = gate(staged, parents, repo.cache)
    # Another renderer's files can't be checked, so a hand must not claim one.
    if staged.settings.renderer not in {parent.settings.renderer for parent in parents}:
        findings.append(
            Finding("files", SETTINGS, None, "only uac-git changes `renderer`")
        )
    return findings
