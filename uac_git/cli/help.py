"""`uac-git --help`, laid out as click would, which takes longer to import."""

import shutil
import textwrap
from collections.abc import Mapping

from uac_git.cli.commands import GROUPS

ABOUT = """\
Long-term memory for AI agents, as a git repository of typed Python.

The memory is the one in -C, else in UAC_GIT_REPO, else around the current folder,
else the only one directly below it.

Exit status: 0 fine, 1 alerts, 2 bad input, 3 a rule, the gate or the engine failed."""
_OPTIONS = {
    "-C DIR": "The memory to use.",
    "--version": "Show the version and exit.",
    "-h, --help": "Show this message and exit.",
}
_EXAMPLES = """\
  uac-git init alice
  uac-git ingest chatgpt-export.zip
  uac-git remember "I'm allergic to penicillin."
  uac-git ui
  uac-git check --assuming "I'm starting Augmentin tomorrow."
  uac-git query 'len([t for t in trips if t.start.year == 2025])'
  uac-git connect claude-code
"""


def help_page() -> str:
    width = max(min(shutil.get_terminal_size().columns, 80) - 2, 50)
    blocks = ["Usage: uac-git [OPTIONS] COMMAND [ARGS]..."]
    blocks += [_wrapped("  ", paragraph, width) for paragraph in ABOUT.split("\n\n")]
    blocks.append(_section("Options", _OPTIONS, width))
    for title, group in GROUPS.items():
        summaries = {name: summary for name, (_, summary) in group.items()}
        blocks.append(_section(title, summaries, width))
    return "\n\n".join([*blocks, f"Examples:\n{_EXAMPLES}"])


def _section(title: str, rows: Mapping[str, str], width: int) -> str:
    lines = (_wrapped(f"  {name:10}  ", text, width) for name, text in rows.items())
    return "\n".join([f"{title}:", *lines])


def _wrapped(start: str, text: str, width: int) -> str:
    indent = " " * len(start)
    return textwrap.fill(text, width, initial_indent=start, subsequent_indent=indent)
