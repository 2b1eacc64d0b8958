"""The `uac-git` command."""

from uac_git.cli import (
    agents,
    alerts,
    audit,
    fleet,
    hook,
    reading,
    recall,
    rules,
    starting,
    writing,
)
from uac_git.cli.root import main

__all__ = [
    "agents",
    "alerts",
    "audit",
    "fleet",
    "hook",
    "main",
    "reading",
    "recall",
    "rules",
    "starting",
    "writing",
]
