"""Notes are the owner's words, and nothing else passes for notes."""

from pathlib import Path

import pytest

from tests.sources.inputs import heard, messages, report, saved, texts
from uac_git import InputError

JOURNAL = """# Journal

## Monday, 3 March 2025
Mood: tired
I moved last week.

I'm allergic to:

- latex

## 2025-03-05 — Rome
We flew in.
2025-09-01: dentist

## Someday
I'd like a boat.
"""


def test_a_journal():
    assert heard(saved("journal.md", JOURNAL)) == [
        ("user", "2025-03-03", "Mood: tired\nI moved last week."),
        ("user", "2025-03-03", "I'm allergic to:\n\n- latex"),
        ("user", "2025-03-05", "## Rome\nWe flew in.\n2025-09-01: dentist"),
        ("user", None, "## Someday\nI'd like a boat."),
    ]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("log", "14/03/2025\nI moved."),
        ("log.txt", "Friday, March 14th, 2025\n========\nI moved."),
        ("log.txt", "2025-03-14: I moved."),
        ("log.md", "# 2025\n## 14 March\nI moved."),
        ("log.md", "---\ntitle: Home\ndate: 2025-03-14\n---\nI moved."),
        ("log.md", "\n--- \ndate: 2025-03-14 \n--- \nI moved."),
        ("log.md", "##\xa014\xa0March\xa02025\nI moved."),
        ("log.md", "\u200e2025-03-14: I moved."),
        ("2025-03-14.md", "I moved."),
    ],
)
def test_ways_to_date_a_note(name, text):
    assert heard(saved(name, text)) == [("user", "2025-03-14", "I moved.")]


def test_an_ambiguous_heading_asks():
    with pytest.raises(InputError, match="--date-order"):
        heard("## 03/04/2025\nI moved.")


def test_piped_prose_is_split_at_paragraphs():
    text = "I moved\nlast week.\n\n\nMy code:\n```\na = 1\n\nb = 2\n```"
    assert texts(text) == ["I moved\nlast week.", "My code:\n```\na = 1\n\nb = 2\n```"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        "Café time",
        "Été",
        "Ça va",
        "I’m paid €5 – “net”.",
        "Grüße aus São Paulo",
        "I owe £5",
    ],
)
def test_windows_encodings(text, encoding):
    assert texts(text.encode(encoding)) == [text]


@pytest.mark.parametrize("text", ["x² ≤ ½", "São João a→b→c", "Zażółć 🏊🏊 ✓✓"])
def test_utf_8_is_never_taken_for_something_else(text):
    assert texts(f"I wrote {text} today") == [f"I wrote {text} today"]


def test_utf_16_with_no_byte_order_mark_is_refused_and_not_garbled():
    with pytest.raises(InputError, match="save it as UTF-8"):
        texts("I live in Zürich.".encode("utf-16-le"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("README.md", "# Pills\n\nI take warfarin."),
        ("LICENSE.txt", "I take warfarin, and grant you the right to."),
        ("story.md", "# My year\n\nMarch 4, 2025\n\nI take warfarin."),
        ("story.md", "# The Wall Street Journal\n\nMarch 4, 2025\n\nI take warfarin."),
        ("clip.md", "---\ncreated: 2025-03-04\n---\nI take warfarin."),
        ("2025-03-04-a-post.md", "I take warfarin."),
        ("CHANGELOG.md", "## 2025-03-04\nI take warfarin.\n## 2025-01-02\nFirst."),
    ],
)
def test_prose_in_a_folder_is_the_owners_only_if_it_is_named(name, text):
    saved("all/2025-03-14.md", "I moved.")
    file = saved(f"all/{name}", text)
    assert texts(Path("all")) == ["I moved."]
    assert f"Skipped all/{name}: it is no dated journal" in report(Path("all"))
    assert "I take warfarin" in "".join(texts(file))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("2025_03_14.md", "I moved."),
        ("2025-03-14 Friday.txt", "I moved."),
        ("diary/2025-03-14 home.md", "I moved."),
        ("a.md", "# My journal\n\n## 14 March 2025\nI moved."),
        ("a.md", "# 2025\n## 13 March\nI packed.\n## 14 March\nI moved."),
        ("a.txt", "Spring\n2025-03-13: I packed.\n2025-03-14: I moved."),
    ],
)
def test_a_journal_in_a_folder_is_read(name, text):
    saved(f"all/{name}", text)
    assert heard(Path("all"))[-1] == ("user", "2025-03-14", "I moved.")


def test_a_chat_saved_as_markdown_keeps_its_speakers():
    text = "# Chat\n\n## User\n\nHelp\n\n## Assistant\n\nI take warfarin."
    assert [role for role, _, _ in heard(text)] == ["user", "assistant"]


def test_a_list_of_labels_is_a_note():
    text = "Cardiologist: Dr Patel\nInsurer: Acme"
    assert heard(text) == [("user", None, text)]


def test_other_peoples_lines_are_never_notes():
    with pytest.raises(InputError, match="--me with one of: Ana, Ben"):
        heard("Ana: I'm allergic to cats.\nBen: I'm not.")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("page.txt", "<!DOCTYPE html>\n<p>I am allergic.</p>", "HTML"),
        ("a.txt", "import os\n\nclass Pet:\n    name = 'I'\n", "source code"),
        ("a.txt", '// saved\n[{"note": "I am ill"}]', "source code"),
        ("a.txt", "jobs:\n  test:\n    steps:\n      - run: make\n", "source code"),
        ("a.srt", "I am allergic to cats\n", "not known"),
        ("a.yaml", "name: build\non: push\njobs: none\n", "not known"),
        ("a.txt", "From: ana@example.org\nTo: me\n\nI am ill.", "mail"),
        ("a.txt", "2025-03-04 10:00:01 - INFO: started\n" * 3, "log"),
        ("a.txt", "aGVsbG8gd29ybGQ0NTY3/ODkwMTIz+NDU2Nzg5MA==\n" * 3, "ingest reads"),
        ("a.txt", {"about": {"text": "I am allergic."}}, "holds no messages"),
        ("r.json", {"id": 1, "type": "personal_chat", "messages": []}, "no text"),
    ],
)
def test_what_is_refused_by_name(name, content, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        heard(saved(name, content))


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("\ufeffZoe", "Zoe"),
        ("\u200eZoe\u200e", "Zoe"),
        ("Zoe\xa0Roy\xa0", "Zoe Roy"),
        ("Zoe\u0301", "Zoé"),
        ("सीता", "सीता"),
        ("[2025-03-14\xa05:00\u202fPM] Zoe", "Zoe"),
    ],
)
def test_no_spelling_of_a_label_gives_its_words_to_the_owner(label, name):
    chat = f"Alice: Hi there.\n{label}: I take warfarin.\nAlice: Ok."
    found = [(message.speaker, message.text) for message in messages(chat)]
    assert found[:2] == [("Alice", "Hi there."), (name, "I take warfarin.")]


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("---\na: b\n---\n# 2025-03-01\nI ran.\n# 2025-02-31\nHi.", "date at line 6"),
        ("[2025-03-01] Alice: Hi.\n[2025-02-31] Bo: Hi.", "date at line 2"),
        ("14/03/25, 09:00 - Alice: Hi\n31/02/25, 09:00 - Bo: Hi", "date at line 2"),
        ('{"role": "user", "content": "Hi"}\n\n{"role": "us', "JSON at line 3"),
    ],
)
def test_what_can_not_be_read_is_named_by_its_line(text, fault):
    assert len(texts(text)) == 1
    assert f"can't read the {fault};" in report(text)
