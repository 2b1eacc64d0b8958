"""The files in a path or a stream: folders are walked, and zips are read in place."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePath
from tempfile import SpooledTemporaryFile
from typing import IO

from uac_git.model.errors import InputError
from uac_git.sources import limits
from uac_git.store.tree import SETTINGS

STDIN = "standard input"

_ZIP_MAGIC = (b"PK\x03\x04", b"PK\x05\x06")
# Zips that are one document: a workbook, a Word file, a book.
_DOCUMENT_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "mimetype"}
_CLUTTER = ("__MACOSX", "node_modules", "__pycache__")


class OverLimit(InputError):
    """It stops the import, even from inside a folder."""


@dataclass(frozen=True)
class File:
    name: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]]
    # Found in a folder or a zip, and not named by the person.
    is_member: bool = False
    # The folder on disk that it is in, if it is in one.
    folder: str = ""
    is_piped: bool = False
    # By which a command can name it. Empty if it is piped or in a zip.
    path: str = ""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        try:
            with self.opener() as stream:
                stream.seek(0)
                yield stream
        except OSError as error:
            raise InputError(f"can't read it: {error.strerror or error}") from None
        except (zipfile.BadZipFile, zlib.error, EOFError):
            raise InputError("it is a damaged zip; download it again") from None


@dataclass
class Listing:
    """Everything is listed before anything is read, so that limits refuse quickly."""

    # Keeps zips and piped input open until their files have been read.
    stack: ExitStack
    files: list[File] = field(default_factory=list)
    # The name of each member that can't be opened, and why.
    unreadable: list[tuple[str, str]] = field(default_factory=list)
    _unzipped: int = 0
    _zipped: int = 0
    _entries: int = 0

    def add_path(self, path: Path) -> None:
        try:
            if path.is_dir():
                self._add_folder(path)
            elif path.is_file():
                size, opener = path.stat().st_size, partial(_on_disk, path)
                self._add(File(path.name, size, opener, path=str(path)))
            else:
                with path.open("rb") as pipe:
                    self.add_stream(pipe, path.name)
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None) or error
            raise InputError(f"can't read {path}: {cause}; name a file") from None

    def add_stream(self, stream: IO[bytes], name: str) -> None:
        copy = self._seekable(stream, name)
        self._add(File(name, copy.tell(), lambda: nullcontext(copy), is_piped=True))

    def _add_folder(self, root: Path) -> None:
        base = root.resolve()
        if (root / SETTINGS).exists():
            raise InputError(f"{root} is a memory; name the files to bring into it")

        def refused(error: OSError) -> None:
            self.unreadable.append((str(error.filename), "can't read it"))

        for folder, folders, names in os.walk(base, onerror=refused):
            # A memory's own logs are no input.
            folders[:] = sorted(
                name
                for name in folders
                if _is_shown(name) and not os.path.exists(f"{folder}/{name}/{SETTINGS}")
            )
            self._count(len(names), base.name)
            for name in sorted(filter(_is_shown, names), key=_by_number):
                if os.path.isfile(path := Path(folder, name)):
                    shown = str(path.relative_to(base.parent))
                    size, opener = path.stat().st_size, partial(_on_disk, path)
                    self._add(File(shown, size, opener, True, folder, path=str(path)))

    def _add(self, file: File, depth: int = 0) -> None:
        try:
            with file.open() as stream:
                is_zip = stream.read(4) in _ZIP_MAGIC
            if not (is_zip and self._add_zip(file, depth)):
                self.files.append(file)
        except OverLimit:
            raise
        except InputError as error:
            if not file.is_member:
                raise InputError(f"{file.name}: {error}") from None
            self.unreadable.append((file.name, str(error)))

    def _add_zip(self, file: File, depth: int) -> bool:
        """False if it is a document and no container."""
        with ExitStack() as stack:
            stream = stack.enter_context(file.opener())
            try:
                # Seeking back in a compressed member would unpack it again each time.
                stream = self._seekable(stream, file.name) if depth else stream
                archive = stack.enter_context(zipfile.ZipFile(stream))
            except (zipfile.BadZipFile, zlib.error, EOFError, OSError, ValueError):
                raise InputError("it is a damaged zip; download it again") from None
            if not _DOCUMENT_PARTS.isdisjoint(archive.namelist()):
                return False
            self.stack.push(stack.pop_all())
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        self._weigh(file, entries, depth)
        for entry in sorted(entries, key=lambda entry: _by_number(entry.filename)):
            if all(map(_is_shown, PurePath(entry.filename).parts)):
                name = f"{file.name}/{entry.filename}"
                opener = partial(_member, archive, entry)
                self._add(File(name, entry.file_size, opener, True), depth + 1)
        return True

    def _weigh(self, file: File, entries: list[zipfile.ZipInfo], depth: int) -> None:
        """zipfile never yields more than an entry declares, so the sizes hold."""
        self._count(len(entries), file.name)
        self._zipped += 0 if depth else file.size
        self._unzipped += sum(entry.file_size for entry in entries)
        plausible = max(self._zipped * limits.MAX_ZIP_RATIO, limits.RATIO_FROM_BYTES)
        if depth >= limits.MAX_ZIP_DEPTH:
            cause = f"zips are nested over {limits.MAX_ZIP_DEPTH} deep"
        elif self._unzipped > limits.MAX_UNZIPPED_BYTES:
            cause = f"it unzips to over {limits.MAX_UNZIPPED_BYTES >> 30} GB"
        elif self._unzipped > plausible:
            cause = f"it unzips to over {limits.MAX_ZIP_RATIO} times its size"
        else:
            return
        raise OverLimit(f"{file.name}: {cause}; unzip the files that you want")

    def _count(self, entries: int, name: str) -> None:
        self._entries += entries
        if self._entries > limits.MAX_FILES:
            raise OverLimit(
                f"{name}: it holds over {limits.MAX_FILES:,} files; name a part of it"
            )

    def _seekable(self, stream: IO[bytes], name: str) -> IO[bytes]:
        copy = SpooledTemporaryFile(limits.STREAM_FROM_BYTES)  # noqa: SIM115
        self.stack.enter_context(copy)
        while chunk := stream.read(1 << 20):
            copy.write(chunk)
            if copy.tell() > limits.MAX_STREAMED_BYTES:
                size = limits.MAX_STREAMED_BYTES >> 30
                raise OverLimit(f"{name}: it is over {size} GB; unzip or split it")
        return copy


def _on_disk(path: Path) -> IO[bytes]:
    return path.open("rb")


def _member(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & 1:
        raise InputError("it is encrypted; unzip it first")
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise InputError("it is compressed in an unusual way; unzip it first")
    try:
        return archive.open(entry)
    except (RuntimeError, ValueError):
        raise InputError("it is a damaged zip; download it again") from None


def _is_shown(name: str) -> bool:
    return not name.startswith(".") and name not in _CLUTTER


def _by_number(name: str) -> str:
    """Shard 2 comes before shard 10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), name)
