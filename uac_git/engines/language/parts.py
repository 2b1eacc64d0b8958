"""Cutting a long text into stretches."""

import re
from collections.abc import Iterator

_BREAK = re.compile(r"\n|(?<=[.!?。]) ?")


def parts(text: str, start: int, end: int, size: int) -> Iterator[tuple[int, int]]:
    """Stretches that cover the text, and end with a sentence where they can."""
    while end - start > size:
        breaks = [
            found.end()
            for found in _BREAK.finditer(text, start + size // 2, start + size)
        ]
        stop = breaks[-1] if breaks else start + size
        yield start, stop
        start = stop
    yield start, end
