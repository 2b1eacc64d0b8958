"""The command that goes through the open questions."""

import sys

import click

from uac_git.cli.opening import open_memory
from uac_git.cli.options import json_option
from uac_git.cli.output import emit, report
from uac_git.cli.root import main
from uac_git.memory import Memory
from uac_git.model.errors import InputError
from uac_git.reports.text import render_question

_ANSWERS = {"yes": True, "y": True, "no": False, "n": False}
_NONE = "No open questions."


@main.command()
@click.argument("question", metavar="[ID", required=False)
@click.argument("answer", metavar="yes|no]", required=False)
@json_option
@click.pass_context
def review(ctx: click.Context, question: str | None, answer: str | None) -> None:
    """Answer what the memory is unsure of. At a terminal, one key each."""
    memory = open_memory()
    if question is not None:
        if (yes := _ANSWERS.get((answer or "").strip().lower())) is None:
            raise InputError("give a question's id, and then yes or no")
        report(memory.answer(question, yes))
    elif sys.stdin.isatty() and sys.stdout.isatty() and not ctx.meta.get("json"):
        _go_through(memory)
    else:
        questions = memory.questions()
        how = "To answer: uac-git review ID yes|no" if questions else _NONE
        emit(
            {"questions": questions},
            "\n\n".join([*map(render_question, questions), how]),
        )


def _go_through(memory: Memory) -> None:
    skipped: set[str] = set()
    # Asked afresh each time, as one answer can settle others.
    while left := [q for q in memory.questions() if q.id not in skipped]:
        emit(None, render_question(left[0]))
        click.echo(f"[y]es [n]o [s]kip [q]uit ({len(left):,} left) ", nl=False)
        key = _key()
        click.echo(f"{key}\n")
        if key == "q":
            return
        skipped.add(left[0].id)
        if key != "s":
            report(memory.answer(left[0].id, _ANSWERS[key]))
            click.echo()
    click.echo(
        "That was the last. `uac-git undo` takes an answer back." if skipped else _NONE
    )


def _key() -> str:
    try:
        while (key := click.getchar().lower()) not in ("y", "n", "s", "q", ""):
            pass
    except (EOFError, KeyboardInterrupt):
        return "q"
    return key or "q"
