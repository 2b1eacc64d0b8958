"""The one module that runs git."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from threading import Thread

from uac_git.model.errors import RepositoryError
from uac_git.model.text import one_line

# We may be called from another project's hook, where these point at that project.
_INHERITED = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_NAMESPACE",
    "GIT_PREFIX",
)
_CONFIG = (
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    "core.fsync=objects,reference",
    # A reflog of our commits would only repeat `git log`. One that exists is kept up.
    "core.logAllRefUpdates=false",
    "i18n.commitEncoding=UTF-8",
)

_OLDEST = (2, 36)


class Unreachable(RepositoryError):
    """A remote took too long, so asking again at once would not help."""


@dataclass(frozen=True)
class Git:
    root: Path
    # Git can outlive a killed writer, so it holds the writer's lock too.
    lock: int | None = None
    # For commands that reach a remote.
    timeout: float | None = None

    def run(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        status, output, errors = self._call(args, stdin, env or {})
        if status:
            reason = one_line(errors.decode(errors="replace"))
            # A remote's helper gives the cause last, after much else.
            if len(reason) > 800:
                reason = f"{reason[:400]}…{reason[-400:]}"
            raise RepositoryError(f"git {args[0]} failed in {self.root}: {reason}")
        return output

    def text(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> str:
        return os.fsdecode(self.run(*args, stdin=stdin, env=env)).rstrip("\n")

    def ask(self, *args: str) -> str | None:
        """For commands that say "no" by failing."""
        status, output, _ = self._call(args, b"", {})
        return None if status else os.fsdecode(output).rstrip("\n")

    def start_script(self, script: str) -> None:
        """In the background, at low priority. "$@" stands for git in the script."""
        process = Popen(
            ["nice", "-n19", "sh", "-c", script, "sh", *_command({})],
            cwd=self.root,
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
            pass_fds=() if self.lock is None else (self.lock,),
            # Out of reach of Ctrl-C.
            process_group=0,
        )
        Thread(target=process.wait, daemon=True).start()

    def _call(
        self, args: tuple[str, ...], stdin: bytes, env: Mapping[str, str]
    ) -> tuple[int, bytes, bytes]:
        try:
            import git
        except ImportError:
            raise RepositoryError(
                "git was not found; install it, or add it to PATH"
            ) from None

        _require_version(os.environ.get("PATH"))
        running = git.Git(self.root).execute(
            [*_command(env), *args],
            istream=PIPE,
            as_process=True,
            env=dict(env),
            pass_fds=() if self.lock is None else (self.lock,),
        )
        assert running.proc is not None
        try:
            output, errors = running.proc.communicate(stdin, self.timeout)
        except TimeoutExpired:
            # On this signal git removes its lock files and stops its ssh.
            running.proc.terminate()
            raise Unreachable(
                f"the remote did not finish git {args[0]} in {self.timeout:g} seconds;"
                " try again, or allow more with `git config uac.timeout SECONDS`"
            ) from None
        return running.proc.returncode, output, errors


def _command(env: Mapping[str, str]) -> list[str]:
    # GitPython can add variables but not remove them.
    unset = [
        f"-u{name}" for name in _INHERITED if name in os.environ and name not in env
    ]
    settings = [part for setting in _CONFIG for part in ("-c", setting)]
    return [
        *(["env", *unset] if unset else []),
        "git",
        *settings,
        "--literal-pathspecs",
    ]


@cache
def _require_version(path: str | None) -> None:
    """Once for each PATH. An older git would not flush what we acknowledge."""
    import git

    if (version := git.Git().version_info)[:2] < _OLDEST:
        found, needed = (".".join(map(str, v)) for v in (version, _OLDEST))
        raise RepositoryError(
            f"git {found} is too old; install git {needed} or later, first on PATH"
        )
