"""Every sample gives what expected.json says, however it was saved again."""

import json

import pytest

from tests.sources.inputs import SAMPLES, gathered, saved
from uac_git import InputError
from uac_git.sources import limits

EXPECTED = json.loads((SAMPLES / "expected.json").read_text("utf-8"))["files"]
SIDECARS = [
    n for n, e in EXPECTED.items() if e["format"].endswith(("manifest", "hook"))
]
READABLE = [name for name in EXPECTED if name not in SIDECARS]

RESAVINGS = {
    "crlf": lambda text: text.replace("\r\n", "\n").replace("\n", "\r\n").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "no final newline": lambda text: text.rstrip("\r\n").encode(),
    "blank lines around": lambda text: f"\n{text}\n\n".encode(),
}
JSON_RESAVINGS = {
    "pretty": {"indent": 4, "ensure_ascii": False},
    "compact": {"separators": (",", ":")},
    "sorted keys": {"sort_keys": True},
}


def read(name, path=None):
    entry = EXPECTED[name]
    options = {"me": entry.get("me"), "date_order": entry.get("date_order")}
    return gathered(path or SAMPLES / name, **options)


@pytest.mark.parametrize("name", READABLE)
def test_a_sample(name):
    entry = EXPECTED[name]
    found = [arrival.message for arrival in read(name).arrivals]
    own = [message for message in found if message.role == "user"]
    recalled = [message for message in found if message.source == "mem0"]

    def dated(messages):
        return [{"text": m.text, "date": m.said and m.said[:10]} for m in messages]

    assert entry["format"] in {message.source for message in found}
    assert dated(own) == entry["user_messages"]
    assert dated(recalled) == entry.get("facts", [])
    assert len({message.conversation for message in own}) == entry["sessions"]
    for words in entry["must_not_attribute"]:
        assert not any(words in message.text for message in own + recalled)


@pytest.mark.parametrize("name", SIDECARS)
def test_a_sidecar_says_what_it_is(name):
    is_hook = EXPECTED[name]["format"] == "claude_code_hook"
    what = "Claude Code hook payload" if is_hook else "manifest of a ChatGPT export"
    with pytest.raises(InputError, match=what):
        read(name)


@pytest.mark.parametrize("how", RESAVINGS)
@pytest.mark.parametrize("name", [n for n in READABLE if not n.endswith(".zip")])
def test_saving_again_changes_nothing(name, how):
    data = RESAVINGS[how]((SAMPLES / name).read_bytes().decode())
    assert read(name, saved(name, data)).arrivals == read(name).arrivals


@pytest.mark.parametrize("how", JSON_RESAVINGS)
@pytest.mark.parametrize("name", [n for n in READABLE if n.endswith(".json")])
def test_laying_json_out_again_changes_nothing(name, how):
    text = json.dumps(json.loads((SAMPLES / name).read_bytes()), **JSON_RESAVINGS[how])
    assert read(name, saved(name, text)).arrivals == read(name).arrivals


@pytest.mark.parametrize("name", READABLE)
def test_streaming_gives_the_same(name, monkeypatch):
    whole = read(name).arrivals
    monkeypatch.setattr(limits, "STREAM_FROM_BYTES", 10)
    monkeypatch.setattr("uac_git.sources.json_values._CHUNK", 37)
    assert read(name).arrivals == whole
