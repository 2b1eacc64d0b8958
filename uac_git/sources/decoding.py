"""Bytes to text, for every file that a person hands over."""

import re
from typing import IO

from uac_git.model.errors import InputError
from uac_git.sources.limits import MAX_BYTES

# With more candidates, short files are misread silently.
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
# Exports may leave a stray NUL or a final ^Z. UTF-16 with no BOM has a NUL a letter.
_BINARY = re.compile("[\x01-\x06\x0e-\x19]|\x1a(?!$)|\x00(?:[^\x00]\x00){3}")


def read_bytes(stream: IO[bytes]) -> bytes:
    data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"it is over {MAX_BYTES >> 20} MB; split it")
    return data


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library scores how much text looks like prose, and by that "Â£5" beats "£5".
    # With a sample of one letter, it takes the first encoding that all the bytes fit.
    best = from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=10,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if best is None or _BINARY.search(text := str(best)):
        raise InputError(
            "it is binary, or text in an unknown encoding; if it is text, save it as"
            " UTF-8"
        )
    if not (text := text.replace("\x00", "").lstrip("\ufeff")).strip():
        raise InputError("it is empty")
    return text
