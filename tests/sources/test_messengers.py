"""Telegram exports, and WhatsApp's marks and words for the time of day."""

import pytest

from tests.sources.inputs import heard, messages, report, texts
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
