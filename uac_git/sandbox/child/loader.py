"""Importing a memory's modules under the policy."""

import io
import sys
from collections.abc import Mapping, Sequence
from types import CodeType, ModuleType, SimpleNamespace
from typing import Any

from .policy import EXPORTS, guarded_globals

_PACKAGES = ("domains", "constraints", "reference")


class Printer(io.StringIO):
    def _call_print(self, *values: object, sep: str = " ", end: str = "\n") -> None:
        print(*values, sep=sep, end=end, file=self)


class Loader:
    def __init__(
        self,
        exports: Mapping[str, Mapping[str, Any]],
        compiled: Mapping[str, CodeType | BaseException],
    ) -> None:
        self.exports = exports
        self.compiled = compiled
        self.printer = Printer()
        self.loaded: dict[str, ModuleType] = {}

    def load(self, path: str) -> ModuleType:
        path = path.replace("/__init__", "")
        if path not in self.loaded:
            code = self.compiled[path]
            if isinstance(code, BaseException):
                raise code
            self.loaded[path] = self.blank(path.removesuffix(".py").replace("/", "."))
            exec(code, vars(self.loaded[path]))
        return self.loaded[path]

    def blank(self, name: str) -> ModuleType:
        # @dataclass looks its class's module up here.
        module = sys.modules[name] = ModuleType(name)
        vars(module).update(guarded_globals(self._import, self.printer))
        return module

    def _import(
        self,
        name: str,
        _globals: object = None,
        _locals: object = None,
        wanted: Sequence[str] | None = None,
        level: int = 0,
    ) -> SimpleNamespace:
        if level:
            raise ImportError(
                "write `from domains.NAME import …`, not a relative import"
            )
        if name in _PACKAGES:
            members = {item: self._names(f"{name}.{item}") for item in wanted or ()}
            return SimpleNamespace(
                **{k: SimpleNamespace(**v) for k, v in members.items()}
            )
        names = dict(self._names(name))
        for item in wanted or ():
            # A large domain's parts, which are modules of its package.
            if f"{name}.{item}".replace(".", "/") + ".py" in self.compiled:
                names[item] = SimpleNamespace(**self._names(f"{name}.{item}"))
        for item in wanted or ():
            # Failing here also stops Python from looking in sys.modules instead.
            if item not in names:
                known = ", ".join(sorted(names)[:40])
                raise ImportError(f"{name} has no {item} here; it has {known}")
        if not wanted and "." in name:
            raise ImportError(f"write `from {name} import …`")
        return SimpleNamespace(**names)

    def _names(self, name: str) -> Mapping[str, Any]:
        if name in self.exports:
            return self.exports[name]
        path = name.replace(".", "/") + ".py"
        if path in self.compiled:
            names = vars(self.load(path))
            return {key: names[key] for key in names if not key.startswith("_")}
        if name.partition(".")[0] in _PACKAGES:
            raise ImportError(f"this memory has no {path}")
        allowed = ", ".join(key for key in EXPORTS if EXPORTS[key] and key[0] != "_")
        raise ImportError(f"the sandbox has no {name}; it has uac, domains, {allowed}")
