"""One request to a model, whoever serves it."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, Protocol
from urllib.parse import urlsplit

from uac_git.model.errors import EngineError
from uac_git.model.results import Tokens
from uac_git.model.text import one_line

RETRIES = 3
Turn = tuple[Literal["user", "assistant"], str]


class BadReply(EngineError):
    """This input got no usable answer. Other input still may."""


class Refusal(BadReply):
    def __init__(self) -> None:
        super().__init__("the model refused this input")


class TooLong(BadReply):
    """The request or its answer did not fit. Half of it may."""


@dataclass(frozen=True)
class Request:
    # The same for many requests, so that a server can cache it.
    system: str
    turns: Sequence[Turn]
    schema: Mapping[str, Any]


@dataclass(frozen=True)
class Service:
    engine: str
    model: str
    endpoint: str
    timeout: float

    def __str__(self) -> str:
        # Without the user and password that a URL can hold.
        host = urlsplit(self.endpoint).netloc.rpartition("@")[2]
        return one_line(f"{self.model} at {host}")


class Meter:
    def __init__(self) -> None:
        self.total = Tokens()
        self._lock = threading.Lock()

    def add(self, tokens: Tokens) -> None:
        with self._lock:
            self.total += tokens


class Chat(Protocol):
    def complete(self, request: Request) -> str:
        """Raises BadReply, or EngineError when no request can succeed."""


def refused(service: Service, status: int, detail: str, key: str | None) -> EngineError:
    """For an HTTP error that the SDK's retries did not get past."""
    if key:
        detail = detail.replace(key, "[key]")
    detail = one_line(detail, 200)
    too_long = any(
        sign in detail.lower() for sign in ("too long", "context", "too large")
    )
    if status == 413 or (status == 400 and too_long):
        return TooLong(f"the request is too long for {service}: {detail}")
    if status in (401, 403):
        variable = (
            "ANTHROPIC_API_KEY" if service.engine == "claude" else "OPENAI_API_KEY"
        )
        # A server's own words may quote a part of the key.
        return EngineError(f"{service} refused the key ({status}); check {variable}")
    if status == 404:
        fix = "check --model and --endpoint"
    elif status == 429 or status >= 500:
        fix = "it is busy or down, so try again later"
    else:
        fix = "check the account and the model"
    kind = BadReply if status in (400, 422) else EngineError
    return kind(f"{service} answered {status} ({detail}); {fix}")


def unreachable(service: Service, timed_out: bool) -> EngineError:
    if timed_out:
        return EngineError(
            f"{service} did not answer in {service.timeout:g} seconds; "
            "try again, or raise UAC_GIT_TIMEOUT"
        )
    return EngineError(f"can't reach {service}; check the network and --endpoint")
