"""The one module that runs git."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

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


@dataclass(frozen=True)
class Git:
    root: Path
    # Git can outlive a killed writer, so it holds the writer's lock too.
    lock: int | None = None

    def run(
        self, *args: str, stdin: bytes = b"", env: Mapping[str, str] | None = None
    ) -> bytes:
        status, output, errors = self._call(args, stdin, env or {})
        if status:
            reason = one_line(errors.decode(errors="replace"), 400)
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

    def _call(
        self, args: tuple[str, ...], stdin: bytes, env: Mapping[str, str]
    ) -> tuple[int, bytes, bytes]:
        try:
            import git
        except ImportError:
            raise RepositoryError(
                "git was not found; install it, or add it to PATH"
            ) from None

        # GitPython can add variables but not remove them.
        unset = [f"-u{name}" for name in _INHERITED if name in os.environ.keys() - env]
        command = ["env", *unset, "git"] if unset else ["git"]
        command += [part for setting in _CONFIG for part in ("-c", setting)]
        running = git.Git(self.root).execute(
            [*command, "--literal-pathspecs", *args],
            istream=PIPE,
            as_process=True,
            env=dict(env),
            pass_fds=() if self.lock is None else (self.lock,),
        )
        assert running.proc is not None
        output, errors = running.proc.communicate(stdin)
        return running.proc.returncode, output, errors
