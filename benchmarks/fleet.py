"""`fleet check` over many small memories, as a whole command, cold and then warm."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benchmarks.scratch import memories

SAID, TODAY = "2025-06-09", "2025-06-10"
# Each life raises an alert, and brings more rules than the one that raises it.
_LIVES = (
    [
        "I'm allergic to penicillin.",
        "I'm taking amoxicillin.",
        "I went to Peru in 2019.",
    ],
    ["I take warfarin.", "I'm taking ibuprofen.", "I'm allergic to latex."],
    [
        "My passport expires on 2025-08-01.",
        "I booked a flight to Tokyo on July 10, 2025.",
        "I'm allergic to codeine.",
        "I take metformin.",
    ],
)


def build(root: Path, users: int) -> None:
    with memories("offline") as make:
        originals = []
        for life in _LIVES:
            memory = make()
            for statement in life:
                memory.remember(statement, date=SAID)
            shutil.rmtree(memory.path / ".git/uac/mypy")
            originals.append(memory.path)
        for n in range(users):
            shutil.copytree(originals[n % len(originals)], root / f"user{n:06}")


def seconds_to_check(root: Path, users: int, jobs: int) -> float:
    command = [sys.executable, "-P", "-m", "uac_git", "fleet", "check", str(root)]
    start = time.perf_counter()
    done = subprocess.run(
        [*command, f"--jobs={jobs}"],
        capture_output=True,
        # Not --today, which would spare it the writing of ALERTS.md.
        env=os.environ | {"UAC_GIT_TODAY": TODAY},
    )
    seconds = time.perf_counter() - start
    lines = [json.loads(row) for row in done.stdout.splitlines()]
    good = sum(x["ok"] and bool(x["alerts"]) and len(x["rules"]) > 1 for x in lines)
    if good != users:
        raise click.ClickException(
            f"only {good:,} of {users:,} gave their alert: {done.stderr.decode()}"
        )
    return seconds


@click.command(help=__doc__)
@click.option("--users", default=1000, type=click.IntRange(1), show_default=True)
@click.option("--jobs", default=2, type=click.IntRange(1), show_default=True)
def main(users: int, jobs: int) -> None:
    with TemporaryDirectory() as folder:
        build(Path(folder), users)
        print(f"{users:,} memories, {jobs} jobs")
        for run in ("cold", "warm"):
            seconds = seconds_to_check(Path(folder), users, jobs)
            each = seconds * jobs / users
            print(f"{run}: {seconds:6.1f} s; {each:.3f} s a user on one core")


if __name__ == "__main__":
    main()
