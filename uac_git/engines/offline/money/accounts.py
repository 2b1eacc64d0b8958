"""Accounts that are closed and subscriptions that are cancelled, or taken up again."""

from uac_git.engines.language.periods import Period
from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import key_of, places
from uac_git.engines.offline.money.names import (
    MONEY,
    account_among,
    is_account,
    named,
    names_in,
    period_of,
)
from uac_git.engines.offline.passages.passage import Passage, sources_of
from uac_git.engines.offline.passages.topics import Phrase, recall, stems


def keys(values: Values) -> list[str]:
    return stems(values.get("name"))


def recognise_account(passage: Passage, accounts: Ledger) -> None:
    if passage.reports(MONEY["reopened"]) and (entry := recall(accounts, passage)):
        accounts.set(entry, entry.who, {"closed": None}, passage.sources)
    elif passage.own and (cue := passage.reports(MONEY["closed"])):
        names = _objects(passage, cue.start())
        if not any(map(is_account, names[:2])) or passage.has(MONEY["branch"]):
            return
        # In "my account with Ally", the bank comes second.
        wanted = [name for name in names[:2] if is_account(name) or name.text.istitle()]
        if name := account_among(wanted, passage):
            values = known(name=name, closed=_when(passage))
            entry = named(accounts, passage.who, "name", name)
            accounts.set(entry, passage.who, values, passage.sources)


def recognise_subscription(passage: Passage, subscriptions: Ledger) -> None:
    if not passage.own:
        return
    entry = recall(subscriptions, passage)
    if cue := passage.reports(MONEY["cancelled"]):
        _cancel(passage, subscriptions, cue.start())
    elif entry and passage.reports(MONEY["rejoined"]):
        values = {"cancelled": None, "last_charge": None}
        subscriptions.set(entry, entry.who, values, passage.sources)
    elif entry and passage.has(MONEY["last_charge"]) and not passage.earlier:
        if values_ := known(last_charge=_last_charge(passage)[0]):
            subscriptions.set(entry, entry.who, values_, passage.sources)
    elif passage.amounts and passage.has(MONEY["memberships"]):
        _subscribe(passage, subscriptions)


def _subscribe(passage: Passage, subscriptions: Ledger) -> None:
    names, period, amount = names_in(passage), period_of(passage), passage.amounts[0]
    if names and period in ("week", "month", "year") and passage.is_firm(amount.start):
        entry = named(subscriptions, passage.who, "name", names[0].text)
        values = known(amount=amount.value, currency=amount.currency, period=period)
        values |= {} if entry else {"name": names[0].text}
        subscriptions.set(entry, passage.who, values, passage.sources)


def _cancel(passage: Passage, subscriptions: Ledger, offset: int) -> None:
    names, namer = _objects(passage, offset), passage
    if not names and passage.earlier:
        names, namer = names_in(passage.earlier[0]), passage.earlier[0]
    if not names:
        return
    name = names[0].text
    if len(names) > 1 and (stems(name)[-1:] and names[1].start - names[0].end < 9):
        # "My membership at Ironleaf" and "Forkful, the meal kit"
        if " and " not in namer.folded[names[0].end : names[1].start]:
            name = namer.text[names[0].start : names[1].end]
    entry = named(subscriptions, passage.who, "name", name)
    if not (entry or _is_service(namer, names[0])):
        return
    last_charge, teller = _last_charge(passage)
    values = known(cancelled=_when(passage), last_charge=last_charge)
    values |= {} if entry else {"name": name}
    subscriptions.set(entry, passage.who, values, sources_of(passage, namer, teller))


def _is_service(passage: Passage, name: Phrase) -> bool:
    if passage.has(MONEY["memberships"]):
        return True
    is_other = is_account(name) or key_of(name.text) in places()
    if is_other or passage.has(MONEY["not_subscriptions"]):
        return False
    return bool(
        passage.has(MONEY["subscriptions"]) or passage.has(MONEY["surely_cancelled"])
    )


def _objects(passage: Passage, verb: int) -> list[Phrase]:
    """What follows the verb or else, as in "the gym is cancelled", what precedes it."""
    names = names_in(passage)
    after = [name for name in names if name.start > verb]
    is_object = after and len(passage.folded[verb : after[0].start].split()) <= 5
    if is_object and "," not in passage.folded[verb : after[0].start]:
        if not passage.follows(MONEY["passive"], verb):
            return after
    return [name for name in names if name.start < verb]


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
