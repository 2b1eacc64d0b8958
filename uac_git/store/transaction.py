"""One writer at a time, and commits that land whole or not at all.

A commit is built aside, then the ref moves, then the work tree follows. A journal
written before the ref moves lets the next command finish what a kill interrupted.
"""

import fcntl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from uac_git.model.errors import RepositoryError
from uac_git.store import worktree
from uac_git.store.commits import build_commit
from uac_git.store.files import replace_file
from uac_git.store.git import Git
from uac_git.store.repository import Repository
from uac_git.store.tree import Changes

_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "REVERT_HEAD": "revert",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
_REPACK_AT_OBJECTS = 400
_REPACK_AT_KIB = 50_000


class Transaction:
    def __init__(self, repo: Repository, lock: int) -> None:
        self.repo = repo
        self.git = Git(repo.root, lock)

    def commit(self, parent: str, changes: Changes, message: str) -> str:
        self._refuse_unfinished_work()
        worktree.refuse_edited(self.repo, parent, changes)
        commit = build_commit(self.repo, self.git, parent, changes, message)
        journal = _journal(self.repo)
        replace_file(journal, f"{parent} {commit}".encode(), self.repo.cache)
        try:
            subject = message.partition("\n")[0]
            self.git.run("update-ref", "-m", subject, "HEAD", commit, parent)
        except RepositoryError:
            journal.unlink()
            raise
        worktree.update(self.repo, self.git, parent, commit)
        journal.unlink()
        self._repack()
        return commit

    def recover(self) -> None:
        journal = _journal(self.repo)
        if not journal.exists():
            return
        # We hold the lock, so the git that left these behind is dead.
        branch = self.git.ask("symbolic-ref", "--quiet", "HEAD") or "HEAD"
        for name in ("index", "HEAD", branch):
            path = self.git.text("rev-parse", "--git-path", f"{name}.lock")
            (self.repo.root / path).unlink(missing_ok=True)
        old, _, new = journal.read_text().partition(" ")
        if self.repo.head() == new:
            worktree.update(self.repo, self.git, old, new)
        journal.unlink()

    def _refuse_unfinished_work(self) -> None:
        root = self.repo.root
        for name, work in _UNFINISHED.items():
            if (self.repo.git_dir / name).exists():
                raise RepositoryError(
                    f"a {work} is under way in {root}; finish it or run `git {work}"
                    " --abort`"
                )
        if not self.git.ask("symbolic-ref", "--quiet", "HEAD"):
            raise RepositoryError(
                f"{root} is not on a branch, so a commit would be lost; run `git switch"
                " main`"
            )
        _refuse_busy_index(self.repo.git_dir / "index.lock")

    def _repack(self) -> None:
        # Each commit stores whole new copies of the logs until they are packed.
        objects, _, kib, _ = self.git.text("count-objects").split()
        if int(objects) > _REPACK_AT_OBJECTS or int(kib) > _REPACK_AT_KIB:
            self.git.ask("repack", "-d", "-q", "--geometric=2")


@contextmanager
def transaction(repo: Repository, wait: bool = True) -> Iterator[Transaction]:
    try:
        with open(repo.git_dir / "uac.lock", "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            writer = Transaction(repo, lock.fileno())
            writer.recover()
            yield writer
    except OSError as error:
        raise RepositoryError(
            f"can't write in {repo.root}: {error.strerror}"
        ) from error


def is_updating(repo: Repository) -> bool:
    """Whether the work tree may lag behind HEAD."""
    return _journal(repo).exists()


def finish_interrupted(repo: Repository) -> None:
    """For readers, who never wait. If the lock is taken, its holder finishes."""
    if is_updating(repo):
        with suppress(RepositoryError), transaction(repo, wait=False):
            pass


def _refuse_busy_index(lock: Path) -> None:
    # Editors and prompts run `git status`, which takes this lock for a moment.
    for _ in range(40):
        if not lock.exists():
            return
        time.sleep(0.05)
    raise RepositoryError(f"another git is running; let it end, or delete {lock}")


def _journal(repo: Repository) -> Path:
    return repo.git_dir / "uac.journal"
