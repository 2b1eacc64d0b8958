"""Results go to stdout, and progress to stderr."""

import os
import re
import sys
import time
from contextlib import AbstractContextManager
from typing import Any

import click

from uac_git.model.jsontext import to_json
from uac_git.model.results import WriteResult
from uac_git.model.text import printable
from uac_git.reports.text import render_dry_run, render_write

# Work smaller than this is over before anyone could read a progress report.
_WORTH_REPORTING = 200
_SECONDS_BETWEEN_LINES = 5
_COLOURS = {
    "CRITICAL": "red",
    "FAILED": "red",
    "INCOMPLETE": "red",
    "WARNING": "yellow",
    "QUESTION": "cyan",
    "CLEARED": "green",
}


def emit(result: object, text: str) -> None:
    if click.get_current_context().meta.get("json"):
        emit_json(result)
    else:
        _write(_coloured(printable(text).rstrip("\n")))


def report(result: WriteResult, dry_run: bool = False) -> None:
    emit(result, render_dry_run(result) if dry_run else render_write(result))


def emit_json(result: object) -> None:
    _write(to_json(result, indent=2))


def _coloured(text: str) -> str:
    if (
        not sys.stdout.isatty()
        or os.environ.get("NO_COLOR")
        or os.environ.get("TERM") == "dumb"
    ):
        return text
    words = f"(?m)^({'|'.join(_COLOURS)})\\b"
    return re.sub(
        words, lambda word: click.style(word[0], _COLOURS[word[0]], bold=True), text
    )


def _write(text: str) -> None:
    # As UTF-8 whatever the locale, which may have no way to spell people's text.
    click.echo(text.encode())


def warn(text: str) -> None:
    click.echo(text, err=True)


class ProgressBars(AbstractContextManager["ProgressBars"]):
    """A bar on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._step = ""
        self._last_line = 0.0

    def update(self, step: str, done: int, total: int) -> None:
        if total < _WORTH_REPORTING and not sys.stderr.isatty():
            return
        new, self._step = step != self._step, step
        if not sys.stderr.isatty():
            if (
                new
                or done == total
                or time.monotonic() > self._last_line + _SECONDS_BETWEEN_LINES
            ):
                self._last_line = time.monotonic()
                warn(f"{step}: {done:,} of {total:,}")
            return
        if new:
            from tqdm import tqdm

            self.__exit__()
            self._bar = tqdm(desc=step, total=total, leave=False, unit="", delay=0.5)
        self._bar.update(done - self._bar.n)
        if done == total:
            self.__exit__()
            self._step = ""

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()
