"""Commands that plug a memory into agents."""

import sys
from contextlib import suppress

import click

from uac_git.agents import clients, sessions
from uac_git.cli.opening import memory_folder, open_memory
from uac_git.cli.options import engine_options, json_option
from uac_git.cli.output import emit, warn
from uac_git.cli.root import main
from uac_git.model.errors import InputError


@main.command()
@engine_options
def mcp() -> None:
    """Serve the memory to an agent over MCP, on standard input and output."""
    memory = open_memory()
    from uac_git.agents.server import serve

    serve(memory)


@main.command()
@click.argument(
    "client",
    metavar="CLIENT",
    type=click.Choice(["claude-code", *clients.CONFIG_FILES]),
)
@click.option("--user", is_flag=True, help="For all your projects, not only this one.")
@click.option("--remove", is_flag=True, help="Undo it.")
@click.option("--yes", is_flag=True, help="Don't ask.")
@click.option("--dry-run", is_flag=True, help="Show the changes, and stop.")
@json_option
def connect(client: str, user: bool, remove: bool, yes: bool, dry_run: bool) -> None:
    """Set up Claude Code, or print the configuration for another client.

    CLIENT is claude-code, claude-desktop, cursor or codex.
    """
    if client != "claude-code":
        file = clients.CONFIG_FILES[client]
        if remove:
            raise InputError(f"delete the entry {clients.NAME} from {file}")
        text = clients.snippet(client, open_memory().path)
        warn(f"Add this to {file}, and restart it:")
        emit({"file": file, "configuration": text}, text)
        return
    changes = clients.claude_code_changes(None if remove else open_memory().path, user)
    rows = []
    for change in changes:
        rows += [str(change.file), *(f"  - {row}" for row in change.removed)]
        rows += [f"  + {row}" for row in change.added]
    plan = [
        {"file": str(c.file), "removed": c.removed, "added": c.added} for c in changes
    ]
    emit({"changes": plan}, "\n".join(rows) or "Nothing to change.")
    if changes and dry_run:
        warn("Nothing was written, as this is a dry run.")
    if dry_run:
        return
    if changes:
        _write(changes, yes)
    # Also with nothing to change: whoever declined comes back here to find out why.
    if not user and not remove:
        warn(clients.APPROVAL)


def _write(changes: list[clients.Change], yes: bool) -> None:
    if (
        not yes
        and sys.stdin.isatty()
        and not click.confirm("Write this?", True, err=True)
    ):
        raise InputError("nothing was changed")
    for change in changes:
        change.write()
    warn("Done. It takes effect in the next Claude Code session.")


@main.command("agent-hook", hidden=True)
@click.argument("step")
def agent_hook(step: str) -> None:
    # Whatever goes wrong here must not get in the agent's way.
    with suppress(Exception):
        if step == "start":
            click.echo(sessions.start(memory_folder()))
        elif step == "end":
            sessions.end(memory_folder(), sys.stdin.buffer.read())
        elif step == "drain":
            sessions.drain(memory_folder())
