"""Trails, diffs and erasures for a terminal."""

from collections.abc import Iterator
from itertools import groupby

from uac_git.model.results import RecordChange
from uac_git.model.text import count, one_line
from uac_git.model.trails import Diff, Erasure, RecordTrail, Source, Trail
from uac_git.reports.text import render_write
from uac_git.reports.wording import MARKS, attribution

_OUT_OF_REACH = (
    "Out of reach: backups, clones that never sync, what a model was sent, and old"
    " objects that a git host or a bare remote keeps. If you have a remote,"
    " `uac-git sync` erases it there, and from each clone when it next syncs."
)


def render_trail(trail: Trail) -> str:
    blocks = []
    if alert := trail.alert:
        blocks.append(
            f"{alert.severity.upper()} {alert.rule} {alert.id}\n "
            f" {one_line(alert.message)}"
        )
    if trail.facts:
        blocks.append(
            "\n".join(row for source in trail.facts for row in _source(source, ""))
        )
    blocks += ["\n".join(_record(record)) for record in trail.records]
    if not trail.records and not alert:
        blocks.append(
            "It gave no record." if trail.facts else f"{trail.id} gave no fact."
        )
    return "\n\n".join(blocks)


def _record(record: RecordTrail) -> Iterator[str]:
    standing = "" if record.standing == "live" else f", {record.standing}"
    yield f"{record.collection} {record.id} ({one_line(record.who, 60)}{standing})"
    for (sources, commit, engine), values in groupby(
        record.values, lambda v: (v.sources, v.commit, v.engine)
    ):
        for value in values:
            yield f"  {value.field} = {one_line(str(value.value))}" + " (replaced)" * (
                not value.current
            )
        yield f"    typed by {one_line(engine)} in {(commit or '?')[:7]}, from"
        for source in sources:
            yield from _source(source, "    ")


def _source(source: Source, margin: str) -> Iterator[str]:
    yield (
        f"{margin}{source.fact} {attribution(source.said, source.speaker)}:"
        f' "{one_line(source.quote, 400)}"'
    )
    read = f"read by {one_line(source.engine)} in {(source.commit or '?')[:7]}"
    yield f"{margin}  {source.message} ({one_line(source.source)}), {read}"


def render_diff(diff: Diff) -> str:
    rows = [row for change in diff.records for row in _change(change)]
    rows += [f"{MARKS[rule.change]} rule {rule.name}" for rule in diff.rules]
    return "\n".join(
        [f"{diff.old[:7]}..{diff.new[:7]}", *(rows or ["No record or rule differs."])]
    )


def _change(change: RecordChange) -> Iterator[str]:
    start = f"{MARKS[change.change]} {change.collection} {change.id}"
    if change.change != "changed" or change.before == change.after:
        yield f"{start}: {change.summary}"
        return
    yield f"{start}: {change.summary.partition(': ')[0]}"
    for name in {**change.after, **change.before}:
        if (was := change.before.get(name)) != (now := change.after.get(name)):
            yield f"    {name}: {one_line(str(was))} -> {one_line(str(now))}"


def render_preview(erasure: Erasure) -> str:
    lines = f"{count(erasure.facts, 'fact')} and {count(erasure.edits, 'edit')}"
    rows = [
        f"This erases {count(len(erasure.messages), 'whole message')}, with {lines}:"
    ]
    rows += [f"  {message}" for message in erasure.messages]
    return "\n".join(
        rows + [f"  {row}" for change in erasure.records for row in _change(change)]
    )


def render_erasure(erasure: Erasure, by_id: bool) -> str:
    left = _leftovers(erasure, by_id)
    if not erasure.result:
        return f"No message matches.\n\n{left}"
    return "\n\n".join([render_write(erasure.result), left, _OUT_OF_REACH])


def _leftovers(erasure: Erasure, by_id: bool) -> str:
    if not erasure.leftovers and by_id:
        return (
            "Those exact sentences are in no file or git object here. Other messages,"
            " such as an assistant's reply, may repeat a name or a number: erase those"
            " with --matching."
        )
    if not erasure.leftovers:
        return "Searched every file and git object here: the text is in none of yours."
    return "\n  ".join(["The text is STILL in:", *erasure.leftovers])
