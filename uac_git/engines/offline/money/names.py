"""The accounts, payees and services that a passage names."""

import re
from collections.abc import Iterable

from uac_git.engines.language.words import WORD, fold
from uac_git.engines.offline.ledger import Entry, Ledger
from uac_git.engines.offline.lexicon import MONEY
from uac_git.engines.offline.reading.passage import Passage
from uac_git.engines.offline.reading.topics import Phrase, is_telling, stems

_ACCOUNT_WORDS = MONEY["account_nouns"] | MONEY["providers"]
_LAST_DIGITS = re.compile(r"\b(?:ending|ends) (?:in |with )?[0-9]{4}\b")
_GENERIC = frozenset(stems("account card bank the membership subscription plan"))
_NAMED_IN = {
    "account": {"accounts": "name", "instructions": "account"},
    "service": {"subscriptions": "name"},
    "scope": {"instructions": "scope", "limits": "scope"},
}
_KINDS = frozenset(stems(" ".join(MONEY["kinds"])))


def names_in(passage: Passage) -> list[Phrase]:
    """Each run of words that tell something."""
    text = passage.wording
    names: list[Phrase] = []
    for word in WORD.finditer(text):
        is_led = text.endswith(("The ", "the "), 0, word.start())
        is_titled = is_led and word[0].istitle()
        if is_titled or (is_telling(word[0]) and fold(word[0]) not in MONEY["vague"]):
            start = word.start()
            if names and text[names[-1].end : start] in (" ", " & ", " One ", " one "):
                start = names.pop().start
            names.append(Phrase(start, word.end(), text[start : word.end()]))
    return [name for name in names if fold(name.text) != "debit"]


def is_account(name: Phrase) -> bool:
    words = re.findall(r"[\w-]+", fold(name.text))
    return name.text.isdigit() or not _ACCOUNT_WORDS.isdisjoint(words)


def account_among(names: Iterable[Phrase], passage: Passage) -> str | None:
    """The first that says more than "my bank", with its last digits if they follow."""
    accounts = [name for name in names if not name.text.isdigit()]
    accounts.sort(
        key=lambda name: (not _words(name.text) - _KINDS, not _words(name.text))
    )
    found = [name.text for name in accounts[:1]] + _LAST_DIGITS.findall(passage.folded)
    return " ".join(found) or None


def _words(name: object) -> set[str]:
    return set(stems(name)) - _GENERIC


def _are_alike(one: object, other: object) -> bool:
    """Chase is Chase savings, which is neither Chase checking nor Ally savings."""
    ours, theirs = _words(one), _words(other)
    if any(word.isdigit() for word in ours & theirs):
        return True
    digits = {word for word in ours | theirs if word.isdigit()}
    sorts = (digits, _KINDS, (ours | theirs) - _KINDS - digits)
    differ = any(ours & s and theirs & s and not ours & theirs & s for s in sorts)
    return not differ and bool(ours & theirs or fold(str(one)) == fold(str(other)))


def named(ledger: Ledger, who: str, field: str, name: str) -> Entry | None:
    entries = (entry for stem in stems(name) for entry in ledger.find(who, stem))
    alike = (e for e in entries if _are_alike(e.values.get(field) or "", name))
    return next((entry for entry in alike if entry.live), None)


def on_record(ledger: Ledger, who: str, kind: str, name: str) -> str | None:
    """How the records spell a name. Rules join by name, so a payment must agree."""
    for collection, field in _NAMED_IN[kind].items():
        other = ledger.others.get(collection)
        if other and (entry := named(other, who, field, name)):
            return str(entry.values[field])
    return None


def category_of(passage: Passage) -> str | None:
    categories = MONEY.in_order("categories")
    return next((name for name in categories if passage.has(MONEY[name])), None)


def period_of(passage: Passage) -> str | None:
    periods = ("payment", "day", "week", "month", "year")
    return next((name for name in periods if passage.has(MONEY[f"per_{name}"])), None)
