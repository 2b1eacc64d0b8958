"""Folders and zips."""

from pathlib import Path

import pytest

from tests.shell import fingerprint, said, uac
from tests.sources.inputs import SAMPLES, gathered, report, saved, texts, zipped
from uac_git import InputError
from uac_git.sources import limits

SHARD = (SAMPLES / "chatgpt_split/conversations-000.json").read_bytes()


def test_a_zip_in_a_zip_from_standard_input():
    inner = (SAMPLES / "chatgpt_export.zip").read_bytes()
    outer = zipped({"Conversations__1.zip": inner, "__MACOSX/._x": b"\0"})
    assert texts(outer) == texts(inner)


def test_what_an_export_holds_beside_its_chats_takes_one_line():
    _, skipped = report(SAMPLES / "chatgpt_export.zip").split("\n")
    assert "chat.html" in skipped and "export_manifest.json" in skipped


def test_missing_shards_are_named():
    manifest = (SAMPLES / "chatgpt_split/export_manifest.json").read_bytes()
    listed = zipped({"conversations-000.json": SHARD, "export_manifest.json": manifest})
    gap = zipped({"conversations-000.json": SHARD, "conversations-002.json": SHARD})
    for export in (listed, gap):
        assert "conversations-001.json of this export is missing" in report(export)


def test_account_data_and_attachments_are_not_imported():
    rows = [{"ip": "192.0.2.1", "agent": "x"}, {"ip": "192.0.2.2", "agent": "y"}]
    export = {
        "conversations.json": SHARD,
        "login_history.json": rows,
        "users.json": rows,
    }
    found = gathered(zipped(export | {"file-AbCdEf123456-cv.txt": "I am Tavi."}))
    assert not found.tables
    assert {arrival.message.source for arrival in found.arrivals} == {"chatgpt"}


def test_a_large_folder_gets_a_short_report():
    for n in range(300):
        saved(f"all/{1700 + n}-03-14.md", f"I read chapter {n}.")
        saved(f"all/{n}.html", "<html></html>")
    saved("all/cut.json", '[{"role": "us')
    saved("all/cut.zip", b"PK\x03\x04")
    for inputs in ([Path("all")], Path("all").glob("*.md")):
        assert "300 messages" in report(*inputs).split("\n")[0]
    notes = report(Path("all"))
    assert len(notes) < 600
    for words in ("all/0.html", "and 295 more", "cut.json: the JSON is", "damaged zip"):
        assert words in notes


def test_a_folder_with_nothing_usable_is_an_error():
    saved("all/a.html", "<html></html>")
    saved("all/b.png", b"\x89PNG\0")
    with pytest.raises(InputError, match="nothing can be imported.*a.html.*b.png"):
        gathered(Path("all"))


def test_a_question_stops_a_folder():
    with pytest.raises(InputError, match="--date-order"):
        gathered(zipped({"a.json": [said("Hi")], "b.csv": "a,n\n02/03/2024,1\n"}))
    with pytest.raises(InputError, match="--date-order"):
        gathered(SAMPLES / "whatsapp", me="Mira Voicu")
    with pytest.raises(InputError, match="--me with one of"):
        gathered(SAMPLES / "whatsapp", date_order="dmy")


def test_chats_and_tables_together_but_never_the_memory_itself(memory):
    memory.remember("I cycle.")
    saved("chat.json", [said("I swim.")])
    saved(
        "staff.json", [{"name": "Ana", "role": "cook"}, {"name": "Bo", "role": "vet"}]
    )
    saved("more.zip", zipped({"runs.csv": "day,km\n2025-03-01,5\n2025-03-02,8\n"}))
    before = fingerprint(memory)
    assert "runs" in uac("-C", "alice", "ingest", ".", "--dry-run").stdout
    assert fingerprint(memory) == before
    memory.ingest(".")
    assert list(memory.query("len(staff), sum(r.km for r in runs)").value) == [2, 13]


def test_limits_refuse_before_reading(monkeypatch):
    with pytest.raises(InputError, match="over 200 times its size"):
        gathered(zipped({"a.txt": b" " * (60 << 20)}))
    nested = "I cycle."
    for name in ("a.txt", "b.zip", "c.zip", "d.zip"):
        nested = zipped({name: nested})
    with pytest.raises(InputError, match="nested over 3 deep"):
        gathered(nested)
    for size, limit in ((201 << 20, "200 MB"), (5 << 30, "4 GB")):
        with open("sparse.txt", "wb") as file:
            file.truncate(size)
        with pytest.raises(InputError, match=f"sparse.txt: it is over {limit}"):
            gathered(Path("sparse.txt"))
    monkeypatch.setattr(limits, "MAX_FILES", 2)
    with pytest.raises(InputError, match="over 2 files"):
        gathered(zipped(dict.fromkeys("abc", "")))


def test_a_large_export_shows_progress():
    conversation = SHARD.strip()[1:-1]
    steps = []
    gathered(
        b"[" + b",".join([conversation] * 3000) + b"]",
        progress=lambda _, done, total: steps.append(done / total),
    )
    assert steps == sorted(steps) and steps[0] < 0.6 and steps[-1] == 1
