"""Numbers and amounts of money, with either decimal mark."""

import re
import unicodedata
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from typing import Literal

from uac_git.sources.tables.grid import Number

Mark = Literal[".", ","]

SIGNS = {
    "US$": "USD", "CA$": "CAD", "C$": "CAD", "AU$": "AUD", "A$": "AUD", "NZ$": "NZD",
    "HK$": "HKD", "S$": "SGD", "R$": "BRL", "$": "USD", "€": "EUR", "£": "GBP",
    "¥": "JPY", "₹": "INR", "₩": "KRW", "₽": "RUB", "₺": "TRY", "₪": "ILS",
    "zł": "PLN", "Kč": "CZK", "kr": "kr",
}  # fmt: skip
_CODES = """
    AED ARS AUD BRL CAD CHF CNY CZK DKK EUR GBP HKD HUF IDR ILS INR JPY KRW MXN MYR NGN
    NOK NZD PHP PLN RON RUB SAR SEK SGD THB TRY TWD UAH USD VND ZAR
"""
_CURRENCY = "|".join([*map(re.escape, SIGNS), *_CODES.split()])
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?(?P<before>{_CURRENCY})? ?(?P<inner>[-+(])?"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?)(?P<power>[eE][-+][0-9]{1,2})?"
    rf"(?P<minus>-)? ?(?P<after>{_CURRENCY})?(?P<close>\))?"
)
_PLAIN = str.maketrans("−–’", "--'")


def _digits(mark: str, group: str) -> re.Pattern[str]:
    # India groups by twos, up to the last three.
    grouped = (
        rf"[1-9]\d{{0,2}}([{group}' ]\d{{3}})+|[1-9]\d?({group}\d\d)+{group}\d{{3}}"
    )
    return re.compile(rf"(0|[1-9]\d*|{grouped})?({mark}\d+)?")


_DIGITS: dict[Mark, re.Pattern[str]] = {
    ".": _digits(r"\.", ","),
    ",": _digits(",", r"\."),
}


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
    sign = found["before"] or found["after"]
    readings: dict[Mark, Number] = {}
    for mark, pattern in _DIGITS.items():
        if pattern.fullmatch(digits):
            plain = re.sub(rf"[^0-9{mark}]", "", digits).replace(",", ".")
            value = Decimal("-" * negative + plain + (found["power"] or ""))
            if is_storable(value):
                readings[mark] = Number(value or abs(value), SIGNS.get(sign, sign))
    return Readings(readings) if readings else None


def is_storable(value: Decimal) -> bool:
    exponent = value.as_tuple().exponent
    return isinstance(exponent, int) and exponent >= -30 and value.adjusted() < 18
