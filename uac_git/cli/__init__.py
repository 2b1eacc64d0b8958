"""The `uac-git` command. `commands.py` says which module has which subcommand."""

from uac_git.cli.root import main

__all__ = ["main"]
