"""Tokens, and the word lists and tables that they are looked up in."""

import re
import runpy
import unicodedata
from collections.abc import Container, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from uac_git.engines.language.words import WORD, WordLists, fold
from uac_git.model.shipped import TEMPLATES

_DATA = Path(__file__).parent / "data"
_TOKEN = re.compile(rf"{WORD.pattern}|\S")
_LONGEST_NAME = 5
# What the marks in a word list's entries stand for.
_MARKS = {
    "_": "[ -]",
    "'": "'?",
    # Any ending.
    "*": r"\w*",
    # Up to four words.
    "~": r" (?:[\w'-]+ ){0,4}?",
    "#": "[0-9]+",
    "¤": "[$£€][0-9]+",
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


class Token(NamedTuple):
    """A word or a punctuation mark. `word` is folded, and `text` is as written."""

    start: int
    end: int
    word: str
    text: str


class Place(NamedTuple):
    # "country", "state", "place" or "demonym"
    kind: str
    name: str
    country: str
    region: str


def tokenize(text: str) -> list[Token]:
    return [
        Token(*match.span(), match[0], text[match.start() : match.end()])
        for match in _TOKEN.finditer(fold(text))
    ]


def key_of(name: str) -> str:
    """The same for any case, accents and spacing."""
    if not name.isascii():
        letters = unicodedata.normalize("NFKD", fold(name))
        name = "".join(c for c in letters if not unicodedata.combining(c))
    return name.lower().replace(" ", "").replace("-", "").replace(".", "")


def longest_name(
    tokens: Sequence[Token], index: int, table: Container[str]
) -> tuple[str, int] | None:
    """The key of the longest name that starts at the index, and the index after it."""
    key, found = "", None
    for after, token in enumerate(tokens[index : index + _LONGEST_NAME], index + 1):
        key += key_of(token.word)
        if not key:
            break
        if key in table and token.word[0].isalnum():
            found = key, after
    return found


@cache
def pattern(cue: Cue) -> re.Pattern[str]:
    """Finds any of the list's entries, as whole words and the longest first."""
    choices = "|".join(
        "".join(_MARKS.get(mark) or re.escape(mark) for mark in entry)
        for entry in sorted(cue, key=lambda entry: (-len(entry), entry))
    )
    return re.compile(rf"(?<![\w'])(?:{choices})(?!\w|'t)")


@cache
def places() -> dict[str, Place]:
    table = {}
    for line in _lines("places.tsv"):
        kind, name, country, region, *usual = line.split("\t")
        table[key_of(name)] = Place(kind, usual[0] if usual else name, country, region)
    return table


@cache
def first_names() -> frozenset[str]:
    return frozenset(_lines("first_names.txt")) - WORDS["not_names"]


@cache
def drugs() -> dict[str, str]:
    """Each name of a drug or a class of drugs, and a meaning that synonyms share."""
    tables = _reference("drugs")
    generics = {name: name for name in tables["CLASSES"]}
    names = tables["CLASS_NAMES"] | generics | tables["BRANDS"]
    return {key_of(name): meaning for name, meaning in names.items()}


@cache
def brands() -> frozenset[str]:
    return frozenset(map(key_of, _reference("drugs")["BRANDS"]))


def drug_classes(meaning: str) -> set[str]:
    """Of a meaning in `drugs`: its generics, and all of their classes."""
    generics = meaning.split("+")
    classes = (_reference("drugs")["CLASSES"].get(name, name) for name in generics)
    return {*generics, *" ".join(classes).split()}


@cache
def conditions() -> dict[str, str]:
    """Each name of a condition, and a meaning that synonyms share."""
    names = _reference("conditions")["CONDITIONS"]
    return {key_of(name): meaning for name, meaning in names.items()}


@cache
def _reference(name: str) -> dict[str, dict[str, str]]:
    return runpy.run_path(str(TEMPLATES / "reference" / f"{name}.py"))


def _lines(name: str) -> list[str]:
    lines = (_DATA / name).read_text(encoding="utf-8").splitlines()
    return [line for line in lines if not line.startswith("#")]
