"""CSV, TSV, xlsx, JSON rows and iCalendar files to typed tables."""
