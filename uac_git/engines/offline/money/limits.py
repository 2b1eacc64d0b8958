"""Caps and budgets, and standing instructions on what to pay from where."""

from dataclasses import replace

from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.money.names import (
    MONEY,
    account_among,
    category_of,
    is_account,
    named,
    names_in,
    period_of,
)
from uac_git.engines.offline.passages.passage import Passage, sources_of
from uac_git.engines.offline.passages.topics import ANY, recall, referent, stems


def keys(values: Values) -> list[str]:
    scope = values.get("scope")
    return [ANY, str(scope), *stems(scope), *stems(values.get("account"))]


def states_limit(passage: Passage) -> bool:
    return bool(passage.amounts and passage.has(MONEY["limiting"]))


def recognise_limit(passage: Passage, limits: Ledger) -> None:
    if not passage.own:
        return
    if passage.amounts and passage.reports(MONEY["raised"]):
        period = period_of(passage)
        entry = referent(
            limits, passage, lambda e: period in (None, e.values["period"])
        )
        if entry:
            amounts = [
                a
                for a in passage.amounts
                if not passage.follows(MONEY["former"], a.start)
            ]
            amount = (amounts or passage.amounts)[-1]
            limits.set(entry, entry.who, {"amount": amount.value}, passage.sources)
            return
    if states_limit(passage):
        for part in passage.split(passage.amounts):
            _limit(part, passage, limits)
    elif passage.has(MONEY["limiting"]) and passage.reports(MONEY["lifted"]):
        if entry := recall(limits, passage):
            limits.retire(entry, passage.sources[0])


def _limit(part: Passage, whole: Passage, limits: Ledger) -> None:
    if not part.amounts or part.has(MONEY["unsure"]):
        return
    scope, namer = _scope(part)
    if not scope or not (part.has(MONEY["limiting"]) or is_listed(part, whole)):
        return
    amount, period = part.amounts[-1], period_of(part) or "payment"
    entry = named(limits, part.who, "scope", scope)
    if entry and period_of(part) not in (None, entry.values["period"]):
        entry = None
    values = known(amount=amount.value, currency=amount.currency)
    values |= {} if entry else {"scope": scope, "period": period}
    limits.set(entry, part.who, values, sources_of(part, namer))


def is_listed(part: Passage, whole: Passage) -> bool:
    """As in "a Visa with a $900 limit and an Amex with $9,000"."""
    return not part.has(MONEY["paying"]) and not part.has(MONEY["paid"])


def _scope(passage: Passage) -> tuple[str | None, Passage]:
    for other in [passage, *passage.earlier[:1]]:
        names = names_in(other)
        if account := account_among(filter(is_account, names), other):
            return account, other
        if other is passage and not names and passage.has(MONEY["overall"]):
            return "everything", other
        if names:
            near = other.amounts[0].start if other.amounts else 0
            name = min(names, key=lambda name: abs(name.start - near))
            return (
                category_of(replace(other, text=name.text))
                or category_of(other)
                or name.text,
                other,
            )
    return None, passage


def recognise_instruction(passage: Passage, instructions: Ledger) -> None:
    if passage.has(MONEY["revoked"]) and (entry := recall(instructions, passage)):
        instructions.retire(entry, passage.sources[0])
    elif values := instruction_in(passage):
        values = {**values, "since": passage.said.isoformat()}
        entry = named(instructions, passage.who, "scope", str(values["scope"]))
        instructions.set(entry, passage.who, values, passage.sources)


def instruction_in(passage: Passage) -> Values | None:
    never, always = passage.has(MONEY["never"]), passage.has(MONEY["always"])
    cue = min(filter(None, (never, always)), key=lambda m: m.start(), default=None)
    if not (cue and passage.own and passage.has(MONEY["instructed"])):
        return None
    if states_limit(passage) or passage.has(MONEY["unsure"]):
        return None
    names = [n for n in names_in(passage) if cue is always or n.start > cue.start()]
    account = account_among(filter(is_account, names), passage)
    others = [
        n for n in (names if not account else names_in(passage)) if not is_account(n)
    ]
    scope = others[0].text if others else None
    if account and (scope or cue is never):
        kind = "never from" if cue is never else "only from"
        return {"scope": scope or "everything", "kind": kind, "account": account}
    if scope and cue is never and passage.has(MONEY["never_pay"]):
        return {"scope": scope, "kind": "never pay"}
    return None
