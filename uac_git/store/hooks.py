"""Installing the git hooks, which git never clones."""

import itertools
import os
import shlex
import sys

from uac_git.model.shipped import HOOKS
from uac_git.store.files import replace_file
from uac_git.store.repository import Repository

_MARKER = b"# Installed by uac-git."
# The hooks that git runs, and the file in hooks/ for each.
_STUBS = {
    "pre-commit": "pre-commit",
    "post-commit": "post-commit",
    "post-merge": "post-commit",
    "post-checkout": "post-commit",
    "post-rewrite": "post-commit",
}


def install_hooks(repo: Repository) -> bool:
    """Says whether any was missing or out of date."""
    if repo.git_dir != repo.root / ".git":
        folder = repo.root / repo.git.text("rev-parse", "--git-common-dir") / "hooks"
        setting = str(folder)
    else:
        # Relative, so that the memory can be moved.
        folder, setting = repo.git_dir / "hooks", ".git/hooks"
    python = os.fsencode(shlex.quote(sys.executable))
    installed = False
    for name, template in _STUBS.items():
        stub = (HOOKS / template).read_bytes().replace(b"@PYTHON@", python)
        hook = folder / name
        current = hook.read_bytes() if hook.exists() else _MARKER
        if current == stub:
            continue
        if _MARKER not in current:
            kept = (folder / f"{name}.kept{n or ''}" for n in itertools.count())
            hook.rename(next(path for path in kept if not os.path.lexists(path)))
        replace_file(hook, stub, repo.cache, mode=0o777)
        installed = True
    # A global core.hooksPath would displace ours.
    if repo.git.ask("config", "--local", "--get", "core.hooksPath") is None:
        repo.git.ask("config", "--local", "core.hooksPath", setting)
    return installed
