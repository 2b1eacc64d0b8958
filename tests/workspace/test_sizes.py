"""A log that nears the size at which GitHub refuses a file."""

import json
import os
from pathlib import Path

import pytest

from tests.shell import git, run, uac
from uac_git import Memory, RepositoryError
from uac_git.workspace import sizes

MIB = 2**20
# What GitHub says, for a file of over 2,000 bytes.
HOST = """#!/bin/sh
echo push >> pushes
read old new ref
[ "$(git cat-file -s "$new:facts.jsonl")" -le 2000 ] && exit
echo "error: GH001: Large files detected." >&2
exit 1
"""


@pytest.fixture
def small_limit(monkeypatch):
    for name, size in {"_NEAR": 1_000, "_STEP": 1_000, "_LIMIT": 2_000}.items():
        monkeypatch.setattr(sizes, name, size)


def about_facts(result):
    return [note for note in result.notes if note.startswith("facts.jsonl is")]


def grow(memory, size):
    """Yields the result of each write, until facts.jsonl is over that size."""
    while (now := (memory.path / "facts.jsonl").stat().st_size) <= size:
        yield memory.remember(f"I bought {now} stamps.")


@pytest.mark.parametrize("log", ["facts.jsonl", "edits.jsonl", "archive/2025-02.jsonl"])
def test_status_names_the_log_its_size_and_what_to_do(alarmed, log):
    os.truncate(alarmed.path / log, 75 * MIB)
    assert alarmed.status().notes == []
    os.truncate(alarmed.path / log, 92 * MIB)
    [note] = json.loads(uac("status", "--json").stdout)["notes"]
    assert note.startswith(
        f"{log} is 92.0 MiB, and GitHub refuses a file of over 100 MiB"
    )
    assert "Before it gets there" in note and "git remote set-url" in note
    assert uac("status").stdout.endswith(f"{note}\n")


def test_a_write_warns_at_each_step_and_once_past_the_limit(alarmed):
    def warns_at(size):
        os.truncate(alarmed.path / "facts.jsonl", size)
        return bool(sizes.new_size_warnings(Memory("alice")._workspace.repo))

    grown = [n * MIB for n in (60, 76, 79, 81, 82, 97, 100)]
    grown += [100 * MIB + 1, 104 * MIB, 300 * MIB]
    warned = [size for size in grown if warns_at(size)]
    assert warned == [76 * MIB, 81 * MIB, 97 * MIB, 100 * MIB + 1]


def test_the_write_that_brings_a_log_near_says_so(memory, small_limit):
    *before, last = grow(memory, 1_000)
    assert not any(map(about_facts, before)) and about_facts(last)
    assert not about_facts(memory.remember("I sold my bike."))


def test_sync_warns_before_a_push_is_refused_and_when_it_is(memory, small_limit):
    run("git", "init", "--bare", "host.git")
    hook = Path("host.git/hooks/pre-receive")
    hook.write_text(HOST)
    hook.chmod(0o755)
    git(memory, "config", "remote.origin.url", Path("host.git").resolve())
    list(grow(memory, 1_000))
    for _ in range(2):
        [note] = about_facts(memory.sync())
        assert "Before it gets there" in note

    list(grow(memory, 2_000))
    Path("host.git/pushes").unlink()
    with pytest.raises(RepositoryError, match=r"facts\.jsonl is .* To sync it.*GH001"):
        memory.sync()
    assert Path("host.git/pushes").read_text().count("push") == 2

    run("git", "init", "--bare", "own.git")
    git(memory, "remote", "set-url", "origin", Path("own.git").resolve())
    memory.sync()
    run("git", "clone", "own.git", "laptop")
    assert Memory("laptop").status().facts == memory.status().facts
