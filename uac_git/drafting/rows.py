"""An application's own data to a message, a fact and a record, with no engine."""

import json
from collections.abc import Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from difflib import get_close_matches

from msgspec.structs import replace

from uac_git.drafting.arrivals import Arrival, admit
from uac_git.drafting.draft import Draft
from uac_git.drafting.identity import Identities
from uac_git.drafting.records import checked_values, person, set_record
from uac_git.drafting.repeats import repeated
from uac_git.drafting.statements import Quoter
from uac_git.model import names
from uac_git.model.ids import digest, make_id
from uac_git.model.lines import DATA, Fact, Line, Message, Retire, Set
from uac_git.model.pack import AddedPack
from uac_git.model.reply import Statement
from uac_git.model.schema import (
    OWNER,
    Field,
    FieldType,
    Record,
    RecordType,
    Value,
    natural_key,
)
from uac_git.model.times import instant
from uac_git.model.values import is_date
from uac_git.render.snapshot import Snapshot
from uac_git.replay.state import State

SOURCE = "put"


def row_lines(
    snapshot: Snapshot,
    collection: str,
    row: Mapping[str, object],
    key: str | None,
    said: str,
) -> tuple[list[Line], str | None]:
    """The lines, and a note on what they leave out. Raises ValueError."""
    state = snapshot.state
    draft = Draft(snapshot, DATA)
    given = {name: value for name, value in row.items() if name != "who"}
    who = person(str(row.get("who") or ""), snapshot.settings.names)
    kind = _type_for(draft, names.collection_name(collection), given)
    # A column that has only ever been empty has no type yet.
    typed = {field.name: field.type for field in kind.fields}
    values = checked_values(
        kind,
        (
            (n, v)
            for n, v in given.items()
            if (field := typed.get(names.field_name(n)))
            # A secret in a column of numbers is left out.
            and (field in ("text", "list") or not str(v).startswith("[redacted "))
        ),
    )
    content = {"who": who, **values} if who else values
    text = row_text(kind.collection, content)

    thread = make_id("c", SOURCE, kind.collection, text if key is None else [key])
    earlier = [m for m in state.messages.values() if m.conversation == thread]
    last = max(earlier, key=lambda message: message.position, default=None)
    identities = Identities(state)
    record_id, named, note = make_id("r", thread), None, None
    if key is None:
        known = last and _record_of(state, last, state.all_records.values())
    elif not (known := identities.get(record_id)):
        known = named = identities.get(key)
        if named and named.collection != kind.collection:
            raise ValueError(f"the record {key} is in {named.collection}")
    if known and last and _record_of(state, last, [known]):
        repeat = repeated(snapshot, known, last, row_values(last.text), content)
        if repeat.values is None:
            return [], repeat.note
        values, note = dict(repeat.values), repeat.note
        who = str(values.pop("who", ""))
    who = who or (known.who if known else OWNER)
    # Never before what it updates, even if a wrong clock dated that in the future.
    same_key = state.keys.get(natural_key(kind, who, values), "") * (key is None)
    if before := known or state.find(same_key):
        said = max(said, before.said or said, key=instant)
    position = last.position + 1 if last else 0
    message = Message(
        "", SOURCE, thread, position, said, "user", text, digest(thread, position)
    )
    if not (admitted := admit(snapshot, [Arrival(message)]).messages):
        return [], "The owner erased this row, so it is not stored again."
    fact = verbatim(draft, admitted[0], who)
    if known and (named or key is None):
        record_id = known.id
    elif key is None:
        record_id = identities.for_new(kind, who, values, [fact])
    alone = key is not None and not named
    set_record(draft, identities, kind, record_id, who, values, [fact], alone)
    return draft.finish(), note


def _record_of(state: State, row: Message, records: Iterable[Record]) -> Record | None:
    for record in records:
        if any(state.facts[fact].message == row.id for fact in record.facts):
            return record
    return None


def row_text(collection: str, values: Mapping[str, Value]) -> str:
    return f"{collection}: {json.dumps(values, ensure_ascii=False, sort_keys=True)}"


def row_values(text: str) -> dict[str, Value]:
    values: dict[str, Value] = json.loads(text.partition(": ")[2])
    return values


def records_by_message(snapshot: Snapshot) -> dict[str, str]:
    """The record that each live row was stored in, before any was joined to another."""
    facts = snapshot.state.facts
    return {
        fact.message: line.record
        for line in snapshot.logs.lines.values()
        if isinstance(line, Set | Retire)
        and line.engine == DATA
        and (fact := facts.get(line.facts[0]))
    }


def verbatim(draft: Draft, message: Message, subject: str = OWNER) -> Fact:
    """Adds a message that is one fact as it stands, and that no engine need read."""
    fact = quoted(draft, message, subject)
    draft.mark_read([message.id, fact.id])
    return fact


def quoted(
    draft: Draft, message: Message, subject: str = OWNER, file: str = ""
) -> Fact:
    """The same, for a caller that marks many as read in one line."""
    statement = Statement(message.id, message.text, message.text, subject)
    fact = Quoter({message.id: message}, draft.engine).fact(statement)
    fact = replace(fact, engine=DATA, file=file)
    draft.lines.append(message)
    draft.add_fact(fact)
    return fact


def _type_for(draft: Draft, collection: str, row: Mapping[str, object]) -> RecordType:
    """Declared or extended to hold the row."""
    if owner := draft.pack.owner_of(collection):
        _refuse_unknown(owner, collection, row)
    known = draft.type_of(collection)
    types = {field.name: field.type for field in known.fields} if known else {}
    fields = []
    for name, value in row.items():
        if value is None:
            continue
        field = Field(names.field_name(name), _field_type(value))
        widens = (types.get(field.name), field.type) == ("int", "decimal")
        if field.name not in types or (widens and known and not known.standard):
            fields.append(field)
    blank = RecordType(
        names.domain_name(collection),
        collection,
        names.record_class_name(collection),
        (),
    )
    draft.declare(replace(known or blank, fields=tuple(fields)))
    return draft.types[collection]


def _refuse_unknown(pack: AddedPack, collection: str, given: Iterable[str]) -> None:
    """The pack's rules would never see a value under a misspelt name."""
    fields = [field.name for field in pack.types[collection].fields]
    for name in given:
        if (spelt := names.field_name(name)) not in fields:
            near = get_close_matches(spelt, fields, n=1)
            fix = f"did you mean {near[0]}?" if near else f"use {', '.join(fields)}"
            raise ValueError(f"the pack {pack.name} gives it no field {name!r}; {fix}")


def _field_type(value: object) -> FieldType:
    match value:
        case bool():
            return "bool"
        case int():
            return "int"
        case float() | Decimal():
            return "decimal"
        case datetime():
            return "text"
        case date():
            return "date"
        case time():
            return "time"
        case list() | tuple():
            return "list"
        case str() if len(value) == 10 and is_date(value):
            return "date"
    return "text"
