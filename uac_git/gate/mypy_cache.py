"""mypy's cache, kept compressed: its standard library outweighs most memories."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from uac_git.store.files import replace_file


@contextmanager
def unpacked(stored: Path, folder: Path) -> Iterator[None]:
    """Fills `folder` for one run, and then stores the files that the run changed."""
    before = {}
    with suppress(OSError, zlib.error):
        before = {name: zlib.decompress(data) for name, data in _read(stored).items()}
    for name, data in before.items():
        replace_file(folder / name, data, folder)
    yield
    with suppress(OSError):
        after = _read(folder)
        for name in _names(stored) - after.keys():
            (stored / name).unlink()
        for name, data in after.items():
            if data != before.get(name):
                replace_file(stored / name, zlib.compress(data, 3), folder)


def _names(folder: Path) -> set[Path]:
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file()}


def _read(folder: Path) -> dict[Path, bytes]:
    return {name: (folder / name).read_bytes() for name in _names(folder)}
