"""Each LOCOMO conversation through ingest, structure and verify."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.datasets import locomo
from uac_git import Memory


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--engine", default="offline", show_default=True)
def main(data: Path, engine: str) -> None:
    for sample in locomo(data):
        with TemporaryDirectory() as folder:
            memory = Memory.init(Path(folder, "memory"), engine=engine)
            start = time.perf_counter()
            memory.ingest(sample.conversations, me=sample.owner)
            seconds = time.perf_counter() - start
            status = memory.status()
            print(
                f"{sample.name}: {status.messages} messages, {status.facts} facts, "
                f"{status.records} records, {status.pending} pending, "
                f"{len(memory.verify())} findings, {seconds:.1f} s"
            )


if __name__ == "__main__":
    main()
