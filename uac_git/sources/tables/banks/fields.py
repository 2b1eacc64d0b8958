"""Which column of a statement is the date, the payee, the amount and so on."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from uac_git.drafting.fitting import WHO
from uac_git.drafting.table import Column, Table
from uac_git.model.money import CURRENCIES
from uac_git.sources.tables.banks.words import folded, headers, is_one_of
from uac_git.sources.tables.mapping import Chosen

# What --map can name for a statement, beside the fields of `payments`.
MORE_FIELDS = ("debit", "credit", "direction", "memo")
MONEY = ("amount", "debit", "credit")

_NUMBER = re.compile(r"-?\d+(\.\d+)?")


def numbers(column: Column) -> list[Decimal | None]:
    texts = map(str, column.values)
    return [Decimal(text) if _NUMBER.fullmatch(text) else None for text in texts]


def header_currency(column: Column) -> str | None:
    """As in "Amount (EUR)" or "Betrag €"."""
    words = re.findall(
        r"[A-Z]{3}\b|(?i:\b(?:euros?|eur|usd|gbp)\b)|[€£₹]", column.title
    )
    codes = (CURRENCIES.get(word) or CURRENCIES.get(word.lower()) for word in words)
    return next(filter(None, codes), None)


def _heading(column: Column) -> str:
    words = [word for word in folded(column.title).split() if word not in CURRENCIES]
    if header_currency(column):
        return re.sub(" (in|en|em|i|w)$", "", " ".join(words)) or "amount"
    return " ".join(words) or ("" if column.title else column.name.replace("_", " "))


def _holds(field: str, column: Column) -> bool:
    cells = [text for text in column.texts if text]
    if field == "date":
        return column.type == "date"
    if field in (*MONEY, "balance"):
        found = sum(number is not None for number in numbers(column))
        # A month may have no credit.
        is_unused = field in ("debit", "credit") and not cells
        return is_unused or (column.type != "date" and found * 2 >= len(cells) > 0)
    if field == "direction":
        return bool(cells) and all(
            is_one_of("in", cell) or is_one_of("out", cell) for cell in set(cells)
        )
    if field == "currency":
        return bool(cells) and all(len(cell) <= 4 for cell in cells)
    # Not account numbers.
    worded = sum(1 for cell in cells if re.search(r"[^\W\d]{3}|^\D+$", cell))
    return column.type in ("text", "list") and worded * 2 > len(cells)


def named(table: Table, field: str) -> Iterator[Column]:
    """Those whose header and cells both say so, the best first."""
    headings = [(_heading(column), column) for column in table.columns]
    for pattern in headers(field):
        yield from (c for h, c in headings if pattern.fullmatch(h) and _holds(field, c))


def find_fields(table: Table, given: Chosen) -> Chosen:
    """What the owner chose stands, and the rest is found."""
    chosen = dict(given)

    def find(field: str, candidates: Iterator[Column]) -> None:
        used = {column.name for column in chosen.values() if column}
        free = (column for column in candidates if column.name not in used)
        if field not in chosen and (column := next(free, None)):
            chosen[field] = column

    unnamed = [
        column for column in table.columns if re.match(r"column_\d", column.name)
    ]
    find("date", named(table, "date"))
    payees = sorted(named(table, "payee"), key=_is_the_holder)
    find("payee", iter(payees))
    if not given.get("amount"):
        find("debit", named(table, "debit"))
        find("credit", named(table, "credit"))
    if not (chosen.get("debit") and chosen.get("credit") or given.get("debit")):
        find("amount", named(table, "amount"))
    if len(unnamed) > 2:
        texts = [column for column in unnamed if _holds("payee", column)]
        find("payee", iter(sorted(texts, key=_variety, reverse=True)))
        if not any(map(chosen.get, MONEY)):
            find("amount", _only_amount(unnamed))
    if chosen.get("amount"):
        chosen = {f: c for f, c in chosen.items() if f in given or f not in MONEY[1:]}
        find("direction", named(table, "direction"))
        find("direction", (c for c in unnamed if _holds("direction", c)))
    for field in ("category", "currency", "account", "status"):
        find(field, named(table, field))
    find("memo", (column for column in payees if not _is_the_holder(column)))
    for field in ("due", WHO):
        find(field, (column for column in table.columns if column.name == field))
    return chosen


def _is_the_holder(column: Column) -> bool:
    """A bare "Name" that is the same on every row."""
    is_same = len(column.texts) > 2 and len(set(column.texts)) == 1
    return is_same and is_one_of("bare_name", column.title)


def _variety(column: Column) -> int:
    return sum(len(re.findall(r"[^\W\d]", text or "")) for text in set(column.texts))


def _only_amount(columns: list[Column]) -> Iterator[Column]:
    """The one column of sums that is not another's running balance."""
    sums = [(c, numbers(c)) for c in columns if c.type == "decimal"]
    amounts = [c for c, own in sums if not any(_runs_on(own, n) for _, n in sums)]
    return iter(amounts if len(amounts) == 1 else [])


def _runs_on(balance: list[Decimal | None], amounts: list[Decimal | None]) -> bool:
    steps = [abs((b or 0) - (a or 0)) for a, b in pairwise(balance)]
    sizes = [abs(amount or 0) for amount in amounts]
    return bool(steps) and steps in (sizes[1:], sizes[:-1])


def is_statement(table: Table) -> bool:
    """By its headers alone."""
    chosen = find_fields(table, {})
    has_money = chosen.get("amount") or chosen.get("debit")
    return bool(chosen.get("date") and chosen.get("payee") and has_money)
