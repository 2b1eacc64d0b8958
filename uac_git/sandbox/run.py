"""Loading modules, running rules and answering queries, in the sandbox."""

import json
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from uac_git.model.errors import GateError
from uac_git.model.lines import Fact
from uac_git.model.results import Finding
from uac_git.model.text import one_line, storable
from uac_git.render.imports import reachable
from uac_git.replay.overview import Raised
from uac_git.sandbox.process import exchange
from uac_git.store.repository import local_setting
from uac_git.store.tree import Files

_TAGS: dict[str, Callable[[Any], object]] = {
    "float": float,
    "decimal": Decimal,
    "date": date.fromisoformat,
    "datetime": datetime.fromisoformat,
    "time": time.fromisoformat,
    "timedelta": lambda seconds: timedelta(seconds=seconds),
    "tuple": tuple,
    "dict": lambda pairs: {
        k if isinstance(k, Hashable) else str(k): v for k, v in pairs
    },
}
Job = tuple[str, str, dict[str, object]]


@dataclass(frozen=True)
class Sandbox:
    code: Files
    cache: Path

    def load(self, paths: Sequence[str]) -> list[Finding]:
        results = self._run([("load", path, {"path": path}) for path in paths], paths)
        return list(dict.fromkeys(r for r in results if isinstance(r, Finding)))

    def check(
        self, paths: Sequence[str], today: date
    ) -> dict[str, list[Raised] | Finding]:
        results = self._run(
            [("check", p, {"path": p, "today": today}) for p in paths], paths
        )
        return {path: _alerts(path, r) for path, r in zip(paths, results, strict=True)}

    def query(
        self,
        code: str,
        today: date,
        collections: Mapping[str, str | None],
        facts: Iterable[Fact],
    ) -> tuple[object, str] | Finding:
        """The value, and what was printed. A collection with no file is empty."""
        rows = [
            {
                name: getattr(fact, name)
                for name in ("id", "text", "quote", "speaker", "subject")
            }
            | {"said": date.fromisoformat(fact.said[:10]) if fact.said else None}
            for fact in facts
        ]
        given = {
            "code": code,
            "today": today,
            "collections": collections,
            "facts": rows,
        }
        [result] = self._run(
            [("query", "<query>", dict(given))],
            filter(None, collections.values()),
            code,
        )
        if isinstance(result, Finding):
            return result
        return _untagged(result["value"]), storable(result["printed"])

    def _run(
        self, jobs: list[Job], paths: Iterable[str], source: str = ""
    ) -> list[Any]:
        if not jobs:
            return []
        modules = reachable(self.code, paths, source)
        modules.pop("uac.py", None)
        request = {
            "modules": modules,
            "cache": str(self.cache / "bytecode"),
            "jobs": jobs,
        }
        results = _exchange(request, len(jobs), unfiltered=sys.platform != "linux")
        # Only a worker that would not start names no file.
        if not any(isinstance(r, Finding) and not r.file for r in results):
            return results
        folder = next(filter(Path.is_dir, self.cache.parents))
        if local_setting(folder, "sandbox") != "unfiltered":
            raise GateError(
                "the sandbox can't filter system calls on this machine (seccomp), so no"
                " rule or query was run; allow seccomp or, for a memory that you trust,"
                " run `git config uac.sandbox unfiltered`"
            )
        return _exchange(request, len(jobs), unfiltered=True)


@cache
def walls() -> dict[str, bool]:
    """Which of the sandbox's walls stand on this machine."""
    request: dict[str, object] = {
        "modules": {},
        "cache": "",
        "jobs": [("walls", "", {})],
    }
    [found] = _exchange(request, 1, unfiltered=True)
    return {} if isinstance(found, Finding) else dict(found)


def _exchange(request: Mapping[str, object], rows: int, unfiltered: bool) -> list[Any]:
    answers = exchange({**request, "unfiltered": unfiltered}, rows)
    return [_result(row) for row in answers]


def _result(row: bytes) -> Any:
    result = json.loads(row)
    if "failure" not in result:
        return result["value"]
    path, line, reason = result["failure"]
    return Finding("sandbox", path, line, one_line(reason))


def _alerts(path: str, result: object) -> list[Raised] | Finding:
    if isinstance(result, Finding):
        return result
    try:
        return msgspec.convert(_untagged(result), list[Raised])
    except msgspec.ValidationError as error:
        return Finding(
            "sandbox", path, None, one_line(f"gave a malformed Alert: {error}")
        )


def _untagged(value: Any) -> Any:
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, list):
        return [_untagged(item) for item in value]
    if isinstance(value, dict):
        [(tag, content)] = value.items()
        return _TAGS[tag](_untagged(content))
    return value
