"""The least code on which mypy gives the verdict that it would give on all of it."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path, PurePosixPath

from uac_git.gate.outline import PART_NAME, Listed, Outline, outline_of
from uac_git.gate.passed import Passed
from uac_git.gate.typecheck import mypy_findings
from uac_git.model.ids import digest
from uac_git.model.results import Finding
from uac_git.render.imports import reachable
from uac_git.store.tree import Files

_VALUE = re.compile(r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\b\d+\b""")
_CHOICE = re.compile(r'"[^"\n]*"')
# ("a",) and ("a", "b"): a field takes any number of strings, if it takes one.
_STRINGS = re.compile(r'(?<=[(\[])(?:\s*"",)+\s*(?:"")?(?=[)\]])')


def sampled_findings(code: Files, paths: Sequence[str], folder: Path) -> list[Finding]:
    """mypy, on the first record of each shape that it has not passed in these types."""
    passed, sampler = Passed("mypy", folder), _Sampler(code)
    key_of, keys = cache(passed.key), set[str]()
    samples = {}
    for path in paths:
        outline = sampler.outline(path)
        context, choices = sampler.context(path)
        frame = passed.key(context)
        is_due = frame not in passed and frame not in keys
        keys.add(frame)
        pieces = []
        for record, shape in _shapes(outline, choices):
            text, key = record.remark + record.call, key_of(context, shape)
            if key in passed or key in keys:
                # Empty lines, so that a finding has its line in the real file.
                text = "\n" * text.count("\n")
            else:
                is_due = True
            keys.add(key)
            pieces += [record.above, text]
        if is_due:
            samples[path] = "".join([*pieces, outline.end])
    frames = {path: sampler.outline(path).frame for path in reachable(code, samples)}
    files = {
        p: s.encode(errors="surrogateescape") for p, s in (frames | samples).items()
    }
    if not (findings := mypy_findings(files, list(samples), folder)):
        passed.add(keys)
    return findings


class _Sampler:
    def __init__(self, code: Files) -> None:
        self._code = code
        self.outline = cache(lambda path: outline_of(path, code[path]))
        self._frame = cache(self._frame_of)

    def context(self, path: str) -> tuple[str, set[str]]:
        """A hash of the file and its imports without records, and the choices there."""
        imported = sorted(p for p in reachable(self._code, [path]) if not _is_part(p))
        frames = [self._frame(other) for other in dict.fromkeys([path, *imported])]
        choices = set().union(*(choices for _, choices in frames))
        return digest([frame for frame, _ in frames]), choices

    def _frame_of(self, path: str) -> tuple[str, set[str]]:
        frame = self.outline(path).frame
        if not path.startswith("domains/"):
            return digest(path, frame), set()
        name = str(PurePosixPath(path).parent) if _is_part(path) else path
        return digest(name, [*self._rows(path, frame)]), set(_CHOICE.findall(frame))

    def _rows(self, path: str, frame: str) -> Iterator[str]:
        """Where a large domain lists its parts, all that open alike count as one."""

        def opening(name: re.Match[str]) -> str:
            part = self._code.get(f"domains/_{PurePosixPath(path).stem}/{name[0]}.py")
            return digest(part[: part.find(b"= [")].hex()) if part else name[0]

        listed: set[str] = set()
        for row in frame.split("\n"):
            if PART_NAME.search(row):
                listed.add(PART_NAME.sub(opening, row))
            else:
                yield from (*sorted(listed), row)
                listed.clear()
        yield from sorted(listed)


def _is_part(path: str) -> bool:
    return path.count("/") > 1 and not path.endswith("/__init__.py")


def _shapes(outline: Outline, choices: set[str]) -> Iterator[tuple[Listed, str]]:
    """A shape is the record's list, and its call with no values but choices."""

    def blank(value: re.Match[str]) -> str:
        if value[0].isdigit():
            return "0"
        return value[0] if value[0] in choices else '""'

    for place, record in outline.placed():
        call = _STRINGS.sub('"",', _VALUE.sub(blank, record.call))
        yield record, f"{place} {call}"
