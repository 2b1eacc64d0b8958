"""Removing every copy of history that no ref reaches, and all that was made from it."""

import shutil

from uac_git.store.git import Git
from uac_git.store.repository import Repository
from uac_git.store.tree import VIEWS

_NOTES = (
    "ORIG_HEAD",
    "FETCH_HEAD",
    "AUTO_MERGE",
    "COMMIT_EDITMSG",
    "MERGE_MSG",
    "objects/info/commit-graph",
)
_FOLDERS = ("logs", "rr-cache", "lost-found", "objects/info/commit-graphs")
_DERIVED = (
    ".mypy_cache",
    "__pycache__",
    "domains/__pycache__",
    "constraints/__pycache__",
)


def purge(repo: Repository, git: Git) -> None:
    """Safe to repeat. Only under the lock, as it prunes objects of any age."""
    for name in _NOTES:
        (repo.git_dir / name).unlink(missing_ok=True)
    derived = [repo.root / name for name in _DERIVED]
    derived += repo.root.glob("domains/_*/__pycache__")
    for folder in (repo.cache, *(repo.git_dir / name for name in _FOLDERS), *derived):
        if folder.resolve() == folder:
            shutil.rmtree(folder, ignore_errors=True)
    for name in VIEWS:
        (repo.root / name).unlink(missing_ok=True)
    # What a killed fetch or repack left, which would also keep old objects alive.
    for pattern in ("*.keep", "tmp_*", ".tmp-*"):
        for file in (repo.git_dir / "objects/pack").glob(pattern):
            file.unlink()
    git.run("repack", "-a", "-d", "-q")
    git.run("prune", "--expire=now")
