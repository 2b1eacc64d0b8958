import random
import shlex
from decimal import Decimal

import pytest

from tests.shell import fingerprint, uac
from tests.sources.tables.files import ingest, read
from uac_git import InputError
from uac_git.drafting.layouts import Layout
from uac_git.model.pack import standard_pack
from uac_git.model.settings import Settings
from uac_git.pipeline.fitting import OTHERS, PAYMENTS, fit
from uac_git.sources.tables.files import read_tables

CARD = """\
Trans. Date,Posted,Description,Category,Amount
06/02/2025,06/03/2025,SQ *FIG TREE,Restaurants,-130.00
06/04/2025,06/05/2025,AMZN Mktp US*2K4,Shopping,-210.50
05/28/2025,05/29/2025,Payment Thank You,,700.00
06/07/2025,06/08/2025,AMZN Mktp US refund,Shopping,15.00
"""
UNCLEAR = "Day,Details,Value\n2025-06-02,Oak,-5.00\n2025-06-03,Elm,7.00\n"


def fitted(text, **given):
    [table] = read_tables(text, "bank.csv", Settings(date_order="dmy"), False)
    layout = Layout(PAYMENTS, "", {}, set(), [])
    return fit(table, standard_pack().types[PAYMENTS], layout, given, True).tables


def cells(table, *names):
    columns = {column.name: column.values for column in table.columns}
    return list(zip(*(columns.get(name, ()) for name in names), strict=True))


def spent(memory, collection=PAYMENTS):
    rows = [record.values for record in memory.records(collection)]
    return sorted((row["payee"], Decimal(row["amount"])) for row in rows)


@pytest.mark.parametrize(
    "text",
    [
        "Date,Merchant,Amount\n14/03/2025,Oak,-6.40\n15/03/2025,Salary,900\n",
        "Date,Description,Amount\n14/03/2025,Oak,6.40\n15/03/2025,Refund,-900\n",
        "Date,Details,Paid out,Paid in\n14/03/2025,Oak,6.40,\n15/03/2025,Bo,,900\n",
        "Date,Details,Debit,Credit\n14/03/2025,Oak,-6.40,0\n15/03/2025,Bo,0,900\n",
        "Date,Narration,Amount\n14/03/2025,Oak,6.40 Dr\n15/03/2025,Bo,900.00 Cr\n",
        "Date,Narration,Amount\n14/03/2025,Oak,6.40\n15/03/2025,Bo,900.00CR\n",
        "Date,Merchant,Amount,\n14/03/2025,Oak,6.40,\n15/03/2025,Bo,900.00,CR\n",
        "Buchungstag;Empfänger;Betrag (€)\n14.03.25;Oak;-6,40\n15.03.25;Gehalt;900\n",
        "Date;Libellé;Débit;Crédit\n14/03/2025;Oak;6,40;\n15/03/2025;Bo;;900,00\n",
        "Fecha;Concepto;Importe\n14/03/2025;Oak;-6,40\n15/03/2025;Nómina;900,00\n",
        "Data;Descrizione;Uscite;Entrate\n14/03/2025;Oak;6,40;\n15/03/2025;Ugo;;900\n",
        "Datum;Naam;Af Bij;Bedrag\n20250314;Oak;Af;6,40\n20250315;Bob;Bij;900,00\n",
        "14.03.2025;Oak;-6,40;93,60\n15.03.2025;Gehalt;900,00;993,60\n",
        "20250314\t-6,40\tOak\n20250315\t900,00\tSalaris, mei\n",
        "Naam;Datum;Omschrijving;Bedrag\nLo;14/03/25;Oak;-6,40\n"
        "Lo;15/03/25;Salaris;900\nLo;16/03/25;Niets;0\n",
    ],
)
def test_money_out_is_spending_in_each_usual_layout(text):
    tables = fitted(text)
    assert cells(tables[PAYMENTS], "date", "payee", "amount") in (
        [("2025-03-14", "Oak", amount)] for amount in ("6.40", "6.4")
    )
    assert [Decimal(a) for a, in cells(tables[OTHERS], "amount")] == [900]


def test_what_is_not_spending_says_what_it_is():
    tables = fitted(
        "Date,Description,Amount,State\n"
        "2025-03-01,Opening balance,50.00,\n"
        "2025-03-02,Card payment to Oak,-6.40,COMPLETED\n"
        "2025-03-03,CREDIT CARD PAYMENT,-300.00,COMPLETED\n"
        "2025-03-04,Elm,-9.00,DECLINED\n"
        "2025-03-05,Refund from Oak,6.40,COMPLETED\n"
        "2025-03-06,Fir,n.k.,COMPLETED\n"
    )
    assert cells(tables[PAYMENTS], "payee") == [("Card payment to Oak",)]
    kinds = [kind for kind, in cells(tables[OTHERS], "kind")]
    assert kinds == ["card payment", "not completed", "refund"]
    assert tables[PAYMENTS].skipped == {
        "stating a balance": ["line 2"],
        "with no amount that can be read": ["line 7"],
    }


def test_the_way_that_all_rows_were_paid_does_not_make_them_card_payments():
    rows = [f"2025-03-0{n},Shop {n},Credit card payment,-{n}\n" for n in range(1, 5)]
    tables = fitted("Date,Merchant,Method,Amount\n" + "".join(rows))
    assert len(tables[PAYMENTS].places) == 4


def test_a_row_of_words_alone_continues_the_one_above():
    text = "Date,Details,Out,In\n14/02/2025,CARD,2.40,\n,OAK BAR\n15/02/2025,Elm,3,\n"
    assert cells(fitted(text)[PAYMENTS], "payee") == [("CARD OAK BAR",), ("Elm",)]
    assert "no date and no number: line 3" in read(text)[0].remarks[-1]


@pytest.mark.parametrize("seed", range(20))
def test_each_row_is_kept_once_and_the_sums_agree(seed):
    pick = random.Random(seed)
    amounts = [Decimal(pick.randint(-9000, 3000) or 1) / 100 for _ in range(12)]
    header, cell = pick.choice(
        [
            ("Debit;Credit", lambda a: f"{-a:.2f};" if a < 0 else f";{a:.2f}"),
            ("Amount", lambda a: f"{abs(a):.2f} {'DR' if a < 0 else 'CR'}"),
            ("Betrag;S/H", lambda a: f"{abs(a):.2f};{'S' if a < 0 else 'H'}"),
        ]
    )
    rows = [f"2025-03-{n + 1:02};Shop;{cell(a)}" for n, a in enumerate(amounts)]
    tables = fitted("\n".join([f"Date;Payee;{header}", *rows]))
    out, others = ([Decimal(a) for a, in cells(t, "amount")] for t in tables.values())
    assert out == [-a for a in amounts if a < 0]
    assert others == [a for a in amounts if a > 0]


def test_a_statement_reaches_the_money_rules_by_the_command_that_it_is_told(memory):
    for scope, amount in (("dining", 100), ("Amazon", 200), ("groceries", 10)):
        limit = {"scope": scope, "amount": amount, "currency": "USD", "period": "month"}
        memory.put("limits", limit)
    plain = ingest(memory, "my card.csv", CARD)
    assert len(memory.records("my_card")) == 4 and not plain.raised
    _, command = plain.notes[-1].split("run: uac-git ")
    told = uac("-C", memory.path, *shlex.split(command)).stdout
    assert "date=Trans. Date, payee=Description, amount=Amount" in told
    assert "Negative amounts are spending" in told and "offline engine" not in told
    assert spent(memory) == [("AMZN Mktp US*2K4", 210.5), ("SQ *FIG TREE", 130)]
    assert len(memory.records(OTHERS)) == 2
    alerts = " ".join(alert.message for alert in memory.check().alerts)
    assert "dining" in alerts and "Amazon" in alerts and "groceries" not in alerts

    later = CARD + "06/09/2025,06/10/2025,ELM  CAFE,Restaurants,-4.00\n"
    notes = ingest(memory, "july.csv", later, collection=PAYMENTS).notes
    assert "1 row new, 2 already stored" in notes[0]
    assert len(memory.records(OTHERS)) == 2 and memory.verify() == []


def test_an_unclear_sign_is_asked_about_and_the_answer_is_remembered(memory):
    before = fingerprint(memory)
    with pytest.raises(InputError, match="'-5.00' in line 2 is money out or money in"):
        ingest(memory, "a.csv", UNCLEAR, collection=PAYMENTS)
    assert fingerprint(memory) == before
    ingest(memory, "a.csv", UNCLEAR, collection=PAYMENTS, map={"spending": "positive"})
    ingest(memory, "b.csv", UNCLEAR + "2025-06-04,Fir,2\n", collection=PAYMENTS)
    assert spent(memory) == [("Elm", 7), ("Fir", 2)]


def test_another_mapping_replaces_the_rows_that_it_reads_differently(memory):
    for sign in ("positive", "negative"):
        result = ingest(
            memory, "a.csv", UNCLEAR, collection=PAYMENTS, map={"spending": sign}
        )
    assert "Replaced 2 rows" in result.notes[0]
    assert (spent(memory), spent(memory, OTHERS)) == ([("Oak", 5)], [("Elm", 7)])
    memory.undo()
    assert spent(memory) == [("Elm", 7)]
    assert ingest(memory, "a.csv", UNCLEAR, collection=PAYMENTS).commits == []


@pytest.mark.parametrize("seed", range(3))
def test_after_any_mappings_only_the_last_one_counts(memory, seed):
    def stored(*mappings):
        for mapping in mappings:
            ingest(memory, "a.csv", CARD, collection=PAYMENTS, map=mapping)
        return spent(memory), spent(memory, OTHERS)

    right = stored({})
    chance, wrong = random.Random(seed), [{}, {"payee": "Category"}, {"date": "Posted"}]
    for columns in chance.sample(wrong, 3):
        stored({**columns, "spending": chance.choice(["positive", "negative"])})
    last = {"spending": "negative", "payee": "Description", "date": "Trans. Date"}
    assert stored(last) == right


def test_a_mapping_that_a_later_download_corrected_mends_an_earlier_one(memory):
    ingest(memory, "a.csv", UNCLEAR, collection=PAYMENTS, map={"spending": "positive"})
    later = "Day,Details,Value\n2025-07-02,Fir,-2.00\n2025-07-03,Yew,1.00\n"
    ingest(memory, "b.csv", later, collection=PAYMENTS, map={"spending": "negative"})
    ingest(memory, "a.csv", UNCLEAR, collection=PAYMENTS)
    assert spent(memory) == [("Fir", 2), ("Oak", 5)]


def test_a_plain_list_of_payments_is_stored_as_it_stands(memory):
    text = "date,payee,amount,tag\n2025-06-02,Oak,5,a\n2025-06-03,Elm,7,b\n"
    text += "2025-06-04,Oak,-2,c\n"
    ingest(memory, "mine.csv", text, collection=PAYMENTS)
    assert spent(memory) == [("Elm", 7), ("Oak", -2), ("Oak", 5)]
    assert {r.values["tag"] for r in memory.records(PAYMENTS)} == set("abc")


def test_the_name_is_not_given_away_and_one_that_was_comes_back(memory):
    odd = "invoice,terms\nA1,net 30\nA2,net 60\n"
    with pytest.raises(InputError, match="--map date=COLUMN"):
        ingest(memory, "odd.csv", odd, collection=PAYMENTS)
    ingest(memory, "payments.csv", odd)
    memory.put("limits", {"scope": "Amazon", "amount": 200, "period": "month"})
    assert not memory.check().complete
    result = ingest(memory, "card.csv", CARD, collection=PAYMENTS)
    assert "is now payments_table" in result.notes[0]
    assert [alert.rule for alert in result.raised] == ["spending_limit"]
    assert len(memory.records("payments_table")) == 2
    assert memory.check().complete and memory.verify() == []


def test_map_fits_any_standard_collection(memory):
    text = "Mittel;Wer;Notiz\nlatex;Bo;rash\npenicillin;me;hives\n"
    given = {"substance": "Mittel", "who": "wer"}
    result = ingest(memory, "a.csv", text, collection="allergies", map=given)
    assert "allergies: Read with substance=Mittel, who=Wer." in result.notes
    ingest(memory, "b.csv", text + "nuts;me;\n", collection="allergies")
    found = {(r.who, r.values["substance"]) for r in memory.records("allergies")}
    assert found == {("Bo", "latex"), ("me", "penicillin"), ("me", "nuts")}


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"map": {"payee": "Shop"}}, "no column 'Shop' to --map; its columns are Day,"),
        ({"map": {"shop": "Details"}}, "no field 'shop' to --map; use one of"),
        ({"map": {"spending": "up"}}, "negative or positive"),
        ({"map": {"date": "Details", "payee": "Day"}}, "Details holds no dates"),
        ({"map": "payee=Details"}, "map takes fields and columns"),
        ({"map": {"payee": "Details"}, "collection": None}, "pass --collection"),
    ],
)
def test_a_wrong_mapping_names_its_cause(memory, options, cause):
    with pytest.raises(InputError, match=cause):
        ingest(memory, "a.csv", UNCLEAR, **{"collection": PAYMENTS} | options)


def test_ofx_is_refused_with_the_way_out(memory):
    with pytest.raises(InputError, match="download the statement as CSV"):
        ingest(memory, "a.qfx", "OFXHEADER:100\nDATA:OFXSGML\n\n<OFX></OFX>")
