"""Clones of one memory, driven at random by our commands and by plain git.

After each step: what was acknowledged is there, or the check says how to mend it;
erased text is gone from each clone that synced; and no alert went without a reason.
"""

import os
import random
import re
import shutil
import subprocess
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click

from benchmarks.scratch import memories
from uac_git import Memory, UacError

DAYS = ("2025-06-10", "2025-06-11", "2001-01-01", "2046-01-01")
CLASHING = (2, 2.5, True, "high", ["a", "b"], date(2025, 3, 4))
WEIGHTS = {
    "remember": 4,
    "put": 3,
    "put_again": 2,
    "table": 2,
    "edit": 2,
    "delete": 1,
    "forget": 1,
    "undo": 2,
    "erase": 2,
    "structure": 1,
    "sync": 7,
    "skew": 1,
    "switch": 3,
    "merge": 2,
    "rebase": 1,
    "pull": 3,
    "cherry_pick": 2,
    "revert": 1,
    "reset": 1,
    "push": 2,
    "shallow": 1,
}
# An allergy and a drug of one name raise an alert.
NAMES = {"allergies": "substance", "medications": "name", "trips": "destination"}
_GIT = ("git", "-c", "user.name=A", "-c", "user.email=a@example.org")
# No merge runs the gate's hook, and the others only refresh views, as each check does.
_NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")
_LINE = re.compile(r'^\+?\{"kind": ?"\w+", ?"id": ?"(\w+)"', re.MULTILINE)
_MARKER = re.compile(r"^(<{7}|={7}|>{7}).*\n", re.MULTILINE)
# A collection, and the word that tells one of its records from all others.
Item = tuple[str, str]


class Broken(Exception):
    """A promise did not hold."""


class Skip(Exception):
    """The step has nothing to work on."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Broken(otherwise)


@dataclass(eq=False)
class Event:
    """An acknowledged command. Its lines are opaque: they say where it has got to."""

    verb: str
    item: Item
    lines: set[str]
    commit: str
    # All that its clone knew by then.
    seen: set[str]
    value: str = ""
    undoes: "Event | None" = None


@dataclass
class Clone:
    path: Path
    day: str = DAYS[0]
    branch: str = "main"
    # The lines that each branch answers for. Only the person's git can take one away.
    branches: dict[str, set[str]] = field(default_factory=lambda: {"main": set()})
    # Words whose erasure it knows of, and those of them that it must not hold.
    erased: set[str] = field(default_factory=set)
    purged: set[str] = field(default_factory=set)

    @property
    def owed(self) -> set[str]:
        return self.branches[self.branch]

    @property
    def memory(self) -> Memory:
        os.environ["UAC_GIT_TODAY"] = self.day
        return Memory(self.path, engine="offline")

    def run(self, *args: str) -> subprocess.CompletedProcess[str]:
        env = os.environ | {"GIT_EDITOR": "true", "UAC_GIT_TODAY": self.day}
        return subprocess.run(
            [*_GIT, *_NO_HOOKS, *args],
            cwd=self.path,
            env=env,
            capture_output=True,
            text=True,
        )

    def git(self, *args: str) -> str:
        result = self.run(*args)
        require(not result.returncode, f"git {' '.join(args)}: {result.stderr}")
        return result.stdout.strip()

    def head(self) -> str:
        return self.git("rev-parse", "HEAD")

    def lines(self) -> set[str]:
        logs = [*self.path.glob("*.jsonl"), *self.path.glob("archive/**/*.jsonl")]
        return {line for log in logs for line in _LINE.findall(log.read_text())}

    def history(self, *tips: str) -> set[str]:
        log = self.git("log", "-p", "-m", "-U0", "--text", "--format=", *tips)
        return set(_LINE.findall(log))

    def holding(self, words: set[str]) -> list[str]:
        """Where any of the words is, in git's objects or in a file."""
        if not words:
            return []
        objects = ["git", "cat-file", "--batch-all-objects", "--batch"]
        places = {"git's objects": subprocess.check_output(objects, cwd=self.path)}
        places |= {str(p): p.read_bytes() for p in self.path.rglob("*") if p.is_file()}
        return [
            f"{word} in {place}"
            for place, data in places.items()
            for word in words
            if word.encode() in data.lower()
        ]


class Machine:
    def __init__(self, root: Path, first: Memory, seed: int) -> None:
        self.root, self.chance = root, random.Random(seed)
        self.events: list[Event] = []
        self.erased: set[str] = set()
        self.steps: list[str] = []
        self.tally: Counter[str] = Counter()
        self.words = 0
        self.remote = Clone(root / "remote.git")
        Clone(root).git("init", "--bare", "remote.git")
        first.sync(self.remote.path)
        self.clones: list[Clone] = []
        for _ in range(self.chance.choice((2, 3))):
            self.add_clone()

    def add_clone(self, *options: str) -> Clone:
        clone = Clone(self.root / "abcdefgh"[len(self.clones)])
        self.remote.git("clone", *options, self.remote.path.as_uri(), str(clone.path))
        clone.owed.update(self.remote.owed & clone.history("HEAD"))
        self.clones.append(clone)
        return clone

    def run(self, steps: int) -> None:
        clone = self.clones[0]
        while len(self.steps) < steps:
            if self.chance.random() < 0.4:
                clone = self.chance.choice(self.clones)
            [verb] = self.chance.choices(list(WEIGHTS), list(WEIGHTS.values()))
            self.step(clone, verb)
        self.converge()

    def verify(self) -> None:
        # The clones have one head, so one run of mypy speaks for all.
        require(not (found := self.clones[0].memory.verify()), f"verify: {found}")

    def step(self, clone: Clone, verb: str) -> None:
        self.steps.append(f"{clone.path.name}/{clone.branch}: {verb}")
        try:
            getattr(self, verb)(clone)
        except Skip:
            self.steps.pop()
            return
        except UacError as refusal:
            reasons = [refusal, *getattr(refusal, "findings", ())]
            self.note(f"REFUSED: {'; '.join(map(str, reasons))}")
            verb = "refused"
        self.tally[verb] += 1
        # Damage that is left for now gets to spread.
        if not self.hold(clone) and self.chance.random() < 0.5:
            self.mend(clone)

    def note(self, text: object) -> None:
        self.steps[-1] += f" {text}"

    # What must hold

    def stands(self, event: Event, owed: set[str], surely: bool) -> bool:
        """Where git has parted a command's lines, it may or may not have effect."""
        arrived = event.lines <= owed if surely else bool(event.lines & owed)
        return arrived and not any(
            other.undoes is event and self.stands(other, owed, not surely)
            for other in self.events
        )

    def about(self, item: Item, *verbs: str) -> list[Event]:
        return [e for e in self.events if e.item == item and e.verb in verbs]

    def expected(self, clone: Clone) -> list[Item]:
        return [
            event.item
            for event in self.events
            if event.verb in ("state", "keyed")
            and event.item[1] not in self.erased
            and self.stands(event, clone.owed, surely=True)
            and not any(
                self.stands(other, clone.owed, surely=False)
                for other in self.about(event.item, "retract")
            )
        ]

    def latest(self, clone: Clone, item: Item, verb: str) -> set[str]:
        """The values that may show: those not replaced by one who had seen them."""
        events = self.about(item, verb)
        sure = [e for e in events if self.stands(e, clone.owed, surely=True)]
        return {
            event.value
            for event in (events if sure else ())
            if self.stands(event, clone.owed, surely=False)
            and not any(event.lines <= later.seen for later in sure)
        }

    def records(self, clone: Clone) -> dict[Item, tuple[str, str]]:
        """Each item's record id, and its values as text."""
        return {
            (record.collection.removesuffix("_table"), word): (
                record.id,
                str(record.values),
            )
            for record in clone.memory.records()
            for word in re.findall(r"zq[a-z]+x", str(record.values).lower())
        }

    def hold(self, clone: Clone) -> bool:
        """Says whether the check is complete."""
        require(not (dirt := clone.git("status", "--porcelain")), f"left over: {dirt}")
        check = clone.memory.check()
        if check.complete:
            records, expected = self.records(clone), self.expected(clone)
            for item in expected:
                require(item in records, f"{item} is lost, and the check is complete")
                for verb in ("edit", "again"):
                    values = self.latest(clone, item, verb)
                    shown = not values or any(v in records[item][1] for v in values)
                    require(shown, f"{records[item]} has none of {values}")
                if item[0] == "allergies" and ("medications", item[1]) in expected:
                    raised = any(item[1] in a.message.lower() for a in check.alerts)
                    require(raised, f"the alert on {item[1]} went for no reason")
                    self.tally["alerts held"] += 1
        for error in check.errors:
            require("`uac-git " in error.message, f"no mend is named: {error}")
        require(not (found := clone.holding(clone.purged)), f"erased, but {found}")
        return check.complete

    def mend(self, clone: Clone) -> None:
        """Does as the findings say."""
        self.note("(mended)")
        self.tally["mends"] += 1
        clone.memory.structure()
        for error in clone.memory.check().errors:
            if named := re.search(r"`uac-git forget (\w+)`", error.message):
                self.note(f"({error.message})")
                # An earlier one may have settled it.
                with suppress(UacError):
                    clone.memory.forget(named[1])
        clone.owed.update(clone.lines())
        require(self.hold(clone), f"the mend failed: {clone.memory.check()}")

    def converge(self) -> None:
        # It stands for whoever pushed damage, and must mend it.
        for clone in [self.add_clone(), *self.clones[:-1]]:
            self.steps.append(f"{clone.path.name}: at last")
            self.checkout(clone, "main")
            if not self.hold(clone):
                self.mend(clone)
            self.sync(clone)
        for clone in self.clones:
            self.steps.append(f"{clone.path.name}: to converge")
            self.sync(clone)
            require(self.hold(clone), f"incomplete: {clone.memory.check()}")
            require(not (found := clone.memory.verify()), f"verify: {found}")
        require(len({clone.head() for clone in self.clones}) == 1, "they differ")
        require(not (back := self.add_clone().holding(self.erased)), f"cloned {back}")

    # Our commands

    @contextmanager
    def command(self, clone: Clone) -> Iterator[Memory]:
        before = clone.head()
        try:
            yield clone.memory
        except UacError as refusal:
            made = clone.git("log", "--format=%s", f"{before}...HEAD").splitlines()
            # Any write mends first.
            changes = [subject for subject in made if not subject.startswith("repair:")]
            require(not changes, f"{changes} came of a refusal: {refusal}")
            raise
        finally:
            clone.owed.update(clone.lines())

    def write(
        self,
        clone: Clone,
        verb: str,
        item: Item,
        action: Callable[[Memory], object],
        value: str = "",
        undoes: Event | None = None,
    ) -> None:
        self.note(f"{item} {value}")
        known, seen = clone.history("--all", "--reflog"), set(clone.owed)
        with self.command(clone) as memory:
            action(memory)
        if lines := clone.lines() - known:
            event = Event(verb, item, lines, clone.head(), seen, value, undoes)
            self.events.append(event)
        else:
            require(verb not in ("state", "keyed"), "acknowledged, but not stored")

    def word(self, start: str = "zq") -> str:
        self.words += 1
        letters = (chr(ord("a") + int(digit)) for digit in f"{self.words:04}")
        return f"{start}{''.join(letters)}x"

    def new_item(self) -> Item:
        """Often the other half of an alert, which another clone may hold."""
        items = {event.item for event in self.events}
        halves = [
            ("medications", word)
            for name, word in sorted(items)
            if name == "allergies"
            and ("medications", word) not in items
            and word not in self.erased
        ]
        if halves and self.chance.random() < 0.6:
            return self.chance.choice(halves)
        return "allergies", self.word()

    def pick(self, clone: Clone, *verbs: str) -> tuple[Item, str]:
        records = self.records(clone)
        items = [
            i for i in self.expected(clone) if i in records and self.about(i, *verbs)
        ]
        if not items:
            raise Skip
        item = self.chance.choice(items)
        return item, records[item][0]

    def remember(self, clone: Clone) -> None:
        item = name, word = self.new_item()
        text = (
            f"I'm allergic to {word}."
            if name == "allergies"
            else f"I take {word} 5 mg daily."
        )
        self.write(clone, "state", item, lambda memory: memory.remember(text))

    def put(self, clone: Clone) -> None:
        is_trip = self.chance.random() < 0.25
        item = name, word = ("trips", self.word()) if is_trip else self.new_item()
        row = {NAMES[name]: word, "grade": self.chance.choice(CLASHING)}
        if is_trip:
            row |= {"start": date(2019, 3, 4), "status": "booked"}
        key = self.chance.choice((None, f"k{len(self.events)}"))
        self.note(row["grade"])
        verb = "keyed" if key else "state"
        self.write(clone, verb, item, lambda m: m.put(name, row, key=key), key or "")

    def put_again(self, clone: Clone) -> None:
        item, _ = self.pick(clone, "keyed")
        key, value = self.about(item, "keyed")[0].value, self.word("vv")
        row = {NAMES[item[0]]: item[1], "batch": value}
        self.write(clone, "again", item, lambda m: m.put(item[0], row, key=key), value)

    def table(self, clone: Clone) -> None:
        item = name, word = self.chance.choice(("runs", "trips")), self.word()
        cell = self.chance.choice(("5", "2.5", "far", "2025-03-04", "true"))
        file = self.root / word / f"{name}.csv"
        file.parent.mkdir()
        file.write_text(f"bike,start\n{word},{cell}\n")
        self.note(cell)
        self.write(clone, "state", item, lambda memory: memory.ingest(file))

    def edit(self, clone: Clone) -> None:
        item, record = self.pick(clone, "state", "keyed")
        name = {"allergies": "reaction", "medications": "dose"}.get(item[0])
        if not name:
            raise Skip
        value = self.word("vv")
        self.write(
            clone, "edit", item, lambda m: m.update(record, {name: value}), value
        )

    def delete(self, clone: Clone) -> None:
        item, record = self.pick(clone, "state", "keyed")
        self.write(clone, "retract", item, lambda memory: memory.delete(record))

    def forget(self, clone: Clone) -> None:
        item, record = self.pick(clone, "state", "keyed")
        self.write(clone, "retract", item, lambda memory: memory.forget(record))

    def undo(self, clone: Clone) -> None:
        head = clone.head()
        last = next((e for e in self.events if e.commit == head), None)
        if not last:
            raise Skip
        self.write(clone, "undo", last.item, Memory.undo, undoes=last)

    def erase(self, clone: Clone) -> None:
        # Only a word that no clone has said behind this one's back.
        known = clone.history("--branches")
        unseen = {event.item[1] for event in self.events if not event.lines <= known}
        words = {event.item[1] for event in self.events} - unseen - self.erased
        if not words:
            raise Skip
        self.note(word := self.chance.choice(sorted(words)))
        with self.command(clone) as memory:
            memory.erase(matching=word)
        for erased in (self.erased, clone.erased, clone.purged):
            erased.add(word)

    def structure(self, clone: Clone) -> None:
        self.note("--rebuild" * (rebuild := self.chance.random() < 0.5))
        with self.command(clone) as memory:
            memory.structure(rebuild=rebuild)

    def sync(self, clone: Clone) -> None:
        self.checkout(clone, "main")
        with self.command(clone) as memory:
            memory.sync()
        lacking = set()
        if (clone.path / ".git/shallow").exists():
            lacking = self.remote.history("HEAD") - clone.history("HEAD")
        clone.owed.update(self.remote.owed - lacking)
        self.remote.owed.update(clone.owed)
        self.remote.erased |= clone.erased
        clone.erased, clone.purged = set(self.remote.erased), set(self.remote.erased)

    def skew(self, clone: Clone) -> None:
        clone.day = self.chance.choice(DAYS)
        self.note(clone.day)

    # Plain git

    def checkout(self, clone: Clone, branch: str) -> None:
        if branch not in clone.branches:
            clone.git("branch", branch)
            clone.branches[branch] = set(clone.owed)
        if branch != clone.branch:
            clone.git("switch", branch)
            clone.branch = branch

    def switch(self, clone: Clone) -> None:
        self.checkout(clone, "side" if clone.branch == "main" else "main")

    def other(self, clone: Clone) -> str:
        if len(clone.branches) == 1:
            raise Skip
        return next(name for name in clone.branches if name != clone.branch)

    def combine(self, clone: Clone, verb: str, *args: str) -> bool:
        """Runs a git command that may conflict. False if the person gave up."""
        way = self.chance.choice(("abort", "-Xours", "-Xtheirs", "both", "both"))
        self.note(f"[{verb} {way}]")
        result = clone.run(verb, *[way] * way.startswith("-"), *args)
        for _ in range(30):
            paths = clone.git("diff", "--name-only", "--diff-filter=U").splitlines()
            if not paths or way != "both":
                break
            for file in (clone.path / path for path in paths):
                file.write_text(_MARKER.sub("", file.read_text()))
            clone.git("add", "--all")
            result = clone.run("commit", "--no-edit")
            if verb == "rebase":
                result = clone.run(verb, "--continue")
        if result.returncode:
            self.note("gave up")
            clone.run(verb, "--abort")
        return not result.returncode

    def join(self, clone: Clone, verb: str, tip: str, theirs: set[str]) -> None:
        if self.combine(clone, verb, tip):
            clone.owed.update(theirs)
            # A merge throws nothing out of history, whichever side it prefers.
            if verb == "rebase" or (clone.path / ".git/shallow").exists():
                clone.owed.intersection_update(clone.history("HEAD"))

    def merge(self, clone: Clone) -> None:
        self.join(clone, "merge", other := self.other(clone), clone.branches[other])

    def rebase(self, clone: Clone) -> None:
        self.join(clone, "rebase", other := self.other(clone), clone.branches[other])

    def pull(self, clone: Clone) -> None:
        clone.git("fetch")
        # The remote may hold them still, or again.
        clone.purged.clear()
        verb = self.chance.choice(("merge", "rebase", "rebase"))
        self.join(clone, verb, "origin/main", self.remote.owed)

    def commit_in(self, clone: Clone, span: str) -> str:
        commits = clone.git("rev-list", "--no-merges", "--min-parents=1", "-4", span)
        if not commits:
            raise Skip
        commit = self.chance.choice(commits.split())
        self.note(repr(clone.git("log", "-1", "--format=%s", commit)))
        return commit

    def cherry_pick(self, clone: Clone) -> None:
        commit = self.commit_in(clone, f"HEAD..{self.other(clone)}")
        self.combine(clone, "cherry-pick", commit)
        clone.owed.update(clone.lines())

    def revert(self, clone: Clone) -> None:
        self.combine(clone, "revert", self.commit_in(clone, "HEAD"))

    def reset(self, clone: Clone) -> None:
        clone.git("reset", "--hard", f"{self.commit_in(clone, 'HEAD')}~")
        clone.owed.intersection_update(clone.history("HEAD"))

    def push(self, clone: Clone) -> None:
        if clone.run("push", "origin", "main").returncode:
            self.note("rejected")
        else:
            self.remote.owed.update(clone.branches["main"])

    def shallow(self, clone: Clone) -> None:
        if len(self.clones) > 3:
            raise Skip
        self.hold(self.add_clone("--depth=1"))


def play(first: Memory, root: Path, seed: int, steps: int) -> Counter[str]:
    """Counts what was done. An exception carries the seed and the steps as a note."""
    machine = Machine(root, first, seed)
    try:
        # mypy on each commit would take half of the time.
        with patch("uac_git.gate.code.sampled_findings", return_value=[]):
            machine.run(steps)
        machine.verify()
    except Exception as error:
        error.add_note("\n  ".join([f"Seed {seed}, after:", *machine.steps]))
        raise
    return machine.tally


@click.command(help=__doc__)
@click.option("--seeds", default=20, show_default=True)
@click.option("--steps", default=30, show_default=True)
@click.option("--first", default=0, show_default=True, help="The seed to start at.")
@click.option("--keep", type=Path, help="A folder for the clones of failed seeds.")
def main(seeds: int, steps: int, first: int, keep: Path | None) -> None:
    tally: Counter[str] = Counter()
    with memories("offline") as make:
        for seed in range(first, first + seeds):
            with TemporaryDirectory() as root:
                try:
                    tally += play(make(), Path(root), seed, steps)
                    print(f"Seed {seed} held.", flush=True)
                except Exception:
                    tally["failures"] += 1
                    print(traceback.format_exc(limit=-3), flush=True)
                    if keep:
                        shutil.copytree(root, keep / str(seed), dirs_exist_ok=True)
    print(", ".join(f"{number} {name}" for name, number in tally.most_common()))
    raise SystemExit(bool(tally["failures"]))


if __name__ == "__main__":
    main()
