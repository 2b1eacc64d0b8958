"""A tree of files, with everything that follows from it worked out once."""

from collections.abc import Sequence
from functools import cached_property

from uac_git.codegen.constraints import render_constraints
from uac_git.codegen.domains import render_domains
from uac_git.codegen.replay import replay
from uac_git.codegen.state import State
from uac_git.model.lines import Line
from uac_git.model.settings import Settings
from uac_git.model.shipped import TEMPLATES
from uac_git.store import logs
from uac_git.store.settings import read_settings
from uac_git.store.tree import Changes, Files, Tree


class Snapshot:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self.files = tree.files
        # The state that this one grew from and its domains, which may still hold.
        self._earlier: tuple[State, Files] | None = None

    @cached_property
    def settings(self) -> Settings:
        return read_settings(self.files)

    @cached_property
    def logs(self) -> logs.Logs:
        return logs.parse(self.files)

    @cached_property
    def state(self) -> State:
        return replay(self.logs.lines.values())

    @cached_property
    def domains(self) -> Files:
        """The runtime and the domains, as the logs say that they should be."""
        earlier, self._earlier = self._earlier, None
        if earlier and _typed(earlier[0]) == _typed(self.state):
            return earlier[1]
        return {
            "uac.py": (TEMPLATES / "uac.py").read_bytes(),
            "domains/__init__.py": b"",
            **render_domains(self.state.types, self.state.records.values()),
        }

    @cached_property
    def code(self) -> Files:
        """All the Python that the repository should hold."""
        rules = render_constraints(self.state, self.files)
        return {**self.domains, "constraints/__init__.py": b"", **rules}

    def knows(self, line: str) -> bool:
        """Whether it is stored, or was and must not be again."""
        return line in self.logs.lines or line in self.state.erased

    def stale_code(self) -> Changes:
        """What it takes to bring the stored Python in line with `code`."""
        paths = {path for path in self.files if path.endswith(".py")} | self.code.keys()
        return {
            p: self.code.get(p)
            for p in sorted(paths)
            if self.code.get(p) != self.files.get(p)
        }

    def changed(self, changes: Changes) -> "Snapshot":
        after = Snapshot(self.tree.changed(changes))
        if not any(map(logs.is_log, changes)):
            after.logs, after.state, after.domains = self.logs, self.state, self.domains
        else:
            after._earlier = self.state, self.domains
        return after

    def with_lines(self, lines: Sequence[Line]) -> "Snapshot":
        """With new lines in the logs, and the code rendered again."""
        after = self.changed(logs.appended(self.files, lines))
        known = self.logs.lines | {line.id: line for line in lines}
        after.logs = logs.Logs(known, self.logs.unreadable)
        return after.changed(after.stale_code())

    def changes_since(self, before: "Snapshot") -> Changes:
        paths = sorted(self.files.keys() | before.files.keys())
        return {
            p: self.files.get(p)
            for p in paths
            if self.files.get(p) != before.files.get(p)
        }


def _typed(state: State) -> list[object]:
    return [*state.types.values(), *state.records.values()]
