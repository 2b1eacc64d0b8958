"""The package's names are imported on first use, and must not seem so."""

import ast
import sys
from pathlib import Path

import pytest

import uac_git
from tests.shell import run


@pytest.mark.parametrize(
    "code",
    ["from uac_git import *; names = dir()", "import uac_git; names = dir(uac_git)"],
)
def test_a_new_process_sees_them_all(code):
    shown = run(sys.executable, "-c", f"{code}; print(*names)").stdout.split()
    assert [name for name in shown if name[0] != "_"] == sorted(uac_git.__all__)


def test_type_checkers_see_the_same():
    tree = ast.parse(Path(uac_git.__file__).read_text())
    imports = [node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)]
    assert {alias.name: node.module for node in imports for alias in node.names} == {
        name: getattr(uac_git, name).__module__ for name in uac_git.__all__
    }


def test_a_private_name_stays_private():
    assert not hasattr(uac_git, "Repository")
