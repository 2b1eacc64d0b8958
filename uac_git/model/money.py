"""Written sums and numbers: currency signs, codes and names, and separators."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal, get_args

Mark = Literal[".", ","]

# A sign comes before any that it contains, as US$ before S$ and $.
SIGNS = {
    "US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD",
    "HK$": "HKD", "S$": "SGD", "R$": "BRL", "MX$": "MXN", "$": "USD", "€": "EUR",
    "£": "GBP", "¥": "JPY", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS",
    "₦": "NGN", "zł": "PLN", "Kč": "CZK", "kr": "kr",
}  # fmt: skip
_CODES = """
    AED ARS AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN MYR NGN
    NOK NZD PHP PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR
"""
# Codes that are words or names too. A cell of "TOP 10" or "ALL 3" stays text.
WORD_CODES = ("ALL", "PHP", "RON", "RUB", "TOP", "TRY")
_NAMES = {
    "dollars": "USD", "bucks": "USD", "pounds": "GBP", "quid": "GBP", "euro": "EUR",
    "euros": "EUR", "rs": "INR", "rs.": "INR", "rupees": "INR", "yen": "JPY",
    "naira": "NGN", "rand": "ZAR",
}  # fmt: skip
# By spelling: in lower case, except for the codes that would then be words.
CURRENCIES = {sign.lower(): code for sign, code in SIGNS.items()} | _NAMES
CURRENCIES |= {code.lower(): code for code in _CODES.split() if code not in WORD_CODES}
CURRENCIES |= {code: code for code in WORD_CODES}
_VAGUE = ("$", "dollars", "bucks", *WORD_CODES)

_CURRENCY = "|".join([*map(re.escape, SIGNS), *_CODES.split()])
# "-£1.200,50", "(12.00 USD)", "3.20-" or "40.00 DR"
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[-+(])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?P<power>[eE][-+][0-9]{1,2})?"
    rf"(?P<minus>-)? ?(?P<after>{_CURRENCY})?(?P<close>\))?"
    r"(?: ?\(?(?P<side>(?i:DR|CR))\.?\)?)?"
)
_PLAIN = str.maketrans("−–’", "--'")
# "1,234,567", "1 234" or "12,34,567": India groups by twos, up to the last three.
_GROUPED = r"[1-9]\d{0,2}([,' ]\d{3})+|[1-9]\d?(,\d\d)+,\d{3}"
_DIGITS = re.compile(rf"(0|[1-9]\d*|{_GROUPED})?(\.\d+)?")
_SWAP_MARKS = str.maketrans(".,", ",.")


@dataclass(frozen=True)
class Number:
    value: Decimal
    currency: str | None = None
    # DR or CR, if a bank wrote that after it. DR makes it negative.
    side: str = ""


@dataclass(frozen=True)
class Readings:
    """What a cell is if the decimal mark is a point, and if it is a comma."""

    by_mark: dict[Mark, Number]

    @property
    def mark(self) -> Mark | None:
        """The only one that it can have."""
        return next(iter(self.by_mark)) if len(self.by_mark) == 1 else None

    @property
    def is_ambiguous(self) -> bool:
        return len(set(self.by_mark.values())) > 1


def currency_of(before: str | None, after: str | None) -> str | None:
    """From what stands around a number: "$5 CAD" and "C$5 dollars" are both CAD."""
    if before in WORD_CODES or (before in (None, "$") and after not in _VAGUE):
        before, after = after, before
    name = before or after or ""
    return CURRENCIES.get(name) or CURRENCIES.get(name.lower())


def to_decimal(digits: str, mark: Mark, power: str = "") -> Decimal:
    """Whatever else stands between the digits only groups them."""
    return Decimal(re.sub(rf"[^0-9{mark}]", "", digits).replace(",", ".") + power)


def looks_like_a_number(text: str) -> bool:
    return _match(text) is not None


def _match(text: str) -> re.Match[str] | None:
    if len(text) >= 50 or re.search("[²³¹]", text):
        return None
    return _AMOUNT.fullmatch(unicodedata.normalize("NFKC", text).translate(_PLAIN))


@lru_cache(1 << 16)
def read_number(text: str) -> Readings | None:
    """None also for what only looks like one: 007, +4930123456, or 19 digits."""
    if (found := _match(text)) is None:
        return None
    opens = bool(found["open"]) or found["inner"] == "("
    digits = found["digits"]
    is_phone = found["sign"] == "+" and len(digits) > 7 and not set(digits) & {".", ","}
    if opens != bool(found["close"]) or is_phone:
        return None
    negative = opens or "-" in (found["sign"], found["inner"], found["minus"])
    if side := (found["side"] or "").upper():
        negative = side == "DR"
    currency = currency_of(found["before"], found["after"])
    readings: dict[Mark, Number] = {}
    for mark in get_args(Mark):
        if _DIGITS.fullmatch(digits if mark == "." else digits.translate(_SWAP_MARKS)):
            value = to_decimal(digits, mark, found["power"] or "")
            if is_storable(value):
                signed = value.copy_negate() if negative and value else value
                readings[mark] = Number(signed, currency, side)
    return Readings(readings) if readings else None


def is_storable(value: Decimal) -> bool:
    exponent = value.as_tuple().exponent
    return isinstance(exponent, int) and exponent >= -30 and value.adjusted() < 18
