"""What Claude.ai remembers: a model's summaries, in Markdown."""

import re
from collections.abc import Iterable, Iterator

from uac_git.model.settings import Settings
from uac_git.sources.cleaning import cleaned_text
from uac_git.sources.conversation import Conversation, Source, Turn
from uac_git.sources.records import Record, fields, items

FORMAT = "claude_ai_memories"
SPEAKER = "Claude.ai memory (a model's wording)"

_TITLE = re.compile(r"^(?:#+ .*|\*{1,2}[^*\n]+\*{1,2})$|\A---\n(?s:.*?)\n---$", re.M)


def is_claude_memories(record: Record) -> bool:
    keys = {"conversations_memory", "memory_files", "project_memories"}
    return not keys.isdisjoint(record)


def read_claude_memories(
    records: Iterable[object], name: str, settings: Settings
) -> Source:
    source = Source(name, FORMAT, [])
    for record in map(fields, records):
        for document in _documents(record):
            if isinstance(document, str):
                text = _TITLE.sub("", cleaned_text(document.strip(), source.redacted))
                paragraphs = filter(None, map(str.strip, text.split("\n\n")))
                turns = [Turn("model", part, SPEAKER) for part in paragraphs]
                source.conversations.append(Conversation(turns))
    return source


def _documents(record: Record) -> Iterator[object]:
    yield record.get("conversations_memory")
    yield from fields(record.get("project_memories")).values()
    for file in items(record.get("memory_files")):
        yield fields(file).get("content")
