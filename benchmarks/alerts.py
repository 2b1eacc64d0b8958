"""Short histories in which an alert is due, and near misses in which none is.

A due case is caught when one alert of warning or above, with its evidence, holds a word
from every group in `mentions`. A near miss is a false alarm when any such alert fires.
The kind `open` takes common sense, and is counted apart.
"""

import json
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import click

from benchmarks.datasets import diary
from benchmarks.scratch import memories
from uac_git import Memory


def fires(memory: Memory, case: dict[str, Any]) -> bool:
    memory.ingest(diary(case["messages"]))
    result = memory.check(today=case["today"])
    if not result.complete:
        raise click.ClickException(f"{case['id']} was not checked: {result.errors}")
    stories = [
        " ".join([alert.message, *(e.quote for e in alert.evidence)]).lower()
        for alert in result.at_least("warning")
    ]
    groups = case["mentions"] if case["expect"] == "alert" else []
    return any(
        all(any(w.lower() in story for w in g) for g in groups) for story in stories
    )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.option("--engine", default="offline", show_default=True)
@click.option("--jobs", default=2, show_default=True)
def main(data: Path, engine: str, jobs: int) -> None:
    cases = json.loads(data.read_bytes())["cases"]
    with memories(engine) as make, ThreadPoolExecutor(jobs) as pool:
        outcomes = list(pool.map(lambda case: fires(make(), case), cases))
    total: Counter[tuple[str, str]] = Counter()
    fired: Counter[tuple[str, str]] = Counter()
    for case, outcome in zip(cases, outcomes, strict=True):
        apart = case["kind"] == "open" and case["expect"] == "alert"
        for kind in [case["kind"]] + ["TOTAL"] * (not apart):
            total[kind, case["expect"]] += 1
            fired[kind, case["expect"]] += outcome
    for kind in sorted({kind for kind, _ in total}, key=lambda k: (k == "TOTAL", k)):
        caught, false = (
            f"{fired[kind, e]} of {total[kind, e]}" for e in ("alert", "quiet")
        )
        print(f"{kind:18} caught {caught:9} false alarms {false}")


if __name__ == "__main__":
    main()
