"""The standard types, which the standard rules rely on."""

import tomllib
from collections.abc import Mapping
from functools import cache

import msgspec

from uac_git.model.schema import RecordType
from uac_git.model.shipped import TEMPLATES


@cache
def standard_types() -> Mapping[str, RecordType]:
    tables = tomllib.loads((TEMPLATES / "types.toml").read_text("utf-8"))
    return {
        name: msgspec.convert(
            {**table, "collection": name, "standard": True}, RecordType
        )
        for name, table in tables.items()
    }
