"""The `uac-git` command."""

from uac_git.cli import alerts, audit, hook, reading, recall, rules, starting, writing
from uac_git.cli.root import main

__all__ = [
    "alerts",
    "audit",
    "hook",
    "main",
    "reading",
    "recall",
    "rules",
    "starting",
    "writing",
]
