"""Commands that look things up."""

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import engine_options, json_option
from uac_git.cli.output import emit, warn
from uac_git.cli.root import main
from uac_git.memory import DEFAULT_BUDGET
from uac_git.model.results import CHANNELS, Channel
from uac_git.reports.text import render_answer, render_hit


@main.command()
@click.argument("words", metavar="TEXT", nargs=-1, required=True)
@click.option("--limit", type=int, default=10, show_default=True)
@click.option(
    "--channel", type=click.Choice(CHANNELS), help="By default, facts and archive."
)
@click.option("--since", metavar="D", help="Said on or after this day, month or year.")
@click.option("--until", metavar="D", help="Said on or before it.")
@json_option
def search(
    words: tuple[str, ...],
    limit: int,
    channel: Channel | None,
    since: str | None,
    until: str | None,
) -> None:
    """Find facts and messages by meaning and by words."""
    hits = open_memory().search(
        " ".join(words), limit=limit, channel=channel, since=since, until=until
    )
    if hits.note:
        warn(hits.note)
    emit(
        {"hits": hits, "note": hits.note},
        "\n".join(map(render_hit, hits)) or "No hits.",
    )


@main.command()
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@click.option(
    "--budget", metavar="CHARS", type=int, default=DEFAULT_BUDGET, show_default=True
)
@json_option
def context(words: tuple[str, ...], budget: int) -> None:
    """Print what an agent should have in its prompt for this question."""
    # The newline that ends the output counts too.
    text = open_memory().context(" ".join(words), budget=budget - (budget > 1))
    emit({"context": text}, text)


@main.command()
@click.argument("words", metavar="QUESTION", nargs=-1, required=True)
@engine_options
@json_option
def ask(words: tuple[str, ...]) -> None:
    """Answer a question, with its sources and the code that was run."""
    answer = open_memory().ask(" ".join(words))
    emit(answer, render_answer(answer))
