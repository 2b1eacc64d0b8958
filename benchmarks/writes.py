"""Times writes to an open memory, beside plain git committing the same lines.

The memory is invented. Its owner has a passport and a medicine, so rules run on its
trips and its health. Writes follow each other without a pause, so a repack may be
running in the background.
"""

import fcntl
import os
import resource
import shutil
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.datasets import invented_life
from uac_git import Memory

Write = Callable[[int], object]
IDENTITY = ("-c", "user.name=a", "-c", "user.email=a@example.org")
PLAIN = ("-c", "core.hooksPath=/dev/null", "-c", "gc.auto=0")


def kinds(memory: Memory) -> dict[str, Write]:
    def trip(n: int) -> dict[str, object]:
        return {"destination": "Rome", "start": f"{1800 + n}-05-01", "status": "booked"}

    return {
        "put, a new record": lambda n: memory.put("plants", {"name": f"fern {n}"}),
        "put, a change": lambda n: memory.put("plants", {"name": f"{n}"}, key="pot"),
        "put, a change that rules read": lambda n: memory.put("trips", trip(n), key=1),
        "remember, no record": lambda n: memory.remember(f"I read page {n}."),
        "remember, a trip": lambda n: memory.remember(f"I went to Peru in {1900 + n}."),
        "remember, a trip said long ago": lambda n: memory.remember(
            "I flew to Quito yesterday.", date=f"{1900 + n}-03-04"
        ),
    }


def seconds(write: Write, n: int) -> float:
    start = time.perf_counter()
    write(n)
    return time.perf_counter() - start


def git(folder: Path, *args: str) -> bytes:
    return subprocess.check_output(["git", "-C", folder, *IDENTITY, *PLAIN, *args])


def wait_for_packing(folder: Path) -> None:
    with suppress(FileNotFoundError), open(folder / ".git/uac.packing") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)


def plain_commits(memory: Memory, write: Write, copy: Path) -> Iterator[float]:
    """Each takes one write's files in a clone, with `git commit -a`."""
    git(memory.path, "clone", "--quiet", ".", str(copy))
    for n in range(5):
        before = git(memory.path, "rev-parse", "HEAD").decode().strip()
        write(n)
        wait_for_packing(memory.path)
        for name in git(memory.path, "diff", "--name-only", before).decode().split():
            if (memory.path / name).exists():
                shutil.copy(memory.path / name, copy / name)
        git(copy, "add", "--intent-to-add", ".")
        yield seconds(lambda _: git(copy, "commit", "-qam."), n)
    shutil.rmtree(copy)


def summary(times: list[float]) -> str:
    mean, median = statistics.mean(times), statistics.median(times)
    return f"mean {mean:.3f}  median {median:.3f}  worst {max(times):.3f}"


@click.command(help=__doc__)
@click.argument("facts", type=int, default=100_000)
@click.option("--writes", default=30, show_default=True, help="Of each kind.")
@click.option("--only", default="", help="The kinds whose name starts so.")
def main(facts: int, writes: int, only: str) -> None:
    os.environ["UAC_GIT_ENGINE"] = "offline"
    with TemporaryDirectory() as folder:
        memory = Memory.init(Path(folder, "alice"))
        memory.ingest(invented_life(facts))
        memory.put("passports", {"country": "DE", "expires": "2099-01-01"})
        memory.remember("I take ibuprofen.")
        for name, write in kinds(memory).items():
            if not name.startswith(only):
                continue
            plain = statistics.median(plain_commits(memory, write, Path(folder, "git")))
            times = [seconds(write, n) for n in range(5, 5 + writes)]
            ratio = f"git {plain:.3f}  ratio {statistics.mean(times) / plain:.1f}"
            print(f"{name:32}{summary(times)}  {ratio}", flush=True)
        wait_for_packing(memory.path)
        git(memory.path, "gc", "--quiet")
        size = sum(f.stat().st_size for f in (memory.path / ".git").rglob("*")) >> 20
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss >> 10
        print(f"peak memory {peak} MB, .git after packing {size} MB")


if __name__ == "__main__":
    main()
