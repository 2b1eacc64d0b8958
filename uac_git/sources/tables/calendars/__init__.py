"""iCalendar files, as the rows of `events`."""
