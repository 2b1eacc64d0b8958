"""Runs each job in a locked-down fork, so that no job can harm or hide another.

The supervisor itself never parses or runs the memory's code.
"""

import builtins
import gc
import hashlib
import json
import marshal
import os
import pickle
import re
import select
import signal
import sys
import traceback
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from types import CodeType
from typing import Any, cast

from RestrictedPython import transformer

import uac

from . import jobs, policy
from .loader import Loader
from .lockdown import FILTER, lock_down

SECONDS = 5
MEGABYTES = 1024
OUTPUT_BYTES = 64 << 20
# Compiling costs more than running, in proportion to the source.
_BYTES_PER_EXTRA_SECOND = 50_000
_BYTES_PER_EXTRA_MEGABYTE = 4_000
_WALL_CLOCK_FACTOR = 10
_PLACE = re.compile(
    r'File "(<query>|(?:domains|constraints|reference)/[^"]+)", line (\d+)'
)
_MOST_KEPT = 1_000
_AT_ONCE = 2
_DESCRIPTORS = 64
_kept: dict[tuple[str, bytes], CodeType] = {}
# Whether the present request may run without the filter, and in a worker, its walls.
_allowed = {"unfiltered": False}
_walls: dict[str, bool] = {}

# What to do, the file that it is about, and a size that earns it more time and memory.
Work = tuple[Callable[[], bytes], str, int]


class Failure(Exception):
    """Its arguments are the file, the line and the reason."""


def main() -> None:
    exports = policy.exported() | {"uac": {n: getattr(uac, n) for n in uac.__all__}}
    # Collections would only copy this process's pages into each worker.
    gc.freeze()
    gc.set_threshold(100_000)
    while True:
        try:
            request = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        _allowed["unfiltered"] = request["unfiltered"]
        compiled = _compiled(request["modules"], request["cache"])
        size = sum(map(len, request["modules"].values())) // 20
        works = (
            (
                partial(_as_json, _job(name, Loader(exports, compiled), given)),
                path,
                size,
            )
            for name, path, given in request["jobs"]
        )
        for result in _results(works):
            if isinstance(result, Failure):
                row = json.dumps({"failure": result.args}).encode()
            else:
                row = b'{"value":%s}' % result
            sys.stdout.buffer.write(row + b"\n")
        sys.stdout.buffer.flush()


def _job(name: str, loader: Loader, given: dict[str, object]) -> Callable[[], object]:
    return (
        _walls.copy
        if name == "walls"
        else partial(getattr(jobs, name), loader, **given)
    )


def _results(works: Iterable[Work]) -> Iterator[bytes | Failure]:
    """In order, from several workers at a time."""
    running: deque[_Worker] = deque()
    for work in works:
        running.append(_Worker(*work))
        if len(running) == _AT_ONCE:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _as_json(job: Callable[[], object]) -> bytes:
    return json.dumps(job()).encode()


def _compiled(modules: dict[str, bytes], folder: str) -> dict[str, CodeType | Failure]:
    """Kept for the next request, which mostly has the same rules and tables."""
    if len(_kept) > _MOST_KEPT + len(modules):
        _kept.clear()
    for module in modules.items():
        if module not in _kept and (code := _from_disk(*module, folder)):
            _kept[module] = code
    new = [module for module in modules.items() if module not in _kept]
    works = ((partial(_marshalled, *m), m[0], len(m[1])) for m in new)
    failures = {}
    for module, result in zip(new, _results(works), strict=True):
        if isinstance(result, Failure):
            failures[module] = result
        else:
            _to_disk(*module, folder, result)
            _kept[module] = marshal.loads(result)
    return {
        module[0].replace("/__init__", ""): failures.get(module) or _kept[module]
        for module in modules.items()
    }


def _marshalled(path: str, source: bytes) -> bytes:
    return marshal.dumps(policy.compile_source(source, path))


def _from_disk(path: str, source: bytes, folder: str) -> CodeType | None:
    with suppress(OSError, ValueError, EOFError, TypeError):
        stored = Path(folder, path.replace("/", ".")).read_bytes()
        if stored[:64] == _seal(source, stored[64:]):
            return cast(CodeType, marshal.loads(stored[64:]))
    return None


def _to_disk(path: str, source: bytes, folder: str, data: bytes) -> None:
    # A torn write fails its checksum, and is compiled again.
    with suppress(OSError):
        Path(folder).mkdir(parents=True, exist_ok=True)
        Path(folder, path.replace("/", ".")).write_bytes(_seal(source, data) + data)


def _seal(source: bytes, data: bytes) -> bytes:
    return b"".join(
        hashlib.sha256(part).digest() for part in (_toolchain() + source, data)
    )


@cache
def _toolchain() -> bytes:
    files = (policy.__file__, transformer.__file__)
    return sys.version.encode() + b"".join(Path(file).read_bytes() for file in files)


class _Worker:
    """A locked-down fork, which starts at once."""

    def __init__(self, work: Callable[[], bytes], path: str, size: int) -> None:
        self._path = path
        self._seconds = SECONDS + size // _BYTES_PER_EXTRA_SECOND
        megabytes = MEGABYTES + size // _BYTES_PER_EXTRA_MEGABYTE
        self._pipe, writing = os.pipe()
        self._id = os.fork()
        if self._id == 0:
            try:
                # Among them the pipes of the other workers.
                os.closerange(0, writing)
                os.closerange(writing + 1, _DESCRIPTORS)
                _walls.update(lock_down(self._seconds, megabytes, writing))
                _report(work, path, megabytes, writing)
            finally:
                os._exit(0)
        os.close(writing)

    def result(self) -> bytes | Failure:
        path, seconds, reading, worker = self._path, self._seconds, self._pipe, self._id
        output = bytearray()
        while len(output) <= OUTPUT_BYTES:
            ready = select.select([reading], [], [], seconds * _WALL_CLOCK_FACTOR)[0]
            if not (chunk := ready and os.read(reading, 1 << 20)):
                break
            output += chunk
            if output.endswith(b"\0done"):
                break
            if output.startswith(b"Stack") and _PLACE.search(
                output.decode(errors="replace")
            ):
                break
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
        os.close(reading)
        if len(output) > OUTPUT_BYTES:
            return Failure(path, None, f"its result is over {OUTPUT_BYTES >> 20} MB")
        if output.startswith(b"+") and output.endswith(b"\0done"):
            return bytes(output[1:-5])
        if output.startswith(b"-") and output.endswith(b"\0done"):
            return Failure(*json.loads(output[1:-5]))
        if place := _PLACE.search(output.decode(errors="replace")):
            reason = f"stopped after {seconds} seconds; is there an endless loop?"
            return Failure(place[1], int(place[2]), reason)
        return Failure(path, None, "crashed, or ran out of time or memory")


def _report(work: Callable[[], bytes], path: str, megabytes: int, pipe: int) -> None:
    # Given back when memory runs out, so that there is room to say where.
    reserve = bytes(4 << 20)
    try:
        if not (_walls[FILTER] or _allowed["unfiltered"]):
            raise Failure("", None, "system calls could not be filtered")
        parts = [b"+", work()]
    except BaseException as error:
        del reserve
        parts = [b"-", json.dumps(_describe(error, path, megabytes)).encode()]
    for part in (*parts, b"\0done"):
        rest = memoryview(part)
        while rest:
            rest = rest[os.write(pipe, rest) :]


def _describe(error: BaseException, path: str, megabytes: int) -> tuple[Any, ...]:
    if isinstance(error, Failure):
        return error.args
    if isinstance(error, SyntaxError):
        return path, error.lineno, error.msg
    line = None
    for frame, number in traceback.walk_tb(error.__traceback__):
        if _PLACE.match(f'File "{frame.f_code.co_filename}", line 1'):
            path, line = frame.f_code.co_filename, number
    if isinstance(error, MemoryError):
        return path, line, f"used more than {megabytes:,} MB of memory"
    reason = f"{type(error).__name__}: {str(error)[:1000]}"
    if isinstance(error, NameError) and hasattr(builtins, error.name or ""):
        reason = f"{error.name} is not available in the sandbox"
    return path, line, reason
