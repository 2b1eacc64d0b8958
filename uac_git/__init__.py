"""Long-term memory for AI agents, as a git repository of typed Python.

The names here are the public API. Every submodule is private.
Each name is imported on first use, as `uac-git --help` needs none.
"""

import importlib as _importlib
import typing as _typing

__all__ = [
    "Alert",
    "Answer",
    "AsyncMemory",
    "CheckResult",
    "Diff",
    "EngineError",
    "Erasure",
    "Finding",
    "GateError",
    "Hit",
    "Hits",
    "InputError",
    "Memories",
    "Memory",
    "NotifyResult",
    "Pending",
    "QueryError",
    "QueryResult",
    "Question",
    "RecordInfo",
    "RepositoryError",
    "Status",
    "Tools",
    "Trail",
    "UacError",
    "WriteResult",
]

if _typing.TYPE_CHECKING:
    from uac_git.agents.tools import Tools
    from uac_git.async_memory import AsyncMemory
    from uac_git.memories import Memories
    from uac_git.memory import Memory
    from uac_git.model.errors import (
        EngineError,
        GateError,
        InputError,
        QueryError,
        RepositoryError,
        UacError,
    )
    from uac_git.model.results import (
        Alert,
        Answer,
        CheckResult,
        Finding,
        Hit,
        Hits,
        NotifyResult,
        Pending,
        QueryResult,
        Question,
        RecordInfo,
        Status,
        WriteResult,
    )
    from uac_git.model.trails import Diff, Erasure, Trail
else:
    # The cheap ones first, as each is imported in turn until one has the name.
    _MODULES = (
        "model.errors",
        "model.results",
        "model.trails",
        "memory",
        "memories",
        "async_memory",
        "agents.tools",
    )

    def __getattr__(name: str) -> object:
        if name in __all__:
            for module in _MODULES:
                names = vars(_importlib.import_module(f"{__name__}.{module}"))
                if name in names:
                    return globals().setdefault(name, names[name])
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
