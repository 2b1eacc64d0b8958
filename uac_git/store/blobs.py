"""Reading the content of files: from the work tree where that is quicker than git."""

import hashlib
from collections.abc import Iterable, Mapping
from contextlib import suppress

from uac_git.model.errors import RepositoryError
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
                if blob_id(data, _ALGORITHMS[len(blob)]) == blob:
                    found[blob] = data
    missing = [blob for blob in paths if blob not in found]
    return found | dict(zip(missing, read_blobs(git, missing), strict=True))


def blob_header(data: bytes) -> bytes:
    return b"blob %d\0" % len(data)


def blob_id(data: bytes, algorithm: str) -> str:
    digest = hashlib.new(algorithm, blob_header(data))
    digest.update(data)
    return digest.hexdigest()
