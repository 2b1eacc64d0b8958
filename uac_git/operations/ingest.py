"""Phase one: conversations into the archive, and their facts into the log."""

import io
import os
from collections.abc import Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, BinaryIO, cast

from msgspec.structs import replace

from uac_git.codegen.snapshot import Snapshot
from uac_git.engines.choice import Engine
from uac_git.engines.models.engine import ModelEngine
from uac_git.intake.arrivals import Admitted, admit
from uac_git.intake.draft import Draft
from uac_git.model.errors import InputError
from uac_git.model.lines import Fact, Retract
from uac_git.model.results import WriteResult
from uac_git.model.settings import DateOrder, Settings
from uac_git.model.text import count, one_line
from uac_git.model.times import now, parse_moment
from uac_git.operations.memorize import memorized_lines
from uac_git.operations.spending import approve, is_large, planned
from uac_git.operations.structure import catch_up
from uac_git.operations.workspace import Workspace
from uac_git.operations.writing import Write, writing
from uac_git.reports.commit_messages import speaker_lines
from uac_git.sources.conversation import Source
from uac_git.sources.message_lists import read_message_lists
from uac_git.sources.messages import to_arrivals
from uac_git.sources.reading import read_path, read_stream
from uac_git.sources.remembered import statement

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
    since: object,
    collection: str | None,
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
    arrivals = [a for s in sources for a in to_arrivals(s, settings, me, when)]
    admitted = admit(head, arrivals)
    new = admitted.messages
    notes = [*map(_found, sources), *_remarks(admitted, len(arrivals), settings)]
    plan = None
    if isinstance(chosen, ModelEngine):
        after = head.with_lines(new)
        plan = planned(chosen, after, after.state.pending_facts)
    if dry_run:
        return WriteResult(chosen.name, estimate=plan, messages=len(new), notes=notes)
    approve(workspace, plan)
    with writing(workspace, chosen) as write:
        write.notes += notes
        with write.locked() as head:
            about = [f"Source: {source.name} ({source.format})" for source in sources]
            _archive(write, head, admit(head, arrivals), chosen, about)
        catch_up(write, chosen, structure)
    return write.result


def remember(
    workspace: Workspace, text: str, date: object, engine: str | None
) -> WriteResult:
    chosen = workspace.engine(engine)
    with writing(workspace, chosen) as write:
        with write.locked() as head:
            message = statement(head, text, date)
            write.notes += _remarks(Admitted([message], []), 1, head.settings)
            _archive(write, head, Admitted([message], []), chosen, ["Source: remember"])
        # One sentence must not set off a large import that nobody agreed to.
        backlog = is_large(planned(chosen, head, head.state.pending_facts))
        catch_up(write, chosen, structure=True, only=message.id if backlog else None)
    return write.result


def _read(item: Input, settings: Settings) -> Source:
    if isinstance(item, str | os.PathLike):
        source = read_path(Path(item), settings)
    elif isinstance(item, Mapping | list | tuple):
        source = read_message_lists([item], "the application", settings.date_order)
    elif isinstance(item, io.IOBase) and not isinstance(item, io.TextIOBase):
        source = read_stream(cast(BinaryIO, item), "standard input", settings)
    else:
        raise InputError(
            "ingest takes a path, a file opened as binary, or a list of messages"
        )
    if not any(conversation.turns for conversation in source.conversations):
        raise InputError(f"{_found(source)} It needs a user's or an assistant's text")
    return source


def _found(source: Source) -> str:
    turns = [
        turn for conversation in source.conversations for turn in conversation.turns
    ]
    found = f"{source.name}: {count(len(turns), 'message')}"
    found += f" in {count(len(source.conversations), 'conversation')}"
    if names := dict.fromkeys(turn.name for turn in turns if turn.name):
        found += f", by {one_line(', '.join(names), 200)}"
    skipped = ", ".join(
        f"{number} {reason}" for reason, number in source.skipped.items()
    )
    return f"{found}; skipped {skipped}." if skipped else f"{found}."


def _remarks(admitted: Admitted, arrived: int, settings: Settings) -> list[str]:
    days = [message.said and message.said[:10] for message in admitted.messages]
    tomorrow = str(now(settings).date() + timedelta(1))
    numbers = {
        "already stored": arrived - len(days),
        "replaced, as the owner or the date was corrected": len(admitted.replaced),
        "undated, so ranked oldest; ingest again with --date to date them": days.count(
            None
        ),
        "dated in the future, so later than all said until then": sum(
            (d or "") > tomorrow for d in days
        ),
    }
    return [f"{count(n, 'message')} {remark}." for remark, n in numbers.items() if n]


def _archive(
    write: Write, head: Snapshot, admitted: Admitted, engine: Engine, about: list[str]
) -> None:
    if not (messages := admitted.messages):
        return
    draft = Draft(head.state, engine.name)
    if admitted.replaced:
        draft.add(Retract, targets=tuple(admitted.replaced))
    lines = [*messages, *draft.lines]
    try:
        # A model reads later, outside the lock.
        if not isinstance(engine, ModelEngine):
            lines += memorized_lines(write, head.with_lines(lines), messages, engine)
    finally:
        facts = count(sum(isinstance(line, Fact) for line in lines), "fact")
        subject = f"ingest: {count(len(messages), 'message')}, {facts}"
        write.commit(head, lines, subject, about + speaker_lines(messages))
