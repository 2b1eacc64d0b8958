"""What the money rules share: which payments count, and how to speak of them."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal

from domains.finance import Payment
from reference.phrasing import on
from uac import days_between, latest, same_thing, whose

SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$"}


def recent(payments: Iterable[Payment], today: date, days: int = 60) -> list[Payment]:
    """Those that stand, and are still to come or fresh enough to act on."""
    return [
        payment
        for payment in payments
        if payment.status in ("paid", "planned")
        and days_between(latest(payment.date), today) <= days
    ]


def covers(scope: str, payment: Payment) -> bool:
    """Whether a scope names a payment's account, payee or category, or everything."""
    names = [payment.account, payment.payee, payment.category]
    return scope.lower() == "everything" or any(
        same_thing(scope, name) for name in names if name
    )


def is_meant(said: str, name: str, rivals: Iterable[str]) -> bool:
    """Whether `said` means `name` and none of its rivals: Chase may be two accounts."""
    if said.casefold() == name.casefold():
        return True
    return same_thing(said, name) and not any(
        said.casefold() == rival.casefold()
        or (same_thing(said, rival) and not same_thing(name, rival))
        for rival in rivals
    )


def money(amount: Decimal, currency: str | None) -> str:
    """$2,750, £54.99, 80 CHF."""
    cents = f"{amount:,.2f}"
    number = cents if Decimal(cents.replace(",", "")) == amount else f"{amount:,f}"
    number, code = number.removesuffix(".00"), (currency or "").upper()
    return SYMBOLS[code] + number if code in SYMBOLS else f"{number} {code}".strip()


def describe(payment: Payment) -> str:
    """Your planned payment of $80 for Ironleaf from Chase checking on 4 May 2026."""
    planned = "planned " if payment.status == "planned" else ""
    amount = f" of {money(payment.amount, payment.currency)}" if payment.amount else ""
    account = f" from {payment.account}" if payment.account else ""
    return (
        f"{whose(payment)} {planned}payment{amount} for {payment.payee}{account} "
        f"{on(payment.date)}"
    )
