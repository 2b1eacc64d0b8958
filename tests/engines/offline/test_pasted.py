"""Words that are not the speaker's own news give facts and no records."""

import pytest

from tests.engines.offline.stories import (
    SAID,
    TYPES,
    facts_of,
    message,
    records_after,
    state_after,
)
from uac_git.engines.interface import Batch
from uac_git.engines.language.pasted import is_pasted
from uac_git.engines.offline import OfflineEngine
from uac_git.model.settings import Settings

BODY = "I am allergic to latex. I take warfarin every day and nobody at the ward knew."


@pytest.mark.parametrize(
    "text",
    [
        "fix the grammar: Dear Sir, I am allergic to latex",
        "fix the grammar: I is allergic to latex",
        "make it punchier: I am allergic to latex",
        f"Can you look this over?\n\n{BODY}",
        f"What do you make of this?\n{BODY}",
        f"Proofread please. {BODY}",
        f"A customer sent us an email:\n{BODY}",
        f"thoughts?\n\n{BODY}",
        f"from a forum:\n{BODY}",
        f"{BODY}\n\nhow should I reply?",
        f"{BODY} Make this shorter.",
        f"Dear Dr. Amin,\n{BODY}",
        f"Hello,\n{BODY}\nKind regards,\nPat Doyle",
        f"Hello team,\r\n{BODY}\r\nThanks, Pat",
        f"From: pat@example.com\nTo: help@example.com\n\n{BODY}",
        f"---------- Forwarded message ---------\n{BODY}",
        f"> {BODY}\nwow",
        f"“{BODY}”",
        f"```\n{BODY}\n```",
        "Ana: I am allergic to latex.\nBen: I take warfarin.",
        "Nurse: Any allergies?\nPatient: Allergic to latex.\nNurse: Noted.",
        "name | note | age\nAna | allergic to latex | 40",
        "name\tnote\tage\nAna\tallergic to latex\t40",
        "id,name,note\n1,Ana,allergic to latex",
        '{"id": 1, "note": allergic to latex}',
        "Mara stepped off the train. She was allergic to latex. Her hands trembled.",
        'I take warfarin, and the night was long. "Go home," she whispered.',
        "Write a short story in my voice. I am allergic to latex.",
        "Let's role-play. I am allergic to latex.",
        "You're a pharmacist and I'll play a customer. I am allergic to latex.",
    ],
)
def test_pasted_text_gives_no_record(text):
    assert is_pasted(text)
    assert state_after(text) == {}


@pytest.mark.parametrize(
    "text",
    [
        "Remember this: I'm allergic to latex",
        "Please save this:\nI'm allergic to latex.\nI take warfarin.",
        "Quick update: I'm allergic to latex.",
        f"Some things about me.\n\n{BODY}\n\nWe moved house in May and I love it here.",
        f"What should I ask the surgeon?\n\n{BODY}",
        f"{BODY}\n\nIs this a problem for my operation?",
        f"Hi,\n{BODY}\nThanks",
        "My medicines:\n- warfarin 5 mg\n- metformin\nI'm allergic to:\n- latex",
        "Allergies: latex\nMeds: I take warfarin\nWork: I teach",
        "Got the results: I'm allergic to latex.",
        "I got a letter from the clinic today.\nI'm allergic to latex.",
        'The nurse said "hold still". It turns out I am allergic to latex.',
        "You are a dietitian. I'm allergic to latex and kiwi.",
        "I'm allergic to latex, so write a note for my dentist.",
    ],
)
def test_the_owners_own_words_are_typed(text):
    assert not is_pasted(text)
    assert "latex" in [record.get("substance") for record in records_after(text)]


@pytest.mark.parametrize(
    "said, is_typed", [(SAID, False), ("2025-01-16", True)], ids=["then", "next day"]
)
def test_a_role_play_lasts_for_its_sitting(said, is_typed):
    opening = message("Pretend you are a ship's doctor.", number=1)
    lines = message("I take warfarin."), opening, message(BODY, said, 2)
    facts = [*facts_of(lines[0]), *facts_of(lines[2])]
    batch = Batch(facts, {one.id: one for one in lines}, TYPES, [], Settings())
    reply, _ = OfflineEngine().structure(batch, lambda reply: ())
    assert "m0f0" not in reply.skipped
    assert ("m2f0" not in reply.skipped) == is_typed


@pytest.mark.parametrize(
    "text",
    [
        "You are allergic to aspirin.",
        "ur allergic to aspirin",
        "I heard about your severe aspirin allergy.",
        "You take warfarin, metformin and lisinopril.",
        "You have a dentist appointment on March 3 at 2pm.",
        "Your passport expires in May 2026.",
        "You are allergic to aspirin, right?",
        "Y'all are allergic to aspirin.",
        "You are allergic to aspirin and latex, and take warfarin.",
        "Your flight to Tokyo is on 3 May 2025.",
        "I booked your flight to Tokyo on 3 May 2025.",
    ],
)
def test_what_is_said_to_someone_is_not_about_the_speaker(text):
    assert state_after(text) == {}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Een brief van een klant:\n\n{BODY}", True),
        (f"{BODY}\n\ntidy these up", True),
        ("add a case where the rent is due on 22 June", True),
        (f"{BODY}\n\nIs this safe?", False),
        ("Rent is due on 22 June. Make a budget table.", False),
    ],
)
def test_a_line_set_apart_and_an_order_to_write(text, expected):
    assert is_pasted(text) == expected
