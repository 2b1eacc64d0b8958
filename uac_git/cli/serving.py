"""Commands that serve memories over HTTP."""

import secrets
import threading
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import engine_options, json_option
from uac_git.cli.output import emit, warn
from uac_git.cli.root import main
from uac_git.engines.choice import choose_engine
from uac_git.memories import Memories
from uac_git.model.errors import InputError
from uac_git.model.text import one_line, storable
from uac_git.store.repository import local_setting
from uac_git.store.tokens import Tokens
from uac_git.store.users import checked_id

_root = click.argument("root", type=Path)


@main.command()
@_root
@click.option("--host", metavar="H", default="127.0.0.1", show_default=True)
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=8000,
    show_default=True,
)
@click.option(
    "--pack", "packs", metavar="DIR", type=Path, multiple=True, help="For every user."
)
@engine_options
@click.pass_context
def serve(
    ctx: click.Context, root: Path, host: str, port: int, packs: tuple[Path, ...]
) -> None:
    """Serve a folder of memories over HTTP. Requests need a `token`."""
    from uac_git.operations.notify import given_addresses, usable
    from uac_git.server.api import application
    from uac_git.server.running import leave, listen, run

    choices: dict[str, Any] = {
        key: ctx.meta.get(key) for key in ("engine", "model", "endpoint")
    }
    memories = Memories(root, packs, **choices)
    # A mistake in these should stop the server, and not each request.
    engine = choose_engine(
        lambda key: choices.get(key) or local_setting(memories.root, key)
    )
    usable(given_addresses(()))
    listener, url = listen(host, port)
    click.echo(url)
    warn(f"Serving {one_line(str(root))} with the {engine.name} engine.")
    if not any(Tokens(memories.root).all()):
        warn(f"There is no token yet. Make one: uac-git token {one_line(str(root))}")
    run(application(memories), listener)
    leave()


@main.command()
@_root
@click.option("--user", metavar="NAME", help="For this user only, and not for all.")
@click.option("--list", "lists", is_flag=True, help="List the tokens' ids.")
@click.option("--revoke", metavar="ID", help="It stops working at once.")
@json_option
def token(root: Path, user: str | None, lists: bool, revoke: str | None) -> None:
    """Print a new bearer token for `serve`. It is shown only this once."""
    if lists + (revoke is not None) + (user is not None) > 1:
        raise InputError("pass only one of --user, --list and --revoke")
    if user is not None and storable(checked_id(user)) != user:
        raise InputError("the user's id is not valid UTF-8")
    tokens = Tokens(Memories(root).root)
    if revoke is not None:
        tokens.revoke(revoke)
        emit({"revoked": True}, "Revoked.")
    elif lists:
        rows = [
            {"id": t.id, "user": t.user, "created": t.created} for t in tokens.all()
        ]
        lines = (
            f"{r['id']}  {r['created']}  {one_line(r['user'] or '(every user)')}"
            for r in rows
        )
        emit({"tokens": rows}, "\n".join(lines) or "No tokens.")
    else:
        made, text = tokens.issue(user)
        emit({"token": text, "id": made.id, "user": user}, text)


@main.command()
@click.option(
    "--port",
    metavar="N",
    type=click.IntRange(0, 65535),
    default=0,
    help="By default, any.",
)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def ui(port: int, no_browser: bool) -> None:
    """See and correct the memory in your browser."""
    import webbrowser

    from uac_git.server.page.app import application
    from uac_git.server.running import leave, listen, run

    folder, key = open_memory().path, secrets.token_urlsafe(24)
    listener, url = listen("127.0.0.1", port)
    with TemporaryDirectory(prefix="uac-git-") as uploads:
        app = application(folder, Path(uploads), listener.getsockname()[1], key)
        click.echo(address := f"{url}/?key={key}")
        warn("Whoever has this address can read the memory. Ctrl-C stops the page.")
        if not no_browser:
            # A browser in the terminal would not return until it is closed.
            threading.Thread(
                target=webbrowser.open, args=[address], daemon=True
            ).start()
        run(app, listener)
    leave()
