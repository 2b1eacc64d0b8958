"""Replaying the edits that declare and extend types."""

from collections.abc import Iterable

from msgspec.structs import replace

from uac_git.model import names
from uac_git.model.lines import Declare, Extend
from uac_git.model.schema import Field, RecordType
from uac_git.model.text import INVISIBLE

MAX_FIELDS = 500
MAX_CHOICES = 300


def replay_schema(edits: Iterable[Declare | Extend]) -> dict[str, RecordType]:
    usable = [edit for edit in edits if not objections(edit.type)]
    standard = {
        edit.type.collection
        for edit in usable
        if isinstance(edit, Declare) and edit.type.standard
    }
    types: dict[str, RecordType] = {}
    for edit in sorted(usable, key=lambda e: (isinstance(e, Extend), e.clock, e.id)):
        kind = edit.type
        if kind.collection in standard and not kind.standard:
            kind = replace(kind, collection=displaced_name(kind.collection))
        known, is_declared = types.get(kind.collection), isinstance(edit, Declare)
        if known or is_declared:
            types[kind.collection] = with_edit(known, kind, is_declared)
    return types


def with_edit(known: RecordType | None, kind: RecordType, declares: bool) -> RecordType:
    return _widened(merge(known, kind, declares), kind) if known else kind


def displaced_name(collection: str) -> str:
    """Where a table goes that took a standard name which another clone uses."""
    return f"{collection}_table"


def merge(first: RecordType, later: RecordType, redeclared: bool = False) -> RecordType:
    """The union of the fields. Where they clash, the first declaration wins."""
    theirs = {field.name: field for field in later.fields}
    fields = []
    for field in first.fields:
        other = theirs.pop(field.name, None)
        # Another clone's records need not have what only this clone required.
        if redeclared and not (other and other.required) and not first.standard:
            field = replace(field, required=False)
        if other and field.type == other.type == "choice":
            choices = dict.fromkeys(field.choices + other.choices)
            field = replace(field, choices=tuple(choices))
        elif other and (field.type, other.type) == ("int", "decimal"):
            field = replace(field, type="decimal")
        fields.append(field)
    fields += [replace(field, required=False) for field in theirs.values()]
    return replace(first, fields=tuple(fields))


def _widened(kind: RecordType, other: RecordType) -> RecordType:
    """A field that two clones typed differently is text, which holds both's values."""
    theirs = {field.name: field.type for field in other.fields}

    def clashes(field: Field) -> bool:
        both = {field.type, theirs.get(field.name, field.type)}
        return len(both) > 1 and both != {"int", "decimal"}

    fields = (
        replace(f, type="text", choices=()) if clashes(f) else f for f in kind.fields
    )
    return replace(kind, fields=tuple(fields))


def objections(kind: RecordType) -> list[str]:
    """Why a type can't be rendered. The log is untrusted, and names become code."""
    spellings = [
        (kind.domain, names.domain_name),
        (kind.collection, names.collection_name),
        (kind.name, names.class_name),
        *((field.name, names.field_name) for field in kind.fields),
    ]
    found = [
        f"{name!r} is not a usable name" for name, f in spellings if f(name) != name
    ]
    field_names = [field.name for field in kind.fields]
    if len(field_names) > MAX_FIELDS:
        return [f"a type can have at most {MAX_FIELDS} fields"]
    for name in sorted({name for name in field_names if field_names.count(name) > 1}):
        found.append(f"two fields would both be called {name}; rename one")
    return found + [reason for field in kind.fields if (reason := _bad_choices(field))]


def _bad_choices(field: Field) -> str | None:
    if field.type != "choice":
        return (
            f'{field.name} has choices, so make it "choice"' if field.choices else None
        )
    if not 1 <= len(set(field.choices)) == len(field.choices) <= MAX_CHOICES:
        return f"{field.name} needs 1 to {MAX_CHOICES} different choices"
    for choice in field.choices:
        if INVISIBLE.search(choice) or {'"', "\\"} & set(choice):
            return (
                f"a choice of {field.name} has a quote, backslash or control character"
            )
        if len(choice.encode()) > names.NAME_BYTES:
            return (
                f'a choice of {field.name} is over {names.NAME_BYTES} bytes; use "text"'
            )
    return None
