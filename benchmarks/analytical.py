"""The paper's 100 aggregate questions, answered by `query` after a plain import.

DATA is analytical.json from 19PINE-AI/user-as-code. It also measures how much of the
records `context` spends on each question.
"""

import csv
import json
import re
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory
from typing import Any

import click

from benchmarks.scratch import memories
from uac_git import Memory

QUERIES = Path(__file__).with_name("analytical.toml")


def load_records(memory: Memory, path: Path) -> None:
    """Imports the records as JSON, without the questions and their answers."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "records.json")
        file.write_text(json.dumps(json.loads(path.read_bytes())["user_state"]))
        memory.ingest(file)


def load_european_csv(memory: Memory, path: Path) -> None:
    """Semicolons, decimal commas, 31.12.2024 and Windows-1252."""
    with TemporaryDirectory() as folder:
        for name, rows in json.loads(path.read_bytes())["user_state"].items():
            file = Path(folder, f"{name}.csv")
            with file.open("w", encoding="cp1252", newline="") as stream:
                writer = csv.writer(stream, delimiter=";")
                writer.writerow(rows[0])
                writer.writerows([_european(row[k]) for k in rows[0]] for row in rows)
        memory.ingest(*sorted(Path(folder).iterdir()))


def _european(value: object) -> object:
    match value:
        case float():
            return f"{value:,}".translate(str.maketrans(",.", ".,"))
        case list():
            return ", ".join(value)
        case str():
            return re.sub(r"^(\d{4})-(\d\d)-(\d\d)$", r"\3.\2.\1", value)
    return value


def wrong_answers(memory: Memory, cases: Sequence[Mapping[str, Any]]) -> list[str]:
    queries = tomllib.loads(QUERIES.read_text("utf-8"))
    shared = queries.pop("shared")
    ordered = {name: iter(codes) for name, codes in queries.items()}
    wrong = []
    for case in cases:
        value = memory.query(shared + next(ordered[case["target_domain"]])).value
        if not _is_right(value, case["gold"], case["answer_kind"]):
            wrong.append(f"{case['question']} {value!r}, not {case['gold']!r}")
    return wrong


def _is_right(value: Any, gold: Any, kind: str) -> bool:
    if kind == "float":
        # The gold answers are rounded to two places.
        return bool(abs(float(value) - gold) < 0.00501)
    return bool(sorted(value) == sorted(gold) if kind == "set" else value == gold)


def context_figures(memory: Memory, data: Mapping[str, Any]) -> str:
    records = data["user_state"]
    sizes, whole = [], 0
    for case in data["cases"]:
        context = memory.context(case["question"])
        sizes.append(len(context))
        name = case["target_domain"]
        whole += f"{name} (all {len(records[name])} records)" in context
    return (
        f"context: {mean(sizes):,.0f} characters on average, against"
        f" {len(json.dumps(records)):,} for all records as JSON; the question's"
        f" collection is whole in {whole} of {len(sizes)}"
    )


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    suite = json.loads(data.read_bytes())
    cases = suite["cases"]
    with memories("offline") as make:
        for form, load in (("European CSV", load_european_csv), ("JSON", load_records)):
            load(memory := make(), data)
            wrong = wrong_answers(memory, cases)
            print(f"{form}: {len(cases) - len(wrong)} of {len(cases)} answers")
            for line in wrong:
                print(f"  {line}")
        print(context_figures(memory, suite))


if __name__ == "__main__":
    main()
