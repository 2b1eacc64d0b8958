"""What became of a table's columns and rows."""

import shlex
from collections.abc import Iterator, Sequence

from uac_git.drafting.table import Outcome, Table, listed
from uac_git.model.schema import RecordType
from uac_git.model.text import count, one_line

STATEMENT_HINT = "looks like a bank statement, and no money rule sees it there."
# Nobody has to look these up.
_EXPECTED = ("above the header", "before --since", "cancelled or declined")


def table_notes(
    table: Table, outcome: Outcome, kind: RecordType | None
) -> Iterator[str]:
    name = outcome.collection
    skipped = [*table.skipped.items(), *outcome.skipped.items()]
    stored = count(outcome.stored, "row" if table.series is None else "event")
    updated = f"{outcome.updated:,} updated, " if outcome.updated else ""
    yield (
        f"{table.name} ({table.format}) into {name}: {stored} new, {updated}"
        f"{outcome.known:,} already stored,"
        f" {sum(len(places) for _, places in skipped):,} skipped."
    )
    fields = {field.name: field for field in kind.fields} if kind else {}
    if columns := [
        (
            f"{f.name} ({f.type}{'' if f.required else ', optional'})"
            if (f := fields.get(column.name))
            else f"{column.name} (empty)" if column.type is None else "who"
        )
        for column in table.columns
    ]:
        yield f"{name}: columns {', '.join(columns)}."
    for reason, places in skipped:
        shown = listed(places, 3) if reason in _EXPECTED else listed(places)
        yield f"{name}: skipped {len(places):,} {reason} ({shown})."
    if table.redacted:
        found = ", ".join(count(n, what) for what, n in table.redacted.items())
        yield f"{name}: redacted {found}."
    for remark in (*table.remarks, *outcome.remarks):
        yield f"{name}: {remark}."


def statement_hint(table: Table, flags: Sequence[str]) -> str:
    command = shlex.join([table.path or "FILE", "--collection", "payments", *flags])
    return one_line(
        f"{table.name} {STATEMENT_HINT} To change that, run: uac-git ingest {command}"
    )
