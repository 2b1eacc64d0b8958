"""Looking into JSON that may have any shape."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from uac_git.sources.conversation import ABANDONED

Record = dict[str, Any]


def fields(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def items(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def label(value: object) -> str | None:
    return None if value is None else str(value).strip() or None


def keyword(value: object) -> str:
    return str(value).strip().casefold()


def folded(name: str) -> str:
    """For comparing names. macOS stores an accent as a character of its own."""
    return unicodedata.normalize("NFC", name).strip().casefold()


def block_text(content: object, kinds: tuple[str, ...] = ("text",)) -> str:
    """Never recurses: tool results nest text that the person didn't write."""
    if isinstance(content, str):
        return content.strip()
    blocks = (b for b in map(fields, items(content)) if keyword(b.get("type")) in kinds)
    return "\n".join(
        b["text"] for b in blocks if isinstance(b.get("text"), str)
    ).strip()


def kept_branch(
    parents: Mapping[str, str | None],
    leaf: str | None,
    age: Callable[[str], float],
    skipped: Counter[str],
) -> list[str]:
    """From the root to `leaf`, or to the newest leaf. The others were edited away."""
    if leaf not in parents:
        inner = set(parents.values())
        leaves = [node for node in parents if node not in inner] or list(parents)
        # A leaf with no time of its own is as new as the newest node above it.
        leaf = max(
            reversed(leaves),
            key=lambda node: next(filter(None, map(age, _up(parents, node))), 0),
            default=None,
        )
    branch = list(_up(parents, leaf))[::-1]
    skipped[ABANDONED] += len(parents) - len(branch)
    return branch


def _up(parents: Mapping[str, str | None], node: str | None) -> Iterator[str]:
    seen = set()
    while node is not None and node in parents and node not in seen:
        seen.add(node)
        yield node
        node = parents[node]
