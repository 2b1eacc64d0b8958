"""Finding and opening the memory that a command is about."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from uac_git.cli.output import ProgressBars, warn
from uac_git.model.errors import RepositoryError
from uac_git.model.results import Estimate
from uac_git.model.text import one_line
from uac_git.sandbox.process import start_early
from uac_git.store.repository import enclosing, memories_in

if TYPE_CHECKING:
    from uac_git.memory import Memory


def open_memory(*, runs_code: bool = False) -> "Memory":
    """With `runs_code`, the sandbox starts while the library is being imported."""
    if runs_code:
        start_early()
    from uac_git.memory import Memory

    ctx = click.get_current_context()
    bars = ctx.with_resource(ProgressBars())
    keys = ("engine", "model", "endpoint")
    choices: dict[str, Any] = {key: ctx.meta.get(key) for key in keys}
    confirm = None if ctx.meta.get("yes") else _confirm
    return Memory(memory_folder(), progress=bars.update, confirm=confirm, **choices)


def _confirm(plan: Estimate) -> bool:
    return sys.stdin.isatty() and click.confirm(f"Send {plan}?", err=True)


def memory_folder() -> Path:
    if (given := click.get_current_context().obj) is not None:
        return Path(given)
    if folder := os.environ.get("UAC_GIT_REPO") or enclosing(Path.cwd()):
        return Path(folder)
    match memories_in(Path.cwd()):
        case [only]:
            warn(f"Using the memory in ./{one_line(only.name)}")
            return only
        case []:
            raise RepositoryError(
                "this is not a uac-git repository; pass -C DIR, or run `uac-git init"
                " NAME`"
            )
        case several:
            names = one_line(", ".join(path.name for path in several), 200)
            raise RepositoryError(
                f"there are several memories here ({names}); pass -C DIR"
            )
