"""The page names its own fields, where the terminal names flags."""

import httpx2
import pytest

from benchmarks.served import page_of
from uac_git.server.page.wording import flags_in_words


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("pass --date-order dmy or mdy, or fix it", "use “03/04 means”, or fix it"),
        ("with --map date=COLUMN --map payee=COLUMN.", "with “Choose its columns”."),
        ("check --endpoint", "check `uac-git engine NAME --endpoint`"),
        ("run `uac-git ingest a --map b=c`", "run `uac-git ingest a --map b=c`"),
        ("pass --message", "pass --message"),
    ],
)
def test_flags_in_words(message, shown):
    assert flags_in_words(message) == shown


def test_a_refused_file_names_the_field_that_mends_it(memory):
    with page_of(memory.path) as address, httpx2.Client() as http:
        url = address.partition("/?")[0]
        http.get(address)
        file = {"files": ("notes.txt", "J'aime le café.".encode("latin-1"))}
        sent = http.post(f"{url}/add", files=file, headers={"Origin": url})
        page = http.get(f"{url}{sent.headers['location']}?encoding=utf-8").text
    assert "use another “Encoding”" in page and "--encoding" not in page
