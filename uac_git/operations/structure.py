"""Phase two: pending facts into typed records."""

from collections.abc import Sequence

from uac_git.codegen.snapshot import Snapshot
from uac_git.engines.batches import batch_of
from uac_git.engines.interface import Engine
from uac_git.intake.replies import accept
from uac_git.model.lines import Line
from uac_git.model.results import WriteResult
from uac_git.operations.memorize import memorize_pending
from uac_git.operations.workspace import Workspace
from uac_git.operations.writing import Write, writing
from uac_git.reports.commit_messages import structure_subject


def structure(workspace: Workspace, engine: str | None) -> WriteResult:
    chosen = workspace.engine(engine)
    with writing(workspace, chosen.name) as write:
        catch_up(write, chosen, structure=True)
        if not write.commits:
            write.notes.append(f"Nothing is pending. {_last_regeneration(workspace)}")
    return write.result


def catch_up(write: Write, engine: Engine, structure: bool) -> None:
    memorize_pending(write, engine)
    if not structure:
        return
    with write.locked() as head:
        if facts := head.state.pending_facts:
            write.workspace.progress("Typing facts", 0, len(facts))
            reply = engine.structure(batch_of(head, facts, bounded=False))
            commit_edits(write, head, accept(reply, head, engine.name, facts))
            write.workspace.progress("Typing facts", len(facts), len(facts))


def commit_edits(write: Write, head: Snapshot, lines: Sequence[Line]) -> None:
    write.commit(head, lines, structure_subject(lines))


def _last_regeneration(workspace: Workspace) -> str:
    options = (
        "-1",
        "--grep=^structure: ",
        "--no-commit-header",
        "--format=%h on %cs (%s)",
    )
    last = workspace.repo.git.text("rev-list", *options, "HEAD")
    return (
        f"The last regeneration was {last}." if last else "Nothing was structured yet."
    )
