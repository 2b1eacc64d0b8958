"""Whole commands, timed from outside, on an invented memory."""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.datasets import invented_life
from uac_git import Memory

RUNS = 7
_QUERIES = [
    "When did I fly to Lisbon?",
    "a present for Priya",
    "musical instruments",
    "drug allergies",
]


def warm_search_milliseconds(memory: Memory) -> float:
    memory.search("warm up")
    times = []
    for query in _QUERIES * 10:
        start = time.perf_counter()
        memory.search(query, limit=20)
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


def median_seconds(memory: Memory, commands: Sequence[Sequence[str]]) -> float:
    times = []
    for command in commands:
        start = time.perf_counter()
        done = subprocess.run(
            [sys.executable, "-m", "uac_git", "-C", memory.path, *command],
            capture_output=True,
        )
        times.append(time.perf_counter() - start)
        if done.returncode > 1:
            raise click.ClickException(done.stderr.decode())
    return statistics.median(times)


@click.command(help=__doc__)
@click.option("--facts", default=2000, show_default=True)
def main(facts: int) -> None:
    with TemporaryDirectory() as folder:
        memory = Memory.init(Path(folder, "alice"), engine="offline")
        memory.ingest(invented_life(facts))
        memory.remember("I'm taking amoxicillin.")
        status = memory.status()
        print(f"{status.facts:,} facts, {status.records:,} records; median of {RUNS}")
        remember = ["remember", "--engine", "offline"]
        cases = {
            "--help": [["--help"]] * RUNS,
            "remember, no record": [
                [*remember, f"I read page {n}."] for n in range(RUNS)
            ],
            "remember, a record in the largest domain": [
                [*remember, f"I went to Peru in {1990 + n}."] for n in range(RUNS)
            ],
            "check": [["check"]] * RUNS,
            "query": [["query", "len(trips)"]] * RUNS,
        }
        for name, commands in cases.items():
            print(f"{median_seconds(memory, commands):6.2f} s  {name}")
        search = warm_search_milliseconds(memory)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"{search:6.1f} ms warm search; {peak:,} MB at the peak of this process")


if __name__ == "__main__":
    main()
