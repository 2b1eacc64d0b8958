"""Replaying the edits that set, retire and join records."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from uac_git.model.lines import Cited, Fact, Retire, Same, Set
from uac_git.model.schema import OWNER, Field, Record, RecordType, Value
from uac_git.model.values import fits

# When a message was said, and its position in its conversation.
Place = tuple[float, int]

WHO = Field("who", "text")


@dataclass(frozen=True)
class Shelves:
    live: dict[str, Record] = field(default_factory=dict)
    retired: dict[str, Record] = field(default_factory=dict)
    withheld: dict[str, Record] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    # Edits that don't fit the schema, as after a clash between two clones.
    misfits: set[str] = field(default_factory=set)


def replay_records(
    edits: Iterable[Cited],
    types: Mapping[str, RecordType],
    facts: Mapping[str, Fact],
    places: Mapping[str, Place],
) -> Shelves:
    def order(edit: Set | Retire | Same) -> tuple[Place, int, str]:
        said = max(places[facts[fact].message] for fact in edit.facts)
        return said, edit.clock, edit.id

    ordered = sorted(
        (e for e in edits if isinstance(e, Set | Retire | Same)), key=order
    )
    shelves = Shelves()
    fields = {
        name: {f.name: f for f in (WHO, *kind.fields)} for name, kind in types.items()
    }
    homes: dict[str, str] = {}
    for edit in ordered:
        if isinstance(edit, Set) and not (
            _fits(edit, fields.get(edit.collection))
            and homes.setdefault(edit.record, edit.collection) == edit.collection
        ):
            shelves.misfits.add(edit.id)
    shelves.aliases.update(_aliases(ordered, homes))

    histories: dict[str, list[Set | Retire | Same]] = defaultdict(list)
    for edit in ordered:
        if edit.id not in shelves.misfits and edit.record in homes:
            histories[shelves.aliases.get(edit.record, edit.record)].append(edit)
    rank = {fact: number for number, fact in enumerate(facts)}
    for record_id, history in histories.items():
        kind = types[homes[record_id]]
        values: dict[str, Value] = {}
        retired = False
        for edit in history:
            if isinstance(edit, Set):
                values.update(edit.values)
            if not isinstance(edit, Same):
                retired = isinstance(edit, Retire)
        cited = sorted(
            {f for edit in history for f in edit.facts}, key=rank.__getitem__
        )
        who = str(values.pop("who", None) or OWNER)
        values = {
            f.name: v for f in kind.fields if (v := values.get(f.name)) is not None
        }
        whole = all(f.name in values for f in kind.fields if f.required)
        shelf = (
            shelves.retired if retired else shelves.live if whole else shelves.withheld
        )
        said = facts[cited[-1]].said
        shelf[record_id] = Record(
            record_id, kind.collection, who, values, tuple(cited), said
        )
    return shelves


def _fits(edit: Set, fields: Mapping[str, Field] | None) -> bool:
    return fields is not None and all(
        name in fields and fits(value, fields[name])
        for name, value in edit.values.items()
    )


def _aliases(edits: Iterable[Cited], homes: Mapping[str, str]) -> dict[str, str]:
    """Records that are the same go by the id of the one mentioned first."""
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
