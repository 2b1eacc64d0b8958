"""Editing, deleting and confirming records. `author` is the owner or their agent."""

from collections.abc import Callable, Mapping, Sequence

from uac_git.drafting import corrections
from uac_git.drafting.draft import Draft
from uac_git.drafting.typed_values import edited_values
from uac_git.model.errors import InputError
from uac_git.model.ids import resolve_prefix
from uac_git.model.results import WriteResult
from uac_git.model.schema import Record
from uac_git.model.text import count, one_line
from uac_git.render.snapshot import Snapshot
from uac_git.replay.state import State
from uac_git.reports.changes import summary
from uac_git.reports.commit_messages import author_line
from uac_git.sources.redaction import redaction_notes
from uac_git.sources.tables.secrets import redacted_row
from uac_git.workspace.workspace import Workspace
from uac_git.workspace.writing import Write, writing

# Adds one record's lines to the draft, or returns why there is nothing to do.
Change = Callable[[Draft, Snapshot, Record], str | None]


def update(
    workspace: Workspace, prefix: str, given: Mapping[str, object], author: str
) -> WriteResult:
    if not isinstance(given, Mapping) or not given:
        raise InputError('give a field and its value, such as {"dose": "20 mg"}')
    given, redacted = redacted_row({str(name): v for name, v in given.items()})

    def edit(draft: Draft, head: Snapshot, record: Record) -> str | None:
        kind = head.state.types[record.collection]
        try:
            values = edited_values(kind, record, given, head.settings)
        except ValueError as error:
            raise InputError(one_line(f"can't edit {record.id}: {error}")) from None
        present = {"who": record.who, **record.values}
        is_same = all(present.get(name) == value for name, value in values.items())
        if is_same and record.reviewed and record.confirmed:
            return "has these values already"
        corrections.correct(draft, head, record, values)
        return None

    with writing(workspace) as write:
        write.notes += redaction_notes(redacted)
        [record] = _store(write, "edit", [prefix], author, edit)
        # The edit confirms all of it, so the owner should see all of it.
        if write.commits and (now := write.head().state.find(record.id)):
            write.notes.append(f"{now.collection} {now.id} is now: {summary(now)}")
    return write.result


def delete(workspace: Workspace, prefixes: Sequence[str], author: str) -> WriteResult:
    with writing(workspace) as write:
        _store(write, "delete", prefixes, author, corrections.retire)
    return write.result


def confirm(workspace: Workspace, prefixes: Sequence[str], author: str) -> WriteResult:
    def change(draft: Draft, head: Snapshot, record: Record) -> str | None:
        if record.confirmed:
            return "is confirmed already"
        corrections.correct(draft, head, record, {})
        return None

    with writing(workspace) as write:
        _store(write, "confirm", prefixes, author, change)
    return write.result


def _store(
    write: Write, verb: str, prefixes: Sequence[str], author: str, change: Change
) -> list[Record]:
    if not prefixes:
        raise InputError(f"name a record to {verb}; `uac-git list` prints their ids")
    with write.locked() as head:
        named = (_record(head.state, prefix) for prefix in prefixes)
        records = list({record.id: record for record in named}.values())
        draft, changed = Draft(head, author), 0
        for record in records:
            if reason := change(draft, head, record):
                write.notes.append(f"{record.id} {reason}.")
            else:
                changed += 1
        if changed:
            subject = f"{verb}: {count(changed, 'record')}"
            write.commit(head, draft.finish(), subject, [author_line(author)])
    return records


def _record(state: State, prefix: str) -> Record:
    ids = {*state.all_records, *state.aliases}
    found = resolve_prefix(prefix, ids, "record", "`uac-git list` prints their ids")
    record = state.find(found)
    if record is None or record.id in state.retired:
        raise InputError(
            f"{found} was deleted or has ended; `uac-git why {found}` says by what"
        )
    return record
