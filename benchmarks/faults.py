"""Writers at once, kill -9 at random moments, and a full disk.

A write is acknowledged when its command exits with 0. None may be lost, nothing erased
may stay, and the next command must work with no repair by hand.
"""

import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from uac_git import Memory


def start(folder: Path, *args: str) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-m", "uac_git", "-C", folder, *args],
        env=os.environ | {"UAC_GIT_ENGINE": "offline"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        start_new_session=True,
    )


def must(folder: Path, *args: str) -> None:
    process = start(folder, *args)
    errors = process.communicate()[1].decode()
    if process.returncode:
        raise click.ClickException(f"{args} failed: {errors}")


def sentence(number: int) -> str:
    """Every third gives a record, and so goes through mypy."""
    word = "zq" + "".join(chr(97 + int(digit)) for digit in f"{number:04}")
    return f"I bought a {word}." if number % 3 else f"I'm allergic to {word}."


def audit(folder: Path, kept: set[str], erased: set[str]) -> str:
    must(folder, "structure")
    memory = Memory(folder)
    texts = str(memory.query("[f.text for f in facts]").value)
    git = ["git", "-C", str(folder)]
    objects = subprocess.check_output(
        [*git, "cat-file", "--batch-all-objects", "--batch"]
    )
    faults = {
        "lost": sum(text[-7:] not in texts for text in kept),
        "erased but present": sum(text[-7:-1].encode() in objects for text in erased),
        "findings": len(memory.verify()),
        "dirty files": subprocess.check_output([*git, "status", "--porcelain"]).count(
            b"\n"
        ),
    }
    summary = f"{len(kept)} acknowledged; " + ", ".join(
        f"{n} {k}" for k, n in faults.items()
    )
    if any(faults.values()):
        raise click.ClickException(summary)
    return summary


def crowd(root: Path) -> str:
    folder = Memory.init(root / "crowd").path
    texts = [sentence(number) for number in range(40)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda text: must(folder, "remember", text), texts))
    return audit(folder, set(texts), set())


def kills(root: Path, wanted: int) -> str:
    chance = random.Random(0)
    remote = str(root / "remote.git")
    subprocess.run(["git", "init", "--quiet", "--bare", remote], check=True)
    clones = [Memory.init(root / "a", names=["Alice"]).path, root / "b"]
    must(clones[0], "sync", remote)
    subprocess.run(["git", "clone", "--quiet", remote, clones[1]], check=True)
    kept: dict[str, Path] = {}
    erased: set[str] = set()
    killed = dict.fromkeys(("remember", "sync", "erase"), 0)
    seconds = dict.fromkeys(killed, 1.0)
    for number in count():
        if sum(killed.values()) == wanted:
            break
        action = chance.choice(["remember"] * 3 + ["sync"] * 2 + ["erase"] * bool(kept))
        folder, text = chance.choice(clones), sentence(number)
        if action == "erase":
            # Once it is asked for, it may be gone whether or not the command ends.
            folder = kept.pop(text := next(reversed(kept)))
        given = {"remember": [text], "erase": ["--yes", "--matching", text[-7:-1]]}
        began = time.monotonic()
        process = start(folder, action, *given.get(action, []))
        with suppress(subprocess.TimeoutExpired):
            process.wait(chance.uniform(0.1, 1.5 * seconds[action]))
        # Half the time its git children die with it, and half the time they live on.
        if process.poll() is None:
            chance.choice([os.kill, os.killpg])(process.pid, signal.SIGKILL)
        errors = process.communicate()[1].decode()
        if process.returncode > 0:
            raise click.ClickException(f"{action} failed after a kill: {errors}")
        if process.returncode:
            killed[action] += 1
            seconds[action] *= 1.05
            # The next command, which must work and whose write must last.
            must(folder, "remember", text := sentence(number + 5_000))
            kept[text] = folder
            continue
        seconds[action] = time.monotonic() - began
        kept |= {text: folder} if action == "remember" else {}
        erased |= {text} if action == "erase" else set()
    for folder in clones * 2:
        must(folder, "structure")
        must(folder, "sync")
    summaries = [audit(folder, set(kept), erased) for folder in clones]
    return f"killed {killed}; {len(erased)} erased; {summaries[0]}"


def full_disk(root: Path) -> str:
    """With ever more room, so that the disk fills at each step of a write in turn."""
    folder, filler = Memory.init(root / "full").path, root / "filler"
    must(folder, "remember", sentence(0))
    kept, refused = {sentence(0)}, 0
    for number in range(1, 41):
        with open(filler, "ab", buffering=0) as file:
            try:
                while True:
                    file.write(bytes(1 << 20))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
        os.truncate(filler, max(0, filler.stat().st_size - number * 4096))
        process = start(folder, "remember", sentence(number))
        if b"Traceback" in (errors := process.communicate()[1]):
            raise click.ClickException(errors.decode())
        kept |= set() if process.returncode else {sentence(number)}
        refused += bool(process.returncode)
        filler.unlink()
        must(folder, "structure")
    return f"{refused} refused; {audit(folder, kept, set())}"


@click.command(help=__doc__)
@click.option("--kills", "wanted", default=200, show_default=True)
@click.option(
    "--small-disk", type=Path, help="An empty file system of about 64 MB to fill."
)
def main(wanted: int, small_disk: Path | None) -> None:
    if small_disk:
        if shutil.disk_usage(small_disk).total > 1 << 30:
            raise click.UsageError(
                "--small-disk is filled up, so it must be under 1 GB"
            )
        with TemporaryDirectory(dir=small_disk) as root:
            print("A full disk:", full_disk(Path(root)), flush=True)
    with TemporaryDirectory() as root:
        print("8 processes:", crowd(Path(root)), flush=True)
        print("kill -9:", kills(Path(root), wanted))


if __name__ == "__main__":
    main()
