"""What a checker has passed before, by a hash of all that its verdict rests on."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from uac_git.model.ids import digest
from uac_git.model.shipped import PACKAGE, fingerprint
from uac_git.store.cache import CacheFile

_MOST_SAVED = 2_000
_MOST_SHARED = 100_000
_GATE = fingerprint(PACKAGE, "gate/*.py")
# A server's memories mostly have the same types and rules.
_shared: set[str] = set()


class Passed:
    def __init__(self, checker: str, cache: Path) -> None:
        self._version = _version(checker)
        self._file = CacheFile(cache / f"passed-{checker}")
        self._saved = dict.fromkeys(self._file.read().decode(errors="replace").split())

    def key(self, *content: object) -> str:
        return digest(self._version, *content)

    def __contains__(self, key: str) -> bool:
        return key in self._saved or key in _shared

    def add(self, keys: Iterable[str]) -> None:
        if new := [key for key in keys if key not in self._saved]:
            if len(_shared) > _MOST_SHARED:
                _shared.clear()
            _shared.update(new)
            self._saved |= dict.fromkeys(new)
            self._file.write("\n".join([*self._saved][-_MOST_SAVED:]).encode())


@cache
def _version(checker: str) -> str:
    from importlib.metadata import version

    return f"{checker} {version(checker)} {_GATE}"
