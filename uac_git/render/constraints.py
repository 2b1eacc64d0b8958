"""Which files constraints/ and reference/ should hold, and whose each one is."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Literal, cast

from uac_git.model.ids import digest
from uac_git.model.pack import Pack, PackRule, imported_tables
from uac_git.model.results import RuleInfo
from uac_git.model.text import one_line
from uac_git.replay.overview import Overview
from uac_git.replay.state import State
from uac_git.store.tree import Files

Author = Literal["standard", "pack", "model", "user"]

_HEADER = (
    "# uac-git: {author} rule {checksum}. Once you edit it, it is yours to keep.\n"
)
_SIGNED = re.compile(rb"# uac-git: (standard|pack|model) rule ([0-9a-f]{8})\..*\n")
_DOCSTRING = re.compile(r'\A(?:#.*\n|\n)*"""\s*(.*?)(?:"""|\n)')
# So that all snapshots share one copy of each table.
_encoded = lru_cache(maxsize=64)(str.encode)


def due_rules(pack: Pack, state: State, filled: Collection[str]) -> list[PackRule]:
    """The pack's rules that have something to check, given the filled collections."""
    usable = {name for name in pack.types if _is_standard(state, name)}
    return [
        rule
        for rule in pack.rules.values()
        if rule.needs.issubset(filled)
        and rule.reads <= usable
        and rule.name not in state.rules
    ]


def disabled_rules(pack: Pack, overview: Overview) -> list[str]:
    """The pack's rules that read a collection whose name a table has taken."""
    taken = {name for name, kind in overview.types.items() if not kind.standard}
    return [
        rule.name
        for rule in pack.rules.values()
        if rule.reads & taken and rule.name not in overview.removed_rules
    ]


def _is_standard(state: State, collection: str) -> bool:
    return collection not in state.types or state.types[collection].standard


def rule_path(name: str) -> str:
    return f"constraints/{name}.py"


def rule_names(files: Files) -> list[str]:
    paths = (Path(path) for path in files if path.startswith("constraints/"))
    return sorted(path.stem for path in paths if path.stem != "__init__")


def author_of(data: bytes) -> Author:
    if found := _SIGNED.match(data):
        body = data[found.end() :].decode(errors="replace")
        if digest(body)[:8] == found[2].decode():
            return cast(Author, found[1].decode())
    return "user"


def rule_list(state: State, code: Files) -> list[RuleInfo]:
    sources = {name: code[rule_path(name)] for name in rule_names(code)}
    rules = [
        RuleInfo(name, author_of(data), purpose_of(data))
        for name, data in sources.items()
    ]
    return rules + [
        RuleInfo(name, "removed", "") for name in state.rules if name not in sources
    ]


def purpose_of(data: bytes) -> str:
    found = _DOCSTRING.search(data.decode(errors="replace"))
    return one_line(found[1], 200) if found else ""


def signed(source: str, author: Author) -> bytes:
    return (
        _HEADER.format(author=author, checksum=digest(source)[:8]) + source
    ).encode()


def render_constraints(pack: Pack, state: State, files: Files) -> dict[str, bytes]:
    """All of constraints/ and reference/, with the user's own files as they are."""
    wanted = {}
    added = {name for other in pack.added.values() for name in other.rules}
    filled = {record.collection for record in state.records.values()}
    for rule in due_rules(pack, state, filled):
        if rule.reads <= state.types.keys():
            author: Author = "pack" if rule.name in added else "standard"
            wanted[rule_path(rule.name)] = signed(rule.source, author)
    for name, logged in state.rules.items():
        if logged.source is not None:
            wanted[rule_path(name)] = signed(logged.source, "model")
    for path in map(rule_path, rule_names(files)):
        if author_of(files[path]) == "user":
            wanted[path] = files[path]
    return wanted | reference_for(pack, wanted)


def reference_for(pack: Pack, rules: Mapping[str, bytes]) -> dict[str, bytes]:
    """The tables that these rules import."""
    modules: dict[str, bytes] = {}
    sources = [data.decode(errors="replace") for data in rules.values()]
    while sources:
        for path in imported_tables(sources.pop()):
            if path not in modules and path in pack.reference:
                sources.append(pack.reference[path])
                modules[path] = _encoded(sources[-1])
    if modules:
        modules["reference/__init__.py"] = b""
    return modules
