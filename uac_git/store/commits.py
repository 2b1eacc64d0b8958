"""Reading and building commit objects, without touching the work tree or any ref."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from uac_git.store.git import Git
from uac_git.store.repository import Repository
from uac_git.store.tree import Changes

_IDENTITY = {"NAME": "uac-git", "EMAIL": "uac-git@localhost"}
_ROLES = ("AUTHOR", "COMMITTER")


@dataclass(frozen=True)
class CommitInfo:
    id: str
    parents: list[str]
    # Who made it and when, as the variables that would make it so again.
    signature: dict[str, str]
    message: str

    @property
    def subject(self) -> str:
        return self.message.partition("\n")[0]


def read_commits(git: Git, *selection: str) -> list[CommitInfo]:
    """What `git rev-list` selects, in its order."""
    layout = "--format=%H%x00%P%x00%an%x00%ae%x00%ad%x00%cn%x00%ce%x00%cd%x00%B%x00"
    fields = git.text(
        "rev-list", "--no-commit-header", "--date=raw", layout, *selection
    ).split("\0")
    names = [
        f"GIT_{role}_{part}" for role in _ROLES for part in ("NAME", "EMAIL", "DATE")
    ]
    rows = (fields[start : start + 9] for start in range(0, len(fields) - 8, 9))
    return [
        CommitInfo(
            commit.strip(), parents.split(), dict(zip(names, who, strict=True)), message
        )
        for commit, parents, *who, message in rows
    ]


def build_tree(repo: Repository, git: Git, base: str | None, changes: Changes) -> str:
    repo.cache.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix="commit-", dir=repo.cache) as scratch:
        index = {"GIT_INDEX_FILE": f"{scratch}/index"}
        if base:
            git.run("read-tree", base, env=index)
        kept = {path: data for path, data in changes.items() if data is not None}
        blobs = repo.objects.write(kept, Path(scratch))
        absent = "0 " + "0" * len(base or "")
        entries = "".join(
            f"{f'100644 {blobs[path]}' if path in blobs else absent}\t{path}\0"
            for path in changes
        )
        git.run(
            "update-index", "-z", "--index-info", stdin=os.fsencode(entries), env=index
        )
        return git.text("write-tree", env=index)


def build_commit(
    git: Git,
    tree: str,
    parents: Sequence[str],
    message: str,
    signature: Mapping[str, str] | None = None,
) -> str:
    # Unsigned, because an agent or a cron job can't answer a passphrase prompt.
    command = [
        "commit-tree",
        "--no-gpg-sign",
        *(f"-p{parent}" for parent in parents),
        tree,
    ]
    return git.text(
        *command,
        stdin=message.encode(errors="surrogateescape"),
        env=signature or _missing_identity(git),
    )


def _missing_identity(git: Git) -> dict[str, str]:
    configured = (
        git.ask("config", "--get-regexp", r"^user\.(name|email)$") or ""
    ).split("\n")
    known = {row.split()[0] for row in configured if len(row.split()) > 1}
    return {
        f"GIT_{role}_{part}": value
        for role in _ROLES
        for part, value in _IDENTITY.items()
        if f"user.{part.lower()}" not in known
        and not os.environ.get(f"GIT_{role}_{part}")
    }
