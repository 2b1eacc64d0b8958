"""What the stubs in hooks/ call."""

import click

from uac_git import operations
from uac_git.cli.opening import memory_folder
from uac_git.cli.output import warn
from uac_git.cli.root import main
from uac_git.model.errors import GateError
from uac_git.model.pack import standard_pack
from uac_git.reports.wording import verdict
from uac_git.store.repository import Repository
from uac_git.workspace.views import refresh_views
from uac_git.workspace.workspace import Workspace


@main.command(hidden=True)
@click.argument("name", type=click.Choice(["pre-commit", "post-commit"]))
def hook(name: str) -> None:
    workspace = Workspace(Repository.open(memory_folder()), standard_pack())
    if name == "pre-commit":
        if findings := operations.verify.verify_staged(workspace):
            raise GateError("the gate refused this commit", findings)
        return
    result, _ = refresh_views(workspace)
    if result.alerts or result.questions or not result.complete:
        unsure = f"Questions: {len(result.questions):,}. Untyped: {result.untyped:,}."
        warn(f"uac-git: {verdict(result)} {unsure} See ALERTS.md.")
