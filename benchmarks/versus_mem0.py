"""Import until searchable, and warm search, against mem0ai with the same embeddings.

PYTHON is that of a virtualenv with `mem0ai` and `fastembed`. mem0 runs with
infer=False, its local Qdrant store, and its telemetry off. Start-up is not timed.
"""

import json
import subprocess
from functools import partial
from pathlib import Path

import click

from benchmarks.datasets import invented_life
from benchmarks.scratch import memories
from benchmarks.speed import QUERIES, median_seconds


@click.command(help=__doc__)
@click.argument("python")
@click.option("--messages", default=20_000, show_default=True)
def main(python: str, messages: int) -> None:
    life, queries = invented_life(messages), QUERIES * 5
    with memories("offline") as make:
        memory = make()
        if note := memory.search("start up").note:
            raise click.ClickException(note)
        imported = median_seconds(
            [lambda: (memory.ingest(life), memory.search("Lima"))]
        )
        searched = median_seconds(partial(memory.search, q, limit=20) for q in queries)
    texts = [conversation["messages"][0]["content"] for conversation in life]
    script = Path(__file__).with_name("mem0_side.py")
    output = subprocess.check_output(
        [python, "-P", script], input=json.dumps([texts, queries]).encode()
    )
    their_import, their_search = json.loads(output.splitlines()[-1])
    rates = f"{messages / imported:.0f} against {messages / their_import:.0f}"
    print(f"import, messages a second: {rates}; {their_import / imported:.1f} times")
    times = f"{searched * 1000:.1f} against {their_search * 1000:.1f}"
    print(f"warm search, ms: {times}; {their_search / searched:.1f} times")


if __name__ == "__main__":
    main()
