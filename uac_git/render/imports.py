"""Which of a memory's modules some code can import."""

import re
import unicodedata
from collections.abc import Iterable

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
        *folders, name = (
            path.removesuffix("/__init__.py").removesuffix(".py").split("/")
        )
        by_name.setdefault(name if folders else "", []).append(path)
    found = {path: code[path] for path in (*paths, "uac.py") if path in code}
    texts = [source, *map(_imports_part, found.items())]
    while texts:
        words = set(re.findall(r"\w+", unicodedata.normalize("NFKC", texts.pop())))
        for path in (p for word in words for p in by_name.pop(word, ())):
            if path not in found:
                found[path] = code[path]
                texts.append(_imports_part((path, code[path])))
    return found


def _imports_part(file: tuple[str, bytes]) -> str:
    """All of a rule. Of our own files, only the imports: the rest is mostly data."""
    path, data = file
    if not path.startswith("constraints/"):
        end = data.find(b"\n\n\n")
        data = b" ".join(_IMPORT.findall(data if end < 0 else data[:end]))
    return data.decode(errors="replace")
