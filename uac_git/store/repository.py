"""Finding a memory, and where it keeps what git does not track."""

import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from uac_git.model.errors import InputError, RepositoryError
from uac_git.store.cache import CacheFile
from uac_git.store.git import Git
from uac_git.store.tree import SETTINGS

if TYPE_CHECKING:
    from uac_git.store.loose import LooseObjects

_LARGEST_SETTING = 1_000_000
_BRANCH = re.compile(rb"ref: (refs/heads/[\w/-]+)\n")
_COMMIT = re.compile(rb"[0-9a-f]{40}\n")


@dataclass(frozen=True)
class Repository:
    root: Path
    git_dir: Path

    @classmethod
    def open(cls, folder: Path) -> "Repository":
        root = enclosing(folder) if folder.is_dir() else None
        if root is None:
            raise RepositoryError(
                f"{folder} is not a uac-git repository; make one with `uac-git init"
                " NAME`"
            )
        return cls(root, Path(Git(root).text("rev-parse", "--absolute-git-dir")))

    @property
    def git(self) -> Git:
        return Git(self.root)

    @cached_property
    def cache(self) -> Path:
        """Everything in here can be deleted between commands."""
        folder = self.git_dir / "uac"
        if os.access(folder if folder.exists() else self.git_dir, os.W_OK):
            return folder
        # A read-only memory gets one that lasts as long as it is open.
        scratch = tempfile.mkdtemp(prefix="uac-git-")
        weakref.finalize(self, shutil.rmtree, scratch, ignore_errors=True)
        return Path(scratch)

    @cached_property
    def objects(self) -> "LooseObjects":
        # Commands that only read start sooner without it.
        from uac_git.store.loose import LooseObjects

        asked = ("--show-object-format", "--git-path", "objects")
        algorithm, _, folder = self.git.text("rev-parse", *asked).partition("\n")
        return LooseObjects(self.root / folder, algorithm)

    def cached(self, name: str) -> CacheFile:
        return CacheFile(self.cache / name)

    def is_on_branch(self) -> bool:
        return bool(self._tip() or self.git.ask("symbolic-ref", "--quiet", "HEAD"))

    def _tip(self) -> str | None:
        """Asked several times a request, so the usual layout is read without git."""
        with suppress(OSError):
            if branch := _BRANCH.fullmatch((self.git_dir / "HEAD").read_bytes()):
                ref = (self.git_dir / os.fsdecode(branch[1])).read_bytes()
                if _COMMIT.fullmatch(ref):
                    return ref.decode().strip()
        return None

    def head(self) -> str:
        if commit := self._tip():
            return commit
        if commit := self.git.ask("rev-parse", "--verify", "--quiet", "HEAD^{commit}"):
            return commit
        raise RepositoryError(
            f"{self.root} has no commit on its current branch; run `git switch main`"
        )

    def commit_named(self, revision: str) -> str | None:
        if not revision.isprintable():
            return None
        options = ("--verify", "--quiet", "--end-of-options")
        return self.git.ask("rev-parse", *options, f"{revision}^{{commit}}")

    def commit_before(self, moment: datetime) -> str:
        before = f"--min-age={max(0, int(moment.timestamp()))}"
        return self.git.text("rev-list", "-1", "--first-parent", before, "HEAD")

    def config(self, key: str) -> str | None:
        return self.git.ask("config", "--get", key)

    def setting(self, key: str) -> str | None:
        return local_setting(self.root, key)

    def is_shallow(self) -> bool:
        return self.git.text("rev-parse", "--is-shallow-repository") == "true"


def local_setting(folder: Path, key: str) -> str | None:
    """Never from a tracked file, which could send the memory to a stranger."""
    found = os.environ.get(f"UAC_GIT_{key.upper()}")
    found = found or Git(folder).ask("config", "--get", f"uac.{key}")
    return found and found.strip()


def positive(
    setting: Callable[[str], str | None],
    key: str,
    default: int,
    kind: Callable[[Any], Any],
) -> Any:
    with suppress(ValueError):
        if 0 < (value := kind(setting(key) or default)) < _LARGEST_SETTING:
            return value
    raise InputError(
        f"UAC_GIT_{key.upper()} (or uac.{key}) must be a number above 0 and below"
        f" {_LARGEST_SETTING:,}"
    )


def is_memory(folder: Path) -> bool:
    return os.path.lexists(folder / SETTINGS) and os.path.exists(folder / ".git")


def enclosing(folder: Path) -> Path | None:
    folder = folder.resolve()
    return next(filter(is_memory, (folder, *folder.parents)), None)


def memories_in(folder: Path) -> list[Path]:
    return sorted(filter(is_memory, folder.iterdir()))
