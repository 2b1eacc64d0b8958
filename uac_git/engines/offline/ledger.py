"""The records of one collection as a batch changes them, and the edits that do it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from uac_git.engines.language.periods import Period
from uac_git.engines.offline.reading.clause import Clause
from uac_git.model.reply import AnyProposal, FieldValue, RetireRecord, SetRecord
from uac_git.model.schema import Record, Value

# A lookup sees at most this many records, so that a batch takes linear time.
_CANDIDATES = 64

# People report a change some weeks late, but seldom later.
_LATE_DAYS = 31
# The key under which every record is filed.
ANY = ""

Values = Mapping[str, Value]
Keys = Callable[[Values], Iterable[str]]


@dataclass(eq=False)
class Entry:
    ref: str
    who: str
    values: dict[str, Value]
    said: str = ""
    live: bool = True

    def period(self, field: str) -> Period | None:
        value = self.values.get(field)
        return Period.parse(value) if value else None

    def is_newer_than(self, when: Period | None) -> bool:
        """What ended long before the record was stated was some earlier one."""
        said = Period.parse(self.said[:10])
        return bool(when and said and (said.first - when.last).days > _LATE_DAYS)


@dataclass(eq=False, repr=False)
class Ledger:
    collection: str
    # The names under which a record with some values can be found.
    keys: Keys
    edits: list[AnyProposal]
    labels: Iterator[str]
    others: Mapping[str, "Ledger"]
    # Filed on first use, as most statements touch few collections.
    records: list[Record] = field(default_factory=list)

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Entry]]:
        index: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for record in sorted(self.records, key=lambda record: record.said or ""):
            entry = Entry(record.id, record.who, dict(record.values), record.said or "")
            for key in {key.casefold() for key in (ANY, *self.keys(entry.values))}:
                index[record.who.casefold(), key].append(entry)
        return index

    def find(self, who: str, key: str = ANY) -> list[Entry]:
        """The most recently mentioned come first. Those retired in this batch count."""
        entries = self._index.get((who.casefold(), key.casefold()), [])
        return list(dict.fromkeys(reversed(entries[-_CANDIDATES:])))

    def latest(self, who: str, key: str = ANY) -> Entry | None:
        return next(iter(self.find(who, key)), None)

    def update(self, entry: Entry, values: Values, sources: Sequence[Clause]) -> None:
        self.set(entry, entry.who, values, sources)

    def set(
        self, entry: Entry | None, who: str, values: Values, sources: Sequence[Clause]
    ) -> None:
        """Without an entry, make a new record."""
        entry = entry or Entry(next(self.labels), who, {})
        said = sources[0].facts[0].said or ""
        if said >= entry.said:
            entry.values |= values
            entry.said, entry.live = said, True
        else:
            entry.values = {**values, **entry.values}
        self.file(entry)
        fields = [FieldValue(name, value) for name, value in values.items()]
        cited = _citations(sources)
        self._add(SetRecord(self.collection, fields, cited, entry.ref, entry.who))

    def retire(self, entry: Entry, source: Clause) -> None:
        entry.live = entry.live and (source.facts[0].said or "") < entry.said
        self._add(RetireRecord(entry.ref, _citations([source])))

    def _add(self, edit: AnyProposal) -> None:
        if edit not in self.edits[-4:]:
            self.edits.append(edit)

    def file(self, entry: Entry) -> None:
        for key in (ANY, *self.keys(entry.values)):
            entries = self._index[entry.who.casefold(), key.casefold()]
            others = [other for other in entries[-_CANDIDATES:] if other is not entry]
            entries[-_CANDIDATES:] = [*others, entry]


def by_value(*fields: str) -> Keys:
    """Files a record under the first of the fields that it has."""
    return lambda values: [str(values[f]) for f in fields if values.get(f)][:1]


def known(**values: Value | Period) -> dict[str, Value]:
    """Without the values that are unknown, which an edit must leave alone."""
    return {
        name: value.iso if isinstance(value, Period) else value
        for name, value in values.items()
        if value
    }


def _citations(sources: Sequence[Clause]) -> list[str]:
    return list(dict.fromkeys(fact.id for clause in sources for fact in clause.facts))
