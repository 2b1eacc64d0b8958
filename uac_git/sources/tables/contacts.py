"""vCard 2.1, 3.0 and 4.0, as rows of the standard people collection."""

import io
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from uac_git.drafting.table import Column, Table
from uac_git.model.errors import InputError
from uac_git.model.schema import FieldType, Value
from uac_git.model.text import count, storable
from uac_git.model.values import is_date
from uac_git.sources.redaction import redact
from uac_git.sources.summary import first_few
from uac_git.sources.tables.grid import check_size

if TYPE_CHECKING:
    from vobject.base import ContentLine

FORMAT = "vCard"

_Row = dict[str, Value]
_FIELDS: dict[str, FieldType] = {
    "name": "text",
    "nickname": "text",
    "birthday": "text",
    "born": "date",
    "phones": "list",
    "emails": "list",
    "addresses": "list",
    "organisation": "text",
    "title": "text",
    "note": "text",
}
_KEPT = {"FN", "N", "NICKNAME", "BDAY", "TEL", "EMAIL", "ADR", "ORG", "TITLE", "NOTE"}
_KINDS = ("KIND", "X-ADDRESSBOOKSERVER-KIND")

_BEGIN = re.compile(r"\s*BEGIN:VCARD\b", re.IGNORECASE)
# Files that were joined with `cat` may have no line break between their cards.
_BETWEEN = re.compile(r"(?im)(?=^BEGIN:VCARD)|(?<=\nEND:VCARD)")
_CARD = re.compile(r"(?is)BEGIN:VCARD[ \t]*\n(.*)END:VCARD")
# Version 2.1 nests the card of someone's assistant.
_AGENT = re.compile(r"(?ims)^AGENT:\s*BEGIN:VCARD(?:(?!^BEGIN:).)*?^END:VCARD")
# Google escapes colons too.
_ESCAPED = '\\;,Nn":'
_BIRTHDAY = re.compile(r"(\d{4}|--)-?(\d\d)-?(\d\d)(?:[T ].*)?")
# Programs that need a year write 1604, 1900 or 0000 when they have none.
_REAL_YEARS = range(1901, 2100)


def is_contacts(text: str, name: str) -> bool:
    return bool(_BEGIN.match(text)) or name.lower().endswith((".vcf", ".vcard"))


def read_contacts(text: str, name: str) -> Table:
    """A card at a time, so that a bad one costs no other."""
    book = _Book()
    # An iPhone may end its lines in CR CR LF.
    text = re.sub(r"\r{0,2}\n|\r", "\n", text.replace("\ufeff", ""))
    # Spaces after a soft line break are padding, and the library takes them for text.
    text = re.sub(r"=[ \t]+\n", "=\n", text)
    text = _AGENT.sub(lambda agent: "\n" * agent[0].count("\n"), text)
    line = 1
    for part in _BETWEEN.split(text):
        if card := part.strip():
            book.read(card, line + part[: part.index(card)].count("\n"))
        line += part.count("\n")
    if not book.rows:
        faults = (f"{first_few(at)}: {why}" for why, at in book.skipped.items())
        raise InputError(
            f"it has no card to store ({'; '.join(faults)}); export the contacts again"
        )
    remarks = [
        f"Left out {count(len(at), what)} that can't be read ({first_few(at)})"
        for what, at in book.unread.items()
    ]
    return _table(name, book.rows, book.skipped, book.redacted, remarks)


def joined_contacts(tables: Sequence[Table]) -> list[Table]:
    """Many programs export a file a card, and only one table tells namesakes apart."""
    books = [table for table in tables if table.format == FORMAT]
    if len(books) < 2:
        return list(tables)
    rows: list[tuple[str, _Row]] = []
    skipped: dict[str, list[str]] = defaultdict(list)
    remarks: dict[str, list[str]] = defaultdict(list)
    for book in books:
        for index, place in enumerate(book.places):
            row = {c.name: c.values[index] for c in book.columns}
            rows.append((f"{book.file} {place}", row))
        for why, places in book.skipped.items():
            skipped[why] += [f"{book.file} {place}" for place in places]
        for remark in book.remarks:
            remarks[remark].append(book.file)
    whole = _table(
        count(len(books), "file"),
        rows,
        skipped,
        sum((book.redacted for book in books), Counter()),
        [f"{first_few(files)}: {remark}" for remark, files in remarks.items()],
    )
    return [*(table for table in tables if table.format != FORMAT), whole]


def _table(
    name: str,
    cards: Iterable[tuple[str, _Row]],
    skipped: dict[str, list[str]],
    redacted: Counter[str],
    remarks: list[str],
) -> Table:
    # A phone with two accounts exports the same card from each.
    distinct: dict[str, tuple[str, _Row]] = {}
    for place, row in cards:
        if (content := repr([row.get(f) or None for f in _FIELDS])) in distinct:
            skipped.setdefault("the same as an earlier card", []).append(place)
        else:
            distinct[content] = place, row
    check_size(len(distinct), len(_FIELDS))
    columns = []
    for column, kind in _FIELDS.items():
        values = [row.get(column) or None for _, row in distinct.values()]
        if any(values):
            columns.append(Column(column, kind, values, [*map(_spelled, values)]))
    return Table(
        name,
        FORMAT,
        columns=columns,
        places=[place for place, _ in distinct.values()],
        skipped=dict(skipped),
        redacted=redacted,
        remarks=remarks,
        collection="people",
    )


def _spelled(value: Value) -> str | None:
    if isinstance(value, list):
        return "; ".join(value)
    return None if value is None else str(value)


@dataclass
class _Book:
    rows: list[tuple[str, _Row]] = field(default_factory=list)
    # The places of cards, and of parts of cards, that were left out.
    skipped: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    unread: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    redacted: Counter[str] = field(default_factory=Counter)

    def read(self, text: str, line: int) -> None:
        place = f"line {line}"
        if not (body := _CARD.fullmatch(text)):
            self.skipped["with no BEGIN:VCARD or no END:VCARD"].append(place)
            return
        card: dict[str, list[ContentLine]] = defaultdict(list)
        for found in self._properties(body[1], line):
            card[found.name].append(found)
        row = self._row(card)
        if any(k.value.strip().lower() == "group" for n in _KINDS for k in card[n]):
            self.skipped["for a group of contacts"].append(place)
        elif not row["name"]:
            self.skipped["with no name"].append(place)
        else:
            self.rows.append((place, row | self._birthday(card["BDAY"])))

    def _properties(self, body: str, first: int) -> Iterator["ContentLine"]:
        """The library's whole-card reader gives up on a card for its photo."""
        from vobject import base

        for text, number in base.getLogicalLines(io.StringIO(body), allowQP=True):
            try:
                name, params, value, _ = base.parseLine(text)
                if name.upper() in (*_KEPT, *_KINDS):
                    # It knows QUOTED-PRINTABLE only in capitals.
                    loud: Any = [[word.upper() for word in param] for param in params]
                    yield base.ContentLine(name, loud, value, lineNumber=first + number)
            except (base.ParseError, UnicodeError, LookupError):
                if text.strip():
                    self.unread["line"].append(f"line {first + number}")

    def _row(self, card: dict[str, list["ContentLine"]]) -> _Row:
        def each(name: str, separator: str = ", ") -> list[str]:
            texts = (_text(line, separator) for line in card[name])
            return list(dict.fromkeys(map(self._redacted, filter(None, texts))))

        organisation = "; ".join(each("ORG"))
        names = each("FN") or each("N", " ") or [organisation]
        return {
            "name": names[0],
            "nickname": ", ".join(each("NICKNAME")),
            "phones": each("TEL"),
            "emails": each("EMAIL"),
            "addresses": each("ADR"),
            "organisation": organisation,
            "title": "; ".join(each("TITLE")),
            "note": "\n".join(each("NOTE", "\n")),
        }

    def _redacted(self, text: str) -> str:
        text, found = redact(text)
        self.redacted.update(found)
        return text

    def _birthday(self, lines: list["ContentLine"]) -> _Row:
        for line in (line for line in lines if line.value.strip()):
            if day := _BIRTHDAY.fullmatch(text := line.value.strip()):
                year, birthday = day[1], f"{day[2]}-{day[3]}"
                is_omitted = year in line.params.get("X-APPLE-OMIT-YEAR", ())
                if is_omitted or not _is_real(year):
                    if is_date(f"2000-{birthday}"):
                        return {"birthday": birthday}
                elif is_date(born := f"{year}-{birthday}"):
                    return {"birthday": birthday, "born": born}
            elif is_date(text) and _is_real(text[:4]):
                return {"born": text}
            self.unread["birthday"].append(f"line {line.lineNumber}")
        return {}


def _is_real(year: str) -> bool:
    return year.isdecimal() and int(year) in _REAL_YEARS


def _text(line: "ContentLine", separator: str) -> str:
    from vobject.icalendar import stringToTextValues
    from vobject.vcard import splitFields

    if line.name in ("N", "ADR", "ORG"):
        # In an organisation, and in version 2.1, a comma separates nothing.
        comma = " " if line.name == "N" else ","
        parts = [
            part if isinstance(part, str) else comma.join(part)
            for part in splitFields(line.value)
        ]
    else:
        parts = stringToTextValues(line.value, listSeparator="", charList=_ESCAPED)
    if line.name == "N":
        family, given, middle, prefix, suffix, *_ = *parts, "", "", "", ""
        parts = [prefix, given, middle, family, suffix]
    rows = (" ".join(row.split()) for part in parts for row in part.splitlines())
    text = re.sub(r"(?i)^(tel|mailto):", "", separator.join(filter(None, rows)))
    return unicodedata.normalize("NFC", storable(text))
