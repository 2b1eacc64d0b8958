"""Telling formats apart by their content."""

import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import IO, Any

from uac_git.drafting.table import Table
from uac_git.model.errors import InputError
from uac_git.model.settings import Settings
from uac_git.model.text import storable
from uac_git.sources import limits
from uac_git.sources.chatgpt import is_chatgpt, read_chatgpt
from uac_git.sources.claude_ai import is_claude_ai, read_claude_ai
from uac_git.sources.claude_code import is_claude_code, read_claude_code
from uac_git.sources.claude_memories import is_claude_memories, read_claude_memories
from uac_git.sources.containers import File
from uac_git.sources.conversation import Source
from uac_git.sources.decoding import decode, read_bytes
from uac_git.sources.json_values import (
    BROKEN,
    intact_values,
    json_values,
    streamed_records,
    unfenced,
)
from uac_git.sources.mem0 import is_mem0, read_mem0
from uac_git.sources.message_lists import SHAPE, has_messages, read_message_lists
from uac_git.sources.records import Record, fields
from uac_git.sources.sidecars import read_manifest
from uac_git.sources.summary import first_few
from uac_git.sources.telegram import is_telegram, read_telegram
from uac_git.sources.whatsapp import is_whatsapp, read_whatsapp
from uac_git.sources.written import read_written

Reader = Callable[[Iterable[object], str, Settings], Source]
_Readers = list[tuple[Callable[[Record], bool], Reader]]

_STREAMED: _Readers = [
    (is_chatgpt, read_chatgpt),
    (is_claude_ai, read_claude_ai),
    (is_claude_code, read_claude_code),
]
_WHOLE: _Readers = [*_STREAMED, (is_claude_memories, read_claude_memories)]
# The first record is often an empty object or a summary.
_PEEK = 200
# Each is looked for in every line.
_MOST_BAD_DATES = 20
# Not "[2025-03-04 10:00] Ana: …", which starts a transcript, nor "[[a link]]".
_JSON = re.compile(
    r'\s*(\{(?!\\rtf)|\[\s*(\[(?![^\W\d])|[{"]|\](?! \w)|$|[\d\s,.]+\]\s*$))'
)
# Left by copying from a terminal.
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def read_file(
    file: File,
    settings: Settings,
    progress: Callable[[int], None],
    as_text: Callable[[bytes], str] = decode,
    needs_header: bool = True,
) -> Source | list[Table]:
    """`progress` is told how many bytes are done. Errors don't name the file."""
    # Reading a rule or a reply imports this module too, and needs no tables.
    from uac_git.sources.tables.files import read_sheets, read_tables

    if file.size > limits.MAX_STREAMED_BYTES:
        raise InputError(f"it is over {limits.MAX_STREAMED_BYTES >> 30} GB; split it")
    if file.size > limits.STREAM_FROM_BYTES:
        with file.open() as stream:
            if source := _streamed(stream, file.name, settings, progress):
                return source
    if file.size > limits.MAX_BYTES:
        raise InputError(f"it is over {limits.MAX_BYTES >> 20} MB; split it")
    with file.open() as stream:
        data = read_bytes(stream)
    name = PurePath(file.name).name
    if sheets := read_sheets(data, name, settings):
        return sheets
    text = unfenced(as_text(data))
    if _JSON.match(text):
        broken: list[int] = []
        if source := _from_json(intact_values(text, broken), file.name, settings):
            return _with_broken(source, broken)
        if rows := read_tables(text, name, settings):
            return rows
        raise InputError(f"this JSON holds no messages, and is no table; {SHAPE}")
    plain = re.sub(r"\r\n?", "\n", _COLOUR.sub("", text))
    if is_whatsapp(lines := plain.split("\n")):
        source = read_whatsapp(lines, file.name, settings.date_order)
    elif tables := read_tables(text, name, settings, needs_header):
        return tables
    else:
        source = read_written(plain, file, settings)
    return _with_bad_dates(source, lines)


def _with_broken(source: Source, broken: list[int]) -> Source:
    source.skipped[BROKEN] += len(broken)
    return _with_unread(source, "JSON", broken)


def _with_bad_dates(source: Source, lines: list[str]) -> Source:
    """Found here, as readers see a text without its front matter and the like."""
    days = [*dict.fromkeys(source.bad_dates)][:_MOST_BAD_DATES]
    found = [n for n, line in enumerate(lines, 1) if any(day in line for day in days)]
    return _with_unread(source, "date", found)


def _with_unread(source: Source, what: str, lines: list[int]) -> Source:
    if not lines or not source.conversations:
        return source
    places = first_few([f"line {number}" for number in lines])
    note = f"can't read the {what} at {places}; mend it and ingest the file again"
    return replace(source, notes=(*source.notes, note))


def _from_json(values: list[object], name: str, settings: Settings) -> Source | None:
    """None if the JSON is in no format of conversations or memories."""
    flat = [item for v in values for item in (v if isinstance(v, list) else [v])]
    records = list(map(fields, flat))
    if reader := _reader(_WHOLE, records):
        return reader(flat, name, settings)
    if records and (manifest := read_manifest(records[0], name)):
        return manifest
    if any(map(is_telegram, records[:1])):
        return read_telegram(flat, name, settings)
    # Mem0's items may have a role too, but have no content.
    if any(is_mem0(record) and "content" not in record for record in records):
        return read_mem0(flat, name, settings)
    if has_messages(values):
        return read_message_lists(values, name, settings.date_order)
    return None


def _reader(readers: _Readers, records: list[Record]) -> Reader | None:
    return next((read for fits, read in readers if any(map(fits, records))), None)


def _streamed(
    stream: IO[bytes], name: str, settings: Settings, progress: Callable[[int], None]
) -> Source | None:
    """None if it is in no format that can be read a record at a time."""
    start = stream.read(1000)
    encoding = json.detect_encoding(start)
    if not _JSON.match(start.decode(encoding, "replace")):
        return None
    stream.seek(0)
    text = io.TextIOWrapper(stream, encoding, "replace", newline="\n")
    broken: list[int] = []

    def reported(records: Iterable[object]) -> Iterator[object]:
        for record in records:
            progress(stream.tell())
            yield record

    try:
        records = streamed_records(text, broken)
        first: list[object] = []
        for record in islice(records, _PEEK):
            first.append(record)
            if reader := _reader(_STREAMED, [fields(record)]):
                source = reader(reported(chain(first, records)), name, settings)
                return _with_broken(source, broken)
        return None
    finally:
        # The wrapper would close the stream, which may be read again.
        text.detach()


def read_source_code(path: Path) -> str:
    try:
        with path.open("rb") as file, naming(path.name):
            return storable(unfenced(decode(read_bytes(file)))).replace("\r\n", "\n")
    except OSError as error:
        raise InputError(f"can't read {path}: {error.strerror}; name a file") from None


def read_json(stream: IO[bytes], name: str) -> Any:
    with naming(name):
        first, *others = json_values(unfenced(decode(read_bytes(stream))))
        if others:
            raise InputError("it holds several JSON values; give one")
        return first


@contextmanager
def naming(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
