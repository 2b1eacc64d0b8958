"""Reading and appending to the three logs."""

import io
import json
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from uac_git.model.ids import fact_id, make_id, message_id
from uac_git.model.lines import Edit, EditLine, Fact, FactLine, Line, Message
from uac_git.model.results import Finding
from uac_git.model.times import instant
from uac_git.store.tree import Files

FACTS = "facts.jsonl"
EDITS = "edits.jsonl"
ARCHIVE = "archive"

_DECODERS: dict[str, msgspec.json.Decoder[Any]] = {
    ARCHIVE: msgspec.json.Decoder(Message),
    FACTS: msgspec.json.Decoder(FactLine),
    EDITS: msgspec.json.Decoder(EditLine),
}
E = TypeVar("E", bound=Edit)


@dataclass(frozen=True)
class Logs:
    lines: dict[str, Line]
    unreadable: list[Finding]


def is_log(path: str) -> bool:
    return path.partition("/")[0] in _DECODERS


def numbered(data: bytes) -> Iterator[tuple[int, bytes]]:
    # Not splitlines(), which splits on more than newlines.
    return ((n, raw) for n, raw in enumerate(data.split(b"\n"), 1) if raw.strip())


def decode(path: str, raw: bytes) -> Line:
    """Raises ValueError."""
    try:
        line: Line = _DECODERS[path.partition("/")[0]].decode(raw)
    except (msgspec.MsgspecError, RecursionError) as error:
        raise ValueError(str(error)) from None
    if isinstance(line, Message | Fact):
        instant(line.said)
    return line


def is_among(path: str, raw: bytes, ids: Container[str]) -> bool:
    try:
        return decode(path, raw).id in ids
    except ValueError:
        return False


def parse(files: Files, sizes: Mapping[str, int] | None = None) -> Logs:
    """With `sizes`, only those logs and only so much of each."""
    lines: dict[str, Line] = {}
    unreadable: list[Finding] = []
    for path in filter(is_log, files if sizes is None else sizes):
        data = files[path] if sizes is None else files[path][: sizes[path]]
        for line in _lines_of(path, data, unreadable):
            # Two clones can word one fact differently. Every clone picks the same one.
            known = lines.setdefault(line.id, line)
            if known is not line and encode(line) < encode(known):
                lines[line.id] = line
    return Logs(lines, unreadable)


def _lines_of(path: str, data: bytes, unreadable: list[Finding]) -> list[Line]:
    # All at once if all is well, which is several times faster.
    with suppress(ValueError, msgspec.MsgspecError, RecursionError):
        rows = filter(bytes.strip, io.BytesIO(data))
        lines = list(map(_DECODERS[path.partition("/")[0]].decode, rows))
        for said in {getattr(line, "said", None) for line in lines}:
            instant(said)
        return lines
    lines = []
    for number, raw in numbered(data):
        try:
            lines.append(decode(path, raw))
        except ValueError as error:
            unreadable.append(Finding("logs", path, number, f"not a log line: {error}"))
    return lines


def facts_named(data: bytes, ids: Collection[str]) -> dict[str, Fact]:
    """Those of them that stand in the facts log as we write them."""
    starts = {f'{{"kind":"fact","id":"{item}"'.encode() for item in ids}
    rows = (row for row in io.BytesIO(data) if row[:40] in starts)
    return {
        line.id: line for row in rows if isinstance(line := decode(FACTS, row), Fact)
    }


def encode(line: Line) -> bytes:
    if isinstance(line, Message) and not line.text.isascii():
        # msgspec leaves a UTF-8 copy on each string for life, so it gets a spare one.
        line = msgspec.structs.replace(line, text=line.text[:1] + line.text[1:])
    data = msgspec.json.encode(line)
    # Other people's readers split lines on these three too.
    for char in "\x85\u2028\u2029":
        data = data.replace(char.encode(), b"\\u%04x" % ord(char))
    return data


def sealed(edit: E) -> E:
    """The edit with the id that its content gives it."""
    return msgspec.structs.replace(edit, id=_edit_id(msgspec.to_builtins(edit)))


def has_true_id(line: Line, raw: bytes) -> bool:
    if isinstance(line, Fact):
        return line.id == fact_id(line.message, line.span, line.ordinal)
    if isinstance(line, Message):
        return line.id == message_id(line.origin, line.role, line.text)
    return line.id == _edit_id(json.loads(raw))


def is_misquoted(line: Line, lines: Mapping[str, Line]) -> bool:
    if not isinstance(line, Fact):
        return False
    message = lines.get(line.message)
    if not isinstance(message, Message) or not has_true_id(message, b""):
        return False
    return not line.quote or message.text[slice(*line.span)] != line.quote


def _edit_id(fields: dict[str, object]) -> str:
    return make_id("e", {name: fields[name] for name in fields if name != "id"})


def path_of(line: Line) -> str:
    if isinstance(line, Message):
        return f"{ARCHIVE}/{line.said[:7] if line.said else 'undated'}.jsonl"
    return FACTS if isinstance(line, FactLine) else EDITS


def appended(files: Files, lines: Iterable[Line]) -> dict[str, bytes]:
    """The new content of each log that these lines go to."""
    # Not lists of rows, which would hold a large import twice.
    added: dict[str, io.BytesIO] = defaultdict(io.BytesIO)
    for line in lines:
        added[path_of(line)].writelines([encode(line), b"\n"])
    return {
        path: _ended(files.get(path, b"")) + added.pop(path).getvalue()
        for path in list(added)
    }


def _ended(data: bytes) -> bytes:
    return data if not data or data.endswith(b"\n") else data + b"\n"
