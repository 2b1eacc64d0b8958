"""A table or a calendar as its reader hands it over."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date

from uac_git.model.dates import Moment
from uac_git.model.schema import FieldType, Value


@dataclass(frozen=True)
class Column:
    name: str
    # None if every cell is empty.
    type: FieldType | None
    # In a text column that is mostly numbers, those are spelled as decimals are.
    values: list[Value]
    # The cells as written, for a collection that keeps this field as text.
    texts: list[str | None]
    # Its header as written. Empty if it has none, or is a part of another column.
    title: str = ""


@dataclass(frozen=True)
class Series:
    """All that a calendar says under one UID."""

    uid: str
    modified: Moment | None
    # Event values by occurrence. The series as a whole is under "".
    events: dict[str, dict[str, Value]]
    # If the file holds only changed occurrences: the days that they replace.
    replaces: tuple[str, ...] = ()
    # If it was expanded to single events: from which day on.
    expanded_from: date = date.min


@dataclass(frozen=True)
class Table:
    file: str
    format: str
    # The sheet or the JSON key, if the file holds several tables.
    part: str = ""
    columns: list[Column] = field(default_factory=list)
    # Where each row is in its file, such as "line 7".
    places: list[str] = field(default_factory=list)
    # A calendar has these instead of columns.
    series: list[Series] | None = None
    # The places of what was left out, by reason.
    skipped: dict[str, list[str]] = field(default_factory=dict)
    redacted: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    # Where its file is, if it is on disk.
    path: str = ""
    # The collection that its format implies.
    collection: str = ""

    @property
    def name(self) -> str:
        return f"{self.file}, {self.part}" if self.part else self.file


@dataclass
class Outcome:
    """What became of a table's rows."""

    collection: str
    # The name of their file, without its folders.
    file: str
    # Whether the table may not take a standard name for a type of its own.
    must_fit: bool = False
    stored: int = 0
    updated: int = 0
    known: int = 0
    skipped: dict[str, list[str]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    def skip(self, reason: str, place: str) -> None:
        self.skipped.setdefault(reason, []).append(place)


def listed(places: Sequence[str], most: int = 20) -> str:
    return ", ".join(places[:most]) + ", …" * (len(places) > most)
