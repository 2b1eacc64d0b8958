"""The word lists that the readers use."""

import re
import tomllib
from pathlib import Path

PHRASES: dict[str, list[str]] = tomllib.loads(
    Path(__file__).with_name("phrases.toml").read_text("utf-8")
)


def any_of(name: str) -> str:
    return "|".join(map(re.escape, PHRASES[name]))
