"""CSV and TSV, whatever the delimiter."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from uac_git.model.errors import InputError
from uac_git.sources.tables.grid import Cell, Grid, check_size
from uac_git.sources.tables.layout import (
    SAMPLE,
    dated_rows,
    find_header,
    is_data,
    to_grid,
)

_DELIMITERS = "\t;,|"
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\s*$', re.IGNORECASE)
# How exports keep Excel from dropping leading zeros.
_GUARDED = re.compile(r'="(.*)"')
_SENTENCE = re.compile(r"[!?]\s|: |^#+ |^[-*>] |(\S+\s+){7}")
NO_HEADER = "it has no header row with rows under it; name each column in a first row"


def read_delimited(
    text: str, is_named_so: bool, needs_header: bool
) -> tuple[str, list[Grid]]:
    """Unless its name says that it is a table, it has to look very much like one."""
    lines = io.StringIO(text.rstrip("\x1a"), newline=None).readlines()
    delimiters = _DELIMITERS
    if declared := _DECLARED.match(lines[0]):
        delimiters, lines[0], is_named_so = declared[1], "\n", True
    delimiter = max(delimiters, key=lambda d: _regularity(_sample(lines, d)))
    if not is_named_so and not _is_plainly_a_table(lines, delimiter):
        return "", []
    if not _regularity(_sample(lines, delimiter))[0]:
        if re.search(r"[,;\t|]", next(filter(str.strip, lines), "")):
            raise InputError(NO_HEADER)
        # One column, in which a comma is part of the value.
        delimiter = "\t"
    rows, unreadable = [], []
    for number, cells in _rows(lines, delimiter):
        if cells is None:
            unreadable.append(f"line {number}")
        else:
            rows.append((f"line {number}", cells))
            check_size(len(rows) - SAMPLE, 0)
    if (grid := to_grid(rows, needs_header)) is None:
        raise InputError(NO_HEADER)
    for place in unreadable:
        grid.skip("with a stray quotation mark or a huge cell", place)
    grid.favours_point = delimiter == ","
    return "TSV" if "\t" in lines[0] else "CSV", [grid]


def _rows(
    lines: Sequence[str], delimiter: str
) -> Iterator[tuple[int, list[Cell] | None]]:
    """With line numbers. An open quote costs one line, not the rest of the file."""
    start = 0
    while start < len(lines):
        offset = start
        rest = (lines[index] for index in range(offset, len(lines)))
        reader = csv.reader(
            rest, delimiter=delimiter, skipinitialspace=True, strict=True
        )
        try:
            for cells in reader:
                yield start + 1, [_cell(cell) for cell in cells]
                start = offset + reader.line_num
        except csv.Error:
            yield start + 1, _loosely(lines[start], delimiter)
            start += 1


def _loosely(line: str, delimiter: str) -> list[Cell] | None:
    """For quotes that close but are not the whole cell, as in `"Dune" again`."""
    if line.count('"') % 2 or len(line) > csv.field_size_limit():
        return None
    cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [_cell(cell) for cell in cells]


def _cell(text: str) -> str:
    text = text.strip()
    return guarded[1] if (guarded := _GUARDED.fullmatch(text)) else text


def _sample(lines: Sequence[str], delimiter: str) -> list[list[Cell]]:
    return [cells or [] for _, cells in islice(_rows(lines, delimiter), SAMPLE)]


def _regularity(rows: Sequence[Sequence[Cell]]) -> tuple[int, int]:
    """How many rows are as wide as a header of several columns, and how wide it is."""
    if (at := find_header(rows)) is None:
        # Another delimiter, such as a decimal comma, must not win for want of one.
        return dated_rows(rows)
    # A name with tabs in it is several cells.
    if (width := len(rows[at])) < 2 or any(str(c).count("\t") > 1 for c in rows[at]):
        return 0, 0
    return sum(1 for row in rows[at:] if _is_as_wide(row, rows[at])), width


def _is_as_wide(row: Sequence[Cell], header: Sequence[Cell]) -> bool:
    """Either may end in delimiters that the other lacks."""
    width = min(len(row), len(header))
    return not any(row[width:]) and not any(header[width:])


def _is_plainly_a_table(lines: Sequence[str], delimiter: str) -> bool:
    rows = _sample(lines, delimiter)
    regular, width = _regularity(rows)
    if not regular or (at := find_header(rows)) is None:
        return False
    header = [str(cell) for cell in rows[at]]
    body = [row for row in rows[at + 1 :] if any(row)]
    has_data = any(is_data(cell) for row in body for cell in row)
    # In prose a space follows a comma or a semicolon, and Markdown frames its tables.
    is_prose = f"{delimiter} " in lines[at] or (delimiter == "|" and not header[0])
    return (
        not is_prose
        and not any(_SENTENCE.search(name) for name in header)
        and regular - 1 >= max(1 if has_data else 2, 0.75 * len(body))
        and (has_data or width > 2 or delimiter != "\t")
        and sum(1 for row in rows[:at] if any(row)) <= (len(body) if has_data else 0)
    )
