"""The engine that needs no model: verbatim facts, and records from plain English.

engine      runs every recogniser over every message
statements  a message's sentences, as facts
ledger      one collection's records, and the edits that change them
lexicon     tokens, and the word lists and tables in data/
reading/    clauses and passages: who says what of whom, and whether it is so
health/, travel/, schedule/, money/, profile
            the recognisers, with their words in data/ under the same names

A drug or a place is evidence in itself, so health, travel and profile read the clause
around a known name. An event or a payee can be called anything, so schedule and money
read a passage, a whole sentence, and find its record by the words that they share.
Both are a `Wording`, which alone decides whether something has happened and to what:
whatever ends a record must ask it, since a wrong ending silences an alert.
"""

from uac_git.engines.offline.engine import OfflineEngine

__all__ = ["OfflineEngine"]
