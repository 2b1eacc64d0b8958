"""Tables and calendars into typed collections, with no engine."""

import datetime
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePath

from uac_git.drafting.draft import Draft
from uac_git.drafting.layouts import layout_of, remember_layout
from uac_git.drafting.series import EVENTS, add_series
from uac_git.drafting.table import Outcome, Table
from uac_git.drafting.table_rows import add_rows, stored_rows
from uac_git.model.dates import Moment, parse_day
from uac_git.model.errors import InputError
from uac_git.model.lines import DATA, STANDARD, Declare, Line, Retract
from uac_git.model.names import collection_name
from uac_git.model.schema import RecordType
from uac_git.model.text import count, one_line
from uac_git.model.times import now, stamp
from uac_git.pipeline.fitting import OTHERS, PAYMENTS, Fitted, earlier_fits, fit
from uac_git.render.snapshot import Snapshot
from uac_git.replay.schema import displaced_name
from uac_git.reports.tables import statement_hint, table_notes
from uac_git.sources.tables.banks.fields import is_statement
from uac_git.workspace.writing import Write

_UNNAMED = ("", "-", "standard input")


@dataclass(frozen=True)
class TableOptions:
    collection: str | None = None
    mapping: Mapping[str, str] = field(default_factory=dict)
    since: Moment | None = None
    # For the rows that have none.
    date: Moment | None = None
    # Those that a command needs in order to read the same files again.
    flags: Sequence[str] = ()

    @property
    def wants_payments(self) -> bool:
        return collection_name(self.collection or "") == PAYMENTS


@dataclass
class TableImport:
    lines: list[Line] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    rows: int = 0


def store_tables(
    write: Write, head: Snapshot, tables: Sequence[Table], planned: TableImport
) -> Snapshot:
    """Inside the lock. Returns the new head."""
    write.notes += planned.notes
    if not planned.lines:
        return head
    subject = f"ingest: {count(planned.rows, 'row')}, {count(len(tables), 'table')}"
    about = [f"Source: {one_line(t.name)} ({t.format})" for t in tables]
    after = head.with_lines(planned.lines)
    write.commit(head, planned.lines, subject, about, after)
    return after


def plan_tables(
    head: Snapshot, tables: Sequence[Table], options: TableOptions
) -> TableImport:
    """Raises InputError for a table that does not fit its collection."""
    if not tables:
        return TableImport()
    planner = _Planner(head, options)
    for table in tables:
        planner.add(table)
    planned = planner.planned
    planned.lines += planner.draft.finish()
    return planned if planner.is_news else TableImport(notes=planned.notes)


class _Planner:
    def __init__(self, head: Snapshot, options: TableOptions) -> None:
        self.head, self.options = head, options
        self.planned, self.draft = TableImport(), Draft(head, DATA)
        self.is_news = False
        self._touched: set[str] = set()
        settings = head.settings
        self._since = parse_day(options.since, settings) if options.since else None
        said = stamp(options.date, settings) if options.date else None
        today = now(settings).date()
        is_past = said and datetime.date.fromisoformat(said[:10]) <= today
        self._undated = said if is_past else None

    def add(self, table: Table) -> None:
        name = _collection(table, self.options)
        standard = self.head.pack.types.get(name)
        if standard and table.series is None:
            self._add_standard(table, standard)
        elif self.options.mapping:
            raise InputError(
                "--map fits a table to a standard collection, and"
                f" {one_line(table.name)} would go to {name}; pass --collection with"
                f" one of {', '.join(self.head.pack.types)}"
            )
        else:
            self._store(name, table)
            if table.series is not None and name != EVENTS:
                self.planned.notes.append(
                    f"No standard rule sees events in {name}. To have them checked,"
                    " import the calendar without --collection."
                )
            elif not name.startswith(OTHERS) and is_statement(table):
                self.planned.notes.append(statement_hint(table, self.options.flags))

    def _add_standard(self, table: Table, standard: RecordType) -> None:
        name, options = standard.collection, self.options
        if name in self._touched:
            self._catch_up()
        known = self.draft.types.get(name)
        is_taken = known is not None and not known.standard
        layout = layout_of(self.head, name, table)
        try:
            # The table that took the name may go on getting rows of its own kind.
            is_asked_for = options.wants_payments and not is_taken
            fitted = fit(table, standard, layout, options.mapping, is_asked_for)
        except InputError as error:
            error.args = (f"{one_line(table.name)}: {error}",)
            raise
        if known and is_taken and _takes_back(standard, known, fitted):
            self._free(standard)
        self._replace(earlier_fits(table, standard, layout, fitted), fitted)
        for collection, rows in fitted.tables.items():
            if rows.places or collection == name:
                self._store(
                    collection, rows, fitted.is_mapped or options.wants_payments
                )
        remember_layout(self.draft, self.head, layout, fitted.mapping, fitted.shown)
        self.is_news |= fitted.mapping != layout.mapping

    def _free(self, standard: RecordType) -> None:
        """Replay moves a table aside once the standard type of its name is declared."""
        name = standard.collection
        self.draft.add(Declare, type=standard, engine=STANDARD)
        self._catch_up()
        self.is_news = True
        self.planned.notes.append(
            f"The table that had taken the name {name} is now {displaced_name(name)},"
            " and the standard rules are on again. To type what you said about"
            f" {name} meanwhile, run `uac-git structure --rebuild`."
        )

    def _replace(self, earlier: Sequence[tuple[str, Table]], fitted: Fitted) -> None:
        """Rows that are read in another way than before must not count twice."""
        if not earlier:
            return
        if self._touched & fitted.tables.keys():
            self._catch_up()
        stale = {m for name, old in earlier for m in stored_rows(self.head, name, old)}
        for name, rows in fitted.tables.items() if stale else ():
            stale -= stored_rows(self.head, name, rows)
        if stale:
            self.draft.add(Retract, targets=tuple(sorted(stale)))
            self._catch_up()
            self.is_news = True
            self.planned.notes.append(
                f"Replaced {count(len(stale), 'row')} of this file that had been read"
                " in another way."
            )

    def _catch_up(self) -> None:
        """Two files may overlap, so the second must see the rows of the first."""
        self.planned.lines += self.draft.lines
        self.head = self.head.with_lines(self.draft.lines)
        self.draft, self._touched = Draft(self.head, DATA), set()

    def _store(self, name: str, table: Table, must_fit: bool = False) -> None:
        if name in self._touched:
            self._catch_up()
        self._touched.add(name)
        outcome = Outcome(name, _file_name(table), must_fit=must_fit)
        given = outcome, self._since, self._undated
        try:
            if table.series is not None:
                add_series(self.draft, self.head, table.series, *given)
            elif table.places:
                add_rows(self.draft, self.head, table, *given)
        except ValueError as error:
            fix = "Give it another name with --collection"
            if name in self.head.pack.types and table.series is None:
                fix = f"Name its columns with --map FIELD=COLUMN, or {fix.lower()}"
            raise InputError(
                one_line(
                    f"{table.name} does not fit the collection {name}: {error}. {fix}"
                )
            ) from None
        self.planned.rows += outcome.stored + outcome.updated
        self.is_news |= bool(self.planned.rows)
        notes = table_notes(table, outcome, self.draft.types.get(name))
        self.planned.notes += map(one_line, notes)


def _takes_back(standard: RecordType, table: RecordType, fitted: Fitted) -> bool:
    """Whether these rows are of the standard type, unlike the table with its name."""
    needed = {f.name for f in standard.fields if f.required} - {"status"}
    columns = {column.name for column in fitted.tables[standard.collection].columns}
    is_unlike = not needed <= {field.name for field in table.fields}
    return fitted.is_mapped or bool(needed and needed <= columns and is_unlike)


def _file_name(table: Table) -> str:
    return "" if table.file in _UNNAMED else one_line(PurePath(table.file).name, 100)


def _collection(table: Table, options: TableOptions) -> str:
    if (given := options.collection) and given.strip():
        # Each sheet has a collection of its own, unless it is to be fitted to this one.
        is_fitted = options.mapping or (options.wants_payments and is_statement(table))
        return collection_name(given if is_fitted else f"{given} {table.part}")
    if table.series is not None:
        return EVENTS
    if table.collection:
        return table.collection
    if not table.part and table.file in _UNNAMED:
        raise InputError("a table with no file name needs one: pass --collection NAME")
    return collection_name(table.part or PurePath(table.file).stem)
