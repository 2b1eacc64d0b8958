"""Building a commit object without touching the index, the work tree or any ref."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory

from uac_git.store.git import Git
from uac_git.store.repository import Repository
from uac_git.store.tree import Changes

_IDENTITY = {"NAME": "uac-git", "EMAIL": "uac-git@localhost"}


def build_commit(
    repo: Repository, git: Git, parent: str | None, changes: Changes, message: str
) -> str:
    repo.cache.mkdir(exist_ok=True)
    with TemporaryDirectory(prefix="commit-", dir=repo.cache) as scratch:
        index = {"GIT_INDEX_FILE": f"{scratch}/index"}
        if parent:
            git.run("read-tree", parent, env=index)
        kept = {path: data for path, data in changes.items() if data is not None}
        sources = [Path(scratch, str(number)) for number in range(len(kept))]
        for source, data in zip(sources, kept.values(), strict=True):
            source.write_bytes(data)
        hashed = git.text("hash-object", "-w", "--no-filters", "--", *map(str, sources))
        blobs = dict(zip(kept, hashed.split(), strict=True))
        absent = "0 " + "0" * len(parent or "")
        entries = "".join(
            f"{f'100644 {blobs[path]}' if path in blobs else absent}\t{path}\0"
            for path in changes
        )
        git.run(
            "update-index", "-z", "--index-info", stdin=os.fsencode(entries), env=index
        )
        tree = git.text("write-tree", env=index)
    parents = ["-p", parent] if parent else []
    # Unsigned, because an agent or a cron job can't answer a passphrase prompt.
    command = ["commit-tree", "--no-gpg-sign", *parents, tree]
    return git.text(*command, stdin=message.encode(), env=_missing_identity(git))


def _missing_identity(git: Git) -> dict[str, str]:
    configured = (
        git.ask("config", "--get-regexp", r"^user\.(name|email)$") or ""
    ).split("\n")
    known = {row.split()[0] for row in configured if len(row.split()) > 1}
    return {
        f"GIT_{role}_{part}": value
        for role in ("AUTHOR", "COMMITTER")
        for part, value in _IDENTITY.items()
        if f"user.{part.lower()}" not in known
        and not os.environ.get(f"GIT_{role}_{part}")
    }
