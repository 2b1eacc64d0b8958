"""Telegram Desktop's result.json, of one chat or of a whole account."""

from collections import Counter
from collections.abc import Iterable

from uac_git.model.dates import read_moment
from uac_git.model.settings import Settings
from uac_git.sources.conversation import (
    BAD_DATE,
    NO_TEXT,
    Conversation,
    Source,
    Turn,
)
from uac_git.sources.message_lists import has_messages
from uac_git.sources.records import Record, fields, items, keyword, label

FORMAT = "telegram"
_WITH_ONE_OTHER = ("personal_chat", "bot_chat")


def is_telegram(record: Record) -> bool:
    if "list" in fields(record.get("chats")):
        return True
    messages = map(fields, items(record.get("messages")))
    return {"messages", "type", "id"} <= record.keys() and (
        any("from_id" in message for message in messages) or not has_messages([record])
    )


def read_telegram(records: Iterable[object], name: str, settings: Settings) -> Source:
    skipped: Counter[str] = Counter()
    conversations = []
    for record in map(fields, records):
        owner = label(fields(record.get("personal_information")).get("user_id"))
        lists = (fields(record.get(key)).get("list") for key in ("chats", "left_chats"))
        for chat in [fields(c) for chats in lists for c in items(chats)] or [record]:
            turns = []
            for message in map(fields, items(chat.get("messages"))):
                if isinstance(turn := _turn(message, chat, owner), Turn):
                    turns.append(turn)
                else:
                    skipped[turn] += 1
            conversations += [Conversation(turns, label(chat.get("id")))] * bool(turns)
    return Source(name, FORMAT, conversations, skipped)


def _turn(message: Record, chat: Record, owner: str | None) -> Turn | str:
    """Or why it is left out."""
    kind, key = keyword(chat.get("type")), label(message.get("id"))
    sender = (label(message.get("from_id")) or "").removeprefix("user")
    if kind == "verification_codes":
        return "with login codes"
    if keyword(message.get("type")) != "message" or sender.startswith("channel"):
        return "as notices or channel posts"
    # A forward bears the name of whoever passed it on. Its value can be null.
    if "forwarded_from" in message or "via_bot" in message:
        return "forwarded, or written by a bot"
    if not (text := _text(message.get("text")).strip()):
        return "in rich text, not read" if "rich_message" in message else NO_TEXT
    # `date` is in the zone of the computer that exported it.
    if not (when := read_moment(message.get("date_unixtime") or message.get("date"))):
        return BAD_DATE
    # In doubt, words are not the owner's.
    other = label(chat.get("id")) or ""
    is_the_other = sender == other or not (sender.isdecimal() and other.isdecimal())
    if kind == "saved_messages" or (
        sender == owner if owner else kind in _WITH_ONE_OTHER and not is_the_other
    ):
        return Turn("user", text, None, when, key)
    who = label(message.get("from")) or "Deleted account"
    return Turn("assistant" if kind == "bot_chat" else "person", text, who, when, key)


def _text(value: object) -> str:
    """Formatted text comes as a list of pieces."""
    if isinstance(value, str):
        return value
    pieces = (p.get("text") if isinstance(p, dict) else p for p in items(value))
    return "".join(piece for piece in pieces if isinstance(piece, str))
