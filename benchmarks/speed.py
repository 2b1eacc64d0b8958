"""Times commands and warm calls on invented memories, half of whose facts are records.

Each figure is a median. Every size after the first is also given as a ratio to it.
"""

import json
import os
import statistics
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.datasets import invented_life
from benchmarks.measuring import run_command
from uac_git import Memory

RUNS = 7
SEARCHED_UP_TO = 20_000
QUERIES = [
    "When did I fly to Lisbon?",
    "pictures from Priya",
    "musical instruments",
    "drug allergies",
]


def median_seconds(calls: Iterable[Callable[[], object]]) -> float:
    times = []
    for call in calls:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def figures(folder: Path, facts: int) -> Iterator[tuple[str, float]]:
    peaks = []

    def command(*args: str) -> Callable[[], None]:
        return lambda: peaks.append(run_command("-C", str(folder / "alice"), *args))

    Memory.init(folder / "alice")
    (folder / "life.json").write_text(json.dumps(invented_life(facts)))
    yield "ingest, s", median_seconds([command("ingest", str(folder / "life.json"))])
    yield "ingest, peak MB", peaks.pop()
    command("remember", "I'm taking amoxicillin.")()
    runs = range(RUNS)
    # Another day or another query each time, so that no result is reused.
    days = [str(date.today() + timedelta(run)) for run in runs]
    commands = {
        "--help": [command("--help") for _ in runs],
        "remember, no record": [command("remember", f"I read page {n}.") for n in runs],
        "remember, a new trip": [
            command("remember", f"I went to Peru in {1990 + n}.") for n in runs
        ],
        "check": [command("check", "--today", day) for day in days],
        "query": [command("query", f"len(trips) + {n}") for n in runs],
        "the start hook": [command("agent-hook", "start") for _ in runs],
    }
    for name, calls in commands.items():
        yield f"{name}, s", median_seconds(calls)
    yield "those commands, peak MB", max(peaks)

    if facts <= SEARCHED_UP_TO:
        command("search", QUERIES[0])()
        yield "first search, peak MB", peaks.pop()

    memory = Memory(folder / "alice")
    warm: dict[str, list[Callable[[], object]]] = {
        "remember": [
            partial(memory.remember, f"I went to Chile in {1990 + n}.") for n in runs
        ],
        "check": [partial(memory.check, today=day) for day in days],
        "query": [partial(memory.query, f"len(trips) + {n}") for n in runs],
    }
    if facts <= SEARCHED_UP_TO:
        warm["search"] = [
            partial(memory.search, text, limit=20) for text in QUERIES * 10
        ]
    for name, methods in warm.items():
        yield f"warm {name}, s", median_seconds(methods)


def measured(facts: int) -> list[tuple[str, float]]:
    with TemporaryDirectory() as folder:
        return list(figures(Path(folder), facts))


@click.command(help=__doc__)
@click.argument("sizes", metavar="[FACTS]...", type=int, nargs=-1)
def main(sizes: tuple[int, ...]) -> None:
    os.environ["UAC_GIT_ENGINE"] = "offline"
    first: dict[str, float] = {}
    for facts in sizes or (2_000, 20_000, 100_000):
        print(f"{facts:,} facts")
        # A child's peak memory starts from its parent's, so each size gets a new one.
        with ProcessPoolExecutor(1) as pool:
            for name, value in pool.submit(measured, facts).result():
                ratio = f"{value / first[name]:6.1f} times" if name in first else ""
                first.setdefault(name, value)
                print(f"  {name:28} {value:9.3f} {ratio}", flush=True)


if __name__ == "__main__":
    main()
