"""A statement's rows, split into spending and all else."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from uac_git.drafting.fitting import WHO
from uac_git.drafting.table import Column, Table, listed
from uac_git.model.errors import InputError
from uac_git.model.schema import FieldType, Value
from uac_git.sources.tables.banks.fields import (
    MONEY,
    find_fields,
    header_currency,
    numbers,
)
from uac_git.sources.tables.banks.flow import (
    NEGATIVE,
    Known,
    find_flow,
    shown_sign,
)
from uac_git.sources.tables.banks.words import is_one_of, mentions
from uac_git.sources.tables.mapping import Chosen, described, label

_TYPES: dict[str, FieldType] = {"date": "date", "amount": "decimal", "due": "date"}
_COPIED = ("date", "payee", "memo", "category", "account", "status", "due", WHO)

Row = dict[str, str | None]


@dataclass(frozen=True)
class Statement:
    spending: Table
    # Money in, refunds, paying off a card, and what did not go through.
    others: Table
    # The sign that spending has, if that is what told it.
    sign: str | None


def is_plain(table: Table, known: Known, statuses: Collection[str]) -> bool:
    """Whether it is a list of payments already, to be stored as it stands."""
    chosen = find_fields(table, {})
    names = {column.name for column in table.columns}
    amount = chosen.get("amount")
    if not {"date", "payee"} <= names or known.given or known.remembered:
        return False
    if any(map(chosen.get, ("debit", "credit", "direction"))):
        return False
    status = next((c for c in table.columns if c.name == "status"), None)
    if status and not _is_ours(status, statuses):
        return False
    if not amount or amount.name != "amount":
        return not amount
    amounts, words = numbers(amount), _words(table)
    credits = [text for a, text in zip(amounts, words, strict=True) if a and a < 0]
    return not credits or not (
        shown_sign(chosen, amounts, words) == NEGATIVE
        or any(mentions("card_paid", text) for text in credits)
        or any((text or "")[-1:] in "Rr" for text in amount.texts if text)
    )


def _is_ours(status: Column, statuses: Collection[str]) -> bool:
    return any((text or "").casefold() in statuses for text in status.texts)


def _words(table: Table) -> list[str]:
    """All that each row says in words."""
    texts = [c.texts for c in table.columns if c.type in ("text", "list")]
    return [" ".join(t[n] or "" for t in texts) for n in range(len(table.places))]


def read_statement(
    table: Table, given: Chosen, known: Known, statuses: Collection[str]
) -> Statement:
    """Raises InputError."""
    chosen = find_fields(table, given)
    _require(table, chosen)
    words = _words(table)
    flow = find_flow(table, chosen, words, known)
    skipped = defaultdict(list, {why: list(p) for why, p in table.skipped.items()})
    spending: dict[int, Row] = {}
    others: dict[int, Row] = {}
    rows = _rows(table, chosen)
    payoffs = {n for n in rows if mentions("card_payoff", words[n])}
    if len(payoffs) * 2 > len(rows) > 2:
        # Where most rows say "credit card payment", that is how they were paid.
        payoffs = {n for n in payoffs if mentions("card_payoff", rows[n]["payee"])}
    for index, row in rows.items():
        amount, status = flow.amounts[index], row.pop("status")
        if is_one_of("balance", row["payee"]):
            skipped["stating a balance"].append(table.places[index])
        elif not row["date"] or not amount:
            missing = "amount" if row["date"] else "date"
            skipped[f"with no {missing} that can be read"].append(table.places[index])
        elif kind := _kind(row, amount, status, index in payoffs):
            others[index] = row | {"amount": f"{amount:f}", "kind": kind}
        else:
            status = status if (status or "").casefold() in statuses else "paid"
            spending[index] = row | {"amount": f"{-amount:f}", "status": status}
    if not spending and not others:
        why, places = list(skipped.items())[-1]
        raise InputError(f"it has only rows {why}, such as {places[0]}; see --map")
    used = {column.name for column in chosen.values() if column}
    remarks = [f"Read with {described(chosen)}. {flow.reason}. --map changes this"]
    unused = [c for c in table.columns if c.name not in used and c.title and c.type]
    if unused:
        remarks.append(f"Not stored: the columns {', '.join(map(label, unused))}")
    if joined := [p for n, p in enumerate(table.places) if n not in rows]:
        remarks.append(f"Added words to the row above them ({listed(joined)})")
    # The reader's others are about types, and these rows get those of `payments`.
    remarks += [r for r in table.remarks if not r.startswith(("Column ", "Stored as "))]
    return Statement(
        replace(_table(table, spending), skipped=dict(skipped), remarks=remarks),
        _table(_beside(table, others), others),
        flow.sign,
    )


def _beside(table: Table, others: dict[int, Row]) -> Table:
    kinds = defaultdict(list)
    for index, row in others.items():
        kinds[row["kind"]].append(table.places[index])
    told = "; ".join(f"{kind} ({listed(places, 5)})" for kind, places in kinds.items())
    remark = f"Kept here, where no money rule sums them: {told}"
    return Table(
        table.file, table.format, table.part, [], table.places, remarks=[remark]
    )


def _require(table: Table, chosen: Chosen) -> None:
    missing = [field for field in ("date", "payee") if not chosen.get(field)]
    missing += [] if any(map(chosen.get, MONEY)) else ["amount"]
    if missing:
        flags = " ".join(f"--map {field}=COLUMN" for field in missing)
        split = ", or debit and credit in place of amount" * ("amount" in missing)
        raise InputError(
            f"no column is plainly the {' or '.join(missing)} of a payment; name it"
            f" with {flags}{split}. Its columns are"
            f" {', '.join(map(label, table.columns))}. If it holds no payments, give it"
            " another --collection"
        )
    if (day := chosen["date"]) and day.type != "date":
        raise InputError(
            f"column {label(day)} holds no dates; name another with --map date=COLUMN"
        )


def _rows(table: Table, chosen: Chosen) -> dict[int, Row]:
    """By index, without the rows that only continue the one above."""
    columns = {field: chosen.get(field) for field in _COPIED}
    money = [column for field in MONEY if (column := chosen.get(field))]
    days = chosen["date"].texts if chosen["date"] else []
    rows: dict[int, Row] = {}
    for index, currency in enumerate(_currencies(table, chosen, money)):
        row = {f: _cell(c, index, f in _TYPES) for f, c in columns.items()}
        if not row["payee"]:
            row["payee"], row["memo"] = row["memo"], None
        has_data = days[index] or any(column.texts[index] for column in money)
        if has_data or not rows or not row["payee"]:
            payee = row["payee"] or row["category"] or "(no name)"
            rows[index] = row | {"payee": payee, "currency": currency}
        else:
            above = rows[next(reversed(rows))]
            for field in ("payee", "memo"):
                above[field] = (
                    " ".join(filter(None, (above[field], row[field]))) or None
                )
    return rows


def _cell(column: Column | None, index: int, is_typed: bool) -> str | None:
    value = column and (column.values if is_typed else column.texts)[index]
    # Banks pad their descriptions, and not the same way in each download.
    return " ".join(str(value).split()) if value else None


def _currencies(table: Table, chosen: Chosen, money: list[Column]) -> list[str | None]:
    """A header's, or a column's, or that of the sign beside the amount."""
    in_header = next(filter(None, map(header_currency, money)), None)
    names = [f"{column.name}_currency" for column in money] + ["currency"]
    found = [
        c for name in names for c in table.columns if c.name == name and not c.title
    ]
    if column := chosen.get("currency"):
        found.insert(0 if column.title else len(found), column)
    return [
        in_header or next(filter(None, (c.texts[index] for c in found)), None)
        for index in range(len(table.places))
    ]


def _kind(row: Row, amount: Decimal, status: str | None, is_payoff: bool) -> str | None:
    """None for spending."""
    said = [row["payee"], row["memo"], row["category"]]
    if is_one_of("not_completed", status):
        return "not completed"
    is_paid_in = amount > 0 and any(mentions("card_paid", text) for text in said)
    if is_payoff or is_paid_in or is_one_of("card_issuer", row["payee"]):
        return "card payment"
    if amount < 0:
        return None
    return "refund" if any(mentions("refund", text) for text in said) else "money in"


def _table(base: Table, rows: dict[int, Row]) -> Table:
    fields = dict.fromkeys(f for row in rows.values() for f, v in row.items() if v)
    columns = []
    for field in fields:
        texts = [row.get(field) for row in rows.values()]
        values: Sequence[Value] = texts
        columns.append(Column(field, _TYPES.get(field, "text"), list(values), texts))
    return replace(base, columns=columns, places=[base.places[n] for n in rows])
