"""Commands that store something."""

import sys
from typing import BinaryIO

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import (
    batch_api_option,
    date_order_option,
    dry_run_option,
    engine_options,
    json_option,
    yes_option,
)
from uac_git.cli.output import emit, report
from uac_git.cli.root import main
from uac_git.model.errors import InputError
from uac_git.model.lines import OFFLINE
from uac_git.model.settings import DateOrder
from uac_git.reports.engines import DO_BETTER
from uac_git.reports.text import render_write


@main.command()
@click.argument("paths", metavar="[PATH]...", nargs=-1)
@click.option("--me", metavar="NAME", help="Which speaker is the owner.")
@click.option("--date", metavar="D", help="The date of messages that have none.")
@date_order_option
@click.option("--since", metavar="D", help="Leave out what is dated before this.")
@click.option("--collection", metavar="NAME", help="For a table; by default its name.")
@click.option(
    "--map",
    "pairs",
    metavar="FIELD=COLUMN",
    multiple=True,
    help="Which column is a field of that collection. Repeat it for more.",
)
@click.option("--encoding", metavar="NAME", help="Of the text, such as cp1251.")
@engine_options
@click.option("--no-structure", is_flag=True, help="Leave the facts pending.")
@batch_api_option
@dry_run_option
@yes_option
@json_option
def ingest(
    paths: tuple[str, ...],
    me: str | None,
    date: str | None,
    date_order: DateOrder | None,
    since: str | None,
    collection: str | None,
    pairs: tuple[str, ...],
    encoding: str | None,
    no_structure: bool,
    batch_api: bool,
    dry_run: bool,
) -> None:
    """Store chats, tables, calendars or contacts from files, folders, zips or stdin."""
    if not paths and sys.stdin.isatty():
        raise InputError("name a file to ingest, or pipe a conversation in")
    if not all("=" in pair for pair in pairs):
        raise InputError("--map takes FIELD=COLUMN, such as --map 'payee=Shop name'")
    sources = [sys.stdin.buffer if path == "-" else path for path in paths or ["-"]]
    result = open_memory().ingest(
        *sources,
        me=me,
        date=date,
        date_order=date_order,
        since=since,
        collection=collection,
        map=dict(pair.split("=", 1) for pair in pairs),
        encoding=encoding,
        structure=not no_structure,
        dry_run=dry_run,
        batch_api=batch_api,
    )
    # No engine reads a table's rows.
    has_chat = any("message" in commit.subject for commit in result.commits)
    if result.engine == OFFLINE and has_chat:
        emit(result, f"{render_write(result)}\n\n{DO_BETTER}")
    else:
        report(result, dry_run)


@main.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--date", metavar="D", help="When it was said; by default now.")
@engine_options
@json_option
def remember(words: tuple[str, ...], date: str | None) -> None:
    """Store one statement by the owner."""
    report(open_memory(runs_code=True).remember(" ".join(words), date=date))


@main.command()
@click.option("--rebuild", is_flag=True, help="Type every fact again.")
@click.option("--reread", is_flag=True, help="Read again what only offline has read.")
@engine_options
@batch_api_option
@dry_run_option
@yes_option
@json_option
def structure(rebuild: bool, reread: bool, batch_api: bool, dry_run: bool) -> None:
    """Turn pending facts into typed code."""
    result = open_memory().structure(
        rebuild=rebuild, reread=reread, batch_api=batch_api, dry_run=dry_run
    )
    report(result, dry_run)


@main.command()
@click.argument("file", type=click.File("rb"))
@json_option
def apply(file: BinaryIO) -> None:
    """Store an agent's reply to `pending`. With -, read standard input."""
    # The readers take a while to import, and most commands need none.
    from uac_git.sources.formats import read_json

    report(open_memory().apply(read_json(file, file.name)))
