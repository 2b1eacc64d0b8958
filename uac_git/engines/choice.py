"""Which engine to use: from arguments, the environment or git's config.

Never from a tracked file, which could send the memory to someone else's server.
"""

import math
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from uac_git.engines.interface import LocalEngine
from uac_git.engines.models.chat import Service
from uac_git.engines.models.engine import ModelEngine
from uac_git.model.errors import InputError
from uac_git.model.text import one_line

OFFLINE = "offline"
Engine = LocalEngine | ModelEngine
Config = Callable[[str], str | None]


@dataclass(frozen=True)
class _Defaults:
    model: str | None
    endpoint: str
    # The SDK's own variable for the endpoint.
    variable: str
    batch_size: int
    concurrency: int


_MODELS = {
    "claude": _Defaults(
        "claude-sonnet-5-5", "https://api.anthropic.com", "ANTHROPIC_BASE_URL", 40, 4
    ),
    # Ollama's address. Local models have short contexts, and answer one at a time.
    "openai": _Defaults(None, "http://localhost:11434/v1", "OPENAI_BASE_URL", 10, 1),
}


def setting(key: str, config: Config) -> str | None:
    found = os.environ.get(f"UAC_GIT_{key.upper()}") or config(f"uac.{key}")
    return found and found.strip()


def choose_engine(given: dict[str, str | None], config: Config) -> Engine:
    def chosen(key: str) -> str | None:
        return given.get(key) or setting(key, config)

    keyed = "claude" if os.environ.get("ANTHROPIC_API_KEY") else OFFLINE
    name = (chosen("engine") or keyed).lower()
    if name == OFFLINE:
        from uac_git.engines.offline import OfflineEngine

        return OfflineEngine()
    if name not in _MODELS:
        raise InputError(
            f"there is no engine '{one_line(name, 40)}'; use claude, openai or offline"
        )
    defaults = _MODELS[name]
    if not (model := chosen("model") or defaults.model):
        raise InputError(
            "the openai engine needs a model; pass --model, or set UAC_GIT_MODEL"
        )
    endpoint = (
        chosen("endpoint") or os.environ.get(defaults.variable) or defaults.endpoint
    )
    if not _is_url(endpoint):
        raise InputError("the endpoint must be a URL such as http://localhost:11434/v1")
    timeout = _positive("timeout", chosen("timeout") or 600, float)
    return ModelEngine(
        Service(name, model, endpoint, timeout),
        _positive("batch", chosen("batch") or defaults.batch_size, int),
        _positive("concurrency", chosen("concurrency") or defaults.concurrency, int),
    )


def _is_url(text: str) -> bool:
    try:
        url = urlsplit(text)
        return url.scheme in ("http", "https") and bool(url.hostname) and url.port != 0
    except ValueError:
        return False


def _positive(key: str, value: object, kind: Callable[[Any], Any]) -> Any:
    try:
        if 0 < kind(value) < math.inf:
            return kind(value)
    except ValueError:
        pass
    raise InputError(f"UAC_GIT_{key.upper()} (or uac.{key}) must be a number above 0")
