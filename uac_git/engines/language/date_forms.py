"""The ways to say a date in English, each a pattern and a function that reads it."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from uac_git.engines.language.periods import (
    LENGTH,
    Length,
    Period,
    add_days,
    month_from,
)
from uac_git.engines.language.tense import Tense
from uac_git.engines.language.words import GRAMMAR, word_before
from uac_git.model.dates import MONTH, full_year, month_number, order_shown
from uac_git.model.settings import DateOrder

_WEEKDAYS = GRAMMAR.in_order("weekdays")
_BEFORE_SHORT = frozenset({"on", "until", "till", "til", "by", "from", "starting"})
_STEPS = {"last": -1, "past": -1, "this": 0, "coming": 1, "next": 1}
_NAMED_DAYS = {
    "the day before yesterday": -2,
    "day before yesterday": -2,
    "yesterday": -1,
    "last night": -1,
    "today": 0,
    "tonight": 0,
    "this morning": 0,
    "this afternoon": 0,
    "this evening": 0,
    "tonite": 0,
    **dict.fromkeys(["tomorrow", "tmrw", "tmr", "tmw", "tomoz", "tommorow"], 1),
    "day after tomorrow": 2,
    "the day after tomorrow": 2,
}

_MONTH = rf"(?P<month>{MONTH})\b"
_DAY = r"(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)?\b(?![:%/]|[.,][0-9]| ?[ap]m\b| ?mg\b)"
_YEAR = r"(?P<year>(?:19|20)[0-9]{2})\b"
# The year of "14 Feb '60" and "born 14 Feb 60.", but not of "on 14 Feb 60 people came".
_SHORT_YEAR = r"'?(?P<year>(?<=')[0-9]{2}|[0-9]{2}(?=[,.;!?)]+ |[,.;!?) ]*$))"
_OF_YEAR = rf"(?:,? (?:of )?(?:{_YEAR}|(?P<years>last|this|next) year))?"
_STEP = r"(?:this (?=past|coming))?(?P<step>last|past|this|coming|next)"
_WEEKDAY = rf"(?P<weekday>{'|'.join(_WEEKDAYS)})"
_SHORT_WEEKDAY = r"(?:mon|tues?|weds?|thu|thurs?|fri|sat|sun)"
_ON_WEEKDAY = rf"(?:(?:[a-z]{{3,6}}day|{_SHORT_WEEKDAY}),? )?"
_ORDERED = "|".join(GRAMMAR.in_order("ordered"))
_SLASHED = r"(?P<one>[0-9]{1,2})/(?P<two>[0-9]{1,2})"

_HAS_YEAR = "(?:19|20)[0-9]{2}"
_HAS_SLASH = "/[0-9]"
_HAS_MONTH = rf"\b{MONTH}\b"
_HAS_SHORT_WEEKDAY = rf"\b{_SHORT_WEEKDAY}\b"
_HAS_ORDINAL = "[0-9](?:st|nd|rd|th)"
_HAS_TIME_WORD = "|".join(
    ["day|night|week|month|year|spring|summer|fall|autumn", *_NAMED_DAYS]
)


class Viewpoint(NamedTuple):
    """Where a date is seen from."""

    today: date | None
    tense: Tense
    order: DateOrder | None


class Form(NamedTuple):
    # A pattern that is in every text that has the form.
    hint: str
    # Compiled on first use, since most commands meet no date.
    pattern: str
    # None when the date cannot be known. May raise ValueError, as for February 30.
    read: Callable[[re.Match[str], Viewpoint], Period | None]
    # The words that it must follow, if it is no date without them.
    after: frozenset[str] | None = None


def _choose(periods: Iterable[Period], today: date, tense: Tense) -> Period | None:
    if tense == "past":
        return max((p for p in periods if p.first <= today), default=None)
    return min((p for p in periods if p.last >= today), default=None)


def _calendar(match: re.Match[str], view: Viewpoint) -> Period | None:
    parts = match.groupdict()
    month = month_number(parts["month"])
    day = int(parts["day"]) if parts.get("day") else None
    if parts["year"]:
        return Period.of(full_year(int(parts["year"])), month, day)
    if view.today and parts["years"]:
        return Period.of(view.today.year + _STEPS[parts["years"]], month, day)
    step = _STEPS.get(parts.get("step") or "", 0)
    if view.today and step:
        # "Last May" and "next May", said in May, are not this one.
        beside = month_from(view.today, step)
        edge = beside.last if step < 0 else beside.first
        view = Viewpoint(edge, "past" if step < 0 else "future", None)
    return _yearless(month, day, view)


def _yearless(month: int, day: int | None, view: Viewpoint) -> Period | None:
    if not view.today:
        return None
    periods = []
    for year in range(view.today.year - 1, view.today.year + 2):
        with suppress(ValueError):
            periods.append(Period.of(year, month, day))
    # With no verb to go by, a date of the last few weeks is not next year's.
    today = add_days(view.today, -21 if view.tense == "present" else 0)
    return _choose(periods, today, view.tense)


def _iso(match: re.Match[str], view: Viewpoint) -> Period | None:
    return Period.parse(match[0].replace("/", "-"))


def _numeric(match: re.Match[str], view: Viewpoint) -> Period | None:
    month, day = int(match["one"]), int(match["two"])
    order = order_shown(month, day) or view.order
    if order is None and day != month:
        return None
    if order == "dmy":
        month, day = day, month
    if year := match.groupdict().get("year"):
        return Period.of(full_year(int(year)), month, day)
    return _yearless(month, day, view)


def _numeric_month(match: re.Match[str], view: Viewpoint) -> Period:
    return Period.of(int(match["year"]), int(match["month"]))


def _named_day(match: re.Match[str], view: Viewpoint) -> Period | None:
    if view.today is None:
        return None
    return Period.around(add_days(view.today, _NAMED_DAYS[match[0]]))


def _weekday(match: re.Match[str], view: Viewpoint) -> Period | None:
    if not view.today or _is_not_from_today(match):
        return None
    parts = match.groupdict()
    ahead = [day[:3] for day in _WEEKDAYS].index(parts["weekday"][:3])
    ahead -= view.today.weekday()
    step = _STEPS.get(parts.get("step") or "", 0)
    if parts.get("count"):
        ahead = ahead % 7 + Length.read(match).days
    elif parts.get("weeks"):
        ahead += 7 * _STEPS[match["weeks"]]
    elif step < 0 or (step == 0 and view.tense == "past"):
        ahead = -(-ahead % 7) or 7 * step
    else:
        ahead = ahead % 7 or 7 * step
    return Period.around(add_days(view.today, ahead))


def _day_of_month(match: re.Match[str], view: Viewpoint) -> Period | None:
    if not view.today:
        return None
    days = []
    for months in (-1, 0, 1):
        with suppress(ValueError):
            first = month_from(view.today, months).first
            days.append(Period.around(first.replace(day=int(match["day"]))))
    return _choose(days, view.today, view.tense)


def _stepped(match: re.Match[str], view: Viewpoint) -> Period | None:
    if not view.today or _is_not_from_today(match):
        return None
    step, unit = _STEPS.get(match["step"], 0), match["unit"]
    if unit == "year":
        return Period.of(view.today.year + step)
    if unit == "month":
        return month_from(view.today, step)
    weekday = view.today.weekday()
    if unit == "week":
        return Period.around(add_days(view.today, 7 * step - weekday), after=6)
    if weekday < 5 and step == 0 and view.tense == "past":
        step = -1
    elif weekday < 5 and match["step"] == "coming":
        step = 0
    return Period.around(add_days(view.today, 7 * step - weekday + 5), after=1)


def _season(match: re.Match[str], view: Viewpoint) -> Period | None:
    """Only its year, since the months depend on the hemisphere."""
    if not view.today or _is_not_from_today(match):
        return None
    peak = {"spring": 4, "summer": 7, "fall": 10, "autumn": 10}[match["season"]]
    step, month = _STEPS[match["step"]], view.today.month
    is_this_year = month > peak + 1 if step < 0 else month < peak - 1
    return Period.of(view.today.year + (0 if is_this_year else step))


def _counted(match: re.Match[str], view: Viewpoint) -> Period | None:
    sign = -1 if match["way"] in (" ago", " back") else 1
    # "I read it in two days" is how long it took.
    is_ahead = match["way"] or (match["lead"] and view.tense != "past")
    if not view.today or not (sign < 0 or is_ahead):
        return None
    length = Length.read(match)
    if length.unit in ("year", "month"):
        months = sign * length.number * (12 if length.unit == "year" else 1)
        month = month_from(view.today, months)
        if length.unit == "month" and not length.vague:
            return month
        is_known = length.unit == "month" or not length.vague
        return Period.of(month.first.year) if is_known else None
    slack = length.days // length.number if length.vague else 0
    if length.unit in ("week", "fortnight") and "today" not in match[0]:
        slack = slack or 3
    return Period.around(add_days(view.today, sign * length.days), slack, slack)


def _is_not_from_today(match: re.Match[str]) -> bool:
    return word_before(match.string, match.start()) in GRAMMAR["before_other_time"]


def forms_for(folded: str) -> Iterator[Form]:
    """Those that can be in it. One search for a hint spares several for a form."""
    hinted = {hint.pattern for hint in _HINTS if hint.search(folded)}
    return (form for form in (_FORMS if hinted else ()) if form.hint in hinted)


def _whole(pattern: str) -> str:
    return rf"\b(?<![$£€#/]){pattern}\b"


# Where two overlap, the one that starts first wins, and then the longer.
_FORMS = (
    Form(_HAS_YEAR, _whole(rf"{_YEAR}[-/][01][0-9][-/][0-3][0-9]"), _iso),
    Form(
        _HAS_YEAR,
        _whole(rf"(?P<one>[0-9]{{1,2}})[/.-](?P<two>[0-9]{{1,2}})[/.-]{_YEAR}"),
        _numeric,
    ),
    Form(_HAS_SLASH, _whole(rf"{_SLASHED}/(?P<year>[0-9]{{2}})"), _numeric),
    Form(
        _HAS_SLASH,
        _whole(rf"{_SLASHED}(?![/0-9]| of)"),
        _numeric,
        GRAMMAR["before_numeric"],
    ),
    # Fractions and scores seldom come with a time or a weekday, in a range or as 12/21.
    Form(
        _HAS_SLASH,
        _whole(rf"{_SLASHED}(?=,? (?:at |@ ?)?[0-9]+(?::| ?[ap]m| ?-))"),
        _numeric,
    ),
    Form(_HAS_SLASH, _whole(rf"(?=[a-z]){_ON_WEEKDAY}{_SLASHED}(?!/)"), _numeric),
    Form(
        _HAS_SLASH,
        _whole(rf"{_SLASHED}(?= ?(?:-|to|thru|through) ?[0-9]{{1,2}}/)"),
        _numeric,
    ),
    Form(
        _HAS_SLASH, _whole(rf"(?:(?<=[0-9]-)|(?<=[0-9] - )){_SLASHED}(?!/)"), _numeric
    ),
    Form(
        _HAS_SLASH,
        _whole(r"(?P<one>1[0-2]|0?[1-9])/(?P<two>1[3-9]|[23][0-9])(?!/| in| ?mg)"),
        _numeric,
    ),
    Form(_HAS_SLASH, _whole(rf"(?P<month>[01]?[0-9])/{_YEAR}"), _numeric_month),
    Form(
        _HAS_MONTH,
        _whole(rf"{_ON_WEEKDAY}{_MONTH}\.? (?:the )?{_DAY}{_OF_YEAR}"),
        _calendar,
    ),
    Form(
        _HAS_MONTH,
        _whole(rf"{_ON_WEEKDAY}(?:the )?{_DAY} (?:of )?{_MONTH}{_OF_YEAR}"),
        _calendar,
    ),
    Form(
        _HAS_MONTH,
        _whole(rf"{_ON_WEEKDAY}{_DAY}[ -]{_MONTH}[ -]{_SHORT_YEAR}"),
        _calendar,
    ),
    Form(
        _HAS_MONTH,
        _whole(rf"{_ON_WEEKDAY}{_MONTH} {_DAY},? (?='){_SHORT_YEAR}"),
        _calendar,
    ),
    Form(_HAS_MONTH, _whole(rf"(?:{_STEP} )?{_MONTH}(?!'s){_OF_YEAR}"), _calendar),
    Form(
        _HAS_YEAR,
        _whole(rf"{_YEAR}(?![-/.,][0-9]| ?(?:mg|dollars|euros|words|steps|miles))"),
        _iso,
        GRAMMAR["before_year"],
    ),
    Form(_HAS_TIME_WORD, _whole(rf"(?:{'|'.join(_NAMED_DAYS)})(?!'s)"), _named_day),
    Form(
        _HAS_TIME_WORD,
        _whole(rf"(?:{_STEP} )?{_WEEKDAY}(?: (?P<weeks>last|next) week)?"),
        _weekday,
    ),
    Form(
        _HAS_SHORT_WEEKDAY, _whole(rf"{_STEP} (?P<weekday>{_SHORT_WEEKDAY})"), _weekday
    ),
    Form(
        _HAS_SHORT_WEEKDAY,
        _whole(rf"(?P<weekday>{_SHORT_WEEKDAY})(?<!sun)"),
        _weekday,
        _BEFORE_SHORT,
    ),
    Form(
        _HAS_TIME_WORD,
        _whole(rf"{LENGTH} (?:from|(?<=a week )on) (?:this )?{_WEEKDAY}"),
        _weekday,
    ),
    Form(
        _HAS_ORDINAL,
        _whole(
            rf"(?<!in ){_ON_WEEKDAY}the (?P<day>[0-3]?[0-9])(?:st|nd|rd|th)"
            rf"(?= ?(?:[^\w ]|$)| (?:{'|'.join(GRAMMAR.in_order('after_day'))})\b)"
        ),
        _day_of_month,
    ),
    Form(
        _HAS_ORDINAL,
        _whole(rf"(?:the )?(?P<day>[0-3]?[0-9])(?:st|nd|rd|th)(?! (?:{_ORDERED})\b)"),
        _day_of_month,
        GRAMMAR["before_day"],
    ),
    Form(
        _HAS_TIME_WORD,
        _whole(r"(?<=end of )(?P<step>the )?(?P<unit>month|year)"),
        _stepped,
    ),
    Form(
        _HAS_TIME_WORD, _whole(rf"{_STEP} (?P<unit>weekend|week|month|year)"), _stepped
    ),
    Form(
        _HAS_TIME_WORD,
        _whole(rf"{_STEP} (?P<season>spring|summer|fall|autumn)"),
        _season,
    ),
    Form(
        _HAS_TIME_WORD,
        _whole(
            rf"(?P<lead>in )?(?:about )?{LENGTH}"
            r"(?P<way> ago| back| from now| from today)?(?(way)|(?(lead)|(?!)))"
        ),
        _counted,
    ),
)
_HINTS = {re.compile(form.hint) for form in _FORMS}
