"""Packing as we go, since each commit stores whole new copies of the logs."""

from pathlib import Path

from uac_git.store.git import Git

_LEAST_KIB = 512
_LARGE_KIB = 2_048
_REPACK = ("repack", "-d", "-q", "--window-memory=100m")


def repack_if_due(git: Git) -> None:
    if int(git.text("count-objects").split()[2]) > _loose_kib_allowed(git.root):
        # A log's best base is its next version, so a small window loses nothing.
        git.ask(*_REPACK, "--window=2")
        # Apart, because --geometric knows no loose object's path. It would miss the
        # delta between loose and packed versions, and keep both whole for good.
        git.ask(*_REPACK, "--geometric=2")


def _loose_kib_allowed(root: Path) -> int:
    """Three writes' worth or, where the logs make a repack slow, nine."""
    logs = sum(log.lstat().st_size for log in root.glob("*.jsonl")) >> 10
    return 3 * logs if logs > _LARGE_KIB else max(logs, _LEAST_KIB)
