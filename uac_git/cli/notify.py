"""The command that sends alerts."""

import sys

import click

from uac_git.cli.failures import FAILED
from uac_git.cli.opening import open_memory
from uac_git.cli.options import F, json_option
from uac_git.cli.output import emit
from uac_git.cli.root import main
from uac_git.reports.notices import render_notified


class TakesAddresses(click.Command):
    """Click's own error would repeat an address that lacks its --to."""

    allow_extra_args = True

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if super().parse_args(ctx, args) and not ctx.resilient_parsing:
            ctx.fail("Got an extra argument; put --to before each address.")
        return []


def notify_options(command: F) -> F:
    to = click.option(
        "--to",
        metavar="URL",
        multiple=True,
        help="An Apprise address; by default UAC_GIT_NOTIFY, else git's uac.notify.",
    )
    quotes = click.option("--quotes", is_flag=True, help="Send what was said, too.")
    return to(quotes(command))


@main.command(cls=TakesAddresses)
@notify_options
@json_option
def notify(to: tuple[str, ...], quotes: bool) -> None:
    """Send the new alerts by mail, chat or webhook.

    Each address gets each alert once. Exits with 3 if the check was incomplete or a
    send failed, which the next run tries again.

    \b
    uac-git notify --to ntfys://ntfy.example.org/alice
    """
    result = open_memory().notify(*to, quotes=quotes)
    emit(result, render_notified(result))
    if not result.ok:
        sys.exit(FAILED)
