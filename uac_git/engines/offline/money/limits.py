"""Caps and budgets, and standing instructions on what to pay from where."""

from dataclasses import replace

from uac_git.engines.offline.ledger import Ledger, Values, known
from uac_git.engines.offline.lexicon import MONEY
from uac_git.engines.offline.money.names import (
    account_among,
    category_of,
    is_account,
    named,
    names_in,
    period_of,
)
from uac_git.engines.offline.reading.passage import Passage, sources_of
from uac_git.engines.offline.reading.topics import affects, recall, referent


def states_limit(passage: Passage) -> bool:
    """Its sum may come on its own: "I've set a dining budget. $200 a month."."""
    if cue := passage.has(MONEY["limiting"]):
        is_name = cue.start() and passage.text[cue.start() : cue.end()] == "Max"
        return bool(passage.amounts) and not is_name
    leads = [
        e for e in passage.earlier[:1] if not e.amounts and e.has(MONEY["limiting"])
    ]
    return bool(leads and len(passage.amounts) == 1 and not names_in(passage))


def recognise_limit(passage: Passage, limits: Ledger) -> None:
    if not passage.own or _change(passage, limits):
        return
    if states_limit(passage):
        for part in passage.split(passage.amounts):
            # "An Amex with $9,000" can carry on a list of limits.
            if states_limit(part) or not part.has(MONEY["paying"] | MONEY["paid"]):
                _limit(part, limits)
    elif passage.has(MONEY["limiting"]) and passage.reports(MONEY["lifted"]):
        entry = referent(limits, passage)
        if entry and affects(passage, MONEY["lifted"], entry):
            limits.retire(entry, passage.sources[0])


def _change(passage: Passage, limits: Ledger) -> bool:
    sums = [a for a in passage.amounts if passage.follows(MONEY["latter"], a.start)]
    if not sums or not passage.reports(MONEY["raised"]) or passage.has(MONEY["unsure"]):
        return False
    period = period_of(passage)
    entry = referent(limits, passage, lambda e: period in (None, e.values["period"]))
    if entry:
        limits.update(entry, {"amount": sums[-1].value}, passage.sources)
    return bool(entry)


def _limit(passage: Passage, limits: Ledger) -> None:
    scope, namer = _scope(passage)
    if not scope or not passage.amounts or passage.has(MONEY["unsure"]):
        return
    amount, period = passage.amounts[-1], period_of(passage) or period_of(namer)
    entry = named(limits, passage.who, "scope", scope)
    if entry and period not in (None, entry.values["period"]):
        entry = None
    values = known(amount=amount.value, currency=amount.currency)
    values |= {} if entry else {"scope": scope, "period": period or "payment"}
    limits.set(entry, passage.who, values, sources_of(passage, namer))


def _scope(passage: Passage) -> tuple[str | None, Passage]:
    for other in [passage, *passage.earlier[:1]]:
        # What one may not spend "without checking" is not about checking.
        names = names_in(replace(other, text=other.text.partition(" without ")[0]))
        near = other.amounts[0].start if other.amounts else 0
        names.sort(key=lambda name: abs(name.start - near))
        account = account_among(filter(is_account, names), other)
        if account or other.has(MONEY["whole_category"]):
            return account or category_of(other), other
        if other.has(MONEY["overall"]):
            names = [n for n in names if other.follows(MONEY["spent_on"], n.start)]
            return names[0].text if names else "everything", other
        if names:
            return names[0].text, other
    return None, passage


def recognise_instruction(passage: Passage, instructions: Ledger) -> None:
    is_revoked = passage.own and passage.reports(MONEY["revoked"])
    if is_revoked and (entry := recall(instructions, passage)):
        instructions.retire(entry, passage.sources[0])
    elif values := instruction_in(passage):
        values = {**values, "since": passage.said.isoformat()}
        entry = named(instructions, passage.who, "scope", str(values["scope"]))
        if entry and entry.values["kind"] != values["kind"]:
            entry = None
        instructions.set(entry, passage.who, values, passage.sources)


def instruction_in(passage: Passage) -> Values | None:
    cue = passage.has(MONEY["never"] | MONEY["always"])
    is_about_money = passage.has(MONEY["instructed"] | MONEY["untouchable"])
    if not (cue and passage.own and is_about_money):
        return None
    if passage.amounts or passage.has(MONEY["supposed"]):
        return None
    # The reason for a rule comes in another clause, and is not its scope.
    start = passage.text.rfind(",", 0, cue.start()) + 1
    clause = replace(passage, text=passage.text[start:].partition(",")[0])
    others = [name.text for name in names_in(clause) if not is_account(name)]
    accounts = filter(is_account, names_in(clause) + names_in(passage))
    account = account_among(list(accounts)[:1], passage)
    never = clause.has(MONEY["never"])
    category = clause.has(MONEY["whole_category"]) and category_of(clause)
    scope = category or next(iter(others), None)
    if account and (scope or never):
        kind = "never from" if never else "only from"
        return {"scope": scope or "everything", "kind": kind, "account": account}
    if scope and passage.has(MONEY["never_pay"]):
        return {"scope": scope, "kind": "never pay"}
    return None
