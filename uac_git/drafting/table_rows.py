"""A table's new rows to one message, one fact and one record each."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date

from msgspec.structs import replace

from uac_git.drafting.arrivals import Arrival, admit
from uac_git.drafting.draft import Draft
from uac_git.drafting.fitting import WHO, Row, fitted_rows
from uac_git.drafting.identity import Identities
from uac_git.drafting.records import person
from uac_git.drafting.rows import quoted, records_by_message, row_text, row_values
from uac_git.drafting.table import Outcome, Table
from uac_git.model.ids import digest, make_id
from uac_git.model.lines import DATA, Declare, Extend, Message, Set, Supersede
from uac_git.model.schema import OWNER, Field, Key, RecordType, Value, natural_key
from uac_git.model.times import now
from uac_git.render.snapshot import Snapshot

SOURCE = "table"
# Replay joins standard records with one natural key unless a field tells them apart.
OCCURRENCE = Field("occurrence", "int", doc="Counts a table's rows that look alike.")

_DATE_NAME = re.compile(r"date|day|datum|fecha|data|timestamp|datetime|when")
_NOT_SAID = re.compile(r"birth|born|dob|geburt|expir|valid|due|until|end|renew")


@dataclass
class _Entry:
    values: Row
    who: str
    message: Message
    is_new: bool = True
    # The record that it is, or updates.
    record: str | None = None


def add_rows(
    draft: Draft,
    head: Snapshot,
    table: Table,
    outcome: Outcome,
    since: date | None,
    undated: str | None,
) -> None:
    """Raises ValueError if the table does not fit the collection."""
    _release_if_empty(draft, head, outcome.collection)
    before = draft.types.get(outcome.collection)
    rows = fitted_rows(draft, table, outcome)
    kind = draft.types[outcome.collection]
    entries = _entries(head, table, kind, rows, undated)
    own_date = _own_date(table)
    if since and own_date:
        for index, row in rows.items():
            day = str(row.get(own_date, since))
            if day < str(since)[: len(day)]:
                outcome.skip("before --since", table.places[index])
                del entries[index]
    shared = {f.name for f in before.fields} if before else set()
    shared &= {column.name for column in table.columns}
    _recognise(head, list(entries.values()), shared | {"who"})
    _store(draft, head, kind, list(entries.values()), outcome)


def stored_rows(head: Snapshot, collection: str, table: Table) -> set[str]:
    """The messages that hold exactly this table's rows."""
    draft, outcome = Draft(head, DATA), Outcome(collection, "", must_fit=True)
    if collection not in draft.types or not table.places:
        return set()
    try:
        rows = fitted_rows(draft, table, outcome)
    except ValueError:
        return set()
    entries = _entries(head, table, draft.types[collection], rows, None).values()
    texts = {entry.message.text for entry in entries}
    return {
        message.id
        for message in head.state.messages.values()
        if message.source == SOURCE and message.text in texts
    }


def _release_if_empty(draft: Draft, head: Snapshot, collection: str) -> None:
    """Undo keeps types, and a corrected file must not inherit the wrong ones."""
    state = head.state
    kind = state.types.get(collection)
    records = state.all_records.values() if kind and not kind.standard else None
    if records is None or any(r.collection == collection for r in records):
        return
    edits = [
        line
        for line in head.logs.lines.values()
        if isinstance(line, Declare | Extend) and line.type.collection == collection
    ]
    if all(edit.engine == DATA for edit in edits):
        draft.add(Supersede, targets=tuple(sorted(edit.id for edit in edits)))
        del draft.types[collection]


def _own_date(table: Table) -> str | None:
    """The column that says when a row happened, if one plainly does."""
    dates = [column.name for column in table.columns if column.type == "date"]
    if named := [name for name in dates if _DATE_NAME.fullmatch(name)]:
        return named[0]
    if dates and (len(dates) == 1 or dates[0] == table.columns[0].name):
        return None if _NOT_SAID.search(dates[0]) else dates[0]
    return None


def _entries(
    head: Snapshot,
    table: Table,
    kind: RecordType,
    rows: Mapping[int, Row],
    undated: str | None,
) -> dict[int, _Entry]:
    thread = make_id("c", SOURCE, kind.collection)
    today = now(head.settings).date().isoformat()
    own_date = _own_date(table)
    numbers = {f.name for f in kind.fields if f.type in ("int", "decimal")}
    people = next((c.texts for c in table.columns if c.name == WHO), None)
    seen: Counter[str] = Counter()
    entries = {}
    for index, row in rows.items():
        who = person((people and people[index]) or OWNER, head.settings.names)
        content = {n: _plain(v) if n in numbers else v for n, v in row.items()}
        text = row_text(
            kind.collection, content if who == OWNER else {**content, "who": who}
        )
        seen[text] += 1
        day = str(row.get(own_date or "", ""))
        # A plan was not said on its day, and would outrank all said until then.
        is_past = re.fullmatch(r"\d{4}-\d\d-\d\d", day) and day <= today
        said = day if is_past else undated
        origin = digest(thread, text, seen[text])
        message = Message("", SOURCE, thread, 0, said, "user", text, origin)
        entries[index] = _Entry(row, who, message)
    return entries


def _plain(number: Value) -> str:
    """12, 12.0 and 12.00 are one row, however a spreadsheet saved it."""
    text = str(number)
    return text.rstrip("0").rstrip(".") if "." in text else text


def _recognise(head: Snapshot, entries: Sequence[_Entry], shared: set[str]) -> None:
    """Marks the rows that are stored already, also with more or fewer columns."""
    if not entries:
        return
    thread = entries[0].message.conversation
    records = records_by_message(head)
    stored: dict[str, list[Message]] = defaultdict(list)
    for message in head.state.messages.values():
        if message.conversation == thread:
            stored[message.text].append(message)
    for entry in entries:
        if copies := stored.get(entry.message.text):
            entry.message, entry.is_new = copies.pop(0), False
            entry.record = records.get(entry.message.id)

    def outline(message: Message) -> str:
        return json.dumps(
            [i for i in row_values(message.text).items() if i[0] in shared]
        )

    claimed = {entry.record for entry in entries if entry.record}
    others: dict[str, dict[str, Message]] = defaultdict(dict)
    for copies in stored.values():
        for message in copies:
            if (record := records.get(message.id)) and record not in claimed:
                others[outline(message)][record] = message
    for entry in entries:
        if entry.is_new and others and (alike := others.get(outline(entry.message))):
            entry.record, old = alike.popitem()
            if row_values(entry.message.text).keys() <= row_values(old.text).keys():
                entry.message, entry.is_new = old, False


def _store(
    draft: Draft,
    head: Snapshot,
    kind: RecordType,
    entries: Sequence[_Entry],
    outcome: Outcome,
) -> None:
    arrivals = (Arrival(entry.message) for entry in entries if entry.is_new)
    # Identical rows are interchangeable, so their text finds what was admitted.
    admitted: dict[str, list[Message]] = defaultdict(list)
    for message in reversed(admit(head, arrivals).messages):
        admitted[message.text].append(message)
    keys = Counter(natural_key(kind, e.who, e.values) for e in entries if kind.key)
    identities = Identities(head.state) if kind.key else None
    last = _last_occurrences(head, kind)
    facts = {fact.message: fact for fact in head.state.facts.values()}
    read = []
    for entry in entries:
        key = natural_key(kind, entry.who, entry.values)
        values: Row = {}
        if entry.is_new and (copies := admitted[entry.message.text]):
            fact = quoted(draft, message := copies.pop(), entry.who, outcome.file)
            read += [message.id, fact.id]
            values = {} if entry.who == OWNER else {"who": entry.who}
            values |= entry.values
            outcome.updated += bool(entry.record)
            outcome.stored += not entry.record
            if identities and keys[key] == 1 and not entry.record:
                entry.record = identities.for_new(kind, entry.who, entry.values, [fact])
                draft.join_duplicates(entry.record, (fact.id,))
            entry.record = entry.record or make_id("r", message.id)
        else:
            outcome.known += 1
            if not entry.record or entry.message.id not in facts:
                continue
            fact = facts[entry.message.id]
        known = head.state.find(entry.record)
        if keys[key] > 1 and not (known and OCCURRENCE.name in known.values):
            draft.declare(replace(kind, fields=(OCCURRENCE,)))
            last[key] += 1
            values.setdefault(OCCURRENCE.name, last[key])
        if values:
            draft.add(
                Set,
                collection=kind.collection,
                record=entry.record,
                values=values,
                facts=(fact.id,),
            )
    draft.mark_read(read)


def _last_occurrences(head: Snapshot, kind: RecordType) -> Counter[Key]:
    last: Counter[Key] = Counter()
    for record in head.state.records.values():
        number = record.values.get(OCCURRENCE.name)
        if record.collection == kind.collection and isinstance(number, int):
            key = natural_key(kind, record.who, record.values)
            last[key] = max(last[key], number)
    return last
