"""Any result as JSON that is safe to print."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

import msgspec

from uac_git.model.text import INVISIBLE, storable

_ENCODER = msgspec.json.Encoder(decimal_format="number")


def to_json(value: object, indent: int = 0) -> str:
    text = msgspec.json.format(_ENCODER.encode(_plain(value)), indent=indent).decode()
    return INVISIBLE.sub(
        lambda c: c[0] if c[0] == "\n" else f"\\u{ord(c[0]):04x}", text
    )


def _plain(value: Any) -> Any:
    """A query's value can hold what JSON can't: any keys, and odd numbers."""
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, timedelta) or (
        isinstance(value, Decimal) and not value.is_finite()
    ):
        return str(value)
    return storable(value) if isinstance(value, str) else value
