"""Commands that only look."""

import sys

import click

from uac_git.cli.failures import FAILED
from uac_git.cli.opening import open_memory
from uac_git.cli.options import at_option, json_option
from uac_git.cli.output import emit, warn
from uac_git.cli.root import main
from uac_git.model.jsontext import to_json
from uac_git.model.text import count, one_line
from uac_git.reports.manifest import manifest_values


@main.command()
@click.argument("code")
@at_option
@json_option
def query(code: str, at: str | None) -> None:
    """Run Python over the collections and `facts`, and print the last expression.

    \b
    uac-git query 'len([t for t in trips if t.start.year == 2025])'
    """
    result = open_memory(runs_code=True).query(code, at=at)
    value = result.value
    if isinstance(value, list | tuple | dict):
        line = to_json(value)
        shown = line if len(line) <= 100 else to_json(value, indent=2)
    else:
        shown = "" if value is None and result.printed else str(value)
    emit(result, result.printed + shown)
    if result.pending:
        warn(f"Not counted: {result.pending:,} pending. Run `uac-git structure`.")


@main.command()
@json_option
def status() -> None:
    """Count the messages, facts and records."""
    result = open_memory().status()
    counts = {name: n for name, n in vars(result).items() if isinstance(n, int)}
    rows = []
    for name, number in counts.items():
        rows.append(f"{number:>7,} {name}")
        if name == "records":
            rows += [f"{n:>11,} {kind}" for kind, n in result.collections.items()]
    walls = (f"{w} {'on' if up else 'OFF'}" for w, up in result.sandbox.items())
    rows += [f"Sandbox: {', '.join(walls)}.", *map(one_line, result.notes)]
    emit(result, "\n".join(rows))


@main.command()
@json_option
def verify() -> None:
    """Run the gate on everything, and look for lines lost from history."""
    findings = open_memory().verify()
    rows = [one_line(str(finding)) for finding in findings]
    sound = "Sound: logs, history, citations, rendering, black, mypy and the sandbox."
    rows.append(f"{count(len(findings), 'finding')}." if findings else sound)
    emit({"ok": not findings, "findings": findings}, "\n".join(rows))
    if findings:
        sys.exit(FAILED)


@main.command()
@json_option
def manifest() -> None:
    """Print the collections and today's alerts, for an agent's prompt."""
    text = open_memory(runs_code=True).manifest()
    emit(manifest_values(text), text)


@main.command()
@click.argument("domain")
@at_option
@json_option
def show(domain: str, at: str | None) -> None:
    """Print a domain's Python."""
    source = open_memory().show(domain, at=at)
    emit({"source": source}, source)


@main.command()
@click.option(
    "--limit", type=int, default=100, show_default=True, help="The most items."
)
@json_option
def pending(limit: int) -> None:
    """Print what waits to be typed, for an agent to answer with `apply`."""
    result = open_memory().pending(limit=limit)
    if not result.messages and not result.facts:
        emit(result, "Nothing is pending.")
        return
    blocks = [result.instructions.rstrip()]
    for title in ("messages", "facts", "types", "records"):
        blocks.append("\n".join([f"# {title}", *map(to_json, getattr(result, title))]))
    blocks.append(f"# rules\n{to_json(result.rules)}")
    blocks.append(f"# reply_schema\n{to_json(result.reply_schema)}")
    if result.remaining:
        blocks.append(
            f"{result.remaining:,} more wait; run `uac-git pending` again after this."
        )
    emit(result, "\n\n".join(blocks))
