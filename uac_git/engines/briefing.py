"""How input is put to a model or an agent: as JSON, so that it stays data."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from uac_git.intake.statements import speaker_of
from uac_git.model.lines import Fact, Message
from uac_git.model.schema import Record, RecordType

Json = dict[str, Any]


def prompt(*names: str) -> str:
    folder = Path(__file__).parent / "prompts"
    return "\n".join((folder / f"{name}.md").read_text("utf-8") for name in names)


def describe_message(message: Message) -> Json:
    return {
        "id": message.id,
        "said": message.said,
        "speaker": speaker_of(message),
        "text": message.text,
    }


def describe_fact(fact: Fact) -> Json:
    about = {
        name: getattr(fact, name)
        for name in ("id", "said", "speaker", "subject", "text")
    }
    return about if fact.quote == fact.text else about | {"quote": fact.quote}


def describe_record(record: Record) -> Json:
    return {
        "id": record.id,
        "collection": record.collection,
        "who": record.who,
        "values": dict(record.values),
    }


def describe_types(types: Iterable[RecordType]) -> list[Json]:
    described: list[Json] = msgspec.json.decode(msgspec.json.encode(list(types)))
    return described
