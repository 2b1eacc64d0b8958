"""Whether Python is laid out, typed and allowed."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from uac_git.gate.formatting import MAX_RULE_BYTES, layout_findings
from uac_git.gate.outline import additions
from uac_git.gate.samples import sampled_findings
from uac_git.gate.typecheck import mypy_findings
from uac_git.model.results import Finding
from uac_git.sandbox.run import Sandbox
from uac_git.store.tree import Files


def code_findings(
    code: Files, paths: Sequence[str], cache: Path, whole: bool = False
) -> list[Finding]:
    """black, mypy and the sandbox, on these files. `whole` spares mypy no record."""
    if oversized := [
        Finding("files", path, None, f"a rule may be at most {MAX_RULE_BYTES:,} bytes")
        for path in paths
        if path.startswith("constraints/") and len(code[path]) > MAX_RULE_BYTES
    ]:
        return oversized
    # The runtime and the tables are our own, byte for byte, and checked before release.
    ours = [path for path in paths if path.startswith(("domains/", "constraints/"))]
    if not ours:
        return []
    typecheck = mypy_findings if whole else sampled_findings
    with ThreadPoolExecutor() as pool:
        loaded = pool.submit(Sandbox(code, cache).load, _outermost(ours))
        typed = pool.submit(typecheck, code, ours, cache)
        layout = layout_findings({path: code[path] for path in ours}, cache)
        return [*loaded.result(), *typed.result(), *layout]


def change_findings(
    before: Files, code: Files, paths: Sequence[str], cache: Path
) -> list[Finding]:
    """Where only records differ from `before`, which passed, the new ones will do."""
    news = {
        path: added
        for path in paths
        if path in before and (added := additions(path, before[path], code[path]))
    }
    if len(news) == len(paths) and not code_findings({**code, **news}, paths, cache):
        return []
    # Also after a fault in those, so that it is named by its line in the real file.
    return code_findings(code, paths, cache)


def _outermost(paths: Sequence[str]) -> list[str]:
    """Without the parts of a large domain whose own file, which loads them, is here."""
    packages = {
        path.replace("domains/", "domains/_", 1).removesuffix(".py") for path in paths
    }
    return [path for path in paths if path.rpartition("/")[0] not in packages]
