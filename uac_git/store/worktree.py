"""Bringing the work tree and the index up to a commit, without losing users' edits."""

import os
from collections.abc import Iterable

from uac_git.model.errors import RepositoryError
from uac_git.store.files import is_plain_file, replace_file
from uac_git.store.git import Git
from uac_git.store.repository import Repository
from uac_git.store.tree import Changes, is_ours, read_blobs


def refuse_edited(repo: Repository, base: str, changes: Changes) -> None:
    """Stop if the commit would overwrite something that is not committed."""
    staged = repo.git.text("diff-index", "--cached", "--name-only", "-z", base)
    known = _blobs(repo.git, base, changes)
    before = dict(zip(known, read_blobs(repo.git, known.values()), strict=True))
    for path, data in changes.items():
        if path in staged.split("\0") or _is_edited(repo, path, before.get(path), data):
            fix = f"git restore -SW {path}" if path in known else f"mv {path} ELSEWHERE"
            raise RepositoryError(
                f"{path} has uncommitted changes that this would overwrite; "
                f"commit them, or run `git stash -u` or `{fix}` in {repo.root}"
            )


def update(repo: Repository, git: Git, old: str, new: str) -> None:
    """Safe to repeat. A file edited since `old` is left as it is."""
    fields = git.text("diff-tree", "-r", "-z", "--no-renames", old, new).split("\0")
    rows = [
        (about.split(), path)
        for about, path in zip(fields[::2], fields[1::2], strict=False)
    ]
    blobs = [blob for about, _ in rows for blob in about[2:4] if blob.strip("0")]
    content = dict(zip(blobs, read_blobs(git, blobs), strict=True))
    entries = []
    for (_, mode, old_blob, new_blob, _), path in rows:
        before, after = content.get(old_blob), content.get(new_blob)
        entries.append(f"{mode} {new_blob}\t{path}\0")
        if _is_edited(repo, path, before, after):
            continue
        if after is None:
            (repo.root / path).unlink(missing_ok=True)
        else:
            replace_file(repo.root / path, after, repo.cache)
    git.run("update-index", "-z", "--index-info", stdin=os.fsencode("".join(entries)))


def rules_on_disk(repo: Repository) -> dict[str, bytes]:
    """What constraints/ holds on disk, committed or not."""
    folder = repo.root / "constraints"
    if folder.is_symlink():
        return {}
    return {
        f"constraints/{file.name}": file.read_bytes()
        for file in folder.glob("*.py")
        if is_ours(f"constraints/{file.name}") and is_plain_file(file)
    }


def _is_edited(repo: Repository, path: str, *expected: bytes | None) -> bool:
    file = repo.root / path
    if file.parent.is_symlink():
        return True
    if not os.path.lexists(file):
        return False
    return not is_plain_file(file) or file.read_bytes() not in expected


def _blobs(git: Git, commit: str, paths: Iterable[str]) -> dict[str, str]:
    entries = git.text("ls-tree", "-r", "-z", commit, "--", *paths).split("\0")[:-1]
    pairs = (entry.split("\t", 1) for entry in entries)
    return {path: about.split()[2] for about, path in pairs}
