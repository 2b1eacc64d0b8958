"""Cutting pending input into pieces whose size does not grow with the memory."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from uac_git.codegen.snapshot import Snapshot
from uac_git.codegen.state import State
from uac_git.engines.interface import Batch, Window
from uac_git.model.lines import Fact, Message
from uac_git.model.schema import Record
from uac_git.model.standard import standard_types

WINDOW_CHARACTERS = 12_000
CONTEXT_MESSAGES = 4
MATCHING_RECORDS = 40
RECENT_RECORDS = 15
# Single characters for scripts that are written without spaces.
_WORD = re.compile(r"[\u2e80-\ud7af]|[^\W_\u2e80-\ud7af]{3,}")


def windows(snapshot: Snapshot, pending: Iterable[Message]) -> Iterator[Window]:
    wanted = {message.id for message in pending}
    threads: dict[str, list[Message]] = defaultdict(list)
    for message in snapshot.state.messages.values():
        threads[message.conversation].append(message)
    for thread in threads.values():
        for run in _runs(thread, wanted):
            shown = thread[max(0, run[0] - CONTEXT_MESSAGES) : run[-1] + 1]
            yield Window(shown, frozenset(thread[n].id for n in run), snapshot.settings)


def _runs(thread: Sequence[Message], wanted: set[str]) -> Iterator[list[int]]:
    run: list[int] = []
    size = 0
    for number, message in enumerate(thread):
        size += len(message.text)
        if run and size > WINDOW_CHARACTERS:
            yield run
            run = []
        if message.id in wanted:
            size = size if run else len(message.text)
            run.append(number)
    if run:
        yield run


def batch_of(snapshot: Snapshot, facts: Sequence[Fact], bounded: bool) -> Batch:
    state = snapshot.state
    texts = (f"{fact.text} {fact.subject}" for fact in facts)
    return Batch(
        facts=facts,
        messages={fact.message: state.messages[fact.message] for fact in facts},
        types={**standard_types(), **state.types},
        records=(
            relevant_records(state, texts) if bounded else list(state.records.values())
        ),
        settings=snapshot.settings,
    )


def relevant_records(state: State, texts: Iterable[str]) -> list[Record]:
    """Those that share rare words with a text, and the latest, which "it" may mean."""
    records = list(state.records.values())
    holders: dict[str, list[int]] = defaultdict(list)
    for number, record in enumerate(records):
        about = " ".join(
            map(str, (record.collection, record.who, *record.values.values()))
        )
        for word in _words(about):
            holders[word].append(number)
    # Each text's best match comes before any text's second best.
    ranks: dict[int, int] = {}
    for text in texts:
        scores: Counter[int] = Counter()
        for word in _words(text) & holders.keys():
            weight = round(1000 * math.log(1 + len(records) / len(holders[word])))
            scores.update(dict.fromkeys(holders[word][-MATCHING_RECORDS:], weight))
        best = sorted(scores, key=lambda number: (-scores[number], -number))
        for rank, number in enumerate(best[:MATCHING_RECORDS]):
            ranks[number] = min(rank, ranks.get(number, rank))
    chosen = set(sorted(ranks, key=lambda n: (ranks[n], -n))[:MATCHING_RECORDS])
    chosen.update(range(len(records))[-RECENT_RECORDS:])
    return [records[number] for number in sorted(chosen)]


def _words(text: str) -> set[str]:
    # Five letters are stem enough to match "allergic" with "allergies".
    return {word.removesuffix("s")[:5] for word in _WORD.findall(text.casefold())}
