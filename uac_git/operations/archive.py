"""Storing messages without running an engine."""

from collections.abc import Sequence

from uac_git.model.results import WriteResult
from uac_git.operations.workspace import Workspace
from uac_git.sources.gathering import Input


def archive(
    workspace: Workspace, inputs: Sequence[Input], me: str | None, date: object
) -> WriteResult:
    from uac_git.operations.ingest import ingest

    return ingest(
        workspace,
        inputs,
        me=me,
        date=date,
        date_order=None,
        since=None,
        collection=None,
        engine="offline",
        structure=False,
        dry_run=False,
    )
