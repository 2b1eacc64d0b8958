"""Commands that manage rules."""

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import engine_options, json_option
from uac_git.cli.output import emit, report
from uac_git.cli.root import main


@main.group()
def rule() -> None:
    """Add, list and remove rules."""


@rule.command()
@click.argument("words", metavar="FILE.py|REQUEST|NAME", nargs=-1, required=True)
@engine_options
@json_option
def add(words: tuple[str, ...]) -> None:
    """Add your own rule, have a model write one, or bring back a removed one.

    \b
    uac-git rule add refill.py
    uac-git rule add 'warn me if dining passes $400 in a month'
    """
    report(open_memory().add_rule(" ".join(words)))


@rule.command("list")
@json_option
def list_() -> None:
    """Print each rule, whose it is, and what it checks."""
    rules = open_memory().rules()
    width = max((len(rule.name) for rule in rules), default=0)
    rows = [f"{r.name:{width}}  {r.author:8}  {r.purpose}".rstrip() for r in rules]
    emit(
        {"rules": rules}, "\n".join(rows) or "No rules yet. They come with the records."
    )


@rule.command()
@click.argument("name")
@json_option
def remove(name: str) -> None:
    """Remove a rule. It does not come back by itself."""
    report(open_memory().remove_rule(name))
