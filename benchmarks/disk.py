"""The size of .git after many single writes, with no `git gc` by hand."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import click

from benchmarks.datasets import invented_life
from uac_git import Memory

# The size rises and falls between repacks, so one moment says little.
LAST_WRITES = 100


class Size(NamedTuple):
    tree: float
    history: float
    caches: float


def megabytes(folder: Path) -> float:
    """As the disk counts it, in whole blocks."""
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) / 2048


def measured(memory: Memory) -> Size:
    everything, git, caches = (
        megabytes(memory.path / part) for part in ("", ".git", ".git/uac")
    )
    return Size(everything - git, git - caches, caches)


@click.command(help=__doc__)
@click.option("--writes", default=1000, show_default=True)
def main(writes: int) -> None:
    sizes = []
    with TemporaryDirectory() as folder:
        memory = Memory.init(Path(folder, "alice"), engine="offline")
        for number, conversation in enumerate(invented_life(writes)):
            memory.remember(
                conversation["messages"][0]["content"], date=conversation["date"]
            )
            if number >= writes - LAST_WRITES:
                sizes.append(measured(memory))
    worst = max(sizes, key=lambda size: (size.history + size.caches) / size.tree)
    for moment, (tree, history, caches) in {
        "At the end": sizes[-1],
        f"At the worst of the last {len(sizes)} writes": worst,
    }.items():
        print(
            f"{moment}: work tree {tree:.1f} MB, history {history:.1f} MB, caches"
            f" {caches:.1f} MB; .git is {(history + caches) / tree:.1f} times the work"
            " tree"
        )


if __name__ == "__main__":
    main()
