"""Claude Code's hooks: the manifest at the start, and the transcript at the end."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

from uac_git.model.errors import EngineError, InputError, UacError
from uac_git.model.ids import digest
from uac_git.model.text import one_line
from uac_git.sandbox.process import start_early
from uac_git.store.files import locked, replace_file
from uac_git.store.repository import Repository

# Claude Code can still be writing the transcript when the hook runs.
_SETTLE_SECONDS = 2


def start(folder: Path) -> str:
    """The hook's output. It also sees to any transcript that is still queued."""
    start_early()
    # Only now, so that the sandbox starts meanwhile, and `end` never waits for them.
    from uac_git.agents.tools import CLOSING, OPENING, Tools, without_tags
    from uac_git.memory import Memory

    try:
        text = Tools(Memory(folder)).system_prompt()
        if any(_queue(Repository.open(folder)).glob("*.path")):
            _detach(folder)
    except UacError as error:
        reason = without_tags(one_line(str(error), 500))
        text = (
            f"{OPENING}The memory could not be checked, so alerts may be missing:"
            f" {reason}{CLOSING}"
        )
    output = {"hookEventName": "SessionStart", "additionalContext": text}
    return json.dumps({"hookSpecificOutput": output})


def end(folder: Path, payload: bytes) -> None:
    """Claude Code allows it 1.5 seconds, so it only notes the path."""
    repo = Repository.open(folder)
    transcript = Path(json.loads(payload)["transcript_path"]).expanduser().absolute()
    entry = _queue(repo) / f"{digest(str(transcript), time.time_ns())}.path"
    replace_file(entry, os.fsencode(transcript), repo.cache)
    _detach(folder)


def drain(folder: Path) -> None:
    """An entry stays until its messages are archived, or there turn out to be none."""
    from uac_git.memory import Memory

    queue = _queue(Repository.open(folder))
    # Nobody is there to agree to a large run, so that waits for `structure`.
    memory = Memory(folder, confirm=lambda estimate: False)
    with locked(queue / "lock"):
        for entry in sorted(queue.glob("*.path")):
            time.sleep(
                min(
                    _SETTLE_SECONDS,
                    max(0, entry.stat().st_mtime + _SETTLE_SECONDS - time.time()),
                )
            )
            with suppress(InputError):
                memory.archive(os.fsdecode(entry.read_bytes()))
            entry.unlink()
        # What is left shows as pending in the next manifest.
        with suppress(InputError, EngineError):
            memory.structure()


def command(folder: Path, *arguments: str) -> list[str]:
    """By this interpreter's path, since an agent's PATH is often not the shell's."""
    return [
        sys.executable,
        "-P",
        "-m",
        "uac_git",
        "-C",
        str(folder.absolute()),
        *arguments,
    ]


def _detach(folder: Path) -> None:
    subprocess.Popen(
        command(folder, "agent-hook", "drain"),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def _queue(repo: Repository) -> Path:
    return repo.git_dir / "uac.queue"
