"""Word lists, and the folded text that they and all patterns are matched against."""

import re
import string
import tomllib
from pathlib import Path

WORD = re.compile(r"\w+(?:['-]\w+)*")

_FOLDED = str.maketrans(
    string.ascii_uppercase + "’‘“”–\n\r\t\xa0",
    string.ascii_lowercase + "''\"\"-    ",
)


def fold(text: str) -> str:
    """Lower case and plain punctuation. Unlike `str.lower`, it keeps every offset."""
    if text.isascii() and text.isprintable():
        return text.lower()
    return text.translate(_FOLDED)


class WordLists(dict[str, frozenset[str]]):
    """A TOML file whose every value is a list of words, separated by spaces."""

    def __init__(self, path: Path) -> None:
        self._lists = tomllib.loads(path.read_text(encoding="utf-8"))
        super().__init__({name: frozenset(self.in_order(name)) for name in self._lists})
        # As real attributes, since `__getattr__` is slow.
        vars(self).update(self)

    def __getattr__(self, name: str) -> frozenset[str]:
        if name not in self:
            raise AttributeError(name)
        return self[name]

    def in_order(self, name: str) -> list[str]:
        return str(self._lists[name]).split()


def word_before(folded: str, offset: int) -> str:
    words = WORD.findall(folded, max(0, offset - 24), offset)
    return str(words[-1]) if words else ""


GRAMMAR = WordLists(Path(__file__).parent / "data" / "grammar.toml")
