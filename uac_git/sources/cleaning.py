"""What comes out of every text before it is hashed, archived or sent."""

import re
from collections import Counter
from dataclasses import replace

from uac_git.sources.conversation import Conversation, Source, Turn
from uac_git.sources.limits import MAX_MESSAGE_CHARACTERS
from uac_git.sources.redaction import redact

_OPEN, _CLOSE = "<uac-git-memory>", "</uac-git-memory>"
# A client may cut a long block short, which leaves an opening tag on its own line.
_UNCLOSED = re.compile(rf"^{_OPEN}\r?$", re.MULTILINE)


def cleaned(source: Source) -> Source:
    conversations = []
    for conversation in source.conversations:
        turns = (_cleaned_turn(turn, source) for turn in conversation.turns)
        if kept := list(filter(None, turns)):
            conversations.append(Conversation(kept, conversation.id))
    return replace(source, conversations=conversations)


def cleaned_text(text: str, redacted: Counter[str]) -> str:
    """Adds what it redacts to `redacted`."""
    text, found = redact(without_injected(text))
    redacted.update(found)
    return text


def without_injected(text: str) -> str:
    """Our own context, read back in, would make the memory its own source."""
    if _OPEN not in text:
        return text
    *closed, last = text.split(_CLOSE)
    kept = [part.partition(_OPEN)[0] for part in closed]
    return "".join([*kept, _UNCLOSED.split(last, maxsplit=1)[0]])


def _cleaned_turn(turn: Turn, source: Source) -> Turn | None:
    if len(turn.text) > MAX_MESSAGE_CHARACTERS:
        source.skipped[f"over {MAX_MESSAGE_CHARACTERS:,} characters"] += 1
        return None
    if not (text := cleaned_text(turn.text, source.redacted).strip()):
        source.skipped["that uac-git itself injected"] += 1
        return None
    return turn if text == turn.text else replace(turn, text=text)
