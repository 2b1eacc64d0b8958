"""The layout of `uac-git --help`."""

import click

from uac_git.cli.commands import GROUPS

EXAMPLES = """\
  uac-git init alice
  uac-git ingest chatgpt-export.zip
  uac-git remember "I'm allergic to penicillin."
  uac-git ui
  uac-git check --assuming "I'm starting Augmentin tomorrow."
  uac-git query 'len([t for t in trips if t.start.year == 2025])'
  uac-git connect claude-code
"""


class GroupedCommands(click.Group):
    def format_commands(
        self, ctx: click.Context, formatter: click.HelpFormatter
    ) -> None:
        for title, group in GROUPS.items():
            rows = [(f"{name:10}", summary) for name, (_, summary) in group.items()]
            with formatter.section(title):
                formatter.write_dl(rows)
        with formatter.section("Examples"):
            formatter.write(EXAMPLES)
