"""A saved replay, so that a command need only read the lines that were added since.

It is keyed on the bytes of the logs that it covers and on the code that replayed them,
so it is never stale. It names lines by their ids: a copy of them would load a little
faster than the logs parse, but take three times the disk and six times as long to save.
"""

import hashlib
import io
import pickle
import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, get_args

import msgspec

from uac_git.model.lines import Line
from uac_git.model.schema import Field, Record, RecordType
from uac_git.model.shipped import PACKAGE, fingerprint
from uac_git.replay.advance import advance
from uac_git.replay.state import State
from uac_git.store import logs
from uac_git.store.tree import Files

# Taken at import, as an upgrade can change the files under a running process.
_VERSION = fingerprint(PACKAGE, "model/*.py", "store/logs.py", "replay/*.py")
_CLASSES = {c.__name__: c for c in (*get_args(Line), Field, Record, RecordType)}


@dataclass(frozen=True)
class Replayed:
    """Logs that were parsed already, and their state if that is known too."""

    logs: logs.Logs
    state: State | None
    # How many of the lines the saved checkpoint spares the next command.
    saved: int = 0


class _Header(msgspec.Struct):
    version: str
    # The size and the hash of each log.
    covers: dict[str, tuple[int, str]]
    checksum: int


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> type:
        """Only our data, so that no file can run code."""
        if name not in _CLASSES:
            raise pickle.UnpicklingError(name)
        return _CLASSES[name]


def dump(files: Files, parsed: logs.Logs, state: State) -> bytes:
    read_by = defaultdict(list)
    for item, engines in state.readers.items():
        read_by[engines].append(item)
    named = {
        "messages": " ".join(state.messages),
        "facts": " ".join(state.facts),
        "untyped": " ".join(fact.id for fact in state.untyped),
        "readers": {engines: " ".join(items) for engines, items in read_by.items()},
        # An edit that had to be made to fit its type is no longer the logs' line.
        "histories": [
            (
                " ".join([record, *(edit.id for edit in edits)])
                if all(edit == parsed.lines[edit.id] for edit in edits)
                else (record, edits)
            )
            for record, edits in state.histories.items()
        ],
    }
    whole = {f.name: getattr(state, f.name) for f in fields(state)}
    body = pickle.dumps(whole | named, pickle.HIGHEST_PROTOCOL)
    covers = {path: _measure(files[path]) for path in filter(logs.is_log, files)}
    header = msgspec.json.encode(_Header(_VERSION, covers, zlib.crc32(body)))
    return b"\n".join([header, body])


def restore(saved: bytes, files: Files) -> Replayed | None:
    """What parsing and replay would give, if these logs extend the saved ones."""
    stream = io.BytesIO(saved)
    try:
        header = msgspec.json.decode(stream.readline(), type=_Header)
        added = _added(header, files)
        checksum = zlib.crc32(memoryview(saved)[stream.tell() :])
        if added is None or checksum != header.checksum:
            return None
        named = _Unpickler(stream).load()
    except (msgspec.MsgspecError, pickle.UnpicklingError):
        return None
    new = logs.parse(added)
    lines = logs.parse(files, {p: size for p, (size, _) in header.covers.items()}).lines
    if new.unreadable or not lines.keys().isdisjoint(new.lines):
        return None
    state = advance(_state(named, lines), list(new.lines.values()))
    covered = len(lines) if state else 0
    lines.update(new.lines)
    return Replayed(logs.Logs(lines, []), state, covered)


def _state(named: dict[str, Any], lines: Mapping[str, Any]) -> State:
    def found(ids: str) -> list[Any]:
        return list(map(lines.__getitem__, ids.split()))

    histories = {}
    for entry in named["histories"]:
        record, edits = entry.split(" ", 1) if isinstance(entry, str) else entry
        histories[record] = tuple(found(edits)) if isinstance(edits, str) else edits
    readers: dict[str, frozenset[str]] = {}
    for engines, items in named["readers"].items():
        readers |= dict.fromkeys(items.split(), engines)
    whole: dict[str, Any] = {
        "messages": {message.id: message for message in found(named["messages"])},
        "facts": {fact.id: fact for fact in found(named["facts"])},
        "untyped": found(named["untyped"]),
        "readers": readers,
        "histories": histories,
    }
    return State(**named | whole)


def _added(header: _Header, files: Files) -> Files | None:
    """What follows the part of each log that is covered. None if that part differs."""
    if header.version != _VERSION or not header.covers.keys() <= files.keys():
        return None
    added = {path: files[path] for path in filter(logs.is_log, files)}
    for path, (size, digest) in header.covers.items():
        data = added.pop(path)
        if _measure(memoryview(data)[:size]) != (size, digest):
            return None
        if len(data) > size:
            if size and data[size - 1 : size] != b"\n":
                return None
            added[path] = data[size:]
    return added


def _measure(data: bytes | memoryview) -> tuple[int, str]:
    return len(data), hashlib.sha256(data).hexdigest()
