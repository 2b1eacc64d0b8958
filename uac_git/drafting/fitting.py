"""Whether a table fits a collection, and the type that then holds its rows."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from uac_git.drafting.draft import Draft
from uac_git.drafting.table import Column, Outcome, Table
from uac_git.model import names
from uac_git.model.lines import Declare
from uac_git.model.schema import Field, RecordType, Value
from uac_git.model.values import to_value
from uac_git.replay.schema import merge

Row = dict[str, Value]

# The column that says whose record a row is.
WHO = names.field_name("who")
# People list what is so, and seldom have a column to say it.
_STATUS = {
    "trips": "booked",
    "events": "booked",
    "payments": "paid",
    "deadlines": "open",
}
# Past one row in this many, it is the column that is wrong and not the rows.
_ROWS_PER_FAULT = 10


class Misfit(ValueError):
    """The table is not of this type."""


@dataclass(frozen=True)
class _Fit:
    # Both by the row's index.
    rows: dict[int, Row]
    faults: dict[int, str]
    # The table's columns, as the type will have them.
    fields: list[Field]


def fitted_rows(draft: Draft, table: Table, outcome: Outcome) -> dict[int, Row]:
    """Declares or extends the collection's type. Raises ValueError."""
    name = outcome.collection
    columns = {column.name: column for column in table.columns if column.name != WHO}
    kind = draft.types.get(name)
    if name in draft.pack.types and (kind is None or kind.standard):
        try:
            return _join_standard(draft, table, columns, outcome)
        except Misfit as misfit:
            # Giving up the drug rules must never be a side effect of a file's name.
            if kind or outcome.must_fit or draft.pack.types[name].domain == "health":
                raise
            outcome.remarks.append(
                f"It does not fit the standard {name} ({misfit}), so it takes that name"
                " with a type of its own: the standard rules and the offline engine"
                f" won't use {name}. To keep them, undo this, and import with --map or"
                " another --collection"
            )
    if kind:
        _check_columns(kind, columns)
    fit = _convert(kind, list(columns.values()), table.places)
    if kind is None:
        draft.declare(own_type(draft, name, fit.fields))
    else:
        _grow(draft, kind, fit)
    return _accepted(fit, table, outcome)


def own_type(draft: Draft, collection: str, fields: Sequence[Field]) -> RecordType:
    """In a domain of its own, so that no rule or query loads it for another's sake."""
    taken = {k.domain for k in (*draft.types.values(), *draft.pack.types.values())}
    domain, number = names.domain_name(collection), 1
    while domain in taken:
        number += 1
        domain = names.domain_name(f"{names.domain_name(collection)}_{number}")
    name = names.record_class_name(collection)
    return RecordType(domain, collection, name, tuple(fields))


def _join_standard(
    draft: Draft, table: Table, columns: Mapping[str, Column], outcome: Outcome
) -> dict[int, Row]:
    standard = draft.pack.types[outcome.collection]
    kind = merge(draft.types.get(standard.collection, standard), standard)
    status = None if "status" in columns else _STATUS.get(kind.collection)
    if status:
        size = len(table.places)
        column = Column("status", "text", [status] * size, [status] * size)
        columns = {**columns, "status": column}
    _check_columns(kind, columns)
    fit = _convert(kind, list(columns.values()), table.places)
    draft.type_of(kind.collection)
    draft.declare(replace(kind, fields=tuple(fit.fields)))
    if status:
        outcome.remarks.append(f"It has no status column, so every row is {status}")
    return _accepted(fit, table, outcome)


def _check_columns(kind: RecordType, columns: Mapping[str, Column]) -> None:
    fields = [field.name for field in kind.fields]
    shared = len(columns.keys() & fields)
    adds = shared < len(columns)
    required = [field.name for field in kind.fields if field.required]
    missing = [name for name in required if name not in columns]
    if missing and (kind.standard or adds or len(missing) * 2 >= len(required)):
        raise Misfit(f"it has no column {', '.join(missing)}")
    unlike = shared * 2 <= min(len(fields), len(columns)) and not kind.standard
    if unlike or not shared:
        raise Misfit(f"it has other columns than {', '.join(fields[:10])}")


def _convert(
    kind: RecordType | None, columns: Sequence[Column], places: Sequence[str]
) -> _Fit:
    known = {field.name: field for field in kind.fields} if kind else {}
    standard = bool(kind and kind.standard)
    fit = _Fit({index: {} for index in range(len(places))}, {}, [])
    for column in columns:
        field = known.get(column.name)
        if field is None and column.type:
            full = column.type != "list" and None not in column.values
            field = Field(column.name, column.type, required=full)
        if field is None:
            continue
        if (field.type, column.type) == ("int", "decimal") and not standard:
            field = replace(field, type="decimal")
        fit.fields.append(field)
        faults = {}
        for index, cell in enumerate(zip(column.values, column.texts, strict=True)):
            try:
                if (value := _value(*cell, field)) is not None:
                    fit.rows[index][field.name] = value
                elif field.required and standard:
                    fit.faults[index] = f"with no {field.name}"
            except ValueError as error:
                faults[index] = str(error)
        if len(faults) > max(1, len(places) // _ROWS_PER_FAULT) or (
            len(faults) == len(places)
        ):
            index, fault = next(iter(faults.items()))
            raise Misfit(f"{places[index]}: {fault}")
        fit.faults.update(
            dict.fromkeys(faults, f"whose {field.name} is no {field.type}")
        )
    return fit


def _value(value: Value, text: str | None, field: Field) -> Value:
    if text is None or value == []:
        return None
    if field.type in ("text", "choice"):
        return to_value(text, field)
    if value is None:
        return None
    if field.type == "list" and not isinstance(value, list):
        value = [item for part in re.split("[;|,]", text) if (item := part.strip())]
    elif field.type == "bool" and text in ("0", "1"):
        value = text == "1"
    return to_value(value, field)


def _grow(draft: Draft, kind: RecordType, fit: _Fit) -> None:
    draft.declare(replace(kind, fields=tuple(fit.fields)))
    kind = draft.types[kind.collection]
    rows = [row for index, row in fit.rows.items() if index not in fit.faults]
    fields = tuple(
        replace(field, required=field.required and all(field.name in r for r in rows))
        for field in kind.fields
    )
    if fields != kind.fields:
        # In replay, a field stays required only if every declaration requires it.
        draft.types[kind.collection] = relaxed = replace(kind, fields=fields)
        draft.add(Declare, type=relaxed)


def _accepted(fit: _Fit, table: Table, outcome: Outcome) -> dict[int, Row]:
    for index, reason in sorted(fit.faults.items()):
        outcome.skip(reason, table.places[index])
    return {i: row for i, row in fit.rows.items() if row and i not in fit.faults}
