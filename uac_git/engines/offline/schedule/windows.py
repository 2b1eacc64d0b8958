"""Deadlines that count from a day: returns, trials, warranties and notice periods."""

import re

from uac_git.engines.language.periods import LENGTH, Length, Period, add_days
from uac_git.engines.language.tense import Tense
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import SCHEDULE, pattern
from uac_git.engines.offline.reading.passage import Passage, sources_of
from uac_git.engines.offline.reading.topics import phrases, recall, referent
from uac_git.engines.offline.reading.wording import blank

_KINDS = ("notice", "trial", "warranty", "return", "window")
_LENGTH = re.compile(rf"\b(?<!not )(?<![$£€.]){LENGTH}\b(?! ago| from (?:now|today))")
# These would part a count from its unit.
_QUALIFIER = re.compile(r"(?<=\w) (?:business|working|calendar|full|more|extra)(?= \w)")
_UNITS = {"night": "day", "fortnight": "week"}


def is_open(entry: Entry) -> bool:
    return entry.values["status"] == "open"


def has_window(passage: Passage) -> bool:
    return bool(_kind(passage) and _length(passage))


def recognise(passage: Passage, deadlines: Ledger) -> bool:
    kind, length = _kind(passage), _length(passage)
    if not (kind and length):
        return _anchor_later(passage, deadlines)
    counts_back = kind in ("notice", "window") and passage.has(SCHEDULE["backwards"])
    dated, anchor = _anchor(passage, "future" if counts_back else None)
    entry = referent(deadlines, passage, is_open) if not passage.earlier else None
    recalled = (recall(deadlines, other, is_open) for other in passage.story)
    entry = entry or next(filter(None, recalled), None)
    values = {**_offset(passage, length, bool(counts_back)), **known(anchor=anchor)}
    if entry and (not anchor or _is_same(entry, anchor)):
        if due := counts_back and entry.values.get("due"):
            values = {"anchor": due, **values, "due": None}
        deadlines.update(entry, values, sources_of(passage, dated))
        return not passage.reports(SCHEDULE["done"])
    named = [(p, other) for other in _naming(passage, dated) for p in _names(other)]
    if not named or (kind == "window" and not anchor):
        return False
    payments = deadlines.others.get("payments")
    bought = payments and kind != "notice" and recall(payments, passage)
    if bought and not anchor:
        values["anchor"] = bought.values["date"]
    elif not anchor and any(p.reports(SCHEDULE["just_now"]) for p in passage.story):
        values["anchor"] = passage.said.isoformat()
    title, namer = named[0]
    if kind != "window" and not pattern(SCHEDULE[kind]).search(title.lower()):
        title += f" {kind}"
    values |= {"title": title, "status": "open"}
    deadlines.set(None, passage.who, values, sources_of(passage, dated, namer))
    return True


def extended(entry: Entry, passage: Passage) -> Period | None:
    """The new due of "they extended it by a week"."""
    due, length = entry.period("due"), _length(passage)
    if not (due and due.days == 1 and length and length.unit in ("day", "week")):
        return None
    return Period.around(add_days(due.first, length.days))


def _kind(passage: Passage) -> str | None:
    kind = next((kind for kind in _KINDS if passage.has(SCHEDULE[kind])), None)
    # "Two weeks before my trip" is a window only if something must be done in it.
    is_duty = passage.has(SCHEDULE["duties"] | SCHEDULE["terms"])
    return None if kind == "window" and not is_duty else kind


def _length(passage: Passage) -> Length | None:
    """The one nearest to the word for its kind, and never the "a month" of a price."""
    prices = [(amount.start, amount.end + 3) for amount in passage.amounts]
    text = _QUALIFIER.sub("", blank(passage.folded, [*passage.spans, *prices]))
    text = re.sub(r"\b(?:free|first) (?=month|week)", "free one ", text)
    text = re.sub(r"\b(?:another|an extra) (?=month|week)", "one ", text)
    cue = pattern(SCHEDULE[_kind(passage) or "moved"]).search(text)
    near = cue.start() if cue else 0
    match = min(
        _LENGTH.finditer(text),
        key=lambda m: min(abs(m.start() - near), abs(m.end() - near)),
        default=None,
    )
    if not match or not passage.sources[0].is_statement and not passage.earlier:
        return None
    length = Length.read(match)
    return None if length.vague else length


def _offset(
    passage: Passage, length: Length, counts_back: bool
) -> dict[str, str | int]:
    number = length.number * (2 if length.unit == "fortnight" else 1)
    unit = f"{_UNITS.get(length.unit, length.unit)}s"
    if re.search("(?:business|working) days", passage.folded):
        unit = "business days"
    return {"offset": -number if counts_back else number, "unit": unit}


def _anchor(
    passage: Passage, tense: Tense | None
) -> tuple[Passage | None, Period | None]:
    """A delivery counts for more than the order, and a passage for more than others."""
    found = [
        (
            other,
            other.last_day(span),
            other.folded[max(0, span.start - 30) : span.end + 12],
        )
        for other in passage.story
        for span in other.dates(tense or _tense(other))
        if span.when and (span.when.days == 1 or tense)
    ]
    cue = pattern(SCHEDULE["lapses" if tense else "arrivals"])
    found.sort(key=lambda item: not cue.search(item[2]))
    return found[0][:2] if found else (None, None)


def _tense(passage: Passage) -> Tense | None:
    return "past" if passage.reports(SCHEDULE["anchors"]) else None


def _naming(passage: Passage, dated: Passage | None) -> list[Passage]:
    """A story names its subject first, and gives the terms later."""
    first = [dated] if dated and dated not in passage.later else []
    return [*first, *passage.earlier[:1], passage, *passage.later[:1]]


def _names(passage: Passage) -> list[str]:
    found = [phrase.text for phrase in phrases(passage.wording)]
    return [", ".join(found[:2])] if found else []


def _is_same(entry: Entry, anchor: Period) -> bool:
    before = entry.period("anchor") or entry.period("due")
    return not before or before.gap(anchor) == 0


def _anchor_later(passage: Passage, deadlines: Ledger) -> bool:
    """Terms and dates can come in different messages, and in either order."""
    is_ending = passage.has(SCHEDULE["lapses"]) and passage.has(SCHEDULE["contracts"])
    if not (is_ending or passage.reports(SCHEDULE["arrivals"])) or not passage.spans:
        return False
    if passage.has(SCHEDULE["trial"]) or any(map(has_window, passage.story)):
        return False
    _, anchor = _anchor(passage, "future" if is_ending else None)
    values: Values = known(anchor=anchor)
    entry = recall(deadlines, passage, lambda e: is_open(e) and e.values.get("offset"))
    if values and entry and not passage.reports(SCHEDULE["done"]):
        deadlines.update(entry, values, passage.sources)
        return True
    if values and is_ending and passage.is_firm(passage.spans[0].start):
        for title in _names(passage):
            values = {**values, "title": title, "status": "open"}
            deadlines.set(None, passage.who, values, passage.sources)
    return False
