"""Excel workbooks: one table a visible sheet."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import date, time, timedelta
from decimal import Decimal
from typing import Any

from uac_git.model.errors import InputError
from uac_git.model.money import SIGNS, Number, is_storable
from uac_git.sources.tables.delimited import NO_HEADER
from uac_git.sources.tables.grid import (
    MAX_UNZIPPED_BYTES,
    Cell,
    Grid,
    check_size,
)
from uac_git.sources.tables.layout import SAMPLE, to_grid

# In a number format, [$€-407] is a currency and [$-409] only a language.
_LOCALE = re.compile(r"\[\$([^\]-]*)[^\]]*\]")


def is_workbook(data: bytes) -> bool:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if "xl/workbook.xml" not in archive.namelist():
                return False
            size = sum(member.file_size for member in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False
    if size > MAX_UNZIPPED_BYTES:
        raise InputError(f"it unzips to over {MAX_UNZIPPED_BYTES >> 20} MB; split it")
    return True


def read_workbook(data: bytes) -> list[Grid]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            # About styles and extensions, which don't bear on the values.
            warnings.simplefilter("ignore")
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [(s.title, s.sheet_state, list(_rows(s))) for s in book.worksheets]
    except InputError:
        raise
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise InputError("the workbook is damaged; save it again") from None
    grids, left_out = [], []
    for title, state, rows in sheets:
        # A sheet's cells can't shift, so one beyond the header is in a column too.
        width = max((len(cells) for _, cells in rows), default=0)
        for _, cells in rows[:SAMPLE]:
            cells += [""] * (width - len(cells))
        grid = to_grid(rows) if state == "visible" else None
        if grid and grid.rows and not _is_cover(grid):
            grid.part = title
            grids.append(grid)
        elif rows:
            left_out.append(f"sheet {title}")
    if not grids:
        raise InputError(NO_HEADER)
    for place in left_out:
        grids[0].skip("hidden, or with no table in it", place)
    return grids


def _is_cover(grid: Grid) -> bool:
    """A few lines about the workbook."""
    return (
        len(grid.header) == 1 and len(grid.header[0].split()) > 2 and len(grid.rows) < 5
    )


def _rows(sheet: Any) -> Iterator[tuple[str, list[Cell]]]:
    # Some programs write a wrong size, and openpyxl would stop at it.
    sheet.reset_dimensions()
    filled = last = 0
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_cell(cell.value, cell.number_format or "") for cell in row]
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            if number > last + 1:
                yield f"row {number - 1}", []
            filled, last = filled + 1, number
            check_size(filled - SAMPLE, len(cells))
            yield f"row {number}", cells


def _cell(value: object, style: str) -> Cell:
    match value:
        case None:
            return ""
        case bool() | date():
            return value
        case time():
            return value.replace(microsecond=0)
        case timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"
        case int() if re.fullmatch("00+", style):
            return str(value).zfill(len(style))
        case int() | float():
            # Excel keeps 15 digits, and the rest of a float is noise.
            number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
            if is_storable(number):
                return Number(number, _currency(style))
    return str(value).strip()


def _currency(style: str) -> str | None:
    shown = _LOCALE.sub(r"\1", re.sub("_.", "", style))
    if code := re.search(r'(?:\[\$|")\s*([A-Z]{3})\b', style):
        return code[1]
    return next((code for sign, code in SIGNS.items() if sign in shown), None)
