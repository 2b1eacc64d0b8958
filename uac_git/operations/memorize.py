"""Having the engine read messages for facts."""

from collections.abc import Sequence

from uac_git.codegen.snapshot import Snapshot
from uac_git.engines.batches import windows
from uac_git.engines.interface import Engine
from uac_git.intake.draft import Draft
from uac_git.intake.statements import Quoter
from uac_git.model.lines import Fact, Line, Message
from uac_git.model.text import count
from uac_git.operations.writing import Write


def memorize_pending(write: Write, engine: Engine) -> None:
    with write.locked() as head:
        if pending := head.state.pending_messages:
            lines = memorized_lines(write, head, pending, engine)
            facts = count(sum(isinstance(line, Fact) for line in lines), "fact")
            write.commit(
                head, lines, f"ingest: {facts} from {count(len(pending), 'message')}"
            )


def memorized_lines(
    write: Write, snapshot: Snapshot, messages: Sequence[Message], engine: Engine
) -> list[Line]:
    spoken = [message for message in messages if message.role != "assistant"]
    draft = Draft(snapshot.state, engine.name)
    quoter = Quoter(snapshot.state.messages, engine.name)
    done = 0
    for window in windows(snapshot, spoken):
        for statement in engine.memorize(window):
            fact = quoter.fact(statement)
            if fact.id not in snapshot.logs.lines:
                draft.add_fact(fact)
        done += len(window.pending)
        write.workspace.progress("Reading messages", done, len(spoken))
    draft.mark_read(message.id for message in spoken)
    return draft.lines
