"""What makes a check incomplete though every rule that is there ran."""

from collections.abc import Collection
from dataclasses import replace

from uac_git.model.results import Finding
from uac_git.render.constraints import disabled_rules, rule_path
from uac_git.render.snapshot import Snapshot
from uac_git.store.logs import EDITS

_MOST_STRANDED = 20


def gaps(snapshot: Snapshot) -> list[Finding]:
    stranded = list(snapshot.overview.stranded.items())[:_MOST_STRANDED]
    off = _unusable_packs(snapshot) + _rules_turned_off(snapshot)
    return off + [
        Finding(
            "logs",
            EDITS,
            None,
            f"{reason}, so no rule sees it; run `uac-git structure`, which looks in"
            f" other branches, or else say it again and run `uac-git forget {item}`",
        )
        for item, reason in stranded
    ]


def _unusable_packs(snapshot: Snapshot) -> list[Finding]:
    fix = "Add the pack again, or `uac-git pack remove` it"
    return [
        Finding("packs", path, None, f"is off: {reason}. {fix}")
        for path, reason in snapshot.pack.faults.items()
    ]


def _rules_turned_off(snapshot: Snapshot) -> list[Finding]:
    """Those that a table has turned off, and that had something to check."""
    overview, pack = snapshot.overview, snapshot.pack
    off = [pack.rules[name] for name in disabled_rules(pack, overview)]
    taken = {name for name, kind in overview.types.items() if not kind.standard}
    filled = overview.sizes.keys() - taken
    if off and overview.untyped:
        filled |= _stated(snapshot, taken)
    return [
        Finding(
            "rules",
            rule_path(rule.name),
            None,
            f"is off, because a table took the name {min(rule.reads & taken)};"
            f" `uac-git ingest FILE --collection {min(rule.reads & taken)}`, with --map"
            " if it asks, moves that table aside. Or `uac-git undo` that import, or"
            f" `uac-git rule remove {rule.name}`",
        )
        for rule in off
        if rule.needs & filled
    ]


def _stated(snapshot: Snapshot, taken: Collection[str]) -> set[str]:
    """Those of the names that untyped facts would have gone to."""
    from uac_git.engines.batches import batch_of
    from uac_git.engines.offline import OfflineEngine

    batch = batch_of(snapshot, snapshot.state.untyped)
    batch = replace(batch, types=batch.standard, records=[])
    reply, _ = OfflineEngine().structure(batch, lambda reply: [])
    return {getattr(edit, "collection", "") for edit in reply.edits}.intersection(taken)
