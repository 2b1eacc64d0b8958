"""The records of one collection as a batch changes them, and the edits that do it."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from uac_git.engines.language.periods import Period
from uac_git.engines.offline.clause import Clause
from uac_git.model.reply import AnyProposal, FieldValue, RetireRecord, SetRecord
from uac_git.model.schema import Record, Value

# A lookup sees at most this many records, so that a batch takes linear time.
_CANDIDATES = 64

Values = Mapping[str, Value]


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


class Ledger:
    """`keys` gives the names under which a record with some values can be found."""

    def __init__(
        self,
        collection: str,
        keys: Callable[[Values], Iterable[str]],
        records: Iterable[Record],
        edits: list[AnyProposal],
        labels: Callable[[], str],
    ) -> None:
        self._collection = collection
        self._keys = keys
        self._edits = edits
        self._labels = labels
        self._index: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for record in sorted(records, key=lambda record: record.said or ""):
            values = dict(record.values)
            self._file(Entry(record.id, record.who, values, record.said or ""))

    def find(self, who: str, key: str) -> list[Entry]:
        """The most recently mentioned come first. Those retired in this batch count."""
        entries = self._index.get((who.casefold(), key), [])
        return list(dict.fromkeys(reversed(entries[-_CANDIDATES:])))

    def set(
        self, entry: Entry | None, who: str, values: Values, sources: Sequence[Clause]
    ) -> None:
        """Without an entry, make a new record."""
        entry = entry or Entry(self._labels(), who, {})
        said = sources[0].facts[0].said or ""
        if said >= entry.said:
            entry.values, entry.said, entry.live = (
                {**entry.values, **values},
                said,
                True,
            )
        else:
            entry.values = {**values, **entry.values}
        self._file(entry)
        fields = [FieldValue(field, value) for field, value in values.items()]
        cited = _citations(sources)
        self._add(SetRecord(self._collection, fields, cited, entry.ref, entry.who))

    def retire(self, entry: Entry, source: Clause) -> None:
        entry.live = entry.live and (source.facts[0].said or "") < entry.said
        self._add(RetireRecord(entry.ref, _citations([source])))

    def _add(self, edit: AnyProposal) -> None:
        if edit not in self._edits[-4:]:
            self._edits.append(edit)

    def _file(self, entry: Entry) -> None:
        for key in self._keys(entry.values):
            entries = self._index[entry.who.casefold(), key]
            if entry in entries[-_CANDIDATES:]:
                entries[-_CANDIDATES:] = [
                    e for e in entries[-_CANDIDATES:] if e != entry
                ]
            entries.append(entry)


def known(**values: Value | Period) -> dict[str, Value]:
    """Without the values that are unknown, which an edit must leave alone."""
    return {
        field: value.iso if isinstance(value, Period) else value
        for field, value in values.items()
        if value
    }


def _citations(sources: Sequence[Clause]) -> list[str]:
    return list(dict.fromkeys(fact.id for clause in sources for fact in clause.facts))
