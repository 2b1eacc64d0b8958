"""Running rules, but none again on the same day while all that it can import stays."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from uac_git.model.results import Finding
from uac_git.render.constraints import rule_names, rule_path
from uac_git.render.imports import reachable
from uac_git.replay.overview import Raised
from uac_git.sandbox.run import Sandbox
from uac_git.store.tree import Files

Result = list[Raised] | Finding
# A write asks about the code before it and after it, each also with other spellings.
_KEPT = 5


@dataclass(frozen=True)
class _Run:
    code: Files
    day: date
    # By rule.
    modules: dict[str, Files]
    results: dict[str, Result]


class RuleRuns:
    def __init__(self) -> None:
        self._runs: list[_Run] = []

    def results(self, code: Files, today: date, cache: Path) -> list[Result]:
        """In the order of the rules' names."""
        runs = [run for run in self._runs if run.day == today]
        for run in runs:
            if run.code == code:
                return list(run.results.values())
        paths = [rule_path(name) for name in rule_names(code)]
        modules: dict[str, Files] = {path: reachable(code, [path]) for path in paths}
        known = {
            path: result
            for run in runs
            for path, result in run.results.items()
            # A failure may have come from a busy machine.
            if run.modules[path] == modules.get(path) and isinstance(result, list)
        }
        found = Sandbox(code, cache).check([p for p in paths if p not in known], today)
        results = {
            path: known[path] if path in known else found[path] for path in paths
        }
        self._runs = [_Run(code, today, modules, results), *self._runs][:_KEPT]
        return list(results.values())
