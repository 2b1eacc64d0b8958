"""Things to do by a day, until they are done, dropped or put off."""

import re
from dataclasses import replace

from uac_git.engines.language.dates import DateSpan
from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.ledger import Entry, Ledger, known
from uac_git.engines.offline.lexicon import SCHEDULE, pattern
from uac_git.engines.offline.reading.passage import Passage, sources_of
from uac_git.engines.offline.reading.topics import (
    affects,
    recall,
    referent,
    stems,
    title_of,
)
from uac_git.engines.offline.schedule import windows

_HOUSING = SCHEDULE["housing"]


def recognise(passage: Passage, deadlines: Ledger) -> None:
    if _postpone(passage, deadlines):
        return
    if passage.own and windows.recognise(passage, deadlines):
        return
    parts = list(passage.split(passage.spans)) if passage.own else []
    if not [part for part in parts if _state(part, deadlines)]:
        _close(passage, deadlines)


def _state(passage: Passage, deadlines: Ledger) -> bool:
    span = next((s for s in _candidates(passage) if _is_due(passage, s.start)), None)
    due = passage.last_day(span) if span else None
    if not (span and due):
        return False
    named = title_of(passage, span.start)
    topic = replace(passage, text=named[0]) if named else passage
    if entry := recall(deadlines, topic, lambda e: _is_same(e, due.iso, topic)):
        deadlines.update(entry, known(due=due), passage.sources)
    elif named and due.days <= 31:
        status = "done" if _is_met(passage, span.end) else "open"
        values = known(title=named[0], due=due, status=status)
        deadlines.set(None, passage.who, values, sources_of(passage, named[1]))
    return True


def _candidates(passage: Passage) -> list[DateSpan]:
    """Those ahead come first: in "it came today, due Friday", today is not the due."""
    ahead = [
        span
        for span in passage.dates("future")
        # Nearly a year ahead, "3 May" means the one that has just passed.
        if span.when and 0 < (span.when.last - passage.said).days < 330
    ]
    return [*reversed(ahead), *passage.spans]


def _is_due(passage: Passage, offset: int) -> bool:
    if passage.has(SCHEDULE["not_deadlines"]):
        return False
    is_by = passage.follows(SCHEDULE["due_by"], offset)
    # "If I don't cancel by Friday" supposes the failure, and not the deadline.
    if is_by and passage.has(SCHEDULE["or_else"]):
        return True
    is_lapsing = passage.has(SCHEDULE["lapses"]) and any(
        other.has(SCHEDULE["renewables"]) for other in [passage, *passage.earlier[:1]]
    )
    is_chore = passage.has(SCHEDULE["musts"]) and passage.has(SCHEDULE["chores"])
    is_duty = is_chore or (is_by and passage.has(SCHEDULE["duties"]))
    is_demand = passage.has(SCHEDULE["demands"]) and passage.has(SCHEDULE["counted"])
    is_due = passage.has(SCHEDULE["due"]) or is_duty or is_lapsing or is_demand
    return bool(is_due) and passage.is_firm(offset)


def _is_met(passage: Passage, offset: int) -> bool:
    """As in "it was due on Friday, and I've sent it"."""
    verbs = passage.reported(SCHEDULE["done"])
    return any(verb.start() > offset and not passage.object_of(verb) for verb in verbs)


def _is_same(entry: Entry, due: str, topic: Passage) -> bool:
    if entry.values.get("due") == due:
        return True
    known_words, words = set(stems(entry.values["title"])), set(stems(topic.text))
    return windows.is_open(entry) and (known_words <= words or words <= known_words)


def _postpone(passage: Passage, deadlines: Ledger) -> bool:
    if not passage.reports(SCHEDULE["moved"]):
        return False
    entry = referent(deadlines, passage, windows.is_open)
    dues = [
        passage.last_day(span)
        for span in passage.dates("future")
        if span.when
        and span.when.last > passage.said
        and not passage.follows(SCHEDULE["replaced"], span.start)
    ]
    is_moved = affects(passage, SCHEDULE["moved"], entry)
    if not (entry and is_moved) or windows.has_window(passage):
        return False
    if due := dues[-1] if dues else windows.extended(entry, passage):
        deadlines.update(entry, known(due=due), passage.sources)
    return bool(due)


def _close(passage: Passage, deadlines: Ledger) -> None:
    if not passage.reports(SCHEDULE["done"] | SCHEDULE["waived"] | SCHEDULE["excused"]):
        return
    entry = _lease(passage, deadlines) or referent(deadlines, passage, windows.is_open)
    if not entry or not (passage.own or passage.has(SCHEDULE["for_me"])):
        return
    is_done = affects(passage, SCHEDULE["done"], entry)
    if is_done and not passage.has(SCHEDULE["partly"]):
        deadlines.update(entry, {"status": "done"}, passage.sources)
    elif affects(passage, SCHEDULE["waived"], entry) or _is_excused(passage, entry):
        deadlines.update(entry, {"status": "cancelled"}, passage.sources)


def _lease(passage: Passage, deadlines: Ledger) -> Entry | None:
    """Notice to a landlord is that of the lease, though they share no name."""
    is_given = passage.reports(SCHEDULE["notice_given"]) and passage.has(_HOUSING)
    if not is_given or passage.has(SCHEDULE["notice_received"]):
        return None
    notices = filter(windows.is_open, deadlines.find(passage.who, *stems("notice")))
    is_home = pattern(_HOUSING).search
    return next((e for e in notices if is_home(fold(str(e.values["title"])))), None)


def _is_excused(passage: Passage, entry: Entry) -> bool:
    """Not by "I don't have to file it today", "… until May" or "… on paper"."""
    verb = passage.reports(SCHEDULE["excused"])
    if not verb or any(span.when and span.when.days <= 31 for span in passage.spans):
        return False
    title = fold(str(entry.values["title"]))
    kin = SCHEDULE["errands"].union(WORD.findall(title))
    subject = stems(re.split("[,;:]", passage.wording[: verb.start()])[-1])
    is_it = verb[0].endswith(" to") or set(subject) <= set(stems(title))
    return is_it and passage.own and passage.is_closed(verb.end(), kin)
