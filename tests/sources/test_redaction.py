"""Secrets never reach git. The fake ones are put together here, to spare scanners."""

import pytest

from tests.shell import git, said
from tests.sources.inputs import messages, texts
from uac_git.sources.redaction import redact

NOISE = "aB3dE5" * 7
CARD = " ".join(["4111", *["1111"] * 3])
FRAME = "-----{} RSA PRIVATE " + "KEY-----"
PRIVATE_KEY = "\n".join([FRAME.format("BEGIN"), "", NOISE, FRAME.format("END")])
PASSWORD = "hunter" + "2"


@pytest.mark.parametrize(
    ("sentence", "secret", "kind"),
    [
        ("Use {} here.", "sk-" + "ant-" + NOISE, "API key"),
        ("export KEY={}", "gh" + "p_" + NOISE, "API key"),
        ("({})", "AK" + "IA" + "AB12" * 4, "API key"),
        ('"api_key": "{}"', NOISE, "API key"),
        ("Authorization: Bearer {}", NOISE, "API key"),
        ("Here:\n{}\nThanks", PRIVATE_KEY, "private key"),
        ("{}", PRIVATE_KEY.rpartition("\n")[0], "private key"),
        ("My password is {}.", PASSWORD, "password"),
        ("My password is {}.", "swordfish", "password"),
        ("My\xa0password\xa0is\u202f{}.", PASSWORD, "password"),
        ("The password for my bank is {}, ok?", PASSWORD, "password"),
        ('My passphrase is "{}".', "four plain words here", "password"),
        ("DB_PASSWORD={}", "swordfish", "password"),
        ("Wifi password: {}", "swordfish", "password"),
        ("My PIN is {}", "4821", "password"),
        ("postgres://ana:{}@db.example/x", PASSWORD, "password"),
        ("Card {}, exp 04/27.", CARD, "card number"),
        ("Card {}.", CARD.replace(" ", ""), "card number"),
        ("Card {}.", CARD.replace(" ", "\xa0"), "card number"),
        ("Amex {}", "-".join(["3782", "822463", "10005"]), "card number"),
    ],
    ids=lambda value: value[:12],
)
def test_a_secret_is_replaced_once(sentence, secret, kind):
    clean = sentence.format(f"[redacted {kind}]")
    assert redact(sentence.format(secret)) == (clean, {kind: 1})
    assert redact(clean) == (clean, {})


@pytest.mark.parametrize(
    "text",
    [
        "My password is weak, and I forgot my password again.",
        "The password is expired.",
        "I gave my password to Anouk.",
        "My passport is X1234567.",
        "password = os.environ['DB']",
        "Try sk-learn-compatible-estimators-for-trees.",
        "Order " + CARD[:-1] + "2",
        "IBAN DE89 " + CARD + " 00",
        "At 1748865600000 I called +44 7700 900123.",
    ],
)
def test_ordinary_words_stay(text):
    assert redact(text) == (text, {})


def test_a_secret_leaves_no_trace_in_an_id():
    one, other = (messages([said(f"My password is {PASSWORD}{n}")]) for n in (1, 2))
    assert one == other


def test_a_key_that_spans_paragraphs_of_a_note():
    assert texts(f"This is my key for the server.\n\n{PRIVATE_KEY}")[1:] == [
        "[redacted private key]"
    ]


def test_ingest_and_remember_count_what_they_redact(memory):
    chat = [
        said(f"My card is {CARD}."),
        said(f"Your card is {CARD}.", role="assistant"),
    ]
    assert "Redacted 2 card numbers." in memory.ingest(chat).notes
    assert "Redacted 1 password." in memory.remember(f"My password: {PASSWORD}").notes
    history = git(memory, "log", "-p")
    assert CARD not in history and PASSWORD not in history
