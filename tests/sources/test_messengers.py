"""Telegram exports, and WhatsApp's marks and words for the time of day."""

import pytest

from tests.sources.inputs import heard, messages, report, saved, texts
from uac_git import InputError
from uac_git.model.settings import Settings
from uac_git.sources.messages import UnknownOwner, to_arrivals
from uac_git.sources.telegram import is_telegram, read_telegram
from uac_git.sources.whatsapp import read_whatsapp


def sent(number, sender, text, **more):
    name = {1: "Ana", 2: "Bo"}[sender]
    about = {"id": number, "type": "message", "from": name, "from_id": f"user{sender}"}
    times = {"date": "2025-03-04T23:00:00", "date_unixtime": "1741082400"}
    return about | times | {"text": text} | more


MESSAGES = [
    sent(1, 1, ["I'm allergic to ", {"type": "bold", "text": "latex"}, "."]),
    sent(2, 2, "I take warfarin."),
    sent(3, 1, "I am pregnant!", forwarded_from=None),
    sent(4, 1, "", photo="a.jpg"),
    {"id": 5, "type": "service", "action": "phone_call"},
]
GROUP = {"id": 9, "type": "private_group", "messages": MESSAGES}
CODES = {"id": 7, "type": "verification_codes", "messages": [sent(1, 2, "12345")]}


def read(export, me=None):
    assert is_telegram(export)
    settings = Settings(timezone="UTC")
    source = read_telegram([export], "result.json", settings)
    found = (arrival.message for arrival in to_arrivals(source, settings, me, None))
    return [(m.role, m.said[:16], m.text) for m in found], source.skipped


@pytest.mark.parametrize(
    ("export", "me"),
    [
        ({"id": 2, "type": "personal_chat", "messages": MESSAGES}, None),
        (
            {"personal_information": {"user_id": 1}, "chats": {"list": [GROUP, CODES]}},
            None,
        ),
        (GROUP, "Ana"),
    ],
)
def test_telegram_knows_the_owner_and_leaves_out_forwards(export, me):
    messages, skipped = read(export, me)
    assert messages == [
        ("user", "2025-03-04T10:00", "I'm allergic to latex."),
        ("other", "2025-03-04T10:00", "I take warfarin."),
    ]
    assert skipped["forwarded, or written by a bot"] == 1


def test_a_telegram_group_alone_asks_who_the_owner_is():
    with pytest.raises(UnknownOwner, match="Ana, Bo"):
        read(GROUP)


@pytest.mark.parametrize(
    ("time", "hour"),
    [
        ("9:40 vorm.", 9),
        ("5:40 nachm.", 17),
        ("12:40 nachts", 0),
        ("11:40 de la noche", 23),
        ("1:40 mittags", 13),
        ("中午11:40", 11),
        ("晚上8:40", 20),
        ("5:40 μ.μ.", 17),
        ("ÖS 5:40", 17),
        ("오후 5:40", 17),
        ("午夜12:40", 0),
        ("शाम 5:40", 17),
        ("ب.ظ. ۵:۴۰", 17),
        ("5:40 PTG", 17),
        ("5:40\u202fnm.", 17),
        ("11:40 de\xa0la\xa0noche", 23),
        ("17 h 40", 17),
        ("17:40 ч.", 17),
    ],
)
def test_whatsapp_reads_the_part_of_the_day(time, hour):
    [turn] = read_whatsapp([f"14.03.25, {time} - Teo: Hi"], "chat", None).turns
    assert (turn.name, turn.when.hour) == ("Teo", hour)


def test_whatsapp_keeps_a_message_that_has_a_mark():
    lines = [
        "[14.03.25, 09:00:00] Choir: \u200eNoor added Teo",
        "[14.03.25, 09:00:01] Noor: \u200eMissed voice call",
        "[\ufeff14.03.25, 09:01:00] Teo: I sold the canoe.",
        "[14.03.25, 09:02:00] Teo: \u200eI am allergic to latex.",
        "[14.03.25, 09:03:00] Noor: \u200eDinner moved to Friday night",
    ]
    turns = read_whatsapp(lines, "chat", None).turns
    assert [turn.when.minute for turn in turns] == [1, 2, 3]


def test_a_telegram_chat_with_no_usable_id_asks_too():
    with pytest.raises(UnknownOwner):
        read({"id": 2.0, "type": "personal_chat", "messages": MESSAGES})


def test_whatsapp_keeps_only_the_day_if_it_does_not_know_the_word():
    chat = "14.03.25, 5:40 jioni - Teo: Habari\n15.03.25, 9:40 AM - Teo: Hi"
    said = [said[:16] for _, said, _ in heard(chat, me="Teo")]
    assert said == ["2025-03-14", "2025-03-15T09:40"]
    assert "jioni is no known part of the day" in report(chat, me="Teo")


def test_a_dated_line_in_a_whatsapp_message_stays_in_it():
    plan = "Plan:\n4/15/25 10:00 dentist - bring the card"
    assert texts(f"3/14/25, 5:40 PM - Teo: {plan}", me="Teo") == [plan]


@pytest.mark.parametrize("mark", "\u200e\u200f\u202a\u2066\u061c\u200b\ufeff")
@pytest.mark.parametrize("header", ["[14.03.25, 5:40:00 PM] ", "3/14/25, 17:40 - "])
def test_a_mark_anywhere_in_a_whatsapp_header_changes_nothing(header, mark):
    line = f"{header}Teo: Sold"
    for at in range(line.index("Sold")):
        [message] = messages(line[:at] + mark + line[at:], me="Teo")
        found = message.role, message.said[:16], message.text
        assert found == ("user", "2025-03-14T17:40", "Sold"), at


@pytest.mark.parametrize(
    ("text", "is_said"),
    [
        ("Ok", True),
        ("No penicillin\u200e", True),
        ("Noor is allergic to nuts", True),
        ("Noor added Teo", False),
        ("Du hast die Gruppe erstellt.", False),
        ("Videosamtal. \u200e2 min", False),
    ],
)
def test_a_mark_alone_does_not_make_a_persons_words_a_notice(text, is_said):
    turns = ["Noor: Hi", "Teo: Hi", f"Teo: \u200e{text}"]
    chat = "\n".join(f"[14.03.25, 09:00:00] {turn}" for turn in turns)
    assert texts(chat, me="Teo")[2:] == [text.strip("\u200e")] * is_said


def test_messages_copied_from_whatsapp_web_keep_their_senders():
    chat = "[5:40 PM, 3/14/2025] Teo: Hi\n[5:41 PM, 3/14/2025] Noor: I take warfarin"
    assert [(role, said[:16]) for role, said, _ in heard(chat, me="Teo")] == [
        ("user", "2025-03-14T17:40"),
        ("other", "2025-03-14T17:41"),
    ]


def test_what_someone_says_of_you_is_not_filed_under_them(memory):
    turns = ["Ida: Headache.", "Olu: You are allergic to aspirin, right?", "Ida: Yes"]
    chat = "\n".join(f"14/03/2025, 09:00 - {turn}" for turn in turns)
    assert memory.ingest(saved("chat.txt", chat), me="Ida").messages == 3
    assert memory.records("allergies") == []


def test_telegrams_html_export_is_refused_with_the_fix():
    page = saved("messages2.html", "<!DOCTYPE html>\n<html><body>Hi</body></html>")
    with pytest.raises(InputError, match="export the chat as JSON"):
        texts(page)


def test_telegrams_rich_text_is_counted_apart_from_media():
    rich = sent(2, 1, "", rich_message={"blocks": []})
    chat = {"id": 7, "type": "saved_messages", "messages": [sent(1, 1, "Hi"), rich]}
    assert "skipped 1 in rich text, not read" in report(chat)
