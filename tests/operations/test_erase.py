"""Erased text is nowhere, and does not come back."""

import subprocess
import sys

import pytest

from tests.shell import everywhere, fingerprint, git, log_lines, said, subjects, uac
from uac_git import RepositoryError

SECRET = [said("I'm allergic to quokkas. My sister knows.", "2025-03-01")]


def test_it_goes_from_history_refs_caches_and_views(alarmed):
    untouched = git(alarmed, "rev-parse", "HEAD")
    alarmed.ingest(SECRET)
    git(alarmed, "tag", "-a", "-m", "a tag", "before")
    git(alarmed, "branch", "side")
    alarmed.remember("I'm allergic to latex.")
    alarmed.search("quokkas")
    assert b"quokka" in everywhere(alarmed)

    before = fingerprint(alarmed)
    asked = uac("erase", "--matching", "QUOKKA")
    assert asked.returncode == 2 and "My sister knows." in asked.stderr
    assert fingerprint(alarmed) == before

    done = uac("erase", "--matching", "QUOKKA", "--yes")
    assert (
        "the text is in none of yours" in done.stdout and "Out of reach" in done.stdout
    )
    assert b"quokka" not in everywhere(alarmed) and b"sister knows" not in everywhere(
        alarmed
    )
    assert alarmed.verify() == [] and git(alarmed, "status", "--porcelain") == ""
    assert git(alarmed, "merge-base", untouched, "side") == untouched
    assert len(subjects(alarmed)) == 10
    assert alarmed.query("[a.substance for a in allergies]").value == [
        "penicillin",
        "latex",
    ]
    assert "CRITICAL" in (alarmed.path / "ALERTS.md").read_text()

    for options in ({}, {"date": "2025-01-01"}):
        assert not alarmed.ingest(SECRET, **options).commits


def test_by_id_it_takes_the_alerts_words_too_and_reports_what_is_left(alarmed):
    (alarmed.path / "notes.txt").write_text("My dentist prescribed me amoxicillin.")
    erasure = alarmed.erase(alarmed.query("medications[0].id").value)
    assert erasure.leftovers == ["notes.txt"] and erasure.result.cleared
    assert "amoxicillin" not in git(alarmed, "log", "-p", "--", ".", ":!reference")
    assert "Alerts raised" not in git(alarmed, "log")


def test_what_was_forgotten_can_still_be_erased(memory):
    memory.ingest(SECRET)
    memory.undo()
    assert memory.erase(matching="quokka").messages
    assert b"quokka" not in everywhere(memory)


def test_a_stash_is_not_thrown_away(alarmed):
    (alarmed.path / "README.md").write_text("mine")
    git(alarmed, "stash")
    with pytest.raises(RepositoryError, match="git stash pop"):
        alarmed.erase(matching="penicillin")


def test_a_kill_before_the_purge_is_finished_by_the_next_command(memory):
    memory.ingest(SECRET)
    script = (
        "import os, uac_git, uac_git.store.transaction as t\n"
        "t.purge = lambda *a: os.kill(os.getpid(), 9)\n"
        "uac_git.Memory('alice').erase(matching='quokka')"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert uac("status").returncode == 0 and b"quokka" not in everywhere(memory)
    assert [line["kind"] for line in log_lines(memory, "edits.jsonl")][
        -1
    ] == "tombstone"


def test_a_name_in_the_drug_tables_is_no_trace_of_the_owner(memory):
    memory.remember("I'm allergic to clindamycin. I take ibuprofen.")
    assert b"clindamycin" in (memory.path / "reference/drugs.py").read_bytes()
    assert memory.erase(matching="clindamycin").leftovers == []
