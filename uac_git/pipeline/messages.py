"""Committing admitted messages, with the facts that an instant engine finds in them."""

from datetime import timedelta

from uac_git.drafting.arrivals import Admitted
from uac_git.drafting.draft import Draft
from uac_git.engines.interface import Engine
from uac_git.model.lines import OWNERS_EDIT, Fact, Retract
from uac_git.model.settings import Settings
from uac_git.model.text import count
from uac_git.model.times import now
from uac_git.pipeline.facts import read_messages
from uac_git.render.snapshot import Snapshot
from uac_git.reports.commit_messages import speaker_lines
from uac_git.workspace.scratch import Scratch
from uac_git.workspace.writing import Write


def remarks(admitted: Admitted, arrived: int, settings: Settings) -> list[str]:
    days = [message.said and message.said[:10] for message in admitted.messages]
    tomorrow = str(now(settings).date() + timedelta(1))
    undated = days.count(None)
    numbers = {
        "already stored": arrived - len(days),
        "replaced, as the owner or the date was corrected": len(admitted.replaced),
        "undated, so ranked oldest; ingest again with --date to date them": undated,
        "dated in the future, so outranking whatever you say before that day": sum(
            (d or "") > tomorrow for d in days
        ),
    }
    return [f"{count(n, 'message')} {remark}." for remark, n in numbers.items() if n]


def archive(
    write: Write,
    head: Snapshot,
    admitted: Admitted,
    engine: Engine | None,
    about: list[str],
) -> None:
    if not (messages := admitted.messages):
        return
    draft = Draft(head, OWNERS_EDIT)
    if admitted.replaced:
        draft.add(Retract, targets=tuple(admitted.replaced))
    scratch = Scratch.within(write, head)
    scratch.commit(head, [*messages, *draft.lines])
    try:
        # Any other reads later, outside the lock.
        if engine and engine.is_instant:
            read_messages(
                scratch, engine, [m for m in messages if m.role != "assistant"]
            )
    finally:
        facts = count(sum(isinstance(line, Fact) for line in scratch.lines), "fact")
        subject = f"ingest: {count(len(messages), 'message')}, {facts}"
        about = about + speaker_lines(messages)
        write.commit(head, scratch.lines, subject, about, scratch.snapshot)
