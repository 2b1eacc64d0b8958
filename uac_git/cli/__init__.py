"""The `uac-git` command. `commands.py` says which module has which subcommand."""

from typing import TYPE_CHECKING

__all__ = ["main"]

if TYPE_CHECKING:
    from uac_git.cli.root import main
else:

    def __getattr__(name: str) -> object:
        """On first use, as `help.py` does without click."""
        if name != "main":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from uac_git.cli.root import main

        return main
