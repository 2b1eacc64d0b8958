"""The size of .git after many single writes, with no `git gc` by hand."""

from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.datasets import invented_life
from uac_git import Memory


def megabytes(folder: Path) -> float:
    """As the disk counts it, in whole blocks."""
    return sum(path.lstat().st_blocks for path in folder.rglob("*")) / 2048


@click.command(help=__doc__)
@click.option("--writes", default=1000, show_default=True)
def main(writes: int) -> None:
    with TemporaryDirectory() as folder:
        memory = Memory.init(Path(folder, "alice"), engine="offline")
        for conversation in invented_life(writes):
            memory.remember(
                conversation["messages"][0]["content"], date=conversation["date"]
            )
        everything, git, caches = (
            megabytes(memory.path / part) for part in ("", ".git", ".git/uac")
        )
    tree = everything - git
    print(
        f"work tree {tree:.1f} MB, history {git - caches:.1f} MB, caches"
        f" {caches:.1f} MB"
    )
    print(
        f".git is {git / tree:.1f} times the work tree, or {(git - caches) / tree:.1f}"
        " without caches"
    )


if __name__ == "__main__":
    main()
