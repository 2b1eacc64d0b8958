"""Making people's text safe to store and to show."""

import re
import unicodedata
from collections.abc import Iterable

_SURROGATE = re.compile("[\ud800-\udfff]")
# A fixed set, since str.isprintable changes with Python's Unicode version.
INVISIBLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)


def storable(text: str) -> str:
    """A lone surrogate has no encoding, so it becomes U+FFFD."""
    return _SURROGATE.sub("\ufffd", text)


def one_line(text: str, width: int | None = None) -> str:
    """Text that can't move a terminal's cursor or start a line of its own."""
    line = INVISIBLE.sub("\ufffd", " ".join(text.split()))
    return line if width is None or len(line) <= width else line[: width - 1] + "…"


def printable(text: str) -> str:
    """The same, keeping lines and indentation."""
    lines = text.expandtabs(4).split("\n")
    return "\n".join(INVISIBLE.sub("\ufffd", line) for line in lines)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def mentions(text: str, words: Iterable[str]) -> bool:
    """In any letter case, with any quotation marks, and however lines are broken."""
    flat = _flattened(text)
    return any(_flattened(word) in flat for word in words)


def _flattened(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.sub("[“”]", '"', re.sub("[‘’ʼ]", "'", plain)).split())
