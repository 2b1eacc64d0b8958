"""Looking for text in everything under a memory's folder, git's objects included."""

import json
import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from uac_git.model.shipped import TEMPLATES
from uac_git.model.text import mentions, one_line
from uac_git.store.blobs import read_blobs
from uac_git.store.files import is_plain_file
from uac_git.store.repository import Repository

_BATCH_BYTES = 50 << 20
_MOST_WORDS = 50


def traces_of(repo: Repository, words: Sequence[str]) -> list[str]:
    """The places that still hold any of the words, in any letter case."""
    if not (words := sorted(words, key=len)[:_MOST_WORDS]):
        return []
    # The logs and the code spell quotes and line breaks with backslashes.
    spellings = [
        *words,
        *(json.dumps(word, ensure_ascii=False)[1:-1] for word in words),
    ]

    # Every memory has the same drug tables, so a name there tells nothing.
    shipped = {file.read_bytes() for file in TEMPLATES.rglob("*") if file.is_file()}

    def holds(data: bytes) -> bool:
        text = "" if data in shipped else data.decode(errors="replace")
        return mentions(text, set(spellings))

    files = [
        str(f.relative_to(repo.root)) for f in _files(repo) if holds(f.read_bytes())
    ]
    rows = repo.git.text("rev-list", "--all", "--objects").split("\n")
    paths = {row.partition(" ")[0]: row.partition(" ")[2] for row in rows}
    history = {
        (
            f"{paths[name]} in git history"
            if paths.get(name)
            else f"the git object {name[:7]}"
        )
        for name, data in _objects(repo)
        if holds(data)
    }
    return [one_line(place) for place in (*files, *sorted(history))]


def _files(repo: Repository) -> Iterator[Path]:
    for folder, below, names in os.walk(repo.root):
        # Objects and mypy's cache are compressed, and hooks are not the owner's text.
        skipped = {repo.git_dir: {"objects", "hooks"}, repo.cache: {"mypy"}}
        below[:] = set(below) - skipped.get(Path(folder), set())
        yield from filter(is_plain_file, (Path(folder, name) for name in names))


def _objects(repo: Repository) -> Iterator[tuple[str, bytes]]:
    listing = "--batch-check=%(objectname) %(objectsize)"
    rows = repo.git.text("cat-file", "--batch-all-objects", listing).split("\n")
    batch: list[str] = []
    size = 0
    for number, row in enumerate(rows, 1):
        batch.append(row.split()[0])
        size += int(row.split()[1])
        if size > _BATCH_BYTES or number == len(rows):
            yield from zip(batch, read_blobs(repo.git, batch), strict=True)
            batch, size = [], 0
