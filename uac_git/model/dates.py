"""Written dates and times: month names, short years, day/month order, timestamps."""

import re
import warnings
from calendar import monthrange
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from uac_git.model.errors import InputError
from uac_git.model.settings import DateOrder, Settings
from uac_git.model.text import one_line

Moment = date | datetime

MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_SHORT_MONTH = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_LAST_CENTURY_FROM = 50

# Patterns are compiled on first use, since most commands meet no date.
# "18:30:05.25", "6:30 p.m." or "6pm"
_CLOCK = (
    r"(?P<hour>\d\d?)(?=:|\s*[ap]\.?m)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,](?P<fraction>\d+))?)?)?"
    r"\s*(?:(?P<half>[ap])\.?m\.?)?"
)
_TIME = rf"(?P<time>{_CLOCK})\s*(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
# "2025/3/4 18:30Z" or "4. 3. 25"
_NUMERIC = (
    r"(?i)(?P<day>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.] ?\d\d?[-/.] ?(?:\d{4}|\d\d))"
    rf"\.?(?:(?:T|,?\s+){_TIME})?"
)
# "Tue, 4 March 2025 at 6pm" or "Mar-4-25"
_SPELLED = (
    r"(?i)((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"({_DAY}\.?[- /]{MONTH}\.?|{MONTH}\.?[- /]{_DAY}\.?),?[- /](\d{{4}}|\d\d)"
    rf"(,? (at )?{_TIME})?"
)

# For finding dates in lines. "4 Febuary 2025" is found too, to be reported as bad.
_ROUGH_MONTH = rf"(?:{_SHORT_MONTH})[a-z]{{0,6}}\.?"
_WEEKDAY = r"(?:(?:[a-z]{3,6}day|mon|tue|wed|thu|fri|sat|sun),? )?"
DATE = (
    rf"{_WEEKDAY}(?:\d{{1,4}}[-./]\d\d?[-./]\d{{1,4}}"
    rf"|{_DAY}[ -]{_ROUGH_MONTH},?[ -]\d{{2,4}}|{_ROUGH_MONTH} {_DAY},? \d{{4}})"
    r"(?:(?:T|,? (?:at )?)"
    r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?:\s?[ap]m)?(?:Z|[+-]\d\d:?\d\d)?)?"
)
# "Tuesday 4 March", and "March 2025" or "2025"
YEARLESS = rf"{_WEEKDAY}(?:{_DAY} {_ROUGH_MONTH}|{_ROUGH_MONTH} {_DAY})"
YEAR = rf"(?:{_ROUGH_MONTH} )?((?:19|20)\d\d)"
_ORDER_OPTION = "pass --date-order dmy or mdy, or "


class AmbiguousDate(InputError):
    """Only the person can settle it, so it stops the import."""


def month_number(name: str) -> int:
    return _SHORT_MONTH.split("|").index(name[:3].lower()) + 1


def full_year(year: int) -> int:
    """49 is 2049 and 50 is 1950, whenever it is read, so that an import repeats."""
    century = 1900 if year >= _LAST_CENTURY_FROM else 2000
    return year if year > 99 else century + year


def read_time(text: str) -> time | None:
    if not (found := re.fullmatch(f"(?i){_CLOCK}", text)):
        return None
    hour, minute, second = (int(found[n] or 0) for n in ("hour", "minute", "second"))
    if found["half"] and hour <= 12:
        hour = hour % 12 + (12 if found["half"].lower() == "p" else 0)
    microsecond = int((found["fraction"] or "").ljust(6, "0")[:6])
    with suppress(ValueError):
        return time(hour, minute, second, microsecond)
    return None


def looks_like_a_date(text: str) -> bool:
    """Not 1.2.10, which is a version."""
    if len(text) >= 60 or re.fullmatch(r"\d\.\d\d?\.\d\d", text):
        return False
    return any(re.fullmatch(form, text) for form in (_NUMERIC, _SPELLED))


def leading_date(text: str) -> str | None:
    """The date that it starts with, as "4 May 2025 as of 2 May 2025" does."""
    found = text[:1].isdigit() and re.match(rf"(?i)({DATE})(?![\w:./-])", text)
    return found[1] if found else None


@lru_cache(4096)
def read_date(text: str, order: DateOrder) -> Moment | None:
    """None if there is no such day with its numbers in that order."""
    with suppress(ValueError, OverflowError, Warning):
        if re.fullmatch(r"\d{9,13}(\.\d+)?", text):
            count = float(text)
            return datetime.fromtimestamp(count / 1000 if count > 1e11 else count, UTC)
        if found := re.fullmatch(_NUMERIC, text):
            return _numeric(found, order)
        with suppress(ValueError):
            return (date if len(text) <= 10 else datetime).fromisoformat(text)
        return _spelled(text, order == "dmy" and not re.match(r"\d{4}\D", text))
    return None


def _numeric(found: re.Match[str], order: DateOrder) -> Moment | None:
    first, second, third = re.findall(r"\d+", found["day"])
    if len(first) == 4:
        day = date(int(first), int(second), int(third))
    else:
        year = int(third) if len(third) == 4 else full_year(int(third))
        month, number = (second, first) if order == "dmy" else (first, second)
        day = date(year, int(month), int(number))
    if not found["time"]:
        return day
    if (clock := read_time(found["time"])) is None:
        return None
    zone = found["zone"] or ""
    return datetime.fromisoformat(f"{day}T{clock}{'Z' if zone.isalpha() else zone}")


def _spelled(text: str, day_first: bool) -> Moment | None:
    from dateutil import parser

    class Years(parser.parserinfo):
        # dateutil's own century moves with the present year.
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            return year if century_specified else full_year(year)

    with warnings.catch_warnings():
        # A zone such as "PST" that dateutil can't place leaves the wall-clock time.
        warnings.simplefilter("ignore", parser.UnknownTimezoneWarning)
        # dateutil fills gaps from its default, so two defaults reveal a partial date.
        first, second = (
            parser.parse(text, Years(), default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    if first != second:
        return None
    # dateutil accepts an offset of +25, which raises only when it is used.
    first.utcoffset()
    return first if re.search(r"(?i)\d:\d\d|\d\s*[ap]\.?m\b", text) else first.date()


def read_counted_date(digits: str) -> Moment | None:
    """20250304, a spreadsheet's 45720, or seconds or milliseconds since 1970."""
    if re.fullmatch(r"[2-5]\d{4}", digits):
        return date(1899, 12, 30) + timedelta(int(digits))
    is_date = re.fullmatch(r"(19|20)\d{6}|1\d{9}(\d{3})?", digits)
    return read_date(digits, "mdy") if is_date else None


def read_moment(value: object, order: DateOrder | None = None) -> Moment | None:
    """A day or an instant, as people and programs spell them. None if it is neither."""
    if isinstance(value, date):
        return value
    if len(text := str(value).strip()) > 100:
        return None
    moment = read_date(text, order or "dmy")
    if not (moment and order):
        other = read_date(text, "dmy" if order == "mdy" else "mdy")
        if moment and other and moment != other:
            raise AmbiguousDate(
                f"'{one_line(text, 60)}' can be day first or month first; "
                f"{_ORDER_OPTION}write it like 2025-03-04"
            )
        moment = moment or other
    return moment if moment and 1000 <= moment.year <= 9000 else None


def parse_moment(value: object, order: DateOrder | None = None) -> Moment:
    if moment := read_moment(value, order):
        return moment
    shown = one_line(str(value).strip(), 60)
    raise InputError(f"'{shown}' is not a date; write it like 2025-03-04")


def parse_day(value: object, settings: Settings) -> date:
    try:
        moment = parse_moment(value, settings.date_order)
    except AmbiguousDate as error:
        # Only the commands that read files have that option.
        raise AmbiguousDate(str(error).replace(_ORDER_OPTION, "")) from None
    return moment.date() if isinstance(moment, datetime) else moment


def parse_period(value: object, settings: Settings) -> tuple[date, date]:
    """The first and last day of "2025", "2025-03" or a day."""
    rough = re.fullmatch(r"([1-8]\d{3})(?:-(0[1-9]|1[0-2]))?", str(value).strip())
    if not rough:
        return (day := parse_day(value, settings)), day
    year, first, last = int(rough[1]), int(rough[2] or 1), int(rough[2] or 12)
    return date(year, first, 1), date(year, last, monthrange(year, last)[1])


def epoch_seconds(value: object) -> float:
    """For telling which of two machine-written times is newer. 0 if it is none."""
    when = read_moment(value, "dmy")
    return when.timestamp() if isinstance(when, datetime) else 0


def order_shown(first: int, second: int) -> DateOrder | None:
    """The order that a day and a month leave no doubt about, as 14/03 does."""
    is_clear = min(first, second) <= 12 < max(first, second) <= 31
    return ("dmy" if first > 12 else "mdy") if is_clear else None


def proven_order(dates: Iterable[object]) -> DateOrder | None:
    """The order that one file's dates show, unless they show both."""
    numeric = re.compile(r"(?<![\d./-])(\d\d?)[-./] ?(\d\d?)[-./] ?\d{2,4}\b")
    found = (numeric.search(value) for value in dates if isinstance(value, str))
    orders = {order_shown(int(one[1]), int(one[2])) for one in found if one} - {None}
    return orders.pop() if len(orders) == 1 else None


def column_order(
    name: str, cells: Sequence[tuple[str, str]], given: DateOrder | None
) -> DateOrder:
    """From (place, text). What the column itself proves comes before `given`."""
    proofs: dict[DateOrder, str] = {}
    doubt = None
    for place, text in cells:
        if not re.match(r"\d\d?[-/.] ?\d", text):
            continue
        day_first, month_first = read_date(text, "dmy"), read_date(text, "mdy")
        if bool(day_first) != bool(month_first):
            proofs.setdefault("dmy" if day_first else "mdy", f"'{text}' in {place}")
        elif day_first != month_first:
            doubt = doubt or f"'{text}' in {place}"
    if len(proofs) == 1:
        return next(iter(proofs))
    if given or not (proofs or doubt):
        return given or "dmy"
    if proofs:
        raise AmbiguousDate(
            f"column {name} has the day first ({proofs['dmy']}) and the month first"
            f" ({proofs['mdy']}); correct it, or pass --date-order dmy or mdy"
        )
    raise AmbiguousDate(
        f"in column {name}, {doubt} can be day first or month first;"
        " pass --date-order dmy or mdy"
    )
