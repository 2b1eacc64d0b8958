"""Writes are all or nothing, wherever and however they run."""

import fcntl
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.shell import fingerprint, git, run, said, subjects, try_git, uac
from uac_git import EngineError, GateError, InputError, Memory, RepositoryError
from uac_git.engines.offline import OfflineEngine
from uac_git.model.settings import RENDERER


def test_hostile_git_settings_and_a_path_with_spaces(tmp_path, monkeypatch):
    config = tmp_path / "config"
    config.write_text(
        "[commit]\ngpgsign = true\n[gpg]\nprogram = false\n[user]\nuseConfigOnly ="
        f" true\n[core]\nhooksPath = {tmp_path}/none\nautocrlf = true\n[color]\nui ="
        " always\n"
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    memory = Memory.init(tmp_path / "my files" / "Zoë Ng")
    memory.remember("I'm allergic to latex.")
    assert git(memory, "log", "-1", "--format=%an") == "uac-git"
    assert git(memory, "status", "--porcelain") == ""
    (memory.path / "facts.jsonl").write_text("")
    assert (
        "append-only" in try_git(memory, "commit", "--no-gpg-sign", "-am", "x").stderr
    )


def test_a_call_from_another_projects_hook(memory, monkeypatch):
    run("git", "init", "other")
    with monkeypatch.context() as patch:
        patch.setenv("GIT_DIR", os.path.abspath("other/.git"))
        patch.setenv("GIT_INDEX_FILE", os.path.abspath("other/.git/index"))
        Memory("alice").remember("I sold my bike.")
    assert len(subjects(memory)) == 3 and git(memory, "status", "--porcelain") == ""
    assert not Path("other/.git/index").exists()


def test_threads_and_processes_lose_nothing(memory):
    def write(number):
        text = f"I bought lamp number {number}."
        return (
            uac("remember", text).returncode
            if number % 2
            else memory.remember(text).facts - 1
        )

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(write, range(6))) == [0] * 6
    status = memory.status()
    assert (status.facts, status.pending) == (6, 0)
    assert memory.verify() == [] and git(memory, "status", "--porcelain") == ""


def test_reads_do_not_wait_for_the_lock(alarmed):
    with open(alarmed.path / ".git/uac.lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert len(Memory("alice").check().alerts) == 1


@pytest.mark.parametrize("moment", ["update-ref", "update-index -z --index-info"])
def test_the_next_command_finishes_what_a_kill_interrupted(memory, moment):
    # Dies where the real index or ref is about to change, leaving git's lock behind.
    script = f"""
import os, uac_git
from uac_git.store.git import Git
real = Git.run
def run(self, *args, **options):
    if " ".join(args).startswith({moment!r}) and "env" not in options:
        open("alice/.git/index.lock", "w")
        os.kill(os.getpid(), 9)
    return real(self, *args, **options)
Git.run = run
uac_git.Memory("alice").remember("I'm allergic to latex.")
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert memory.status().facts == (moment != "update-ref")
    assert git(memory, "status", "--porcelain") == ""
    memory.remember("I sold my bike.")
    assert memory.verify() == [] and memory.status().pending == 0


def test_the_users_edits_are_never_overwritten(alarmed):
    notes, health = alarmed.path / "notes.txt", alarmed.path / "domains/health.py"
    notes.write_text("mine")
    git(alarmed, "add", "notes.txt")
    health.write_text("# mine\n")
    with pytest.raises(RepositoryError, match="domains/health.py has uncommitted"):
        alarmed.remember("I'm allergic to latex.")
    assert health.read_text() == "# mine\n" and alarmed.status().pending == 1
    [ignored] = alarmed.check().errors
    assert ignored.file == "domains/health.py" and "changed by hand" in ignored.message

    git(alarmed, "restore", "domains/health.py")
    assert alarmed.check().errors == []
    alarmed.structure()
    assert alarmed.query("len(allergies)").value == 2
    assert git(alarmed, "status", "--porcelain") == "A  notes.txt"


def test_messages_are_kept_when_the_engine_fails(memory, monkeypatch):
    def fail(self, window):
        raise EngineError("broken")

    with monkeypatch.context() as patch, pytest.raises(EngineError):
        patch.setattr(OfflineEngine, "memorize", fail)
        memory.ingest([said("I'm allergic to latex.")])
    assert (memory.status().messages, memory.status().pending) == (1, 1)
    memory.structure()
    assert memory.query("[a.substance for a in allergies]").value == ["latex"]


def test_a_failed_gate_changes_nothing(memory, monkeypatch):
    monkeypatch.setattr("uac_git.render.modules.literal", lambda value, field: "7")
    before = fingerprint(memory)
    with pytest.raises(GateError) as refusal:
        memory.put("allergies", {"substance": "latex"})
    [finding] = refusal.value.findings
    assert (finding.check, finding.file) == (
        "mypy",
        "domains/health.py",
    ) and finding.line
    assert fingerprint(memory) == before and not (memory.path / finding.file).exists()


def test_reverted_lines_are_reported_and_restored(alarmed):
    git(alarmed, "revert", "--no-edit", "HEAD", "HEAD~1")
    assert not alarmed.check().complete
    assert "FAILED" in (alarmed.path / "ALERTS.md").read_text()
    assert {finding.check for finding in alarmed.verify()} == {"history"}
    assert "Restored" in alarmed.structure().notes[0]
    assert len(alarmed.check().alerts) == 1 and alarmed.verify() == []


def test_an_altered_line_is_put_back_for_good(alarmed):
    facts = alarmed.path / "facts.jsonl"
    true = facts.read_text()
    facts.write_text(true.replace("penicillin", "nothing") + "<<<<<<< junk\n")
    git(alarmed, "commit", "--no-verify", "-am", "tamper")
    alarmed.structure()
    assert sorted(facts.read_text().split("\n")) == sorted(true.split("\n"))
    shutil.rmtree(alarmed.path / ".git/uac")
    assert alarmed.verify() == [] and not alarmed.structure().commits


def rewrite_settings(memory, old, new):
    file = memory.path / "uac.toml"
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    git(memory, "commit", "--no-verify", "-am", "settings")


def test_a_newer_format_is_refused(memory):
    rewrite_settings(memory, "format = 1", "format = 2")
    result = uac("-C", "alice", "remember", "Hi")
    assert result.returncode == 2 and "upgrade uac-git" in result.stderr


def test_a_newer_renderer_is_read_but_not_written(alarmed):
    rewrite_settings(alarmed, f"renderer = {RENDERER}", "renderer = 99")
    assert len(alarmed.check().alerts) == 1
    with pytest.raises(RepositoryError, match="may only read"):
        alarmed.remember("Hi")


def test_an_older_renderer_is_upgraded_in_a_commit_of_its_own(alarmed):
    (alarmed.path / "domains/health.py").write_text("# as an older version wrote it\n")
    rewrite_settings(alarmed, f"renderer = {RENDERER}", "renderer = 0")
    commits = alarmed.remember("I sold my bike.").commits
    assert [c.subject.split(":")[0] for c in commits] == [
        "upgrade",
        "ingest",
        "structure",
    ]
    assert alarmed.verify() == []


def test_a_detached_head_is_not_written(alarmed):
    git(alarmed, "switch", "--detach", "HEAD~1")
    with pytest.raises(RepositoryError, match="not on a branch"):
        alarmed.remember("I sold my bike.")


def test_init_never_takes_over_a_folder(memory):
    with pytest.raises(InputError, match="already exists"):
        Memory.init("alice")
