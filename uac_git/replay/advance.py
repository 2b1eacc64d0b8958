"""A short cut through replay: new lines are worked into the state that they change.

It gives exactly what `replay` would, or None where it can't be sure of that, as for a
retraction or a record that shares its key. A property test holds it to both.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from uac_git.model.lines import (
    Ack,
    Declare,
    Edit,
    Extend,
    Fact,
    Line,
    Message,
    Read,
    Retire,
    Set,
)
from uac_git.model.schema import Record, key_index
from uac_git.replay.records import (
    Records,
    edit_order,
    note_former_key,
    place_of,
    replay_records,
)
from uac_git.replay.replay import by_clock, only, readers_of
from uac_git.replay.schema import displaced_name, objections, with_edit
from uac_git.replay.state import State

T = TypeVar("T", bound=Message | Fact | Record)

_KNOWN = (Message, Fact, Declare, Extend, Set, Retire, Read, Ack)
# A search takes about so many steps, so with more news than that it is quicker to sort.
_STEPS = 16


def advance(state: State, lines: Sequence[Line]) -> State | None:
    """`lines` are not in the logs yet."""
    edits = sorted((line for line in lines if isinstance(line, Edit)), key=by_clock)
    if (edits and edits[0].clock <= state.clock) or any(
        not isinstance(line, _KNOWN)
        or line.id in state.entangled
        or line.id in state.taken_back
        or line.id in state.readers
        for line in lines
    ):
        return None
    changes = [edit for edit in edits if isinstance(edit, Set | Retire)]
    after = _said(state, only(Message, lines), only(Fact, lines))
    after = after and _declared(after, edits)
    after = after and _typed(after, changes)
    after = after and _read(after, only(Read, edits), changes)
    return after and replace(
        after,
        acks=state.acks + only(Ack, edits),
        clock=edits[-1].clock if edits else state.clock,
    )


def _said(state: State, messages: list[Message], facts: list[Fact]) -> State | None:
    def order(message: Message) -> tuple[object, ...]:
        return place_of(message), message.id

    unread = [message for message in messages if message.role != "assistant"]
    state = replace(
        state,
        messages=_merged_by_id(state.messages, messages, order),
        pending_messages=_merged(state.pending_messages, unread, order),
    )
    if any(fact.message not in state.messages for fact in facts):
        return None
    return replace(
        state,
        facts=_merged_by_id(state.facts, facts, state.order_of),
        pending_facts=_merged(state.pending_facts, facts, state.order_of),
    )


def _declared(state: State, edits: Sequence[Edit]) -> State | None:
    """Only new collections and new fields, which leave every record as it is."""
    types = state.types
    for edit in edits:
        if not isinstance(edit, Declare | Extend):
            continue
        name, old = edit.type.collection, types.get(edit.type.collection)
        if (
            objections(edit.type)
            or name in state.entangled
            or isinstance(edit, Declare) == bool(old)
            or (old and old.standard != edit.type.standard)
            or displaced_name(name) in types
            or name in map(displaced_name, types)
        ):
            return None
        types = types | {name: with_edit(old, edit.type, isinstance(edit, Declare))}
        if old and types[name].fields[: len(old.fields)] != old.fields:
            return None
    return replace(state, types=types)


def _typed(state: State, edits: Sequence[Set | Retire]) -> State | None:
    """Replays the records that the edits name, each from its first edit."""
    if not edits:
        return state
    named = {edit.record for edit in edits}
    if not state.entangled.isdisjoint(named) or any(
        fact not in state.facts for edit in edits for fact in edit.facts
    ):
        return None
    earlier = [edit for record in named for edit in state.histories.get(record, ())]
    was, now = _replayed(state, earlier), _replayed(state, [*earlier, *edits])
    old_keys = key_index(was.known.values(), state.types)
    new_keys = key_index(now.known.values(), state.types)
    keyed = sum(bool(state.types[r.collection].key) for r in now.known.values())
    if (
        now.misfits
        or now.entangled
        or now.duplicates
        or len(new_keys) < keyed
        or any(key in state.keys and key not in old_keys for key in new_keys)
        or any(displaced_name(r.collection) in state.types for r in now.known.values())
        or not was.former_keys.items() <= now.former_keys.items()
    ):
        return None
    keys, histories = state.keys | new_keys, state.histories | now.histories
    for key in old_keys.keys() - new_keys.keys():
        del keys[key]
    former_keys = dict(state.former_keys)
    for key, name in now.former_keys.items():
        note_former_key(former_keys, key, name)

    def order(record: Record) -> tuple[object, ...]:
        first = histories[record.id][0]
        cited = (state.facts[fact].message for fact in first.facts)
        return edit_order(first, [place_of(state.messages[m]) for m in cited])

    def placed(old: dict[str, Record], new: dict[str, Record]) -> dict[str, Record]:
        kept = dict(old)
        for name in named & old.keys():
            if name in new and histories[name][0] == state.histories[name][0]:
                kept[name] = new[name]
            else:
                del kept[name]
        return _merged_by_id(kept, [r for r in new.values() if r.id not in kept], order)

    return replace(
        state,
        records=placed(state.records, now.live),
        retired=placed(state.retired, now.retired),
        withheld=placed(state.withheld, now.withheld),
        histories=histories,
        keys=keys,
        former_keys=former_keys,
    )


def _replayed(state: State, edits: Sequence[Any]) -> Records:
    cited = state.live_facts({fact for edit in edits for fact in edit.facts})
    facts = {fact.id: fact for fact in cited}
    places = {f.message: place_of(state.messages[f.message]) for f in cited}
    return replay_records(edits, state.types, facts, state.messages, places)


def _read(
    state: State, reads: Sequence[Read], edits: Sequence[Set | Retire]
) -> State | None:
    if not reads and not edits:
        return state
    readers = state.readers | readers_of(reads, state.readers)
    marked = {item for read in reads for item in read.inputs}
    cited = {fact for edit in edits for fact in edit.facts}
    if (
        any(read.settles for read in reads)
        or not state.entangled.isdisjoint(marked)
        or any(fact not in readers for fact in cited)
    ):
        return None
    untyped = state.untyped
    if any(fact in state.readers for fact in cited):
        untyped = [fact for fact in untyped if fact.id not in cited]
    left = [f for f in state.pending_facts if f.id in marked and f.id not in cited]
    return replace(
        state,
        pending_messages=[m for m in state.pending_messages if m.id not in marked],
        pending_facts=[f for f in state.pending_facts if f.id not in marked],
        untyped=_merged(untyped, left, state.order_of),
        readers=readers,
    )


def _merged(old: list[T], new: list[T], order: Callable[[T], Any]) -> list[T]:
    """`old` is in order already."""
    if not new:
        return old
    if len(new) * _STEPS > len(old):
        return sorted(old + new, key=order)
    merged: list[T] = []
    start = 0
    for item in sorted(new, key=order):
        end = bisect(old, order(item), start, key=order)
        merged += [*old[start:end], item]
        start = end
    return merged + old[start:]


def _merged_by_id(
    old: dict[str, T], new: list[T], order: Callable[[T], Any]
) -> dict[str, T]:
    if not new:
        return old
    new = sorted(new, key=order)
    if not old or order(next(reversed(old.values()))) < order(new[0]):
        return old | {item.id: item for item in new}
    items, merged = list(old.values()), dict(old)
    later = items[bisect(items, order(new[0]), key=order) :]
    for _ in later:
        merged.popitem()
    for item in _merged(later, new, order):
        merged[item.id] = item
    return merged
