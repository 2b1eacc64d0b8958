"""LOCOMO evidence recall, with no model: retrieval, not answers.

Over the questions of categories 1 to 4 whose evidence ids all exist, it is the mean
share of a question's evidence turns that are among the top 20 archive hits, or whose
whole text is in a context of 12,000 characters.
"""

from pathlib import Path
from statistics import mean

import click

from benchmarks.datasets import locomo
from benchmarks.scratch import memories


def _flat(text: str) -> str:
    return " ".join(text.split())


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    rows: dict[str, list[tuple[float, float]]] = {"all": []}
    with memories("offline") as make:
        for sample in locomo(data):
            memory = make()
            memory.ingest(sample.conversations, me=sample.owner)
            turns = {
                m["id"]: _flat(m["content"])
                for c in sample.conversations
                for m in c["messages"]
            }
            for question in sample.questions:
                ids = question["evidence"]
                if question["category"] > 4 or not ids or not turns.keys() >= set(ids):
                    continue
                hits = memory.search(question["question"], limit=20, channel="archive")
                found = {_flat(hit.text) for hit in hits}
                context = memory.context(question["question"], budget=12_000)
                row = mean(turns[i] in found for i in ids), mean(
                    turns[i] in context for i in ids
                )
                for name in ("all", sample.name):
                    rows.setdefault(name, []).append(row)
    for name, results in rows.items():
        top, within = map(mean, zip(*results, strict=True))
        print(
            f"{name:8} {len(results):4} questions  top 20: {top:.3f}  context:"
            f" {within:.3f}"
        )


if __name__ == "__main__":
    main()
