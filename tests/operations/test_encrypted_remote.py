"""Syncing through git-remote-gcrypt, with a real key."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from tests.shell import everywhere, fingerprint, git, run, uac
from uac_git import Memory, RepositoryError
from uac_git.store.remotes import Remote

pytestmark = pytest.mark.skipif(
    not shutil.which("git-remote-gcrypt") and os.environ.get("CI") != "true",
    reason="git-remote-gcrypt is not installed",
)
SECRET = "My locker code is zebra42."


@pytest.fixture
def keyring(monkeypatch):
    # Not tmp_path, which can be too long for the agent's socket.
    with tempfile.TemporaryDirectory(prefix="gpg-") as home:
        monkeypatch.setenv("GNUPGHOME", home)
        yield
        subprocess.run(["gpgconf", "--homedir", home, "--kill", "all"], check=True)


def make_key():
    key = ("Alice <alice@example.org>", "future-default", "default", "never")
    made = run("gpg", "--batch", "--passphrase", "", "--quick-generate-key", *key)
    assert made.returncode == 0, made.stderr


@pytest.fixture
def address(keyring):
    return f"gcrypt::{Path('vault').resolve()}"


@pytest.fixture
def clone(memory, address, mypy_cache):
    make_key()
    memory.remember(SECRET)
    memory.sync(address)

    def make(name):
        cloned = run("git", "clone", "--branch", "main", address, name)
        assert cloned.returncode == 0, cloned.stderr
        shutil.copytree(mypy_cache, f"{name}/.git/uac/mypy")
        return Memory(name)

    return make


def test_two_clones_share_a_remote_that_shows_nothing(memory, clone):
    laptop = clone("laptop")
    memory.remember("I'm allergic to penicillin.")
    laptop.remember("I'm taking amoxicillin.")
    memory.sync()
    assert laptop.sync().raised[0].rule == "drug_allergy"
    memory.sync()
    assert fingerprint(memory) == fingerprint(laptop) and laptop.verify() == []

    files = list(Path("vault").iterdir())
    assert len(files) > 1
    for file in files:
        # Compression would hide the words too, so see that each is a gpg message.
        assert (
            "enc packet"
            in run("gpg", "--batch", "--list-only", "--list-packets", file).stdout
        )
        assert not any(
            word in file.read_bytes() for word in (b"zebra42", b"penicillin", b"facts")
        )


def test_a_first_push_without_a_key_can_be_tried_again(memory, address):
    with pytest.raises(RepositoryError, match="(?i)no (default )?secret key"):
        memory.sync(address)
    make_key()
    result = uac("sync")
    assert "Pushed" in result.stdout
    assert "gpg key" in result.stderr and "plain text" not in result.stderr


def test_a_lost_race_overwrites_nothing(memory, clone, monkeypatch):
    laptop = clone("laptop")
    laptop.remember("I sold my bike.")
    memory.remember("I bought a lamp.")
    push = Remote.push

    def overtaken(self, *args):
        monkeypatch.setattr(Remote, "push", push)
        laptop.sync()
        return push(self, *args)

    monkeypatch.setattr(Remote, "push", overtaken)
    memory.sync()
    assert clone("third").status().facts == 3


def test_an_erasure_reaches_every_clone_but_not_the_old_packs(memory, clone):
    laptop = clone("laptop")
    laptop.erase(matching="zebra42")
    assert any("keeps its old packs" in note for note in laptop.sync().notes)
    memory.sync()
    assert b"zebra42" not in everywhere(memory) + everywhere(laptop)

    # A new clone decrypts them too, though no commit of its history has the text.
    fresh = clone("fresh")
    assert b"zebra42" in everywhere(fresh)
    assert "zebra42" not in git(fresh, "log", "--all", "--patch")
    fresh.sync()
    assert b"zebra42" not in everywhere(fresh)

    shutil.rmtree("vault")
    git(laptop, "config", "--unset", "remote.origin.gcrypt-id")
    laptop.sync()
    memory.remember("I sold my bike.")
    memory.sync()
    last = clone("last")
    assert b"zebra42" not in everywhere(last) and last.status().facts == 1
