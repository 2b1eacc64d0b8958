"""Fetch, gate what came, union the logs, render, commit and push."""

import random
import time
from collections.abc import Callable
from dataclasses import replace

from uac_git.gate.gate import gate
from uac_git.model.errors import GateError, InputError, RepositoryError
from uac_git.model.results import Finding, WriteResult
from uac_git.model.settings import RENDERER
from uac_git.model.text import count, one_line
from uac_git.render.snapshot import Snapshot
from uac_git.replay.erasure import corrected_copies, with_dependents
from uac_git.store.erasures import (
    history_holds,
    mark_clean,
    note_erasures,
    noted_erasures,
    objects_hold,
)
from uac_git.store.remotes import Remote, last_shared
from uac_git.store.settings import UPGRADE
from uac_git.store.tree import SETTINGS, unsafe_paths
from uac_git.workspace.merging import other_files, rid_of, united
from uac_git.workspace.repair import lost_findings
from uac_git.workspace.rewrite import rewrite
from uac_git.workspace.sizes import size_warnings
from uac_git.workspace.workspace import Workspace
from uac_git.workspace.writing import Write, writing

ATTEMPTS = 8
PLAIN_TEXT = (
    "A memory is plain text: whoever can read the remote can read every message in it, "
    "and its host may keep what you later erase. Keep the remote private."
)
ENCRYPTED = (
    "This remote is encrypted. Back up your gpg key, as nothing else can read it."
)
OLD_PACKS = (
    "An encrypted remote keeps its old packs, so your key can still read the erased"
    " text there. To be rid of it, empty the remote, run `git config --unset"
    " remote.{}.gcrypt-id`, and sync again."
)


def sync(
    workspace: Workspace, name: str | None, confirm: Callable[[str], bool] | None
) -> WriteResult:
    repo = workspace.repo
    with writing(workspace) as write:
        remote = Remote.find(repo, name)
        theirs = _fetch(workspace, remote)
        first = theirs is None
        warning = ENCRYPTED if remote.is_encrypted else PLAIN_TEXT
        if first and confirm and not confirm(warning):
            raise InputError("nothing was pushed")
        write.notes += [warning] if first and not confirm else []
        if failure := _rounds(write, remote, theirs):
            cause = f"{failure}; what came is merged, so try again"
            raise RepositoryError(" ".join([*size_warnings(repo), cause]))
        if first:
            remote.make_default()
    # The write may have given them already.
    notes = dict.fromkeys([*write.result.notes, *size_warnings(repo)])
    return replace(write.result, notes=list(notes))


def _rounds(write: Write, remote: Remote, theirs: str | None) -> RepositoryError | None:
    """Tries again for as long as another clone may just have pushed first."""
    tried = []
    while failure := _round(write, remote, theirs):
        tried.append(theirs)
        # A remote that refuses twice without moving has another reason.
        if len(tried) == ATTEMPTS or tried[-2:] == [theirs, theirs]:
            break
        time.sleep(random.uniform(0, 0.025 * 2 ** len(tried)))
        theirs = _fetch(write.workspace, remote)
    return failure


def _fetch(workspace: Workspace, remote: Remote) -> str | None:
    repo, theirs = workspace.repo, remote.fetch()
    if not (theirs and repo.is_shallow() and repo.commit_named(theirs)):
        return theirs
    # An erasure rewrites history, and must not cut it short.
    erased = workspace.read(theirs).state.erased or workspace.head().state.erased
    return remote.fetch("--unshallow") if erased else theirs


def _round(write: Write, remote: Remote, theirs: str | None) -> RepositoryError | None:
    repo = remote.repo
    with write.locked() as head, write.held.touching_refs():
        # A forced push there, or a purge here, came between.
        if theirs and not repo.commit_named(theirs):
            return RepositoryError(f"{remote.name} changed while it was fetched")
        replacing = _take_in(write, remote, head, theirs)
        ours, erased = repo.head(), write.head().state.erased
        note_erasures(repo, erased)
    if ours != theirs:
        if failure := remote.push(ours, theirs, bool(replacing)):
            return failure
        rewritten = ", replacing the history from before an erasure" * bool(replacing)
        write.notes.append(f"Pushed {ours[:7]} to {remote.name}{rewritten}.")
        if replacing and remote.is_encrypted:
            write.notes.append(OLD_PACKS.format(remote.name))
    else:
        write.notes.append(f"In step with {remote.name}.")
    with write.locked(), write.held.touching_refs():
        # Unless an erasure here has replaced it meanwhile.
        if repo.git.ask("merge-base", "--is-ancestor", ours, "HEAD") is not None:
            remote.note(write.held.git, ours)
            mark_clean(repo, ours, erased)
    return None


def _take_in(
    write: Write, remote: Remote, head: Snapshot, fetched: str | None
) -> str | None:
    """Returns their commit if its history holds erased lines, and must be replaced."""
    workspace, repo, git = write.workspace, remote.repo, write.held.git
    ours = repo.head()
    theirs = fetched or ours
    incoming = head if theirs == ours else workspace.read(theirs)
    if erased := head.state.erased | incoming.state.erased:
        lines = [*head.logs.lines.values(), *incoming.logs.lines.values()]
        erased = with_dependents(erased | corrected_copies(erased, lines), lines)
    # Plain git can leave erased lines in history, on a branch, or with no ref at all.
    is_held = objects_hold(repo, erased)
    we_are_stale, they_are_stale, refs_are_stale = (
        is_held and history_holds(repo, [tip], erased)
        for tip in (ours, theirs, "--all")
    )
    if is_held or not erased <= noted_erasures(repo):
        write.held.purge_afterwards()
    common = git.ask("merge-base", ours, theirs)
    if theirs != ours:
        checked = rid_of(incoming, erased) if they_are_stale else incoming
        try:
            _refuse_unsound(remote, head, checked, theirs, common, erased, workspace)
        except (GateError, RepositoryError):
            if remote.is_new:
                git.ask("remote", "remove", remote.name)
            raise
    if they_are_stale and repo.is_shallow():
        raise RepositoryError(
            f"{remote.name} holds erased lines, and this shallow clone would cut off"
            " its history; sync from a full clone first"
        )
    # An erasure parts the histories early, so go by the last sync for who changed what.
    is_parted = theirs != ours and (we_are_stale or they_are_stale)
    last = last_shared(repo, remote.tracking) if is_parted else None
    base = last or common or git.text("hash-object", "-t", "tree", "--stdin")
    start, refs = rewrite(workspace, git, erased) if refs_are_stale else (ours, {})
    new = len(incoming.logs.lines.keys() - head.logs.lines.keys() - erased)
    subject = f"sync: {count(new, 'line')} from the remote"
    notes: list[str] = []
    if we_are_stale and not they_are_stale:
        # History from before a tombstone is never merged: our lines go on theirs.
        files, notes = other_files(git, base, theirs, ours)
        after = united(incoming, head, files, erased)
        write.replace_history(head, after, [theirs], subject, refs, files)
        notes.append("Another clone erased something. It is gone from this one too.")
        notes += ["Commits that were not yet synced are now one."] * (last != ours)
    elif they_are_stale or common not in (ours, theirs):
        files, notes = other_files(git, base, ours, theirs)
        after = united(head, incoming, files, erased)
        parents = [start] if they_are_stale else [ours, theirs]
        write.replace_history(head, after, parents, subject, refs, files)
    elif common != theirs:
        write.move_to(theirs, incoming, subject, refs)
    elif refs:
        write.held.move(ours, ours, subject, refs)
    write.notes += notes
    return fetched if they_are_stale else None


def _refuse_unsound(
    remote: Remote,
    head: Snapshot,
    incoming: Snapshot,
    theirs: str,
    common: str | None,
    erased: frozenset[str],
    workspace: Workspace,
) -> None:
    repo, refusal = remote.repo, f"{remote.name} is refused, and nothing was changed"
    if SETTINGS not in incoming.files:
        raise RepositoryError(f"{refusal}: it holds something other than a memory")
    try:
        settings = incoming.settings
    except RepositoryError as error:
        raise RepositoryError(f"{refusal}: {error}") from None
    if settings.renderer > RENDERER:
        raise RepositoryError(f"{refusal}: a newer version wrote it; {UPGRADE}")
    owners = [{name.casefold() for name in s.names} for s in (settings, head.settings)]
    if not common and owners[0].isdisjoint(owners[1]):
        raise RepositoryError(
            f"{refusal}: it is the memory of {one_line(', '.join(settings.names), 80)};"
            " if that is you, add the name to uac.toml and commit it"
        )
    findings = unsafe_paths(repo.git, theirs, repo.head())
    if last := repo.commit_named(remote.tracking):
        before = workspace.read(last).logs.lines
        if dropped := before.keys() - incoming.logs.lines.keys() - erased:
            reason = (
                f"its history was rewritten, and lacks {count(len(dropped), 'line')}"
                " that it had; to push them back, run `git fetch` and sync again"
            )
            findings.append(Finding("history", remote.name, None, reason))
    if common != theirs:
        findings += lost_findings(repo, theirs, incoming, since=common)
        findings += gate(incoming, [head], repo.cache, descends=False)
    if findings:
        raise GateError(refusal, findings)
