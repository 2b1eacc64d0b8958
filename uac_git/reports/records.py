"""The records as a summary of a person, for a terminal."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from uac_git.model.evidence import spelled
from uac_git.model.results import RecordInfo, RecordList, Status
from uac_git.model.schema import OWNER, RecordType
from uac_git.model.text import count, one_line

# For each collection, unless it was asked for by name.
_MOST_CURRENT, _MOST_PAST = 15, 3
_SHORT_ID = len("r_1234abcd")


def render_records(
    records: RecordList, types: Mapping[str, RecordType], status: Status, whole: bool
) -> str:
    blocks = []
    for domain, own in groupby(records, lambda r: types[r.collection].domain):
        rows = [domain.replace("_", " ").capitalize()]
        for name, group in groupby(own, lambda record: record.collection):
            rows += _collection(types[name], list(group), records.past, whole)
        blocks.append("\n".join(rows))
    return "\n\n".join([*blocks, "\n".join(_footer(records, status))])


def _collection(
    kind: RecordType, records: Sequence[RecordInfo], past: frozenset[str], whole: bool
) -> Iterator[str]:
    current = [record for record in records if record.id not in past]
    over = [record for record in records if record.id in past]
    if not whole:
        current, over = current[:_MOST_CURRENT], over[:_MOST_PAST]
    yield f"  {kind.collection}"
    for record in (*current, *over):
        marks = {"past": record.id in past, "unconfirmed": not record.confirmed}
        tail = ", ".join(mark for mark, applies in marks.items() if applies)
        row = f"    {record.id[:_SHORT_ID]}  {describe(record, kind)}"
        yield f"{row}  ({tail})" if tail else row
    if more := len(records) - len(current) - len(over):
        yield f"    and {more:,} more: uac-git list {kind.collection}"


def describe(record: RecordInfo, kind: RecordType) -> str:
    """Its name, then its other fields: penicillin, reaction: hives."""
    values = {
        f.name: record.values[f.name] for f in kind.fields if f.name in record.values
    }
    parts = [f"{name}: {spelled(value)}" for name, value in values.items()]
    if kind.fields and kind.fields[0].type == "text" and kind.fields[0].name in values:
        parts[0] = spelled(values[kind.fields[0].name])
    whose = "" if record.who == OWNER else f"[{record.who}] "
    return one_line(whose + ", ".join(parts), 200)


def _footer(records: RecordList, status: Status) -> Iterator[str]:
    if not records:
        yield "No records here yet. `uac-git remember` and `uac-git ingest` add some."
    else:
        yield (
            f"{count(len(records), 'record')}. `uac-git why ID` shows who said so;"
            " `edit`, `delete` and `confirm` correct it."
        )
    if unsure := sum(not record.confirmed for record in records):
        yield f"Unconfirmed: {unsure:,} (read only by the offline patterns)."
    unlisted = {
        "untyped (facts that gave no record)": status.untyped,
        "pending (not read yet)": status.pending,
        "withheld (records that lack a required field)": status.withheld,
    }
    if parts := [f"{number:,} {what}" for what, number in unlisted.items() if number]:
        yield f"Not listed: {', '.join(parts)}. `uac-git search` finds what was said."
