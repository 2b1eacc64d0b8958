"""Carrying a memory between machines."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from pathlib import Path

import pytest

from tests.shell import everywhere, fingerprint, git, run, uac
from uac_git import GateError, InputError, Memory, RepositoryError
from uac_git.store.files import locked
from uac_git.store.remotes import Remote

RULE = 'from datetime import date\n\nfrom uac import Alert\n\n\ndef check(today: date) -> list[Alert]:\n    return [Alert("info", "{}")]\n'  # noqa: E501


def commit(memory, path, text, *options):
    (memory.path / path).write_text(text)
    git(memory, "add", path)
    git(memory, "commit", "-m", "by hand", *options)


def test_the_first_push_warns(memory):
    run("git", "init", "--bare", "remote.git")
    assert "plain text" in uac("sync", "remote.git").stderr
    again = uac("sync")
    assert "plain text" not in again.stderr and "In step with origin" in again.stdout
    assert uac("sync", "nowhere").returncode == 2


def test_each_clone_holds_half_of_a_conflict(memory, clone):
    laptop = clone("laptop")
    memory.remember("I'm allergic to penicillin. I went to Peru in 2019.")
    laptop.remember("I'm taking amoxicillin. I visited Peru in 2019.")
    memory.sync()
    assert laptop.sync().raised[0].rule == "drug_allergy"
    assert memory.sync().raised[0].rule == "drug_allergy"
    assert fingerprint(memory) == fingerprint(laptop) and memory.verify() == []
    assert memory.query("len(trips)").value == 1


def test_both_versions_of_a_file_are_kept(memory, clone):
    laptop = clone("laptop")
    for side, word in ((memory, "here"), (laptop, "there")):
        commit(side, "constraints/mine.py", RULE.format(word))
        commit(side, f"{word}.txt", word)
        side.sync()
    memory.sync()
    assert sorted(alert.message for alert in memory.check().alerts) == ["here", "there"]
    assert (memory.path / "there.txt").exists() and fingerprint(memory) == fingerprint(
        laptop
    )


def test_a_lost_race_is_retried(memory, clone, monkeypatch):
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
    assert clone("third").status().facts == 2


def test_an_old_clone_does_not_bring_back_what_was_erased(memory, clone):
    memory.remember("I'm allergic to quokkas.")
    memory.sync()
    laptop = clone("laptop")
    laptop.remember("I sold my bike.")
    laptop.structure(rebuild=True)
    laptop.sync()
    laptop.remember("I bought a lamp.")
    commit(laptop, "notes.txt", "mine")
    memory.erase(matching="quokka")
    for side in (memory, laptop, memory):
        side.sync()
    for side in (memory, laptop):
        assert b"quokka" not in everywhere(side) and side.verify() == []
        assert side.status().facts == 2 and (side.path / "notes.txt").exists()
    assert "quokka" not in run("git", "-C", "remote.git", "log", "-p", "--all").stdout


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("facts.jsonl", "", "removed 1 line"),
        ("domains/health.py", "allergies = []\n", "is generated"),
        ("constraints/bad.py", "import os\n", "the sandbox has no os"),
    ],
)
def test_an_unsound_remote_is_refused(memory, clone, path, text, reason):
    memory.remember("I'm allergic to latex.")
    memory.sync()
    laptop = clone("laptop")
    commit(laptop, path, text, "--no-verify")
    git(laptop, "push")
    before = fingerprint(memory)
    with pytest.raises(GateError) as refusal:
        memory.sync()
    assert any(reason in finding.message for finding in refusal.value.findings)
    assert fingerprint(memory) == before


def test_a_rewound_remote_is_refused_until_you_say_so(memory, clone):
    memory.remember("I sold my bike.")
    memory.sync()
    run("git", "-C", "remote.git", "update-ref", "HEAD", "HEAD~2")
    refused = uac("sync", cwd="alice")
    assert refused.returncode == 3 and "history was rewritten" in refused.stderr
    git(memory, "fetch")
    memory.sync()
    assert clone("third").status().facts == 1


def test_another_persons_memory_is_refused(memory, clone):
    with pytest.raises(RepositoryError, match="the memory of alice"):
        Memory.init("bob").sync("remote.git")
    assert git(Memory("bob"), "remote") == ""


def test_another_project_is_refused_and_the_right_remote_is_then_the_usual(memory):
    run("git", "init", "--initial-branch=main", "project")
    identity = ("-c", "user.name=a", "-c", "user.email=a@example.org")
    run("git", "-C", "project", *identity, "commit", "--allow-empty", "-m", "start")
    with pytest.raises(RepositoryError, match="something other than a memory"):
        memory.sync("project")
    run("git", "init", "--bare", "remote.git")
    memory.sync("remote.git")
    assert memory.sync().notes == ["In step with origin."]


def test_a_restored_export_does_not_sync_with_its_bundle(memory):
    shutil.unpack_archive(memory.export("all.zip"), "all")
    run("git", "clone", "all/memory.bundle", "back")
    restored = Memory("back")
    with pytest.raises(InputError, match="name a remote"):
        restored.sync()
    run("git", "init", "--bare", "remote.git")
    restored.sync("remote.git")
    assert restored.sync().notes[0].startswith("In step with")


@pytest.mark.parametrize("fetched", [False, True])
def test_an_erasure_neither_loses_nor_revives_your_own_files(memory, clone, fetched):
    memory.remember("I'm allergic to quokkas.")
    commit(memory, "old.txt", "old")
    memory.sync()
    laptop = clone("laptop")
    git(memory, "rm", "old.txt")
    commit(memory, "constraints/mine.py", RULE.format("mine"))
    memory.erase(matching="quokka")
    memory.sync()
    assert not (memory.path / "old.txt").exists()
    if fetched:
        git(laptop, "fetch")
    for side in (laptop, memory):
        side.sync()
        assert [alert.message for alert in side.check().alerts] == ["mine"]
        assert b"quokka" not in everywhere(side)


def test_a_copy_that_another_clone_dated_is_erased_too(memory, clone):
    chat = [{"role": "user", "content": "O’Malley keeps quokkas."}]
    memory.ingest(chat)
    memory.sync()
    laptop = clone("laptop")
    laptop.ingest(chat, date="2025-01-02")
    memory.erase(matching="o'malley")
    for side in (memory, laptop, memory):
        side.sync()
        assert b"quokka" not in everywhere(side)


def both_ways(memory, laptop):
    for side in (memory, laptop, memory):
        side.sync()
    assert fingerprint(memory) == fingerprint(laptop) and memory.verify() == []


@pytest.mark.parametrize("other", ["severe", True, ["a", "b"], date(2025, 3, 4)])
def test_a_field_that_two_clones_typed_differently_becomes_text(memory, clone, other):
    laptop = clone("laptop")
    memory.put("allergies", {"substance": "latex", "grade": 2})
    laptop.put("allergies", {"substance": "penicillin", "grade": other})
    both_ways(memory, laptop)
    grades = memory.query("{a.substance: a.grade for a in allergies}").value
    assert grades["latex"] == "2" and grades["penicillin"] and memory.check().complete


@pytest.mark.parametrize("table_first", [True, False])
def test_a_table_gives_way_to_another_clones_standard_records(
    memory, clone, table_first
):
    laptop = clone("laptop")
    Path("trips.csv").write_text("bike,start\nred,5\nblue,7\n")
    if not table_first:
        for number in range(3):
            memory.put("notes", {"number": number})
    memory.ingest("trips.csv")
    laptop.remember(
        "My passport expires on 3 July 2025. I'm flying to Japan on 10 July."
    )
    both_ways(memory, laptop)
    assert [alert.rule for alert in memory.check().alerts] == ["passport_validity"]
    memory.update(memory.records("trips_table")[0].id, {"start": 9})
    assert memory.query("len(trips), sum(t.start for t in trips_table)").value == (
        1,
        14,
    )


def test_a_type_that_one_clone_undid_stays_for_anothers_rows(memory, clone):
    Path("runs.csv").write_text("km,lap\n5,1a\n")
    memory.ingest("runs.csv")
    memory.sync()
    laptop = clone("laptop")
    laptop.put("runs", {"km": 6, "lap": "2b"})
    memory.undo()
    Path("runs.csv").write_text("miles,place\n3,park\n")
    memory.ingest("runs.csv")
    both_ways(memory, laptop)
    assert len(memory.records("runs")) == 2 and memory.check().complete


def test_a_hung_remote_blocks_no_write(memory, clone, monkeypatch, tmp_path):
    started = tmp_path / "started"
    os.mkfifo(started)
    git(memory, "config", "remote.origin.uploadpack", f"echo >{started}; cat >&2; :")
    monkeypatch.setenv("UAC_GIT_TIMEOUT", "3")
    with ThreadPoolExecutor() as pool:
        hung = pool.submit(memory.sync)
        started.read_text()
        with locked(memory.path / ".git/uac.lock", wait=False):
            pass
        with pytest.raises(RepositoryError, match="uac.timeout"):
            hung.result()
