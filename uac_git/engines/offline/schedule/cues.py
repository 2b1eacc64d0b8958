"""The words that signal events and deadlines."""

from pathlib import Path

from uac_git.engines.language.words import WordLists

SCHEDULE = WordLists(Path(__file__).parent / "cues.toml")
