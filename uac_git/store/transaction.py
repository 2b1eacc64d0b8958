"""One writer at a time, and commits that land whole or not at all.

A commit is built aside, then the ref moves, then the work tree follows. A journal
written before the ref moves lets the next command finish what a kill interrupted.
"""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from uac_git.model.errors import RepositoryError
from uac_git.store import worktree
from uac_git.store.commits import build_commit, build_tree
from uac_git.store.files import locked, replace_file
from uac_git.store.git import Git
from uac_git.store.packing import no_repack, repack_if_due
from uac_git.store.purge import adopt_conflicted_copies, purge
from uac_git.store.repository import Repository
from uac_git.store.tree import Changes, Files

_UNFINISHED = {
    "MERGE_HEAD": "merge",
    "REVERT_HEAD": "revert",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
}
_BUSY, _PURGE = "uac.busy", "uac.purge"


class Transaction:
    def __init__(self, repo: Repository, lock: int) -> None:
        self.repo = repo
        self.git = Git(repo.root, lock)
        # Files of the last commit and of its parent, which are too large to read back.
        self._built: dict[str, Changes] = {}
        self.must_purge = False

    def commit(
        self,
        parents: Sequence[str],
        before: Files,
        changes: Changes,
        message: Callable[[], str],
    ) -> str:
        """Only the object, on the first parent, whose files are `before`.

        `move` makes it HEAD. The message is asked for last, as it may wait for rules.
        """
        tree = build_tree(self.repo, self.git, parents[0], changes)
        commit = build_commit(self.git, tree, parents, message())
        self._built = {parents[0]: before, commit: changes}
        return commit

    def move(
        self, old: str, new: str, reason: str, refs: Mapping[str, str | None]
    ) -> None:
        """HEAD and these other refs move together. None deletes a ref."""
        self._refuse_unfinished_work()
        changes = worktree.differences(self.git, old, new, self._built)
        self._built = {}
        worktree.refuse_edited(self.repo, old, changes)
        orders = [f"update HEAD {new} {old}\n"]
        for ref, commit in refs.items():
            order = f"update {ref} {commit}" if commit else f"delete {ref}"
            orders.append(f"option no-deref\n{order}\n")
        journal = _journal(self.repo)
        replace_file(journal, f"{old} {new}".encode(), self.repo.cache)
        try:
            self.git.run(
                "update-ref",
                "-m",
                reason,
                "--stdin",
                stdin=os.fsencode("".join(orders)),
            )
        except RepositoryError:
            journal.unlink()
            raise
        worktree.update(self.repo, self.git, changes)
        journal.unlink()
        if not self.must_purge:
            repack_if_due(self.repo, self.git)

    @contextmanager
    def touching_refs(self) -> Iterator[None]:
        """For git commands that take locks of their own, which a kill would leave."""
        marker = self.repo.git_dir / _BUSY
        marker.touch()
        try:
            yield
        finally:
            marker.unlink(missing_ok=True)

    def purge_afterwards(self) -> None:
        """On leaving the lock or, after a kill, when it is next taken."""
        (self.repo.git_dir / _PURGE).touch()
        self.must_purge = True

    def purge(self) -> None:
        with no_repack(self.repo.git_dir):
            purge(self.repo, self.git)
        (self.repo.git_dir / _PURGE).unlink()

    def recover(self) -> None:
        git_dir, journal = self.repo.git_dir, _journal(self.repo)
        if journal.exists() or (git_dir / _BUSY).exists():
            # We hold the lock, so the git that left these behind is dead.
            for pattern in ("index", "HEAD", "config", "packed-refs", "refs/**/*"):
                for lock in git_dir.glob(f"{pattern}.lock"):
                    lock.unlink(missing_ok=True)
            for name in (_BUSY, "packed-refs.new"):
                (git_dir / name).unlink(missing_ok=True)
        if journal.exists():
            old, _, new = journal.read_text().partition(" ")
            if self.repo.head() == new:
                worktree.update(
                    self.repo, self.git, worktree.differences(self.git, old, new)
                )
            journal.unlink()
        adopt_conflicted_copies(self.repo)
        if is_purge_due(self.repo):
            # It is tried again, and `verify` reports it. Writes must go on.
            with suppress(RepositoryError):
                self.purge()

    def _refuse_unfinished_work(self) -> None:
        root = self.repo.root
        for name, work in _UNFINISHED.items():
            if (self.repo.git_dir / name).exists():
                raise RepositoryError(
                    f"a {work} is under way in {root}; finish it or run `git {work}"
                    " --abort`"
                )
        if not self.repo.is_on_branch():
            raise RepositoryError(
                f"{root} is not on a branch, so a commit would be lost; run `git switch"
                " main`"
            )
        _refuse_busy_index(self.repo.git_dir / "index.lock")


@contextmanager
def transaction(repo: Repository, wait: bool = True) -> Iterator[Transaction]:
    try:
        with locked(repo.git_dir / "uac.lock", wait) as lock:
            writer = Transaction(repo, lock)
            writer.recover()
            try:
                yield writer
            finally:
                if writer.must_purge:
                    writer.purge()
    except OSError as error:
        raise RepositoryError(
            f"can't write in {repo.root}: {error.strerror}"
        ) from error


def is_updating(repo: Repository) -> bool:
    """Whether the work tree may lag behind HEAD."""
    return _journal(repo).exists()


def is_purge_due(repo: Repository) -> bool:
    return (repo.git_dir / _PURGE).exists()


def finish_interrupted(repo: Repository) -> None:
    """For readers, who never wait. If the lock is taken, its holder finishes."""
    if is_updating(repo) or is_purge_due(repo):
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
