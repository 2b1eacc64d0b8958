"""Reading everything that one ingest was given, before any of it is stored."""

import io
import os
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path
from typing import Any, BinaryIO, cast

from uac_git.drafting.arrivals import Arrival
from uac_git.drafting.table import Table
from uac_git.model.dates import AmbiguousDate, Moment
from uac_git.model.errors import InputError
from uac_git.model.settings import Settings
from uac_git.sources import transcripts
from uac_git.sources.cleaning import cleaned
from uac_git.sources.containers import STDIN, File, Listing
from uac_git.sources.conversation import Source
from uac_git.sources.decoding import decoded, encoding_note
from uac_git.sources.formats import naming, read_file
from uac_git.sources.limits import STREAM_FROM_BYTES
from uac_git.sources.message_lists import read_message_lists
from uac_git.sources.messages import UnknownOwner, to_arrivals
from uac_git.sources.sidecars import BESIDE_AN_EXPORT, missing_shards, reason_to_pass
from uac_git.sources.summary import Summary, Tally, first_few
from uac_git.sources.tables.contacts import joined_contacts

Input = (
    str | os.PathLike[str] | BinaryIO | Mapping[str, Any] | Sequence[Mapping[str, Any]]
)
STEP = "Reading files (kB)"


@dataclass
class Gathered:
    settings: Settings
    me: str | None
    # For the messages that have none.
    when: Moment | None
    since: date | None
    encoding: str | None = None
    # Not if the caller will give the columns their meaning.
    needs_header: bool = True
    arrivals: list[Arrival] = field(default_factory=list)
    tables: list[Table] = field(default_factory=list)
    summary: Summary = field(default_factory=Summary)

    def read(
        self, inputs: Sequence[Input], progress: Callable[[str, int, int], None]
    ) -> None:
        with ExitStack() as stack:
            listings = [(item, _listed(item, stack)) for item in inputs]
            total = sum(f.size for _, found in listings if found for f in found.files)
            meter = _Meter(progress, total)
            for item, listing in listings:
                if listing is None:
                    name, order = "the application", self.settings.date_order
                    with naming(name):
                        self._take(read_message_lists([item], name, order), name)
                else:
                    self._read_listing(listing, _name_of(item), meter)
        self.tables = joined_contacts(self.tables)
        if not self.summary.tallies and not self.tables:
            raise InputError(self.summary.why_nothing([*map(_name_of, inputs)]))

    def _read_listing(self, listing: Listing, name: str, meter: "_Meter") -> None:
        self.summary.files += listing.unreadable
        expected: list[str] = []
        for file in listing.files:
            if reason := reason_to_pass(file):
                self.summary.files.append((file.name, reason))
            else:
                expected += self._read_file(file, name, meter)
            meter.finish(file.size)
        names = [file.name for file in listing.files if file.is_member]
        if missing := missing_shards(names, expected):
            self.summary.warnings.append(
                f"{name}: {first_few(missing)} of this export "
                f"{'are' if missing[1:] else 'is'} missing; ingest its other parts too."
            )

    def _read_file(self, file: File, name: str, meter: "_Meter") -> tuple[str, ...]:
        """Returns the files that it lists, if it is a manifest."""
        found = None

        def as_text(data: bytes) -> str:
            text, encoding = decoded(data, self.encoding)
            if note := encoding_note(text, encoding):
                self.summary.warnings.append(f"{file.name}: {note}")
            return text

        try:
            found = read_file(
                file, self.settings, meter.within, as_text, self.needs_header
            )
            if not isinstance(found, Source):
                self.tables += (replace(t, path=file.path) for t in found)
            elif found.conversations or not found.notes:
                self._take(found, name)
            else:
                # Its own note says to ingest the export, which is under way.
                is_inside = file.is_member and found.lists
                why = BESIDE_AN_EXPORT if is_inside else found.notes[0]
                self.summary.files.append((file.name, why))
                return found.lists
        except InputError as error:
            if not file.is_member or self._needs_answer(error, found):
                # Of the same class, so that a caller can tell what to ask.
                error.args = (f"{file.name}: {error}",)
                raise
            self.summary.files.append((file.name, str(error)))
        return ()

    def _needs_answer(self, error: InputError, found: object) -> bool:
        if isinstance(error, UnknownOwner):
            # One note that looks like a transcript must not stop a thousand others.
            is_guess = isinstance(found, Source) and found.format == transcripts.FORMAT
            return not self.me and not is_guess
        return isinstance(error, AmbiguousDate)

    def _take(self, source: Source, name: str) -> None:
        source = cleaned(source)
        if not source.conversations:
            why = Tally(skipped=source.skipped).skips()
            raise InputError(f"it holds no text by a user or an assistant{why}")
        arrivals = to_arrivals(source, self.settings, self.me, self.when)
        # After ids are given, so that a later import with an earlier day adds the rest.
        kept = [a for a in arrivals if not self._is_early(a.message.said)]
        early = Counter({f"from before {self.since}": len(arrivals) - len(kept)})
        self.summary.add(name, replace(source, skipped=source.skipped + early))
        self.arrivals += kept

    def _is_early(self, said: str | None) -> bool:
        return bool(self.since and said and said[:10] < self.since.isoformat())


@dataclass
class _Meter:
    """One bar for all the files, and none if they are read in a moment."""

    progress: Callable[[str, int, int], None]
    total: int
    done: int = 0

    def within(self, position: int) -> None:
        self._report(min(self.done + position, self.total - 1024))

    def finish(self, size: int) -> None:
        self.done += size
        self._report(self.done)

    def _report(self, done: int) -> None:
        if self.total > STREAM_FROM_BYTES:
            self.progress(STEP, done >> 10, self.total >> 10)


def _listed(item: Input, stack: ExitStack) -> Listing | None:
    """None for messages that an application hands over."""
    listing = Listing(stack)
    if isinstance(item, Mapping | list | tuple):
        return None
    if isinstance(item, str | os.PathLike):
        if not os.fspath(item):
            raise InputError("the path is empty; name a file or a folder")
        listing.add_path(Path(item))
    elif isinstance(item, io.IOBase) and not isinstance(item, io.TextIOBase):
        listing.add_stream(cast(BinaryIO, item), STDIN)
    else:
        raise InputError(
            "ingest takes a path, a file opened as binary, or a list of messages"
        )
    return listing


def _name_of(item: Input) -> str:
    is_path = isinstance(item, str | os.PathLike)
    return os.path.basename(os.path.abspath(cast(str, item))) if is_path else STDIN
