"""black."""

import re

from uac_git.model.errors import Finding

# A generated record that follows another. black lays each one out on its own.
_RECORD = re.compile(r"(?<=^    \),\n)    \w+\(\n(?: {8}.*\n)+    \),\n", re.MULTILINE)


def formatted(source: str) -> str:
    """Raises ValueError if it is not Python."""
    import black

    return black.format_str(source, mode=black.Mode())


def black_finding(path: str, data: bytes, before: bytes) -> Finding | None:
    source = data.decode(errors="replace")
    try:
        if path.startswith("domains/"):
            # black takes 2 ms a record, so it reads only those that changed.
            old = set(_RECORD.findall(before.decode(errors="replace")))
            fresh = _RECORD.sub(
                lambda found: "" if found[0] in old else found[0], source
            )
            if formatted(fresh) == fresh:
                return None
        clean = formatted(source)
    except (ValueError, RecursionError):
        return Finding("black", path, None, "black can't parse it")
    if clean == source:
        return None
    pairs = zip(source.split("\n"), clean.split("\n"), strict=False)
    line = next((n for n, (was, now) in enumerate(pairs, 1) if was != now), None)
    return Finding("black", path, line, f"is not formatted; run `black {path}`")
