"""Reading and writing the content of files.

Every write reads the logs and stores new ones whole. git's SHA-1 and its pipes make
that several times slower than it is in process.
"""

import hashlib
import zlib
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from uac_git.model.errors import RepositoryError
from uac_git.store.files import replace_file
from uac_git.store.git import Git

_ALGORITHMS = {40: "sha1", 64: "sha256"}


def read_blobs(git: Git, blobs: Iterable[str]) -> list[bytes]:
    if not (request := "".join(f"{blob}\n" for blob in blobs).encode()):
        return []
    output = git.run("cat-file", "--batch=%(objectsize)", stdin=request)
    contents, at = [], 0
    while at < len(output):
        start = output.index(b"\n", at) + 1
        if not output[at : start - 1].isdigit():
            raise RepositoryError(
                f"git has lost objects in {git.root}; run `git fsck`, and restore a"
                " backup"
            )
        end = start + int(output[at:start])
        contents.append(output[start:end])
        at = end + 1
    return contents


def read_files(git: Git, paths: Mapping[str, str]) -> dict[str, bytes]:
    """Each blob's content: from its path in the work tree, if that hashes to it."""
    found = {}
    for blob, path in paths.items():
        with suppress(OSError):
            if (file := git.root / path).is_file() and not file.is_symlink():
                data = file.read_bytes()
                if _blob_id(data, _ALGORITHMS[len(blob)]) == blob:
                    found[blob] = data
    missing = [blob for blob in paths if blob not in found]
    return found | dict(zip(missing, read_blobs(git, missing), strict=True))


def write_blobs(git: Git, contents: Iterable[bytes], scratch: Path) -> list[str]:
    """What `git hash-object -w` does, on several cores. Returns their ids."""
    answer = git.text("rev-parse", "--show-object-format", "--git-path", "objects")
    algorithm, _, objects = answer.partition("\n")

    def write(data: bytes) -> str:
        blob, packer = _blob_id(data, algorithm), zlib.compressobj(zlib.Z_BEST_SPEED)
        loose = packer.compress(_header(data)) + packer.compress(data) + packer.flush()
        file = git.root / objects / blob[:2] / blob[2:]
        replace_file(file, loose, scratch, mode=0o444, durable=True)
        return blob

    with ThreadPoolExecutor() as pool:
        return list(pool.map(write, contents))


def _header(data: bytes) -> bytes:
    return b"blob %d\0" % len(data)


def _blob_id(data: bytes, algorithm: str) -> str:
    digest = hashlib.new(algorithm, _header(data))
    digest.update(data)
    return digest.hexdigest()
