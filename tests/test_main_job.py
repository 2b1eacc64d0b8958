"""From a conversation to an alert, at the command line."""

import json
import shutil
import sys
from datetime import date, timedelta
from pathlib import Path

import pytest

from tests.shell import fingerprint, git, run, said, subjects, uac
from uac_git import Memory
from uac_git.operations.demo import QUERY, demo_conversations

CHAT = [
    {"date": "2025-02-03", "messages": [said("I'm allergic to penicillin.")]},
    {"date": "2025-03-20", "messages": [said("I flew to Lisbon yesterday.")]},
    {"date": "2025-04-01", "messages": [said("I went to Peru in 2019.")]},
    {
        "date": "2025-06-09",
        "messages": [
            said("My dentist prescribed me amoxicillin."),
            said("I'm allergic to latex.", role="assistant"),
        ],
    },
]


def test_a_newcomers_first_session():
    Path("chat.json").write_text(json.dumps(CHAT))
    assert uac("init", "alice").returncode == 0
    ingested = uac("ingest", "chat.json")
    assert ingested.returncode == 0
    assert "./alice" in ingested.stderr
    assert "offline" in ingested.stdout and "CRITICAL" in ingested.stdout

    memory = Memory("alice")
    assert subjects(memory)[1:] == [
        "ingest: 5 messages, 4 facts",
        "structure: 4 facts, 4 records",
    ]
    body = git(memory, "log", "-1", "--format=%b")
    assert "2025-02-03, me: I'm allergic to penicillin." in body
    assert "Alerts raised:\n  critical" in body
    diff = git(memory, "diff", "HEAD~1", "--", "domains", "constraints")
    assert '+        substance="penicillin",' in diff and "+def check(" in diff
    assert git(memory, "status", "--porcelain") == ""

    alerts = Path("alice/ALERTS.md").read_text()
    assert '2025-02-03, me: "I\'m allergic to penicillin."' in alerts
    assert '2025-06-09, me: "My dentist prescribed me amoxicillin."' in alerts

    checked = uac("check", "--json")
    assert checked.returncode == 1
    report = json.loads(checked.stdout)
    assert (report["today"], report["errors"], report["pending"]) == (
        "2025-06-10",
        [],
        0,
    )
    [alert] = report["alerts"]
    assert (alert["rule"], alert["severity"]) == ("drug_allergy", "critical")
    assert {e["said"] for e in alert["evidence"]} == {"2025-02-03", "2025-06-09"}

    count = uac("query", "len([t for t in trips if t.start.year == 2025])")
    assert count.stdout == "1\n"
    assert json.loads(uac("status", "--json").stdout)["records"] == 4
    assert uac("verify").returncode == 0

    before = fingerprint(memory)
    assert "5 messages already stored" in uac("ingest", "chat.json").stdout
    assert "The last regeneration was " + before[0][:7] in uac("structure").stdout
    assert fingerprint(memory) == before


def test_an_ordinary_clone_is_plain_python(memory, tmp_path):
    memory.ingest(CHAT)
    run("git", "clone", memory.path, "clone")
    code = "from domains.travel import trips; print([str(t.start) for t in trips])"
    bare = run(sys.executable, "-S", "-E", "-c", code, cwd="clone")
    assert bare.stdout == "['2025-03-19', '2019']\n"
    assert (
        "Success"
        in run(sys.executable, "-m", "mypy", "--strict", ".", cwd="clone").stdout
    )

    assert not Path("clone/.git/hooks/pre-commit").exists()
    uac("status", cwd=tmp_path / "clone" / "domains")
    assert Path("clone/.git/hooks/pre-commit").exists()


def test_pending_input_is_never_an_all_clear(memory):
    uac("ingest", "--no-structure", stdin=json.dumps(CHAT))
    checked = uac("check")
    assert checked.returncode == 3 and "Pending: 4" in checked.stdout
    assert "not an all-clear" in (memory.path / "ALERTS.md").read_text()
    assert "Not counted: 4 pending" in uac("query", "len(trips)").stderr
    uac("structure")
    assert uac("check").returncode == 1


def test_a_write_reports_the_alerts_it_clears(alarmed):
    [alert] = alarmed.check().alerts
    assert alarmed.check(today="2025-09-01").alerts[0].id == alert.id
    result = alarmed.remember("I stopped taking amoxicillin yesterday.")
    assert [cleared.id for cleared in result.cleared] == [alert.id]
    assert "Alerts cleared" in git(alarmed, "log", "-1", "--format=%b")
    assert uac("check").returncode == 0


def test_the_manifest_is_short_python(alarmed):
    alarmed.ingest(CHAT)
    names = {}
    exec(alarmed.manifest(), names)
    assert names["DOMAINS"]["health"]["allergies"] == (1, "substance reaction")
    assert [alert["severity"] for alert in names["ACTIVE_ALERTS"]] == ["critical"]
    assert (alarmed.path / "manifest.py").read_text() == alarmed.manifest()
    assert json.loads(uac("manifest", "--json").stdout)["pending"] == 0


def test_show_takes_a_domain_or_a_collection(alarmed):
    source = (alarmed.path / "domains/health.py").read_text()
    assert uac("show", "health").stdout == source == alarmed.show("allergies")
    missing = uac("show", "garden")
    assert missing.returncode == 2 and "use one of health" in missing.stderr


def test_the_demo():
    shown = uac("demo").stdout
    assert "CRITICAL drug_allergy" in shown and "passport_validity" in shown
    assert f"{QUERY}'\n2\n" in shown


@pytest.mark.parametrize("days", [0, 59, 150, 250, 305])
def test_the_demos_alerts_are_live_on_any_day(memory, days):
    today = date(2028, 1, 1) + timedelta(days)
    memory.ingest(demo_conversations(today))
    rules = [alert.rule for alert in memory.check(today=today).alerts]
    assert sorted(rules) == ["drug_allergy", "passport_validity"]


def test_finding_the_memory(memory, monkeypatch):
    shutil.copytree(memory.path, "bob")
    several = uac("status")
    assert several.returncode == 2 and "alice, bob" in several.stderr
    assert uac("-C", "bob", "status").returncode == 0
    monkeypatch.setenv("UAC_GIT_REPO", "bob")
    assert uac("status").returncode == 0
    assert "is not a uac-git repository" in uac("-C", "carol", "status").stderr


def test_help_imports_nothing_heavy():
    imported = run(sys.executable, "-X", "importtime", "-m", "uac_git", "--help").stderr
    modules = {row.split("|")[-1].strip() for row in imported.split("\n")}
    assert "uac_git.cli.help" in modules
    assert not modules & {"lancedb", "anthropic", "mypy", "black", "git"}
