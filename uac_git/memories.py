"""A folder of memories, one for each of an application's users."""

import os
import secrets
import shutil
import threading
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from uac_git import operations
from uac_git.memory import Memory
from uac_git.model.errors import InputError, RepositoryError
from uac_git.model.settings import DateOrder
from uac_git.model.text import one_line
from uac_git.store.files import locked
from uac_git.store.packing import no_repack
from uac_git.store.repository import is_memory
from uac_git.store.tokens import Tokens
from uac_git.store.users import ID_FILE, folder_of, spelled_id, user_of

_NEW, _GONE = ".new-", ".gone-"


class NoSuchUser(RepositoryError):
    """Its one argument is the user, so that it comes whole from another process."""

    def __str__(self) -> str:
        return f"there is no user '{one_line(self.args[0], 80)}'; create it first"


class Memories:
    """Users go by your own ids, which may be any text. Safe to share between threads.

    Every memory gets the `packs` with its next write. At most `most_open` stay loaded.
    `options` are those of `Memory`, such as `engine`.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        packs: Sequence[str | os.PathLike[str]] = (),
        *,
        most_open: int = 64,
        **options: Any,
    ) -> None:
        self.root = Path(root).expanduser().resolve()
        if is_memory(self.root):
            raise InputError(f"{root} is one memory; give the folder that holds it")
        try:
            self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"can't use {root}: {error.strerror}") from None
        if packs:
            # Now, and not at some user's first write.
            operations.packs.load_packs(packs)
        self._options = {"hosted": True, "packs": packs, **options}
        self._most_open = most_open
        # The one used last is last.
        self._open: OrderedDict[str, Memory] = OrderedDict()
        self._lock = threading.Lock()
        self._finish_removals()

    def __repr__(self) -> str:
        return f"Memories({str(self.root)!r})"

    def __contains__(self, user: str) -> bool:
        return is_memory(folder_of(self.root, user))

    def create(
        self,
        user: str,
        *,
        names: Sequence[str] = (),
        timezone: str | None = None,
        date_order: DateOrder | None = None,
    ) -> Memory:
        """Open it, and make it first if it is missing. `names` are the user's."""
        folder = folder_of(self.root, user)
        if not is_memory(folder):
            self._sweep(user)
            # Made aside, so that a crash or a rival leaves no half of one.
            aside = self.root / f"{_NEW}{secrets.token_hex(8)}"
            names = [names] if isinstance(names, str) else names or ["me"]
            try:
                operations.create.create(aside, names, timezone, date_order)
                (aside / ID_FILE).write_bytes(spelled_id(user))
                aside.rename(folder)
            except OSError as error:
                if not is_memory(folder):
                    raise RepositoryError(
                        f"can't create {folder}: {error.strerror}; move it away"
                    ) from None
            finally:
                shutil.rmtree(aside, ignore_errors=True)
        return self.open(user)

    def open(self, user: str) -> Memory:
        """Raises RepositoryError if there is no such user."""
        with self._lock:
            known = self._open.pop(user, None) if isinstance(user, str) else None
            # Another process may have removed it.
            if known and is_memory(known.path):
                return self._open.setdefault(user, known)
        memory = self._open_once(user)
        with self._lock:
            memory = self._open.setdefault(user, memory)
            while len(self._open) > self._most_open:
                self._open.popitem(last=False)
        return memory

    def users(self) -> list[str]:
        folders = (f for f in self.root.iterdir() if not f.name.startswith("."))
        return sorted(user_of(folder) for folder in folders if is_memory(folder))

    def remove(self, user: str) -> None:
        """With its history, its index and its tokens. It can't be undone."""
        folder = folder_of(self.root, user)
        if not is_memory(folder):
            raise NoSuchUser(user)
        tokens = Tokens(self.root)
        for token in tokens.all():
            if token.user == user:
                tokens.revoke(token.id)
        try:
            # Between two commits, and at once.
            with locked(folder / ".git" / "uac.lock"), no_repack(folder / ".git"):
                folder.rename(self.root / f"{_GONE}{secrets.token_hex(8)}")
        except FileNotFoundError:
            raise NoSuchUser(user) from None
        with self._lock:
            self._open.pop(user, None)
        self._finish_removals()

    def _open_once(self, user: str) -> Memory:
        """For a round of all users, which should not push out the active ones."""
        if user not in self:
            raise NoSuchUser(user)
        return Memory(folder_of(self.root, user), **self._options)

    def _sweep(self, user: str) -> None:
        """Work that outlived its user may have written a cache where that was."""
        folder = folder_of(self.root, user)
        with suppress(OSError):
            left = {*os.listdir(folder), *os.listdir(folder / ".git")}
            if left <= {".git", "uac", "ALERTS.md", "manifest.py"}:
                shutil.rmtree(folder)

    def _finish_removals(self) -> None:
        for folder in self.root.glob(f"{_GONE}*"):
            # It may be a link to another disk, whose memory must go too.
            shutil.rmtree(folder.resolve(), ignore_errors=True)
            with suppress(OSError):
                folder.unlink()
