"""Characters that a reader can't see, or can't tell from a space."""

import re
import unicodedata

DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e\u2066-\u2069]")
# A message's text keeps these others, as a zero-width space parts the words of Thai.
UNSEEN = re.compile(f"{DIRECTION_MARKS.pattern}|[\u061c\u200b\u2060\ufeff]")
# Text from a web page or a word processor has no-break spaces and the like.
ODD_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u3000]")


def as_seen(line: str) -> str:
    if line.isascii():
        return line
    return unicodedata.normalize("NFC", ODD_SPACE.sub(" ", UNSEEN.sub("", line)))
