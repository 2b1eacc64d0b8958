"""Money paid or about to be, and payments that are refunded, changed or called off."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from uac_git.engines.language.periods import Period
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.lexicon import MONEY
from uac_git.engines.offline.money.limits import instruction_in, states_limit
from uac_git.engines.offline.money.names import (
    account_among,
    category_of,
    is_account,
    names_in,
    on_record,
)
from uac_git.engines.offline.reading.passage import Passage, sources_of
from uac_git.engines.offline.reading.topics import Phrase, affects, recall, referent

_Found = TypeVar("_Found")
# Later in a sentence, "bought" only describes something.
_OPENING = 12
# Gives the spelling on record of an "account", a "service" or a "scope".
Directory = Callable[[str, str], str | None]


def recognise(passage: Passage, payments: Ledger) -> None:
    directory = partial(on_record, payments, passage.who)
    if _revise(passage, payments, directory) or not _tells_of_spending(passage):
        return
    for part in passage.split(passage.amounts):
        is_limit = states_limit(part) or (
            states_limit(passage) and not part.has(MONEY["paying"] | MONEY["paid"])
        )
        stated = part.text.partition(", not ")[0]
        offset = part.amounts[0].start if part.amounts else len(stated)
        if part.is_firm(offset) and not is_limit:
            _record(part, passage, payments, directory)


def _tells_of_spending(passage: Passage) -> bool:
    if not passage.own or instruction_in(passage):
        return False
    if passage.has(MONEY["not_spending"] | MONEY["in_parts"]):
        return False
    # "I cancelled it, $15 a month was too much" gives a price, not a charge.
    if any(other.reports(MONEY["ended"]) for other in [passage, *passage.earlier[:1]]):
        return bool(passage.has(MONEY["regardless"]) and passage.has(MONEY["charging"]))
    if not passage.amounts:
        is_priced = any(other.amounts for other in passage.story)
        return bool(passage.has(MONEY["charging"])) and not is_priced
    is_cued = any(other.has(MONEY["paying"] | MONEY["paid"]) for other in passage.story)
    is_listed = len(passage.amounts) > 2 or any(map(is_account, names_in(passage)))
    return (is_cued or is_listed) and passage.is_firm(passage.amounts[0].start)


def _record(
    part: Passage, whole: Passage, payments: Ledger, directory: Directory
) -> None:
    # In a list, what an item leaves out is in the list's heading.
    story = [part, whole, *(other for other in whole.story[1:] if not other.amounts)]
    account, payer = _first(story, lambda passage: _account(passage, directory))
    payee, namer = _first(story, lambda passage: _payee(passage, directory))
    when, dated = _first(story, _date)
    amount = part.amounts[0] if part.amounts else None
    is_watched = payee and (directory("service", payee) or directory("scope", payee))
    # A return window, told of later, counts from the day of a purchase.
    is_past = when and when.first <= part.said
    bought = part.reports(MONEY["buying"])
    is_purchase = dated is part and is_past and bought and bought.start() < _OPENING
    is_notable = amount or is_watched or account or is_purchase
    if not (is_notable and (payee or (account and amount))):
        return
    when = when or Period.around(part.said)
    is_paid = when.first < part.said or (
        when.first == part.said and whole.reports(MONEY["paid"])
    )
    scopes = (
        directory("scope", name.text) for name in names_in(part) if not is_account(name)
    )
    values = known(
        date=when,
        amount=amount and amount.value,
        currency=amount and amount.currency,
        account=account,
        category=next(filter(None, scopes), None) or category_of(part),
        status="paid" if is_paid else "planned",
    )
    entry = recall(payments, part, lambda e: _is_same(e, values, dated is not None))
    if entry and not dated and not is_paid:
        del values["date"]
    values |= {} if entry else {"payee": payee or account}
    payments.set(entry, part.who, values, sources_of(part, payer, namer, dated))


def _first(
    story: list[Passage], read: Callable[[Passage], _Found | None]
) -> tuple[_Found | None, Passage | None]:
    return next(((found, p) for p in story if (found := read(p))), (None, None))


def _is_same(entry: Entry, values: Values, is_dated: bool) -> bool:
    before, amount = entry.values, values.get("amount")
    is_open = _is_planned(entry) and (not is_dated or values["status"] == "paid")
    is_same_sum = not amount or before.get("amount") in (None, amount)
    return is_same_sum and (is_open or before["date"] == values["date"])


def _date(passage: Passage) -> Period | None:
    """Of "ordered today, to be charged on Friday", the later."""
    dates = [span.when for span in passage.spans if span.when]
    return max([when for when in dates if when.days == 1] or dates, default=None)


def _account(passage: Passage, directory: Directory) -> str | None:
    def pays(name: Phrase) -> bool:
        lead = passage.folded[: name.start].rstrip().removesuffix(" old")
        offset = len(lead.removesuffix(" my").removesuffix(" our"))
        since = max(lead.rfind(mark) for mark in (",", " but ", " and ", " now"))
        is_former = passage.has(MONEY["former"], since, name.start)
        if is_former or passage.follows(MONEY["old"], offset):
            return False
        is_led = passage.follows(MONEY["through"], offset)
        return is_account(name) or bool(is_led and directory("account", name.text))

    names = list(filter(pays, names_in(passage)))
    # In "switched it from Chase to Ally", the one that counts comes last.
    name = account_among(names[:: -1 if passage.has(MONEY["switched"]) else 1], passage)
    if means := passage.has(MONEY["means"]):
        return means[0].split(maxsplit=1)[-1]
    return name and (directory("account", name) or directory("scope", name) or name)


def _payee(passage: Passage, directory: Directory) -> str | None:
    names = [name for name in names_in(passage) if not is_account(name)]
    services = (directory("service", name.text) for name in names)
    if service := next(filter(None, services), None):
        return service
    near = passage.amounts[0].start if passage.amounts else 0
    names.sort(key=lambda name: min(abs(name.start - near), abs(name.end - near)))
    return ", ".join(name.text for name in sorted(names[:2])) or None


def _revise(passage: Passage, payments: Ledger, directory: Directory) -> bool:
    values: Values = {}
    entry = None
    if passage.reports(MONEY["refunded"]):
        entry = referent(payments, passage)
        if affects(passage, MONEY["refunded"], entry):
            values = {"status": "refunded"}
    elif passage.reports(MONEY["stopped"] | MONEY["in_parts"]):
        entry = referent(payments, passage, _is_planned)
        if affects(passage, MONEY["stopped"] | MONEY["in_parts"], entry):
            values = {"status": "cancelled"}
    elif passage.reports(MONEY["changed"]) and not states_limit(passage):
        entry = referent(payments, passage, _is_planned)
        sums = [
            a for a in passage.amounts if not passage.follows(MONEY["old"], a.start)
        ]
        account = _account(passage, directory)
        values = known(amount=sums[-1].value if sums else None, account=account)
    if values and entry:
        payments.update(entry, values, passage.sources)
    return bool(values and entry)


def _is_planned(entry: Entry) -> bool:
    return entry.values["status"] == "planned"
