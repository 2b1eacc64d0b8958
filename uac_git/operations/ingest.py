"""Phase one: conversations into the archive, and their facts into the log."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext

from msgspec.structs import replace

from uac_git.drafting.arrivals import admit
from uac_git.drafting.table import Table
from uac_git.engines.interface import Engine
from uac_git.gate.typecheck import warming_up
from uac_git.model.dates import parse_moment, parse_period
from uac_git.model.results import WriteResult
from uac_git.model.settings import DateOrder
from uac_git.pipeline.batch_api import require_batch_api
from uac_git.pipeline.cost import approve
from uac_git.pipeline.messages import archive, remarks
from uac_git.pipeline.run import catch_up
from uac_git.pipeline.tables import TableOptions, plan_tables, store_tables
from uac_git.sources.decoding import checked_encoding
from uac_git.sources.gathering import Gathered, Input
from uac_git.sources.tables.mapping import checked_mapping
from uac_git.workspace.workspace import MANY_LINES, Workspace
from uac_git.workspace.writing import writing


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
    batch_api: bool = False,
    encoding: str | None = None,
    mapping: Mapping[str, str] | None = None,
    show_tables: Callable[[list[Table]], None] | None = None,
) -> WriteResult:
    """With no engine, the messages are only archived."""
    if engine and batch_api:
        require_batch_api(engine)
    head = workspace.head()
    settings = replace(
        head.settings,
        date_order=date_order or head.settings.date_order,
        names=(me,) if me else head.settings.names,
    )
    when = None if date is None else parse_moment(date, settings.date_order)
    first_day = None if since is None else parse_period(since, settings)[0]
    given = {"--date-order": date_order, "--encoding": encoding, "--since": since}
    flags = [str(part) for flag in given.items() if flag[1] for part in flag]
    options = TableOptions(
        collection, checked_mapping(mapping or {}), first_day, when, flags
    )
    # Every file is read before any is stored, so a bad one changes nothing.
    found = Gathered(
        settings,
        me,
        when,
        first_day,
        encoding and checked_encoding(encoding),
        needs_header=not (options.mapping or options.wants_payments),
    )
    found.read(inputs, workspace.progress)
    tables = found.tables
    if show_tables:
        show_tables(tables)
    size = len(found.arrivals) + sum(len(table.places) for table in tables)
    is_large = size >= MANY_LINES and not dry_run
    with warming_up(workspace.repo.cache) if is_large else nullcontext():
        rows = plan_tables(head, tables, options)
        admitted = admit(head, found.arrivals)
        new = admitted.messages
        notes = [
            *found.summary.notes(),
            *remarks(admitted, len(found.arrivals), settings),
        ]
        if (collection or mapping) and not tables:
            flag = "--collection names" if collection else "--map is for"
            notes.append(f"{flag} a table, and none was found.")
        plan = None
        if engine and not engine.is_instant:
            after = head.with_lines(new)
            plan = engine.estimate(after, after.state.pending_facts, batch_api)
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
                # If another writer got there first, less may be new.
                if locked is not head:
                    admitted = admit(locked, found.arrivals)
                    rows = plan_tables(locked, tables, options)
                found.arrivals.clear()
                locked = store_tables(write, locked, tables, rows)
                archive(write, locked, admitted, engine, found.summary.sources())
            if engine:
                catch_up(write, engine, structure, batch_api=batch_api)
    return write.result
