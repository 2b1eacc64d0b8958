"""A large domain is stored in parts, and behaves as a small one does."""

import shutil
import sys

from benchmarks.datasets import invented_life
from tests.shell import git, run
from uac_git import Memory
from uac_git.model.results import Finding


def test_a_domain_in_parts(memory):
    memory.ingest(invented_life(1100))
    assert len(list(memory.path.glob("domains/_travel/trips_*.py"))) > 1
    assert memory.show("travel").count("    Trip(") == 550

    memory.remember("I booked a trip to Cairo for 10 July.")
    [row] = git(memory, "diff", "--numstat", "HEAD~1", "--", "domains").split("\n")
    assert row.startswith("10\t0\tdomains/_travel/trips_")
    assert memory.remember("My passport expires in June 2025.").raised
    assert memory.query("len(trips), trips[-1].destination").value == (551, "Cairo")
    assert memory.verify() == []

    part = row.split("\t")[2]
    (memory.path / part).write_text("# mine\n")
    [ignored] = memory.check().errors
    assert ignored.file == part and "changed by hand" in ignored.message
    git(memory, "restore", part)
    assert memory.check().errors == []

    run("git", "clone", "alice", "clone")
    code = "from domains.travel import Trip, trips; print(len(trips))"
    assert run(sys.executable, "-S", "-c", code, cwd="clone").stdout == "551\n"
    assert (
        "Success"
        in run(sys.executable, "-m", "mypy", "--strict", ".", cwd="clone").stdout
    )

    memory.undo(git(memory, "rev-list", "--reverse", "HEAD").split()[1])
    assert "_travel" not in git(memory, "ls-files") and memory.verify() == []


def test_caches_change_no_result(alarmed):
    before = Memory("alice").check(), Memory("alice").status()
    for file in (alarmed.path / ".git/uac").rglob("*"):
        if file.is_file():
            file.write_bytes(b"junk")
    assert (Memory("alice").check(), Memory("alice").status()) == before
    assert Memory("alice").remember("I'm allergic to latex.").records
    shutil.rmtree(alarmed.path / ".git/uac")
    assert Memory("alice").check().alerts == before[0].alerts


def test_a_fact_that_the_gate_refuses_holds_up_no_other(memory, monkeypatch):
    def refuse_kiwi(after, parents, cache):
        is_bad = b"kiwi" in after.files.get("domains/health.py", b"")
        return [Finding("black", "domains/health.py", 1, "no")] * is_bad

    monkeypatch.setattr("uac_git.workspace.writing.gate", refuse_kiwi)
    text = "I'm allergic to latex. I'm allergic to kiwi. I'm allergic to eggs."
    result = memory.remember(text)
    assert "is left untyped" in result.notes[0]
    assert (result.pending, result.untyped) == (0, 1)
    memory.remember("I'm allergic to dust.")
    found = {record.values["substance"] for record in memory.records()}
    assert found == {"latex", "eggs", "dust"}
