"""Running jobs in long-lived local processes.

The standard pools give up on every job when one process dies, or never notice.
"""

import multiprocessing
import os
import signal
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from multiprocessing.connection import Connection, wait
from tempfile import TemporaryDirectory

from uac_git.fleet.job import Job, Outcome, Outcomes, Runner, lost, run_job
from uac_git.fleet.users import User


class _Worker:
    def __init__(self, scratch: str) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=(theirs, scratch))
        # Or it would import from the current folder, which may be someone's memory.
        os.environ["PYTHONSAFEPATH"] = "1"
        self._process.start()
        theirs.close()

    def interrupt(self) -> None:
        """With its git children, which remove their lock files on this signal."""
        assert self._process.pid
        with suppress(OSError):
            os.killpg(self._process.pid, signal.SIGTERM)
        self._process.terminate()

    def close(self) -> str:
        """Says how it ended."""
        self.pipe.close()
        self._process.join()
        code = self._process.exitcode or 0
        return f"signal {-code}" if code < 0 else f"status {code}"


@contextmanager
def local_processes(jobs: int | None) -> Iterator[Runner]:
    # Ours to remove, since a worker that dies leaves a clone of someone's memory.
    with TemporaryDirectory(prefix="uac-git-", ignore_cleanup_errors=True) as scratch:
        yield partial(_outcomes, jobs or _cores(), scratch)


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _outcomes(jobs: int, scratch: str, job: Job, users: Sequence[User]) -> Outcomes:
    waiting, retried = deque(users), set()
    idle: list[_Worker] = []
    busy: dict[_Worker, User] = {}
    try:
        while waiting or busy:
            while waiting and len(busy) < jobs:
                worker = idle.pop() if idle else _Worker(scratch)
                busy[worker] = waiting.popleft()
                # If it is dead, reading from it says so.
                with suppress(OSError):
                    worker.pipe.send((job, busy[worker]))
            ready = wait([worker.pipe for worker in busy])
            for worker in [worker for worker in busy if worker.pipe in ready]:
                user = busy.pop(worker)
                try:
                    outcome = worker.pipe.recv()
                    idle.append(worker)
                except (EOFError, OSError):
                    outcome = _crash(job, user, worker.close())
                    # The cause may have been the machine, and not this memory.
                    if user not in retried:
                        retried.add(user)
                        waiting.append(user)
                        continue
                yield outcome
    finally:
        for worker in busy:
            worker.interrupt()
        for worker in [*idle, *busy]:
            worker.close()


def _crash(job: Job, user: User, ending: str) -> Outcome:
    reason = (
        f"its worker process died twice, last with {ending}; lower --jobs if RAM is"
        f" short, or run `uac-git {job.command}` on it alone"
    )
    return lost(user, reason)


def _serve(pipe: Connection, scratch: str) -> None:
    # Away from the terminal, ssh can't ask questions and Ctrl-C is the parent's.
    os.setsid()
    # Only the parent writes lines.
    os.dup2(2, 1)
    with suppress(EOFError, OSError):
        while True:
            job, user = pipe.recv()
            pipe.send(run_job(job, user, scratch))
