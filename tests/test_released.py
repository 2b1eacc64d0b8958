"""What a release stored must open in every later one. Never regenerate format_1*."""

import shutil
from collections import Counter
from decimal import Decimal
from pathlib import Path

import pytest
from msgspec.structs import replace

from tests.shell import git, log_lines, run
from uac_git import Memory
from uac_git.gate.code import code_findings
from uac_git.model.ids import digest
from uac_git.model.pack import standard_pack
from uac_git.model.schema import Field
from uac_git.model.settings import RENDERER
from uac_git.model.shipped import TEMPLATES
from uac_git.render.constraints import reference_for, rule_path
from uac_git.render.domains import render_domains


def test_format_1_opens_whole(memory):
    shutil.copytree(Path(__file__).parent / "format_1", memory.path, dirs_exist_ok=True)
    git(memory, "add", "--all")
    git(memory, "commit", "--no-verify", "-m", "stored by the first release")
    assert len({line["kind"] for line in log_lines(memory, "**/*.jsonl")}) == 14
    stored = Memory("alice")
    stored.structure()
    assert stored.verify() == []
    seen = (
        "[a.substance for a in allergies], trips[0].start, [(p.name, p.cost) for p in"
        " plants]"
    )
    assert stored.query(seen).value == (
        ["penicillin"],
        "2019",
        [("fig", Decimal("12.50"))],
    )
    check = stored.check()
    assert [alert.rule for alert in check.alerts] == ["drug_allergy", "common_sense"]
    assert [alert.rule for alert in check.acknowledged] == ["thirst"] and check.complete


def test_a_whole_repository_of_format_1_opens_and_can_be_corrected():
    run("git", "clone", Path(__file__).parent / "format_1.bundle", "alice")
    stored = Memory("alice")
    before = stored.records()
    assert Counter(record.collection for record in before) == {
        "allergies": 2,
        "medications": 1,
        "payments": 2,
        "plants": 1,
        "trips": 1,
    }
    assert stored.verify() == [] and stored.check().complete
    [trip] = stored.records("trips")
    result = stored.update(trip.id, {"end": "2025-07-12"})
    assert [commit.subject.split(":")[0] for commit in result.commits] == [
        "upgrade",
        "edit",
    ]
    assert [r.id for r in stored.records()] == [r.id for r in before]
    assert stored.verify() == [] and stored.check().alerts[0].rule == "drug_allergy"


def test_new_templates_come_with_a_new_renderer():
    """Otherwise stored memories fail `verify`, and two versions undo each other."""
    files = sorted([*TEMPLATES.rglob("*.py"), *TEMPLATES.glob("*.toml")])
    rendered = render_domains(standard_pack().types, []).values()
    content = digest(
        [f.read_text() for f in files], [code.decode() for code in rendered]
    )
    assert (RENDERER, content) == (3, "4f9410381adef088")


NEWER_FIELDS = {
    "passports": ["issued"],
    "visas": ["long_stay"],
    "instructions": ["until"],
    "subscriptions": ["account"],
    "payments": ["due"],
    "events": ["leaves_time_free"],
}


@pytest.mark.parametrize("own", ["text", "int", "date", "list"])
def test_rules_bear_a_newer_field_that_a_memory_has_typed_otherwise(memory, own):
    pack = standard_pack()
    types = {
        name: replace(
            kind,
            fields=tuple(
                Field(f.name, own) if f.name in NEWER_FIELDS.get(name, ()) else f
                for f in kind.fields
            ),
        )
        for name, kind in pack.types.items()
    }
    rules = {rule_path(name): r.source.encode() for name, r in pack.rules.items()}
    code = {"uac.py": (TEMPLATES / "uac.py").read_bytes(), **rules}
    code |= render_domains(types, []) | reference_for(pack, rules)
    assert code_findings(code, list(rules), memory.path / ".git/uac") == []
