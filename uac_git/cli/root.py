"""The command group. `--help` needs no more than this, so it imports only click."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import click

from uac_git.cli.commands import LazyCommands
from uac_git.cli.help import GroupedCommands


@contextmanager
def _explained(ctx: click.Context) -> Iterator[None]:
    try:
        yield
    except (click.exceptions.Exit, click.exceptions.NoArgsIsHelpError):
        raise
    except (Exception, KeyboardInterrupt) as error:
        from uac_git.cli.failures import explain

        if (status := explain(error, ctx)) is None:
            raise
        sys.exit(status)


class _Commands(GroupedCommands):
    def main(self, *args: Any, **options: Any) -> Any:
        # Imports and replay make many objects and few cycles, so frequent collections
        # only cost time.
        gc.set_threshold(200_000)
        # The last ones, on the way out, are a tenth of a short command's time.
        atexit.register(gc.freeze)
        return super().main(*args, **options)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _explained(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _explained(ctx):
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=LazyCommands(),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("-C", "folder", metavar="DIR", help="The memory to use.")
@click.version_option(package_name="uac-git")
@click.pass_context
def main(ctx: click.Context, folder: str | None) -> None:
    """Long-term memory for AI agents, as a git repository of typed Python.

    The memory is the one in -C, else in UAC_GIT_REPO, else around the current folder,
    else the only one directly below it.

    Exit status: 0 fine, 1 alerts, 2 bad input, 3 a rule, the gate or the engine failed.
    """
    ctx.obj = folder
