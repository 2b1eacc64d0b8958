"""Which of a memory's modules some code can import."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from uac_git.store.tree import Files

_IMPORT = re.compile(
    rb"^from ((?:domains|reference)[.\w]* import (?:\([^)]*|.*))", re.MULTILINE
)


def reachable(code: Files, paths: Iterable[str], source: str = "") -> dict[str, bytes]:
    """These files and `source`, the runtime, and every module whose name they hold.

    That is more than they import, and it takes no parsing of untrusted code.
    """
    by_name: dict[str, list[str]] = {}
    for path in code:
        by_name.setdefault(_name_of(path), []).append(path)
    found = {path: code[path] for path in (*paths, "uac.py") if path in code}
    texts = [source.encode(errors="replace"), *map(_imports_part, found.items())]
    seen = set()
    while texts:
        # The parts of a large domain all have the same imports.
        if (text := texts.pop()) in seen:
            continue
        seen.add(text)
        for word in _words(text) & by_name.keys():
            for path in by_name.pop(word):
                if path not in found:
                    found[path] = code[path]
                    texts.append(_imports_part((path, code[path])))
    return found


@lru_cache(maxsize=8192)
def _name_of(path: str) -> str:
    *folders, name = path.removesuffix("/__init__.py").removesuffix(".py").split("/")
    return name if folders else ""


@lru_cache(maxsize=128)
def _words(text: bytes) -> set[str]:
    plain = unicodedata.normalize("NFKC", text.decode(errors="replace"))
    return set(re.findall(r"\w+", plain))


def _imports_part(file: tuple[str, bytes]) -> bytes:
    """All of a rule. Of our own files, only the imports: the rest is mostly data."""
    path, data = file
    if path.startswith("constraints/"):
        return data
    # No import follows the first list of records.
    end = data.find(b"] = [")
    return b" ".join(_IMPORT.findall(data, 0, len(data) if end < 0 else end))
