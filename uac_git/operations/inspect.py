"""Looking at a memory: its counts, and a domain's code."""

from collections import Counter

from uac_git.codegen.constraints import rule_names
from uac_git.model.errors import InputError
from uac_git.model.results import Status
from uac_git.model.text import one_line
from uac_git.operations.workspace import Workspace


def status(workspace: Workspace) -> Status:
    snapshot = workspace.head()
    state = snapshot.state
    return Status(
        messages=len(state.messages),
        facts=len(state.facts),
        pending=state.pending,
        untyped=len(state.untyped),
        records=len(state.records),
        withheld=len(state.withheld),
        rules=len(rule_names(snapshot.code)),
        domains=sorted({kind.domain for kind in state.types.values()}),
        collections=dict(Counter(r.collection for r in state.records.values())),
    )


def show(workspace: Workspace, name: str, at: object) -> str:
    """A collection's name gives its domain."""
    snapshot = workspace.at(at)
    types = snapshot.state.types
    domains = sorted({kind.domain for kind in types.values()})
    wanted = name.strip().lower().removeprefix("domains/").removesuffix(".py")
    if wanted not in domains and wanted in types:
        wanted = types[wanted].domain
    if wanted not in domains:
        known = (
            f"use one of {', '.join(domains)}" if domains else "nothing is typed yet"
        )
        raise InputError(f"there is no domain '{one_line(name, 60)}'; {known}")
    return snapshot.domains[f"domains/{wanted}.py"].decode()
