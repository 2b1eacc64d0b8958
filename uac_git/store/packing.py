"""Packing as we go, since each commit stores whole new copies of the logs."""

import fcntl
import shlex
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from uac_git.store.files import locked
from uac_git.store.git import Git
from uac_git.store.repository import Repository

_LOCK = "uac.packing"
_LEAST_KIB = 512
# With logs above this, a repack takes longer than a write.
_LARGE_KIB = 1_024
# How many times the usual room a burst of writes may take before they wait.
_MOST_BEHIND = 20
_REPACK = ("repack", "-d", "-q", "--window-memory=100m", "--threads=1")
_STEPS = (
    # A log's best base is its next version, so a small window loses nothing.
    (*_REPACK, "--window=2"),
    # Apart, because --geometric knows no loose object's path. It would miss the
    # delta between loose and packed versions, and keep both whole for good.
    (*_REPACK, "--geometric=2"),
)
# Writes go on meanwhile, so it repeats while they leave more to pack.
_SCRIPT = """
while tip=$("$@" rev-parse HEAD) && [ "$tip" != "$packed" ] &&
    [ "$("$@" count-objects | cut -d" " -f3)" -gt {allowed} ]
do packed=$tip; {steps} || exit; done
"""


def repack_if_due(repo: Repository, git: Git) -> None:
    """Only under the writer's lock, so that none starts during a purge or a removal."""
    logs = sum(log.lstat().st_size for log in repo.root.glob("*.jsonl")) >> 10
    is_large = logs > _LARGE_KIB
    # Three writes' worth or, where a repack is slow, nine.
    allowed = max(3 * logs if is_large else logs, _LEAST_KIB)
    loose = int(git.text("count-objects").split()[2])
    if loose <= allowed:
        return
    if not is_large:
        with no_repack(repo.git_dir):
            for step in _STEPS:
                git.ask(*step)
        return
    steps = " && ".join(f'"$@" {shlex.join(step)}' for step in _STEPS)
    patience = 0 if loose > _MOST_BEHIND * allowed else fcntl.LOCK_NB
    # The script inherits the lock, and holds it until its last process has ended.
    with suppress(OSError), open(repo.git_dir / _LOCK, "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | patience)
        script = _SCRIPT.format(allowed=allowed, steps=steps)
        Git(repo.root, lock.fileno()).start_script(script)


def no_repack(git_dir: Path) -> AbstractContextManager[int]:
    """Waits for the one in the background, which could keep what is being removed."""
    return locked(git_dir / _LOCK)
