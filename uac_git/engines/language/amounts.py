"""Find the sums of money in a text."""

import re
from decimal import Decimal
from typing import NamedTuple

_CURRENCIES = {
    name: code
    for code, names in {
        "USD": "$ usd dollars bucks",
        "GBP": "£ gbp pounds quid",
        "EUR": "€ eur euro euros",
        "INR": "₹ inr rs rs. rupees",
        "JPY": "¥ jpy yen",
        "CAD": "cad c$ ca$",
        "AUD": "aud a$ au$",
        "NZD": "nzd nz$",
        "SGD": "sgd s$",
        "NGN": "ngn ₦ naira",
        "ZAR": "zar rand",
        "CHF": "chf",
    }.items()
    for name in names.split()
}
_CURRENCY = "|".join(map(re.escape, sorted(_CURRENCIES, key=len, reverse=True)))
_AMOUNT = re.compile(
    rf"(?<![\w.,:/])(?:(?P<before>{_CURRENCY}) ?)?"
    r"(?P<number>[0-9]{1,9}(?:(?:,[0-9]{2,3}){0,2},[0-9]{3})?(?P<cents>\.[0-9]{1,2})?)"
    rf"(?P<scale>k| grand| lakh)?(?: ?(?P<after>{_CURRENCY}))?(?![\w%:]|[.,/][0-9])"
)
# A number with no currency is money only after one of these, and if it counts nothing.
_PRICED = re.compile(
    r"\b(?:pa(?:y|id|ying)|took|charged?|bill(?:ed)?|rent|spen[dt]|sen[dt]|sending|costs?|limit"
    r"|cap(?:ped|s)?|max|allows?|budget|transferr?\w*|put\w*|wir\w+|venmo\w*|zell\w+|dropped|lend\w*)\b[^,.0-9]{0,30}\Z"
)
_UNCOUNTED = re.compile(
    r" ?(?:[^\w -]|\Z)| (?:a|per|on|for|to|from|at|in|and|by|out|via|now|again|today"
    r"|yesterday|tomorrow|this|last|next|each|daily|monthly|limit|max|cap)\b"
)
_BANKING = re.compile(
    r"\b(?:card|statement|pending|charge|debit|paid|bank|account|limit)"
)
_NUMBERING = re.compile(r"(?:\b(?:ending|ends|in|at|the)|#) ?\Z")


class Amount(NamedTuple):
    start: int
    end: int
    value: str
    currency: str | None


def find_amounts(folded: str) -> list[Amount]:
    return [_amount(match) for match in _AMOUNT.finditer(folded) if _is_money(match)]


def _is_money(match: re.Match[str]) -> bool:
    if match["before"] or match["after"]:
        return True
    lead = match.string[max(0, match.start() - 45) : match.start()]
    if _NUMBERING.search(lead) and not re.search(r"\bcap|limit|budget", lead):
        return False
    if len(match["cents"] or "") == 3 and _BANKING.search(match.string):
        return True
    # No clock shows 54.99.
    if match["cents"] and int(match["cents"][1:]) >= 60:
        return True
    if (match["scale"] or "," in match[0]) and _BANKING.search(match.string):
        return True
    is_large = len(match["number"]) > 1 or match["scale"]
    is_alone = (
        match["cents"] or match["scale"] or _UNCOUNTED.match(match.string, match.end())
    )
    return bool(is_large and is_alone and _PRICED.search(lead))


def _amount(match: re.Match[str]) -> Amount:
    value = Decimal(match["number"].replace(",", ""))
    if match["scale"]:
        value = Decimal(int(value * (100_000 if match["scale"] == " lakh" else 1000)))
    currency = _CURRENCIES.get(match["after"] or match["before"])
    return Amount(*match.span(), str(value), currency)
