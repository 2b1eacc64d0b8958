"""The one check that every commit passes."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from uac_git.gate.code import change_findings, code_findings
from uac_git.gate.logs import log_findings, removals
from uac_git.gate.packs import pack_findings
from uac_git.model.results import Finding
from uac_git.model.settings import RENDERER
from uac_git.render.snapshot import Snapshot


def gate(
    after: Snapshot, parents: Sequence[Snapshot], cache: Path, descends: bool = True
) -> list[Finding]:
    """What is wrong in what `after` adds to its parents, or with none, in all.

    Unless it `descends` from them, it need not keep their lines.
    """
    findings = [
        Finding("files", path, None, reason)
        for path, reason in after.tree.refused.items()
        if not any(path in parent.tree.refused for parent in parents)
    ]
    for parent in parents if descends else ():
        findings += removals(after, parent)
    findings += log_findings(after, parents)
    findings += _pack_findings(after, parents, cache)
    # Another renderer's bytes can't be compared with ours.
    if after.settings.renderer == RENDERER:
        findings += _rendering_findings(after)
    changed = [
        path
        for path, data in after.code.items()
        if (path.count("/") > 1 or not path.endswith("/__init__.py"))
        and after.files.get(path) == data
        and not any(parent.files.get(path) == data for parent in parents)
    ]
    if not parents:
        return findings + code_findings(after.code, changed, cache, whole=True)
    return findings + change_findings(parents[0].files, after.code, changed, cache)


def _pack_findings(
    after: Snapshot, parents: Sequence[Snapshot], cache: Path
) -> Iterator[Finding]:
    for path, reason in after.pack.faults.items():
        if not any(parent.pack.faults.get(path) == reason for parent in parents):
            yield Finding("packs", path, None, reason)
    for name, added in after.pack.added.items():
        if not any(parent.pack.added.get(name) == added for parent in parents):
            yield from pack_findings(added, cache)


def _rendering_findings(after: Snapshot) -> Iterator[Finding]:
    for path, wanted in after.stale_code().items():
        # A missing table or standard rule harms nothing: the next write adds it.
        if path.startswith("constraints/") or (
            path.startswith("reference/") and path not in after.files
        ):
            continue
        stored = after.files.get(path, b"")
        pairs = zip_longest(stored.split(b"\n"), (wanted or b"").split(b"\n"))
        line = next((n for n, (was, now) in enumerate(pairs, 1) if was != now), None)
        if wanted is not None or path.startswith("domains/"):
            reason = (
                "is generated, and differs from what the logs give; undo the change, "
                "and correct records with `uac-git edit`"
            )
            yield Finding("rendering", path, line, reason)
