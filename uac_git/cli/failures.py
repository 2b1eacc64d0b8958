"""Turning errors into messages and exit statuses."""

import click

from uac_git.cli.output import emit, emit_json, warn
from uac_git.model.errors import EngineError, GateError, UacError
from uac_git.model.text import one_line
from uac_git.reports.text import render_write

ALERTS, BAD_INPUT, FAILED = 1, 2, 3
_INTERRUPTED = 130
_MOST_FINDINGS = 50


def explain(error: BaseException, ctx: click.Context) -> int | None:
    """Says what went wrong, and gives the exit status. None leaves it to click."""
    match error:
        case BrokenPipeError():
            return None
        case click.UsageError():
            warn(f"uac-git: {one_line(error.format_message())} {_fix(error)}")
            return BAD_INPUT
        case UacError():
            _report(error, ctx)
            return FAILED if isinstance(error, GateError | EngineError) else BAD_INPUT
        case OSError():
            warn(f"uac-git: {one_line(str(error))}")
            return BAD_INPUT
        case KeyboardInterrupt():
            warn(
                "uac-git: interrupted; `uac-git structure` carries on with what is"
                " pending"
            )
            return _INTERRUPTED
    return None


def _fix(error: click.UsageError) -> str:
    if isinstance(error, click.NoSuchOption) and error.option_name == "-C":
        return "Put -C DIR before the command."
    return f"See `{error.ctx.command_path if error.ctx else 'uac-git'} --help`."


def _report(error: UacError, ctx: click.Context) -> None:
    findings = error.findings if isinstance(error, GateError) else []
    stored = error.result if isinstance(error, EngineError) else None
    if ctx.meta.get("json"):
        done = vars(stored) if stored else {}
        emit_json({**done, "error": str(error), "findings": findings})
    elif stored:
        emit(stored, render_write(stored))
    warn(f"uac-git: {one_line(str(error))}")
    for finding in findings[:_MOST_FINDINGS]:
        warn(f"  {one_line(str(finding))}")
    if len(findings) > _MOST_FINDINGS:
        warn(f"  and {len(findings) - _MOST_FINDINGS:,} more")
