"""black."""

import re
import string
from contextlib import suppress
from itertools import groupby
from pathlib import Path

from uac_git.gate.outline import PART_NAME, Outline, outline_of
from uac_git.gate.passed import Passed
from uac_git.model.results import Finding
from uac_git.store.tree import Files

MAX_RULE_BYTES = 200_000

_LISTED_PART = re.compile(rf"    \*?{PART_NAME.pattern}(?:\.records)?,")
_ALIKE = str.maketrans(string.ascii_letters + string.digits, "x" * 62)


def formatted(source: str) -> str:
    """Raises ValueError if it is not Python."""
    import black

    return black.format_str(source, mode=black.Mode())


def tidied(source: str) -> str:
    """Layout is not worth a repair. The gate reports what black can't read."""
    with suppress(ValueError, RecursionError):
        if len(source) <= MAX_RULE_BYTES:
            return formatted(source)
    return source


def layout_findings(files: Files, cache: Path) -> list[Finding]:
    """black takes 2 ms a record, so it gets only lines of a shape that is new to it."""
    passed = Passed("black", cache)
    findings = []
    for path, data in files.items():
        sample, keys = _sample(outline_of(path, data), passed)
        is_new = not all(key in passed for key in keys)
        if is_new and _finding(path, sample):
            finding = _finding(path, data.decode(errors="replace"))
            if finding:
                findings.append(finding)
                continue
        passed.add(keys)
    return findings


def _sample(outline: Outline, passed: Passed) -> tuple[str, list[str]]:
    # A large domain lists its parts, one a line.
    runs = groupby(
        outline.end.split("\n"),
        lambda row: _shape(row) if _LISTED_PART.fullmatch(row) else object(),
    )
    end = "\n".join(next(run) for _, run in runs)
    pieces = []
    keys = {
        "": passed.key(
            [record.above for record in outline.records if record.above], end
        )
    }
    for record in outline.records:
        # black lays out each line of a record on its own, and never a comment.
        shapes = {*map(_shape, record.call.split("\n")[:-1])} - keys.keys()
        keys |= {shape: passed.key(shape) for shape in shapes}
        if record.above or not all(keys[shape] in passed for shape in shapes):
            pieces += [record.above, record.remark, record.call]
    return "".join([*pieces, end]), list(keys.values())


def _shape(row: str) -> str:
    # Which letter or digit stands somewhere matters only in an escape.
    return row if "\\" in row else row.translate(_ALIKE)


def _finding(path: str, source: str) -> Finding | None:
    try:
        clean = formatted(source)
    except (ValueError, RecursionError):
        return Finding("black", path, None, "black can't parse it")
    if clean == source:
        return None
    pairs = zip(source.split("\n"), clean.split("\n"), strict=False)
    line = next((n for n, (was, now) in enumerate(pairs, 1) if was != now), None)
    return Finding("black", path, line, f"is not formatted; run `black {path}`")
