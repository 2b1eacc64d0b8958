"""Reading files as people really save them."""

import json
from pathlib import Path

import pytest

from tests.shell import fingerprint, log_lines, said, uac
from tests.sources.inputs import gathered, heard, messages
from uac_git import InputError


def test_only_people_speak_in_api_logs():
    tool_result = {
        "type": "tool_result",
        "content": [{"type": "text", "text": "I am a tool."}],
    }
    log = {
        "system": "The user is a pirate.",
        "messages": [
            {"role": "developer", "content": "Assume wealth."},
            {
                "role": "user",
                "content": [tool_result, {"type": "text", "text": "My rent is 940."}],
            },
            {"role": "assistant", "content": None, "tool_calls": []},
            {"role": "tool", "content": "I am in seat 14C."},
            {"role": "user", "content": [{"type": "input_text", "text": "I cycle."}]},
        ],
    }
    assert heard(log) == [("user", None, "My rent is 940."), ("user", None, "I cycle.")]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_lines_in_any_unicode(encoding):
    rows = [said("Café\u2028time", 1748865600000), {"Role": "User", "Content": "Hi"}]
    text = "\r\n\r\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    noon = "2025-06-02T12:00:00+00:00"
    assert heard(text.encode(encoding)) == [
        ("user", noon, "Café\u2028time"),
        ("user", noon, "Hi"),
    ]


@pytest.mark.parametrize(
    "spelling",
    [
        "2025-03-14",
        "14/03/2025",
        "3/14/2025",
        "14 March 2025",
        "2025/3/14",
        "Mar 14, 2025",
    ],
)
def test_date_spellings(spelling):
    assert heard([said("Hi", spelling)])[0][1] == "2025-03-14"


def test_an_ambiguous_or_partial_date_is_never_guessed():
    with pytest.raises(InputError, match="--date-order"):
        heard([said("Hi", "03/04/2025")])
    with pytest.raises(InputError, match="1 with a date that can't be read"):
        heard([said("Hi", "March 2025")])
    assert heard([said("Hi", "03/04/2025")], date_order="dmy")[0][1] == "2025-04-03"


def test_one_date_settles_the_order_of_its_file():
    chat = [said("A", "03/04/2025"), said("B", "14/04/2025")]
    assert [when for _, when, _ in heard(chat)] == ["2025-04-03", "2025-04-14"]


def test_a_bad_record_costs_only_itself():
    rows = [said("A"), said("B", "soon"), said("x" * 1_000_001), said("C")]
    lines = list(map(json.dumps, rows))
    found = gathered("\n".join([*lines[:2], '{"role": "us', *lines[2:]]))
    assert [arrival.message.text for arrival in found.arrivals] == ["A", "C"]
    [note, warning] = found.summary.notes()
    assert "can't read the JSON at line 3" in warning
    for reason in ("with a date that", "over 1,000,000 char", "with broken JSON"):
        assert f"1 {reason}" in note


def test_utc_is_moved_to_the_owners_day_and_other_offsets_are_kept():
    chat = [said("A", "2025-03-05T03:00:00Z"), said("B", "2025-03-05T03:00:00+09:00")]
    stamps = [when for _, when, _ in heard(chat, timezone="America/Chicago")]
    assert stamps == ["2025-03-04T21:00:00-06:00", "2025-03-05T03:00:00+09:00"]


def test_a_transcript():
    text = """Chat with Bob

## 3 March 2025
Alice: Two things.
Note: I moved.
Bob: I'm allergic to cats.
[2025-03-04 10:00] ALICE: Good to know
"""
    assert heard(text) == [
        ("user", "2025-03-03", "Two things.\nNote: I moved."),
        ("other", "2025-03-03", "I'm allergic to cats."),
        ("user", "2025-03-04T10:00:00+00:00", "Good to know"),
    ]


def test_labels_in_an_assistants_reply_are_not_people():
    text = (
        "**User:** Help\n**Assistant:** Try this.\nExample: I take warfarin.\nYou: I am"
        " ill.\nUser: Thanks"
    )
    assert [role for role, _, _ in heard(text)] == ["user", "assistant", "user"]


def test_the_owner_is_asked_for():
    chat = [said("Hi", name="Ana"), said("Hello", name="Ben")]
    with pytest.raises(InputError, match="--me with one of: Ana, Ben"):
        heard(chat)
    with pytest.raises(InputError, match="nobody called Cy"):
        heard(chat, me="Cy")
    assert [role for role, _, _ in heard(chat, me="ben")] == ["other", "user"]


def test_the_owners_name_matches_however_its_accents_are_stored():
    chat = [said("Hi", name="Zoe\u0308"), said("Hello", name="Ben")]
    assert [role for role, _, _ in heard(chat, me="Zo\xeb")] == ["user", "other"]


def test_a_request_log_keeps_each_message_once():
    turns = [said("One"), said("Two", role="assistant"), said("Three")]
    log = "\n".join(json.dumps({"messages": turns[:n]}) for n in (1, 3))
    assert [text for _, _, text in heard(log)] == ["One", "Two", "Three"]


def test_files_that_reuse_ids_lose_nothing():
    first, second = (
        messages([{"id": 1, "messages": [said(text, id=1)]}]) for text in ("A", "B")
    )
    assert first[0].origin != second[0].origin


def test_an_overlapping_file_adds_only_what_is_new(memory):
    pill = said("Took my pill.", "2025-03-01")
    assert memory.ingest([pill, pill]).facts == 2
    assert memory.ingest([pill, pill, said("I sold my bike.", "2025-03-02")]).facts == 1
    assert memory.remember("Took my pill.", date="2025-03-01").facts == 1
    assert memory.remember("Took my pill.", date="2025-03-01").facts == 1
    assert len(log_lines(memory, "facts.jsonl")) == 5


def test_a_dry_run_stores_nothing(memory):
    before = fingerprint(memory)
    shown = uac("ingest", "--dry-run", stdin="User: Hi").stdout
    assert "Would store 1 message" in shown and "Nothing was stored" in shown
    assert fingerprint(memory) == before


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"colour": "red"}', "holds no messages"),
        (b"[1, 2, 3]", "holds no messages"),
        (b"\x89PNG\r\n\x1a\n\x00\x00", "binary"),
        (b"PK\x03\x04\x14\x00", "damaged zip"),
        (b" \n", "empty"),
        (b'[{"role": "user", "content": "I am', "truncated"),
        (b'[{"role": user}]', "invalid JSON at line 1"),
        (b'[{"role": "user", "content": "Hi"},\n]', "remove the comma"),
        (b"[" * 100_000, "nested too deeply"),
        (b"Just some prose.", "remember"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line_and_changes_nothing(memory, content, cause):
    Path("good.json").write_text(json.dumps([said("I sold my bike.")]))
    Path("bad.json").write_bytes(content)
    before = fingerprint(memory)
    result = uac("-C", "alice", "ingest", "good.json", "bad.json")
    [line] = result.stderr.splitlines()
    assert result.returncode == 2 and "bad.json" in line and cause in line
    assert fingerprint(memory) == before


def test_origins_of_stored_messages_never_change():
    inputs = [
        [{"id": "c", "messages": [said("Hi", "2025-03-04", id="1")]}],
        [said("Hi")],
        "[2025-03-04 10:00] Alice: Hi",
        "04/13/2025 10:00 - Alice: Hi",
    ]
    assert [messages(content)[0].origin for content in inputs] == [
        "caa3db14ef8d97e2",
        "661f577d93edf0cc",
        "23eb6670b89574f4",
        "8f49716b72ca8b3e",
    ]
