"""Throwaway memories."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from uac_git import Memory


@contextmanager
def memories(engine: str) -> Iterator[Callable[[], Memory]]:
    """A maker of empty memories, which share the work of mypy's first run."""
    with TemporaryDirectory() as root:
        warm = Memory.init(Path(root, "warm"))
        warm.put("allergies", {"substance": "latex"})

        def make() -> Memory:
            memory = Memory.init(mkdtemp(dir=root), timezone="UTC", engine=engine)
            shutil.copytree(warm.path / ".git/uac/mypy", memory.path / ".git/uac/mypy")
            return memory

        yield make
