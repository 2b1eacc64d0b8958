"""What a reader yields."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from uac_git.model.times import Moment

# Whether a person is the owner is settled later, from their name.
Voice = Literal["user", "person", "assistant"]


@dataclass(frozen=True)
class Turn:
    voice: Voice
    text: str
    name: str | None = None
    when: Moment | None = None
    id: str | None = None


@dataclass(frozen=True)
class Conversation:
    turns: list[Turn]
    id: str | None = None


@dataclass(frozen=True)
class Source:
    name: str
    format: str
    conversations: list[Conversation]
    # What was left out, by reason.
    skipped: Counter[str] = field(default_factory=Counter)
