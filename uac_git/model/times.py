"""When something was said, and what day it is."""

import math
import os
import re
import warnings
from calendar import monthrange
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

from uac_git.model.errors import InputError
from uac_git.model.settings import DateOrder, Settings
from uac_git.model.text import one_line

Moment = date | datetime

_EPOCH = re.compile(r"\d{9,13}(\.\d+)?")
_YEAR_FIRST = re.compile(r"\s*\d{4}\D")
_CLOCK = re.compile(r"\d:\d\d|\d\s*[ap]\.?m\b", re.IGNORECASE)


def parse_moment(value: object, order: DateOrder | None = None) -> Moment:
    """A day or an instant, as people and programs spell them."""
    if isinstance(value, date):
        return value
    text = str(value).strip()
    try:
        moment = _parse(text, order)
        if not 1000 <= moment.year <= 9000:
            raise ValueError(text)
    except (ValueError, OverflowError, Warning):
        raise InputError(
            f"'{one_line(text, 60)}' is not a date; write it like 2025-03-04"
        ) from None
    return moment


def _parse(text: str, order: DateOrder | None) -> Moment:
    if _EPOCH.fullmatch(text):
        seconds = float(text)
        return datetime.fromtimestamp(
            seconds / 1000 if seconds > 1e11 else seconds, UTC
        )
    try:
        return (date if len(text) <= 10 else datetime).fromisoformat(text)
    except ValueError:
        pass
    if _YEAR_FIRST.match(text):
        return _spelled(text, day_first=False)
    if order:
        return _spelled(text, day_first=order == "dmy")
    moment = _spelled(text, day_first=True)
    if moment != _spelled(text, day_first=False):
        raise InputError(
            f"'{one_line(text, 60)}' can be day first or month first; "
            "pass --date-order dmy or mdy, or write it like 2025-03-04"
        )
    return moment


def _spelled(text: str, day_first: bool) -> Moment:
    from dateutil import parser

    if len(text) > 100:
        raise ValueError(text)
    with warnings.catch_warnings():
        # A zone such as "PST" that dateutil can't place leaves the wall-clock time.
        warnings.simplefilter("ignore", parser.UnknownTimezoneWarning)
        # dateutil fills gaps from its default, so two defaults reveal a partial date.
        first, second = (
            parser.parse(text, default=default, dayfirst=day_first)
            for default in (datetime(2000, 1, 1), datetime(2004, 3, 3))
        )
    if first != second:
        raise ValueError(text)
    return first if _CLOCK.search(text) else first.date()


def parse_day(value: object, settings: Settings) -> date:
    moment = parse_moment(value, settings.date_order)
    return moment.date() if isinstance(moment, datetime) else moment


def parse_period(value: object, settings: Settings) -> tuple[date, date]:
    """The first and last day of "2025", "2025-03" or a day."""
    if not (
        rough := re.fullmatch(r"([1-8]\d{3})(?:-(0[1-9]|1[0-2]))?", str(value).strip())
    ):
        return (day := parse_day(value, settings)), day
    year, last = int(rough[1]), int(rough[2] or 12)
    return date(year, int(rough[2] or 1), 1), date(
        year, last, monthrange(year, last)[1]
    )


def stamp(moment: Moment, settings: Settings) -> str:
    """`said` as stored. Its first ten characters are the speaker's own day."""
    if not isinstance(moment, datetime):
        return moment.isoformat()
    zone = ZoneInfo(settings.timezone)
    if moment.utcoffset() is None:
        moment = moment.replace(tzinfo=zone)
    elif not moment.utcoffset():
        # Machines log in UTC wherever the speaker is. Any other offset is theirs.
        moment = moment.astimezone(zone)
    return moment.isoformat()


def instant(said: str | None) -> tuple[str, float]:
    """For sorting: the speaker's own day, then the time. What is missing is first."""
    if said is None:
        return "", -math.inf
    moment = datetime.fromisoformat(said)
    return said[:10], moment.timestamp() if moment.tzinfo else -math.inf


def now(settings: Settings) -> datetime:
    """The owner's time, on the day in UAC_GIT_TODAY if that is set."""
    real = datetime.now(ZoneInfo(settings.timezone))
    if not (pinned := os.environ.get("UAC_GIT_TODAY")):
        return real
    try:
        return real + timedelta((parse_day(pinned, settings) - real.date()).days)
    except InputError as error:
        raise InputError(f"UAC_GIT_TODAY: {error}") from None
