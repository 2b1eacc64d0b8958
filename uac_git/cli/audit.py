"""Commands that trace, correct, erase and carry a memory."""

import sys

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import json_option
from uac_git.cli.output import emit, report, warn
from uac_git.cli.root import main
from uac_git.model.errors import InputError
from uac_git.model.trails import Erasure
from uac_git.reports import audit


@main.command()
@click.argument("item", metavar="ID")
@json_option
def why(item: str) -> None:
    """Trace a record, fact, message or alert to who said what, and when."""
    trail = open_memory().why(item)
    emit(trail, audit.render_trail(trail))


@main.command()
@click.argument("old", metavar="[REV]", required=False)
@click.argument("new", metavar="[REV]", required=False)
@json_option
def diff(old: str | None, new: str | None) -> None:
    """Show how records and rules changed; by default, the latest change."""
    result = open_memory().diff(old, new)
    emit(result, audit.render_diff(result))


@main.command()
@click.argument("ids", metavar="ID...", nargs=-1, required=True)
@json_option
def forget(ids: tuple[str, ...]) -> None:
    """Take back what was said: a fact, a message, or all behind a record."""
    report(open_memory().forget(*ids))


@main.command()
@click.argument("revision", metavar="[REV]", required=False)
@json_option
def undo(revision: str | None) -> None:
    """Take back a commit; by default, all that the last command stored."""
    report(open_memory().undo(revision))


@main.command()
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option("--matching", metavar="TEXT", help="Every message with this text in it.")
@click.option("--yes", is_flag=True, help="Don't ask.")
@json_option
def erase(ids: tuple[str, ...], matching: str | None, yes: bool) -> None:
    """Remove messages, and all that came of them, from history. It can't be undone."""

    def confirm(preview: Erasure) -> bool:
        warn(audit.render_preview(preview))
        question = "Rewrite history without them?"
        if yes or (sys.stdin.isatty() and click.confirm(question, err=True)):
            return True
        raise InputError("nothing was erased; pass --yes to go ahead")

    erasure = open_memory().erase(*ids, matching=matching, confirm=confirm)
    emit(erasure, audit.render_erasure(erasure, by_id=bool(ids)))


@main.command()
@click.argument("remote", required=False)
@click.option("--yes", is_flag=True, help="Don't ask before the first push.")
@json_option
def sync(remote: str | None, yes: bool) -> None:
    """Pull, merge and push. REMOTE is a git remote's name, address or path."""

    def confirm(warning: str) -> bool:
        warn(warning)
        return yes or not sys.stdin.isatty() or click.confirm("Push it?", err=True)

    report(open_memory().sync(remote, confirm=confirm))
