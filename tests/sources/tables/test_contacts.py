import pytest

from tests.shell import fingerprint
from tests.sources.inputs import gathered, saved, zipped
from tests.sources.tables.files import ingest
from uac_git import InputError


def card(lines, version="3.0"):
    """Its lines are separated by ` | `."""
    body = ["BEGIN:VCARD", f"VERSION:{version}", *lines.split(" | "), "END:VCARD"]
    return "\r\n".join(body) + "\r\n"


def table_of(content):
    (table,) = gathered(content).tables
    return table


def rows(content):
    table = table_of(content)
    return [
        {c.name: c.values[index] for c in table.columns if c.values[index]}
        for index in range(len(table.places))
    ]


def people(memory):
    return [record.values for record in memory.records("people")]


ANDROID = card(
    "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:M=C3=BC= | ller;J=C3= | =BCrgen;;Dr.;"
    " | TEL;CELL;PREF:0171 555 0100 | TEL;HOME:007"
    " | ADR;charset=windows-1252;quoted-printable:;;Hof 1, links=0D=0AHaus B;K=F6ln"
    " | PHOTO;ENCODING=BASE64;JPEG:/9j/4AA |  QSkZ | ",
    "2.1",
)
APPLE = card(
    r"N:Roy;Zoé;;; | FN:Zoé Roy | ORG:Roy\, Fils;Sales | TITLE:Buyer, wine"
    " | item1.EMAIL;type=INTERNET;type=pref:zoe@exam |  ple.org"
    " | item2.TEL:+33\xa01 99 00 12 34 | item2.X-ABLabel:_$!<Other>!$_"
    " | BDAY;X-APPLE-OMIT-YEAR=1604:1604-04-12 | PHOTO;ENCODING=b:not base64!"
)
FOURTH = card(
    'FN:Ito Ken | NICKNAME:Kenny | TEL;VALUE=uri;TYPE="voice,home":tel:+81-3-5550-0100'
    " | BDAY:19850203",
    "4.0",
)


@pytest.mark.parametrize("end", ["\r\n", "\n", "\r\r\n", "\r"])
def test_every_version_is_read_whatever_ends_its_lines(end):
    assert rows((ANDROID + APPLE + FOURTH).replace("\r\n", end)) == [
        {
            "name": "Dr. Jürgen Müller",
            "phones": ["0171 555 0100", "007"],
            "addresses": ["Hof 1, links, Haus B, Köln"],
        },
        {
            "name": "Zoé Roy",
            "birthday": "04-12",
            "phones": ["+33 1 99 00 12 34"],
            "emails": ["zoe@example.org"],
            "organisation": "Roy, Fils, Sales",
            "title": "Buyer, wine",
        },
        {
            "name": "Ito Ken",
            "nickname": "Kenny",
            "birthday": "02-03",
            "born": "1985-02-03",
            "phones": ["+81-3-5550-0100"],
        },
    ]


@pytest.mark.parametrize(
    ("line", "birthday", "born"),
    [
        ("BDAY:--0412", "04-12", None),
        ("BDAY:--02-29", "02-29", None),
        ("BDAY:1604-04-12", "04-12", None),
        ("BDAY:0000-04-12", "04-12", None),
        ("BDAY:1900-04-12", "04-12", None),
        ("BDAY;X-APPLE-OMIT-YEAR=2000:2000-04-12", "04-12", None),
        ("BDAY:1985-04-12T23:00:00Z", "04-12", "1985-04-12"),
        ("BDAY:1985", None, "1985"),
    ],
)
def test_a_year_of_birth_is_kept_only_if_it_is_real(line, birthday, born):
    (row,) = rows(card(f"FN:Ana | {line}"))
    assert (row.get("birthday"), row.get("born")) == (birthday, born)


def test_spaces_after_a_soft_line_break_do_not_cut_a_name():
    assert rows(ANDROID.replace("\r\n", " \r\n"))[0]["name"] == "Dr. Jürgen Müller"


def test_a_bad_card_is_named_and_costs_no_other():
    text = (
        card("FN:Ana")
        + card("TEL:555")
        + card("FN:Cut").removesuffix("END:VCARD\r\n")
        + card("FN:Bo | TEL 555 | BDAY:1985-02-30 | TITLE;QUOTED-PRINTABLE:=FF")
        + card("FN:Choir | KIND:group")
        + card("FN:Ana")
        + card("ORG:Drains Ltd")
    )
    table = table_of(text)
    assert rows(text) == [
        {"name": "Ana"},
        {"name": "Bo"},
        {"name": "Drains Ltd", "organisation": "Drains Ltd"},
    ]
    assert table.skipped == {
        "with no name": ["line 5"],
        "with no BEGIN:VCARD or no END:VCARD": ["line 9"],
        "for a group of contacts": ["line 19"],
        "the same as an earlier card": ["line 24"],
    }
    assert table.remarks == [
        "Left out 2 lines that can't be read (line 15, line 17)",
        "Left out 1 birthday that can't be read (line 16)",
    ]


def test_a_file_with_no_usable_card_says_why():
    with pytest.raises(InputError, match="line 1: with no name"):
        gathered(card("TEL:555"))


def test_cards_may_be_nested_or_run_together():
    boss = card(f"FN:Ana | AGENT: | {card('FN:Aide | TEL:2').strip()} | TEL:1", "2.1")
    assert rows(boss.strip() + "\ufeff" + card("FN:Bo").lower()) == [
        {"name": "Ana", "phones": ["1"]},
        {"name": "bo"},
    ]


def test_a_note_is_kept_without_its_secrets():
    text = card(r"FN:Ana | NOTE:Met in Oslo\, 2019\nWifi password\: Tr0ub4dor")
    note = "Met in Oslo, 2019\nWifi password: [redacted password]"
    assert rows(text) == [{"name": "Ana", "note": note}]
    assert table_of(text).redacted == {"password": 1}


def test_a_note_says_nothing_of_the_owner(memory):
    memory.remember("I take amoxicillin.")
    ingest(memory, "contacts.vcf", card("FN:Ana | NOTE:Allergic to penicillin"))
    assert people(memory) == [{"name": "Ana", "note": "Allergic to penicillin"}]
    assert (memory.records("allergies"), memory.questions()) == ([], [])


def test_text_above_the_first_card_is_named():
    table = table_of(saved("contacts.vcf", "Me: my contacts\n" + card("FN:Ana")))
    assert table.places == ["line 2"]
    assert table.skipped == {"with no BEGIN:VCARD or no END:VCARD": ["line 1"]}


def test_a_card_that_was_sent_in_a_chat_is_not_the_owners_contact():
    chat = {"chat.txt": "14/03/2025, 09:00 - Alice: Hi", "Plumber.vcf": FOURTH}
    found = gathered(saved("WhatsApp Chat with Bo.zip", zipped(chat)))
    assert (len(found.arrivals), found.tables) == (1, [])


def test_cards_become_people_once(memory):
    ingest(memory, "export.txt", APPLE + FOURTH)
    code = "sorted((p.name, p.birthday, p.phones[0]) for p in people)"
    assert memory.query(code).value == [
        ("Ito Ken", "02-03", "+81-3-5550-0100"),
        ("Zoé Roy", "04-12", "+33 1 99 00 12 34"),
    ]
    before = fingerprint(memory)
    ingest(memory, "again.vcf", FOURTH + APPLE)
    assert fingerprint(memory) == before
    ingest(memory, "bare.vcf", card("FN:Ana"))
    assert len(people(memory)) == 3
    assert memory.verify() == []


def test_a_changed_card_updates_the_person(memory):
    for phone in "3", "1", "4", "2":
        ingest(memory, "contacts.vcf", card(f"FN:Ana | TEL:{phone}"))
        assert people(memory) == [{"name": "Ana", "phones": [phone]}]


def test_namesakes_stay_two_even_in_two_files(memory):
    cards = {f"{n}.vcf": card(f"FN:Sam Lee | TEL:{n}") for n in (1, 2)}
    for _ in range(2):
        memory.ingest(saved("cards.zip", zipped(cards)))
        assert sorted(person["phones"] for person in people(memory)) == [["1"], ["2"]]


def test_a_person_known_from_chat_is_left_as_she_is(memory):
    memory.remember("My sister Mia lives in Ghent.")
    ingest(memory, "contacts.vcf", card("FN:Mia | TEL:1"))
    assert {"name": "Mia", "relation": "sister"} in people(memory)
    assert {"name": "Mia", "phones": ["1"]} in people(memory)
