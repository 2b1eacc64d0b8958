"""Warning that a log nears the size at which GitHub refuses a file."""

import os
from contextlib import suppress

from uac_git.store.logs import ARCHIVE, is_log
from uac_git.store.repository import Repository

_MIB = 2**20
_LIMIT = 100 * _MIB
_NEAR = 75 * _MIB
# A write warns once for each step that a log takes toward the limit, and once past it.
_STEP = 5 * _MIB


def size_warnings(repo: Repository) -> list[str]:
    return [_warning(path, size) for path, size in _large_logs(repo).items()]


def new_size_warnings(repo: Repository) -> list[str]:
    """Those that this clone's writes have not given yet."""
    if not (large := _large_logs(repo)):
        return []
    note = repo.cached("sizes")
    told = note.read().decode(errors="replace").split("\n")
    steps = {p: f"{p} {min(size - 1, _LIMIT) // _STEP}" for p, size in large.items()}
    if new := [path for path in large if steps[path] not in told]:
        note.write("\n".join(steps.values()).encode(errors="replace"))
    return [_warning(path, large[path]) for path in new]


def _large_logs(repo: Repository) -> dict[str, int]:
    """By the work tree, which follows HEAD, so that no log is read and no git run."""
    large = {}
    for folder in ("", ARCHIVE):
        with suppress(OSError), os.scandir(repo.root / folder) as files:
            for file in files:
                if file.name.endswith(".jsonl") and file.stat().st_size > _NEAR:
                    large[os.path.join(folder, file.name)] = file.stat().st_size
    return {path: large[path] for path in sorted(large) if is_log(path)}


def _warning(path: str, size: int) -> str:
    when = "To sync it" if size > _LIMIT else "Before it gets there"
    return (
        f"{path} is {size / _MIB:.1f} MiB, and GitHub refuses a file of over"
        f" {_LIMIT / _MIB:g} MiB. {when}, move to a remote with no such limit, such as"
        " your own server or disk: `git remote set-url origin ADDRESS`, then `uac-git"
        " sync`."
    )
