"""Running jobs on a Dask cluster, whose workers share nothing but git remotes."""

import logging
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Any

from uac_git.fleet.credentials import without_credentials
from uac_git.fleet.job import Job, Outcome, Outcomes, Runner, lost, run_job
from uac_git.fleet.users import User
from uac_git.model.errors import InputError
from uac_git.model.text import one_line

SECONDS_WITHOUT_WORKERS = 60


class _ClusterLost(Exception):
    """No job can finish any more."""


@contextmanager
def dask_cluster(address: str, jobs: int | None) -> Iterator[Runner]:
    client = _connect(address)
    try:
        yield partial(_outcomes, client, jobs)
    finally:
        with suppress(OSError):
            client.close()


def _distributed() -> Any:
    try:
        import distributed
    except ImportError:
        raise InputError(
            "--scheduler needs Dask; run `pip install 'uac-git[cluster]'`"
        ) from None
    return distributed


def _connect(address: str) -> Any:
    distributed = _distributed()
    # It logs tracebacks for what we report in a line.
    for name in ("distributed", "distributed.client"):
        logging.getLogger(name).setLevel(logging.CRITICAL + 1)
    try:
        return distributed.Client(address, set_as_default=False)
    except Exception as error:
        reason = one_line(without_credentials(f"{address} ({error})"), 300)
        raise InputError(
            f"can't reach a Dask scheduler at {reason}; start one with `dask"
            " scheduler`, and give its address, such as tcp://127.0.0.1:8786"
        ) from None


def _outcomes(
    client: Any, jobs: int | None, job: Job, users: Sequence[User]
) -> Outcomes:
    unfinished = dict.fromkeys(users)
    try:
        # A job that kills its worker takes others down with it, so those that fail
        # in the crowd get a second turn, one at a time.
        for width, is_last in ((jobs, False), (1, True)):
            for user, result in _results(client, width, job, list(unfinished)):
                if isinstance(result, Outcome) or is_last:
                    del unfinished[user]
                    yield result if isinstance(result, Outcome) else lost(user, result)
    except _ClusterLost as error:
        yield from (lost(user, str(error)) for user in unfinished)


def _results(
    client: Any, width: int | None, job: Job, users: Sequence[User]
) -> Iterator[tuple[User, Outcome | str]]:
    """A few at a time, so that the scheduler never holds a million jobs."""
    waiting = deque(users)
    running: dict[Any, User] = {}
    finished: SimpleQueue[Any] = SimpleQueue()
    threads, counted = 0, -float("inf")
    while waiting or running:
        # Workers come and go.
        if time.monotonic() > counted + 1:
            threads, counted = _threads(client), time.monotonic()
        while waiting and len(running) < (width or 2 * threads):
            with _scheduler_needed():
                future = client.submit(_on_worker, job, waiting[0], pure=False)
            running[future] = waiting.popleft()
            future.add_done_callback(finished.put)
        with suppress(Empty):
            future = finished.get(timeout=1)
            yield running.pop(future), _result_of(future)


def _result_of(future: Any) -> Outcome | str:
    try:
        outcome: Outcome = future.result(timeout=SECONDS_WITHOUT_WORKERS)
    except _distributed().KilledWorker:
        return "every worker that ran it died; see the workers' logs"
    except Exception as error:
        return (
            f"the cluster could not run it ({type(error).__name__}: {error}); see that"
            " the scheduler and the workers have this version of uac-git"
        )
    finally:
        future.release()
    return outcome


def _threads(client: Any) -> int:
    deadline = time.monotonic() + SECONDS_WITHOUT_WORKERS
    while time.monotonic() < deadline:
        with _scheduler_needed():
            workers = client.nthreads()
        if workers:
            return int(sum(workers.values()))
        time.sleep(0.2)
    raise _ClusterLost(
        f"the cluster had no worker for {SECONDS_WITHOUT_WORKERS} s; start one with"
        " `dask worker ADDRESS`, and run this again"
    )


@contextmanager
def _scheduler_needed() -> Iterator[None]:
    try:
        yield
    except Exception:
        raise _ClusterLost(
            "the scheduler went away; start it, and run this again"
        ) from None


def _on_worker(job: Job, user: User) -> Outcome:
    # Dask clears a dead worker's folder, and so the clone that it left.
    return run_job(job, user, _distributed().get_worker().local_directory)
