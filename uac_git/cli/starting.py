"""Commands for getting started."""

import shlex
from functools import partial
from pathlib import Path

import click
from click.shell_completion import get_completion_class

from uac_git.cli.options import date_order_option, json_option
from uac_git.cli.output import emit
from uac_git.cli.root import main
from uac_git.engines.choice import chosen_name
from uac_git.memory import Memory
from uac_git.model.settings import DateOrder
from uac_git.operations import demo as example
from uac_git.reports.engines import advice
from uac_git.reports.text import render_check
from uac_git.store.repository import local_setting


@main.command()
@click.argument("name", type=Path)
@click.option(
    "--me",
    "names",
    metavar="NAME",
    multiple=True,
    help="The owner's name in chats; by default NAME. Can be repeated.",
)
@click.option("--timezone", metavar="ZONE", help="By default, this machine's.")
@date_order_option
@json_option
@click.pass_obj
def init(
    parent: str | None,
    name: Path,
    names: tuple[str, ...],
    timezone: str | None,
    date_order: DateOrder | None,
) -> None:
    """Create an empty memory in ./NAME."""
    folder = Path(parent or "", name)
    memory = Memory.init(folder, names=names, timezone=timezone, date_order=date_order)
    command = f"uac-git -C {shlex.quote(str(folder))}"
    emit(
        {"path": str(memory.path)},
        f"Created {memory.path}. Next:\n"
        f"  {command} ingest PATH   # a chat export, notes, a table or a calendar\n"
        f'  {command} remember "I\'m allergic to penicillin."\n\n'
        + advice(chosen_name(partial(local_setting, memory.path))),
    )


@main.command()
@click.argument("folder", metavar="[DIR]", type=Path, default="demo")
@json_option
@click.pass_obj
def demo(parent: str | None, folder: Path) -> None:
    """Build an example memory from a few months of invented chat."""
    folder = Path(parent or "", folder)
    memory = Memory.init(folder, names=[example.OWNER], engine="offline")
    *history, latest = example.demo_conversations(memory.check().today)
    memory.ingest(history)
    memory.ingest([latest])
    result = memory.check()
    git = f"git -C {shlex.quote(str(folder))}"
    steps = {
        f"{git} log --oneline": example.git_output(memory.path, "log", "--oneline"),
        f"{git} diff HEAD~1 -- domains": example.git_output(
            memory.path, "diff", "HEAD~1", "--", "domains"
        ),
        f"uac-git query '{example.QUERY}'": str(memory.query(example.QUERY).value),
        "uac-git check": render_check(result),
    }
    text = "\n\n".join(f"$ {command}\n{output}" for command, output in steps.items())
    emit({"path": str(memory.path), "check": result}, text)


@main.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion(shell: str) -> None:
    """Print the script that completes commands in your shell.

    \b
    eval "$(uac-git completion bash)"
    """
    completer = get_completion_class(shell)
    assert completer
    click.echo(completer(main, {}, "uac-git", "_UAC_GIT_COMPLETE").source())
