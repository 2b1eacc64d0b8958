"""Telling the kinds of table apart by their content."""

import re
from pathlib import PurePath

from uac_git.drafting.table import Table
from uac_git.model.errors import InputError
from uac_git.model.settings import Settings
from uac_git.sources.tables.calendars.ics import read_calendar
from uac_git.sources.tables.columns import to_table
from uac_git.sources.tables.contacts import is_contacts, read_contacts
from uac_git.sources.tables.delimited import read_delimited
from uac_git.sources.tables.grid import MAX_BYTES, Grid
from uac_git.sources.tables.json_rows import read_json_rows
from uac_git.sources.tables.workbook import is_workbook, read_workbook

# Banks give text the name .xls, so that Excel opens it.
_DELIMITED = (".csv", ".tsv", ".tab", ".xls")
_EXCEL_MAGIC = (b"PK", b"\xd0\xcf")
_CALENDAR = re.compile(r"\s*BEGIN:VCALENDAR", re.IGNORECASE)
_OFX = re.compile(r"\s*(OFXHEADER:|(<\?xml[^>]*>\s*)?<\??OFX)", re.IGNORECASE)
_MARKUP = re.compile(r"\s*<(\?xml|!doctype|html|head|meta|table)", re.IGNORECASE)
_JSON = re.compile(r'\s*(\{\s*["}]|\[\s*[\[{\]"])')


def read_sheets(data: bytes, name: str, settings: Settings) -> list[Table]:
    """Empty if it is no workbook."""
    if is_workbook(data):
        _check_size(len(data))
        return _typed(read_workbook(data), name, "xlsx", settings)
    if name.lower().endswith((".xlsx", ".xls")) and data.startswith(_EXCEL_MAGIC):
        raise InputError(
            "it is damaged, locked with a password or in Excel's old format;"
            " save it again as .xlsx or CSV"
        )
    return []


def read_tables(
    text: str, name: str, settings: Settings, needs_header: bool = True
) -> list[Table]:
    """Empty if the text is no table. Raises InputError for one that can't be read."""
    # Before the limit on size, as photos are most of such a file and are not kept.
    if is_contacts(text, name):
        return [read_contacts(text, name)]
    suffix = PurePath(name).suffix.lower()
    if len(text) > MAX_BYTES and suffix not in (*_DELIMITED, ".ics"):
        return []
    _check_size(len(text))
    if _CALENDAR.match(text):
        return [read_calendar(text, name, settings)]
    if _OFX.match(text):
        raise InputError("OFX and QFX are not read; download the statement as CSV")
    if suffix in _DELIMITED and _MARKUP.match(text):
        raise InputError("it is HTML or XML inside; open it and save it as xlsx or CSV")
    if _JSON.match(text):
        form, grids = "JSON rows", read_json_rows(text, suffix in (".jsonl", ".ndjson"))
    else:
        form, grids = read_delimited(text, suffix in _DELIMITED, needs_header)
    return _typed(grids, name, form, settings)


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"a table can have at most {MAX_BYTES >> 20} MB; split it")


def _typed(grids: list[Grid], name: str, form: str, settings: Settings) -> list[Table]:
    if len(grids) == 1:
        grids[0].part = ""
    return [to_table(grid, name, form, settings) for grid in grids]
