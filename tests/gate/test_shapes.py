"""black and mypy see one record of each shape, and still miss no fault."""

import random
from itertools import count

import pytest

from uac_git import GateError
from uac_git.gate import passed, samples
from uac_git.gate.code import change_findings, code_findings
from uac_git.gate.formatting import layout_findings
from uac_git.gate.typecheck import mypy_findings
from uac_git.model.ids import make_id
from uac_git.model.pack import standard_pack
from uac_git.model.schema import Record
from uac_git.model.shipped import TEMPLATES
from uac_git.render import modules
from uac_git.render.domains import render_domains

TYPES = {name: standard_pack().types[name] for name in ("trips", "passports")}
TRAVEL = "domains/travel.py"
# Each is made in one record, or in the frame.
FAULTS = [
    (b'destination="Rome"', b"destination=7"),
    (b'status="booked"', b'status="Rome"'),
    (b'        status="booked",\n', b""),
    (b"destination=", b"place="),
    (b"start=Date(2020, 1, 1)", b'start="2020"'),
    (b"start=Date(2020, 1, 1)", b"start=Date(2020, 1)"),
    (b'",),\n', b'"),\n'),
    (b'",),\n', b'", 1),\n'),
    (b"    Trip(\n", b"    Passport(\n"),
    (b"destination: str", b"destination: int"),
    (b"list[Trip]", b"list[Passport]"),
]


def trips(number):
    values = {"destination": "Rome", "start": "2020-01-01", "status": "booked"}
    records = [
        Record(make_id("r", n), "trips", "me", values, (make_id("f", n),))
        for n in range(number)
    ]
    runtime = {"uac.py": (TEMPLATES / "uac.py").read_bytes()}
    return runtime | render_domains(TYPES, records)


def spoilt(data, old, new, chance):
    pieces = data.split(old)
    at = chance.randrange(1, len(pieces))
    return old.join(pieces[:at]) + new + old.join(pieces[at:])


@pytest.fixture
def checked(monkeypatch):
    """The files that mypy was run on."""

    def spy(code, paths, cache):
        runs.extend(paths)
        return mypy_findings(code, paths, cache)

    runs = []
    monkeypatch.setattr(samples, "mypy_findings", spy)
    monkeypatch.setattr(passed, "_shared", set())
    return runs


def test_a_fault_among_records_that_passed_is_found_at_its_line(memory):
    cache, code, chance = memory.path / ".git/uac", trips(30), random.Random(0)
    assert samples.sampled_findings(code, [TRAVEL], cache) == []
    paths = [f"domains/spoilt{number}.py" for number in range(len(FAULTS))]
    files = [spoilt(code[TRAVEL], old, new, chance) for old, new in FAULTS]
    whole = mypy_findings(code | dict(zip(paths, files, strict=True)), paths, cache)
    for path, data in zip(paths, files, strict=True):
        found = samples.sampled_findings(code | {TRAVEL: data}, [TRAVEL], cache)
        assert found[0].line == next(f.line for f in whole if f.file == path)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        FAULTS[0],
        (b"Date(2020, 1, 1)", b"Date(2020, 2, 30)"),
        (b'destination="Rome"', b"destination='Rome'"),
        (b"list[Trip]", b"list[Passport]"),
    ],
)
def test_a_change_is_judged_as_its_whole_file_would_be(memory, old, new):
    cache, before, after = memory.path / ".git/uac", trips(10), trips(20)
    assert change_findings(before, after, [TRAVEL], cache) == []
    after[TRAVEL] = spoilt(after[TRAVEL], old, new, random.Random(0))
    found = change_findings(before, after, [TRAVEL], cache)
    assert found == code_findings(after, [TRAVEL], cache) != []


def test_a_refusal_is_not_remembered_as_a_pass(memory):
    code = trips(3)
    code[TRAVEL] = spoilt(code[TRAVEL], *FAULTS[0], random.Random(0))
    for _ in range(2):
        assert samples.sampled_findings(code, [TRAVEL], memory.path / ".git/uac")


def test_a_large_domain_grows_without_mypy_and_its_index_is_still_checked(
    memory, checked
):
    cache, before = memory.path / ".git/uac", trips(600)
    after = next(c for n in count(700, 100) if len(c := trips(n)) > len(before))
    assert code_findings(before, list(before), cache) == []
    checked.clear()
    changed = [path for path in after if after[path] != before.get(path)]
    assert TRAVEL in changed
    assert code_findings(after, changed, cache) == checked == []
    for old, new in [(b"*trips_first.", b"*trips_lost."), (b"[Trip]", b"[Passport]")]:
        wrong = after | {TRAVEL: after[TRAVEL].replace(old, new)}
        assert samples.sampled_findings(wrong, [TRAVEL], cache)


def test_a_later_command_knows_what_passed(memory, checked):
    memory.put("plants", {"name": "fig", "height": 1})
    passed._shared.clear()
    checked.clear()
    memory.put("plants", {"name": "oak", "height": 20})
    assert checked == []
    memory.put("plants", {"name": "yew"})
    assert checked == ["domains/plants.py"]


def test_the_gate_refuses_what_a_faulty_renderer_writes(memory, monkeypatch):
    memory.put("plants", {"name": "fig", "height": 1})
    monkeypatch.setattr(modules, "literal", lambda value, field: f'"{value}"')
    with pytest.raises(GateError) as refusal:
        memory.put("plants", {"name": "oak", "height": 20})
    assert {finding.check for finding in refusal.value.findings} == {"mypy"}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b'destination="Rome"', b"destination='Rome'"),
        (b'destination="Rome"', b'destination = "Rome"'),
        (b'"booked",\n', b'"booked",\n\n'),
        (b"\n\n\ntrips", b"\n\n\n\n\ntrips"),
    ],
)
def test_a_bad_layout_among_lines_that_passed_is_found(old, new, tmp_path):
    data = trips(30)[TRAVEL]
    assert layout_findings({TRAVEL: data}, tmp_path) == []
    assert layout_findings({TRAVEL: spoilt(data, old, new, random.Random(0))}, tmp_path)
