"""CSV, TSV, xlsx, JSON rows and iCalendar files to typed tables."""

from uac_git.intake.table import Table
from uac_git.sources.tables.reading import read_tables

__all__ = ["Table", "read_tables"]
