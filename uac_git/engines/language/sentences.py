"""Where the sentences of a message are."""

import re
from collections.abc import Iterator

from uac_git.engines.language.words import GRAMMAR

Span = tuple[int, int]

_FENCE = re.compile(r"^ {0,3}(?:```[^`\n]*|~~~[^~\n]*)$", re.MULTILINE)
_STOP = re.compile(r"(?<![.!?…])[.!?…]++[\"'”’)\]]*+(?=\s)|[。！？।]++[」』”]?|\n")
_LAST_WORD = re.compile(r"[\w.]+\Z")
# Shorter lines were ended on purpose, not wrapped.
_WRAPPED_WIDTH = 60


def sentence_spans(text: str, *, keep_code: bool = False) -> Iterator[Span]:
    for start, end in [(0, len(text))] if keep_code else _outside_fences(text):
        for stop in _STOP.finditer(text, start, end):
            if _ends_sentence(text, start, stop):
                yield from _trimmed(text, start, stop.end())
                start = stop.end()
        yield from _trimmed(text, start, end)


def _outside_fences(text: str) -> Iterator[Span]:
    """A fence that is never closed hides nothing."""
    fences = _FENCE.finditer(text)
    start = 0
    for opening, closing in zip(fences, fences, strict=False):
        yield start, opening.start()
        start = closing.end()
    yield start, len(text)


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = text[stop.end() : stop.end() + 2]
    if stop[0] == "\n":
        line = text[max(start, stop.start() - _WRAPPED_WIDTH) : stop.start()]
        is_full = len(line) == _WRAPPED_WIDTH and "\n" not in line
        return not (is_full and following[:1].islower())
    last = _LAST_WORD.search(text, max(start, stop.start() - 8), stop.start())
    if stop[0] != "." or not last:
        return True
    word = last[0].lower()
    if word in GRAMMAR["abbreviations_before_numbers"]:
        return not following[1:].isdigit()
    if word in ("a.m", "p.m", "etc"):
        return following[1:].isupper()
    numbers_an_item = word.isdigit() and len(word) < 3 and last.start() == start
    return not (numbers_an_item or word in GRAMMAR["abbreviations"])


def _trimmed(text: str, start: int, end: int) -> Iterator[Span]:
    piece = text[start:end]
    if length := len(piece.strip()):
        start += len(piece) - len(piece.lstrip())
        yield start, start + length
