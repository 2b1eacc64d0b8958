"""A generated file as a frame with records in it.

Thousands of records come in a few shapes, and black and mypy judge all of one shape
alike. Whatever is not plainly a record stays in the frame, and is judged as it stands.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

# A call such as Trip(…), with the remark above it that says where it came from.
_RECORD = re.compile(
    r"^(    # (?:\d{4}-|undated).*\n|)(    \w+\(\n(?: {8}.*\n)+    \),\n)", re.MULTILINE
)
# A file of a large domain's records, such as trips_0123456789abcd00.
PART_NAME = re.compile(r"\b\w+_(?:[0-9a-f]{16}|first)\b")


@dataclass(frozen=True)
class Listed:
    """A record, and the text between it and the record before."""

    above: str
    remark: str
    call: str


@dataclass(frozen=True)
class Outline:
    records: list[Listed]
    end: str

    @cached_property
    def frame(self) -> str:
        return "".join(record.above for record in self.records) + self.end

    def placed(self) -> Iterator[tuple[int, Listed]]:
        """Each record with its place in the frame, which tells the list it is in."""
        places = accumulate(len(record.above) for record in self.records)
        return zip(places, self.records, strict=True)


def outline_of(path: str, data: bytes) -> Outline:
    source = data.decode(errors="surrogateescape")
    *pieces, end = _RECORD.split(source) if path.startswith("domains/") else [source]
    return Outline(list(map(Listed, pieces[::3], pieces[1::3], pieces[2::3])), end)


def additions(path: str, before: bytes, after: bytes) -> bytes | None:
    """The file without the records that it had before. None if its frame changed."""
    old, new = outline_of(path, before), outline_of(path, after)
    if old.frame != new.frame:
        return None
    known = {(place, record.remark, record.call) for place, record in old.placed()}
    pieces = []
    for place, record in new.placed():
        pieces.append(record.above)
        if (place, record.remark, record.call) not in known:
            pieces += [record.remark, record.call]
    return "".join([*pieces, new.end]).encode(errors="surrogateescape")
