"""The records of one collection as a batch changes them, and the edits that do it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from uac_git.engines.language.periods import Period
from uac_git.engines.offline.clauses.clause import Clause
from uac_git.model.reply import FieldValue, RetireRecord, SetRecord
from uac_git.model.schema import Record, Value

# A lookup sees at most this many records, so that a batch takes linear time.
_CANDIDATES = 64
# People report a change some weeks late, but seldom later.
_LATE_DAYS = 31
_parse = lru_cache(maxsize=4096)(Period.parse)

Values = Mapping[str, Value]
Keys = Callable[[Values], Iterable[str]]
Edits = list[SetRecord | RetireRecord]


@dataclass(eq=False)
class Entry:
    ref: str
    who: str
    values: dict[str, Value]
    said: str = ""
    live: bool = True

    def period(self, field: str) -> Period | None:
        return _parse(str(self.values.get(field)))

    @cached_property
    def days(self) -> Period:
        """From its start to its end. Kept until its values change."""
        start = self.period("start") or Period.of(1)
        return Period(start.first, max(start, self.period("end") or start).last)

    def is_newer_than(self, when: Period | None) -> bool:
        """What ended long before the record was stated was some earlier one."""
        said = Period.parse(self.said[:10])
        return bool(when and said and (said.first - when.last).days > _LATE_DAYS)


@dataclass(eq=False, repr=False)
class Ledger:
    collection: str
    # The names under which a record with some values can be found.
    keys: Keys
    records: Sequence[Record]
    edits: Edits
    others: Mapping[str, "Ledger"]
    _entries: dict[str, Entry] = field(default_factory=dict)

    @cached_property
    def _index(self) -> dict[tuple[str, str], list[Entry | Record]]:
        index: dict[tuple[str, str], list[Entry | Record]] = defaultdict(list)
        own = [one for one in self.records if one.collection == self.collection]
        for record in sorted(own, key=lambda record: record.said or ""):
            for key in _folded(record.who, *self.keys(record.values)):
                index[key].append(record)
        return index

    def _entry(self, one: Entry | Record) -> Entry:
        """Made on demand, as a batch looks at few of the records."""
        if isinstance(one, Entry):
            return one
        if one.id not in self._entries:
            entry = Entry(one.id, one.who, dict(one.values), one.said or "")
            self._entries[one.id] = entry
        return self._entries[one.id]

    def find(self, who: str, key: str = "") -> list[Entry]:
        """The most recently mentioned come first. Those retired in this batch count."""
        found = self._index.get((who.casefold(), key.casefold()), [])
        return list(dict.fromkeys(map(self._entry, reversed(found[-_CANDIDATES:]))))

    def latest(self, who: str, key: str = "") -> Entry | None:
        return next(iter(self.find(who, key)), None)

    def set(
        self, entry: Entry | None, values: Values, *story: Clause | None, who: str = ""
    ) -> None:
        """Without an entry, make a new record: by default, the speaker's."""
        facts = [fact for clause in story if clause for fact in clause.facts]
        label, said = f"new{len(self.edits) + 1}", facts[0].said or ""
        entry = entry or Entry(label, who or next(filter(None, story)).speaker, {})
        if said >= entry.said:
            entry.values |= values
            entry.said, entry.live = said, True
        else:
            entry.values = {**values, **entry.values}
        vars(entry).pop("days", None)
        for key in _folded(entry.who, *self.keys(entry.values)):
            self._index[key].append(entry)
        fields = [FieldValue(name, value) for name, value in values.items()]
        cited = list(dict.fromkeys(fact.id for fact in facts))
        edit = SetRecord(self.collection, fields, cited, entry.ref, entry.who)
        if edit not in self.edits[-4:]:
            self.edits.append(edit)

    def retire(self, entry: Entry, clause: Clause) -> None:
        entry.live = entry.live and (clause.facts[0].said or "") < entry.said
        self.edits.append(RetireRecord(entry.ref, [fact.id for fact in clause.facts]))


@lru_cache(maxsize=4096)
def _folded(who: str, *keys: str) -> set[tuple[str, str]]:
    return {(who.casefold(), key.casefold()) for key in ("", *keys)}


def by_value(*fields: str) -> Keys:
    """Files a record under the first of the fields that it has."""
    return lambda values: [str(values[f]) for f in fields if values.get(f)][:1]


def known(**values: Value | Period) -> dict[str, Value]:
    """Without the values that are unknown, which an edit must leave alone."""
    return {k: v.iso if isinstance(v, Period) else v for k, v in values.items() if v}
