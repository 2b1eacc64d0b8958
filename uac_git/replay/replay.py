"""Log lines to state. It never fails, and never depends on the order of the lines."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import TypeVar

from uac_git.model.evidence import spelled
from uac_git.model.lines import (
    Ack,
    Cited,
    Conflict,
    Declare,
    Edit,
    Extend,
    Fact,
    Line,
    Message,
    Read,
    Retract,
    Rule,
    Span,
    Supersede,
    Tombstone,
)
from uac_git.model.schema import Key, Record, RecordType, Value, key_index, natural_key
from uac_git.replay.fitting import rehomed, types_for
from uac_git.replay.records import Records, fact_order, place_of, replay_records
from uac_git.replay.state import State
from uac_git.replay.stranded import stranded_lines

L = TypeVar("L", bound=Line)


def replay(lines: Collection[Line]) -> State:
    tombstones = only(Tombstone, lines)
    erased = frozenset(target for stone in tombstones for target in stone.targets)
    gone = _taken_back(lines, erased)
    standing = [line for line in lines if line.id not in gone] if gone else lines

    places = {message.id: place_of(message) for message in only(Message, standing)}
    messages = sorted(only(Message, standing), key=lambda m: (places[m.id], m.id))
    quoting = only(Fact, standing)
    facts = [fact for fact in quoting if fact.message in places]
    facts.sort(key=lambda fact: fact_order(fact, places[fact.message]))
    fact_by_id = {fact.id: fact for fact in facts}
    message_by_id = {message.id: message for message in messages}

    edits = sorted((e for e in standing if isinstance(e, Edit)), key=by_clock)
    cited = [edit for edit in edits if isinstance(edit, Cited)]
    supported = [e for e in cited if all(map(fact_by_id.__contains__, e.facts))]
    undone = _schema(line for line in (lines if gone else ()) if line.id in gone)
    declared = _schema(edits)
    types = types_for(declared, undone, supported)
    supported = rehomed(supported, types)
    found = replay_records(supported, types, fact_by_id, message_by_id, places)
    keys = key_index(found.known.values(), types)
    conflicts = only(Conflict, supported)
    live = {edit.id for edit in supported} - found.misfits

    reads = only(Read, edits)
    readers = readers_of(reads, {})
    dead = [edit for edit in cited if edit.id not in live]
    reopened = [(edit.id, edit.facts) for edit in dead]
    reopened += [(stone.id, stone.reopens) for stone in tombstones]
    unsettled = _unsettled(reopened, reads)
    pending = [f for f in facts if f.id not in readers or f.id in unsettled]
    accounted = {f for edit in cited if edit.id in live for f in edit.facts}
    entangled = {fact.message for fact in quoting if fact.message not in places}
    entangled.update(
        accounted.difference(readers),
        (fact for _, cause in reopened for fact in cause),
        found.entangled,
        found.aliases,
        found.aliases.values(),
        _sharing_a_key(found.known.values(), types, keys),
        (side for conflict in conflicts for side in conflict.sides),
        (edit.type.collection for edit in undone),
        {edit.type.collection for edit in declared} - types.keys(),
    )
    accounted.update(fact.id for fact in pending)

    return State(
        messages=message_by_id,
        facts=fact_by_id,
        types=types,
        records=found.live,
        retired=found.retired,
        withheld=found.withheld,
        keys=keys,
        former_keys=found.former_keys,
        aliases=found.aliases,
        duplicates=found.duplicates,
        histories=found.histories,
        rules={rule.name: rule for rule in only(Rule, supported)},
        conflicts=_standing(conflicts, found),
        acks=only(Ack, edits),
        pending_messages=[
            m for m in messages if m.role != "assistant" and m.id not in readers
        ],
        pending_facts=pending,
        untyped=[fact for fact in facts if fact.id not in accounted],
        unsettled=unsettled,
        readers=readers,
        forgotten=_forgotten(lines, gone),
        taken_back=gone,
        dead=gone | {edit.id for edit in dead},
        stranded=stranded_lines(
            lines,
            gone,
            (fact for fact in quoting if fact.message not in places),
            dead,
            (edit for edit in supported if edit.id in live),
            found.misfits,
        ),
        entangled=entangled,
        erased=erased,
        clock=max((line.clock for line in lines if isinstance(line, Edit)), default=0),
    )


def only(kind: type[L], lines: Iterable[object]) -> list[L]:
    return [line for line in lines if isinstance(line, kind)]


def _schema(lines: Iterable[Line]) -> list[Declare | Extend]:
    return [line for line in lines if isinstance(line, Declare | Extend)]


def _sharing_a_key(
    records: Iterable[Record], types: Mapping[str, RecordType], keys: Mapping[Key, str]
) -> Iterator[str]:
    indexed = set(keys.values())
    for record in records:
        if record.id not in indexed and (kind := types[record.collection]).key:
            yield from (record.id, keys[natural_key(kind, record.who, record.values)])


def readers_of(
    reads: Iterable[Read], earlier: Mapping[str, frozenset[str]]
) -> dict[str, frozenset[str]]:
    """Items share their sets, as one set each would outweigh the facts themselves."""
    readers: dict[str, frozenset[str]] = {}
    shared: dict[frozenset[str], frozenset[str]] = {}
    for read in reads:
        own = frozenset([read.engine])
        for item in read.inputs:
            others = readers.get(item) or earlier.get(item)
            engines = others | own if others else own
            readers[item] = shared.setdefault(engines, engines)
    return readers


def by_clock(edit: Edit) -> tuple[int, str]:
    return edit.clock, edit.id


def _taken_back(lines: Iterable[Line], erased: frozenset[str]) -> set[str]:
    """Latest first, so that a retraction that was itself retracted takes nothing."""
    gone = set(erased)
    retractions = [line for line in lines if isinstance(line, Retract | Supersede)]
    for line in sorted(retractions, key=by_clock, reverse=True):
        if line.id not in gone:
            gone.update(line.targets)
    return gone


def _forgotten(lines: Iterable[Line], gone: set[str]) -> dict[str, list[Span]]:
    spans: dict[str, list[Span]] = {}
    for line in lines if gone else ():
        if line.id in gone and isinstance(line, Fact):
            spans.setdefault(line.message, []).append(line.span)
    return {message: sorted(found) for message, found in spans.items()}


def _standing(conflicts: Iterable[Conflict], found: Records) -> list[Conflict]:
    def holds(record_id: str, values: Mapping[str, Value]) -> bool:
        record = found.live.get(found.aliases.get(record_id, record_id))
        return record is not None and _as_text(record.values) == _as_text(values)

    # One record alone can be wrong in several ways.
    latest = {(frozenset(c.sides), len(c.sides) > 1 or c.message): c for c in conflicts}
    return [c for c in latest.values() if all(holds(*side) for side in c.sides.items())]


def _as_text(values: Mapping[str, Value]) -> dict[str, str]:
    """A merge can turn a field into text, which is no change to its value."""
    return {name: spelled(value) for name, value in values.items()}


def _unsettled(
    reopened: Iterable[tuple[str, tuple[str, ...]]], reads: Iterable[Read]
) -> dict[str, set[str]]:
    """Read marks name what they settle, since clocks can't order two clones' work."""
    read_again: dict[str, list[frozenset[str]]] = defaultdict(list)
    for read in reads:
        inputs = frozenset(read.inputs if read.settles else ())
        for cause in read.settles:
            read_again[cause].append(inputs)
    unsettled: dict[str, set[str]] = defaultdict(set)
    for cause, facts in reopened:
        for fact in facts:
            if not any(fact in inputs for inputs in read_again[cause]):
                unsettled[fact].add(cause)
    return dict(unsettled)
