"""The `uac-git` command."""

from uac_git.cli import alerts, hook, reading, recall, rules, starting, writing
from uac_git.cli.root import main

__all__ = [
    "alerts",
    "hook",
    "main",
    "reading",
    "recall",
    "rules",
    "starting",
    "writing",
]
