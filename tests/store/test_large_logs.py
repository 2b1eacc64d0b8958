"""Logs that are appended to, compressed in pieces, and packed in the background."""

import os
import random
import shutil
import threading
import time

import pytest

from tests.shell import git, run
from uac_git import Memories, Memory, RepositoryError
from uac_git.store import loose, packing, worktree
from uac_git.store.files import locked


@pytest.fixture
def large(monkeypatch):
    """Every log counts as large."""
    monkeypatch.setattr(packing, "_LARGE_KIB", -1)
    monkeypatch.setattr(packing, "_LEAST_KIB", 1)
    monkeypatch.setattr(packing, "_MOST_BEHIND", 10**6)
    monkeypatch.setattr(loose, "_WORTH_KEEPING", 0)
    monkeypatch.setattr(loose, "_PIECE", 100)


@pytest.fixture
def repack(large, tmp_path, monkeypatch):
    """A repack in the background waits until this is called."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/nice").write_text(
        f'#!/bin/sh\nuntil [ -e "{tmp_path}/go" ]; do sleep 0.05; done\n'
        f'exec {shutil.which("nice")} "$@"\n'
    )
    (tmp_path / "bin/nice").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    yield (tmp_path / "go").touch
    (tmp_path / "go").touch()


def is_packing(memory):
    try:
        with locked(memory.path / ".git/uac.packing", wait=False):
            return False
    except BlockingIOError:
        return True


def test_git_reads_a_log_that_grows_shrinks_and_changes(memory, large):
    objects, chance, data = memory._workspace.repo.objects, random.Random(0), b""
    for _ in range(30):
        kept = chance.choice([len(data)] * 3 + [len(data) // 2, 0])
        data = data[:kept] + chance.randbytes(chance.randrange(300)).hex().encode()
        [blob] = objects.write({"facts.jsonl": data}, memory.path / ".git").values()
        assert git(memory, "cat-file", "blob", blob).encode() == data
    git(memory, "fsck", "--strict")


def test_writes_go_on_beside_a_repack_which_then_packs_them(memory, repack):
    for number in range(3):
        memory.remember(f"I bought lamp number {number}.")
    assert is_packing(memory)
    repack()
    with packing.no_repack(memory.path / ".git"):
        assert git(memory, "count-objects").startswith("0 objects")
    assert memory.verify() == [] and git(memory, "fsck", "--strict") == ""


def waits_for_the_repack(work, repack):
    thread = threading.Thread(target=work)
    thread.start()
    time.sleep(2)
    waited = thread.is_alive()
    repack()
    thread.join()
    return waited


def test_an_erasure_waits_for_the_repack_and_leaves_nothing(memory, repack):
    memory.remember("My cat is called Zebediah.")
    assert waits_for_the_repack(lambda: memory.erase(matching="Zebediah"), repack)
    everything = ("cat-file", "--batch-all-objects", "--batch")
    found = run("sh", "-c", f"git -C alice {' '.join(everything)} | grep -ac Zebediah")
    assert found.stdout == "0\n" and not is_packing(memory)


def test_removing_a_user_waits_for_the_repack_and_leaves_nothing(repack):
    users = Memories("users")
    users.create("ana").remember("I sold my bike.")
    assert waits_for_the_repack(lambda: users.remove("ana"), repack)
    assert not [path for path in users.root.iterdir() if path.is_dir()]


def test_the_next_command_finishes_an_append_that_was_cut_short(alarmed, monkeypatch):
    def torn(repo, change):
        if change.path != "facts.jsonl":
            return False
        (repo.root / change.path).write_bytes(change.after[:-20])
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch, pytest.raises(RepositoryError):
        patch.setattr(worktree, "_append", torn)
        alarmed.remember("I sold my bike.")
    assert Memory("alice").verify() == []
    assert git(alarmed, "status", "--porcelain") == ""


def test_a_hard_linked_backup_does_not_grow(alarmed, tmp_path):
    os.link(alarmed.path / "facts.jsonl", tmp_path / "backup")
    alarmed.remember("I sold my bike.")
    assert "bike" not in (tmp_path / "backup").read_text()
    assert git(alarmed, "status", "--porcelain") == ""
