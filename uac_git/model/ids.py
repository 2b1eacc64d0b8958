"""Content-derived ids. Stored repositories depend on every byte of this."""

import hashlib
import json
from typing import Literal

# Message, conversation, fact, edit, record, alert.
Prefix = Literal["m", "c", "f", "e", "r", "a"]


def digest(*parts: object) -> str:
    canonical = json.dumps(parts, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]


def make_id(prefix: Prefix, *parts: object) -> str:
    return f"{prefix}_{digest(prefix, *parts)}"


def message_id(origin: str, role: str, text: str) -> str:
    return make_id("m", origin, role, text)


def fact_id(message: str, span: tuple[int, int], ordinal: int) -> str:
    return make_id("f", message, span, ordinal)
