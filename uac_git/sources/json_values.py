"""Text to JSON values: whole, a line at a time, or streamed."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import IO

from uac_git.model.errors import InputError
from uac_git.sources.limits import MAX_RECORD_CHARACTERS

BROKEN = "with broken JSON"

# As copied from a chat with a model.
_FENCED = re.compile(r"```\w*\r?\n((?:(?!\n```).)*+\n?)```", re.DOTALL)
_BLANK = re.compile(r"\s*")
_BETWEEN = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(strict=False)
_CHUNK = 4 << 20
_TOO_DEEP = "the JSON is nested too deeply, or has a huge number"


def unfenced(text: str) -> str:
    fenced = _FENCED.fullmatch(text.strip())
    return fenced[1] if fenced else text


def json_values(text: str) -> list[object]:
    """One JSON document, or several one after another as in JSON Lines."""
    values, at = [], 0
    try:
        while (blank := _BLANK.match(text, at)) and (at := blank.end()) < len(text):
            value, at = _DECODER.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(_fault(error)) from None
    except (RecursionError, ValueError):
        raise InputError(_TOO_DEEP) from None
    return values


def _fault(error: json.JSONDecodeError) -> str:
    text, at = error.doc, error.pos
    if at >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
        return f"the JSON is truncated at line {error.lineno}; export or copy it again"
    # Python 3.13 points at such a comma, and earlier versions at the bracket.
    is_comma = "trailing comma" in error.msg or (
        text[at] in "]}" and text[:at].rstrip().endswith(",")
    )
    fix = "remove the comma after the last item" if is_comma else "mend it there"
    place = f"line {error.lineno}, column {error.colno}"
    return f"invalid JSON at {place} ({error.msg}); {fix}"


def intact_values(text: str, broken: list[int]) -> list[object]:
    """The same, but in JSON Lines a broken line costs only itself.

    Adds the numbers of such lines to `broken`.
    """
    try:
        return json_values(text)
    except InputError:
        # The indented lines of a document that is cut short are no records.
        lines = (
            line if line.startswith(("{", "[")) or not line.strip() else "?"
            for line in text.split("\n")
        )
        values = list(json_lines(lines, broken))
        first = text.lstrip().partition("\n")[0].strip()
        if len(values) < len(broken) or first in ("[", "{"):
            raise
        return values


def json_lines(lines: Iterable[str], broken: list[int]) -> Iterator[object]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield _DECODER.decode(line.rstrip().removesuffix(","))
        except (RecursionError, ValueError):
            broken.append(number)


def streamed_records(text: IO[str], broken: list[int]) -> Iterator[object]:
    """The items of one array, or the lines of JSON Lines, without holding them all."""
    start = text.read(_CHUNK).lstrip()
    if start.startswith("["):
        return _array_items(start[1:], text)
    text.seek(0)
    lines = iter(lambda: text.readline(MAX_RECORD_CHARACTERS), "")
    return json_lines(lines, broken)


def _array_items(held: str, text: IO[str]) -> Iterator[object]:
    # The decoder of small files, so that both read lone surrogates in the same way.
    at = done = 0
    while True:
        if between := _BETWEEN.match(held, at):
            at = between.end()
        if held.startswith("]", at):
            return
        try:
            value, at = _DECODER.raw_decode(held, at)
        except json.JSONDecodeError as error:
            held, at = _refilled(held[at:], text, error, done + 1), 0
        except (RecursionError, ValueError):
            raise InputError(_TOO_DEEP) from None
        else:
            done += 1
            yield value


def _refilled(rest: str, text: IO[str], error: json.JSONDecodeError, item: int) -> str:
    """An error at the very end only means that the item goes on."""
    if error.pos < len(error.doc) - 16 and not error.msg.startswith("Unterminated"):
        raise InputError(f"invalid JSON in item {item:,}: {error.msg}")
    if len(rest) > MAX_RECORD_CHARACTERS:
        raise InputError(
            f"item {item:,} is over {MAX_RECORD_CHARACTERS:,} characters; remove it"
        )
    room = MAX_RECORD_CHARACTERS + 1 - len(rest)
    if not (more := text.read(min(room, max(_CHUNK, len(rest))))):
        raise InputError(f"the JSON is truncated in item {item:,}; export it again")
    return rest + more
