"""Bank and card statements, as the rows of `payments`."""
