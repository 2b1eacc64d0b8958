"""Help, completion and colour."""

import os
import pkgutil
import pty
import subprocess
import sys
from importlib import import_module

import click
import pytest

from tests.shell import run, uac
from uac_git import cli
from uac_git.cli import main
from uac_git.cli.commands import GROUPS, MODULES


def test_the_table_is_true_to_the_commands():
    for module in pkgutil.iter_modules(cli.__path__):
        import_module(f"uac_git.cli.{module.name}")
    real = main.commands.items()
    assert {name: c.callback.__module__ for name, c in real} == {
        name: f"uac_git.cli.{module}" for name, module in MODULES.items()
    }
    listed = [
        (name, row[1]) for group in GROUPS.values() for name, row in group.items()
    ]
    assert sorted(listed) == sorted(
        (name, c.get_short_help_str(200)) for name, c in real if not c.hidden
    )


def imported_by(*args):
    result = run(sys.executable, "-X", "importtime", "-m", "uac_git", *args)
    return {row.rpartition("|")[2].strip() for row in result.stderr.splitlines()}


def test_help_imports_neither_click_nor_the_library():
    imported = imported_by("--help")
    assert "uac_git.cli.help" in imported
    assert not imported & {"click", "uac_git.model"}


@pytest.mark.parametrize("columns", ["40", "66", "200"])
def test_help_begins_as_click_would_have_it(monkeypatch, columns):
    monkeypatch.setenv("COLUMNS", columns)
    ctx = main.make_context("uac-git", ["status"])
    click.Group.format_help(main, ctx, formatter := ctx.make_formatter())
    shown = uac("--help").stdout
    assert (
        shown.partition("Start:")[0] == formatter.getvalue().partition("Commands:")[0]
    )
    assert shown == uac("-C", "alice", "-h").stdout == uac().stderr


def test_a_check_imports_nothing_that_only_a_write_needs(alarmed):
    imported = imported_by("check")
    assert "uac_git.memory" in imported
    assert not imported & {"uac_git.workspace.writing", "uac_git.agents.tools"}


def test_help_groups_the_commands():
    shown = uac("--help").stdout
    assert "Recall:\n  query" in shown and "\nExamples:\n  uac-git init" in shown
    assert "Commands:\n  add" in uac("rule").stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("searhc x", "Did you mean 'search'?"),
        ("--bogus", "No such option"),
        ("status -C alice", "Put -C DIR before the command"),
        ("remember", "Missing argument 'TEXT'"),
        ("connect vim", "'CLIENT': 'vim' is not one of 'claude-code'"),
        ("fleet check . --jbos 2", "fleet check --help"),
    ],
)
def test_a_mistyped_command_gets_one_line(command, cause):
    result = uac(*command.split())
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and line.startswith("uac-git: ") and cause in line


def test_completion(monkeypatch):
    assert "_UAC_GIT_COMPLETE=bash_complete" in uac("completion", "bash").stdout
    monkeypatch.setenv("_UAC_GIT_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "uac-git rem")
    monkeypatch.setenv("COMP_CWORD", "1")
    assert uac().stdout == "plain,remember\n"


@pytest.mark.parametrize("no_color", ["", "1"])
def test_colour_is_only_for_a_terminal_that_wants_it(alarmed, no_color):
    ours, theirs = pty.openpty()
    env = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([sys.executable, "-m", "uac_git", "check"], stdout=theirs, env=env)
    assert os.read(ours, 100).startswith(b"CRITICAL" if no_color else b"\x1b[31m")
    assert uac("check").stdout.startswith("CRITICAL")
