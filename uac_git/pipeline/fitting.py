"""Which collections a table's rows go to, and under which fields."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from uac_git.drafting.layouts import Layout
from uac_git.drafting.table import Table
from uac_git.model.errors import InputError
from uac_git.model.schema import RecordType
from uac_git.sources.tables.banks.fields import MONEY, MORE_FIELDS, is_statement
from uac_git.sources.tables.banks.flow import SIGNS, Known
from uac_git.sources.tables.banks.statement import is_plain, read_statement
from uac_git.sources.tables.mapping import chosen_columns, described, renamed

PAYMENTS = "payments"
# No standard type, so that no rule and no sum of `payments` ever meets these rows.
OTHERS = "other_transactions"
# Mapped to a sign, not to a column.
SPENDING = "spending"


@dataclass(frozen=True)
class Fitted:
    # By collection.
    tables: dict[str, Table]
    is_mapped: bool = False
    mapping: Mapping[str, str] = field(default_factory=dict)
    # The sign that a statement showed its spending to have.
    shown: str | None = None


def fields_to_map(kind: RecordType) -> list[str]:
    more = MORE_FIELDS if kind.collection == PAYMENTS else ()
    return [*(field.name for field in kind.fields), *more]


def fit(
    table: Table,
    kind: RecordType,
    layout: Layout,
    given: Mapping[str, str],
    is_asked_for: bool,
) -> Fitted:
    """`kind` is a standard type. Raises InputError."""
    name, kept = kind.collection, dict(layout.mapping)
    if given.keys() & MONEY:
        # An amount replaces a debit and a credit, and they replace it.
        kept = {f: column for f, column in kept.items() if f not in MONEY}
    mapping = kept | dict(given)
    is_payments = name == PAYMENTS
    columns = {f: c for f, c in mapping.items() if not (is_payments and f == SPENDING)}
    chosen = chosen_columns(table, columns, fields_to_map(kind))
    if is_payments and (is_asked_for or mapping or is_statement(table)):
        known = Known(_sign(given), _sign(kept), layout.signs)
        statuses = next(f.choices for f in kind.fields if f.name == "status")
        is_moved = chosen.keys() & {"date", "payee", *MONEY, *MORE_FIELDS}
        if is_moved or not is_plain(renamed(table, chosen), known, statuses):
            found = read_statement(table, chosen, known, statuses)
            tables = {name: found.spending, OTHERS: found.others}
            shown = None if _sign(mapping) else found.sign
            return Fitted(tables, True, mapping, shown)
    if not chosen:
        return Fitted({name: table}, False, mapping)
    remarks = [f"Read with {described(chosen) or 'its own column names'}"]
    table = replace(renamed(table, chosen), remarks=[*remarks, *table.remarks])
    return Fitted({name: table}, True, mapping)


def _sign(mapping: Mapping[str, str]) -> str | None:
    if (sign := mapping.get(SPENDING, "").lower()) and sign not in SIGNS:
        raise InputError("--map spending takes a sign: negative or positive")
    return sign or None


def earlier_fits(
    table: Table, kind: RecordType, layout: Layout, fitted: Fitted
) -> list[tuple[str, Table]]:
    """The other ways in which this very table may have been stored."""
    found = [(kind.collection, table)] if fitted.is_mapped else []
    for mapping in layout.history:
        if mapping != fitted.mapping:
            with suppress(InputError):
                then = fit(table, kind, replace(layout, mapping={}), mapping, True)
                found += then.tables.items()
    return found
