"""Commands over many memories. Their machinery is imported only when one runs."""

import os
import sys
from collections import Counter
from collections.abc import Mapping
from contextlib import ExitStack, closing
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from uac_git.cli.failures import ALERTS, BAD_INPUT, FAILED
from uac_git.cli.notify import TakesAddresses, notify_options
from uac_git.cli.options import F, engine_options, fail_on_option
from uac_git.cli.output import ProgressBars, warn
from uac_git.cli.root import main
from uac_git.model.dates import parse_moment
from uac_git.model.errors import InputError
from uac_git.model.jsontext import to_json
from uac_git.model.results import CheckResult
from uac_git.model.schema import Severity
from uac_git.model.text import count

if TYPE_CHECKING:
    from uac_git.fleet.job import Job, Outcome

_STATUSES = {"done": 0, "bad input": BAD_INPUT, "failed": FAILED}


@main.group()
def fleet() -> None:
    """Run a command for many users, and print one JSON line each.

    ROOT is a folder of memories, or a file with one git URL a line. One user's failure
    never stops the rest, and the exit status is the worst of all.

    \b
    uac-git fleet check memories/ --new
    uac-git fleet structure urls.txt --scheduler tcp://127.0.0.1:8786
    """


def _fleet_options(command: F) -> F:
    for option in (
        click.option("--scheduler", metavar="ADDRESS", help="Run on a Dask cluster."),
        click.option(
            "--jobs",
            "-j",
            metavar="N",
            type=click.IntRange(min=1),
            help="How many users at once; by default, enough for every core.",
        ),
        click.argument("root", type=Path),
        # The lines are always JSON, but every command takes this.
        click.option("--json", is_flag=True, hidden=True, expose_value=False),
    ):
        command = option(command)
    return command


@fleet.command()
@_fleet_options
@click.option("--today", metavar="D", help="Check as if it were this day.")
@click.option("--new", is_flag=True, help="Only alerts that are new, or worse.")
@click.option(
    "--state",
    metavar="FILE",
    type=Path,
    help="Where --new notes what it told; by default in or beside ROOT.",
)
@fail_on_option
def check(
    root: Path,
    jobs: int | None,
    scheduler: str | None,
    today: str | None,
    new: bool,
    state: Path | None,
    fail_on: Severity | Literal["never"],
) -> None:
    """Run everyone's rules."""
    from uac_git.fleet.job import Job

    if state and not new:
        raise InputError("--state is the state of --new; pass --new too")
    if today is not None:
        # A typo is one error, and not one for each user.
        parse_moment(today, "dmy")
    level = None if fail_on == "never" else fail_on
    _run(Job("check", today), root, jobs, scheduler, level, new, state)


@fleet.command(cls=TakesAddresses)
@_fleet_options
@notify_options
def notify(
    root: Path,
    jobs: int | None,
    scheduler: str | None,
    to: tuple[str, ...],
    quotes: bool,
) -> None:
    """Send everyone's new alerts. ROOT must be a folder."""
    from uac_git.fleet.job import Job
    from uac_git.operations.notify import given_addresses, usable

    # A cluster's workers don't see our environment.
    addresses = given_addresses(to)
    # A typo is one error, and not one for each user.
    usable(addresses)
    _run(Job("notify", addresses=addresses, quotes=quotes), root, jobs, scheduler)


@fleet.command()
@_fleet_options
@engine_options
@click.option("--yes", is_flag=True, help="Allow a large run to go to a model.")
@click.pass_context
def structure(
    ctx: click.Context, root: Path, jobs: int | None, scheduler: str | None, yes: bool
) -> None:
    """Type everyone's pending facts. For URLs, push the result."""
    from uac_git.fleet.job import Job

    # A cluster's workers don't see our environment.
    choices = {
        key: ctx.meta.get(key) or os.environ.get(f"UAC_GIT_{key.upper()}", "").strip()
        for key in ("engine", "model", "endpoint")
    }
    job = Job("structure", choices=choices, send="anything" if yes else "nothing")
    _run(job, root, jobs, scheduler)


@fleet.command()
@_fleet_options
def verify(root: Path, jobs: int | None, scheduler: str | None) -> None:
    """Run the gate on every memory and its history."""
    from uac_git.fleet.job import Job

    _run(Job("verify"), root, jobs, scheduler)


@fleet.command()
@_fleet_options
def sync(root: Path, jobs: int | None, scheduler: str | None) -> None:
    """Pull, merge and push every memory."""
    from uac_git.fleet.job import Job

    _run(Job("sync"), root, jobs, scheduler)


def _run(
    job: "Job",
    root: Path,
    jobs: int | None,
    scheduler: str | None,
    level: Severity | None = None,
    new: bool = False,
    state: Path | None = None,
) -> None:
    from uac_git.fleet.cluster import dask_cluster
    from uac_git.fleet.processes import local_processes
    from uac_git.fleet.reported import default_state, open_reported
    from uac_git.fleet.spending import within_budget
    from uac_git.fleet.users import users_in

    users = users_in(root, warn)
    statuses: Counter[int] = Counter()
    with ExitStack() as stack:
        enter = stack.enter_context
        told = enter(open_reported(state or default_state(root))) if new else None
        run = enter(
            dask_cluster(scheduler, jobs) if scheduler else local_processes(jobs)
        )
        bars = enter(ProgressBars())
        bars.update(job.command, 0, len(users))
        for outcome in enter(closing(within_budget(run, job, users))):
            name, result = outcome.user.name, outcome.result
            if told and isinstance(result, CheckResult):
                status = _report(outcome, told.news(name, result), level)
                # Only now, so that a run that dies tells twice and not never.
                told.mark(name, result)
            else:
                status = _report(outcome, result, level)
            statuses[status] += 1
            bars.update(job.command, statuses.total(), len(users))
    failed = statuses[BAD_INPUT] + statuses[FAILED]
    warn(f"{count(len(users), 'user')}: {len(users) - failed:,} ok, {failed:,} failed")
    sys.exit(max(statuses))


def _report(
    outcome: "Outcome",
    result: CheckResult | Mapping[str, object],
    level: Severity | None,
) -> int:
    """Writes the user's line, and returns their exit status."""
    status = _STATUSES[outcome.verdict]
    if isinstance(result, CheckResult):
        status = status or (ALERTS if level and result.at_least(level) else 0)
        result = vars(result)
    line = {"user": outcome.user.name, "ok": status <= ALERTS, "status": status}
    error = {"error": outcome.error} if outcome.error else {}
    if sys.stdout.isatty() and sys.stderr.isatty():
        # The bar is on this row of the terminal.
        click.echo("\r\x1b[K", err=True, nl=False)
    click.echo(to_json({**line, **error, **result}).encode())
    return status
