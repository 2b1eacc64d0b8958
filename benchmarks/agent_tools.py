"""What the tools cost an agent: their list, and remembering and typing one statement.

Tokens are counted at 3.5 characters each, and by any tokenizer.json that is named.
"""

import json
import math
import sys
from collections.abc import Callable, Mapping
from typing import Any

from benchmarks.datasets import invented_life
from benchmarks.scratch import memories
from uac_git import Memory, Tools
from uac_git.agents.server import listed_tools
from uac_git.agents.tools import call_tool

# `offline` types neither. One needs a standard type, and the other a new one.
STATEMENTS = {
    "El kiwi me da urticaria.": (
        "allergies",
        {"substance": "kiwi", "reaction": "urticaria"},
    ),
    "I watered the fig on 1 June 2025.": (
        "plants",
        {"name": "fig", "watered": "2025-06-01"},
    ),
}
PLANTS = {
    "op": "declare",
    "domain": "garden",
    "collection": "plants",
    "name": "Plant",
    "fields": [
        {"name": "name", "type": "text", "required": True},
        {"name": "watered", "type": "date"},
    ],
}


def estimated_tokens(text: str) -> int:
    return math.ceil(len(text) / 3.5)


def tool_lists(memory: Memory) -> dict[str, str]:
    """With a space after each separator, which is the larger way to write JSON."""
    served = [
        tool.model_dump(by_alias=True, exclude_none=True)
        for tool in listed_tools(memory)
    ]
    return {
        "Tools.definitions": json.dumps(Tools(memory).definitions),
        "MCP's list": json.dumps(served),
    }


def typing(memory: Memory, statement: str) -> str:
    """The calls of `remember`, `pending` and `apply`, and their results."""
    texts = []

    def call(name: str, arguments: Mapping[str, Any]) -> Any:
        result, failed = call_tool(memory, name, arguments)
        assert not failed, result
        texts.extend([json.dumps({"name": name, "input": arguments}), result])
        return json.loads(result)

    [left] = call("remember", {"text": statement})["untyped"]
    others = [fact["id"] for fact in call("pending", {})["facts"]]
    others.remove(left["fact"])
    collection, values = STATEMENTS[statement]
    record = {
        "op": "set",
        "collection": collection,
        "facts": [left["fact"]],
        "values": [{"field": name, "value": value} for name, value in values.items()],
    }
    edits = [PLANTS, record] if collection == "plants" else [record]
    assert call("apply", {"edits": edits, "skipped": others})["records"]
    return "\n".join(texts)


def _counter(path: str) -> Callable[[str], int]:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_file(path).compile()
    return lambda text: len(tokenizer.encode(text).ids)


if __name__ == "__main__":
    counters = [estimated_tokens, *map(_counter, sys.argv[1:])]
    with memories("offline") as make:
        empty, lived_in = make(), make()
        lived_in.ingest(invented_life(2_000))
        measured = tool_lists(empty)
        for name, memory in {"empty": empty, "2,000 facts": lived_in}.items():
            for statement, (collection, _) in STATEMENTS.items():
                measured[f"Into {collection}, {name}"] = typing(memory, statement)
    for name, text in measured.items():
        tokens = " / ".join(f"{count(text):,}" for count in counters)
        print(f"{name}: {len(text):,} characters, {tokens} tokens")
