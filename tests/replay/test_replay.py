"""The hard cases of the format, on bare log lines."""

import random
from dataclasses import replace
from itertools import count

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from uac_git.model import lines as log
from uac_git.model.ids import fact_id, make_id
from uac_git.model.pack import standard_pack
from uac_git.model.schema import Field, RecordType
from uac_git.render.snapshot import Snapshot
from uac_git.replay.advance import advance
from uac_git.replay.replay import replay
from uac_git.store import logs
from uac_git.store.tree import Tree

A, B = make_id("r", "a"), make_id("r", "b")
NAME = Field("name", "text", required=True)
SEEDS = 200


def edit(kind, clock, /, **fields):
    return logs.sealed(kind(id="", clock=clock, engine="test", **fields))


def declare(clock, *fields):
    return edit(
        log.Declare,
        clock,
        type=RecordType("garden", "plants", "Plant", (NAME, *fields)),
    )


def heard(text, said, position=0):
    """A message, its fact, and the mark that both were read."""
    message = log.Message(
        make_id("m", text), "test", make_id("c"), position, said, "user", text, ""
    )
    span = (0, len(text))
    fact = log.Fact(
        fact_id(message.id, span, 0),
        said,
        "me",
        "me",
        text,
        text,
        message.id,
        span,
        "test",
    )
    return fact.id, [message, fact, edit(log.Read, 0, inputs=(message.id, fact.id))]


def put(clock, record, facts, **values):
    return edit(
        log.Set,
        clock,
        collection="plants",
        record=record,
        values=values,
        facts=tuple(facts),
    )


OLD, OLD_LINES = heard("old", "2024-01-01")
NEW, NEW_LINES = heard("new", "2025-01-01T01:00:00+02:00")
UNDATED, UNDATED_LINES = heard("undated", None)
BASE = [*OLD_LINES, *NEW_LINES, *UNDATED_LINES, declare(1, Field("height", "int"))]


def values(*lines):
    return [dict(record.values) for record in replay([*BASE, *lines]).records.values()]


def test_each_field_takes_the_value_said_last():
    assert values(
        put(2, A, [NEW], name="fig"),
        put(3, A, [OLD], name="plum", height=2),
        put(4, A, [UNDATED], name="yew", height=9),
    ) == [{"name": "fig", "height": 2}]


def test_a_later_mention_revives_a_retired_record():
    retire = edit(log.Retire, 9, record=A, facts=(OLD,))
    assert values(put(2, A, [UNDATED], name="fig"), retire) == []
    assert values(put(2, A, [NEW], name="fig"), retire) == [{"name": "fig"}]


def test_an_edit_dies_with_any_fact_and_the_others_become_pending():
    both, forget = put(2, A, [OLD, NEW], name="fig"), edit(
        log.Retract, 3, targets=(OLD,)
    )
    state = replay([*BASE, both, forget])
    assert not state.records and [fact.id for fact in state.pending_facts] == [NEW]
    read_again = edit(log.Read, 4, inputs=(NEW,), settles=(both.id,))
    assert replay([*BASE, both, forget, read_again]).pending == 0
    assert values(both, forget, edit(log.Retract, 4, targets=(forget.id,))) == [
        {"name": "fig"}
    ]


def test_a_record_without_a_required_field_is_withheld():
    lines = [put(2, A, [OLD], name="fig"), put(3, A, [NEW], height=2)]
    state = replay([*BASE, *lines, edit(log.Retract, 4, targets=(OLD,))])
    assert not state.records and list(state.withheld) == [A]


def test_two_clones_union_their_types_and_a_clash_becomes_text():
    theirs = declare(2, Field("height", "text"), Field("bed", "text", required=True))
    lines = [
        theirs,
        put(3, A, [OLD], name="fig", bed="north"),
        put(3, B, [NEW], name="yew", height="tall"),
    ]
    assert values(*lines) == [
        {"name": "fig", "bed": "north"},
        {"name": "yew", "height": "tall"},
    ]
    assert replay([*BASE, *lines]).stranded == {}
    stray = put(4, B, [NEW], colour="red")
    assert "fits no declared type" in replay([*BASE, *lines, stray]).stranded[NEW]


def test_same_records_share_the_first_ones_id():
    lines = [put(2, B, [NEW], name="Fig"), put(3, A, [OLD], name="fig", height=2)]
    state = replay([*BASE, *lines, edit(log.Same, 4, record=B, other=A, facts=(NEW,))])
    assert list(state.records) == [A]
    assert state.records[A].values == {"name": "Fig", "height": 2}


def test_a_tombstone_outlives_a_stale_clones_lines():
    stone = edit(log.Tombstone, 3, targets=(OLD_LINES[0].id,), reopens=(NEW,))
    undo = edit(log.Supersede, 4, targets=(stone.id,))
    state = replay([*BASE, put(2, A, [OLD], name="fig"), stone, undo])
    assert not state.records and OLD not in state.facts
    assert [fact.id for fact in state.pending_facts] == [NEW]


def test_ids_never_change():
    assert fact_id(make_id("m", "é"), (0, 1), 0) == "f_8028af9bbe4c375e"
    assert put(1, A, [OLD], name="é").id == "e_619d809d52ab53bb"


clocks, records = st.integers(1, 4), st.sampled_from([A, B])
cited = st.lists(st.sampled_from([OLD, NEW, UNDATED]), min_size=1, max_size=2).map(
    tuple
)
anything = st.sampled_from(["fig", "2019", 3, None, True])
edits = st.one_of(
    st.builds(put, clocks, records, cited, name=st.sampled_from(["fig", "yew"])),
    st.builds(put, clocks, records, cited, bed=anything),
    st.builds(
        declare,
        clocks,
        st.builds(
            Field,
            st.just("bed"),
            st.sampled_from(["text", "int", "date", "decimal"]),
            st.booleans(),
        ),
    ),
    st.builds(edit, st.just(log.Retire), clocks, record=records, facts=cited),
    st.builds(
        edit, st.just(log.Same), clocks, record=records, other=records, facts=cited
    ),
    st.builds(edit, st.just(log.Retract), clocks, targets=cited),
)


@settings(max_examples=200)
@given(st.lists(edits, min_size=3, max_size=12), st.randoms())
def test_the_order_of_the_lines_never_matters(lines, chance):
    # One fact worded by two engines, as after a merge.
    twin = msgspec.structs.replace(OLD_LINES[1], text="Old, in other words")
    lines = [*BASE, twin, *lines]
    first = Snapshot(Tree(logs.appended({}, lines)), standard_pack())
    chance.shuffle(lines)
    second = Snapshot(Tree(logs.appended({}, lines)), standard_pack())
    assert not first.logs.unreadable
    assert first.code == second.code and first.state == second.state


def random_lines(chance, facts, clock):
    """One write: mostly what `advance` knows, and now and then anything else."""
    said = chance.choice(["2026-01-01", "2026-01-01", "2024-06-01", "2020-01-01", None])
    fact, [message, line, _] = heard(f"news {clock}", said, chance.randrange(2))
    if chance.random() < 0.3:
        message = msgspec.structs.replace(message, source=log.CORRECTION)
    facts.append(fact)
    lines, ticks = [message, line], count(clock)
    for _ in range(chance.choice([0, 1, 1, 1, 2])):
        record, other = (make_id("r", chance.randrange(7)) for _ in range(2))
        cited = (fact,) if chance.random() < 0.7 else (chance.choice(facts), fact)
        cited = cited if chance.random() < 0.9 else (chance.choice(facts),)
        name = chance.choice(["plants"] * 6 + ["pots", "plants_table"])
        extra = Field(chance.choice(["bed", "height"]), chance.choice(["int", "text"]))
        kind = RecordType(
            "garden", name, "Plant", (NAME, extra), "", ("name",), chance.random() < 0.1
        )
        tree = {"name": f"tree {chance.randrange(20)}"}
        sets = {"collection": name, "record": record, "facts": cited}
        conflict = {"severity": "info", "message": "x", "sides": {record: tree}}
        _, made, fields = chance.choices(
            options := [
                (40, log.Set, sets | {"values": tree}),
                (12, log.Set, sets | {"values": {"height": chance.randrange(2)}}),
                (3, log.Set, sets | {"values": chance.choice([{}, {"bed": 1}])}),
                (8, log.Retire, {"record": record, "facts": cited}),
                (4, log.Declare, {"type": kind}),
                (4, log.Extend, {"type": kind}),
                (2, log.Ack, {"alert": record, "severity": "info", "seen": cited}),
                (1, log.Same, {"record": record, "other": other, "facts": cited}),
                (1, log.Retract, {"targets": (chance.choice(facts),)}),
                (2, log.Conflict, conflict | {"facts": cited}),
            ],
            [weight for weight, _, _ in options],
        )[0]
        lines.append(edit(made, next(ticks), **fields))
    if chance.random() < 0.9:
        inputs = (message.id, fact, *chance.sample(facts, chance.randrange(2)))
        read = log.Read("", next(ticks), chance.choice("ab"), inputs)
        lines.append(logs.sealed(read))
    return lines


@pytest.mark.parametrize("steps", [1, 16], ids=["by search", "by sorting"])
def test_the_short_cut_gives_what_replay_gives(steps, monkeypatch):
    monkeypatch.setattr("uac_git.replay.advance._STEPS", steps)
    keyed = RecordType("garden", "plants", "Plant", (NAME,), key=("name",))
    taken = 0
    for seed in range(SEEDS):
        chance, facts = random.Random(seed), [OLD, NEW]
        lines = [*BASE, edit(log.Declare, 0, type=keyed)]
        state, step = replay(lines), []
        for clock in range(10, 200, 10):
            step += random_lines(chance, facts, clock)
            if chance.random() < 0.03:
                target = chance.choice(lines).id
                step.append(edit(log.Supersede, clock + 9, targets=(target,)))
            # A checkpoint takes several writes in one step.
            if chance.random() < 0.2:
                continue
            quick, lines, step = advance(state, step), lines + step, []
            state = replay(lines)
            if quick:
                assert replace(quick, entangled=state.entangled) == state, seed
                assert quick.entangled >= state.entangled, seed
                for name in ("messages", "facts", "types", "records", "retired"):
                    assert list(getattr(quick, name)) == list(getattr(state, name))
                state, taken = quick, taken + 1
    assert taken > 5 * SEEDS


@pytest.mark.parametrize("said", ["2026-01-01", "2001-01-01"])
@pytest.mark.parametrize("record", [A, B], ids=["a change", "a new record"])
def test_the_usual_writes_take_the_short_cut(said, record):
    fact, [message, line, _] = heard("news", said)
    state = advance(replay([*BASE, put(2, A, [OLD], name="yew")]), [message, line])
    read = edit(log.Read, 9, inputs=(message.id, fact))
    after = advance(state, [put(8, record, [fact], name="fig"), read])
    assert fact in after.records[record].facts
