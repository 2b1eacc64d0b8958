"""The files of one commit that belong to the memory."""

import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from uac_git.model.errors import Finding, RepositoryError
from uac_git.store.git import Git

SETTINGS = "uac.toml"
VIEWS = ("ALERTS.md", "manifest.py")
Files = Mapping[str, bytes]
# None deletes the file.
Changes = Mapping[str, bytes | None]

_OURS = re.compile(
    r"facts\.jsonl|edits\.jsonl|archive/[\w-]+\.jsonl|uac\.toml|uac\.py"
    r"|(domains|constraints|reference)/[\w-]+\.py"
)
_FOLDERS = ("archive", "domains", "constraints", "reference")


@dataclass(frozen=True)
class Tree:
    files: Files = field(default_factory=dict)
    # Tracked paths that we must not read or can't honour, with the reason.
    strays: Mapping[str, str] = field(default_factory=dict)

    def changed(self, changes: Changes) -> "Tree":
        merged = {**self.files, **changes}
        files = {path: data for path, data in merged.items() if data is not None}
        return Tree(
            files, {p: why for p, why in self.strays.items() if p not in changes}
        )


def is_ours(path: str) -> bool:
    return bool(_OURS.fullmatch(path))


def read_tree(git: Git, revision: str) -> Tree:
    blobs, strays = {}, {}
    for entry in git.run("ls-tree", "-r", "-z", revision).split(b"\0")[:-1]:
        about, _, name = entry.partition(b"\t")
        mode, _, blob = about.decode().split()
        path = os.fsdecode(name)
        if reason := _objection(path, mode):
            strays[path] = reason
        elif is_ours(path):
            blobs[path] = blob
    return Tree(dict(zip(blobs, read_blobs(git, blobs.values()), strict=True)), strays)


def _objection(path: str, mode: str) -> str | None:
    if path in VIEWS:
        return f"depends on today and must not be tracked; run `git rm --cached {path}`"
    if not mode.startswith("100") and (is_ours(path) or path in _FOLDERS):
        return "is a link; replace it with a real file or folder"
    if path.startswith("constraints/") and path.endswith(".py") and not is_ours(path):
        return "would never run; name it like constraints/my_rule.py"
    return None


def read_blobs(git: Git, blobs: Iterable[str]) -> list[bytes]:
    request = "".join(f"{blob}\n" for blob in blobs).encode()
    output = git.run("cat-file", "--batch=%(objectsize)", stdin=request)
    contents, at = [], 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        if not output[at : start - 1].isdigit():
            raise RepositoryError(
                f"git has lost objects in {git.root}; run `git fsck`, and restore a"
                " backup"
            )
        end = start + int(output[at:start])
        contents.append(output[start:end])
        at = end + 1
    return contents


def unsafe_paths(git: Git, revision: str, known: str) -> list[Finding]:
    """What in another clone's commit must never reach a work tree."""
    have = set(git.run("ls-tree", "-r", "-z", known).split(b"\0"))
    findings = []
    for entry in set(git.run("ls-tree", "-r", "-z", revision).split(b"\0")) - have:
        path = os.fsdecode(entry.partition(b"\t")[2])
        # File systems take several spellings for ".git".
        parts = {
            re.sub(r"[^a-z.]", "", part.casefold()).rstrip(".") or part
            for part in path.split("/")
        }
        if not entry.startswith(b"100") or parts & {"", ".", "..", ".git"}:
            findings.append(
                Finding(
                    "files", path, None, "is a link or an unsafe path; remove it there"
                )
            )
    return findings
