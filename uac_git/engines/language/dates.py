"""Find the dates in a text, and resolve them against the day it was said."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from uac_git.engines.language.date_forms import Form, Viewpoint, forms_for
from uac_git.engines.language.periods import Period
from uac_git.engines.language.tense import Tense, tense_at
from uac_git.engines.language.words import GRAMMAR, fold, word_before
from uac_git.model.dates import order_shown
from uac_git.model.settings import DateOrder

_THROUGH = r"(?: ?[-—] ?| (?:to|until|till?|through|thru) )"
_JOINER = re.compile(_THROUGH)
# The ends of "March 3-17" and "3-17 March" that have no month of their own.
_LAST_DAY = re.compile(
    rf"{_THROUGH}(?:the )?([0-3]?[0-9])(?:st|nd|rd|th)?\b(?![:/]| ?[ap]m\b)"
    r"(?:,? ((?:19|20)[0-9]{2})\b)?"
)
_FIRST_DAY = re.compile(rf"\b([0-3]?[0-9])(?:st|nd|rd|th)?{_THROUGH}\Z")
_YEAR = re.compile(r"[0-9]{4}")


class DateSpan(NamedTuple):
    """A date, or with `until` a range. `when` is None if it cannot be known."""

    start: int
    end: int
    when: Period | None
    until: Period | None = None


class _Phrase(NamedTuple):
    match: re.Match[str]
    form: Form

    def read(self, view: Viewpoint) -> Period | None:
        try:
            return self.form.read(self.match, view)
        except ValueError:
            return None


def find_dates(
    text: str, said: date | None, order: DateOrder | None, tense: Tense | None = None
) -> list[DateSpan]:
    """Without a tense, each date takes that of the verb nearest to it."""
    folded, phrases = fold(text), _phrases(text)[::-1]
    order = order or _order_shown(phrases)
    spans: list[DateSpan] = []
    while phrases:
        phrase = phrases.pop()
        if spans and phrase.match.start() < spans[-1].end:
            continue
        view = Viewpoint(said, tense or tense_at(folded, phrase.match.start()), order)
        if phrases and _are_joined(phrase.match, phrases[-1].match):
            spans.append(_range(phrase, phrases.pop(), view))
        else:
            spans.append(_single(phrase, view, spans[-1].end if spans else 0))
    return spans


def annotate_dates(
    text: str, said: date | None, date_order: DateOrder | None = None
) -> str:
    """Add what each relative date means: "I went there yesterday [2023-05-07]"."""
    if said is None:
        return text
    pieces = []
    done = 0
    for start, end, when, until in find_dates(text, said, date_order):
        if not when or _YEAR.search(text, start, end) or text.startswith(" [", end):
            continue
        meaning = f"{when.iso} to {until.iso}" if until else str(when)
        pieces.append(f"{text[done:end]} [{meaning}]")
        done = end
    return "".join(pieces) + text[done:]


def _order_shown(phrases: list[_Phrase]) -> DateOrder | None:
    """In "3/5 to 3/21", the second date tells how to read the first."""
    pairs = (m.group("one", "two") for m, _ in phrases if "one" in m.groupdict())
    return next(filter(None, (order_shown(*map(int, pair)) for pair in pairs)), None)


# The same text is read in each tense.
@lru_cache(maxsize=64)
def _phrases(text: str) -> list[_Phrase]:
    folded = fold(text)
    forms = forms_for(folded)
    found = [_Phrase(m, f) for f in forms for m in re.finditer(f.pattern, folded)]
    phrases: list[_Phrase] = []
    for phrase in sorted(found, key=lambda p: (p.match.start(), -p.match.end())):
        is_clear = not phrases or phrase.match.start() >= phrases[-1].match.end()
        if is_clear and _is_date(phrase, text):
            phrases.append(phrase)
    return phrases


def _is_date(phrase: _Phrase, text: str) -> bool:
    match = phrase.match
    before = word_before(match.string, match.start())
    month = match.groupdict().get("month")
    if month == "may" and not match["year"] and text[match.start("month")] != "M":
        is_dated = match.groupdict().get("day") and before not in ("i", "we", "it")
        return bool(is_dated) or before in GRAMMAR["before_may"]
    if month != match[0]:
        return phrase.form.after is None or before in phrase.form.after
    # "I spoke to April", "a gift for Jan"
    if month in ("april", "june", "jan", "mar") and before in ("and", "is"):
        return False
    return before.removesuffix(f"-{month}") in GRAMMAR["before_month"]


def _are_joined(one: re.Match[str], other: re.Match[str]) -> bool:
    folded = one.string
    if word_before(folded, one.start()) == "between":
        return folded[one.end() : other.start()] == " and "
    return bool(_JOINER.fullmatch(folded, one.end(), other.start()))


def _range(first: _Phrase, last: _Phrase, view: Viewpoint) -> DateSpan:
    """One end is read from the day it was said, and the other from that end."""
    when, until = first.read(view), last.read(view)
    starts_known = view.tense == "past" and not _YEAR.search(last.match[0])
    ends_with_month = last.match.groupdict().get("month")
    if starts_known or not ends_with_month or _YEAR.search(first.match[0]):
        if when and _recurs(last):
            until = last.read(Viewpoint(when.first, "future", view.order))
    elif until and _recurs(first):
        when = first.read(Viewpoint(until.last, "past", view.order))
    if not (when and until and when.first <= until.last):
        until = None
    return DateSpan(first.match.start(), last.match.end(), when, until)


def _recurs(phrase: _Phrase) -> bool:
    """Is it like "Friday" or "March 3", rather than "next Friday" or "tomorrow"?"""
    parts = {name for name, value in phrase.match.groupdict().items() if value}
    return bool(parts) and parts <= {"month", "day", "weekday", "one", "two"}


def _single(phrase: _Phrase, view: Viewpoint, floor: int) -> DateSpan:
    match = phrase.match
    start, end = match.span()
    when = phrase.read(view)
    if not (match.groupdict().get("day") and match.groupdict().get("month")):
        return DateSpan(start, end, when)
    try:
        if last := _LAST_DAY.match(match.string, end):
            if last[2]:
                new_year = Viewpoint(date(int(last[2]), 1, 1), "future", None)
                when = phrase.read(new_year)
            if when and int(last[1]) > when.first.day:
                until = Period.around(when.first.replace(day=int(last[1])))
                return DateSpan(start, last.end(), when, until)
        first = _FIRST_DAY.search(match.string, max(floor, start - 16), start)
        if first and when and int(first[1]) < when.first.day:
            since = Period.around(when.first.replace(day=int(first[1])))
            return DateSpan(first.start(), end, since, when)
    except ValueError:
        when = None
    return DateSpan(start, end, when)
