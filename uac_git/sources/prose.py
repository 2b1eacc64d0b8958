"""Telling what a person wrote from markup, code, mail and logs."""

import re

_FENCE = re.compile(r"^```.*?(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_OPENINGS = {
    "HTML or XML": re.compile(
        r"\s*<(?:[?!](?!--)|[a-z][\w:-]*(?:>|\s+[\w:-]+=))", re.I
    ),
    "source code": re.compile(r"#!/"),
    "a Makefile": re.compile(r"(?:.*\n)*?\.PHONY:"),
    "RTF or PDF": re.compile(r"\{\\rtf|%PDF-"),
    "mail": re.compile(r"(?:From:? \S*.*@|Return-Path:|Received:|Delivered-To:|MIME-)"),
    "a patch": re.compile(r"diff --git |--- \S.*\n\+\+\+ "),
}
_CODE = re.compile(
    r"\s*(?:import [\w.{\"*]+(?:$|[,;]| as | from )|from [\w.]+ import |#include\b"
    r"|(?:def|fn|func|function) \w+ ?\(|class \w+ ?[(:{]|package [\w.]+;?$"
    r"|(?:(?:const|let|var|export) )?[\w.\[\]\"'$]+ ?[-+:]?= ?\S|[\w.]+\(.*\);?$"
    r"|\s{2}(?:- )?[a-z_][\w-]*:(?: |$)|.*\$[({]\w+[)}]|\t\S.* --?[a-z]"
    r"|//|/\*|\[?\{\s*\"|(?:SELECT|INSERT|CREATE|UPDATE) |</?\w+(?:"
    r" [^<>]*)?>|\[[\w.]+\]$|[})\]]+[,;]?$"
    r"|\"[^\"]*\": |.*(?:[{}]|\);)$|\s{2,}(?:return|if|for|while|else)\b"
    r"|[\[\d][^a-z]{0,40}\b(?:INFO|DEBUG|WARN|WARNING|ERROR)\b)"
)
_WORD = re.compile(r"(?<![^\s(\"'“*_])[^\W\d_]{1,25}(?![\w/\\=])|[\u2e80-\ud7af]")


def other_kind(text: str) -> str | None:
    """What it is, if it is not people's words."""
    for kind, opening in _OPENINGS.items():
        if opening.match(text, 0, 1000):
            return kind
    rows = [row[:300] for row in _sample(text).split("\n") if row.strip()]
    code = sum(1 for row in rows if _CODE.match(row))
    return "source code or a log" if code > len(rows) * 0.4 else None


def is_wordy(text: str) -> bool:
    """Not base64, hashes or a list of numbers."""
    sample = re.sub(r"https?://\S+|[-=*_|#]{2,}", "", _sample(text))
    letters = sum(map(len, _WORD.findall(sample)))
    return letters > len("".join(sample.split())) * 0.25


def _sample(text: str) -> str:
    # Notes may quote code.
    return _FENCE.sub("", text[:50_000])
