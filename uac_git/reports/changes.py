"""What differs between two states, or two checks."""

from collections.abc import Iterable, Mapping

from uac_git.model.lines import Line, Retire, Set
from uac_git.model.results import Alert, CheckResult, RecordChange
from uac_git.model.schema import OWNER, Record, Value
from uac_git.model.text import one_line
from uac_git.model.trails import RuleChange
from uac_git.render.constraints import rule_names, rule_path
from uac_git.render.snapshot import Snapshot
from uac_git.replay.state import State


def record_changes(before: State, after: State) -> list[RecordChange]:
    changes = []
    for new in after.records.values():
        if before.records.get(new.id) is new:
            continue
        old, where = before.records.get(new.id), (new.collection, new.id)
        if old is None:
            changes.append(
                RecordChange("added", *where, summary(new), {}, _values(new))
            )
        elif old != new:
            about = f"{label(new)}: {_difference(old, new)}"
            changes.append(
                RecordChange("changed", *where, about, _values(old), _values(new))
            )
    return changes + [
        RecordChange("removed", old.collection, old.id, summary(old), _values(old), {})
        for old in before.records.values()
        if old.id not in after.records
    ]


def rule_changes(before: Snapshot, after: Snapshot) -> list[RuleChange]:
    changes = []
    for name in rule_names({**before.files, **after.files}):
        old, new = (snapshot.files.get(rule_path(name)) for snapshot in (before, after))
        if old != new:
            change = "added" if old is None else "removed" if new is None else "changed"
            changes.append(RuleChange(change, name))
    return changes


def outranked(lines: Iterable[Line], state: State) -> list[str]:
    """Notes on new edits that something said later overrides."""
    last = {line.record: line for line in lines if isinstance(line, Set | Retire)}
    notes = []
    for edit in last.values():
        if (record := state.find(edit.record)) is None or record.facts[
            -1
        ] in edit.facts:
            continue
        if isinstance(edit, Set):
            values = {"who": record.who, **record.values}
            lost = record.id in state.retired or any(
                values.get(k) != v for k, v in edit.values.items()
            )
        else:
            lost = record.id in state.records
        if lost:
            later = record.said[:10] if record.said else "no date"
            notes.append(
                f"{record.collection}, {label(record)}: a later statement ({later})"
                " stands."
            )
    return notes


def label(record: Record) -> str:
    return _shown(next(iter(record.values.values()), record.id))


def summary(record: Record) -> str:
    pairs = (f"{name}={_shown(value)}" for name, value in _values(record).items())
    return one_line(", ".join(pairs), 160)


def _values(record: Record) -> Mapping[str, Value]:
    return (
        record.values if record.who == OWNER else {"who": record.who, **record.values}
    )


def _difference(old: Record, new: Record) -> str:
    was, now = ({"who": one.who, **one.values} for one in (old, new))
    moved = [
        f"{name} {_shown(was.get(name))} -> {_shown(now.get(name))}"
        for name in {**now, **was}
        if was.get(name) != now.get(name)
    ]
    same = (
        "confirmed"
        if new.confirmed and not old.confirmed
        else "same values, with other sources"
    )
    return one_line(", ".join(moved), 160) or same


def _shown(value: Value) -> str:
    return "none" if value is None else one_line(str(value), 60)


def alert_changes(
    before: CheckResult, after: CheckResult
) -> tuple[list[Alert], list[Alert]]:
    """Raised, and cleared. An alert whose rule now fails has not cleared."""
    known = {(alert.id, alert.severity) for alert in before.alerts}
    standing = {alert.id for alert in (*after.alerts, *after.acknowledged)}
    return (
        [alert for alert in after.alerts if (alert.id, alert.severity) not in known],
        [
            a
            for a in before.alerts
            if a.id not in standing and a.rule not in after.failed
        ],
    )
