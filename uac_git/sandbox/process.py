"""The one module that starts the sandbox. An idle one is kept for the next request."""

import atexit
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from uac_git.model.errors import GateError
from uac_git.model.shipped import TEMPLATES
from uac_git.model.text import one_line

# Our own copy of the runtime comes first. The repository's is never run.
_START = (
    "import sys; sys.path += sys.argv[1:]; from child.supervisor import main; main()"
)
_MOST_IDLE = 4
_idle: list[subprocess.Popen[bytes]] = []


def exchange(request: object, rows: int) -> list[bytes]:
    """Sends a request, and reads so many lines."""
    data = pickle.dumps(request)
    # An idle one may have died, so a failure gets one more try in a new one.
    for fresh in (False, True):
        child = (None if fresh else _take()) or _start()
        assert child.stdin and child.stdout
        answers = []
        try:
            with suppress(BrokenPipeError):
                child.stdin.write(data)
                child.stdin.flush()
                answers = [child.stdout.readline() for _ in range(rows)]
        except BaseException:
            _stop(child)
            raise
        if answers and answers[-1].endswith(b"\n"):
            _idle.append(child) if len(_idle) < _MOST_IDLE else _stop(child)
            return answers
        reason = _stop(child)
    raise GateError(f"the sandbox could not run: {reason}")


def start_early() -> None:
    """So that it starts while the caller is still opening the memory."""
    _idle.append(_start())


def _take() -> subprocess.Popen[bytes] | None:
    with suppress(IndexError):
        return _idle.pop()
    return None


def _start() -> subprocess.Popen[bytes]:
    spec = find_spec("RestrictedPython")
    assert spec and spec.origin
    paths = (TEMPLATES, Path(__file__).parent, Path(spec.origin).parent.parent)
    return subprocess.Popen(
        [sys.executable, "-I", "-S", "-B", "-c", _START, *map(str, paths)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env={},
        cwd="/",
    )


def _stop(child: subprocess.Popen[bytes]) -> str:
    """Returns its last words."""
    child.kill()
    return one_line(child.communicate()[1].decode(errors="replace")[-300:])


@atexit.register
def _stop_all() -> None:
    while child := _take():
        _stop(child)


# A forked process must not share its parent's pipes.
os.register_at_fork(after_in_child=_idle.clear)
