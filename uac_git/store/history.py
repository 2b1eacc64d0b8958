"""Finding log lines that a commit removed, as `git revert` and `--no-verify` can."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from uac_git.model.lines import Line
from uac_git.store import logs
from uac_git.store.files import replace_file
from uac_git.store.repository import Repository
from uac_git.store.tree import Files, is_ours


@dataclass(frozen=True)
class LostLine:
    commit: str
    path: str
    raw: bytes
    line: Line


def lost_lines(
    repo: Repository,
    head: str,
    files: Files,
    matters: Callable[[Line], bool],
    fresh: bool = False,
) -> list[LostLine]:
    """Unless `fresh`, history that was found whole before is not read again."""
    whole = None
    if not fresh:
        with suppress(OSError):
            whole = (repo.cache / "whole").read_text()
    if whole == head:
        return []
    span = [head]
    if whole and repo.git.ask("merge-base", "--is-ancestor", whole, head) is not None:
        span.append(f"^{whole}")
    removed = _removed(repo, span)
    paths = {lost.path for lost in removed}
    present = {path: set(files.get(path, b"").split(b"\n")) for path in paths}
    missing = [
        lost
        for lost in removed
        if lost.raw not in present[lost.path] and matters(lost.line)
    ]
    if not missing:
        mark_whole(repo, head)
    return missing


def mark_whole(repo: Repository, commit: str) -> None:
    with suppress(OSError):
        replace_file(repo.cache / "whole", commit.encode(), repo.cache)


def _removed(repo: Repository, span: list[str]) -> list[LostLine]:
    commits = repo.git.run("rev-list", "--reverse", "--topo-order", *span)
    options = [
        "--stdin",
        "-r",
        "-m",
        "-p",
        "-U0",
        "--text",
        "--no-renames",
        "--diff-filter=DMT",
    ]
    paths = (logs.FACTS, logs.EDITS, logs.ARCHIVE)
    patch = repo.git.run("diff-tree", *options, "--", *paths, stdin=commits)
    removed: dict[bytes, LostLine] = {}
    commit = path = ""
    for row in patch.split(b"\n"):
        if len(row) in (40, 64) and row.isalnum():
            commit = row.decode()
        elif row.startswith(b"--- "):
            path = row.removeprefix(b"--- a/").decode(errors="replace")
        elif row.startswith(b"-") and is_ours(path):
            with suppress(ValueError):
                line = logs.decode(path, row[1:])
                if logs.has_true_id(line, row[1:]):
                    removed.setdefault(row, LostLine(commit, path, row[1:], line))
    return list(removed.values())
