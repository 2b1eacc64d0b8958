"""What banks write in headers and cells."""

import re
import tomllib
import unicodedata
from functools import cache, lru_cache
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
_LETTERS = str.maketrans({"ø": "o", "æ": "ae", "ł": "l", "ı": "i", "'": "", "’": ""})


@lru_cache(1 << 14)
def folded(text: str) -> str:
    """In lower case, with no accents, and a space for all punctuation."""
    split = unicodedata.normalize("NFKD", text.casefold().translate(_LETTERS))
    plain = "".join(char for char in split if not unicodedata.combining(char))
    return " ".join(re.findall(r"[^\W_]+", plain))


def _any(words: str) -> str:
    return "|".join(word.replace("_", " ") for word in words.split())


@cache
def headers(field: str) -> list[re.Pattern[str]]:
    """The best first."""
    return [re.compile(_any(rank)) for rank in _WORDS["headers"][field]]


@cache
def _phrases(name: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{_any(_WORDS['cells'][name])})\b")


def is_one_of(name: str, text: str | None) -> bool:
    return bool(text and _phrases(name).fullmatch(folded(text)))


def mentions(name: str, text: str | None) -> bool:
    return bool(text and _phrases(name).search(folded(text)))
