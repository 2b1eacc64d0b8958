"""The `offline` engine: runs each collection's recogniser over each clause."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import count
from typing import NamedTuple

from uac_git.engines.interface import Batch, Window
from uac_git.engines.offline import (
    affairs,
    allergies,
    conditions,
    itinerary,
    medications,
    passports,
    profile,
    trips,
    visas,
)
from uac_git.engines.offline.clause import Clause
from uac_git.engines.offline.ledger import Ledger, Values
from uac_git.engines.offline.reading import read_clauses
from uac_git.engines.offline.statements import statements_in
from uac_git.model.lines import Fact
from uac_git.model.reply import AnyProposal, Reply, RetireRecord, SetRecord, Statement


class Recogniser(NamedTuple):
    recognise: Callable[[Clause, Ledger], None]
    keys: Callable[[Values], Iterable[str]]


RECOGNISERS = {
    "allergies": Recogniser(allergies.recognise, allergies.keys),
    "medications": Recogniser(medications.recognise, medications.keys),
    "passports": Recogniser(passports.recognise, passports.keys),
    "trips": Recogniser(trips.recognise, itinerary.keys),
    "visas": Recogniser(visas.recognise, visas.keys),
    "conditions": Recogniser(conditions.recognise, conditions.keys),
    "attributes": Recogniser(profile.recognise_attributes, profile.attribute_keys),
    "preferences": Recogniser(profile.recognise_preferences, profile.preference_keys),
    "people": Recogniser(profile.recognise_people, profile.person_keys),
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
            for clause in clauses:
                for collection, recogniser in RECOGNISERS.items():
                    if collection in ledgers:
                        recogniser.recognise(clause, ledgers[collection])
            affairs.recognise(clauses, ledgers)
        cited = {
            fact
            for edit in edits
            if isinstance(edit, SetRecord | RetireRecord)
            for fact in edit.facts
        }
        return Reply(
            edits=edits, skipped=[f.id for f in batch.facts if f.id not in cited]
        )


def _ledgers(batch: Batch, edits: list[AnyProposal]) -> dict[str, Ledger]:
    """Not for a collection that is someone's own type under a standard name."""
    labels = (f"new{number}" for number in count(1))
    keys = {name: recogniser.keys for name, recogniser in RECOGNISERS.items()}
    return {
        name: Ledger(
            name,
            keys_of,
            (record for record in batch.records if record.collection == name),
            edits,
            labels.__next__,
        )
        for name, keys_of in (keys | affairs.KEYS).items()
        if name in batch.types and batch.types[name].standard
    }
