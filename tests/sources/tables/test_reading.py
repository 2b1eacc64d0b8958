import io
import json
from datetime import datetime, time

import pytest
from openpyxl import Workbook

from tests.sources.tables.files import columns, read
from uac_git import InputError
from uac_git.model.names import record_class_name

PLAIN = "date,shop,amount\n2024-01-13,Café Noir,1234.50\n2024-02-01,Bäcker,-3.20\n"
TYPED = {
    "date": ("date", ["2024-01-13", "2024-02-01"]),
    "shop": ("text", ["Café Noir", "Bäcker"]),
    "amount": ("decimal", ["1234.50", "-3.20"]),
}
GERMAN = (
    "Date;Shop;Amount\r\n13.01.2024;Café Noir;1.234,50\r\n01.02.2024;Bäcker;-3,20\r\n"
)


@pytest.mark.parametrize(
    "data",
    [
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("é ", "e\u0301\xa0"),
        f"{PLAIN}\x1a",
        PLAIN.replace(",", "\t").encode("utf-16"),
        PLAIN.replace(",", "|").replace("\n", "\r").encode(),
        GERMAN.encode("cp1252"),
        PLAIN.replace("amount\n", "amount\n,,EUR\n").replace("Noir", "Noir\0"),
        PLAIN.replace("2024-01-13", "45304").replace("2024-02-01", "45323"),
        f"sep=;\n{GERMAN}".encode(),
        f"Statement;;\nAccount;Giro;\n;;\n{GERMAN};;\nTotal;;1.231,30\n".encode(),
        f"My spending\n\n{PLAIN}\nExported on 2024-03-01\n".encode(),
        PLAIN.replace("\n2024-02", "\n\ndate,shop,amount\n2024-02").encode(),
        'date, shop, amount\n1/13/24, Café Noir, "1,234.50"\n2/1/24, Bäcker, (3.20)',
        'date,shop,amount\n"Jan 13, 2024",Café Noir,1 234.50\n1 Feb 2024,Bäcker,3.20-',
    ],
)
def test_every_way_of_saving_gives_the_same_table(data):
    assert columns(data) == TYPED


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        ("1;--;3", "int", [1, None, 3]),
        ("1.0;#DIV/0!;３", "int", [1, None, 3]),
        ("1;2.5", "decimal", ["1", "2.5"]),
        ("1.234;12,5", "decimal", ["1234", "12.5"]),
        ("1.234;1.234.567", "int", [1234, 1234567]),
        ("01234;12345", "text", ["01234", "12345"]),
        ("+4930123456;+4930654321", "text", ["+4930123456", "+4930654321"]),
        ("1;two", "text", ["1", "two"]),
        ("None;mild;n/a", "text", ["None", "mild", None]),
        ("Yes;no", "bool", [True, False]),
        ("7:05;6:30 pm;00:00:09", "time", ["07:05", "18:30", "00:00:09"]),
        ("2019;2019-05;2019-05-04", "date", ["2019", "2019-05", "2019-05-04"]),
        ("1.2.10;1.3.11", "text", ["1.2.10", "1.3.11"]),
        ("a|b;b", "list", [["a", "b"], ["b"]]),
        ("['a', 'b'];[]", "list", [["a", "b"], []]),
        ("Paris, France;Paris", "text", ["Paris, France", "Paris"]),
    ],
)
def test_a_column_is_typed_over_all_of_its_cells(cells, kind, values):
    rows = "".join(f"{n}\t{cell}\n" for n, cell in enumerate(cells.split(";")))
    assert columns(f"n\tx\n{rows}")["x"] == (kind, values)


def test_a_timestamp_is_a_date_and_a_time_in_the_owners_zone():
    found = columns("at,n\n2024-06-30T23:30:00Z,1\n", timezone="Europe/Berlin")
    assert (found["at"][1], found["at_time"][1]) == (["2024-07-01"], ["01:30"])


def test_columns_of_one_name_are_all_kept():
    found = columns("Distance,Distance,,id\n5,5000,x,7\n")
    assert list(found) == ["distance", "distance_2", "column_3", "id_"]


def test_a_thousand_is_never_guessed_in_silence():
    with pytest.raises(InputError, match="'1.234' in line 2 can be 1.234 or 1234"):
        read("a;n\nx;1.234\n")
    assert columns("km;n\n2,5;1.234\n")["n"] == ("int", [1234])
    assert "read as 1.234, not 1234" in read("a,n\nx,1.234\n")[0].remarks[0]


@pytest.mark.parametrize(
    "bad", ["2024-02-31,Oops,1.00", "2024-01-20,A,1,2,3", '2024-01-20,"Open,1', "???"]
)
def test_one_bad_row_is_skipped_and_counted(bad):
    text = PLAIN.replace("\n2024-02", f"\n{bad}\n2024-02")
    assert columns(text) == TYPED
    assert list(read(text)[0].skipped.values()) == [["line 3"]]


def test_sparse_rows_and_a_shop_called_total_are_rows():
    assert len(read("substance,reaction,notes\nnuts,hives,x\nlatex\n")[0].places) == 2
    assert len(read(f"{PLAIN}2024-03-01,Total,40\n")[0].places) == 3


def test_secrets_are_redacted_by_their_form_and_by_their_column():
    (table,) = read("site,password,card\nshop,hunter,4111 1111 1111 1111\n")
    assert [c.values[0] for c in table.columns[1:]] == [
        "[redacted password]",
        "[redacted card number]",
    ]
    assert table.redacted == {"password": 1, "card number": 1}


def test_json_rows_in_each_shape():
    rows = [{"n": 1, "tags": ["a"], "at": {"km": 1.234}}, {"n": 2, "tags": []}]
    lines = "\n".join(map(json.dumps, rows))
    for text in (json.dumps(rows), json.dumps({"runs": rows}), f"{lines}\n{{oops"):
        assert columns(text, "log.json") == {
            "n": ("int", [1, 2]),
            "tags": ("list", [["a"], []]),
            "at_km": ("decimal", ["1.234", None]),
        }
    nested = json.dumps({"state": {"runs": rows, "swims": rows}, "version": 1})
    assert [table.part for table in read(nested, "a.json")] == ["runs", "swims"]


def test_a_workbook_has_a_table_a_sheet():
    book = Workbook()
    book.active.title = "Runs"
    book.active.append(["My runs"])
    book.active.append(["Day", "Start", "Fee", "Zip"])
    book.active.append([datetime(2024, 2, 3), time(7, 30), 0.1 + 0.2, 1234])
    book.active["C3"].number_format = "#,##0.00 [$€-407]"
    book.active["D3"].number_format = "00000"
    book.create_sheet("Empty")
    for row in (["name"], ["Trail"]):
        (book["Shoes"] if "Shoes" in book else book.create_sheet("Shoes")).append(row)
    book.save(stream := io.BytesIO())
    runs, shoes = read(stream.getvalue(), "sport.xlsx")
    assert (runs.part, shoes.part) == ("Runs", "Shoes")
    values = [column.values[0] for column in runs.columns]
    assert values == ["2024-02-03", "07:30", "0.3", "EUR", "01234"]


@pytest.mark.parametrize(
    "text",
    [
        "Dear diary, today was fine.\nTomorrow, we shall see.\nWell, good night.\n",
        "Ana: hi,there\nBen: yes,hello\nAna: ok,bye\n",
        "12/03/2024, 10:00 - Ana: hi\n12/03/2024, 10:01 - Ben: hello\n",
        "# Notes\n\n| a | b |\n|---|---|\n| 1 | 2 |\n",
        "milk\neggs\nbread\n",
        '{"name": "app", "version": "1.0", "main": "a.js", "authors": [{"name": "A"}]}',
        '[{"role": "user", "content": "hi"}]',
        '{"a": 1}',
        "[1, 2, 3]",
        '[{"a": 1}, {"a": ',
        "[" * 100_000,
    ],
    ids=lambda text: repr(text[:20]),
)
def test_what_is_no_table_is_left_to_other_readers(text):
    assert read(text, "file.txt") == []


def test_a_table_is_known_by_its_content():
    assert columns(PLAIN, "export.txt") == TYPED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b\n", "no header row with rows under it"),
        ("2024-01-01,5\n2024-01-02,6\n", "no header row"),
        ("a,b\n" + "1,2\n" * 100_200, "over 100,000 rows"),
        ("c," * 300 + "c\n" + "1," * 300 + "1\n", "over 240 columns"),
        (b"a" * (51 << 20), "at most 50 MB"),
    ],
    ids=["no rows", "no header", "long", "wide", "large"],
)
def test_a_table_that_cannot_be_read_says_why(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_file_with_no_header_is_never_cut_at_its_decimal_commas():
    rows = "".join(f'1{n}.03.2025;"Bäcker";-{n},40;EUR\n' for n in range(4, 8))
    with pytest.raises(InputError, match="no header row"):
        read(rows)


@pytest.mark.parametrize("odd", ["pending", "2025-03-05 as of 2025-03-04"])
def test_an_odd_cell_among_dates_keeps_its_row_and_the_others_dates(odd):
    text = f"date,what,total\n2025-03-01,a,1\n{odd},b,2\n2025-03-09,c,3\n"
    [table] = read(text + "2025-03-10,d,4\n")
    assert (table.columns[0].type, len(table.places)) == ("date", 4)
    assert "line 3" in " ".join(table.remarks)


def test_debit_and_credit_marks_give_the_sign():
    text = "what,amount\ntea,40.00 DR\nwages,1500.00 CR\nbus,2.50 Dr\n"
    assert columns(text)["amount"] == ("decimal", ["-40.00", "1500.00", "-2.50"])


def test_a_last_column_needs_no_name():
    found = columns("day,sum,\n2025-03-01,4,\n2025-03-02,5,CR\n")
    assert found["column_3"] == ("text", [None, "CR"])


def test_text_that_is_named_xls_is_read_as_text():
    assert columns("a,b\nx,1\ny,2\n", "export.xls")["b"] == ("int", [1, 2])
    with pytest.raises(InputError, match="HTML or XML inside"):
        read("<html><table></table></html>", "export.xls")


@pytest.mark.parametrize(
    "collection, name",
    [
        ("diaries", "Diary"),
        ("status", "Status"),
        ("addresses", "Address"),
        ("blood_tests", "BloodTest"),
        ("movies", "Movie"),
        ("children", "Child"),
        ("headaches", "Headache"),
        ("series", "Series"),
        ("runs_2024", "Runs2024"),
    ],
)
def test_a_class_is_named_in_the_singular(collection, name):
    assert record_class_name(collection) == name
