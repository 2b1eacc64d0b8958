"""Bringing the work tree and the index up to a commit, without losing users' edits."""

import os
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from uac_git.model.errors import RepositoryError
from uac_git.model.text import one_line
from uac_git.store.blobs import read_files
from uac_git.store.files import is_plain_file, replace_file
from uac_git.store.git import Git
from uac_git.store.repository import Repository
from uac_git.store.tree import Changes, Files, is_ours

_PIECE = 1 << 18


@dataclass(frozen=True)
class Difference:
    path: str
    mode: str
    blob: str
    before: bytes | None
    after: bytes | None

    @cached_property
    def growth(self) -> tuple[int, bytes] | None:
        """If it only adds to the end of a log: the old size, and the new content."""
        old, new = self.before, self.after
        if self.path.endswith(".jsonl") and old and new and new.startswith(old):
            return len(old), new
        return None


def differences(
    git: Git, old: str, new: str, known: Mapping[str, Changes] = {}
) -> list[Difference]:
    """`known` has files that the caller holds, by commit. They are not read again."""
    fields = git.text("diff-tree", "-r", "-z", "--no-renames", old, new).split("\0")
    rows = [
        (about.split(), path)
        for about, path in zip(fields[::2], fields[1::2], strict=False)
    ]
    content = {
        blob: known[commit][path]
        for about, path in rows
        for commit, blob in zip((old, new), about[2:4], strict=True)
        if path in known.get(commit, ())
    }
    content |= read_files(
        git,
        {
            blob: path
            for about, path in rows
            for blob in about[2:4]
            if blob.strip("0") and blob not in content
        },
    )
    return [
        Difference(path, mode, now, content.get(was), content.get(now))
        for (_, mode, was, now, _), path in rows
    ]


def refuse_edited(repo: Repository, base: str, changes: list[Difference]) -> None:
    """Stop if these would overwrite something that is not committed."""
    staged = repo.git.text("diff-index", "--cached", "--name-only", "-z", base).split(
        "\0"
    )
    for change in changes:
        if change.path in staged or _is_edited(repo, change):
            path = one_line(change.path)
            fix = (
                "move it away"
                if change.before is None
                else f"run `git restore -SW {path}`"
            )
            # The gate would refuse a commit of a generated file.
            keep = "" if path.startswith("domains/") else "commit them, or "
            raise RepositoryError(
                f"{path} has uncommitted changes that this would overwrite; "
                f"{keep}{fix} in {repo.root}"
            )


def update(repo: Repository, git: Git, changes: list[Difference]) -> None:
    """Safe to repeat. A file that was edited meanwhile is left as it is."""
    for change in changes:
        file = repo.root / change.path
        if _append(repo, change) or _is_edited(repo, change):
            continue
        if change.after is None:
            file.unlink(missing_ok=True)
        else:
            mode = 0o777 if change.mode == "100755" else 0o666
            replace_file(file, change.after, repo.cache, mode)
    entries = "".join(
        f"{change.mode} {change.blob}\t{change.path}\0" for change in changes
    )
    git.run("update-index", "-z", "--index-info", stdin=os.fsencode(entries))


def edited_code(repo: Repository, folder: str, committed: Files) -> dict[str, bytes]:
    """The Python files under this folder that are not as committed."""
    if (repo.root / folder).is_symlink():
        return {}
    found = {}
    for directory, _, names in os.walk(repo.root / folder):
        within = os.path.relpath(directory, repo.root)
        for path in filter(is_ours, (f"{within}/{name}" for name in names)):
            # A reader holds no lock, so a write may remove the file meanwhile.
            with suppress(FileNotFoundError):
                if is_plain_file(repo.root / path):
                    found[path] = (repo.root / path).read_bytes()
    return {path: data for path, data in found.items() if committed.get(path) != data}


def _is_edited(repo: Repository, change: Difference) -> bool:
    file = repo.root / change.path
    # A link on the way there would lead out of the repository.
    if file.parent.resolve() != file.parent:
        return True
    if not os.path.lexists(file):
        return False
    if not is_plain_file(file):
        return True
    if not change.growth:
        return file.read_bytes() not in (change.before, change.after)
    size, whole = change.growth
    # A kill may have cut an append short.
    with file.open("rb") as log:
        at = 0
        while piece := log.read(_PIECE):
            if not whole.startswith(piece, at):
                return True
            at += len(piece)
    return at < size


def _append(repo: Repository, change: Difference) -> bool:
    """Spares writing a whole log again, and can overwrite nobody's edit."""
    file = repo.root / change.path
    if not (change.growth and file.resolve() == file and os.access(file, os.W_OK)):
        return False
    (size, whole), about = change.growth, file.stat()
    # Another name for the same file may be someone's backup.
    if (about.st_size, about.st_nlink) != (size, 1):
        return False
    with file.open("ab") as log:
        log.write(whole[size:])
    return True
