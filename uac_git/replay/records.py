"""Replaying the edits that set, retire and join records."""

import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from uac_git.model.lines import (
    CORRECTION,
    DATA,
    OFFLINE,
    Cited,
    Edit,
    Fact,
    Message,
    Retire,
    Same,
    Set,
)
from uac_git.model.schema import (
    OWNER,
    Key,
    Record,
    RecordType,
    Value,
    natural_key,
)
from uac_git.model.text import one_line
from uac_git.model.times import instant
from uac_git.replay.fitting import fields_by_collection, fitted

# When a message was said, and its position in its conversation.
Place = tuple[str, float, int]
# The edits of one record, in the order in which they count.
History = tuple[Set | Retire | Same, ...]

_QUOTE_LENGTH = 68


def place_of(message: Message) -> Place:
    return *instant(message.said), message.position


def fact_order(fact: Fact, place: Place) -> tuple[object, ...]:
    return place, fact.message, fact.span, fact.ordinal, fact.id


def edit_order(edit: Edit, cited: Iterable[Place]) -> tuple[Place, int, str]:
    return max(cited), edit.clock, edit.id


@dataclass(frozen=True)
class Records:
    live: dict[str, Record] = field(default_factory=dict)
    retired: dict[str, Record] = field(default_factory=dict)
    withheld: dict[str, Record] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    duplicates: dict[str, list[str]] = field(default_factory=dict)
    histories: dict[str, History] = field(default_factory=dict)
    former_keys: dict[Key, str] = field(default_factory=dict)
    # Records that are joined to another, or that edits name and no edit has made.
    entangled: set[str] = field(default_factory=set)
    # Edits that fit no type, as when a cherry-pick left its declaration behind.
    misfits: set[str] = field(default_factory=set)

    @property
    def known(self) -> dict[str, Record]:
        return self.withheld | self.retired | self.live


def replay_records(
    edits: Iterable[Cited],
    types: Mapping[str, RecordType],
    facts: Mapping[str, Fact],
    messages: Mapping[str, Message],
    places: Mapping[str, Place],
) -> Records:
    def order(edit: Set | Retire | Same) -> tuple[Place, int, str]:
        return edit_order(edit, [places[facts[fact].message] for fact in edit.facts])

    ordered = sorted(
        (e for e in edits if isinstance(e, Set | Retire | Same)), key=order
    )
    found = Records()
    fields = fields_by_collection(types)
    homes: dict[str, str] = {}
    for number, edit in enumerate(ordered):
        if isinstance(edit, Set):
            fit = fitted(edit, fields.get(edit.collection))
            if fit and homes.setdefault(fit.record, fit.collection) == fit.collection:
                ordered[number] = fit
            else:
                found.misfits.add(edit.id)
                found.entangled.update((edit.record, edit.collection))
    found.aliases.update(_aliases(ordered, homes))

    histories: dict[str, list[Set | Retire | Same]] = defaultdict(list)
    for edit in ordered:
        if edit.id not in found.misfits and edit.record in homes:
            histories[found.aliases.get(edit.record, edit.record)].append(edit)
        if edit.record not in homes or isinstance(edit, Same):
            found.entangled.update((edit.record, getattr(edit, "other", edit.record)))
    rank = dict(zip(facts, itertools.count()))
    required = {
        name: {f.name for f in kind.fields if f.required}
        for name, kind in types.items()
    }

    for record_id in list(histories):
        history = tuple(histories.pop(record_id))
        kind = types[homes[record_id]]
        values: dict[str, Value] = {}
        retired = confirmed = reviewed = is_stated = False
        quoted = corrected = None
        for edit in history:
            if isinstance(edit, Same):
                continue
            fact = facts[max(edit.facts, key=rank.__getitem__)]
            source = messages[fact.message].source
            reviewed |= source == CORRECTION
            if isinstance(edit, Set):
                is_news = retired or not edit.values.items() <= values.items()
                confirmed = edit.engine != OFFLINE or (confirmed and not is_news)
                is_stated |= source != CORRECTION or bool(edit.values)
                if source == CORRECTION and edit.values:
                    corrected = fact
                    key = natural_key(kind, str(values.get("who") or OWNER), values)
                    note_former_key(found.former_keys, key, record_id)
                elif fact.engine != DATA and (is_news or not quoted):
                    quoted, corrected = fact, None
                values.update(edit.values)
            retired = isinstance(edit, Retire)
        if not is_stated:
            # Only a confirmation is left of it.
            found.entangled.add(record_id)
            continue
        found.histories[record_id] = history
        cited: Sequence[str] = history[0].facts
        if len(history) > 1 or len(cited) > 1:
            cited = sorted(
                {f for edit in history for f in edit.facts}, key=rank.__getitem__
            )
        who = str(values.pop("who", None) or OWNER)
        values = {
            f.name: v for f in kind.fields if (v := values.get(f.name)) is not None
        }
        whole = required[kind.collection] <= values.keys()
        place = found.retired if retired else found.live if whole else found.withheld
        place[record_id] = Record(
            record_id,
            kind.collection,
            who,
            values,
            tuple(cited),
            facts[cited[-1]].said,
            confirmed,
            reviewed,
            _remark(quoted, corrected),
        )

    _join_duplicates(found, types, facts, rank)
    return found


def note_former_key(former_keys: dict[Key, str], key: Key, record: str) -> None:
    """Of several records that had it, the same one is kept in whatever order."""
    former_keys[key] = max(record, former_keys.get(key, record))


def _remark(quoted: Fact | None, corrected: Fact | None) -> str:
    if not quoted:
        return ""
    speaker = "" if quoted.speaker == OWNER else f", {one_line(quoted.speaker, 20)}"
    since = f" (corrected {(corrected.said or '')[:10]})" if corrected else ""
    quote = one_line(quoted.quote[:500], _QUOTE_LENGTH)
    return f'{(quoted.said or "undated")[:10]}{speaker}: "{quote}"{since}'


def replaced_facts(history: History) -> Iterator[tuple[str, str]]:
    """Each fact whose value no longer holds, with the fact that overrode it."""
    sets = [edit for edit in history if isinstance(edit, Set)]
    last = {name: edit for edit in sets for name in edit.values}
    final = [edit for edit in history if not isinstance(edit, Same)][-1:]
    ending = [edit for edit in final if isinstance(edit, Retire)]
    for edit in sets:
        # A value that was only made more exact, such as "2025-03", still holds.
        winners: Sequence[Set | Retire] = ending or [
            last[name]
            for name, value in edit.values.items()
            if not _restates(last[name].values[name], value)
        ]
        for later in winners[:1]:
            yield from (
                (fact, later.facts[-1])
                for fact in edit.facts
                if fact not in later.facts
            )


def _restates(new: Value, old: Value) -> bool:
    was, now = str(old).casefold(), str(new).casefold()
    return old is None or now == was or now.startswith(f"{was}-")


def _join_duplicates(
    found: Records,
    types: Mapping[str, RecordType],
    facts: Mapping[str, Fact],
    rank: Mapping[str, int],
) -> None:
    found.duplicates.update(_duplicates(found.live.values(), types))
    for first, others in found.duplicates.items():
        group = [found.live[first], *map(found.live.pop, others)]
        cited = sorted(
            {f for record in group for f in record.facts}, key=rank.__getitem__
        )
        values = {k: v for record in reversed(group) for k, v in record.values.items()}
        found.live[first] = replace(
            group[0],
            values=values,
            facts=tuple(cited),
            said=facts[cited[-1]].said,
            confirmed=any(record.confirmed for record in group),
            reviewed=any(record.reviewed for record in group),
        )
    firsts = {
        other: first for first, others in found.duplicates.items() for other in others
    }
    found.aliases.update(
        {a: firsts.get(b, b) for a, b in found.aliases.items()} | firsts
    )


def _duplicates(
    records: Iterable[Record], types: Mapping[str, RecordType]
) -> dict[str, list[str]]:
    """Records with one natural key that contradict each other in nothing."""
    groups: dict[Key, list[Record]] = defaultdict(list)
    for record in records:
        kind = types[record.collection]
        if kind.key and all(map(record.values.__contains__, kind.key)):
            groups[natural_key(kind, record.who, record.values)].append(record)
    duplicates: dict[str, list[str]] = defaultdict(list)
    for first, *others in (group for group in groups.values() if len(group) > 1):
        known, key = dict(first.values), types[first.collection].key
        for record in others:
            if all(k in key or known.get(k, v) == v for k, v in record.values.items()):
                known.update(record.values)
                duplicates[first.id].append(record.id)
    return duplicates


def _aliases(edits: Iterable[Cited], homes: Mapping[str, str]) -> dict[str, str]:
    """Records that are the same go by the id of the one mentioned first."""
    if not (edits := [edit for edit in edits if isinstance(edit, Same)]):
        return {}
    age = {record: number for number, record in enumerate(homes)}
    parents: dict[str, str] = {}

    def root(record: str) -> str:
        while record in parents:
            record = parents[record]
        return record

    for edit in edits:
        if isinstance(edit, Same) and homes.get(edit.record, 0) == homes.get(
            edit.other
        ):
            first, second = sorted(
                map(root, (edit.record, edit.other)), key=age.__getitem__
            )
            if first != second:
                parents[second] = first
    return {record: root(record) for record in parents}
