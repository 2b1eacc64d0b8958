"""Dates, timestamps and times of day, with the day/month order of their column."""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from functools import lru_cache

from uac_git.model.errors import InputError
from uac_git.model.settings import DateOrder
from uac_git.model.times import Moment, parse_moment
from uac_git.sources.dates import AmbiguousDate

_CLOCK = (
    r"(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*(?:([ap])\.?m\.?)?"
    r"|(\d{1,2})\s*([ap])\.?m\.?"
)
_TIME = re.compile(_CLOCK, re.IGNORECASE)
_ZONE = r"\s*(?P<zone>Z|UTC|GMT|[-+]\d\d(?::?\d\d)?)?"
_REST = rf"\.?(?:(?:T|,?\s+)(?P<clock>{_CLOCK}){_ZONE})?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_REST}", re.IGNORECASE)
# Not 1.2.10, which is a version.
_YEAR_LAST = re.compile(
    rf"(?!\d\.\d\d?\.\d\d$)(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}|\d\d){_REST}",
    re.IGNORECASE,
)
_MONTH = (
    r"(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?"
    r"|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)\.?"
)
_DAY = r"\d\d?(st|nd|rd|th|\.)?"
_SPELLED = re.compile(
    rf"((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"
    rf"({_DAY}[- /]{_MONTH}|{_MONTH}[- /]{_DAY}),?[- /](\d{{4}}|\d\d)"
    rf"(,? (at )?({_CLOCK}){_ZONE})?",
    re.IGNORECASE,
)
_LAST_CENTURY_FROM = 50


def looks_like_a_date(text: str) -> bool:
    forms = (_YEAR_FIRST, _YEAR_LAST, _SPELLED)
    return len(text) < 60 and any(form.fullmatch(text) for form in forms)


def read_time(text: str) -> time | None:
    if not (found := _TIME.fullmatch(text)):
        return None
    hour, half = int(found[1] or found[5]), found[4] or found[6]
    if half and hour <= 12:
        hour = hour % 12 + 12 * (half.lower() == "p")
    try:
        return time(hour, int(found[2] or 0), int(found[3] or 0))
    except ValueError:
        return None


def settle_order(
    name: str, cells: Sequence[tuple[str, str]], given: DateOrder | None
) -> DateOrder:
    """From (place, text). What the column itself proves comes before `given`."""
    proofs: dict[DateOrder, str] = {}
    doubt = None
    for place, text in cells:
        if not _YEAR_LAST.fullmatch(text):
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


@lru_cache(1 << 16)
def read_date(text: str, order: DateOrder) -> Moment | None:
    """None if there is no such day."""
    try:
        if found := _YEAR_FIRST.fullmatch(text):
            year, month, day = map(int, found.group(1, 2, 3))
        elif found := _YEAR_LAST.fullmatch(text):
            day, month, year = map(int, found.group(1, 2, 3))
            if order == "mdy":
                day, month = month, day
            if len(found[3]) == 2:
                year += 1900 if year >= _LAST_CENTURY_FROM else 2000
        else:
            return parse_moment(text, "dmy")
        return _with_clock(date(year, month, day), found["clock"], found["zone"])
    except (ValueError, InputError):
        return None


def _with_clock(day: date, clock: str | None, zone: str | None) -> Moment | None:
    if not clock:
        return day
    if (moment := read_time(clock.strip())) is None:
        return None
    # Machines log in UTC wherever their owner is. Any other offset is the owner's.
    is_utc = zone and not re.search("[1-9]", zone)
    return datetime.combine(day, moment, UTC if is_utc else None)


def read_counted_date(digits: str) -> Moment | None:
    """20250304, a spreadsheet's 45720, or seconds or milliseconds since 1970."""
    if re.fullmatch(r"[2-5]\d{4}", digits):
        return date(1899, 12, 30) + timedelta(int(digits))
    if re.fullmatch(r"(19|20)\d{6}", digits):
        return read_date(f"{digits[:4]}-{digits[4:6]}-{digits[6:]}", "dmy")
    if re.fullmatch(r"1\d{9}(\d{3})?", digits):
        return datetime.fromtimestamp(int(digits[:10]), UTC)
    return None
