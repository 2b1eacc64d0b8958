"""The real server, in a process of its own."""

import io
import json
import shutil
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import anyio
import httpx2
import mcp
from mcp.client.streamable_http import streamable_http_client

from benchmarks.loopback import KEY, serving
from benchmarks.served import route, served
from tests.shell import said, uac
from uac_git import Memory
from uac_git.server import door, work

ALLERGY = {"text": "I'm allergic to penicillin."}


def until(condition):
    for _ in range(1_200):
        if condition():
            return
        time.sleep(0.1)
    raise AssertionError("it never happened")


def test_a_users_whole_life(api, root):
    http, user = api.http, "../Ana/é@example.org"
    assert http.get(route(user, "/alerts")).status_code == 404
    assert http.put(route(user), json={"timezone": "Europe/Paris"}).status_code == 201
    assert http.put(route(user)).json() == {"user": user, "created": False}
    http.post(route(user, "/remember"), json=ALLERGY)
    chat = {"messages": [{"role": "user", "content": "I started amoxicillin today."}]}
    [alert] = http.post(route(user, "/messages"), json=chat).json()["raised"]
    assert http.get(route(user, "/alerts")).json()["alerts"] == [alert]
    counted = http.post(route(user, "/query"), json={"code": "len(allergies)"})
    assert counted.json()["value"] == 1
    assert "penicillin" in http.get(route(user, "/context?q=allergy")).json()["context"]
    assert http.get(route(user, "/search?q=penicillin")).json()["hits"]
    [drug] = http.get(route(user, "/records?collection=medications")).json()["records"]
    address = route(user, f"/records/{drug['id']}")
    assert http.patch(address, json={"values": {"name": "metformin"}}).json()["cleared"]
    assert http.delete(address).json()["records"][0]["change"] == "removed"
    row = {"collection": "allergies", "values": {"substance": "pencillin"}}
    http.post(route(user, "/records"), json=row)
    [question] = http.get(route(user, "/alerts")).json()["questions"]
    assert http.post(
        route(user, f"/questions/{question['id']}"), json={"yes": False}
    ).is_success
    exported = zipfile.ZipFile(io.BytesIO(http.get(route(user, "/export")).content))
    assert b"penicillin" in exported.read("records.json")

    uac("token", root, "--user", user)
    assert http.delete(route(user)).status_code == 200
    assert {p.name for p in root.iterdir()} == {"alice", "bob", ".uac-git-tokens"}
    assert "Ana" not in uac("token", root, "--list").stdout
    log = api.log.read_text()
    assert "/v1/users/{user}/search" in log
    assert not any(word in log for word in ("penicillin", "Ana", "allergy"))


def test_tokens(api, root):
    made = json.loads(uac("token", root, "--user", "alice", "--json").stdout)
    stored = "".join(f.read_text() for f in (root / ".uac-git-tokens").iterdir())
    assert made["token"][-64:] not in stored
    own = {"Authorization": f"Bearer {made['token']}"}
    document = httpx2.get(f"{api.url}/openapi.json").json()
    calls = [(m, p) for p, ms in document["paths"].items() for m in ms if "{user}" in p]
    for method, path in [*calls, ("post", "/v1/users/{user}/mcp")]:
        bob, nobody = (api.url + path.replace("{user}", u) for u in ("bob", "nobody"))
        assert httpx2.request(method, bob, content="{").status_code == 401
        one, other = (
            api.http.request(method, url, headers=own) for url in (bob, nobody)
        )
        assert (one.status_code, one.text) == (403, other.text)
    assert api.http.get(route("alice", "/alerts"), headers=own).is_success
    assert uac("token", root, "--revoke", made["id"]).returncode == 0
    assert api.http.get(route("alice", "/alerts"), headers=own).status_code == 401


def test_every_failure_is_json_with_a_cause(api, root):
    http, large = api.http, b" " * (door.MAX_BODY_BYTES + 1)
    post = lambda rest, **sent: http.post(route("alice", rest), **sent)  # noqa: E731
    answers = [
        (400, post("/remember", json={"text": " "})),
        (400, post("/query", json={"code": "open('/etc/passwd')"})),
        (400, http.put(route("new"), json={"timezone": "Mars"})),
        (404, http.delete(route("alice", "/records/r_0123"))),
        (404, http.get("/nowhere")),
        (405, http.get(route("alice", "/remember"))),
        (413, post("/remember", content=large)),
        (422, post("/remember", json=ALLERGY | {"engine": "claude"})),
        (422, post("/messages", json={"messages": "/etc/passwd"})),
        (
            422,
            post(
                "/messages", content="{", headers={"content-type": "application/json"}
            ),
        ),
    ]
    for status, answer in answers:
        assert (answer.status_code, bool(answer.json()["error"])) == (status, True)
        assert str(root) not in answer.text
    assert Memory(root / "alice").status().messages == 0


def test_a_retry_stores_nothing_twice(api, root):
    def post(body=ALLERGY, user="alice"):
        headers = {"Idempotency-Key": "k"}
        return api.http.post(route(user, "/remember"), json=body, headers=headers)

    with ThreadPoolExecutor(3) as pool:
        assert len({answer.text for answer in pool.map(post, [ALLERGY] * 3)}) == 1
    assert post({"text": "Other words."}).status_code == 422
    # As after a kill between the commit and the answer.
    shutil.rmtree(root / "alice/.git/uac/results")
    assert "stored already" in post().json()["notes"][0]
    assert Memory(root / "alice").status().messages == 1
    assert post(user="bob").json()["messages"] == 1


def test_a_large_body_is_read_apart(api):
    chat = [said(f"I read page {n} of a long book.") for n in range(600)]
    answer = api.http.post(route("alice", "/messages"), json={"messages": chat})
    assert answer.json()["messages"] == 600
    refused = api.http.post(route("nobody", "/messages"), json={"messages": chat})
    assert refused.status_code == 404
    assert refused.json()["error"] == "there is no user 'nobody'; create it first"


def test_a_model_reads_behind_the_answer_and_after_a_restart(root, monkeypatch):
    go = threading.Event()
    with serving() as model:
        model.script = lambda call: go.wait(120) and None
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        with served(root) as api:
            for user in ("alice", "bob"):
                answer = api.http.post(
                    route(user, "/messages"), json={"messages": [said("Hi.")]}
                )
                assert answer.json()["pending"] == 1
            until(lambda: len(model.calls) == 2)
            assert api.http.delete(route("bob")).is_success
        go.set()
        with served(root) as api:
            until(lambda: not api.http.get(route("alice", "/alerts")).json()["pending"])
    assert not (root / "bob").exists()


def test_too_many_writes_are_refused_and_sigterm_finishes_the_rest(root, monkeypatch):
    go, room = threading.Event(), work.MAX_WRITES_OF_ONE_USER + 1
    with serving() as model, ThreadPoolExecutor(room + 1) as pool:
        model.script = lambda call: go.wait(120) and None
        monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", model.url)
        with served(root) as api:
            address, key = route("alice", "/remember"), {"Idempotency-Key": "k"}
            posts = [
                pool.submit(api.http.post, address, json=ALLERGY, headers=key)
                for _ in range(room + 1)
            ]
            until(lambda: any(post.done() for post in posts))
            assert api.http.get(route("bob", "/alerts")).is_success
            api.process.terminate()
            go.set()
            assert sorted(p.result().status_code for p in posts) == [200] * room + [429]
            assert api.process.wait(60) == 0


def test_a_plan_is_never_used(root):
    with served(root, "--engine=claude-code") as api:
        answer = api.http.post(
            route("alice", "/messages"), json={"messages": [said("Hi.")]}
        )
        assert "one person's own plan" in answer.json()["notes"][-1]
        assert (
            api.http.post(route("alice", "/remember"), json=ALLERGY).status_code == 502
        )


def test_mcp_gives_that_users_tools(api, root):
    async def story():
        url = api.url + route("bob", "/mcp")
        async with (
            httpx2.AsyncClient(headers=api.http.headers, timeout=120) as http,
            mcp.Client(streamable_http_client(url, http_client=http)) as client,
        ):
            assert "remember" in [
                tool.name for tool in (await client.list_tools()).tools
            ]
            assert not (await client.call_tool("remember", ALLERGY)).is_error

    anyio.run(story)
    assert [Memory(root / user).status().records for user in ("alice", "bob")] == [0, 1]
    assert api.http.post(route("nobody", "/mcp"), json={}).status_code == 404


def test_the_daily_check_sends_alerts(root, monkeypatch):
    Memory(root / "bob").remember("I'm allergic to penicillin. I take amoxicillin.")
    heard = []

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            heard.append(self.rfile.read(int(self.headers["content-length"])).decode())
            self.send_response(200)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hook) as hook:
        monkeypatch.setenv("UAC_GIT_NOTIFY", f"json://127.0.0.1:{hook.server_port}")
        hook.timeout = 120
        with served(root):
            hook.handle_request()
    assert "bob" in heard[0] and "amoxicillin" in heard[0]


def test_every_user_gets_the_pack(root):
    with served(
        root, f"--pack={Path(__file__).parents[2] / 'examples/pet_care'}"
    ) as api:
        row = {"collection": "pets", "values": {"name": "Tom", "speceis": "cat"}}
        refused = api.http.post(route("bob", "/records"), json=row)
        assert refused.status_code == 400 and "species" in refused.json()["error"]
        api.http.post(route("bob", "/remember"), json=ALLERGY)
    assert [pack.name for pack in Memory(root / "bob").packs()] == ["pet_care"]
