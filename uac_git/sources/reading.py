"""Telling formats apart by their content."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from uac_git.model.errors import InputError
from uac_git.model.settings import Settings
from uac_git.model.text import storable
from uac_git.sources.conversation import Source
from uac_git.sources.message_lists import read_message_lists
from uac_git.sources.transcripts import read_transcript

MAX_BYTES = 200 << 20
# Not "[2025-03-04 10:00] Ana: …", which starts a transcript.
_JSON = re.compile(r'\s*(\{|\[\s*([\[{"\]]|$|[\d\s,.]+\]\s*$))')
_BINARY = re.compile("[\x00-\x06\x0e-\x1a]")
# As copied from a chat with a model.
_FENCED = re.compile(r"```\w*\r?\n(.*)```", re.DOTALL)
_BLANK = re.compile(r"\s*")


def read_path(path: Path, settings: Settings) -> Source:
    with _opened(path) as file:
        return read_stream(file, path.name, settings)


def read_stream(stream: BinaryIO, name: str, settings: Settings) -> Source:
    with _naming(name):
        text = read_text(stream)
        if _JSON.match(text):
            return read_message_lists(json_values(text), name, settings.date_order)
        return read_transcript(text, name, settings.date_order, settings.names)


def read_source_code(path: Path) -> str:
    with _opened(path) as file, _naming(path.name):
        return storable(read_text(file)).replace("\r\n", "\n")


def read_json(stream: BinaryIO, name: str) -> Any:
    with _naming(name):
        first, *others = json_values(read_text(stream))
        if others:
            raise InputError("it holds several JSON values; give one")
        return first


@contextmanager
def _opened(path: Path) -> Iterator[BinaryIO]:
    try:
        with path.open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}; name a file") from None


@contextmanager
def _naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def read_text(stream: BinaryIO) -> str:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"it is over {MAX_BYTES >> 20} MB; split it")
    try:
        text = data.decode(json.detect_encoding(data), "surrogatepass")
    except UnicodeDecodeError:
        raise InputError(
            "it is binary, or text that is not Unicode; save it as UTF-8"
        ) from None
    if _BINARY.search(text):
        raise InputError("it is binary; give a JSON message list or a text transcript")
    if not text.strip():
        raise InputError("it is empty")
    fenced = _FENCED.fullmatch(text.strip())
    return fenced[1] if fenced else text


def json_values(text: str) -> list[object]:
    """One JSON document, or several one after another as in JSON Lines."""
    decoder = json.JSONDecoder(strict=False)
    values, at = [], 0
    try:
        while (blank := _BLANK.match(text, at)) and (at := blank.end()) < len(text):
            value, at = decoder.raw_decode(text, at)
            values.append(value)
    except json.JSONDecodeError as error:
        cut = error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated")
        raise InputError(
            f"the JSON is truncated at line {error.lineno}; export or copy it again"
            if cut
            else (
                f"invalid JSON at line {error.lineno}, column {error.colno}:"
                f" {error.msg}"
            )
        ) from None
    except (RecursionError, ValueError):
        raise InputError(
            "the JSON is nested too deeply, or has a huge number"
        ) from None
    return values
