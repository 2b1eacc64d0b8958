"""Commands that manage packs."""

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import json_option
from uac_git.cli.output import emit, report
from uac_git.cli.root import main


@main.group()
def pack() -> None:
    """Add, list and remove an application's types and rules."""


@pack.command()
@click.argument("folder", metavar="DIR")
@json_option
def add(folder: str) -> None:
    """Copy a pack into the memory, or upgrade it to a newer version."""
    report(open_memory().add_pack(folder))


@pack.command("list")
@json_option
def list_() -> None:
    """Print each pack with its version, collections and rules."""
    packs = open_memory().packs()
    rows = [
        f"{p.name} {p.version}\n  Collections: {', '.join(p.collections) or 'none'}"
        f"\n  Rules: {', '.join(p.rules) or 'none'}"
        for p in packs
    ]
    emit({"packs": packs}, "\n".join(rows) or "No packs. See `uac-git pack add`.")


@pack.command()
@click.argument("name")
@json_option
def remove(name: str) -> None:
    """Remove a pack's rules. Its records stay."""
    report(open_memory().remove_pack(name))
