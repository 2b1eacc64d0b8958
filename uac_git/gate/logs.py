"""The logs only grow, every line is well formed, and every citation resolves."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from uac_git.model.lines import Cited, Declare, Extend, Fact, Line, Message
from uac_git.model.results import Finding
from uac_git.render.snapshot import Snapshot
from uac_git.replay.schema import objections
from uac_git.store import logs

_NEVER_EDIT = "logs are append-only; undo the change, and use uac-git to correct a fact"


def log_findings(after: Snapshot, parents: Sequence[Snapshot]) -> Iterator[Finding]:
    for path in _logs_in(after, unless_in=parents):
        data, olds = after.files[path], [p.files.get(path, b"") for p in parents]
        start = len(olds[0]) if len(olds) == 1 and _grows(olds[0], data) else 0
        known = {raw for old in olds if not start for raw in old.split(b"\n")}
        # Counting a large log's lines takes longer than checking its new ones.
        above = cache(partial(data.count, b"\n", 0, start))
        for number, raw in logs.numbered(data[start:]):
            if raw in known:
                continue
            try:
                reason = _fault(logs.decode(path, raw), raw, after)
            except ValueError as error:
                reason = f"not a log line: {error}"
            if reason:
                yield Finding("logs", path, above() + number, reason)


def _logs_in(snapshot: Snapshot, unless_in: Sequence[Snapshot]) -> list[str]:
    paths = list(filter(logs.is_log, snapshot.files))
    for other in unless_in:
        paths = [
            path for path in paths if other.files.get(path) != snapshot.files[path]
        ]
    return paths


def _grows(old: bytes, new: bytes) -> bool:
    return new.startswith(old) and (not old or old.endswith(b"\n"))


def removals(after: Snapshot, parent: Snapshot) -> Iterator[Finding]:
    for path in _logs_in(parent, unless_in=[after]):
        old, new = parent.files[path], after.files.get(path, b"")
        if _grows(old, new):
            continue
        kept = set(new.split(b"\n"))
        unreadable = {f.line for f in parent.logs.unreadable if f.file == path}
        for number, raw in logs.numbered(old):
            if raw in kept or number in unreadable:
                continue
            line = logs.decode(path, raw)
            forged = not logs.has_true_id(line, raw) or logs.is_misquoted(
                line, parent.logs.lines
            )
            if not forged and line.id not in after.state.erased:
                yield Finding(
                    "logs", path, number, f"removed or changed: {_NEVER_EDIT}"
                )


def _fault(line: Line, raw: bytes, after: Snapshot) -> str | None:
    lines = after.logs.lines
    if not logs.has_true_id(line, raw):
        return f"{line.id} is not the id of this content; {_NEVER_EDIT}"
    if line.id in after.state.erased:
        return f"{line.id} was erased and may not come back"
    if isinstance(line, Fact):
        message = lines.get(line.message)
        if line.message in after.state.taken_back and message is None:
            return None
        if not isinstance(message, Message):
            return f"quotes {line.message}, which is not in the archive"
        if message.role == "assistant":
            return "quotes an assistant, and facts come only from people"
        if logs.is_misquoted(line, lines):
            return f"its quote is not in {line.message}"
    if isinstance(line, Cited):
        for fact in line.facts:
            if (
                not isinstance(lines.get(fact), Fact)
                and fact not in after.state.taken_back
            ):
                return f"cites {fact}, which is not in {logs.FACTS}"
    if isinstance(line, Declare | Extend):
        return next(iter(objections(line.type)), None)
    return None
