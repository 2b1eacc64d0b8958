"""Accounts that are closed and subscriptions that are cancelled, or taken up again."""

import re
from dataclasses import replace
from itertools import pairwise

from uac_git.engines.language.periods import Period
from uac_git.engines.offline.ledger import Entry, Ledger, known
from uac_git.engines.offline.lexicon import MONEY, Cue, key_of, pattern, places
from uac_git.engines.offline.money.names import (
    account_among,
    is_account,
    named,
    names_in,
    period_of,
)
from uac_git.engines.offline.reading.passage import Passage, sources_of
from uac_git.engines.offline.reading.topics import Phrase, recall

# As in "my membership at Ironleaf" and "Forkful, the meal kit".
_JOINER = re.compile(r", (?:the|my|that) | (?:at|to|with|from) (?:the )?")


def recognise_account(passage: Passage, accounts: Ledger) -> None:
    if entry := _taken_up(passage, MONEY["reopened"], accounts):
        accounts.update(entry, {"closed": None}, passage.sources)
    elif passage.own and (cue := passage.reports(MONEY["closed"])):
        names = _objects(passage, cue)
        is_service = passage.has(MONEY["memberships"]) or passage.has(MONEY["branch"])
        if is_service or not any(map(is_account, names[:2])):
            return
        first = _full_name(passage, names)
        # In "left Barclays, the account's shut", the bank is named before.
        earlier = [
            name for name in names_in(passage) if name.end < first.start <= cue.start()
        ]
        candidates = filter(
            is_account, [first, *earlier] if is_account(first) else names[1:2]
        )
        if name := account_among(candidates, passage):
            values = known(name=name, closed=_when(passage))
            entry = named(accounts, passage.who, "name", name)
            accounts.set(entry, passage.who, values, passage.sources)


def recognise_subscription(passage: Passage, subscriptions: Ledger) -> None:
    if not passage.own:
        return
    entry = recall(subscriptions, passage)
    surely = passage.reports(MONEY["surely_cancelled"])
    if cue := surely or passage.reports(MONEY["cancelled"]):
        _cancel(passage, subscriptions, cue)
    elif entry and _taken_up(passage, MONEY["rejoined"], subscriptions):
        values = {"cancelled": None, "last_charge": None}
        subscriptions.update(entry, values, passage.sources)
    elif entry and passage.reports(MONEY["last_charge"]):
        is_disputed = any(other.has(MONEY["disputed"]) for other in passage.story)
        if not is_disputed and (passage.spans or passage.amounts):
            owed = known(last_charge=_last_charge(passage)[0] or _when(passage))
            subscriptions.update(entry, owed, passage.sources)
    elif passage.amounts and passage.has(MONEY["memberships"]):
        _subscribe(passage, subscriptions)


def _taken_up(passage: Passage, cue: Cue, ledger: Ledger) -> Entry | None:
    verb = passage.reports(cue)
    if not verb or not passage.own or passage.has(MONEY["branch"]):
        return None
    # In "signed up for Hulu instead of Netflix", only the first name counts.
    names = _objects(passage, verb)
    entry = recall(ledger, replace(passage, text=names[0].text) if names else passage)
    when = passage.spans[0].when if passage.spans else None
    return entry if entry and not entry.is_newer_than(when) else None


def _subscribe(passage: Passage, subscriptions: Ledger) -> None:
    names, period, amount = names_in(passage), period_of(passage), passage.amounts[0]
    if names and period in ("week", "month", "year") and passage.is_firm(amount.start):
        entry = named(subscriptions, passage.who, "name", names[0].text)
        values = known(amount=amount.value, currency=amount.currency, period=period)
        values |= {} if entry else {"name": names[0].text}
        subscriptions.set(entry, passage.who, values, passage.sources)


def _cancel(passage: Passage, subscriptions: Ledger, cue: re.Match[str]) -> None:
    names, namer = _objects(passage, cue), passage
    if not names and passage.earlier:
        names, namer = names_in(passage.earlier[0]), passage.earlier[0]
    last_charge, teller = _last_charge(passage)
    for name in _listed(namer, names):
        entry = named(subscriptions, passage.who, "name", name.text)
        if entry or _is_service(namer, name):
            values = known(cancelled=_when(passage), last_charge=last_charge)
            values |= {} if entry else {"name": name.text}
            sources = sources_of(passage, namer, teller)
            subscriptions.set(entry, passage.who, values, sources)


def _listed(passage: Passage, names: list[Phrase]) -> list[Phrase]:
    """The first name, or all those of "Netflix, Hulu and Audible"."""
    gaps = [passage.folded[one.end : other.start] for one, other in pairwise(names)]
    last = next((index for index, gap in enumerate(gaps) if gap != ", "), None)
    if last is not None and gaps[last] in (" and ", " & ", " and my "):
        is_verb = names[last + 1].text.endswith(("ed", "ing"))
        return names[: last + (1 if is_verb else 2)]
    return [_full_name(passage, names)] if names else []


def _full_name(passage: Passage, names: list[Phrase]) -> Phrase:
    if names[1:] and _JOINER.fullmatch(passage.folded, names[0].end, names[1].start):
        start, end = names[0].start, names[1].end
        return Phrase(start, end, passage.text[start:end])
    return names[0]


def _is_service(passage: Passage, name: Phrase) -> bool:
    if passage.has(MONEY["memberships"]):
        return True
    is_place = key_of(name.text.split(",")[0]) in places()
    is_other = is_place or is_account(name) or passage.clocks
    if is_other or passage.has(MONEY["not_subscriptions"]):
        return False
    return bool(passage.has(MONEY["subscriptions"] | MONEY["surely_cancelled"]))


def _objects(passage: Passage, verb: re.Match[str]) -> list[Phrase]:
    """What follows the verb or else, as in "the gym is cancelled", what precedes it."""
    names = names_in(passage)
    after = [name for name in names if name.start >= verb.end()]
    before = [name for name in names if name.end <= verb.start()]
    before = [name for name in before if not name.text.isdigit()]
    # In "I left Ironleaf, membership cancelled", the name comes earlier.
    proper = [n for n in before if not pattern(MONEY["memberships"]).fullmatch(n.text)]
    before = (proper or before)[-1:]
    gap = passage.folded[verb.end() : after[0].start] if after else ","
    is_passive = before and passage.follows(MONEY["passive"], verb.start())
    is_apart = re.search(r",|\b(?:it|them|and)\b", gap) or len(gap.split()) > 4
    return before if is_passive or is_apart else after


def _when(passage: Passage) -> Period:
    """With no day given, it was so by the day that it was said."""
    first = passage.spans[0].when if passage.spans else None
    today = Period.around(passage.said)
    is_later = first and first.first > passage.said
    if not first or (is_later and not passage.has(MONEY["closing"])):
        return today
    return first


def _last_charge(passage: Passage) -> tuple[Period | None, Passage | None]:
    for other in [passage, *passage.later]:
        if other.has(MONEY["last_charge"]):
            dates = [span.when for span in other.spans if span.when]
            if ahead := [when for when in dates if when.first > passage.said]:
                return ahead[0], other
    return None, None
