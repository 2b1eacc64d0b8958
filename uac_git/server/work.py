"""Running work on users' memories, so that no user holds up the others."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, Literal, TypeVar

import anyio
from anyio import CapacityLimiter, to_process, to_thread

from uac_git.memories import Memories
from uac_git.memory import Memory
from uac_git.server.errors import TooBusy

T = TypeVar("T")
# A search or a query may take seconds, and an import minutes. Both are kept
# apart from quick reads and writes; a query counts as a search.
Kind = Literal["read", "search", "write", "import"]

MAX_OF_ONE_USER = 64
MAX_WRITES_OF_ONE_USER = 16
_SEARCHES_OF_ONE_USER = 2
_in_this_worker: dict[Path, Memories] = {}


@dataclass
class _Turns:
    writing: anyio.Lock = field(default_factory=anyio.Lock)
    searching: anyio.Semaphore = field(
        default_factory=lambda: anyio.Semaphore(_SEARCHES_OF_ONE_USER)
    )
    requests: int = 0


class Work:
    """Writes go to other processes, or reads would wait for the interpreter."""

    def __init__(self, memories: Memories) -> None:
        self.memories = memories
        self._turns: dict[str, _Turns] = {}
        cores = os.cpu_count() or 1
        self._room = {
            "read": CapacityLimiter(4 * cores),
            "search": CapacityLimiter(2 * cores + 2),
            "write": CapacityLimiter(max(2, cores)),
            # These mostly wait.
            "model": CapacityLimiter(16),
            "import": CapacityLimiter(1),
        }

    async def run(self, user: str, work: Callable[[Memory], T], kind: Kind) -> T:
        """`work` must be picklable if it writes."""
        job = partial(self._on_memory, user, work)
        async with self.turn(user, kind):
            room = self._room
            if kind in ("read", "search"):
                return await to_thread.run_sync(job, limiter=room[kind])
            # A write that waits for a model needs no core meanwhile.
            asks = partial(self._on_memory, user, _asks_a_model)
            if kind == "write" and await to_thread.run_sync(asks, limiter=room["read"]):
                return await to_thread.run_sync(job, limiter=room["model"])
            memories = self.memories
            apart = partial(_apart, memories.root, memories._options, user, work)
            return await to_process.run_sync(apart, limiter=room[kind])

    @asynccontextmanager
    async def turn(self, user: str, kind: Kind) -> AsyncIterator[None]:
        """One user's writes wait here, where waiting takes no thread."""
        turns = self._turns.setdefault(user, _Turns())
        writes = kind in ("write", "import")
        waiting = turns.writing.statistics().tasks_waiting if writes else 0
        if turns.requests >= MAX_OF_ONE_USER or waiting >= MAX_WRITES_OF_ONE_USER:
            raise TooBusy("this user has too much work waiting; try again in a moment")
        turns.requests += 1
        try:
            if kind == "read":
                yield
            else:
                async with turns.writing if writes else turns.searching:
                    yield
        finally:
            turns.requests -= 1
            if not turns.requests:
                del self._turns[user]

    def _on_memory(self, user: str, work: Callable[[Memory], T]) -> T:
        try:
            return work(self.memories.open(user))
        finally:
            self.memories._sweep(user)


def _asks_a_model(memory: Memory) -> bool:
    return not memory._workspace.engine(None).is_instant


def _apart(
    root: Path, options: dict[str, Any], user: str, work: Callable[[Memory], T]
) -> T:
    # Reads come first. mypy and the sandbox inherit this.
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, 0, 10)
    if root not in _in_this_worker:
        _in_this_worker[root] = Memories(root, most_open=8, **options)
    return work(_in_this_worker[root].open(user))
