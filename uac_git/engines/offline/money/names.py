"""The accounts, payees and services that a passage names."""

import re
from collections.abc import Iterable
from pathlib import Path

from uac_git.engines.language.words import WORD, WordLists, fold
from uac_git.engines.offline.ledger import Entry, Ledger
from uac_git.engines.offline.passages.passage import Passage
from uac_git.engines.offline.passages.topics import Phrase, is_telling, stems

MONEY = WordLists(Path(__file__).parent / "cues.toml")

_ACCOUNT_WORDS = MONEY["account_nouns"] | MONEY["providers"]
_LAST_DIGITS = re.compile(r"\b(?:ending|ends) (?:in |with )?[0-9]{4}\b")
_GENERIC = frozenset(stems("account card bank the membership subscription plan"))


def names_in(passage: Passage) -> list[Phrase]:
    """Each run of words that tell something."""
    text = passage.wording
    names: list[Phrase] = []
    for word in WORD.finditer(text):
        if is_telling(word[0]) and fold(word[0]) not in MONEY["vague"]:
            start = word.start()
            if names and text[names[-1].end : start] in (" ", " & "):
                start = names.pop().start
            names.append(Phrase(start, word.end(), text[start : word.end()]))
    return [name for name in names if fold(name.text) != "debit"]


def is_account(name: Phrase) -> bool:
    words = WORD.findall(fold(name.text))
    return name.text.isdigit() or not _ACCOUNT_WORDS.isdisjoint(words)


def account_among(names: Iterable[Phrase], passage: Passage) -> str | None:
    """The first that says more than "my bank", with its last digits if they follow."""
    accounts = [name for name in names if not name.text.isdigit()]
    accounts.sort(key=lambda name: not distinctive(name.text))
    found = [name.text for name in accounts[:1]] + _LAST_DIGITS.findall(passage.folded)
    return " ".join(found) or None


def distinctive(name: object) -> set[str]:
    return set(stems(name)) - _GENERIC


def named(ledger: Ledger, who: str, field: str, name: str) -> Entry | None:
    """The record whose name holds this one, or is held in it."""
    words = distinctive(name)
    for stem in stems(name):
        for entry in ledger.find(who, stem):
            other = distinctive(entry.values[field])
            if entry.live and words and other and (words <= other or other <= words):
                return entry
    return None


def category_of(passage: Passage) -> str | None:
    categories = MONEY.in_order("categories")
    return next((name for name in categories if passage.has(MONEY[name])), None)


def period_of(passage: Passage) -> str | None:
    periods = ("payment", "day", "week", "month", "year")
    return next((name for name in periods if passage.has(MONEY[f"per_{name}"])), None)
