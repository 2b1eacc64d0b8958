"""Every doubt that the logs leave open, whatever the day's alerts."""

import re
import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date

import msgspec

from uac_git.engines.language.words import fold
from uac_git.model.doubts import Doubt, Respelling
from uac_git.model.lines import DATA, Fact
from uac_git.questions.clashes import clashes
from uac_git.questions.cues import ANY_ENDING
from uac_git.questions.endings import endings
from uac_git.questions.names import names_in
from uac_git.questions.readings import misspellings, unsure_readings
from uac_git.render.snapshot import Snapshot
from uac_git.replay.state import State
from uac_git.store.cache import CacheFile
from uac_git.store.logs import FACTS

_FACT_ID = re.compile(rb"f_[0-9a-f]{16}")


class _Scan(msgspec.Struct):
    """What the start of the facts log holds, so that a write reads only its news."""

    version: str = ""
    size: int = 0
    checksum: int = 0
    # The messages that name anything in the tables.
    naming: set[str] = set()
    # The facts of those messages, and the facts that may end things.
    health: set[str] = set()
    endings: set[str] = set()


def find_doubts(
    head: Snapshot,
    day: date,
    respellings: Mapping[str, Respelling],
    saved: CacheFile,
    version: str,
) -> list[Doubt]:
    """Those that may matter on this day or later."""
    state, scan = head.state, _scanned(head, saved, version)
    found = [
        *clashes(state, state.live_facts(scan.health), day),
        *endings(state, state.live_facts(scan.endings), day),
        *unsure_readings(state),
        *misspellings(state, respellings),
    ]
    seen: dict[str, list[str]] = defaultdict(list)
    for answer in state.acks:
        seen[answer.alert] += answer.seen
    return [d for d in found if d.id not in seen or _has_news(state, d, seen[d.id])]


def _has_news(state: State, doubt: Doubt, seen: Sequence[str]) -> bool:
    """A no about last year's prescription must not hide this year's."""
    old = [state.facts[fact] for fact in seen if fact in state.facts]
    last = max(((fact.said or "")[:10] for fact in old), default="")
    words = {fact.quote.casefold() for fact in old}
    return any(
        fact.engine != DATA
        and (fact.said or "")[:10] > last
        and fact.quote.casefold() not in words
        for fact in map(state.facts.__getitem__, doubt.facts)
    )


def _scanned(head: Snapshot, saved: CacheFile, version: str) -> _Scan:
    log, scan = memoryview(head.files.get(FACTS, b"")), _Scan(version)
    with suppress(msgspec.MsgspecError):
        kept = msgspec.json.decode(saved.read(), type=_Scan)
        if (kept.version, kept.checksum) == (version, zlib.crc32(log[: kept.size])):
            scan = kept
    if not (news := log[scan.size :]):
        return scan
    lines, known = head.logs.lines, len(scan.naming)
    for name in _FACT_ID.findall(news):
        if not isinstance(fact := lines.get(name.decode()), Fact):
            continue
        if fact.engine != DATA and names_in(fact.text):
            scan.naming.add(fact.message)
        if fact.engine != DATA and ANY_ENDING.search(fold(fact.text)):
            scan.endings.add(fact.id)
        if fact.message in scan.naming:
            scan.health.add(fact.id)
    if len(scan.naming) > known:
        facts = (line for line in lines.values() if isinstance(line, Fact))
        scan.health = {fact.id for fact in facts if fact.message in scan.naming}
    scan.size, scan.checksum = len(log), zlib.crc32(news, scan.checksum)
    saved.write(msgspec.json.encode(scan))
    return scan
