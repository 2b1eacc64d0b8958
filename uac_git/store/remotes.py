"""Fetching from and pushing to the one branch that a memory shares."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from uac_git.model.errors import InputError, RepositoryError
from uac_git.model.ids import digest
from uac_git.store.git import Git, Unreachable
from uac_git.store.repository import Repository, positive

_SECONDS = 300
_FETCH = (
    "--quiet",
    "--no-tags",
    "--refmap=",
    "--no-auto-gc",
    "--no-recurse-submodules",
    "--no-write-fetch-head",
)
# git-remote-gcrypt's list of the packs that it has fetched, and will not fetch again.
_GCRYPT_PACKS = "remote-gcrypt/have_packs+"


@dataclass(frozen=True)
class Remote:
    """Never reached under the writers' lock, since it may not answer."""

    repo: Repository
    name: str
    branch: str
    # Whether this command added it.
    is_new: bool = False

    @classmethod
    def find(cls, repo: Repository, given: str | None) -> "Remote":
        """By name, by address, or the usual one. A new address is remembered."""
        branch = repo.git.text("symbolic-ref", "--short", "HEAD")
        names = repo.git.text("remote").split()
        if given is None:
            # A memory that was restored from an export has its bundle for a remote.
            urls = {name: repo.config(f"remote.{name}.url") or "" for name in names}
            usable = [name for name in names if not urls[name].endswith(".bundle")]
            usual = [
                repo.config(f"branch.{branch}.remote"),
                "origin",
                *usable[: len(usable) == 1],
            ]
            given = next((name for name in usual if name in usable), None)
        if not given or given.startswith("-") or not given.isprintable():
            raise InputError("name a remote to sync with: `uac-git sync URL`")
        if given not in names:
            path = Path(given).expanduser()
            if not path.exists() and ":" not in given:
                raise InputError(
                    f"{given} is not a remote, an address or a repository's path"
                )
            url = str(path.resolve()) if path.exists() else given
            known = (name for name in names if repo.config(f"remote.{name}.url") == url)
            given = next(known, f"sync-{digest(url)[:6]}" if names else "origin")
            if given not in names:
                _network(repo).run("ls-remote", "--", url, "HEAD")
                repo.git.run("remote", "add", given, url)
        return cls(repo, given, branch, given not in names)

    @property
    def tracking(self) -> str:
        """Where we note what the remote held when it was last found sound."""
        return f"refs/remotes/{self.name}/{self.branch}"

    @cached_property
    def is_encrypted(self) -> bool:
        url = self.repo.git.text("remote", "get-url", "--push", "--", self.name)
        return url.startswith("gcrypt::")

    def note(self, git: Git, commit: str) -> None:
        for ref in (self.tracking, synced_ref(self.tracking)):
            git.run("update-ref", ref, commit)

    def fetch(self, *options: str) -> str | None:
        """Its head, or None if it lacks the branch. No ref of ours moves."""
        git, ref = _network(self.repo), f"refs/heads/{self.branch}"
        rows = map(str.split, git.text("ls-remote", "--", self.name, ref).splitlines())
        # Not FETCH_HEAD, which any other fetch would overwrite.
        commit = next((row[0] for row in rows if row[1] == ref), None)
        if not commit:
            return None
        command = ("fetch", *_FETCH, *options, "--", self.name, ref)
        try:
            git.run(*command)
        except RepositoryError as error:
            packs = self.repo.git_dir / _GCRYPT_PACKS
            if isinstance(error, Unreachable) or not packs.exists():
                raise
            # An erasure may have pruned what was in them.
            packs.unlink(missing_ok=True)
            git.run(*command)
        return commit

    def push(
        self, commit: str, theirs: str | None, replaces: bool
    ) -> RepositoryError | None:
        """Says why it failed. It `replaces` no history but that of `theirs`."""
        ref = f"refs/heads/{self.branch}"
        options = ["--quiet", "--no-follow-tags", "--no-signed"]
        # gcrypt forces every push, so only a lease spares what came since the fetch.
        if replaces or self.is_encrypted:
            options.append(f"--force-with-lease={ref}:{theirs or ''}")
        try:
            with self._creating_encrypted():
                _network(self.repo).run(
                    "push", *options, "--", self.name, f"{commit}:{ref}"
                )
        except Unreachable:
            raise
        except RepositoryError as error:
            return error
        return None

    @contextmanager
    def _creating_encrypted(self) -> Iterator[None]:
        """gcrypt notes a new remote's id first, and then insists on finding it."""
        key = f"remote.{self.name}.gcrypt-id"
        is_new = self.is_encrypted and not self.repo.config(key)
        try:
            yield
        except BaseException:
            if is_new:
                self.repo.git.ask("config", "--unset", key)
            raise

    def make_default(self) -> None:
        """As hosts do on a first push. Else a clone of a new bare folder is empty."""
        folder = self.repo.root / (
            self.repo.config(f"remote.{self.name}.url") or ""
        ).removeprefix("file://")
        git = ("--git-dir", str(folder))
        if (folder / "HEAD").is_file() and not self.repo.git.ask(
            *git, "rev-parse", "--verify", "--quiet", "HEAD"
        ):
            self.repo.git.ask(*git, "symbolic-ref", "HEAD", f"refs/heads/{self.branch}")


def _network(repo: Repository) -> Git:
    return Git(repo.root, timeout=positive(repo.setting, "timeout", _SECONDS, float))


def synced_ref(tracking: str) -> str:
    """Our own note of the last sync, which `git fetch` does not move."""
    return tracking.replace("refs/remotes/", "refs/uac/synced/", 1)


def last_shared(repo: Repository, tracking: str) -> str | None:
    """The latest of our commits whose content that remote is known to have had."""
    known = (repo.commit_named(ref) for ref in (synced_ref(tracking), tracking))
    if not (tips := [commit for commit in known if commit]):
        return None
    return repo.git.ask("merge-base", "HEAD", *tips)
