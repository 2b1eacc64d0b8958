"""Counting what a memory holds."""

from uac_git.model.results import Status
from uac_git.render.constraints import rule_names
from uac_git.sandbox.run import walls
from uac_git.workspace.sizes import size_warnings
from uac_git.workspace.workspace import Workspace


def status(workspace: Workspace) -> Status:
    snapshot = workspace.head()
    overview = snapshot.overview
    return Status(
        messages=overview.messages,
        facts=overview.facts,
        pending=overview.pending,
        untyped=overview.untyped,
        records=sum(overview.sizes.values()),
        withheld=len(overview.withheld),
        rules=len(rule_names(snapshot.code)),
        collections=overview.sizes,
        domains=sorted({kind.domain for kind in overview.types.values()}),
        sandbox=dict(walls()),
        notes=size_warnings(workspace.repo),
    )
