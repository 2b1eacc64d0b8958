"""mypy --strict, on a copy, so that nothing in the repository can configure it."""

import json
import os
import shutil
import subprocess
import sys
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from uac_git.gate.mypy_cache import unpacked
from uac_git.model.errors import GateError
from uac_git.model.results import Finding
from uac_git.model.text import one_line
from uac_git.render.imports import reachable
from uac_git.store.files import locked
from uac_git.store.tree import Files

_PACKAGES = {
    f"{name}/__init__.py": b"" for name in ("domains", "constraints", "reference")
}
_IMPORTS = b"import calendar, dataclasses, datetime, decimal, functools, re\n"
_SECONDS = 300
_CACHE = ".mypy_cache"
_FLAGS = (
    "--strict",
    "--config-file=",
    f"--cache-dir={_CACHE}",
    "--no-site-packages",
    "--python-version=3.11",
    # Errors in files that the commit does not change never block it.
    "--follow-imports=silent",
    "--output=json",
)


def mypy_findings(code: Files, paths: Sequence[str], cache: Path) -> list[Finding]:
    if not paths:
        return []
    cache.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="mypy-", dir=cache) as scratch:
        for path, data in {**_PACKAGES, **reachable(code, paths)}.items():
            file = Path(scratch, path)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(data)
            # mypy trusts its cache for the same size and time, so time follows content.
            os.utime(file, (0, zlib.crc32(data) >> 1))
        with (
            locked(cache / "mypy.lock"),
            unpacked(cache / "mypy", Path(scratch, _CACHE)),
        ):
            result = _run(paths, scratch)
            if result.returncode and not any(_errors(result.stdout)):
                # The cache may be corrupt.
                shutil.rmtree(Path(scratch, _CACHE), ignore_errors=True)
                result = _run(paths, scratch)
    findings = list(_errors(result.stdout))
    if result.returncode and not findings:
        raise GateError(
            f"mypy could not run: {one_line(result.stderr + result.stdout, 300)}"
        )
    return findings


@contextmanager
def warming_up(cache: Path) -> Iterator[None]:
    """Has mypy read the standard library meanwhile, which it takes a second to do."""
    with ThreadPoolExecutor(1) as pool:
        if not (cache / "mypy").exists():
            pool.submit(
                mypy_findings, {"domains/a.py": _IMPORTS}, ["domains/a.py"], cache
            )
        yield


def _run(paths: Sequence[str], folder: str) -> subprocess.CompletedProcess[str]:
    try:
        return subprocess.run(
            [sys.executable, "-P", "-m", "mypy", *_FLAGS, *paths],
            cwd=folder,
            env={k: v for k, v in os.environ.items() if not k.startswith("MYPY")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise GateError(f"mypy took over {_SECONDS} seconds on {paths[0]}") from None


def _errors(output: str) -> Iterator[Finding]:
    for row in output.split("\n"):
        if row.startswith("{") and (error := json.loads(row))["severity"] == "error":
            line = error["line"] if error["line"] > 0 else None
            yield Finding("mypy", error["file"], line, one_line(error["message"]))
