"""Turns to archive messages: who the owner is, and each message's id."""

from collections import Counter
from datetime import UTC, datetime

from uac_git.model.errors import InputError
from uac_git.model.ids import make_id
from uac_git.model.lines import Message, Role
from uac_git.model.settings import Settings
from uac_git.model.text import one_line, storable
from uac_git.model.times import Moment, stamp
from uac_git.sources.conversation import Source, Turn

MAX_MESSAGE_CHARACTERS = 1_000_000


def to_messages(
    source: Source, settings: Settings, me: str | None, date: Moment | None
) -> list[Message]:
    """`date` is for the messages that have none."""
    owners = _owners(source, settings, me)
    occurrences: Counter[str] = Counter()
    messages = []
    for conversation in source.conversations:
        thread = None
        for position, turn in enumerate(conversation.turns):
            if len(turn.text) > MAX_MESSAGE_CHARACTERS:
                raise InputError(
                    f"{source.name}: a message is over {MAX_MESSAGE_CHARACTERS:,} "
                    "characters; split or remove it"
                )
            text, when = storable(turn.text), turn.when or date
            # Home-made files reuse ids such as "1", so the text always counts too.
            if conversation.id and turn.id:
                identity = make_id("m", source.format, conversation.id, turn.id, text)
            else:
                speaker = (turn.name or turn.voice).casefold()
                identity = make_id(
                    "m", conversation.id, turn.id, speaker, _utc(when), text
                )
            message_id = make_id("m", identity, occurrences[identity])
            occurrences[identity] += 1
            thread = thread or make_id(
                "c", source.format, conversation.id or message_id
            )
            messages.append(
                Message(
                    id=message_id,
                    source=source.format,
                    conversation=thread,
                    position=position,
                    said=stamp(when, settings) if when else None,
                    role=_role(turn, owners),
                    text=text,
                    speaker=turn.name and storable(turn.name),
                )
            )
    return messages


def _utc(when: Moment | None) -> str | None:
    if isinstance(when, datetime) and when.tzinfo:
        when = when.astimezone(UTC)
    return when.isoformat() if when else None


def _role(turn: Turn, owners: set[str]) -> Role:
    if turn.voice == "assistant":
        return "assistant"
    if turn.name is None:
        return "user" if turn.voice == "user" else "other"
    return "user" if turn.name.casefold() in owners else "other"


def _owners(source: Source, settings: Settings, me: str | None) -> set[str]:
    people = [
        t for c in source.conversations for t in c.turns if t.voice != "assistant"
    ]
    names = {turn.name.casefold(): turn.name for turn in people if turn.name}
    wanted = {name.strip().casefold() for name in ([me] if me else settings.names)}
    if owners := names.keys() & wanted:
        return owners
    if not names or any(turn.voice == "user" and not turn.name for turn in people):
        return set()
    if not me and len(names) == 1 and all(turn.voice == "user" for turn in people):
        return set(names)
    listed = one_line(", ".join(names.values()), 300)
    problem = (
        f"nobody called {one_line(me, 60)} speaks" if me else "the owner is unknown"
    )
    raise InputError(f"{source.name}: {problem}; pass --me with one of: {listed}")
