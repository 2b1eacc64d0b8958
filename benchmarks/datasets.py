"""Input for the benchmarks, in our own format."""

import json
import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

Conversation = dict[str, Any]

_CITIES = [
    "Lisbon",
    "Tokyo",
    "Lima",
    "Oslo",
    "Nairobi",
    "Toronto",
    "Hanoi",
    "Sydney",
    "Krakow",
    "Seville",
]
_THINGS = [
    "lamp",
    "kettle",
    "novel",
    "bicycle",
    "jacket",
    "guitar",
    "fern",
    "tent",
    "camera",
    "puzzle",
]
_FRIENDS = [
    "Sam",
    "Priya",
    "Chen",
    "Olga",
    "Tomas",
    "Amara",
    "Jonas",
    "Leila",
    "Kofi",
    "Ines",
]


@dataclass(frozen=True)
class LocomoSample:
    name: str
    owner: str
    conversations: list[Conversation]
    questions: list[dict[str, Any]]


def locomo(path: Path) -> Iterator[LocomoSample]:
    """LOCOMO (Maharana et al., ACL 2024). The first speaker is the owner."""
    for sample in json.loads(path.read_bytes()):
        talk = sample["conversation"]
        conversations = [
            {
                "id": f"{sample['sample_id']}/{key}",
                "date": datetime.strptime(
                    talk[f"{key}_date_time"], "%I:%M %p on %d %B, %Y"
                ).isoformat(),
                "messages": [
                    {
                        "id": t["dia_id"],
                        "role": "user",
                        "name": t["speaker"],
                        "content": t["text"],
                    }
                    for t in turns
                ],
            }
            for key, turns in talk.items()
            if isinstance(turns, list)
        ]
        yield LocomoSample(
            sample["sample_id"], talk["speaker_a"], conversations, sample["qa"]
        )


def invented_life(facts: int) -> list[Conversation]:
    """One fact a message, and half of them trips. The same every time."""
    chance = random.Random(0)
    messages = [("I'm allergic to penicillin.", date(2015, 1, 1))]
    while len(messages) < facts:
        day = date(2025, 1, 1) - timedelta(facts - len(messages))
        thing, friend = chance.choice(_THINGS), chance.choice(_FRIENDS)
        trip = f"I flew to {_CITIES[len(messages) // 2 % len(_CITIES)]} on {day}."
        chat = f"{friend} showed me a {thing} and {chance.randint(5, 400)} photos."
        messages.append((trip if len(messages) % 2 else chat, day))
    return diary({"date": str(day), "text": text} for text, day in messages)


def diary(entries: Iterable[dict[str, str]]) -> list[Conversation]:
    """Each dated text is a conversation of its own."""
    return [
        {
            "date": entry["date"],
            "messages": [{"role": "user", "content": entry["text"]}],
        }
        for entry in entries
    ]
