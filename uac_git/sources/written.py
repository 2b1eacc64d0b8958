"""Text that someone typed: whether it is a transcript, the owner's notes or neither."""

import re

from uac_git.model.errors import InputError
from uac_git.model.settings import Settings
from uac_git.sources.cleaning import without_injected
from uac_git.sources.containers import File
from uac_git.sources.conversation import Source
from uac_git.sources.mem0 import markdown_records, read_mem0
from uac_git.sources.notes import (
    is_journal,
    opens_with_a_date,
    read_notes,
    without_front_matter,
)
from uac_git.sources.prose import is_wordy, other_kind
from uac_git.sources.transcripts import (
    has_roles,
    is_transcript,
    labelled_headings,
    read_transcript,
    with_plain_labels,
)

_NOTE_SUFFIXES = (".txt", ".text", ".md", ".markdown")
# Their "key: value" lines look like turns.
_KEY_VALUE_SUFFIXES = (".yaml", ".yml", ".cfg", ".conf", ".ini", ".css", ".py", ".eml")
_READS = "ingest reads chats, notes, tables, calendars and contacts"


def read_written(text: str, file: File, settings: Settings) -> Source:
    names, order = settings.names, settings.date_order
    if not (text := without_injected(text)).strip():
        raise InputError("it holds only what uac-git itself injected")
    if memories := markdown_records(text):
        return read_mem0(memories, file.name, settings)
    body = with_plain_labels(without_front_matter(text))
    lines = body.split("\n")
    kind = other_kind(body)
    may_be_talk = not file.name.lower().endswith(_KEY_VALUE_SUFFIXES)
    # A chat about code is mostly code, so one that opens with a role is let through.
    if may_be_talk and (has_roles(lines) or (not kind and is_transcript(lines, names))):
        return read_transcript(body, file.name, order, names)
    if chat := labelled_headings(body):
        return read_transcript(chat, file.name, order, names)
    if kind and re.search(r"\bmessages\d*\.html\Z", file.name):
        raise InputError("it is HTML; in Telegram, export the chat as JSON instead")
    if kind:
        raise InputError(f"it looks like {kind}; {_READS}")
    is_text = file.is_piped or file.name.lower().endswith(_NOTE_SUFFIXES)
    if not (is_text or opens_with_a_date(lines)):
        raise InputError(
            f"its format is not known; {_READS}. Name notes .txt or .md, "
            "or use `uac-git remember` for one statement"
        )
    # Only naming a file shows that the owner wrote it.
    if file.is_member and not is_journal(text, file.name):
        raise InputError(
            "it is no dated journal, so it may be someone else's words; if you wrote"
            " it, ingest the file by name"
        )
    source = read_notes(text, file.name, order)
    if source.turns and not is_wordy("\n".join(turn.text for turn in source.turns)):
        raise InputError(f"it is not prose; {_READS}")
    return source
