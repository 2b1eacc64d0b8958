"""Lists of words and phrases, each of which signals one thing."""

import re
from functools import cache
from pathlib import Path

from uac_git.engines.language.words import WordLists

CUES = WordLists(Path(__file__).parent / "cues.toml")


@cache
def pattern(phrases: frozenset[str]) -> re.Pattern[str]:
    """In a phrase, "_" is a space, "~" up to four words, "*" any ending, and
    "$" the end of a clause.
    """
    choices = "|".join(map(re.escape, sorted(phrases, key=lambda p: (-len(p), p))))
    choices = choices.replace("_", "[ -]").replace("'", "'?").replace(r"\*", r"\w*")
    choices = choices.replace(r"\~", r" (?:[\w'-]+ ){0,4}?")
    choices = choices.replace(r"\$", r"(?= ?(?:[^\w ]|$)| (?:and|so|but|that|then)\b)")
    return re.compile(rf"(?<![\w'])(?:{choices})(?!\w|'t)")
