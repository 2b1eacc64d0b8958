"""What a reader yields."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Literal

from uac_git.model.dates import Moment

# Whether a person is the owner is settled later, from their name.
# A "model" is another memory system, telling about the owner in its own words.
Voice = Literal["user", "person", "assistant", "model"]

# Reasons for leaving a record out, which several readers share.
NO_TEXT = "with no text"
MACHINE = "from a system prompt or a tool"
ABANDONED = "on abandoned branches"
MALFORMED = "malformed"
BAD_DATE = "with a date that can't be read"


@dataclass(frozen=True, slots=True)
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
    # What else the person should know. For a manifest, what it is.
    notes: tuple[str, ...] = ()
    redacted: Counter[str] = field(default_factory=Counter)
    # The files that a manifest says belong to the export.
    lists: tuple[str, ...] = ()
    # The dates of a text that can't be read, as they are written.
    bad_dates: list[str] = field(default_factory=list)

    @property
    def turns(self) -> list[Turn]:
        return [turn for talk in self.conversations for turn in talk.turns]
