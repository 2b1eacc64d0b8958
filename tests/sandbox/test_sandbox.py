"""Whatever a rule or a query does, it ends as a value or as a clear error."""

import json
import platform
import socket
import sys
from datetime import date
from decimal import Decimal

import pytest

from tests.shell import run, uac
from uac_git import QueryError

RULE = """from domains.health import allergies

def check(today):
    {}
    return []
"""


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("while True: pass", "endless loop"),
        ("sum(range(10**13))", "endless loop"),
        ("hoard = [str(n) * 10**6 for n in range(10**6)]", "MB of memory"),
        ("open('notes.txt', 'w')", "open is not available"),
        ("import os", "the sandbox has no os"),
        ("allergies[0].substanse", "no attribute 'substanse'"),
        ("allergies.__class__", "not allowed in the sandbox"),
        ("allergies.clear(); 1 / 0", "ZeroDivisionError"),
        ("if if", "invalid syntax"),
        ("Trip(id=Date(allergies.__class__))", "not allowed in the sandbox"),
        ("Trip(facts=(1, [_getattr_('x')]))", "not allowed in the sandbox"),
    ],
)
def test_a_bad_rule_is_reported_and_hides_no_other(alarmed, statement, cause):
    (alarmed.path / "constraints/a_bad_one.py").write_text(RULE.format(statement))
    result = uac("check", "--json")
    report = json.loads(result.stdout)
    [error] = report["errors"]
    assert (error["file"], error["line"]) == ("constraints/a_bad_one.py", 4)
    assert cause in error["message"] and result.returncode == 3
    assert [alert["rule"] for alert in report["alerts"]] == ["drug_allergy"]
    assert "FAILED" in (alarmed.path / "ALERTS.md").read_text()


@pytest.mark.parametrize("value", ["None", "['text']", "[Alert('bad', 'text')]"])
def test_a_rule_must_return_alerts(memory, value):
    source = f"from uac import Alert\ndef check(today):\n    return {value}\n"
    (memory.path / "constraints/odd.py").write_text(source)
    assert memory.check().failed == ["odd"]


@pytest.mark.parametrize(
    ("code", "value"),
    [
        ("len(trips)", 0),
        ("allergies[0].substance", "penicillin"),
        ("[f.said for f in facts]", [date(2025, 2, 3), date(2025, 6, 9)]),
        ("Decimal('0.1') * 3, f'{today:%B}'", (Decimal("0.3"), "June")),
        (
            "n = Counter()\nfor m in medications:\n    n[m.who, 1] += 2\nn",
            {("me", 1): 2},
        ),
        ("import re\nre.sub(r'(a)', r'\\1\\1', 'cat')", "caat"),
        ("datetime.strptime('3 May 2025', '%d %b %Y').day", 3),
        ("Counter('aab').most_common(1), median([1, 2, 4])", ([("a", 2)], 2)),
        ("{3, 1, 2}", [1, 2, 3]),
        ("RoughDate(2019), RoughDate(2019) + timedelta(1)", ("2019", date(2019, 1, 2))),
        ("größe = mean([1, 2])\ngröße", 1.5),
    ],
)
def test_query_values(alarmed, code, value):
    assert alarmed.query(code).value == value


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("1\nlen(alergies)", "<query>:2: .*the collections are .*allergies"),
        ("'{0.who}'.format(allergies[0])", "not safe"),
        ("getattr(allergies, '__class__')", "invalid attribute name"),
        ("from dataclasses import sys", "has no sys"),
        ("(x for x in []).gi_frame", "not allowed"),
        ("allergies[0].substance = 'x'", "TypeError"),
        ("'x' * 70_000_000", "over 64 MB"),
        ("len", "must end with data"),
    ],
)
def test_query_errors(alarmed, code, cause):
    with pytest.raises(QueryError, match=cause):
        alarmed.query(code)


def test_query_output(alarmed):
    as_json = uac("query", "--json", "{today: Decimal('1.10')}").stdout
    assert json.loads(as_json)["value"] == {"2025-06-10": 1.1}
    assert uac("query", "print('a', 1)\n'\\x1b[2J'").stdout == "a 1\n\ufffd[2J\n"


@pytest.mark.skipif(
    sys.platform != "linux" or platform.machine() not in ("x86_64", "aarch64"),
    reason="needs seccomp",
)
def test_the_system_denies_what_python_would_allow(tmp_path):
    (tmp_path / "secret").write_text("x")
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"""
import os, socket
from uac_git.sandbox.child.lockdown import lock_down
print(all(lock_down(5, 4096, 2).values()))
for act in (
    lambda: open("secret"),
    lambda: os.unlink("secret"),
    lambda: socket.socket().connect({server.getsockname()}),
    os.fork,
):
    try:
        act()
    except PermissionError:
        print("denied")
"""
        result = run(sys.executable, "-c", script)
    assert result.stdout.split() == ["True"] + ["denied"] * 4
