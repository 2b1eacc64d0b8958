"""Files in a folder that we don't trust, and that others may be reading."""

import fcntl
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def replace_file(
    path: Path,
    data: bytes | list[bytes],
    scratch: Path,
    mode: int = 0o666,
    durable: bool = False,
) -> None:
    """All at once. A symlink at `path` is replaced, never followed."""
    scratch.mkdir(parents=True, exist_ok=True)
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = scratch / f"partial-{secrets.token_hex(8)}"
    try:
        with open(os.open(partial, os.O_WRONLY | os.O_CREAT, mode), "wb") as file:
            file.writelines([data] if isinstance(data, bytes) else data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def is_plain_file(path: Path) -> bool:
    return path.is_file() and not path.is_symlink()


@contextmanager
def locked(path: Path, wait: bool = True) -> Iterator[int]:
    """Yields the descriptor. Raises OSError if it is taken and we don't `wait`."""
    with open(path, "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
        try:
            yield lock.fileno()
        finally:
            # Closing would not do: a process that forked meanwhile has a copy.
            fcntl.flock(lock, fcntl.LOCK_UN)
