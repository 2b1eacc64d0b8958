"""Running a whole command, as a user would."""

import os
import subprocess
import sys

import click

# ru_maxrss is in bytes on macOS, and in kilobytes elsewhere.
_UNITS_PER_MB = 1 << (20 if sys.platform == "darwin" else 10)


def run_command(*args: str) -> float:
    """Returns the peak memory in MB of the largest of it and its children."""
    process = subprocess.Popen(
        [sys.executable, "-m", "uac_git", *args],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    assert process.stderr
    errors = process.stderr.read().decode()
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        raise click.ClickException(f"{args} failed: {errors}")
    return usage.ru_maxrss / _UNITS_PER_MB
