"""Finding the table among titles, totals, footers and blank rows."""

import re
from collections import Counter
from collections.abc import Sequence

from uac_git.model.dates import leading_date, looks_like_a_date
from uac_git.model.money import looks_like_a_number
from uac_git.sources.tables.grid import Cell, Grid, check_size, is_missing, spelled

# The header is among this many rows.
SAMPLE = 100

DAY_DIGITS = re.compile(r"20\d\d[01]\d[0-3]\d")
_YEAR = re.compile(r"(19|20)\d\d")
_TOTAL = re.compile(
    r"((grand|sub)[ -]?)?(totals?|sum)|(gesamt|zwischen)?summe|gesamt|totaal|totale"
    r"|average|((opening|closing|ending) )?balance|(anfangs|end)?saldo|kontostand",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"#|(exported|generated|printed|created|downloaded|report|end of|page \d|source:"
    r"|notes?:|totals?:|\(?\d+ (rows|records|items|entries))",
    re.IGNORECASE,
)
_REMARK = "holding a remark and no data"

Rows = Sequence[Sequence[Cell]]


def is_data(cell: Cell) -> bool:
    """A number, a date or the like, which no header holds."""
    if not isinstance(cell, str):
        return True
    return looks_like_a_number(cell) or looks_like_a_date(cell)


def find_header(rows: Rows) -> int | None:
    filled = [(at, row) for at, row in enumerate(rows[:SAMPLE]) if _extent(row)]
    sizes = sorted(_size(row) for _, row in filled)
    # One overlong row must not set the standard.
    usual = sizes[-2] if len(sizes) > 1 else 0
    for number, (at, row) in enumerate(filled[:-1]):
        later = filled[number + 1 :]
        if _size(row) * 2 <= usual or not _names_columns(row):
            continue
        wider = sum(1 for _, other in later if _extent(other) > _extent(row))
        if wider * 2 <= len(later) and not _is_preamble(at, row, later):
            return at
    return None


def dated_rows(rows: Rows) -> tuple[int, int]:
    """For a table with no header: how many rows of one width have a date, and that."""
    widths = Counter(
        len(row)
        for row in rows
        if len(row) > 1
        and any(
            looks_like_a_date(c) or DAY_DIGITS.fullmatch(c) for c in map(spelled, row)
        )
    )
    return max(((number, width) for width, number in widths.items()), default=(0, 0))


def _is_preamble(
    at: int, row: Sequence[Cell], later: Sequence[tuple[int, Sequence[Cell]]]
) -> bool:
    """Such as `Account,Checking`, with a blank row and the real header to follow."""
    names = [n for n, (_, other) in enumerate(later) if _names_columns(other)]
    for number in names:
        place, other = later[number]
        is_apart = place - at > number + 1
        is_last = all(later[n][1] == other for n in names if n > number)
        if is_apart and is_last and number + 1 < len(later) and other != row:
            return _size(other) >= _size(row) and _size(row) <= 2
    return False


def _names_columns(row: Sequence[Cell]) -> bool:
    cells = [cell for cell in row if cell != ""]
    names = [cell for cell in cells if not is_data(cell)]
    years = [cell for cell in cells if _YEAR.fullmatch(spelled(cell))]
    return bool(names) and len(names) + len(years) == len(cells)


def _size(row: Sequence[Cell]) -> int:
    return sum(1 for cell in row if cell != "")


def _extent(row: Sequence[Cell]) -> int:
    return next((n for n in range(len(row), 0, -1) if row[n - 1] != ""), 0)


def to_grid(
    rows: Sequence[tuple[str, list[Cell]]], needs_header: bool = True
) -> Grid | None:
    """From rows with their places. None if there is no header."""
    sample = [row for _, row in rows[:SAMPLE]]
    if (at := find_header(sample)) is None:
        if needs_header or not (width := dated_rows(sample)[1]):
            return None
        at, rows = 0, [("", [""] * width), *rows]
    names = rows[at][1]
    body = [(place, row) for place, row in rows[at + 1 :] if _extent(row)]
    # A last column may have cells and no name.
    width = max(_extent(r) for _, r in [rows[at], *body] if len(r) <= len(names))
    check_size(len(body), width)
    grid = Grid([spelled(cell) for cell in names[:width]])
    for place, row in rows[:at]:
        if _extent(row):
            grid.skip("above the header", place)
    body = [(place, row + [""] * (width - len(row))) for place, row in body]
    typed = _typed_columns([row for _, row in body[:SAMPLE]], width)
    for number, (place, row) in enumerate(body):
        is_near_end = 0 < number >= len(body) - 5
        if _extent(row) > width:
            grid.skip("with more cells than the header", place)
        elif row[:width] == names[:width]:
            grid.skip("repeating the header", place)
        elif number == 0 and _holds_units(row, typed):
            grid.skip("holding units", place)
        elif _is_total(row, width, typed, is_near_end):
            grid.skip("holding totals", place)
        elif _is_remark(row, width, typed, is_near_end):
            is_text = _size(row) == 1 and not re.search(r"\d", spelled(row[0]))
            grid.skip(_REMARK if is_text else "that can't be read as a row", place)
        else:
            grid.rows.append(row[:width])
            grid.places.append(place)
    return grid


def _typed_columns(rows: Rows, width: int) -> dict[int, bool]:
    """Those that mostly hold data, and whether that is dates."""
    typed = {}
    for index in range(width):
        cells = [row[index] for row in rows if not is_missing(row[index])]
        data = [cell for cell in cells if is_data(cell)]
        if data and len(data) * 2 >= len(cells):
            days = sum(looks_like_a_date(spelled(cell)) for cell in data)
            typed[index] = days * 2 > len(data)
    return typed


def _holds_units(row: Sequence[Cell], typed: dict[int, bool]) -> bool:
    filled = {index for index, cell in enumerate(row) if not is_missing(cell)}
    over_data = filled & typed.keys()
    is_words = not any(is_data(cell) or ":" in spelled(cell) for cell in row)
    return (
        is_words
        and len(row) > 1
        and (len(over_data) > 1 or filled == over_data != set())
    )


def _is_total(
    row: Sequence[Cell], width: int, typed: dict[int, bool], is_near_end: bool
) -> bool:
    first, *rest = (spelled(cell) for cell in row if cell != "")
    if not _TOTAL.fullmatch(first.rstrip(": ")) or not rest:
        return False
    # Total also sells fuel, but then its row has a date or other words.
    is_sum = all(looks_like_a_number(cell) or is_missing(cell) for cell in rest)
    return is_sum and (is_near_end or len(rest) + 1 < width or 0 in typed)


def _is_remark(
    row: Sequence[Cell], width: int, typed: dict[int, bool], is_near_end: bool
) -> bool:
    """A sparse row may be real, unless its words stand where data belongs."""
    if width < 2 or _size(row) > (2 if typed.get(0) and width > 2 else 1):
        return False
    if is_missing(row[0]) or is_data(row[0]):
        return False
    if _size(row) > 1 and leading_date(spelled(row[0])):
        return False
    is_footer = is_near_end and _size(row) == 1 and _FOOTER.match(spelled(row[0]))
    return bool(is_footer or typed.get(0) or (0 in typed and _size(row) == 1))
