"""The type of each column, settled over all of its cells."""

import re
import unicodedata
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from itertools import islice
from zoneinfo import ZoneInfo

from uac_git.drafting.table import Column, Table, listed
from uac_git.model import dates
from uac_git.model.dates import Moment
from uac_git.model.errors import InputError
from uac_git.model.money import Mark, Number, Readings, read_number
from uac_git.model.names import field_name
from uac_git.model.schema import FieldType, Value
from uac_git.model.settings import Settings
from uac_git.model.text import count, one_line
from uac_git.model.values import is_date
from uac_git.sources.tables.grid import BLANKS, Cell, Grid, is_missing, spelled
from uac_git.sources.tables.layout import DAY_DIGITS, SAMPLE
from uac_git.sources.tables.lists import read_lists
from uac_git.sources.tables.secrets import redacted_grid

_TRUTHS = dict.fromkeys(["true", "yes", "y", "wahr", "ja", "vrai", "oui"], True)
_TRUTHS |= dict.fromkeys(["false", "no", "n", "falsch", "nein", "faux", "non"], False)
_DATE_NAME = re.compile(r"(^|_)(date|timestamp)$|datum$|^date_|ed_at$")
_CELLS_SHOWN = 10

# The cells of a column that are not empty, by row.
Cells = Mapping[int, Cell]


def to_table(grid: Grid, file: str, form: str, settings: Settings) -> Table:
    grid.rows = [list(map(_plain, row)) for row in grid.rows]
    redacted = redacted_grid(grid)
    typer = _Typer(grid, settings)
    try:
        columns = [c for index in range(len(grid.header)) for c in typer.columns(index)]
    except InputError as error:
        # Its class says whether it stops the import of a folder.
        raise type(error)(f"{grid.part}: {error}" if grid.part else error) from None
    for index, reason in typer.faults.items():
        grid.skip(reason, grid.places[index])
    kept = [
        index
        for index in range(len(grid.rows))
        if index not in typer.faults and any(c.texts[index] for c in columns)
    ]
    if not kept:
        raise InputError(f"{grid.part or 'it'} has no rows that can be read")
    columns = [
        replace(c, values=[c.values[i] for i in kept], texts=[c.texts[i] for i in kept])
        for c in columns
    ]
    places = [grid.places[index] for index in kept]
    if bare := _only_words(columns, places):
        typer.remarks.append(
            f"Stored as rows of their own, with no date and no number: {listed(bare)}."
            " They may continue the rows above them"
        )
    return Table(
        file,
        form,
        grid.part,
        columns,
        places,
        None,
        grid.skipped,
        redacted,
        typer.remarks,
    )


def _only_words(columns: list[Column], places: list[str]) -> list[str]:
    """The rows that lack what the first has: a date and a number."""
    data = [c for c in columns if c.type in ("date", "int", "decimal")]
    kinds = {c.type == "date" for c in data if c.texts[0]}
    bare = [p for n, p in enumerate(places) if not any(c.texts[n] for c in data)]
    return bare if len(kinds) == 2 else []


def _plain(cell: Cell) -> Cell:
    """What looks the same must be equal, in a query and in a later import."""
    if isinstance(cell, str):
        return unicodedata.normalize("NFC", cell).replace("\xa0", " ")
    return cell


class _Typer:
    def __init__(self, grid: Grid, settings: Settings) -> None:
        self.grid = grid
        self.settings = settings
        self.faults: dict[int, str] = {}
        self.remarks: list[str] = []
        # By column, the cells such as "pending" that stand among its dates.
        self.beside_dates: dict[str, dict[int, str]] = {}
        self.taken: set[str] = set()
        self.names = [
            self._unused(name if re.search(r"\w", name) else f"column {number}")
            for number, name in enumerate(grid.header, 1)
        ]
        self.cells: list[Cells] = [
            {n: row[i] for n, row in enumerate(grid.rows) if not is_missing(row[i])}
            for i in range(len(grid.header))
        ]
        self.numbers = [_numbers(cells) for cells in self.cells]
        self.marks = {r.mark for c in self.numbers for r in c.values() if r.mark}
        # What any column shows holds for those that show nothing.
        shown = dates.proven_order(
            cell
            for cells, numbers in zip(self.cells, self.numbers, strict=True)
            if not numbers
            for cell in cells.values()
            if isinstance(cell, str) and re.search(r"^\d\d?([-/.])\d\d?\1\d{4}", cell)
        )
        self.order = settings.date_order or shown

    def _unused(self, wanted: str) -> str:
        name, number = field_name(wanted), 1
        while name in self.taken:
            number += 1
            name = field_name(f"{wanted} {number}")
        self.taken.add(name)
        return name

    def columns(self, index: int) -> Iterator[Column]:
        """A timestamp gives a date and a time, and money an amount and a currency."""
        name, cells = self.names[index], self.cells[index]
        texts = [
            None if (text := spelled(row[index])).casefold() in BLANKS else text
            for row in self.grid.rows
        ]

        def column(kind: FieldType | None, values: Mapping[int, Value]) -> Column:
            cells = [values.get(n) for n in range(len(texts))]
            return Column(name, kind, cells, texts, self.grid.header[index])

        words = {n: spelled(cell) for n, cell in cells.items()}
        if not any(texts) and not cells:
            if self.grid.header[index]:
                yield column(None, {})
        elif not cells:
            yield column("text", {})
        elif all(word.casefold() in _TRUTHS for word in words.values()):
            yield column("bool", {n: _TRUTHS[w.casefold()] for n, w in words.items()})
        elif moments := self._moments(name, words):
            days = {n: str(moment)[:10] for n, moment in moments.items()}
            yield column("date", days)
            yield from self._clock(name, moments)
            yield from self._other_words(name, moments)
        elif self.numbers[index] and len(self.numbers[index]) == len(cells):
            amounts = self._amounts(name, self.numbers[index], words)
            if all(_is_whole(amount) for amount in amounts.values()):
                yield column("int", {n: int(a.value) for n, a in amounts.items()})
            else:
                yield column("decimal", {n: f"{a.value:f}" for n, a in amounts.items()})
            yield from self._currency(name, amounts)
        elif times := _times(words):
            yield column("time", times)
        elif lists := _lists(name, cells):
            yield column("list", lists)
        else:
            self._explain_text(name, words)
            values = dict(enumerate(texts))
            # A field of numbers then loses only the rows that hold none.
            with suppress(InputError):
                amounts = self._amounts(name, self.numbers[index], words)
                values |= {n: f"{a.value:f}" for n, a in amounts.items()}
            yield column("text", values)

    def _moments(
        self, name: str, words: Mapping[int, str]
    ) -> Mapping[int, Moment | str]:
        """A month such as 2019-05 stays text, which is how the log spells it."""
        first = next(iter(words.values()))
        is_nameless = not any(self.grid.header) and DAY_DIGITS.fullmatch(first)
        if (_DATE_NAME.search(name) or is_nameless) and dates.read_counted_date(first):
            counted = {
                n: m for n, w in words.items() if (m := dates.read_counted_date(w))
            }
            if len(counted) == len(words):
                return {n: self._local(moment) for n, moment in counted.items()}
        if not any(map(_is_a_date, islice(words.values(), SAMPLE))):
            return {}
        dated = {n: word for n, word in words.items() if _is_a_date(word)}
        # More than half, or under a name that says so, half.
        is_few = len(dated) * 2 + bool(_DATE_NAME.search(name)) <= len(words)
        if is_few or all(len(word) == 4 for word in dated.values()):
            return {}
        odd = {n: word for n, word in words.items() if n not in dated}
        dated |= {
            n: day for n, word in odd.items() if (day := dates.leading_date(word))
        }
        placed = [(self.grid.places[n], text) for n, text in dated.items()]
        order = dates.column_order(name, placed, self.order)
        moments: dict[int, Moment | str] = {}
        for n, text in dated.items():
            if is_date(text):
                moments[n] = text
            elif moment := dates.read_date(text, order):
                moments[n] = self._local(moment)
        # Sort codes look like dates, and few of them are.
        if len(moments) * 2 < len(dated):
            return {}
        for n in dated.keys() - moments.keys():
            self.faults[n] = f"whose {name} is no real date"
        self.beside_dates[name] = {n: w for n, w in odd.items() if dated.get(n) != w}
        return moments

    def _other_words(self, name: str, moments: Container[int]) -> Iterator[Column]:
        if odd := self.beside_dates.get(name):
            yield (kept := self._derived(f"{name} text", "text", odd))
            undated = [n for n in odd if n not in moments]
            shown = ", ".join(
                f"'{one_line(odd[n], 40)}' in {self.grid.places[n]}"
                for n in (undated or list(odd))[:_CELLS_SHOWN]
            )
            self.remarks.append(
                f"Column {name} has {'no' if undated else 'more than a'} date in"
                f" {count(len(undated or odd), 'row')} ({shown}); {kept.name} keeps the"
                " words"
            )

    def _local(self, moment: Moment) -> Moment:
        # Machines log in UTC wherever their owner is. Any other offset is the owner's.
        if isinstance(moment, datetime) and 1 < moment.year < 9999:
            is_utc = moment.tzinfo and not moment.utcoffset()
            zone = ZoneInfo(self.settings.timezone)
            return moment.astimezone(zone) if is_utc else moment
        return moment

    def _clock(
        self, name: str, moments: Mapping[int, Moment | str]
    ) -> Iterator[Column]:
        times = {n: m.time() for n, m in moments.items() if isinstance(m, datetime)}
        # Spreadsheets give every date a time of midnight.
        if any(moment >= time(second=1) for moment in times.values()):
            values = {n: _spell_time(moment) for n, moment in times.items()}
            yield self._derived(f"{name} time", "time", values)

    def _amounts(
        self, name: str, numbers: Mapping[int, Readings], words: Mapping[int, str]
    ) -> dict[int, Number]:
        marks = {r.mark for r in numbers.values() if r.mark} or self.marks
        mark: Mark = next(iter(marks)) if len(marks) == 1 else "."
        doubt = next((n for n, r in numbers.items() if r.is_ambiguous), None)
        if doubt is not None and len(marks) != 1:
            point, comma = (f"{a.value:f}" for a in numbers[doubt].by_mark.values())
            cell = f"'{words[doubt]}' in {self.grid.places[doubt]}"
            if marks or not self.grid.favours_point:
                raise InputError(
                    f"in column {name}, {cell} can be {point} or {comma}; write it with"
                    " no thousands separator, or with four decimals, or save as xlsx"
                )
            self.remarks.append(
                f"In column {name}, {cell} is read as {point}, not {comma}: this format"
                " usually has a decimal point"
            )
        amounts = {n: r.by_mark[r.mark or mark] for n, r in numbers.items()}
        if {amount.side for amount in amounts.values()} == {"", "CR"}:
            # A card marks only its credits, which lower what is owed.
            return {
                n: replace(a, value=-a.value) if a.side else a
                for n, a in amounts.items()
            }
        return amounts

    def _currency(self, name: str, amounts: Mapping[int, Number]) -> Iterator[Column]:
        if codes := {n: a.currency for n, a in amounts.items() if a.currency}:
            wanted = f"{name} currency" if "currency" in self.taken else "currency"
            yield self._derived(wanted, "text", codes)

    def _derived(self, name: str, kind: FieldType, texts: Mapping[int, str]) -> Column:
        cells = [texts.get(n) for n in range(len(self.grid.rows))]
        return Column(self._unused(name), kind, list(cells), cells)

    def _explain_text(self, name: str, words: Mapping[int, str]) -> None:
        odd = [
            n
            for n, word in words.items()
            if not (
                read_number(word) or word.isdigit() or dates.looks_like_a_date(word)
            )
        ]
        if odd and len(odd) * 2 <= len(words):
            self.remarks.append(
                f"Column {name} is text because of '{one_line(words[odd[0]], 40)}' in"
                f" {self.grid.places[odd[0]]}"
            )


def _is_a_date(word: str) -> bool:
    return dates.looks_like_a_date(word) or is_date(word)


def _numbers(cells: Cells) -> dict[int, Readings]:
    """Empty unless at least half of the cells are numbers."""
    numbers: dict[int, Readings] = {}
    others = 0
    for n, cell in cells.items():
        if isinstance(cell, Number):
            numbers[n] = Readings({".": cell, ",": cell})
        elif isinstance(cell, str) and (readings := read_number(cell)):
            numbers[n] = readings
        elif (others := others + 1) * 2 > len(cells):
            return {}
    return numbers


def _is_whole(amount: Number) -> bool:
    """pandas writes 3.0 in a column that has gaps, while 3.00 is money."""
    return not amount.currency and "." not in f"{amount.value:f}".removesuffix(".0")


def _times(words: Mapping[int, str]) -> dict[int, str]:
    times = {}
    for n, word in words.items():
        if (moment := dates.read_time(word)) is None:
            return {}
        times[n] = _spell_time(moment)
    return times


def _spell_time(moment: time) -> str:
    return moment.isoformat("seconds" if moment.second else "minutes")


def _lists(name: str, cells: Cells) -> dict[int, list[str]]:
    if any(isinstance(cell, tuple) for cell in cells.values()):
        return {
            n: list(cell) if isinstance(cell, tuple) else [spelled(cell)]
            for n, cell in cells.items()
        }
    items = read_lists(name, [spelled(cell) for cell in cells.values()])
    return {n: items[spelled(cell)] for n, cell in cells.items()} if items else {}
