"""The paper's three suites, each as memories to build and questions to ask of them."""

import io
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.datasets import locomo
from uac_git import Memory


@dataclass(frozen=True)
class Question:
    id: str
    kind: str
    text: str
    # None when the right answer is a refusal.
    gold: Any


@dataclass(frozen=True)
class Haystack:
    name: str
    load: Callable[[Memory], object]
    questions: list[Question]
    today: str | None = None


def locomo_suite(path: Path) -> Iterator[Haystack]:
    for sample in locomo(path):
        questions = [
            Question(
                f"{sample.name}/{number}",
                f"category {q['category']}",
                q["question"],
                None if q["category"] == 5 else q["answer"],
            )
            for number, q in enumerate(sample.questions)
        ]
        load = partial(_ingest, sample.conversations, sample.owner)
        last = max(conversation["date"] for conversation in sample.conversations)
        yield Haystack(sample.name, load, questions, last[:10])


def longmemeval_suite(path: Path) -> Iterator[Haystack]:
    """LongMemEval (Wu et al., ICLR 2025). Each question has a history of its own."""
    for item in json.loads(path.read_bytes()):
        sessions = zip(item["haystack_dates"], item["haystack_sessions"], strict=True)
        conversations = [
            {
                "id": str(number),
                "date": _iso(when),
                "messages": [
                    {"role": t["role"], "content": t["content"]} for t in turns
                ],
            }
            for number, (when, turns) in enumerate(sessions)
        ]
        name = item["question_id"]
        gold = None if name.endswith("_abs") else item["answer"]
        question = Question(name, item["question_type"], item["question"], gold)
        load = partial(_ingest, conversations, None)
        yield Haystack(name, load, [question], _iso(item["question_date"])[:10])


def analytical_suite(path: Path) -> Iterator[Haystack]:
    data = json.loads(path.read_bytes())

    def load(memory: Memory) -> None:
        for collection, rows in data["user_state"].items():
            memory.ingest(io.BytesIO(json.dumps(rows).encode()), collection=collection)

    cases = data["cases"]
    questions = [
        Question(c["case_id"], c["answer_kind"], c["question"], c["gold"])
        for c in cases
    ]
    yield Haystack("analytical", load, questions)


def _ingest(
    conversations: list[dict[str, Any]], me: str | None, memory: Memory
) -> None:
    memory.ingest(conversations, me=me)


def _iso(stamp: str) -> str:
    """From "2023/05/20 (Sat) 02:21"."""
    return re.sub(r" \(\w+\)", "", stamp).replace("/", "-")


SUITES = {
    "locomo": locomo_suite,
    "longmemeval": longmemeval_suite,
    "analytical": analytical_suite,
}
