"""Content-derived ids. Stored repositories depend on every byte of this."""

import hashlib
import json
from collections.abc import Iterable
from typing import Literal

from uac_git.model.errors import InputError
from uac_git.model.text import one_line

# Message, conversation, fact, edit, record, alert.
Prefix = Literal["m", "c", "f", "e", "r", "a", "q"]
_CANONICAL = json.JSONEncoder(
    sort_keys=True, separators=(",", ":"), check_circular=False
)


def digest(*parts: object) -> str:
    return hashlib.sha256(_CANONICAL.encode(parts).encode()).hexdigest()[:16]


def make_id(prefix: Prefix, *parts: object) -> str:
    return f"{prefix}_{digest(prefix, *parts)}"


def message_id(origin: str, role: str, text: str) -> str:
    return make_id("m", origin, role, text)


def fact_id(message: str, span: tuple[int, int], ordinal: int) -> str:
    return make_id("f", message, span, ordinal)


class UnknownId(InputError):
    pass


def resolve_prefix(given: str, ids: Iterable[str], noun: str, hint: str) -> str:
    """The one id that starts like this, with or without its letter."""
    prefix = str(given).strip().lower()
    found = [
        i for i in ids if prefix and (i.startswith(prefix) or i[2:].startswith(prefix))
    ]
    if len(found) == 1:
        return found[0]
    shown = one_line(prefix, 40)
    if found:
        raise InputError(
            f"'{shown}' starts {len(found):,} ids, such as {found[0]}; give more of it"
        )
    raise UnknownId(f"there is no {noun} '{shown}'; {hint}")
