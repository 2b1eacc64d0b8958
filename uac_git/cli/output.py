"""Results go to stdout, and progress to stderr."""

import sys
import time
from collections.abc import Mapping
from contextlib import AbstractContextManager
from dataclasses import is_dataclass
from datetime import timedelta
from decimal import Decimal
from typing import Any

import click
import msgspec

from uac_git.model.text import INVISIBLE, printable, storable

_ENCODER = msgspec.json.Encoder(decimal_format="number")
# Work smaller than this is over before anyone could read a progress report.
_WORTH_REPORTING = 200
_SECONDS_BETWEEN_LINES = 5


def emit(result: object, text: str) -> None:
    if click.get_current_context().meta.get("json"):
        emit_json(result)
    else:
        _write(printable(text).rstrip("\n"))


def emit_json(result: object) -> None:
    _write(to_json(result, indent=2))


def to_json(value: object, indent: int = 0) -> str:
    text = msgspec.json.format(_ENCODER.encode(_plain(value)), indent=indent).decode()
    return INVISIBLE.sub(
        lambda c: c[0] if c[0] == "\n" else f"\\u{ord(c[0]):04x}", text
    )


def _plain(value: Any) -> Any:
    """A query's value can hold what JSON can't: any keys, and odd numbers."""
    if is_dataclass(value):
        value = vars(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, timedelta) or (
        isinstance(value, Decimal) and not value.is_finite()
    ):
        return str(value)
    return storable(value) if isinstance(value, str) else value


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
