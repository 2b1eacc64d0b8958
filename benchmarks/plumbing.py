"""Our own loose objects and compressed mypy cache, against the plain ways."""

import zlib
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.datasets import invented_life
from benchmarks.speed import RUNS, median_seconds
from uac_git import Memory
from uac_git.gate.mypy_cache import unpacked
from uac_git.store.repository import Repository


def objects(repo: Repository) -> str:
    log = (repo.root / "facts.jsonl").read_bytes()
    versions = [log + b"{}\n" * n for n in range(2 * RUNS + 1)]

    def ours(data: bytes) -> None:
        repo.objects.write({"facts.jsonl": data}, repo.cache)

    def theirs(data: bytes) -> None:
        repo.git.run(
            "-c", "core.looseCompression=1", "hash-object", "-w", "--stdin", stdin=data
        )

    first = median_seconds([partial(ours, versions[0])])
    later = median_seconds(partial(ours, data) for data in versions[1 : RUNS + 1])
    plain = median_seconds(partial(theirs, data) for data in versions[RUNS + 1 :])
    return (
        f"A log of {len(log) >> 20} MB: ours {first:.3f} s at first and then"
        f" {later:.3f} s; git hash-object {plain:.3f} s"
    )


def mypy_cache(repo: Repository, scratch: Path) -> str:
    def unpack() -> None:
        with unpacked(repo.cache / "mypy", scratch):
            pass

    stored = [f.read_bytes() for f in (repo.cache / "mypy").rglob("*") if f.is_file()]
    small, plain = sum(map(len, stored)), sum(len(zlib.decompress(f)) for f in stored)
    return (
        f"mypy's cache: {small >> 10:,} KB compressed, {plain >> 10:,} KB plain;"
        f" unpacking adds {median_seconds([unpack] * RUNS):.3f} s to a run"
    )


@click.command(help=__doc__)
@click.argument("facts", type=int, default=100_000)
def main(facts: int) -> None:
    with TemporaryDirectory() as folder:
        memory = Memory.init(Path(folder, "alice"), engine="offline")
        memory.ingest(invented_life(facts), structure=False)
        memory.put("allergies", {"substance": "latex"})
        repo = Repository.open(memory.path)
        print(objects(repo), mypy_cache(repo, Path(folder, "mypy")), sep="\n")


if __name__ == "__main__":
    main()
