"""Cells that hold several items."""

import json
import re
from collections import Counter
from collections.abc import Sequence

_QUOTED = re.compile(r"\[\s*('[^'\\]*'\s*,?\s*)*\]")
# A plural that is prose all the same.
_PROSE = re.compile(r"(notes|comments|details|remarks|ss|us)$")
_ITEM_WORDS = 4


def read_lists(name: str, texts: Sequence[str]) -> dict[str, list[str]] | None:
    """The items of each distinct cell, if the column is one of lists."""
    distinct = dict.fromkeys(texts)
    bracketed = {t: items for t in distinct if (items := _bracketed(t)) is not None}
    if len(bracketed) == len(distinct):
        return bracketed
    is_plural = name.endswith("s") and not _PROSE.search(name)
    for separator in "|;," if is_plural else "|":
        lists = {
            text: [item for part in text.split(separator) if (item := part.strip())]
            for text in distinct
        }
        uses = Counter(item for items in lists.values() for item in set(items))
        # Tags come back in other company, or alone. Pieces of a sentence don't.
        recur = any(n > 1 and (separator != "," or i in lists) for i, n in uses.items())
        if recur and all(len(item.split()) <= _ITEM_WORDS for item in uses):
            return lists
    return None


def _bracketed(text: str) -> list[str] | None:
    if not text.startswith("["):
        return None
    try:
        items = json.loads(text)
    except (ValueError, RecursionError):
        return re.findall("'([^']*)'", text) if _QUOTED.fullmatch(text) else None
    return items if all(isinstance(item, str) for item in items) else None
