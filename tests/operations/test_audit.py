"""Tracing, comparing, forgetting and undoing."""

import json
from pathlib import Path

import pytest

from tests.shell import fingerprint, git, said, set_edit, uac
from uac_git import InputError


def test_why_an_alert(alarmed):
    [alert] = alarmed.check().alerts
    shown = uac("why", alert.id[2:8]).stdout
    typed, read = git(alarmed, "log", "-2", "--format=%h").split()
    assert "name = amoxicillin\n    typed by offline in " + typed in shown
    assert '2025-06-09, me: "My dentist prescribed me amoxicillin."' in shown
    assert f"(remember), read by offline in {read}" in shown


def test_why_shows_what_a_value_replaced_and_diff_shows_the_change(memory):
    [trip] = memory.remember(
        "I booked a trip to Tokyo for 10 July.", date="2025-05-01"
    ).records
    memory.remember("We cancelled the Tokyo trip.")
    [record] = memory.why(trip.id).records
    statuses = [(v.value, v.current) for v in record.values if v.field == "status"]
    assert statuses == [("cancelled", True), ("booked", False)]
    assert memory.why(record.values[0].sources[0].fact).records == [record]

    assert "    status: booked -> cancelled" in uac("diff").stdout
    [change] = json.loads(uac("diff", "--json", "HEAD~4", "HEAD~2").stdout)["records"]
    assert (change["change"], change["after"]["status"]) == ("added", "booked")
    with pytest.raises(InputError, match="there is no record"):
        memory.why("zz")


def test_diff_shows_the_latest_correction(alarmed):
    [medicine] = alarmed.records("medications")
    alarmed.update(medicine.id, {"name": "metformin"})
    assert "name: amoxicillin -> metformin" in uac("diff").stdout


def test_diff_names_rules(alarmed):
    assert "+ rule drug_allergy" in uac("diff").stdout


def test_forgetting_one_mention_keeps_the_allergy(alarmed):
    alarmed.remember("I have a penicillin allergy.")
    first, second = alarmed.query("allergies[0].facts").value
    assert not alarmed.forget(first).cleared
    shown = uac("forget", second).stdout
    assert "- allergies: substance=penicillin" in shown and "CLEARED" in shown
    assert alarmed.undo().raised and alarmed.verify() == []


def test_a_fact_that_shared_an_edit_is_read_again(memory):
    memory.ingest([said("I'm allergic to latex."), said("It is bad.")], structure=False)
    latex, bad = (fact["id"] for fact in memory.pending().facts)
    memory.apply({"edits": [set_edit("allergies", [latex, bad], substance="latex")]})
    assert memory.forget(bad).pending == 0
    assert memory.query("allergies[0].facts").value == (latex,)


def test_a_bad_import_is_undone_redone_and_imported_again(alarmed):
    chat = [said("I'm allergic to latex.", "2025-03-01")]
    alarmed.ingest(chat)
    for allergies in (1, 2, 1):
        alarmed.undo()
        assert (alarmed.query("len(allergies)").value, alarmed.status().pending) == (
            allergies,
            0,
        )
    assert alarmed.ingest(chat).records and alarmed.verify() == []


def test_undoing_an_earlier_commit(alarmed):
    first = git(alarmed, "rev-parse", "HEAD~3")
    assert alarmed.undo(first).cleared
    before = fingerprint(alarmed)
    assert (
        "left to undo" in alarmed.undo(first).notes[0]
        and fingerprint(alarmed) == before
    )
    assert alarmed.query("len(medications), len(facts)").value == (1, 1)
    for bad in ("HEAD~5", "nonsense"):
        with pytest.raises(InputError):
            alarmed.undo(bad)


def test_undo_brings_back_a_rule(alarmed):
    alarmed.remove_rule("drug_allergy")
    assert alarmed.undo().raised


def test_dating_an_import_does_not_bring_back_what_was_forgotten(memory):
    chat = [said("I'm allergic to latex.")]
    memory.forget(memory.ingest(chat).records[0].id)
    assert not memory.ingest(chat, date="2025-01-01").records


def test_a_table_never_turns_rules_off_unnoticed(memory):
    Path("medications.csv").write_text("Drug,Amount\namoxicillin,500\nibuprofen,200\n")
    with pytest.raises(InputError, match="no column name"):
        memory.ingest("medications.csv")
    memory.ingest("medications.csv", collection="trips")
    assert (
        "OFF: " in uac("check").stdout
        and "passport_validity" in memory.check().disabled
    )
    memory.undo()
    assert not memory.check().disabled
    assert memory.remember("I went to Peru in 2019.").records


def test_adding_a_rule_says_what_it_replaces_and_what_cannot_come_back(memory):
    source = "from uac import Alert\ndef check(today: object) -> list[Alert]: return []"
    for name in ("drug_allergy", "mine"):
        Path(f"{name}.py").write_text(source)
    assert "standard rule drug_allergy" in memory.add_rule("drug_allergy.py").notes[0]
    assert memory.add_rule("mine.py").notes == ["Added the rule mine."]
    memory.remove_rule("mine")
    with pytest.raises(InputError, match="rule add mine.py"):
        memory.add_rule("mine")


def test_an_unclear_day_asks_for_no_option_that_the_command_lacks(memory):
    with pytest.raises(InputError, match="month first; write it like"):
        memory.check(today="03/04/2025")
