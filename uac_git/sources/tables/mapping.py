"""Giving a table's columns the names of a collection's fields."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from uac_git.drafting.fitting import WHO
from uac_git.drafting.table import Column, Table
from uac_git.model.errors import InputError
from uac_git.model.names import field_name
from uac_git.model.text import one_line

# By field. None says that no column is that field.
Chosen = dict[str, Column | None]


def label(column: Column) -> str:
    return one_line(column.title or column.name, 60)


def checked_mapping(given: object) -> dict[str, str]:
    if not isinstance(given, Mapping) or not all(
        isinstance(text, str) for pair in given.items() for text in pair
    ):
        raise InputError('map takes fields and columns, such as {"payee": "Shop"}')
    return {field_name(field): column.strip() for field, column in given.items()}


def chosen_columns(
    table: Table, mapping: Mapping[str, str], fields: Collection[str]
) -> Chosen:
    for field in mapping:
        if field not in fields and field != WHO:
            raise InputError(
                f"there is no field '{one_line(field, 40)}' to --map; use one of"
                f" {', '.join(fields)} or who"
            )
    return {f: _column(table, name) if name else None for f, name in mapping.items()}


def _column(table: Table, wanted: str) -> Column:
    """By its header, its name as a field, or its number if it has no header."""
    columns = table.columns
    names = (field_name(wanted), f"column_{wanted}")
    found = [c for c in columns if c.title == wanted]
    found += [c for name in names for c in columns if c.name == name]
    if not found:
        raise InputError(
            f"it has no column '{one_line(wanted, 60)}' to --map; its columns are"
            f" {', '.join(map(label, columns))}"
        )
    return found[0]


def renamed(table: Table, chosen: Chosen) -> Table:
    """A column that had a chosen field's name is kept, under another."""
    columns = [replace(c, name=field) for field, c in chosen.items() if c]
    used = {column.name for column in chosen.values() if column}
    taken = {column.name for column in table.columns} | chosen.keys()
    for column in table.columns:
        if column.name not in used:
            name = column.name
            while name in chosen or (name != column.name and name in taken):
                name = field_name(f"other_{name}")
            columns.append(replace(column, name=name))
    return replace(table, columns=columns)


def described(chosen: Chosen) -> str:
    return ", ".join(
        f"{field.rstrip('_')}={label(column)}"
        for field, column in chosen.items()
        if column
    )
