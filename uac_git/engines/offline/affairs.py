"""Runs the recognisers of schedule and money, which read whole sentences."""

from collections.abc import Mapping, Sequence

from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.ledger import Ledger
from uac_git.engines.offline.money import accounts, limits, payments
from uac_git.engines.offline.money.names import Directory
from uac_git.engines.offline.passages.joining import read_passages
from uac_git.engines.offline.schedule import deadlines, events

KEYS = {
    "events": events.keys,
    "deadlines": deadlines.keys,
    "accounts": accounts.keys,
    "subscriptions": accounts.keys,
    "limits": limits.keys,
    "instructions": limits.keys,
    "payments": payments.keys,
}
_RECOGNISERS = {
    "events": events.recognise,
    "accounts": accounts.recognise_account,
    "subscriptions": accounts.recognise_subscription,
    "limits": limits.recognise_limit,
    "instructions": limits.recognise_instruction,
}


def recognise(clauses: Sequence[Clause], ledgers: Mapping[str, Ledger]) -> None:
    """The clauses are those of one message."""
    for passage in read_passages(clauses):
        for collection, recogniser in _RECOGNISERS.items():
            if collection in ledgers:
                recogniser(passage, ledgers[collection])
        if "deadlines" in ledgers:
            deadlines.recognise(passage, ledgers["deadlines"], ledgers.get("payments"))
        if "payments" in ledgers:
            directory = Directory(ledgers, passage.who)
            payments.recognise(passage, ledgers["payments"], directory)
