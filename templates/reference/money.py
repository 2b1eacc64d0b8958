"""What the money rules share: which payments count, and how to speak of them."""

import re
from collections.abc import Callable, Iterable
from datetime import date
from decimal import Decimal

from domains.finance import Payment
from reference.phrasing import gap, on
from uac import days_between, earliest, latest, same_thing, whose

SYMBOLS = {"EUR": "€", "GBP": "£", "USD": "$"}
# What a record may hold in place of an ISO 4217 code.
CODES = {
    "$": "USD", "US$": "USD", "DOLLARS": "USD", "A$": "AUD", "AU$": "AUD", "C$": "CAD",
    "CA$": "CAD", "HK$": "HKD", "MX$": "MXN", "NT$": "TWD", "NZ$": "NZD", "R$": "BRL",
    "S$": "SGD", "€": "EUR", "EURO": "EUR", "EUROS": "EUR", "£": "GBP", "POUNDS": "GBP",
    "¥": "JPY", "₹": "INR",
}  # fmt: skip
# They sell much besides subscriptions, and lend their names to cards.
SHOPS = {"amazon", "apple", "costco", "google", "microsoft", "uber", "walmart"}
# These narrow nothing: "all my spending at Amazon" is "at Amazon".
GENERAL = r"""(?ix) \b (all | anything | everything | my | orders | overall | purchases
    | spend(ing)? | total) (\s+|$)"""
# How card statements shorten a merchant's name.
MERCHANTS = {
    "amzn": "Amazon", "amz": "Amazon", "apl": "Apple", "itunes": "Apple",
    "goog": "Google", "msft": "Microsoft", "sbux": "Starbucks", "tgt": "Target",
    "wholefds": "Whole Foods", "wm supercenter": "Walmart",
}  # fmt: skip
SHORT_NAMES = rf"(?i)\b({'|'.join(MERCHANTS)})\b"
# Each line is one kind of spending, as people and their banks call it.
CATEGORIES = """
    dining, dining out, eating out, restaurant, food drink, food dining, fast food,
        takeaway, takeout, gastronomie, restauration, restaurantes, ristoranti, horeca;
    groceries, grocery, supermarket, lebensmittel, alimentation, supermercado,
        supermercati, boodschappen;
    fuel, gas, petrol, gasoline, gas station, tanken, carburant, gasolina, carburante;
    transport, transportation, transit, verkehr, transporte, trasporti, vervoer;
    travel, airfare, lodging, reisen, voyages, viajes, viaggi, reizen;
    entertainment, unterhaltung, loisirs, ocio, intrattenimento;
    clothes, clothing, apparel, kleidung, vêtements, ropa, abbigliamento, kleding
"""
NO_FUEL = r"(?i)natural gas|gas\W+(and )?electric"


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
    return covered_by(scope)(payment)


def covered_by(scope: str) -> Callable[[Payment], bool]:
    """`covers` for many payments, reading the scope once."""
    narrow = re.sub(GENERAL, "", scope).strip()
    # "groceries at Tesco", or "checking at Chase"
    what, *place = re.split(r"(?i)(?:^| )at ", narrow, maxsplit=1)
    is_merchant = narrow.lower() in SHOPS or (place and not what)

    wanted = [narrow, *place][-1]
    kinds = [name for group in groups() if is_among(wanted, group) for name in group]

    def test(payment: Payment) -> bool:
        if not narrow or is_payee(wanted, payment.payee):
            return True
        if (own := payment.category) and (
            same_thing(wanted, own) or has_any(re.sub(NO_FUEL, "", own), kinds)
        ):
            return True
        account = None if is_merchant else payment.account
        return bool(account and same_thing(narrow, account))

    return test


def merchant(payee: str) -> str:
    """Amazon Mktp for AMZN Mktp."""
    return re.sub(SHORT_NAMES, lambda found: MERCHANTS[found[0].casefold()], payee)


def is_payee(name: str, payee: str) -> bool:
    """Also where a statement runs words together or apart: UBEREATS, WAL-MART."""
    if same_thing(name, payee) or same_thing(name, merchant(payee)):
        return True
    return has_any(payee, [name])


def words_of(text: str) -> list[str]:
    return re.findall(
        r"[^\W\d_]+|\d+", re.sub(r"(?i)['’]|\band\b", "", text).casefold()
    )


def joined(words: list[str]) -> str:
    return "".join(words).removesuffix("s")


def has_any(text: str, names: list[str]) -> bool:
    """Whether up to three of its words in a row spell one of the names."""
    words = words_of(text)
    runs = {
        joined(words[n : n + size]) for n in range(len(words)) for size in (1, 2, 3)
    }
    return any(joined(words_of(name)) in runs for name in names)


def is_among(text: str, names: list[str]) -> bool:
    return joined(words_of(text)) in [joined(words_of(name)) for name in names]


def groups() -> list[list[str]]:
    return [group.split(",") for group in CATEGORIES.split(";")]


def currency_code(currency: str | None) -> str:
    """HKD for hkd or HK$. Empty if none is given."""
    written = (currency or "").strip().upper()
    return CODES.get(written, written)


def comes_after(payment: Payment, day: date) -> str:
    """For a payment that can be after a day: comes 3 days later, may come later."""
    if earliest(payment.date) > latest(day):
        return f"comes {gap(day, payment.date)} later"
    return "may come later"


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
    number, code = number.removesuffix(".00"), currency_code(currency)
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
