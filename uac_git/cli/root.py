"""The command group, which imports a command only when it is asked for."""

import atexit
import gc
import sys
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import click

from uac_git.cli.commands import MODULES
from uac_git.cli.help import ABOUT, help_page


class _LazyCommands(MutableMapping[str, click.Command]):
    """Looking one up imports its module, whose decorators then add it here."""

    def __init__(self) -> None:
        self._commands: dict[str, click.Command | None] = dict.fromkeys(MODULES)

    def __getitem__(self, name: str) -> click.Command:
        if self._commands[name] is None:
            import_module(f"uac_git.cli.{MODULES[name]}")
        command = self._commands[name]
        assert command, f"{MODULES[name]}.py has no command {name}"
        return command

    def __setitem__(self, name: str, command: click.Command) -> None:
        self._commands[name] = command

    def __delitem__(self, name: str) -> None:
        del self._commands[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._commands)

    def __len__(self) -> int:
        return len(self._commands)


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


class _Commands(click.Group):
    def main(self, *args: Any, **options: Any) -> Any:
        # Imports and replay make many objects and few cycles, so frequent collections
        # only cost time.
        gc.set_threshold(200_000)
        # The last ones, on the way out, are a tenth of a short command's time.
        atexit.register(gc.freeze)
        return super().main(*args, **options)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        formatter.write(help_page())

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _explained(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _explained(ctx):
            return super().invoke(ctx)


@click.group(
    cls=_Commands,
    commands=_LazyCommands(),
    help=ABOUT,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option("-C", "folder", metavar="DIR", help="The memory to use.")
@click.version_option(package_name="uac-git")
@click.pass_context
def main(ctx: click.Context, folder: str | None) -> None:
    ctx.obj = folder
