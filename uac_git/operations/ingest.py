"""Phase one: conversations into the archive, and their facts into the log."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from msgspec.structs import replace

from uac_git.codegen.snapshot import Snapshot
from uac_git.engines.interface import Engine
from uac_git.model.errors import InputError
from uac_git.model.ids import make_id
from uac_git.model.lines import Fact, Line, Message
from uac_git.model.results import WriteResult
from uac_git.model.settings import DateOrder, Settings
from uac_git.model.text import count
from uac_git.model.times import now, parse_moment
from uac_git.operations.memorize import memorized_lines
from uac_git.operations.structure import catch_up
from uac_git.operations.workspace import Workspace
from uac_git.operations.writing import Write, writing
from uac_git.reports.commit_messages import speaker_lines
from uac_git.sources.conversation import Conversation, Source, Turn
from uac_git.sources.message_lists import read_message_lists
from uac_git.sources.messages import to_messages
from uac_git.sources.reading import read_path, read_stream

Input = (
    str | os.PathLike[str] | BinaryIO | Mapping[str, Any] | Sequence[Mapping[str, Any]]
)


def ingest(
    workspace: Workspace,
    inputs: Sequence[Input],
    *,
    me: str | None,
    date: object,
    date_order: DateOrder | None,
    engine: str | None,
    structure: bool,
    dry_run: bool,
) -> WriteResult:
    chosen = workspace.engine(engine)
    head = workspace.head()
    settings = replace(
        head.settings,
        date_order=date_order or head.settings.date_order,
        names=(me,) if me else head.settings.names,
    )
    when = None if date is None else parse_moment(date, settings.date_order)
    # Every file is read before any is stored, so a bad one changes nothing.
    sources = [_read(item, settings) for item in inputs]
    messages = {m.id: m for s in sources for m in to_messages(s, settings, me, when)}
    new = _unknown(messages.values(), head)
    notes = [_found(source) for source in sources]
    if known := len(messages) - len(new):
        notes.append(f"{count(known, 'message')} already stored.")
    if undated := sum(message.said is None for message in new):
        notes.append(f"{count(undated, 'message')} undated; --date gives them a date.")
    if dry_run:
        return WriteResult(engine=chosen.name, messages=len(new), notes=notes)
    with writing(workspace, chosen.name) as write:
        write.notes += notes
        with write.locked() as head:
            about = [f"Source: {source.name} ({source.format})" for source in sources]
            _archive(write, head, _unknown(messages.values(), head), chosen, about)
        catch_up(write, chosen, structure)
    return write.result


def remember(
    workspace: Workspace, text: str, date: object, engine: str | None
) -> WriteResult:
    chosen = workspace.engine(engine)
    with writing(workspace, chosen.name) as write:
        with write.locked() as head:
            _archive(
                write, head, [statement(head, text, date)], chosen, ["Source: remember"]
            )
        catch_up(write, chosen, structure=True)
    return write.result


def statement(head: Snapshot, text: str, date: object) -> Message:
    """Always a new message: "Took my pill", said twice, is two facts."""
    if not text.strip():
        raise InputError("there is nothing to remember; give a statement")
    settings = head.settings
    when = now(settings) if date is None else parse_moment(date, settings.date_order)
    turn = Turn("user", text.strip(), when=when)
    [message] = to_messages(
        Source("remember", "remember", [Conversation([turn])]), settings, None, None
    )
    # On a bare day, it follows whatever else was said that day.
    rivals = (
        m.position for m in head.state.messages.values() if m.said == message.said
    )
    message = replace(message, position=1 + max(rivals, default=-1))
    while not _unknown([message], head):
        message = replace(message, id=make_id("m", message.id))
    return message


def _read(item: Input, settings: Settings) -> Source:
    if isinstance(item, str | os.PathLike):
        return read_path(Path(item), settings)
    if isinstance(item, Mapping | Sequence):
        return read_message_lists([item], "the application", settings.date_order)
    if not hasattr(item, "read"):
        raise InputError("ingest takes a path, a binary file or a list of messages")
    return read_stream(item, "standard input", settings)


def _found(source: Source) -> str:
    turns = count(sum(len(c.turns) for c in source.conversations), "message")
    found = (
        f"{source.name}: {turns} in {count(len(source.conversations), 'conversation')}"
    )
    skipped = ", ".join(
        f"{number} {reason}" for reason, number in source.skipped.items()
    )
    return f"{found}; skipped {skipped}." if skipped else f"{found}."


def _unknown(messages: Iterable[Message], head: Snapshot) -> list[Message]:
    return [
        m
        for m in messages
        if m.id not in head.logs.lines and m.id not in head.state.erased
    ]


def _archive(
    write: Write,
    head: Snapshot,
    messages: Sequence[Message],
    engine: Engine,
    about: list[str],
) -> None:
    if not messages:
        return
    lines: list[Line] = list(messages)
    try:
        # A model reads later, outside the lock.
        if engine.batch_size is None:
            lines += memorized_lines(write, head.with_lines(messages), messages, engine)
    finally:
        facts = count(sum(isinstance(line, Fact) for line in lines), "fact")
        subject = f"ingest: {count(len(messages), 'message')}, {facts}"
        write.commit(head, lines, subject, about + speaker_lines(messages))
