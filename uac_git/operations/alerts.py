"""Running the rules of one snapshot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import date

from uac_git.codegen.constraints import rule_names, rule_path
from uac_git.codegen.snapshot import Snapshot
from uac_git.codegen.state import State
from uac_git.model.errors import Finding
from uac_git.model.ids import make_id
from uac_git.model.results import SEVERITIES, Alert, CheckResult, Evidence
from uac_git.operations.workspace import Workspace, up_to_date
from uac_git.sandbox.run import Raised

COMMON_SENSE = "common_sense"


def evaluate(
    workspace: Workspace,
    snapshot: Snapshot,
    today: date,
    damage: Sequence[Finding] = (),
) -> CheckResult:
    snapshot = up_to_date(snapshot)
    state = snapshot.state
    rules = rule_names(snapshot.code)
    errors = [*damage, *snapshot.logs.unreadable]
    errors += [
        Finding("files", path, None, reason)
        for path, reason in snapshot.tree.strays.items()
        if path.startswith("constraints")
    ]
    alerts = _identified(COMMON_SENSE, list(_standing_conflicts(state, today)), state)
    results = workspace.run_rules(snapshot.code, today)
    for rule, result in zip(rules, results, strict=True):
        if isinstance(result, Finding):
            inside = "" if result.file == rule_path(rule) else f" (in the rule {rule})"
            reason = result.message + inside
            errors.append(Finding(result.check, result.file, result.line, reason))
        else:
            alerts += _identified(rule, result, state)
    alerts.sort(key=lambda alert: SEVERITIES.index(alert.severity))
    quiet = _acknowledged(alerts, state, today)
    return CheckResult(
        today=today,
        alerts=[alert for alert in alerts if alert.id not in quiet],
        errors=errors,
        pending=state.pending,
        untyped=len(state.untyped),
        withheld=list(state.withheld),
        acknowledged=[alert for alert in alerts if alert.id in quiet],
        rules=rules,
        failed=[
            r for r, x in zip(rules, results, strict=True) if isinstance(x, Finding)
        ],
    )


def _identified(rule: str, raised: Sequence[Raised], state: State) -> list[Alert]:
    repeats: Counter[str] = Counter()
    alerts = []
    for alert in raised:
        records = list(dict.fromkeys(alert.records))
        seed = make_id("a", rule, sorted(records), alert.key)
        repeats[seed] += 1
        cited = (
            f for r in records if r in state.records for f in state.records[r].facts
        )
        facts = [state.facts[fact] for fact in dict.fromkeys(cited)]
        evidence = [Evidence(f.id, f.said, f.speaker, f.quote) for f in facts]
        alert_id = make_id("a", seed, repeats[seed])
        alerts.append(
            Alert(alert_id, alert.severity, rule, alert.message, records, evidence)
        )
    return alerts


def _standing_conflicts(state: State, today: date) -> Iterator[Raised]:
    for conflict in state.conflicts:
        if today.isoformat() <= (conflict.until or "9999"):
            sides = [state.aliases.get(record, record) for record in conflict.sides]
            yield Raised(conflict.severity, conflict.message, sides, "")


def _acknowledged(alerts: Sequence[Alert], state: State, today: date) -> set[str]:
    acks = {ack.alert: ack for ack in state.acks}
    return {
        alert.id
        for alert in alerts
        if (ack := acks.get(alert.id))
        and ack.severity == alert.severity
        and set(ack.seen) == {evidence.fact for evidence in alert.evidence}
        and today.isoformat() <= (ack.until or "9999")
    }
