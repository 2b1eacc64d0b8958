"""Doing things as a person at a terminal would."""

import json
import subprocess
import sys

_IDENTITY = ("-c", "user.name=Alice", "-c", "user.email=alice@example.org")


def run(*command, stdin="", cwd=None):
    return subprocess.run(
        list(map(str, command)), input=stdin, cwd=cwd, capture_output=True, text=True
    )


def uac(*args, **options):
    return run(sys.executable, "-P", "-m", "uac_git", *args, **options)


def try_git(memory, *args):
    return run("git", *_IDENTITY, "-C", memory.path, *args)


def git(memory, *args):
    result = try_git(memory, *args)
    assert result.returncode == 0, result.stderr
    return result.stdout.strip()


def subjects(memory):
    return git(memory, "log", "--reverse", "--format=%s").split("\n")


def fingerprint(memory):
    """Equal before and after means that nothing changed."""
    return git(memory, "rev-parse", "HEAD"), git(memory, "status", "--porcelain")


def log_lines(memory, pattern):
    files = sorted(memory.path.glob(pattern))
    return [
        json.loads(row) for f in files for row in f.read_bytes().split(b"\n") if row
    ]


def said(text, when=None, role="user", **extra):
    return {"role": role, "content": text, "timestamp": when, **extra}


def set_edit(collection, facts, record="", who="", **values):
    return {
        "op": "set",
        "collection": collection,
        "record": record,
        "who": who,
        "values": [{"field": name, "value": value} for name, value in values.items()],
        "facts": facts,
    }


def everywhere(memory):
    """Every git object and every file under the memory, in lower case."""
    command = ["git", "-C", memory.path, "cat-file", "--batch-all-objects", "--batch"]
    files = (path.read_bytes() for path in memory.path.rglob("*") if path.is_file())
    return b"".join([subprocess.check_output(command), *files]).lower()
