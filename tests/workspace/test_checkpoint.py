"""A saved replay gives what a full one would, or is not used."""

import pickle
import zlib
from dataclasses import replace

import msgspec
import pytest

from tests.replay.test_replay import BASE, OLD, A, declare, put
from tests.shell import everywhere, git
from uac_git import Memory
from uac_git.model.pack import standard_pack
from uac_git.model.schema import Field
from uac_git.render import snapshot
from uac_git.replay import checkpoint
from uac_git.replay.replay import replay
from uac_git.store import logs
from uac_git.store.tree import read_tree
from uac_git.workspace import workspace


@pytest.fixture
def saved(alarmed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(workspace, "MANY_LINES", 1)
        alarmed.remember("I saw a quokka.")
    return alarmed.path / ".git/uac/checkpoint"


def restored():
    """Whether the checkpoint was used. If so, it must give what replay does."""
    repo = Memory("alice")._workspace.repo
    full = snapshot.Snapshot(read_tree(repo.git, "HEAD"), standard_pack())
    if found := checkpoint.restore(repo.cached("checkpoint").read(), full.files):
        assert found.logs == full.logs
        state = found.state or full.state
        assert replace(state, entangled=set()) == replace(full.state, entangled=set())
    return bool(found)


def test_later_commands_replay_only_what_is_new(alarmed, saved, monkeypatch):
    before = saved.read_bytes()
    monkeypatch.setattr(snapshot, "replay", None)
    for text in ("I'm allergic to latex.", "I sold my bike.", "I'm allergic to cats."):
        Memory("alice").remember(text)
    assert saved.read_bytes() == before
    assert Memory("alice").query("len(allergies)").value == 3


def test_it_holds_after_news_retractions_and_older_lines(alarmed, saved):
    alarmed.remember("I'm allergic to latex.")
    alarmed.remember("I'm allergic to cats.")
    assert restored()
    alarmed.undo()
    alarmed.remember("I stopped taking amoxicillin.", date="2024-01-01")
    assert restored()


def test_it_keeps_an_edit_that_was_made_to_fit_its_type():
    clash = declare(2, Field("height", "text"))
    lines = [*BASE, clash, put(3, A, [OLD], name="fig", height=2)]
    files = logs.appended({}, lines)
    state = replay(lines)
    saved = checkpoint.dump(files, logs.parse(files), state)
    assert state.histories[A][0].values["height"] == "2"
    assert checkpoint.restore(saved, files).state == state


def test_it_is_not_used_for_other_logs(alarmed, saved):
    facts = alarmed.path / "facts.jsonl"
    facts.write_text(facts.read_text().replace("quokka", "wombat"))
    git(alarmed, "commit", "--no-verify", "-am", "the same size")
    assert not restored()
    git(alarmed, "reset", "--hard", "HEAD~1")
    assert restored()
    git(alarmed, "reset", "--hard", "HEAD~2")
    assert not restored()


def test_it_is_not_used_by_other_code_or_when_damaged(saved, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(checkpoint, "_VERSION", "another")
        assert not restored()
    whole = saved.read_bytes()
    for damaged in (b"", whole[:-9], whole.replace(b"penicillin", b"pineapples")):
        saved.write_bytes(damaged)
        assert not restored()


def test_it_can_hold_only_data(saved):
    header = msgspec.json.decode(saved.read_bytes().partition(b"\n")[0])
    body = pickle.dumps((print, print))
    header["checksum"] = zlib.crc32(body)
    saved.write_bytes(msgspec.json.encode(header) + b"\n" + body)
    assert not restored()


def test_a_slow_writer_cannot_save_what_was_erased(alarmed, saved, monkeypatch):
    monkeypatch.setattr(workspace, "MANY_LINES", 0)
    slow = Memory("alice")._workspace
    assert b"dentist" in saved.read_bytes() and slow.head().state
    Memory("alice").erase(matching="dentist")
    slow.save_checkpoint()
    assert b"dentist" not in everywhere(alarmed)


def test_other_code_does_not_trust_the_note_that_a_commit_is_sound(
    alarmed, monkeypatch
):
    assert Memory("alice")._workspace.head().sound
    monkeypatch.setattr(workspace, "RENDERING", "another")
    assert not Memory("alice")._workspace.head().sound
