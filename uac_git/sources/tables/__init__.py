"""CSV, TSV, xlsx, JSON rows, iCalendar and vCard files to typed tables."""
