import json
import re
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.loopback import KEY, serving
from tests.shell import git

MARKUP = '<img src=x onerror="document.title=1">{{ 7 * 7 }}'
CHAT = (
    "3/4/25, 10:00 - Ana: I'm allergic to latex.\n3/5/25, 10:01 - Bo: Noted, thanks.\n"
)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def shows(page, text):
    expect(page.locator("main")).to_contain_text(text)


def test_from_an_empty_memory_to_an_alert_and_back(memory, visit):
    page = visit(memory)
    assert "key=" not in page.url
    shows(page, "This memory is empty")
    expect(page.locator("footer")).to_contain_text("uac-git engine")
    page.get_by_label("Something about you").fill("I'm allergic to penicillin.")
    page.keyboard.press("Enter")
    shows(page, "No alerts from")

    page.get_by_label("What if").fill("I'm taking amoxicillin.")
    click(page, "Try")
    shows(page, "both belong to the penicillins")
    assert memory.status().messages == 1

    # From outside, and with no reload by hand.
    page.goto("/")
    memory.remember("I'm taking amoxicillin. I finished the course.")
    shows(page, "Did this end?")
    click(page, "Snooze")
    shows(page, "1 snoozed alert")
    click(page, "Undo")
    click(page, "Yes")
    shows(page, "Cleared")
    assert not memory.check().alerts


def test_correcting_records(alarmed, visit):
    page = visit(alarmed)
    page.goto("/records/medications")
    page.get_by_role("link", name="Edit amoxicillin").click()
    page.get_by_label("Dose").fill("500 mg")
    page.get_by_label("End").fill("someday")
    click(page, "Save")
    expect(page.get_by_label("End")).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_label("Dose")).to_have_value("500 mg")

    [record] = alarmed.records("medications")
    alarmed.update(record.id, {"dose": "250 mg", "start": "2025-06-08"})
    page.get_by_label("End").fill("20 June 2025")
    click(page, "Save")
    shows(page, "Meanwhile this became “250 mg”")
    click(page, "Save")
    shows(page, "Done.")
    assert alarmed.records("medications")[0].values == {
        "name": "amoxicillin",
        "dose": "500 mg",
        "start": "2025-06-08",
        "end": "2025-06-20",
    }

    page.goto("/records/allergies")
    click(page, "Confirm penicillin")
    expect(page.locator("tbody")).not_to_contain_text("Unconfirmed")
    click(page, "Delete penicillin")
    shows(page, "No record is here yet")
    page.goto("/history")
    click(page, "Undo Deleted 1 record")
    shows(page, "Done.")

    page.goto("/records/allergies/new")
    click(page, "Add")
    shows(page, "This is needed.")
    page.get_by_label("Substance").fill(MARKUP)
    click(page, "Add")
    page.get_by_role("link", name=MARKUP, exact=True).click()
    expect(page.locator("h1")).to_have_text(MARKUP)
    shows(page, "class Allergy(")
    page.get_by_role("link", name="Erase…").click()
    shows(page, "These whole messages would go")
    click(page, "Erase for good")
    shows(page, "Erased from this copy")
    assert "onerror" not in git(alarmed, "log", "-p")


def test_files_are_previewed_asked_about_and_stored(memory, visit):
    Path("WhatsApp Chat.txt").write_text(CHAT)
    rows = [f"Shop {n},{n},EUR,2025-0{n % 3 + 1}-15,paid" for n in range(1, 61)]
    Path("payments.csv").write_text(
        "\n".join(["payee,amount,currency,date,status", *rows])
    )
    page = visit(memory)
    page.goto("/add")
    page.locator("[type=file]").set_input_files(["WhatsApp Chat.txt", "payments.csv"])
    shows(page, "day first or month first")
    page.get_by_label("03/04 means").select_option("mdy")
    click(page, "Preview again")
    page.locator("select#me").select_option("Ana")
    click(page, "Preview again")
    shows(page, "2 new messages")
    assert not memory.status().messages
    click(page, "Store it")
    shows(page, "Done.")
    assert memory.records("allergies")[0].evidence[0].said.startswith("2025-03-04")

    page.goto("/records/payments")
    expect(page.locator(".chart .number")).to_have_text(["630", "590", "610"])
    page.get_by_role("link", name="Amount").click()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("tbody th").first).to_contain_text("Shop 51")
    page.get_by_label("Filter").fill("SHOP 60")
    click(page, "Filter")
    expect(page.locator("tbody tr")).to_have_count(1)

    page.goto("/add")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export").click()
    exported = zipfile.ZipFile(download.value.path()).read("records.json")
    assert len(json.loads(exported)["records"]) == 61


def test_a_statement_is_offered_to_the_money_rules(memory, visit):
    Path("bank.csv").write_text(
        "Day,Details,Town,Value\n2025-06-02,Oak,Ely,-5.00\n2025-06-03,Elm,Rye,7.00\n"
    )
    page = visit(memory)
    page.goto("/add")
    page.locator("[type=file]").set_input_files(["bank.csv"])
    page.get_by_role("link", name="Read it as payments").click()
    shows(page, "whether '-5.00' in line 2 is money out")
    page.get_by_label("Spending is written as").select_option("negative")
    page.get_by_text("Choose its columns").click()
    page.get_by_label("Payee").select_option("Town")
    click(page, "Preview again")
    shows(page, "payee=Town")
    click(page, "Store it")
    shows(page, "Done.")
    assert [r.values["payee"] for r in memory.records("payments")] == ["Ely"]


def test_every_view_fits_a_phone_in_the_dark(alarmed, visit, monkeypatch):
    alarmed.put(
        "events",
        {
            "title": "Choir",
            "date": "2025-01-02",
            "repeats": "weekly",
            "status": "booked",
        },
    )
    alarmed.put("plants", {"name": MARKUP + "x" * 200})
    with serving() as model:
        model.script = lambda call: {"action": "unknown", "text": "Not a word of it."}
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        page = visit(
            alarmed, viewport={"width": 360, "height": 700}, color_scheme="dark"
        )
        stored_on = git(alarmed, "log", "-1", "--format=%cs")
        views = {
            "/": re.compile("2025-06-12.?Choir"),
            "/records": MARKUP,
            "/records/plants": MARKUP,
            f"/records?at={stored_on}": "as it was stored on",
            "/records?at=1999-01-01": "made after",
            "/history": "Alert raised",
            "/history/HEAD": "+class Plant(",
            "/rules": "Ran: 1 alert",
            "/add": "Take it with you",
            "/nowhere": "no such page",
            "/search?q=shoes&ask=1": "Not a word of it.",
            "/search?q=dentist": "prescribed me",
        }
        for address, text in views.items():
            page.goto(address)
            shows(page, text)
            assert page.evaluate("document.documentElement.scrollWidth") == 360, address
    page.locator("main li a").first.click()
    shows(page, "Facts taken from it")

    page.goto("/rules")
    click(page, "Remove Drug allergy")
    shows(page, "Cleared")
    page.get_by_text("Or in Python").click()
    page.get_by_label("Name").fill("mine")
    page.get_by_label("Code").fill("import os")
    click(page, "Add this rule")
    expect(page.get_by_label("Code")).to_have_attribute("aria-invalid", "true")
    click(page, "Bring back Drug allergy")
    shows(page, "Ran: 1 alert")
