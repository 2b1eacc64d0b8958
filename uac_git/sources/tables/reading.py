"""Telling the kinds of table apart by their content."""

import re
from pathlib import PurePath

from uac_git.intake.table import Table
from uac_git.model.errors import InputError
from uac_git.model.settings import Settings
from uac_git.sources.tables.calendars import read_calendar
from uac_git.sources.tables.columns import to_table
from uac_git.sources.tables.delimited import read_delimited
from uac_git.sources.tables.grid import MAX_BYTES
from uac_git.sources.tables.json_rows import read_json_rows
from uac_git.sources.tables.workbook import is_workbook, read_workbook

_DELIMITED = (".csv", ".tsv", ".tab")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_CALENDAR = re.compile(r"\s*BEGIN:VCALENDAR", re.IGNORECASE)
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]"])')
_BINARY = re.compile("[\x00-\x06\x0e-\x19]")


def read_tables(data: bytes, name: str, settings: Settings) -> list[Table] | None:
    """None if the bytes are no table. Raises InputError for one that can't be read."""
    try:
        return _read(data, name, settings)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def _read(data: bytes, name: str, settings: Settings) -> list[Table] | None:
    suffix = PurePath(name).suffix.lower()
    if len(data) > MAX_BYTES:
        if suffix in (*_DELIMITED, ".xlsx", ".ics"):
            raise InputError(f"a table can have at most {MAX_BYTES >> 20} MB; split it")
        return None
    if is_workbook(data):
        form, grids = "xlsx", read_workbook(data)
    elif suffix in (".xlsx", ".xls") and data.startswith((b"PK", b"\xd0\xcf")):
        raise InputError(
            "it is damaged, locked with a password or in Excel's old format;"
            " save it again as .xlsx or CSV"
        )
    elif (text := _decoded(data)) is None:
        return None
    elif _CALENDAR.match(text):
        return [read_calendar(text, name, settings)]
    elif _JSON.match(text):
        form, grids = "JSON rows", read_json_rows(text, suffix in (".jsonl", ".ndjson"))
    else:
        form, grids = read_delimited(text, suffix in _DELIMITED)
    if len(grids) == 1:
        grids[0].part = ""
    return [to_table(grid, name, form, settings) for grid in grids] or None


def _decoded(data: bytes) -> str | None:
    from charset_normalizer import from_bytes

    # The library scores how much text looks like prose, and by that "Â£5" beats "£5".
    # With no sample to score, it takes the first encoding that all the bytes fit.
    best = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=10,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    text = str(best or "").lstrip("\ufeff")
    # Fixed-width exports leave a NUL here and there; binary files are full of them.
    if text.count("\x00") * 20 < len(text):
        text = text.replace("\x00", "")
    return None if _BINARY.search(text) or not text.strip() else text
