"""Which way each row's money went."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from decimal import Decimal

from uac_git.drafting.table import Column, Table
from uac_git.model.errors import InputError
from uac_git.model.money import read_number
from uac_git.sources.tables.banks.fields import named, numbers
from uac_git.sources.tables.banks.words import is_one_of, mentions
from uac_git.sources.tables.mapping import Chosen, label

NEGATIVE, POSITIVE = SIGNS = ("negative", "positive")
Amounts = list[Decimal | None]


class UnclearSign(InputError):
    """Only the person can settle it."""

    def __init__(self, question: str) -> None:
        super().__init__(
            f"it does not show whether {question}; pass --map spending=negative or"
            " spending=positive, for the sign that spending has, or --map"
            " direction=COLUMN if a column says it"
        )
        self.question = question


@dataclass(frozen=True)
class Flow:
    # Negative for money out, and None where the row does not say.
    amounts: Amounts
    # How that was told, for the report.
    reason: str
    # The sign that spending has, if that is what told it.
    sign: str | None = None


@dataclass(frozen=True)
class Known:
    """What is known of the sign that spending has in a layout."""

    # For this import, and for an earlier one.
    given: str | None = None
    remembered: str | None = None
    # What earlier files showed.
    seen: Collection[str] = ()


def find_flow(table: Table, chosen: Chosen, words: Sequence[str], known: Known) -> Flow:
    """`words` describe each row. Raises UnclearSign."""
    if not (column := chosen.get("amount")):
        debits, credits = (
            _sizes(chosen.get(f), len(words)) for f in ("debit", "credit")
        )
        both = zip(debits, credits, strict=True)
        net = [(c or Decimal()) - (d or 0) if d or c else None for d, c in both]
        return Flow(net, "Debits are spending")
    amounts = numbers(column)
    marks = [_mark(text) for text in column.texts]
    source: Column | None = column
    if not any(marks) and len({a < 0 for a in amounts if a}) == 1:
        source = chosen.get("direction")
        marks = list(source.texts) if source else marks
    if source and any(marks) and not known.given:
        directed = _directed(amounts, marks)
        return Flow(directed, f"Rows that {label(source)} marks as debits are spending")
    sign = known.given or _settled(table, chosen, amounts, words, known)
    signed = [a and (a if sign == NEGATIVE else -a) for a in amounts]
    return Flow(signed, f"{sign.capitalize()} amounts are spending", sign)


def _sizes(column: Column | None, rows: int) -> Amounts:
    """Banks write debits with either sign. The rarer one then reverses a debit."""
    amounts: Amounts = numbers(column) if column else [None] * rows
    signs = Counter(amount < 0 for amount in amounts if amount)
    return [a and -a for a in amounts] if signs[True] > signs[False] else amounts


def _mark(text: str | None) -> str | None:
    readings = read_number(text) if text and text[-1] not in "0123456789" else None
    return next(iter(readings.by_mark.values())).side if readings else None


def _directed(amounts: Amounts, marks: Sequence[str | None]) -> Amounts:
    ways = {m: is_one_of("in", m) - is_one_of("out", m) for m in set(marks) if m}
    # Where only one side is marked, a row with no mark is the other.
    sides = set(ways.values())
    unmarked = -sides.pop() if len(sides) == 1 else 0
    return [
        abs(amount) * way if amount and (way := ways.get(m or "", unmarked)) else None
        for amount, m in zip(amounts, marks, strict=True)
    ]


def shown_sign(chosen: Chosen, amounts: Amounts, words: Sequence[str]) -> str | None:
    """By rows that are plainly spending or plainly not. "" if they disagree."""
    direction = chosen.get("direction")
    votes: Counter[str] = Counter()
    for index, (amount, text) in enumerate(zip(amounts, words, strict=True)):
        mark = direction.texts[index] if direction else None
        cues = ("income", "refund", "card_paid")
        is_in = is_one_of("in", mark) or any(mentions(cue, text) for cue in cues)
        if amount and (is_in or is_one_of("out", mark) or mentions("spending", text)):
            votes[NEGATIVE if (amount < 0) != is_in else POSITIVE] += 1
    signs = Counter(amount < 0 for amount in amounts if amount)
    # Only cards write spending as positive, and few of their rows are credits.
    if signs[True] >= 2 * signs[False] and signs[True]:
        votes[NEGATIVE] += signs[True] - signs[False]
    if not votes:
        return None
    sign, most = votes.most_common(1)[0]
    return sign if most >= 2 * (votes.total() - most) else ""


def _settled(
    table: Table, chosen: Chosen, amounts: Amounts, words: Sequence[str], known: Known
) -> str:
    shown = shown_sign(chosen, amounts, words)
    if not any(amount and amount < 0 for amount in amounts):
        shown = _with_no_signs(table, words, known, shown)
    if known.remembered and shown in (known.remembered, None, ""):
        return known.remembered
    if shown and not known.remembered:
        return shown
    if shown is None and len(set(known.seen)) == 1:
        return next(iter(known.seen))
    column = chosen["amount"]
    assert column
    first = next((n for n, amount in enumerate(amounts) if amount), 0)
    raise UnclearSign(
        f"'{column.texts[first]}' in {table.places[first]} is money out or money in"
    )


def _with_no_signs(
    table: Table, words: Sequence[str], known: Known, shown: str | None
) -> str | None:
    """Such a file lists spending alone, unless something says otherwise."""
    if shown == NEGATIVE and NEGATIVE in (known.remembered, *known.seen):
        # A download that happens to hold only money in.
        return NEGATIVE
    has_balance = any(named(table, "balance")) and shown != POSITIVE
    if has_balance or any(mentions("income", text) for text in words):
        return None
    return POSITIVE if NEGATIVE not in known.seen or shown == POSITIVE else ""
