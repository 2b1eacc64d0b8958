"""Money paid or about to be, and payments that are refunded, changed or called off."""

from collections.abc import Callable

from uac_git.engines.language.periods import Period
from uac_git.engines.offline.ledger import Entry, Ledger, Values, known
from uac_git.engines.offline.money.limits import instruction_in, states_limit
from uac_git.engines.offline.money.names import (
    MONEY,
    account_among,
    category_of,
    is_account,
    names_in,
)
from uac_git.engines.offline.passages.passage import Passage, sources_of
from uac_git.engines.offline.passages.topics import (
    ANY,
    Phrase,
    recall,
    referent,
    stems,
)

# Whether a name is that of an account, a limit or a subscription on record.
IsKnown = Callable[[str], bool]


def keys(values: Values) -> list[str]:
    return [ANY, *stems(values.get("payee"))]


def recognise(
    passage: Passage, payments: Ledger, is_source: IsKnown, is_service: IsKnown
) -> None:
    if _revise(passage, payments, is_source) or not _tells_of_spending(passage):
        return
    for part in passage.split(passage.amounts):
        if part.is_firm(part.amounts[0].start if part.amounts else len(part.text)):
            _record(part, passage, payments, is_source, is_service)


def _tells_of_spending(passage: Passage) -> bool:
    if not passage.own or states_limit(passage) or instruction_in(passage):
        return False
    if passage.has(MONEY["not_spending"]) or passage.has(MONEY["in_parts"]):
        return False
    if not passage.amounts:
        is_priced = any(other.amounts for other in passage.story)
        return bool(passage.has(MONEY["charging"])) and not is_priced
    # "I cancelled it, $15 a month was too much" gives a price, not a charge.
    if any(other.reports(MONEY["ended"]) for other in [passage, *passage.earlier[:1]]):
        return bool(passage.has(MONEY["regardless"]))
    cues = MONEY["paying"] | MONEY["paid"]
    return any(other.has(cues) for other in passage.story) and passage.is_firm(
        passage.amounts[0].start
    )


def _record(
    part: Passage,
    whole: Passage,
    payments: Ledger,
    is_source: IsKnown,
    is_service: IsKnown,
) -> None:
    # In a list, what an item leaves out is in the list's heading.
    story = [part, whole, *(other for other in whole.story[1:] if not other.amounts)]
    account, payer = next(
        ((name, p) for p in story if (name := _account(p, is_source))), (None, None)
    )
    payee, namer = next(
        ((name, p) for p in story if (name := _payee(p, account, is_service))),
        (account, None),
    )
    if not payee or not (part.amounts or account or is_service(payee)):
        return
    dated = next((p for p in story if any(span.when for span in p.spans)), None)
    when = _date(dated) if dated else Period.around(part.said)
    is_paid = when.first < part.said or (
        when.first == part.said and whole.reports(MONEY["paid"])
    )
    amount = part.amounts[0] if part.amounts else None
    values = known(
        date=when,
        amount=amount and amount.value,
        currency=amount and amount.currency,
        account=account,
        category=category_of(part),
        status="paid" if is_paid else "planned",
    )
    entry = recall(payments, part, lambda e: _is_same(e, values, dated is not None))
    if entry and not dated and not is_paid:
        del values["date"]
    values |= {} if entry else {"payee": payee}
    payments.set(entry, part.who, values, sources_of(part, payer, namer, dated))


def _is_same(entry: Entry, values: Values, is_dated: bool) -> bool:
    before, amount = entry.values, values.get("amount")
    is_open = before["status"] == "planned" and (
        not is_dated or values["status"] == "paid"
    )
    is_same_sum = not amount or before.get("amount") in (None, amount)
    return is_same_sum and (is_open or before["date"] == values["date"])


def _date(passage: Passage) -> Period:
    """Of "ordered today, to be charged on Friday", the later."""
    dates = [span.when for span in passage.spans if span.when]
    exact = [when for when in dates if when.days == 1]
    return max(exact or dates)


def _account(passage: Passage, is_source: IsKnown) -> str | None:
    def pays(name: Phrase) -> bool:
        lead = passage.folded[: name.start].rstrip().removesuffix(" old")
        offset = len(lead.removesuffix(" my").removesuffix(" our"))
        if passage.follows(MONEY["old"], offset):
            return False
        is_led = passage.follows(MONEY["through"], offset)
        return is_account(name) or (is_led and is_source(name.text))

    names = list(filter(pays, names_in(passage)))
    if passage.has(MONEY["changed"]):
        names.reverse()
    return account_among(names, passage)


def _payee(passage: Passage, account: str | None, is_service: IsKnown) -> str | None:
    names = [name for name in names_in(passage) if name.text not in (account or "")]
    if service := next((name for name in names if is_service(name.text)), None):
        return service.text
    near = passage.amounts[0].start if passage.amounts else 0
    names = [name for name in names if not is_account(name)]
    names.sort(key=lambda name: min(abs(name.start - near), abs(name.end - near)))
    return ", ".join(name.text for name in sorted(names[:2])) or None


def _revise(passage: Passage, payments: Ledger, is_source: IsKnown) -> bool:
    values: Values = {}
    if passage.reports(MONEY["refunded"]):
        entry, values = referent(payments, passage), {"status": "refunded"}
    elif passage.reports(MONEY["stopped"]) or passage.has(MONEY["in_parts"]):
        entry, values = referent(payments, passage, _is_planned), {
            "status": "cancelled"
        }
    elif passage.reports(MONEY["changed"]):
        entry = referent(payments, passage, _is_planned)
        sums = [
            a for a in passage.amounts if not passage.follows(MONEY["old"], a.start)
        ]
        account = _account(passage, lambda name: True)
        if not states_limit(passage):
            values = known(amount=sums[-1].value if sums else None, account=account)
    if values and entry:
        payments.set(entry, entry.who, values, passage.sources)
        return True
    return False


def _is_planned(entry: Entry) -> bool:
    return entry.values["status"] == "planned"
