"""Commands about alerts."""

import sys
from typing import Literal

import click

from uac_git.cli.failures import ALERTS, FAILED
from uac_git.cli.opening import open_memory
from uac_git.cli.options import at_option, engine_options, fail_on_option, json_option
from uac_git.cli.output import emit, report
from uac_git.cli.root import main
from uac_git.model.schema import Severity
from uac_git.reports.ci import render_github, render_junit
from uac_git.reports.markdown import render_markdown
from uac_git.reports.text import render_check


@main.command()
@click.option("--today", metavar="D", help="Check as if it were this day.")
@at_option
@click.option("--assuming", metavar="TEXT", help="Try a statement, and store nothing.")
@fail_on_option
@click.option(
    "--format",
    "style",
    type=click.Choice(
        ["text", "json", "markdown", "junit", "github"], case_sensitive=False
    ),
    default="text",
)
@engine_options
@json_option
@click.pass_context
def check(
    ctx: click.Context,
    today: str | None,
    at: str | None,
    assuming: str | None,
    fail_on: Severity | Literal["never"],
    style: str,
) -> None:
    """Run the rules and print the alerts.

    Exits with 1 on an alert, and with 3 if a rule failed or input is pending.

    \b
    uac-git check --assuming "I'm starting ibuprofen tomorrow."
    """
    ctx.meta["json"] |= style == "json"
    level = None if fail_on == "never" else fail_on
    result = open_memory(runs_code=True).check(today=today, at=at, assuming=assuming)
    if style == "junit":
        emit(result, render_junit(result, level))
    else:
        renderers = {"markdown": render_markdown, "github": render_github}
        emit(result, renderers.get(style, render_check)(result))
    if not result.complete:
        sys.exit(FAILED)
    if level and result.at_least(level):
        sys.exit(ALERTS)


@main.command()
@click.argument("alert", metavar="ID")
@click.option("--until", metavar="D", help="The last day to keep it silent.")
@json_option
def ack(alert: str, until: str | None) -> None:
    """Silence an alert. It returns if its facts or its severity change."""
    report(open_memory().ack(alert, until=until))
