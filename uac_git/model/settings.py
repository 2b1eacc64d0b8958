"""uac.toml: the versions that wrote a repository, and its owner's conventions."""

from typing import Literal

from msgspec import Struct

FORMAT = 1
# Goes up when the same logs would give other bytes, or a template changes.
RENDERER = 3

DateOrder = Literal["dmy", "mdy"]


class Settings(Struct, frozen=True):
    format: int = FORMAT
    renderer: int = RENDERER
    names: tuple[str, ...] = ()
    timezone: str = "UTC"
    # How to read 03/04/2025. Unset, such a date is never guessed.
    date_order: DateOrder | None = None
