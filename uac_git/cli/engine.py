"""The command that turns a model on."""

import os
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from uac_git.cli.opening import memory_folder, open_memory
from uac_git.cli.options import json_option, model_options
from uac_git.cli.output import emit, warn
from uac_git.cli.root import main
from uac_git.model.errors import RepositoryError
from uac_git.model.text import count, one_line
from uac_git.operations.engine import keep_engine
from uac_git.reports.engines import render_engines
from uac_git.reports.text import render_write
from uac_git.store.repository import Repository, local_setting


@main.command()
@click.argument("name", required=False)
@model_options
@json_option
@click.pass_context
def engine(ctx: click.Context, name: str | None) -> None:
    """List the engines that can read your chats, or try one and keep it."""
    if name is None:
        _list()
        return
    # Nothing but the offer below sends anyone's text, and that asks by itself.
    ctx.meta["yes"] = True
    memory = open_memory()
    given = {key: ctx.meta.get(key) for key in ("model", "endpoint")}
    chosen = keep_engine(Repository.open(memory.path), name.strip(), given)
    if os.environ.get("UAC_GIT_ENGINE", "").strip().lower() not in ("", chosen.name):
        warn("UAC_GIT_ENGINE is set, and wins over this choice until you unset it.")
    text = f"This memory now uses {chosen.name}."
    plan = None
    if not chosen.is_instant:
        text = f"The trial request was answered. {text}"
        trial = memory.structure(reread=True, engine=chosen.name, dry_run=True)
        if plan := trial.estimate if trial.messages else None:
            text += (
                f"\nOnly offline has read {count(trial.messages, 'message')}. A reread"
                f" would send {one_line(str(plan))}.\n"
                "To reread: uac-git structure --reread"
            )
    emit({"engine": chosen.name, "model": chosen.model, "reread": plan}, text)
    asks = plan and sys.stdin.isatty() and not ctx.meta.get("json")
    if asks and click.confirm("Reread now?", err=True):
        result = memory.structure(reread=True, engine=chosen.name)
        emit(result, render_write(result))


def _list() -> None:
    from uac_git.engines.survey import survey

    folder = Path.cwd()
    # The list is of use before there is a memory, too.
    with suppress(RepositoryError):
        folder = memory_folder()
    engines = survey(partial(local_setting, folder))
    emit({"engines": engines}, render_engines(engines))
