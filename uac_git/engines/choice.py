"""Which engine to use."""

import os
from collections.abc import Callable

from uac_git.engines.interface import Engine
from uac_git.model.errors import InputError
from uac_git.model.text import one_line

OFFLINE = "offline"


def choose_engine(name: str | None, config: Callable[[str], str | None]) -> Engine:
    """From the argument, the environment or git's config, but never a tracked file."""
    name = name or os.environ.get("UAC_GIT_ENGINE") or config("uac.engine") or OFFLINE
    if name.strip().lower() != OFFLINE:
        raise InputError(f"there is no engine '{one_line(name, 40)}'; use {OFFLINE}")
    from uac_git.engines.offline import OfflineEngine

    return OfflineEngine()
