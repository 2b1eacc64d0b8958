"""An open memory: its repository, and the commit that was read last."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import msgspec

from uac_git.drafting.draft import Draft
from uac_git.engines.choice import Client, choose_engine
from uac_git.engines.interface import Engine
from uac_git.engines.withheld import for_hosting
from uac_git.model.dates import parse_day
from uac_git.model.errors import InputError, RepositoryError
from uac_git.model.lines import STANDARD
from uac_git.model.pack import AddedPack, Pack
from uac_git.model.results import Estimate, Finding
from uac_git.model.shipped import PACKAGE, TEMPLATES, fingerprint
from uac_git.model.text import one_line
from uac_git.render.snapshot import Snapshot
from uac_git.replay import checkpoint
from uac_git.replay.overview import Overview, Raised
from uac_git.store.hooks import install_hooks
from uac_git.store.repository import Repository
from uac_git.store.settings import refuse_newer_checkout
from uac_git.store.transaction import finish_interrupted, transaction
from uac_git.store.tree import Files, read_tree
from uac_git.workspace.rule_runs import RuleRuns

if TYPE_CHECKING:
    from uac_git.recall.finder import Finder
    from uac_git.recall.relevant import Selector

# Told the step, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]
# Asked before a large run is sent to a model.
Confirm = Callable[[Estimate], bool]

# Fewer lines than this replay in less time than it takes to save a checkpoint.
MANY_LINES = 1_000
# All that decides which code the logs give. Taken at import, as an upgrade can change
# the files under a running process.
RENDERING = fingerprint(
    PACKAGE,
    "model/*.py",
    "store/*.py",
    "replay/*.py",
    "render/*.py",
    "drafting/draft.py",
) + fingerprint(TEMPLATES, "**/*.py", "*.toml")


class Workspace:
    def __init__(
        self,
        repo: Repository,
        pack: Pack,
        progress: Progress | None = None,
        confirm: Confirm | None = None,
        choices: Mapping[str, str | None] | None = None,
        client: Client | None = None,
        hosted: bool = False,
        given: Sequence[AddedPack] = (),
    ) -> None:
        self.repo = repo
        self.pack = pack
        # The packs that the next write adds or upgrades.
        self.given = given
        self.progress: Progress = progress or (lambda step, done, total: None)
        self.confirm = confirm
        self._choices = dict(choices or {})
        self._client = client
        self._hosted = hosted
        self._finder: Finder | None = None
        self._has_saved = False
        self._last: tuple[str, Snapshot] | None = None
        self._runs = RuleRuns()

    def prepare(self) -> None:
        """Refuses a newer format before anything is touched."""
        refuse_newer_checkout(self.repo.root)
        _ = self.read(self.repo.head()).settings
        # A read-only copy can still be read.
        with suppress(OSError):
            install_hooks(self.repo)

    def read(self, commit: str) -> Snapshot:
        last = self._last
        if last is None or last[0] != commit:
            last = self._last = commit, Snapshot(
                read_tree(self.repo.git, commit),
                self.pack,
                self._sound_overview(commit),
                self.repo.cached("checkpoint"),
            )
        return last[1]

    def keep(self, commit: str, snapshot: Snapshot) -> Snapshot:
        """Notes whether the commit is sound, so that reading it need not replay it."""
        if not (
            snapshot.sound
            or snapshot.logs.unreadable
            or snapshot.stale_code()
            or up_to_date(snapshot) is not snapshot
        ):
            snapshot = snapshot.as_sound()
            note = msgspec.json.encode((commit + RENDERING, snapshot.overview))
            self.repo.cached("overview").write(note)
        self._last = commit, snapshot
        return snapshot

    def cache_key(self, snapshot: Snapshot) -> str | None:
        """For what is worked out from it. None unless it is the commit read last."""
        last = self._last
        return last[0] + RENDERING if last and last[1] is snapshot else None

    def _sound_overview(self, commit: str) -> Overview | None:
        note = self.repo.cached("overview").read()
        with suppress(msgspec.MsgspecError):
            key, overview = msgspec.json.decode(note, type=tuple[str, Overview])
            if key == commit + RENDERING:
                return overview
        return None

    def save_checkpoint(self) -> None:
        """If that would spare the next command much. An open memory needs none."""
        if not self._last or self._has_saved:
            return
        commit, head = self._last
        if head.unsaved_lines < MANY_LINES or head.logs.unreadable:
            return
        # It holds people's text. Under the lock, it can't outlive an erasure.
        with suppress(RepositoryError), transaction(self.repo, wait=False):
            if self.repo.head() == commit:
                saved = checkpoint.dump(head.files, head.logs, head.state)
                self.repo.cached("checkpoint").write(saved)
                self._has_saved = True

    def head(self) -> Snapshot:
        finish_interrupted(self.repo)
        snapshot = self.read(self.repo.head())
        _ = snapshot.settings
        return snapshot

    def at(self, when: object) -> Snapshot:
        """A revision, or the end of a day such as 2025-03-04. None is HEAD."""
        return self.head() if when is None else self.read(self.commit_at(when))

    def commit_at(self, when: object) -> str:
        text = str(when).strip()
        if commit := self.repo.commit_named(text):
            return commit
        settings = self.head().settings
        try:
            day = parse_day(text, settings)
        except InputError:
            raise InputError(
                f"'{one_line(text, 60)}' is not a revision or a date; try HEAD~2 or"
                " 2025-03-04"
            ) from None
        end = datetime.combine(day, time.max, ZoneInfo(settings.timezone))
        if commit := self.repo.commit_before(end):
            return commit
        raise InputError(f"this memory was made after {day}; give a later day")

    def run_rules(self, code: Files, today: date) -> list[list[Raised] | Finding]:
        return self._runs.results(code, today, self.repo.cache)

    def engine(self, name: str | None) -> Engine:
        given = self._choices | ({"engine": name} if name else {})
        engine = choose_engine(
            lambda key: given.get(key) or self.repo.setting(key),
            None if name else self._client,
        )
        return for_hosting(engine) if self._hosted else engine

    def finder(self) -> "Finder":
        # NumPy, LanceDB and ONNX Runtime take seconds to import.
        from uac_git.recall.finder import Finder

        head, known = self.head(), self._finder
        if known is None or known.snapshot.tree is not head.tree:
            model = self.repo.setting("embedding")
            known = self._finder = Finder(head, self.repo.cache, model, self.progress)
        return known

    def selector(self) -> "Selector":
        from uac_git.recall.relevant import Selector

        return Selector(self.repo.cache, self.repo.setting("embedding"), self.progress)


def up_to_date(snapshot: Snapshot) -> Snapshot:
    """With the types that this version's standard rules read."""
    lines = Draft(snapshot, STANDARD).finish()
    return snapshot.with_lines(lines) if lines else snapshot
