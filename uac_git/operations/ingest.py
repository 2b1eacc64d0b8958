"""Phase one: conversations into the archive, and their facts into the log."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta

from msgspec.structs import replace

from uac_git.codegen.snapshot import Snapshot
from uac_git.engines.choice import Engine
from uac_git.engines.models.engine import ModelEngine
from uac_git.intake.arrivals import Admitted, admit
from uac_git.intake.draft import OWNERS_EDIT, Draft
from uac_git.model.lines import Fact, Retract
from uac_git.model.results import WriteResult
from uac_git.model.settings import DateOrder, Settings
from uac_git.model.text import count
from uac_git.model.times import now, parse_moment, parse_period
from uac_git.operations.memorize import memorized_lines
from uac_git.operations.spending import approve, is_large, planned
from uac_git.operations.structure import catch_up
from uac_git.operations.tables import plan_tables, store_tables
from uac_git.operations.workspace import Workspace
from uac_git.operations.writing import Write, writing
from uac_git.reports.commit_messages import speaker_lines
from uac_git.sources.gathering import Gathered, Input
from uac_git.sources.redaction import redaction_notes
from uac_git.sources.remembered import statement


def ingest(
    workspace: Workspace,
    inputs: Sequence[Input],
    *,
    me: str | None,
    date: object,
    date_order: DateOrder | None = None,
    since: object = None,
    collection: str | None = None,
    engine: Engine | None = None,
    structure: bool = True,
    dry_run: bool = False,
) -> WriteResult:
    """With no engine, the messages are only archived."""
    head = workspace.head()
    settings = replace(
        head.settings,
        date_order=date_order or head.settings.date_order,
        names=(me,) if me else head.settings.names,
    )
    when = None if date is None else parse_moment(date, settings.date_order)
    first_day = None if since is None else parse_period(since, settings)[0]
    # Every file is read before any is stored, so a bad one changes nothing.
    found = Gathered(settings, me, when, first_day)
    found.read(inputs, workspace.progress)
    tables = found.tables
    rows = plan_tables(head, tables, collection, first_day, when)
    admitted = admit(head, found.arrivals)
    new = admitted.messages
    notes = [*found.summary.notes(), *_remarks(admitted, len(found.arrivals), settings)]
    if collection and not tables:
        notes.append("--collection names a table, and none was found.")
    plan = None
    if isinstance(engine, ModelEngine):
        after = head.with_lines(new)
        plan = planned(engine, after, after.state.pending_facts)
    if dry_run:
        return WriteResult(
            engine.name if engine else None,
            estimate=plan,
            messages=len(new),
            notes=notes + rows.notes,
        )
    approve(workspace, plan)
    with writing(workspace, engine) as write:
        write.notes += notes
        with write.locked() as locked:
            # Another writer got there first, so what is new must be worked out again.
            if locked is not head:
                admitted = admit(locked, found.arrivals)
                rows = plan_tables(locked, tables, collection, first_day, when)
            found.arrivals.clear()
            locked = store_tables(write, locked, tables, rows)
            _archive(write, locked, admitted, engine, found.summary.sources())
        if engine:
            catch_up(write, engine, structure)
    return write.result


def remember(
    workspace: Workspace, text: str, date: object, engine: str | None
) -> WriteResult:
    chosen = workspace.engine(engine)
    with writing(workspace, chosen) as write:
        with write.locked() as head:
            redacted: Counter[str] = Counter()
            message = statement(head, text, date, redacted)
            write.notes += redaction_notes(redacted)
            write.notes += _remarks(Admitted([message], []), 1, head.settings)
            _archive(write, head, Admitted([message], []), chosen, ["Source: remember"])
        # One sentence must not set off a large import that nobody agreed to.
        backlog = is_large(planned(chosen, head, head.state.pending_facts))
        catch_up(write, chosen, structure=True, only=message.id if backlog else None)
    return write.result


def _remarks(admitted: Admitted, arrived: int, settings: Settings) -> list[str]:
    days = [message.said and message.said[:10] for message in admitted.messages]
    tomorrow = str(now(settings).date() + timedelta(1))
    undated = days.count(None)
    numbers = {
        "already stored": arrived - len(days),
        "replaced, as the owner or the date was corrected": len(admitted.replaced),
        "undated, so ranked oldest; ingest again with --date to date them": undated,
        "dated in the future, so later than all said until then": sum(
            (d or "") > tomorrow for d in days
        ),
    }
    return [f"{count(n, 'message')} {remark}." for remark, n in numbers.items() if n]


def _archive(
    write: Write,
    head: Snapshot,
    admitted: Admitted,
    engine: Engine | None,
    about: list[str],
) -> None:
    if not (messages := admitted.messages):
        return
    draft = Draft(head.state, OWNERS_EDIT)
    if admitted.replaced:
        draft.add(Retract, targets=tuple(admitted.replaced))
    lines = [*messages, *draft.lines]
    after = head.with_lines(lines)
    try:
        # A model reads later, outside the lock.
        if engine and not isinstance(engine, ModelEngine):
            read = memorized_lines(write, after, messages, engine)
            lines, after = lines + read, after.with_lines(read)
    finally:
        facts = count(sum(isinstance(line, Fact) for line in lines), "fact")
        subject = f"ingest: {count(len(messages), 'message')}, {facts}"
        write.commit(head, lines, subject, about + speaker_lines(messages), after)
