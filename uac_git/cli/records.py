"""Commands that show and correct records."""

from pathlib import Path

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import json_option
from uac_git.cli.output import emit, report
from uac_git.cli.root import main
from uac_git.model.errors import InputError
from uac_git.model.text import one_line
from uac_git.reports.records import render_records

_ids = click.argument("ids", metavar="ID...", nargs=-1, required=True)


@main.command("list")
@click.argument("collection", required=False)
@json_option
def list_(collection: str | None) -> None:
    """Show what the memory knows: a summary, or all of one collection or domain."""
    memory = open_memory()
    records = memory.records(collection)
    text = render_records(records, memory.schema(), memory.status(), bool(collection))
    emit({"records": records}, text)


@main.command()
@click.argument("record", metavar="ID")
@click.argument("pairs", metavar="FIELD=VALUE...", nargs=-1, required=True)
@json_option
def edit(record: str, pairs: tuple[str, ...]) -> None:
    """Correct a record. An empty value clears its field.

    \b
    uac-git edit r_5f1c dose="20 mg" end=2025-07-01
    """
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise InputError(
                f"'{one_line(pair, 60)}' is not FIELD=VALUE; quote a value that has"
                ' spaces, as in dose="20 mg"'
            )
        if values.setdefault(name, value) != value:
            raise InputError(f"{one_line(name, 60)} is given twice")
    report(open_memory().update(record, values))


@main.command()
@_ids
@json_option
def delete(ids: tuple[str, ...]) -> None:
    """Remove records. What was said stays, and `undo` brings them back."""
    report(open_memory().delete(*ids))


@main.command()
@_ids
@json_option
def confirm(ids: tuple[str, ...]) -> None:
    """Say that records are right."""
    report(open_memory().confirm(*ids))


@main.command()
@click.argument("file", type=Path)
@json_option
def export(file: Path) -> None:
    """Write everything to a zip: a git bundle, and the records as JSON."""
    path = open_memory().export(file)
    emit(
        {"path": str(path)},
        f"Wrote {path.resolve()}. To restore: unzip it, then `git clone memory.bundle"
        " NAME`.",
    )
