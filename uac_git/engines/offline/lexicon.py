"""The word lists and gazetteers, and finding their entries in a text."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Container, Iterator
from functools import cache, lru_cache
from itertools import accumulate, compress
from pathlib import Path
from typing import NamedTuple

from uac_git.engines.language.words import WordLists, fold
from uac_git.model import reference as tables

_DATA = Path(__file__).parent / "data"
_TOKEN = re.compile(r"\w+(?:['’.]\w+)*|[^\w\s.-]")
_LONGEST_NAME = 5
_FEW = 6
_OPENING = 4
_WORD_OPENING = re.compile(rf"(?<![a-z])[a-z]{{1,{_OPENING}}}")
# What the marks in a word list's entries stand for.
_MARKS = {
    "_": "[ -]",
    "'": "'?",
    # Any ending, up to four words, and a number.
    "*": r"\w*",
    "~": r" (?:[\w'-]+ ){0,4}?",
    "#": "[$£€]?[0-9]+",
    # Before a bare verb, these say that it happened.
    ">": "(?:had|managed|decided|was able|were able"
    r"|(?:got|persuaded|convinced) (?:them|him|her|(?:the|my|our) \w+)) to ",
    # The start and the end of a clause.
    "^": "^",
    "$": r"(?= ?(?:[^\w ]|$)| (?:and|so|but|that|then)\b)",
}

Cue = frozenset[str]

WORDS = WordLists(_DATA / "words.toml")
HEALTH = WordLists(_DATA / "health.toml")
TRAVEL = WordLists(_DATA / "travel.toml")
SCHEDULE = WordLists(_DATA / "schedule.toml")
MONEY = WordLists(_DATA / "money.toml")
PROFILE = WordLists(_DATA / "profile.toml")


class Name(NamedTuple):
    start: int
    end: int
    text: str


class Place(NamedTuple):
    # "country", "state", "place" or "demonym"
    kind: str
    name: str
    country: str = ""
    region: str = ""


@cache
def pattern(cue: Cue, then: str = r"(?!\w|'t)") -> re.Pattern[str]:
    """Finds any of the list's entries, as whole words and the longest first."""
    entries = sorted(cue, key=lambda entry: (-len(entry), entry))
    return re.compile(rf"(?<![\w']){_any_of(entries)}{then}")


def _any_of(entries: list[str]) -> str:
    """By first letter, as a pattern tries its branches one after the other."""
    if len(entries) < _FEW or not all(entry[:1].isalpha() for entry in entries):
        marked = ((_MARKS.get(mark) or re.escape(mark) for mark in e) for e in entries)
        return f"(?:{'|'.join(map(''.join, marked))})"
    rests = defaultdict(list)
    for entry in entries:
        rests[entry[0]].append(entry[1:])
    return f"(?:{'|'.join(first + _any_of(rest) for first, rest in rests.items())})"


@cache
def openings(cue: Cue) -> frozenset[str]:
    """The first letters of each entry. Empty ones are in every text."""
    return frozenset(re.split(r"[^a-z]", entry)[0][:_OPENING] for entry in cue)


def openings_in(folded: str) -> set[str]:
    return {""}.union(*map(_beginnings, _WORD_OPENING.findall(folded)))


@lru_cache(maxsize=4096)
def _beginnings(word: str) -> list[str]:
    return list(accumulate(word))


@lru_cache(maxsize=4096)
def key_of(name: str) -> str:
    """The same for any case, accents and hyphens, and for a possessive."""
    letters = unicodedata.normalize("NFKD", fold(name)).lower()
    return re.sub(r"[ -]+", " ", re.sub(r"[\u0300-\u036f.]|'s\b", "", letters))


def find_names(text: str, table: Container[str], start: int = 0) -> Iterator[Name]:
    """The longest runs of words whose keys are in the table."""
    keys, spans = _runs(text)
    for first, end in compress(spans, map(table.__contains__, keys)):
        if first >= start:
            yield Name(first, start := end, text[first:end])


# One text is looked up in many tables.
@lru_cache(maxsize=16)
def _runs(text: str) -> tuple[list[str], list[tuple[int, int]]]:
    """The key and the span of each run of words: by its start, the longest first."""
    keys, spans = [], []
    open_runs: list[tuple[str, int]] = []
    for word in reversed(list(_TOKEN.finditer(text))):
        key, (first, last) = key_of(word[0]), word.span()
        longer = open_runs[: _LONGEST_NAME - 1]
        open_runs = [(key, last), *[(f"{key} {rest}", end) for rest, end in longer]]
        for run, end in open_runs:
            keys.append(run)
            spans.append((first, end))
    return keys[::-1], spans[::-1]


def lines_of(name: str) -> list[str]:
    lines = (_DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]


@cache
def places() -> dict[str, Place]:
    table = {}
    for line in lines_of("places.tsv"):
        kind, name, country, region, *usual = line.split("\t")
        table[key_of(name)] = Place(kind, usual[0] if usual else name, country, region)
    return table


@cache
def drugs() -> dict[str, str]:
    """Each name of a drug or a class of drugs, and a meaning that synonyms share."""
    generics = {name: name for name in reference("drugs", "CLASSES")}
    return reference("drugs", "CLASS_NAMES") | generics | reference("drugs", "BRANDS")


@cache
def reference(module: str, table: str) -> dict[str, str]:
    """A table of the standard rules, by key, so that both know the same names."""
    entries = getattr(tables.reference(module), table)
    return {key_of(name): meaning for name, meaning in entries.items()}
