"""Running the rules: now, on another day, at another commit, or on a what-if."""

from dataclasses import replace
from datetime import date

from uac_git.model.dates import parse_day
from uac_git.model.errors import EngineError
from uac_git.model.results import CheckResult
from uac_git.model.times import now
from uac_git.render.snapshot import Snapshot
from uac_git.reports.changes import record_changes
from uac_git.workspace.alerts import evaluate
from uac_git.workspace.questions import with_questions
from uac_git.workspace.views import as_it_stands, refresh_views
from uac_git.workspace.workspace import Workspace


def check(
    workspace: Workspace,
    today: object = None,
    at: object = None,
    assuming: str | None = None,
) -> CheckResult:
    if (today, at, assuming) == (None, None, None):
        return refresh_views(workspace)[0]
    head, damage = as_it_stands(workspace) if at is None else (workspace.at(at), [])
    day = (
        now(head.settings).date() if today is None else parse_day(today, head.settings)
    )
    if assuming is None:
        return with_questions(workspace, head, evaluate(workspace, head, day, damage))
    after = _assume(workspace, head, assuming, day)
    result = with_questions(workspace, after, evaluate(workspace, after, day, damage))
    return replace(result, assumed=record_changes(head.state, after.state))


def _assume(workspace: Workspace, head: Snapshot, text: str, day: date) -> Snapshot:
    """The memory as it would be after one more statement. Nothing is stored."""
    # A plain check needs no reader, and the start hook is in a hurry.
    from uac_git.pipeline.edits import Typist
    from uac_git.pipeline.facts import read_messages
    from uac_git.sources.remembered import statement
    from uac_git.workspace.scratch import Scratch

    engine, message = workspace.engine(None), statement(head, text, day)
    scratch = Scratch(workspace, head.with_lines([message]))
    read_messages(scratch, engine, [message])
    facts = [f for f in scratch.head().state.pending_facts if f.message == message.id]
    list(Typist(scratch, engine).type_all(facts))
    if scratch.failures:
        raise EngineError(scratch.failures[0])
    return scratch.head()
