"""The `uac-git` command."""

from uac_git.cli import hook, reading, rules, starting, writing
from uac_git.cli.root import main

__all__ = ["hook", "main", "reading", "rules", "starting", "writing"]
