"""The one module that starts the sandbox."""

import json
import pickle
import subprocess
import sys
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import msgspec

from uac_git.model.errors import Finding, GateError
from uac_git.model.lines import Fact
from uac_git.model.schema import Severity
from uac_git.model.shipped import TEMPLATES
from uac_git.model.text import one_line, storable
from uac_git.store.tree import Files

# Our own copy of the runtime comes first. The repository's is never run.
_START = (
    "import sys; sys.path += sys.argv[1:]; from child.supervisor import main; main()"
)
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


class Raised(msgspec.Struct, frozen=True):
    """An alert as a rule gave it."""

    severity: Severity
    message: str
    records: list[str]
    key: str


@dataclass(frozen=True)
class Sandbox:
    code: Files
    cache: Path

    def load(self, paths: Sequence[str]) -> list[Finding]:
        results = self._run([("load", path, {"path": path}) for path in paths])
        return list(dict.fromkeys(r for r in results if isinstance(r, Finding)))

    def check(
        self, paths: Sequence[str], today: date
    ) -> dict[str, list[Raised] | Finding]:
        results = self._run([("check", p, {"path": p, "today": today}) for p in paths])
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
        [result] = self._run([("query", "<query>", dict(given))])
        if isinstance(result, Finding):
            return result
        return _untagged(result["value"]), storable(result["printed"])

    def _run(self, jobs: list[Job]) -> list[Any]:
        if not jobs:
            return []
        modules = {
            p: data
            for p, data in self.code.items()
            if "/" in p and not p.endswith("/__init__.py")
        }
        request = {
            "modules": modules,
            "cache": str(self.cache / "bytecode"),
            "jobs": jobs,
        }
        return [_result(row) for row in _child(pickle.dumps(request), len(jobs))]


def _child(request: bytes, jobs: int) -> list[bytes]:
    spec = find_spec("RestrictedPython")
    assert spec and spec.origin
    paths = (TEMPLATES, Path(__file__).parent, Path(spec.origin).parent.parent)
    child = subprocess.run(
        [sys.executable, "-I", "-S", "-B", "-c", _START, *map(str, paths)],
        input=request,
        capture_output=True,
        env={},
        cwd="/",
    )
    rows = child.stdout.split(b"\n")
    if child.returncode or len(rows) != jobs:
        reason = one_line(child.stderr.decode(errors="replace")[-300:])
        raise GateError(f"the sandbox could not run: {reason}")
    return rows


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
