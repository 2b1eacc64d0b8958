"""The `offline` engine: runs each collection's recogniser over each message."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from itertools import count
from typing import TypeVar

from uac_git.engines.interface import Batch, Window
from uac_git.engines.offline import profile
from uac_git.engines.offline.health import allergies, conditions, medications
from uac_git.engines.offline.ledger import Keys, Ledger, by_value
from uac_git.engines.offline.money import accounts, limits, payments
from uac_git.engines.offline.reading.joining import read_passages
from uac_git.engines.offline.reading.splitting import read_clauses
from uac_git.engines.offline.reading.topics import by_words
from uac_git.engines.offline.reading.wording import Wording
from uac_git.engines.offline.schedule import deadlines, events
from uac_git.engines.offline.statements import statements_in
from uac_git.engines.offline.travel import itinerary, passports, trips, visas
from uac_git.model.lines import Fact
from uac_git.model.reply import AnyProposal, Reply, RetireRecord, SetRecord, Statement

_Reading = TypeVar("_Reading", bound=Wording)

# For each collection, what fills it and what its records are found by.
_BY_CLAUSE = {
    "allergies": (allergies.recognise, allergies.keys),
    "medications": (medications.recognise, medications.keys),
    "passports": (passports.recognise, by_value("country")),
    "trips": (trips.recognise, itinerary.keys),
    "visas": (visas.recognise, by_value("country")),
    "conditions": (conditions.recognise, conditions.keys),
    "attributes": (profile.recognise_attributes, by_value("name")),
    "preferences": (profile.recognise_preferences, by_value("topic")),
    "people": (profile.recognise_people, by_value("name", "relation")),
}
_BY_PASSAGE = {
    "events": (events.recognise, by_words("title", "date")),
    "accounts": (accounts.recognise_account, by_words("name")),
    "subscriptions": (accounts.recognise_subscription, by_words("name")),
    "limits": (limits.recognise_limit, by_words("scope")),
    "instructions": (limits.recognise_instruction, by_words("scope", "account")),
    "deadlines": (deadlines.recognise, by_words("title")),
    "payments": (payments.recognise, by_words("payee")),
}


class OfflineEngine:
    name = "offline"

    def memorize(self, window: Window) -> list[Statement]:
        return [
            statement
            for message in window.messages
            if message.id in window.pending and message.role != "assistant"
            for statement in statements_in(message, window.settings)
        ]

    def structure(self, batch: Batch) -> Reply:
        edits: list[AnyProposal] = []
        ledgers = _ledgers(batch, edits)
        by_message: dict[str, list[Fact]] = defaultdict(list)
        for fact in batch.facts:
            by_message[fact.message].append(fact)
        done = 0
        for message, facts in by_message.items():
            if batch.progress:
                batch.progress(done)
            done += len(facts)
            order = batch.settings.date_order
            clauses = read_clauses(batch.messages[message], facts, order)
            _recognise(clauses, _BY_CLAUSE, ledgers)
            _recognise(read_passages(clauses), _BY_PASSAGE, ledgers)
        cited = {
            fact
            for edit in edits
            if isinstance(edit, SetRecord | RetireRecord)
            for fact in edit.facts
        }
        return Reply(
            edits=edits, skipped=[f.id for f in batch.facts if f.id not in cited]
        )


def _recognise(
    readings: Iterable[_Reading],
    table: Mapping[str, tuple[Callable[[_Reading, Ledger], None], Keys]],
    ledgers: Mapping[str, Ledger],
) -> None:
    for reading in readings:
        for collection, (recognise, _) in table.items():
            if collection in ledgers:
                recognise(reading, ledgers[collection])


def _ledgers(batch: Batch, edits: list[AnyProposal]) -> dict[str, Ledger]:
    """Not for a collection that is someone's own type under a standard name."""
    labels = (f"new{number}" for number in count(1))
    ledgers: dict[str, Ledger] = {}
    for name, (_, keys) in (_BY_CLAUSE | _BY_PASSAGE).items():
        if name in batch.types and batch.types[name].standard:
            ledgers[name] = Ledger(name, keys, edits, labels, ledgers)
    for record in batch.records:
        if ledger := ledgers.get(record.collection):
            ledger.records.append(record)
    return ledgers
